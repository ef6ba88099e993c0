//! One call of a kernel's native code: a box of positions, and where its operands lie.
//!
//! A kernel is handed one [`Run`] with a lifetime of its own, and only that run makes positions
//! with this lifetime. So a position is always inside its operands, and no access checks it.

use super::Address;
use super::access::Sink;
use super::lanes::{I32, Mask, WIDTH};
use super::stored::Stored;
use crate::shape::Axes;
use brook_kernel::ir::{Kind, Param};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::discriminant;

/// What a kernel may do with an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rights {
    /// Read the one element at `base`.
    Constant,
    /// Read an element for each position of the run.
    Input,
    /// Write an element for each position of the run's first plane, or of all of a group.
    Output,
    /// Read within `extents`, from the index `first` on. Rows are always whole.
    Gather { first: Axes },
    /// Read and write within `extents`, as other threads do.
    Scatter,
    /// Append to the run's sink of this number.
    Push(usize),
}

impl Rights {
    /// For all of an argument, and for the first variable output.
    pub fn of(kind: Kind) -> Rights {
        match kind {
            Kind::Constant => Rights::Constant,
            Kind::Input => Rights::Input,
            Kind::Output | Kind::Accumulator => Rights::Output,
            Kind::Gather(_) => Rights::Gather { first: [0; 4] },
            Kind::Scatter(_) => Rights::Scatter,
            Kind::Pushed(_) => Rights::Push(0),
        }
    }
}

/// Where the elements of one argument lie.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub rights: Rights,
    /// The element at the run's first position, or at the first index of an array. That of a scatter
    /// array is aligned for any scalar whose size divides `size`.
    pub base: Address,
    /// Bytes in an element. It is also the step along `.x`, but in the input of a reduce function.
    pub size: usize,
    /// Elements in a step along each axis.
    pub strides: [usize; 4],
    /// Of the whole argument. An array with none still has one element to read.
    pub extents: Axes,
}

/// Memory to ask for ahead of its use, a step for each span. Any address will do.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub next: Address,
    pub step: usize,
}

impl Cursor {
    #[inline(always)]
    fn advance(&mut self) {
        prefetch(self.next.0);
        self.next = self.next.plus(self.step);
    }
}

/// Asks for memory ahead of its use. Any address will do.
#[inline(always)]
#[allow(unused_variables, reason = "only x86-64 has it in stable Rust")]
pub(super) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast())
    };
}

/// Asks for the elements that a later span will have, if they follow those of this one in memory.
#[inline(always)]
pub(super) fn prefetch_later_span<const SIZE: usize>(first: *const u8) {
    /// Enough to cover the latency of a server's memory, which its own prefetcher leaves exposed.
    const BYTES_AHEAD: usize = 2048;
    const LINE: usize = 64;
    for line in 0..(WIDTH * SIZE).div_ceil(LINE).min(4) {
        prefetch(first.wrapping_add(BYTES_AHEAD + line * LINE));
    }
}

/// The positions that a kernel is to compute, with its arguments.
pub struct Run<'r> {
    pub(super) operands: &'r [Operand],
    pub(super) sinks: &'r [RefCell<Sink>],
    pub(super) domain: Axes,
    pub(super) origin: Axes,
    /// The depth is 1, unless this is a group, or a reduction that folds that many planes into one.
    pub(super) size: [usize; 3],
    pub(crate) prefetch: Cursor,
}

/// A position within a run.
#[derive(Clone, Copy)]
pub struct At<'r> {
    pub(super) offset: [usize; 3],
    pub(super) run: PhantomData<&'r ()>,
}

impl At<'_> {
    #[inline(always)]
    pub(crate) fn offset(self) -> [usize; 3] {
        self.offset
    }
}

/// [`WIDTH`] neighbouring positions of a row.
#[derive(Clone, Copy)]
pub struct Span<'r> {
    pub(super) first: At<'r>,
    /// How many of them the span before also had. The last one of a row overlaps, to be full.
    repeated: usize,
}

/// Counts in steps. `StepBy` is slow in debug builds, and gives LLVM more to do in others.
pub struct Steps<'r, const AXIS: usize> {
    next: At<'r>,
    step: usize,
    end: usize,
}

impl<'r, const AXIS: usize> Iterator for Steps<'r, AXIS> {
    type Item = At<'r>;

    #[inline(always)]
    fn next(&mut self) -> Option<At<'r>> {
        let at = self.next;
        if at.offset[AXIS] >= self.end {
            return None;
        }
        self.next.offset[AXIS] += self.step;
        Some(at)
    }
}

/// Spans that follow each other with no overlap.
pub struct Spans<'r> {
    next: Span<'r>,
    left: usize,
    prefetch: Cursor,
}

impl<'r> Iterator for Spans<'r> {
    type Item = Span<'r>;

    #[inline(always)]
    fn next(&mut self) -> Option<Span<'r>> {
        if self.left == 0 {
            return None;
        }
        let span = self.next;
        self.left -= 1;
        self.next.first.offset[0] += WIDTH;
        self.prefetch.advance();
        Some(span)
    }
}

/// A row as its whole spans, and then one for the rest. Keeping that apart keeps the loop over the others short.
pub struct Stretches<'r> {
    row: At<'r>,
    width: usize,
    prefetch: Cursor,
}

impl<'r> Iterator for Stretches<'r> {
    type Item = Spans<'r>;

    #[inline(always)]
    fn next(&mut self) -> Option<Spans<'r>> {
        let (mut first, rest) = (self.row, self.width - self.row.offset[0]);
        if rest == 0 {
            return None;
        }
        let (left, repeated) = if rest < WIDTH { (1, WIDTH - rest) } else { (rest / WIDTH, 0) };
        first.offset[0] -= repeated;
        self.row.offset[0] = first.offset[0] + left * WIDTH;
        Some(Spans { next: Span { first, repeated }, left, prefetch: self.prefetch })
    }
}

