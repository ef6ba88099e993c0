//! Chooses how many elements an invocation takes, from the structure of its kernels.

use super::calls::count;
use super::{Call, Profile, Shapes};
use crate::analysis::{
    Arithmetic, Effects, Indices, Segments, TransposedLoad, UniformLoop, Variance, Varies,
    segments, totals, transposed_loads, uniform_loops,
};
use crate::ir::count as count_statements;
use crate::ir::{Expr, Kernel, ParamId, Stmt, Turns, Var, defined_in, each_assigned, size, walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// Statements that a tile may have before they are shared.
pub(super) const CODE_BUDGET: usize = 6_000;
/// Running values that a tile may keep in registers. With more, too few invocations run at once to
/// hide the time that loads take.
const REGISTER_BUDGET: usize = 32;
/// Values that it may hold unchanged through its loops.
const HELD_BUDGET: usize = 96;

/// What a kernel gains from tiles.
#[derive(Clone, Debug)]
pub struct Tiling {
    pub(super) is_possible: bool,
    pub(super) statements: usize,
    /// Roughly the instructions that each element needs for itself: in all, and in loops.
    pub(super) operations: usize,
    pub(super) loop_operations: usize,
    /// The words of the variables that each element needs its own copy of.
    pub(super) running_words: u32,
    pub(super) transposed: Vec<TransposedLoad>,
    pub(super) loops: Vec<UniformLoop>,
    pub(super) segments: Option<Segments>,
    /// The scatter arrays that it only adds to.
    pub(super) totals: Vec<ParamId>,
    /// Whether it has a loop that is not known to end.
    pub(super) may_loop_for_ever: bool,
    /// Absent if it has no loop.
    reuse: Option<Reuse>,
}

impl Tiling {
    /// Looks through an optimised kernel.
    pub fn of(kernel: &Kernel) -> Tiling {
        let (effects, function) = (Effects::of(kernel), &kernel.function);
        let variance = Variance::of(kernel, function);
        let arithmetic = Arithmetic { function, variance: &variance, constants: None };
        let operations = |block| arithmetic.of(block).unwrap_or(0) as usize;
        let loops = || {
            function
                .body
                .chunks(1)
                .filter(|it| count_statements(it, |it| matches!(it, Stmt::Loop(..))) > 0)
        };
        let mut running = Vec::new();
        loops().for_each(|it| each_assigned(it, |var| running.push(var)));
        Tiling {
            is_possible: effects.is_elementwise() && effects.local_items == 0,
            statements: size(&function.body),
            operations: operations(&function.body),
            loop_operations: loops().map(operations).sum(),
            running_words: unshared(running, &variance).map(|var| function[var].ty.words()).sum(),
            transposed: transposed_loads(kernel, &variance),
            segments: segments(kernel, &variance),
            loops: uniform_loops(kernel, &variance),
            totals: totals(kernel),
            may_loop_for_ever: function.any(|it| matches!(it, Stmt::Loop(Turns::Unknown, _))),
            reuse: effects.has_loop.then(|| Reuse::of(kernel, &variance)),
        }
    }
}

/// The elements that one invocation takes.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// Columns and rows.
    pub size: [u8; 2],
    /// Whether it is like a matrix product: all its loops run alike for every element, and read
    /// along both rows and columns. Such a kernel reads far more than it writes.
    pub is_product: bool,
}

/// Whether a map is large enough for tiles of more than one element.
pub(super) fn may_tile(shapes: &Shapes, profile: &Profile) -> bool {
    profile.optimise && count(shapes.size) >= 2 * profile.saturating_invocations
}

/// The largest useful tile that fits the domain, and leaves enough invocations to fill the device.
pub(super) fn choose(calls: &[Call], has_rows: bool, shapes: &Shapes, profile: &Profile) -> Tile {
    if !may_tile(shapes, profile) || !calls.iter().all(|call| call.tiling.is_possible) {
        return Tile { size: [1, 1], is_product: false };
    }
    let Tile { mut size, is_product } = largest_useful(calls, has_rows);
    for (side, extent) in size.iter_mut().zip(shapes.size) {
        while u32::from(*side) > extent {
            *side /= 2;
        }
    }
    let size = shrunk(size, (count(shapes.size) / profile.saturating_invocations) as usize);
    Tile { size, is_product: is_product && size[0] >= 4 && shapes.origin == [0; 4] }
}

/// Straight-line kernels are bound by memory, and gain from having several loads in flight and, as
/// stencils, from sharing them between rows. Loops gain only if the tile shares what they read.
fn largest_useful(calls: &[Call], has_rows: bool) -> Tile {
    let statements: usize = calls.iter().map(|call| call.tiling.statements).sum();
    let most = CODE_BUDGET / statements.max(1);
    match calls.iter().find_map(|call| call.tiling.reuse) {
        None => {
            Tile { size: shrunk(if has_rows { [1, 8] } else { [4, 1] }, most), is_product: false }
        }
        Some(reuse) => Tile {
            size: shrunk(
                reuse.tile(has_rows),
                most.min(REGISTER_BUDGET / reuse.running_values.max(1))
                    .min(HELD_BUDGET / reuse.held_by_each().max(1)),
            ),
            is_product: has_rows && reuse.along_rows && reuse.down_columns && !reuse.diverges,
        },
    }
}

