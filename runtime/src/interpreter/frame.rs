//! The memory of one span: its registers and its local arrays.
//!
//! The translator gives each register room for the most chunks of its type, and only pairs a
//! register with a routine of that type. Every access through a [`View`] relies on that.

use super::code::{COLUMNS, Code, FRESH, Member, Register};
use super::machine::Effort;
use super::machine::Fault;
use super::span::{Bits, MOST_LANES, Span, Stretch, Stretches};
use crate::native::{At, Bounds, Lanes, Mask, Operand, Run, Sink, U32, WIDTH, int};
use bytemuck::Pod;
use std::cell::RefCell;

/// What a thread keeps of its frames' memory for the next run.
const MOST_SPARE_BYTES: usize = 1 << 20;

/// Memory with a cache line's alignment.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Line([u8; 64]);

/// Makes `lines` hold at least so many bytes. New ones are zero.
pub(super) fn reserve(lines: &mut Vec<Line>, bytes: usize) -> Result<(), Fault> {
    let more = bytes.div_ceil(size_of::<Line>()).saturating_sub(lines.len());
    lines.try_reserve_exact(more).map_err(|_| Fault::OutOfMemory)?;
    lines.resize(lines.len() + more, Line([0; 64]));
    Ok(())
}

/// A value that may lie anywhere. Unlike `read_unaligned`, it costs nothing under debug assertions.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned<T>(T);

/// # Safety
///
/// The bytes at the address must be readable.
#[inline(always)]
pub(super) unsafe fn read<T: Pod>(address: *const u8) -> T {
    // SAFETY: the caller's promise.
    unsafe { *address.cast::<Unaligned<T>>() }.0
}

/// # Safety
///
/// The bytes at the address must be this thread's to write.
#[inline(always)]
pub(super) unsafe fn write<T: Pod>(address: *mut u8, value: T) {
    // SAFETY: the caller's promise.
    unsafe { *address.cast() = Unaligned(value) };
}

/// Where the chunks of a register are now: at its home, or still in the stream that they come from.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub base: *mut u8,
    /// No chunk starts further on than so many bytes.
    pub limit: usize,
}

impl View {
    #[inline(always)]
    fn address<T>(self, chunk: usize) -> *mut u8 {
        self.base.wrapping_add(chunk.wrapping_mul(size_of::<T>()).min(self.limit))
    }

    /// # Safety
    ///
    /// The register must hold chunks of this size, and the span must have this one.
    #[inline(always)]
    pub unsafe fn get<T: Pod>(self, chunk: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { read(self.address::<T>(chunk)) }
    }

    /// # Safety
    ///
    /// As for `get`, and the view must come from [`Frame::define`].
    #[inline(always)]
    pub unsafe fn set<T: Pod>(self, chunk: usize, lanes: T) {
        // SAFETY: the caller's promise.
        unsafe { write(self.address::<T>(chunk), lanes) }
    }

    /// The chunks of a stretch, one after another.
    #[inline(always)]
    pub fn cursor<T>(self, stretch: Stretch) -> Cursor<T> {
        Cursor {
            next: self.address::<T>(stretch.first).cast(),
            step: size_of::<T>().min(self.limit),
        }
    }

    /// The address of one lane, which has so many bytes.
    #[inline(always)]
    pub fn lane(self, chunk: usize, lane: usize, size: usize) -> *mut u8 {
        self.base.wrapping_add((chunk * WIDTH * size).min(self.limit) + lane * size)
    }
}

pub(super) struct Cursor<T> {
    next: *mut T,
    step: usize,
}

impl<T> Cursor<T> {
    #[inline(always)]
    pub fn advance(&mut self) -> *mut u8 {
        let address = self.next;
        self.next = address.wrapping_byte_add(self.step);
        address.cast()
    }
}

/// The columns of a span without overlap, and a mask of all its lanes.
static COUNTING: [u32; MOST_LANES] = {
    let (mut columns, mut column) = ([0; MOST_LANES], 0);
    while column < MOST_LANES {
        columns[column] = column as u32;
        column += 1;
    }
    columns
};
static ALL: [u32; MOST_LANES] = [u32::MAX; MOST_LANES];

#[derive(Default)]
struct Storage {
    lines: Vec<Line>,
    views: Vec<View>,
}

