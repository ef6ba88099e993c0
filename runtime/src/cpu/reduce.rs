//! Reductions, as trees whose form depends only on the shapes and the element's size. So the bits
//! of a result do not depend on threads, fusion or lanes.
//!
//! A reduce function's code folds a few planes into one, element by element and in order. Blocks
//! are reduced an axis at a time, the last first, and each axis in passes that shorten it.

use super::chain::Chain;
use super::feed::Feed;
use super::memory::Buffer;
use super::{Cpu, copy};
use crate::Result;
use crate::backend::{Arg, Fill, Launch};
use crate::native::{Address, Operand, RADIX, Run, WIDTH};
use crate::platform::threads::{self, Order};
use crate::shape::{Axes, count, dense_strides};
use brook_kernel::ir::Kind;

/// An axis no longer than this is folded in one go.
const SHORT: usize = 2 * RADIX;
/// About the fewest and the most bytes that one task reduces.
const TASK_BYTES: (usize, usize) = (8 << 10, 256 << 10);
/// Between those sizes, a pass has about so many tasks.
const TASKS: usize = 64;
/// The bytes of a row that are folded together, where rows are long.
const STRIP_BYTES: usize = 4 << 10;

/// A row-major array of `outer` by `len` by `inner` elements, whose middle axis is to be reduced.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Axis {
    outer: usize,
    len: usize,
    inner: usize,
}

/// The axes to reduce, in order. Neighbours are one axis if nothing is left between them.
fn axes(input: Axes, target: Axes) -> Vec<Axis> {
    let (mut axes, mut inner, mut left) = (Vec::<Axis>::new(), 1, count(input) as usize);
    for (extent, kept) in input.into_iter().zip(target) {
        let len = (extent / kept) as usize;
        left /= len;
        match axes.last_mut() {
            Some(last) if last.inner == inner => {
                *last = Axis { outer: left / inner, len: last.len * len, inner }
            }
            _ if len > 1 => axes.push(Axis { outer: left / inner, len, inner }),
            _ => {}
        }
        inner *= kept as usize;
    }
    if axes.is_empty() { vec![Axis { outer: left, len: 1, inner: 1 }] } else { axes }
}

/// Where a pass finds its elements.
#[derive(Clone, Copy)]
enum Source {
    Memory(Address),
    /// They are computed, or fetched from a view with gaps, when they are needed.
    Chain,
}

/// What all the passes of a reduction share.
struct Reduction<'c> {
    chain: Chain<'c>,
    input: usize,
    accumulator: usize,
    size: usize,
    is_commutative: bool,
}

/// How one pass is cut into tasks.
#[derive(Clone, Copy)]
struct Pass {
    axis: Axis,
    /// The most that a task takes of each of the three.
    share: Axis,
    /// Whether a task's elements are dealt out to lanes in turn, which changes their order.
    deals: bool,
}

impl Pass {
    fn new(axis: Axis, size: usize, is_commutative: bool) -> Pass {
        let bytes = (axis.outer * axis.len * axis.inner).saturating_mul(size) / TASKS;
        let elements = (bytes.clamp(TASK_BYTES.0, TASK_BYTES.1) / size).next_power_of_two();
        let inner = axis.inner.min((STRIP_BYTES / size).next_power_of_two());
        let len = axis.len.min((elements / inner).next_power_of_two().max(RADIX * RADIX));
        let outer = if len == axis.len && inner == axis.inner {
            (elements / (len * inner)).clamp(1, axis.outer)
        } else {
            1
        };
        Pass { axis, share: Axis { outer, len, inner }, deals: is_commutative && axis.inner == 1 }
    }

    fn counts(self) -> Axis {
        let Pass { axis, share, .. } = self;
        Axis {
            outer: axis.outer.div_ceil(share.outer),
            len: axis.len.div_ceil(share.len),
            inner: axis.inner.div_ceil(share.inner),
        }
    }

