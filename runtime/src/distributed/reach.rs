//! Which rows of a gather array some rows of a domain may read.

use super::parts::{Rows, along, len, row_axis};
use crate::backend::{Arg, Node, Region};
use crate::cache::{self, Cache};
use crate::shape::Axes;
use brook_kernel::analysis::{Interval, index_ranges};
use brook_kernel::ir::{Expr, Frame, ParamId};
use std::hash::{DefaultHasher, Hash, Hasher};

const MOST_REMEMBERED: usize = 1 << 14;
/// Enough to isolate the rows at which a few indices wrap round.
const MOST_ANALYSES: usize = 256;

pub(super) struct Reaches(Cache<(u64, Rows), Rows>);

impl Default for Reaches {
    fn default() -> Reaches {
        Reaches(cache::holding(MOST_REMEMBERED))
    }
}

/// A gather array of a call.
pub(super) struct Gather<'n> {
    node: &'n Node,
    param: ParamId,
    region: &'n Region,
    domain: Axes,
    /// A digest of everything that its indices depend on.
    key: u64,
}

impl Reaches {
    /// A run of the array's rows that has all which these rows of the domain read.
    pub fn of(&mut self, gather: &Gather, rows: &Rows) -> Rows {
        if rows.is_empty() {
            return 0..0;
        }
        self.0.get_or_insert((gather.key, rows.clone()), || gather.reach(rows)).clone()
    }
}

impl<'n> Gather<'n> {
    pub fn new(node: &'n Node, param: ParamId, region: &'n Region, domain: Axes) -> Gather<'n> {
        let mut state = DefaultHasher::new();
        let constants = node.program.index_values(|it| node.args[it.index()].constant());
        (node.program.id, param, region.is_whole(), domain, constants).hash(&mut state);
        for arg in &node.args {
            match arg {
                Arg::Region(region) => region.extents.hash(&mut state),
                Arg::Ramp(ramp) => format!("{ramp:?}").hash(&mut state),
                _ => state.write_u8(0),
            }
        }
        Gather { node, param, region, domain, key: state.finish() }
    }

    fn extent(&self) -> i64 {
        self.region.extents[row_axis(self.region.extents)].into()
    }

    /// An index that wraps round seems to reach everywhere, until its rows are looked at apart. A
    /// reach of nearly all the array counts as all of it, which is reported and kept.
    fn reach(&self, rows: &Rows) -> Rows {
        let (extent, mut pending, mut found) = (self.extent(), vec![rows.clone()], Vec::new());
        let is_far = |reach: &Rows, rows: &Rows| {
            let in_step = len(rows) * extent / i64::from(self.domain[row_axis(self.domain)]);
            2 * len(reach) > extent.max(3 * in_step)
        };
        for _ in 0..MOST_ANALYSES {
            let Some(next) = pending.pop() else {
                let cover = shortest_cover(found, extent, self.region.is_whole());
                let is_nearly_all = 8 * len(&cover) > 7 * extent && is_far(&cover, rows);
                return if is_nearly_all { 0..extent } else { cover };
            };
            let (reads, middle) = (self.reads(&next), next.start.midpoint(next.end));
            if !reads.iter().any(|it| is_far(it, &next)) {
                found.extend(reads);
            } else if middle > next.start {
                pending.extend([next.start..middle, middle..next.end]);
            } else {
                break;
            }
        }
        0..extent
    }

    /// The rows that each read in the kernel may touch.
    fn reads(&self, rows: &Rows) -> Vec<Rows> {
        let Node { program, args, .. } = self.node;
        let (split, constants) =
            (row_axis(self.domain), program.index_values(|it| args[it.index()].constant()));
        let corners = [
            along([0; 4], split, rows.start),
            along(self.domain.map(|it| it - 1), split, rows.end - 1),
        ];
        let within = |extents: Axes| {
            let resized = |corner: Axes, axis: usize| {
                (u64::from(corner[axis]) * u64::from(extents[axis]) / u64::from(self.domain[axis]))
                    as u32
            };
            corners.map(|corner| std::array::from_fn::<_, 4, _>(|axis| resized(corner, axis)))
        };
        let position = |extents, axis: u8| {
            Interval::around(within(extents).map(|it| it[usize::from(axis)].into()))
        };
        let given = |leaf: &Expr| match *leaf {
            Expr::Position(Frame::Domain, axis) => position(self.domain, axis),
            Expr::Position(Frame::Group, axis) => {
                Interval::around([0.0, f64::from(*program.ir.group?.get(usize::from(axis))?) - 1.0])
            }
            Expr::Position(Frame::Input(input), axis) => match &args[input.index()] {
                Arg::Region(region) => position(region.extents, axis),
                Arg::Ramp(ramp) => position(ramp.extents, axis),
                _ => position(self.domain, axis),
            },
            Expr::Param(param, part) if part.subscript.is_none() => match &args[param.index()] {
                Arg::Ramp(ramp) => {
                    let lane = |corner| ramp.lane(part.leaf as usize, corner).into();
                    Interval::around(within(ramp.extents).map(lane)).map(Interval::blurred)
                }
                _ => {
                    let found = constants.iter().find(|(leaf, _)| *leaf == (param, part.leaf));
                    Interval::around([found?.1.number()])
                }
            },
            _ => None,
        };
        let (axis, last) = (row_axis(self.region.extents), self.extent() - 1);
        let clamped =
            |it: Interval| (it.least as i64).clamp(0, last)..(it.most as i64).clamp(0, last) + 1;
        index_ranges(&program.optimised, self.param, axis, &given)
            .into_iter()
            .map(clamped)
            .collect()
    }
}

/// The shortest run that has some others: all but the widest gap between them.
fn shortest_cover(mut runs: Vec<Rows>, extent: i64, may_wrap: bool) -> Rows {
    runs.sort_by_key(|it| it.start);
    let end = runs.iter().map(|it| it.end).max().unwrap_or(1);
    let mut best = runs.first().map_or(0, |it| it.start)..end;
    let mut reached = best.start;
    for run in runs.iter().filter(|_| may_wrap) {
        let wrapped = run.start - extent..reached;
        if run.start > reached && wrapped.end - wrapped.start < best.end - best.start {
            best = wrapped;
        }
        reached = reached.max(run.end);
    }
    best
}

#[cfg(test)]
#[test]
fn a_cover_wraps_round_where_that_is_shorter() {
    assert_eq!(shortest_cover(vec![3..6, 2..5], 10, true), 2..6);
    assert_eq!(shortest_cover(vec![0..4, 9..10], 10, true), -1..4);
    assert_eq!(shortest_cover(vec![0..4, 9..10], 10, false), 0..10);
}
