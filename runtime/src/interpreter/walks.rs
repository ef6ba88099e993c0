//! Loops in which each lane reads along a row of its own, as in `a[x][k]`.
//!
//! As in native code, the rows are loaded many turns at a time, and transposed into a window.

use super::code::{Index, Register};
use super::frame::{Frame, read, write};
use super::routine::Routine;
use crate::native::{WIDTH, are_lanes_supported, for_lanes, int, quads};

/// How many turns a window holds: two cache lines of each row.
pub(super) const TURNS: usize = 32;

/// One run of a loop over the rows of an array of words.
#[derive(Clone)]
pub(super) struct Walk {
    pub param: usize,
    /// When the counter is zero.
    pub index: Index,
    /// Where a frame has the words of each turn, which are laid out as a register is.
    pub window: usize,
    pub turn_bytes: usize,
    /// A uniform one, whose first lane is the counter of the window's first turn, and whose second
    /// is how many turns it holds.
    pub state: Register,
}

pub(super) struct Walked {
    pub out: Register,
    pub walk: Walk,
    pub counter: Register,
}

impl Walk {
    /// # Safety
    ///
    /// As for a [`Routine`].
    pub unsafe fn start(&self, frame: &Frame) {
        // SAFETY: the register has at least these two words.
        unsafe { write(frame.view(self.state).base, [0; 2]) }
    }

    /// Loads the turns from a counter on. `transposed` loads four words for each lane.
    #[inline(always)]
    unsafe fn fill(
        &self,
        frame: &Frame,
        counter: i32,
        transposed: impl Fn([*const u8; WIDTH]) -> [[u32; WIDTH]; 4],
    ) {
        let (base, last) =
            (frame.run.any_operand(self.param).base, frame.bounds[self.param].last[0]);
        for chunk in frame.active {
            let (mut rows, mut columns, mut is_inside) = ([base; WIDTH], [0; WIDTH], true);
            for lane in 0..WIDTH {
                rows[lane] = base.plus(4 * frame.number(self.param, &self.index, 1, chunk, lane));
                columns[lane] = frame.word(self.index[0], chunk, lane).wrapping_add(counter);
                is_inside &= columns[lane] >= 0 && columns[lane] <= last - (TURNS as i32 - 1);
            }
            let words = |turn: usize| {
                frame.memory.wrapping_add(self.window + turn * self.turn_bytes + 4 * WIDTH * chunk)
            };
            let address =
                |lane: usize, column: i32| rows[lane].plus(4 * column as usize).0.cast_const();
            for turn in (0..TURNS).step_by(4) {
                // SAFETY: each column is within its row or is clamped, and the window has these turns.
                unsafe {
                    let four = match is_inside {
                        true => transposed(std::array::from_fn(|lane| {
                            address(lane, columns[lane] + turn as i32)
                        })),
                        false => std::array::from_fn(|nth| {
                            let column =
                                |lane: usize| columns[lane].wrapping_add((turn + nth) as i32);
                            std::array::from_fn(|lane| {
                                read(address(lane, int::clamp_index(column(lane), last)))
                            })
                        }),
                    };
                    for (nth, lanes) in four.into_iter().enumerate() {
                        write(words(turn + nth), lanes);
                    }
                }
            }
        }
    }
}

impl Walked {
    #[inline(always)]
    unsafe fn run(
        &self,
        frame: &mut Frame,
        transposed: impl Fn([*const u8; WIDTH]) -> [[u32; WIDTH]; 4],
    ) {
        let (walk, counter) = (&self.walk, frame.word(self.counter, 0, 0));
        let mut turn = counter.wrapping_sub(frame.word(walk.state, 0, 0)) as u32;
        if turn >= frame.word(walk.state, 0, 1) as u32 {
            // SAFETY: the caller's promise, and the register has at least these two words.
            unsafe {
                walk.fill(frame, counter, transposed);
                write(frame.view(walk.state).base, [counter, TURNS as i32]);
            }
            turn = 0;
        }
        frame.point(
            self.out,
            frame.memory.wrapping_add(walk.window + turn as usize * walk.turn_bytes),
        );
    }
}

for_lanes! {
    unsafe fn in_lanes(walked: &Walked, frame: &mut Frame) {
        // SAFETY: the caller's promise. `fill` gives addresses that have four words.
        unsafe { walked.run(frame, |addresses| bytemuck::cast(quads(|lane| addresses[lane]))) }
    }
}

unsafe fn one_by_one(walked: &Walked, frame: &mut Frame) {
    // SAFETY: as in `in_lanes`.
    unsafe {
        walked.run(frame, |addresses| {
            std::array::from_fn(|nth| addresses.map(|it| read(it.wrapping_add(4 * nth))))
        })
    }
}

pub(super) fn walked() -> Routine<Walked> {
    if are_lanes_supported() { in_lanes } else { one_by_one }
}