    fn result(self) -> Axis {
        Axis { len: self.counts().len, ..self.axis }
    }
}

impl Cpu {
    pub(super) fn reduce(&mut self, launch: &Launch) -> Result<()> {
        let node = launch.last();
        let find = |kind| node.program.ir.find(kind).expect("a reduce function has both").index();
        let (input, accumulator) = (find(Kind::Input), find(Kind::Accumulator));
        let Arg::Region(target) = &node.args[accumulator] else {
            unreachable!("a reduction's target is a region")
        };
        let size = target.storage.layout.size as usize;
        let reduction = Reduction {
            chain: Chain::new(launch, &self.mode),
            input,
            accumulator,
            size,
            is_commutative: node.program.is_commutative,
        };

        let mut source = match &node.args[input] {
            Arg::Region(region) if region.is_dense() && launch.nodes.len() == 1 => {
                Source::Memory(Address::of(region))
            }
            _ => Source::Chain,
        };
        let mut held = None;
        for mut axis in axes(launch.extent.domain, target.extents) {
            loop {
                let pass = Pass::new(axis, size, reduction.is_commutative);
                axis = pass.result();
                let left = axis.outer * axis.len * axis.inner;
                let is_final = left == target.len() as usize && target.is_dense();
                let partial = if is_final {
                    None
                } else {
                    Some(self.allocator.take(left, size, Fill::Anything)?)
                };
                let result =
                    partial.as_ref().map_or_else(|| Address::of(target), |partial| partial.start);
                reduction.run(pass, source, result)?;
                (source, held) = (Source::Memory(result), partial);
                if axis.len == 1 {
                    break;
                }
            }
        }
        if let Some(results) = held {
            // SAFETY: the last pass left an element for each of the target's, which is this work's to write.
            unsafe { copy::into_region(results.start, dense_strides(target.extents), target) };
        }
        Ok(())
    }
}

impl Reduction<'_> {
    fn run(&self, pass: Pass, source: Source, result: Address) -> Result<()> {
        let (Pass { axis, share, .. }, counts) = (pass, pass.counts());
        let task_count = counts.outer * counts.len * counts.inner;
        let threads = threads::count_for(self.chain.steps_for(axis.outer * axis.len * axis.inner));
        threads::try_share(threads, task_count, Order::Nearby, |tasks| {
            let mut folder = Folder::new(self, pass, source)?;
            for task in tasks {
                let (strip, part, batch) = (
                    task % counts.inner,
                    task / counts.inner % counts.len,
                    task / counts.inner / counts.len,
                );
                let corner = Axis {
                    outer: batch * share.outer,
                    len: part * share.len,
                    inner: strip * share.inner,
                };
                let own = Axis {
                    outer: share.outer.min(axis.outer - corner.outer),
                    len: share.len.min(axis.len - corner.len),
                    inner: share.inner.min(axis.inner - corner.inner),
                };
                let first = (corner.outer * axis.len + corner.len) * axis.inner + corner.inner;
                let to = result.plus(
                    ((corner.outer * counts.len + part) * axis.inner + corner.inner) * self.size,
                );
                // SAFETY: tasks divide the source and the result between them.
                unsafe {
                    folder.task(
                        source,
                        Rows { first, pitch: axis.inner, width: own.inner },
                        own,
                        to,
                    )
                };
            }
            Ok(())
        })
    }
}

/// Rows of a source, by the numbers of its elements.
#[derive(Clone, Copy)]
struct Rows {
    first: usize,
    pitch: usize,
    width: usize,
}

impl Rows {
    fn skip(self, rows: usize) -> Rows {
        Rows { first: self.first + rows * self.pitch, ..self }
    }
}