thread_local! {
    static SPARE: RefCell<Vec<Storage>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Frame<'f, 'r> {
    pub code: &'f Code,
    pub run: &'f Run<'r>,
    storage: Storage,
    /// The start of the storage's lines.
    pub memory: *mut u8,
    /// The group's `shared` arrays.
    pub shared: *mut u8,
    /// By parameter.
    pub bounds: smallvec::SmallVec<[Bounds; 8]>,
    /// Whether spans run on from the end of one row into the next.
    pub joins_rows: bool,
    pub span: Span,
    overlapping: Bits,
    /// The chunks that run the next instruction.
    pub active: Bits,
    /// Those of each open region, from the outermost.
    pub saved: smallvec::SmallVec<[Bits; 8]>,
    pub next: usize,
    /// What the span has spent on loops.
    pub spent: Effort,
    /// What each lane has pushed to each variable output.
    pub pushed: Vec<Vec<Sink>>,
}

impl<'f, 'r> Frame<'f, 'r> {
    pub fn new(code: &'f Code, run: &'f Run<'r>, shared: *mut u8) -> Result<Self, Fault> {
        let spare = SPARE.try_with(|spare| spare.borrow_mut().pop());
        let mut storage = spare.ok().flatten().unwrap_or_default();
        reserve(&mut storage.lines, code.frame_bytes)?;
        let memory = storage.lines.as_mut_ptr().cast();
        storage.views.clear();
        storage.views.extend((0..code.homes.len()).map(|nth| home(code, memory, nth)));
        Ok(Frame {
            code,
            run,
            storage,
            memory,
            shared,
            bounds: (0..code.arrays_end).map(|param| Bounds::of(run.any_operand(param))).collect(),
            joins_rows: false,
            span: Span::default(),
            overlapping: Bits::NONE,
            active: Bits::FIRST,
            saved: smallvec::SmallVec::new(),
            next: 0,
            spent: Effort::NONE,
            pushed: Vec::new(),
        })
    }

    /// Readies it for the first instruction of a span.
    pub fn start(&mut self, span: Span) {
        if span.width != self.span.width {
            self.overlapping = span.overlapping();
            self.number_lanes(COLUMNS, &COUNTING, span, |chunk| {
                U32::from_fn(|lane| span.column(chunk, lane) as u32)
            });
            self.number_lanes(FRESH, &ALL, span, |chunk| {
                Mask::from_fn(|lane| span.is_fresh(chunk, lane))
            });
        }
        (self.span, self.active, self.next, self.spent) = (span, span.chunks(), 0, Effort::NONE);
    }

    /// Fills in one of the two registers that every code begins with.
    fn number_lanes<T: Pod>(
        &mut self,
        register: Register,
        usual: &'static [u32],
        span: Span,
        overlapping: impl Fn(usize) -> T,
    ) {
        let Some(last) = span.overlapping().next() else {
            let view = View { base: usual.as_ptr().cast_mut().cast(), limit: usize::MAX };
            return self.storage.views[register.0 as usize] = view;
        };
        let (view, _) = self.reclaim(register);
        // SAFETY: it is a register of words, with room for the span's chunks.
        unsafe {
            view.base.cast::<u32>().copy_from_nonoverlapping(usual.as_ptr(), last * WIDTH);
            view.set(last, overlapping(last));
        }
    }

    #[inline(always)]
    pub fn view(&self, register: Register) -> View {
        // SAFETY: there is a view for each register of the code.
        unsafe { *self.storage.views.as_ptr().wrapping_add(register.0 as usize) }
    }

    /// A register that is about to be written, and the chunks of it that count. It never borrows.
    #[inline(always)]
    pub fn define(&self, register: Register) -> (View, Bits) {
        let view = self.view(register);
        (view, if view.limit == 0 { Bits::FIRST } else { self.active })
    }

    /// The same for a register that may have borrowed.
    #[inline(always)]
    pub fn reclaim(&mut self, register: Register) -> (View, Bits) {
        self.storage.views[register.0 as usize] = home(self.code, self.memory, register.0 as usize);
        self.define(register)
    }

    #[inline(always)]
    pub fn stretches(&self, chunks: Bits) -> Stretches {
        Stretches { chunks, overlapping: self.overlapping }
    }

    /// Lets a register stand for chunks that are laid out as its own would be.
    #[inline(always)]
    pub fn point(&mut self, register: Register, base: *mut u8) {
        self.storage.views[register.0 as usize] = View { base, limit: usize::MAX };
    }

    /// Lets a register stand for neighbouring scalars of so many bytes, without copying them.
    #[inline(always)]
    pub fn borrow(&mut self, register: Register, first: *mut u8, size: usize) {
        let limit = (self.span.width - WIDTH) * size;
        self.storage.views[register.0 as usize] = View { base: first, limit };
    }

    /// One lane of a register of `I32` or `U32`.
    #[inline(always)]
    pub fn word(&self, register: Register, chunk: usize, lane: usize) -> i32 {
        // SAFETY: the lane is one of the register's, and no type is narrower than a word.
        unsafe { read(self.view(register).lane(chunk, lane, 4)) }
    }

    /// The lanes of a chunk that a mask has, or all of them.
    #[inline(always)]
    pub fn lanes(&self, mask: Option<Register>, chunk: usize) -> Bits {
        let Some(mask) = mask else { return Bits::LANES };
        // SAFETY: a mask is a word for each lane.
        let words: [u32; WIDTH] = unsafe { self.view(mask).get(chunk) };
        let mut bits = 0;
        for (lane, word) in words.into_iter().enumerate() {
            bits |= word & 1 << lane;
        }
        Bits(bits)
    }

    /// The active lanes of a mask, each with its chunk.
    pub fn each_lane(&self, mask: Option<Register>) -> impl Iterator<Item = (usize, usize)> {
        self.active.flat_map(move |chunk| self.lanes(mask, chunk).map(move |lane| (chunk, lane)))
    }

    /// The active chunks in which a mask has a lane.
    #[inline(always)]
    pub fn chunks_with(&self, mask: Register) -> Bits {
        let (view, mut found) = (self.view(mask), 0);
        for chunk in self.active {
            // SAFETY: a mask is a word for each lane.
            let pairs: [u64; WIDTH / 2] = unsafe { view.get(chunk) };
            found |= u32::from(pairs.iter().fold(0, |any, pair| any | pair) != 0) << chunk;
        }
        Bits(found)
    }

    /// The position of a column of the span, so many rows down. Past the last row, it is that one.
    #[inline(always)]
    pub fn at(&self, column: usize, row: u8) -> At<'r> {
        let [x, y, z] = self.span.offset;
        let (x, width) = (x + column, self.run.size()[0]);
        self.run.at(if self.joins_rows {
            [x % width, x / width, z]
        } else {
            [x, y + usize::from(row), z]
        })
    }

    /// The span's first element of a stream, and the bytes from one to the next.
    #[inline(always)]
    pub fn stream(&self, param: usize, row: u8) -> (*mut u8, usize) {
        let &Operand { base, size, strides, .. } = self.run.any_operand(param);
        let [x, y, z] = self.at(0, row).offset();
        let column = if self.code.is_reduction { strides[0] } else { 1 };
        (base.plus((x * column + y * strides[1] + z * strides[2]) * size).0, column * size)
    }

    /// In a reduction whose chunks are rows, the elements of a stream from one chunk to the next.
    #[inline(always)]
    pub fn chunk_pitch(&self, param: usize) -> Option<usize> {
        (self.joins_rows && self.code.is_reduction).then(|| self.run.any_operand(param).strides[1])
    }

    /// The bytes from the start of an element to a member, for one lane.
    #[inline(always)]
    pub fn offset(&self, member: &Member, chunk: usize, lane: usize) -> usize {
        let further = member.subscript.map_or(0, |subscript| {
            subscript.step * int::item(self.word(subscript.index, chunk, lane), subscript.len)
        });
        member.leaf.offset as usize + further
    }
}

#[inline(always)]
fn home(code: &Code, memory: *mut u8, register: usize) -> View {
    let home = code.homes[register];
    View {
        base: memory.wrapping_add(home.offset),
        limit: if home.is_uniform { 0 } else { usize::MAX },
    }
}

impl Drop for Frame<'_, '_> {
    fn drop(&mut self) {
        let bytes = |it: &Storage| size_of_val(&it.lines[..]) + size_of_val(&it.views[..]);
        // A thread that is ending keeps nothing.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.iter().chain([&self.storage]).map(bytes).sum::<usize>() <= MOST_SPARE_BYTES {
                spare.push(std::mem::take(&mut self.storage));
            }
        });
    }
}