impl<'r> Run<'r> {
    /// # Safety
    ///
    /// For `'r`, each operand must allow what its rights say, for a box of this size, and nothing
    /// else may write what it reads or touch what it writes. The size must not be zero.
    #[inline]
    pub(crate) unsafe fn new(
        operands: &'r [Operand],
        sinks: &'r [RefCell<Sink>],
        domain: Axes,
        origin: Axes,
        size: [usize; 3],
    ) -> Self {
        // Asking again and again for what is at hand costs less than a test would.
        let prefetch = Cursor { next: Address(operands.as_ptr().cast_mut().cast()), step: 0 };
        Run { operands, sinks, domain, origin, size, prefetch }
    }

    /// An operand, which must be what the kernel takes it for.
    #[inline]
    pub(super) fn operand(&self, param: usize, rights: Rights, size: usize) -> &'r Operand {
        let operand = &self.operands[param];
        assert!(
            discriminant(&operand.rights) == discriminant(&rights) && operand.size == size,
            "a kernel's code disagrees with its IR"
        );
        operand
    }

    /// Makes sure that an operand is what the interpreter takes it for.
    pub(crate) fn check(&self, nth: usize, param: &Param) {
        self.operand(nth, Rights::of(param.kind), param.layout.size as usize);
    }

    #[inline(always)]
    pub(crate) fn any_operand(&self, param: usize) -> &'r Operand {
        &self.operands[param]
    }

    #[inline(always)]
    pub(crate) fn size(&self) -> [usize; 3] {
        self.size
    }

    /// The position at an offset, or the nearest one.
    #[inline(always)]
    pub(crate) fn at(&self, offset: [usize; 3]) -> At<'r> {
        At {
            offset: std::array::from_fn(|axis| offset[axis].min(self.size[axis] - 1)),
            run: PhantomData,
        }
    }

    /// A leaf of a constant.
    #[inline]
    pub fn constant<T: Stored>(&self, param: usize, offset: usize) -> T::Value {
        let operand = &self.operands[param];
        assert!(
            operand.rights == Rights::Constant
                && offset < operand.size
                && size_of::<T>() <= operand.size - offset
        );
        // SAFETY: the leaf lies within the constant.
        unsafe { operand.base.0.add(offset).cast::<T>().read_unaligned() }.load()
    }

    /// The start of every `step`th row.
    #[inline(always)]
    pub fn rows(&self, step: usize) -> Steps<'r, 1> {
        Steps { next: At { offset: [0; 3], run: PhantomData }, step, end: self.size[1] }
    }

    /// The positions of a row.
    #[inline(always)]
    pub fn elements(&self, row: At<'r>) -> Steps<'r, 0> {
        Steps { next: row, step: 1, end: self.size[0] }
    }

    /// The positions of a row, [`WIDTH`] at a time.
    #[inline(always)]
    pub fn stretches(&self, row: At<'r>) -> Stretches<'r> {
        assert!(self.size[0] >= WIDTH);
        let Cursor { next, step } = self.prefetch;
        let prefetch =
            Cursor { next: next.plus(row.offset[1] * self.size[0] / WIDTH * step), step };
        Stretches { row, width: self.size[0], prefetch }
    }

    /// The span so many rows further down. Past the last row, that one is computed again.
    #[inline(always)]
    pub fn below(&self, mut span: Span<'r>, rows: u8) -> Span<'r> {
        span.first.offset[1] = (span.first.offset[1] + usize::from(rows)).min(self.size[1] - 1);
        span
    }

    /// The position that a reduction folds in after this one.
    #[inline(always)]
    pub fn after(&self, mut at: At<'r>) -> Option<At<'r>> {
        at.offset[2] += 1;
        if at.offset[2] < self.size[2] { Some(at) } else { None }
    }

    /// The span that a reduction folds in after this one.
    #[inline(always)]
    pub fn span_after(&self, span: Span<'r>) -> Option<Span<'r>> {
        Some(Span { first: self.after(span.first)?, ..span })
    }

    /// A position's place in the domain along an axis.
    #[inline(always)]
    pub fn position(&self, at: At<'r>, axis: usize) -> i32 {
        let offset = if axis < 3 { at.offset[axis] as u32 } else { 0 };
        (self.origin[axis] + offset) as i32
    }

    /// The place in an input that a position reads.
    #[inline]
    pub fn resized(&self, at: At<'r>, param: usize, axis: usize) -> i32 {
        let (from, to) = (self.operands[param].extents[axis], self.domain[axis]);
        let position = self.position(at, axis);
        if from == to {
            position
        } else {
            (position as u64 * u64::from(from) / u64::from(to)) as i32
        }
    }

    /// Whether the columns of a span, once converted, all lie on one side of a limit.
    #[inline(always)]
    pub fn is_beside<T: PartialOrd>(
        &self,
        column: i32,
        convert: impl Fn(i32) -> T,
        limit: T,
    ) -> bool {
        let (first, last) = (convert(column), convert(column.wrapping_add(WIDTH as i32 - 1)));
        first <= last && (limit < first || last < limit)
    }

    /// Whether an input is repeated or strided along `.x`.
    #[inline]
    pub fn is_resized(&self, param: usize) -> bool {
        self.operands[param].extents[0] != self.domain[0]
    }
}

impl<'r> Span<'r> {
    /// The position of one lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> At<'r> {
        let mut at = self.first;
        at.offset[0] += lane % WIDTH;
        at
    }

    /// The lanes that no earlier span had. Only they may have effects.
    #[inline]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn fresh(self) -> Mask {
        I32::splat(self.repeated as i32).le(I32::counting(0))
    }
}