/// Halves the longer side until a tile has no more than so many elements, or only one.
fn shrunk(mut tile: [u8; 2], most: usize) -> [u8; 2] {
    while usize::from(tile[0] * tile[1]) > most.max(1) {
        tile[usize::from(tile[1] > tile[0])] /= 2;
    }
    tile
}

/// Which neighbours read the same elements, in loops that they all run alike.
#[derive(Clone, Copy, Debug, Default)]
struct Reuse {
    along_rows: bool,
    down_columns: bool,
    everywhere: bool,
    /// Whether one turn reads several rows near its own, as the element below does too.
    in_window: bool,
    /// Whether it has other loops too.
    diverges: bool,
    /// Whether it reads an array anywhere, in a loop or not.
    reads_arrays: bool,
    /// Variables that those loops change and that each element needs its own copy of.
    running_values: usize,
    /// Values of each element's own that those loops only read.
    held_values: usize,
}

impl Reuse {
    fn of(kernel: &Kernel, variance: &Variance) -> Reuse {
        let reads_arrays =
            kernel.function.any(|it| matches!(it, Stmt::Let(_, Expr::Element { .. })));
        let (mut reuse, mut running) = (Reuse { reads_arrays, ..Reuse::default() }, Vec::new());
        let indices = Indices::of(&kernel.function);
        walk(&kernel.function.body, &mut |stmt| match stmt {
            Stmt::Loop(_, body) if variance.control(stmt) == Varies::NOT => {
                each_assigned(body, |var| running.push(var));
                reuse.held_values = reuse.held_values.max(held_values(body, variance));
                reuse.in_window |= reads_window(body, &indices, variance);
                walk(body, &mut |stmt| reuse.note_read(stmt, variance));
            }
            Stmt::Loop(..) => reuse.diverges = true,
            _ => {}
        });
        Reuse { running_values: unshared(running, variance).count(), ..reuse }
    }

    fn note_read(&mut self, stmt: &Stmt, variance: &Variance) {
        let Stmt::Let(value, Expr::Element { .. }) = stmt else { return };
        let varies = variance.value(*value);
        match (varies.by_column(), varies.by_row()) {
            (false, false) => self.everywhere = true,
            (false, true) => self.along_rows = true,
            (true, false) => self.down_columns = true,
            (true, true) => {}
        }
    }

    /// The windows of a column overlap, so its elements hold mostly the same values.
    fn held_by_each(self) -> usize {
        if self.in_window { self.held_values / 3 } else { self.held_values }
    }

    /// The tile that shares the most.
    fn tile(self, has_rows: bool) -> [u8; 2] {
        match self {
            Reuse { along_rows: true, down_columns: true, .. } if has_rows => [4, 6],
            Reuse { down_columns: true, .. } | Reuse { in_window: true, .. } if has_rows => [1, 8],
            Reuse { along_rows: true, .. } if has_rows => [4, 1],
            Reuse { everywhere: true, .. } => [4, 1],
            // Two loops in turn share the work of finding their place, and even out in length.
            Reuse { reads_arrays: false, .. } if has_rows => [1, 2],
            // A window that slides shares its counters, and often its loads.
            Reuse { diverges: false, .. } if has_rows => [1, 2],
            _ => [1, 1],
        }
    }
}

/// Whether a block reads an array twice, a fixed number of rows apart.
fn reads_window(body: &[Stmt], indices: &Indices, variance: &Variance) -> bool {
    let (mut rows, mut found) = (FxHashMap::default(), false);
    walk(body, &mut |stmt| {
        if let Stmt::Let(_, Expr::Element { param, index, .. }) = stmt
            && let [column, row, ..] = index[..]
            && variance.value(row).by_row()
        {
            let sum = indices.affine(row);
            found |=
                *rows.entry((*param, column, sum.terms)).or_insert(sum.constant) != sum.constant;
        }
    });
    found
}

fn held_values(body: &[Stmt], variance: &Variance) -> usize {
    let (inside, mut held) = (defined_in(body), FxHashSet::default());
    walk(body, &mut |stmt| stmt.each_operand(|value| _ = held.insert(value)));
    held.difference(&inside).filter(|&&value| variance.value(value).by_column()).count()
}

/// The distinct variables that differ along both rows and columns.
fn unshared(mut vars: Vec<Var>, variance: &Variance) -> impl Iterator<Item = Var> {
    vars.sort();
    vars.dedup();
    let is_own = |varies: Varies| varies.by_column() && varies.by_row();
    vars.into_iter().filter(move |&var| is_own(variance.var(var)))
}
