//! Runs the instructions for each span of a run.

use super::Setting;
use super::code::{Code, Instruction, Label, Register};
use super::frame::{Frame, reserve};
use super::span::{Bits, Span};
use crate::native::{At, I32, Lanes, Run, WIDTH};
use brook_kernel::ir;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Why a run was given up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    EndlessLoop,
    OutOfMemory,
}

/// What a span's loops take. A loop is endless once the span is past both parts of its allowance.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Of loops that are not known to end.
    pub turns: u64,
    /// Of all loops. The unit is one instruction for one chunk, so this follows the time taken.
    pub work: u64,
}

impl Effort {
    pub const NONE: Effort = Effort { turns: 0, work: 0 };
    pub const ANY: Effort = Effort { turns: u64::MAX, work: u64::MAX };
}

/// Choosing an instruction takes about as long as doing it for so many chunks.
const DISPATCH_WORK: u64 = 2;

/// The first fault of any thread, which stops the others too.
#[derive(Default)]
pub(crate) struct Faults {
    has_any: AtomicBool,
    first: Mutex<Option<Fault>>,
}

impl Faults {
    pub(super) fn report(&self, fault: Fault) {
        self.first.lock().get_or_insert(fault);
        self.has_any.store(true, Relaxed);
    }

    /// Only for when no kernel is running.
    pub fn take(&self) -> Option<Fault> {
        self.has_any.swap(false, Relaxed).then(|| self.first.lock().take())?
    }
}

/// Where a span has stopped.
#[derive(PartialEq)]
enum Stop {
    End,
    Barrier,
}

/// The run must have the operands of the code's kernel.
pub(super) fn run(code: &Code, run: &Run, joins_rows: bool, setting: Setting) -> Result<(), Fault> {
    let is_wanted = || !setting.faults.has_any.load(Relaxed);
    if code.is_grouped {
        return if is_wanted() { run_group(code, run, setting) } else { Ok(()) };
    }
    let ([width, height, _], mut frame) = (run.size(), prepare(code, run, std::ptr::null_mut())?);
    let (width, height) = if joins_rows { (width * height, 1) } else { (width, height) };
    frame.joins_rows = joins_rows;
    let rows = (0..height).step_by(code.rows.into());
    for span in rows.flat_map(|y| Span::of_row(width, code.chunks, [y, 0])) {
        if !is_wanted() {
            break;
        }
        frame.start(span);
        frame.execute(&code.body, setting.allowance)?;
        if !frame.pushed.is_empty() {
            frame.flush_pushes();
        }
    }
    Ok(())
}

/// The spans of a group take turns, each up to its next barrier. The elements of a group that lie
/// outside the domain have no effects, so they do not run.
fn run_group(code: &Code, run: &Run, setting: Setting) -> Result<(), Fault> {
    let ([width, height, depth], mut shared) = (run.size(), Vec::new());
    reserve(&mut shared, code.shared_bytes)?;
    let (shared, mut frames) = (shared.as_mut_ptr().cast(), Vec::new());
    for row in (0..depth).flat_map(|z| (0..height).map(move |y| [y, z])) {
        for span in Span::of_row(width, code.chunks, row) {
            let mut frame = prepare(code, run, shared)?;
            frame.start(span);
            frames.push(frame);
        }
    }
    let mut is_waiting = true;
    while std::mem::take(&mut is_waiting) {
        for frame in &mut frames {
            is_waiting |= frame.execute(&code.body, setting.allowance)? == Stop::Barrier;
        }
    }
    frames.iter_mut().for_each(Frame::flush_pushes);
    Ok(())
}

fn prepare<'f, 'r>(
    code: &'f Code,
    run: &'f Run<'r>,
    shared: *mut u8,
) -> Result<Frame<'f, 'r>, Fault> {
    let mut frame = Frame::new(code, run, shared)?;
    frame.execute(&code.prologue, Effort::ANY)?;
    Ok(frame)
}