/// One thread's part in a pass. Every `unsafe` method asks that its rows lie in the source and
/// belong to this thread, and that `to` has room for its results.
struct Folder<'c> {
    reduction: &'c Reduction<'c>,
    feed: Feed<'c>,
    /// The reduce function's.
    operands: Vec<Operand>,
    deals: bool,
    /// The chain may compute ahead of what is asked for, up to the element of this number.
    ahead_to: usize,
    /// Holds rows that the chain could not give in one piece.
    staging: Buffer,
    /// Levels of the tree, in turn.
    levels: [Buffer; 2],
    /// What each lane was dealt, and then the elements left over.
    hands: Buffer,
}

impl<'c> Folder<'c> {
    fn new(reduction: &'c Reduction, pass: Pass, source: Source) -> Result<Folder<'c>> {
        let (Axis { outer, len, inner }, size) = (pass.share, reduction.size);
        let is_computed = matches!(source, Source::Chain);
        let patch_limit = if is_computed {
            reduction.chain.patch_limit().min(STRIP_BYTES).min(outer * len * inner)
        } else {
            1
        };
        let staged = patch_limit.max(SHORT * inner.max(WIDTH)).min(outer * len * inner);
        let level = if len > SHORT { (len.div_ceil(RADIX) + WIDTH) * inner * size } else { 0 };
        Ok(Folder {
            reduction,
            feed: Feed::new(&reduction.chain, reduction.input, patch_limit)?,
            operands: reduction.chain.operands[reduction.chain.last().operands.clone()].to_vec(),
            deals: pass.deals,
            ahead_to: 0,
            staging: Buffer::new(if is_computed { staged * size } else { 0 })?,
            levels: [Buffer::new(level)?, Buffer::new(level)?],
            hands: Buffer::new(2 * WIDTH * size)?,
        })
    }

    /// Reduces `own.outer` runs of `own.len` rows, each to a row.
    unsafe fn task(&mut self, source: Source, rows: Rows, own: Axis, to: Address) {
        // Where runs or rows are short, the chain would otherwise be called for a few elements at a time.
        let is_short = own.len * rows.width <= self.feed.patch_limit || self.feed.has_short_rows();
        let is_unbroken = rows.pitch == rows.width;
        self.ahead_to =
            if is_short && is_unbroken { rows.skip(own.outer * own.len).first } else { 0 };
        // SAFETY: each run is a part of the caller's rows, and has a row of `to`.
        unsafe {
            if own.len <= SHORT {
                return self.fold(source, rows, own.outer, own.len, to);
            }
            for run in 0..own.outer {
                let (rows, to) =
                    (rows.skip(run * own.len), to.plus(run * rows.width * self.reduction.size));
                if self.deals {
                    self.deal(source, rows.first, own.len, to)
                } else {
                    self.tree(source, rows, own.len, to)
                }
            }
        }
    }

    /// Reduces neighbouring elements to one, by way of rows as wide as the lanes.
    unsafe fn deal(&mut self, source: Source, first: usize, len: usize, to: Address) {
        let (rounds, spare, hands) = (len / WIDTH, len % WIDTH, self.hands.start);
        // SAFETY: the rounds and the spare elements are the caller's, and `hands` has room for a row of each.
        unsafe {
            self.tree(source, Rows { first, pitch: WIDTH, width: WIDTH }, rounds, hands);
            if spare > 0 {
                let (elements, _) = self.read(
                    source,
                    Rows { first: first + len - spare, pitch: spare, width: spare },
                    1,
                );
                elements
                    .copy_to(hands.plus(WIDTH * self.reduction.size), spare * self.reduction.size);
            }
            self.fold(
                Source::Memory(hands),
                Rows { first: 0, pitch: 1, width: 1 },
                1,
                WIDTH + spare,
                to,
            );
        }
    }

    /// Reduces `count` rows to one.
    unsafe fn tree(&mut self, mut source: Source, mut rows: Rows, mut count: usize, to: Address) {
        // SAFETY: the first level reads the caller's rows, and each later one what the last wrote.
        // A level has room for a row for every `RADIX` of the task's.
        unsafe {
            while count > SHORT {
                let (level, whole, rest) = (self.levels[0].start, count / RADIX, count % RADIX);
                self.fold(source, rows, whole, RADIX, level);
                if rest > 0 {
                    self.fold(
                        source,
                        rows.skip(count - rest),
                        1,
                        rest,
                        level.plus(whole * rows.width * self.reduction.size),
                    );
                }
                (source, count) = (Source::Memory(level), count.div_ceil(RADIX));
                rows = Rows { first: 0, pitch: rows.width, ..rows };
                self.levels.swap(0, 1);
            }
            self.fold(source, rows, 1, count, to);
        }
    }

    /// Folds `runs` runs of `len` rows, at most [`SHORT`], each to a row.
    unsafe fn fold(&mut self, source: Source, rows: Rows, runs: usize, len: usize, to: Address) {
        let Reduction { ref chain, input, accumulator, size, .. } = *self.reduction;
        let at_once = match source {
            Source::Memory(_) => runs,
            Source::Chain => (self.feed.patch_limit / (len * rows.width)).max(1),
        };
        for done in (0..).map(|turn| turn * at_once).take_while(|&done| done < runs) {
            let runs = at_once.min(runs - done);
            // SAFETY: these are some of the caller's rows, with their part of `to`.
            unsafe {
                let (base, pitch) = self.read(source, rows.skip(done * len), runs * len);
                let operands = &mut self.operands;
                // Where rows have one element, it is the runs that fill the lanes.
                let (strides, shape) = match rows.width {
                    1 => ([len * pitch, 0, pitch, 0], [runs, 1, len]),
                    width => ([1, len * pitch, pitch, 0], [width, runs, len]),
                };
                (operands[input].base, operands[input].strides) = (base, strides);
                operands[accumulator].base = to.plus(done * rows.width * size);
                operands[accumulator].strides = [1, rows.width, 0, 0];
                let run = Run::new(operands, &[], [1; 4], [0; 4], shape);
                chain.last().program.run(&run, &chain.mode);
            }
        }
    }

    /// Where `count` rows are until the next call, and their pitch there.
    unsafe fn read(&mut self, source: Source, rows: Rows, count: usize) -> (Address, usize) {
        let size = self.reduction.size;
        if let Source::Memory(start) = source {
            return (start.plus(rows.first * size), rows.pitch);
        }
        let (stretches, len) =
            if rows.pitch == rows.width { (1, count * rows.width) } else { (count, rows.width) };
        for stretch in 0..stretches {
            let mut done = 0;
            while done < len {
                let first = rows.skip(stretch).first;
                // SAFETY: the elements are the caller's, or further ones of the same task.
                let (elements, found) =
                    unsafe { self.feed.find(first + done..self.ahead_to.max(first + len)) };
                let width = found.min(len - done);
                if width == stretches * len {
                    return (elements, rows.width);
                }
                // SAFETY: staging has room for the most that `fold` and `deal` ask for.
                unsafe {
                    elements.copy_to(
                        self.staging.start.plus((stretch * len + done) * size),
                        width * size,
                    )
                };
                done += width;
            }
        }
        (self.staging.start, rows.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_merge_only_where_nothing_is_kept_between_them() {
        let axis = |outer, len, inner| Axis { outer, len, inner };
        assert_eq!(axes([200, 100, 1, 1], [1; 4]), [axis(1, 20_000, 1)]);
        assert_eq!(axes([200, 100, 1, 1], [200, 1, 1, 1]), [axis(1, 100, 200)]);
        assert_eq!(axes([200, 100, 1, 1], [20, 50, 1, 1]), [axis(2000, 10, 1), axis(50, 2, 20)]);
        assert_eq!(axes([5, 3, 1, 1], [5, 3, 1, 1]), [axis(15, 1, 1)]);
    }
}