impl<'r> Frame<'_, 'r> {
    /// Goes on from the next instruction.
    fn execute(&mut self, instructions: &[Instruction], allowance: Effort) -> Result<Stop, Fault> {
        let mut next = self.next;
        while let Some(instruction) = instructions.get(next) {
            next += 1;
            if let Instruction::Apply(routine, operation) = instruction {
                // SAFETY: the translator chose the routine for these registers of this frame's code.
                unsafe { routine(operation, self) };
                continue;
            }
            let jump = match *instruction {
                Instruction::Jump(to) => Some(to),
                Instruction::Unless(holds, to) => (self.word(holds, 0, 0) == 0).then_some(to),
                Instruction::Save(depth) => self.save(depth),
                Instruction::Keep(mask, end) => self.narrow(self.chunks_with(mask), end),
                Instruction::Leave { unless, depth, end } => self.leave(unless, depth, end),
                Instruction::Restore(depth, end) => self.restore(depth, end),
                Instruction::NextPlane(end) => self.next_plane(end),
                Instruction::Spend => {
                    self.spent.turns += 1;
                    if self.spent.turns > allowance.turns && self.spent.work > allowance.work {
                        return Err(Fault::EndlessLoop);
                    }
                    None
                }
                Instruction::Sync => {
                    self.next = next;
                    return Ok(Stop::Barrier);
                }
                _ => {
                    // SAFETY: the instruction is of this frame's code, whose kernel the run is for.
                    unsafe { self.compute(instruction) };
                    None
                }
            };
            if let Some(Label(label)) = jump {
                let target = self.code.labels[label];
                if target < next {
                    let chunks = u64::from(self.active.0.count_ones());
                    self.spent.work += (next - target) as u64 * (DISPATCH_WORK + chunks);
                }
                next = target;
            }
        }
        self.next = next;
        Ok(Stop::End)
    }

    /// # Safety
    ///
    /// As for a [`Routine`](super::routine::Routine).
    #[inline(always)]
    unsafe fn compute(&mut self, instruction: &Instruction) {
        // SAFETY: the caller's promise. The translator chose each routine for its arguments.
        unsafe {
            match instruction {
                Instruction::Load(routine, load) => routine(load, self),
                Instruction::Locate(routine, locate) => routine(locate, self),
                Instruction::Store(routine, store) => routine(store, self),
                Instruction::ReadItem(routine, read) => routine(read, self),
                Instruction::WriteItem(routine, write) => routine(write, self),
                Instruction::StartWalk(walk) => walk.start(self),
                Instruction::Walked(routine, walked) => routine(walked, self),
                Instruction::Scatter(scatter) => scatter.run(self),
                Instruction::Atomic(atomic) => atomic.run(self),
                Instruction::Push(push) => push.run(self),
                Instruction::Literal(out, chunk) => {
                    self.view(*out).base.copy_from_nonoverlapping(chunk.as_ptr(), chunk.len())
                }
                &Instruction::Clear { offset, bytes } => {
                    self.memory.add(offset).write_bytes(0, bytes)
                }
                &Instruction::Position { out, frame, axis, row } => {
                    let position = self.position(frame, axis.into(), self.at(0, row));
                    self.view(out).set(0, I32::splat(position))
                }
                &Instruction::Positions { out, frame, axis } => {
                    self.positions(out, frame, axis.into())
                }
                &Instruction::Aim { out, param, row } => self.aim(out, param, row),
                _ => unreachable!("it only decides what runs next"),
            }
        }
    }

    /// # Safety
    ///
    /// The register must be one of words.
    unsafe fn positions(&self, out: Register, frame: ir::Frame, axis: usize) {
        let ((out, chunks), [width, ..]) = (self.define(out), self.run.size());
        for chunk in chunks {
            let [mut x, mut y, z] = self.at(self.span.column(chunk, 0), 0).offset();
            let last = self.span.width - 1 - self.span.column(chunk, 0);
            let positions = I32::from_fn(|lane| {
                let position = self.position(frame, axis, self.run.at([x, y, z]));
                if lane < last {
                    (x, y) = if x + 1 == width { (0, y + 1) } else { (x + 1, y) };
                }
                position
            });
            // SAFETY: the caller's promise.
            unsafe { out.set(chunk, positions) };
        }
    }

    /// The output's elements are scalars of the register's type.
    fn aim(&mut self, out: Register, param: usize, row: u8) {
        if self.span.width > WIDTH {
            let (first, size) = self.stream(param, row);
            self.borrow(out, first, size);
        } else {
            self.reclaim(out);
        }
    }

    #[inline(always)]
    fn position(&self, frame: ir::Frame, axis: usize, at: At<'r>) -> i32 {
        match frame {
            ir::Frame::Domain => self.run.position(at, axis),
            ir::Frame::Group => at.offset().get(axis).map_or(0, |&offset| offset as i32),
            ir::Frame::Input(input) => self.run.resized(at, input.index(), axis),
        }
    }

    fn save(&mut self, depth: usize) -> Option<Label> {
        self.saved.truncate(depth);
        self.saved.push(self.active);
        None
    }

    fn restore(&mut self, depth: usize, end: Label) -> Option<Label> {
        self.narrow(self.saved[depth], end)
    }

    fn narrow(&mut self, chunks: Bits, end: Label) -> Option<Label> {
        self.active = chunks;
        (chunks == Bits::NONE).then_some(end)
    }

    fn leave(&mut self, unless: Option<Register>, depth: usize, end: Label) -> Option<Label> {
        let staying = unless.map_or(Bits::NONE, |mask| self.chunks_with(mask));
        let leaving = self.active.0 & !staying.0;
        self.saved[depth + 1..].iter_mut().for_each(|inner| inner.0 &= !leaving);
        self.narrow(staying, end)
    }

    fn next_plane(&mut self, end: Label) -> Option<Label> {
        if self.span.offset[2] + 1 == self.run.size()[2] {
            return Some(end);
        }
        self.span.offset[2] += 1;
        None
    }
}
