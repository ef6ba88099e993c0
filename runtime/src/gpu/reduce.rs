//! A reduction as steps that each shorten one axis, `.x` first, so that elements stay in order.

use super::pass::{Pass, Passes, Step};
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, Task};

/// How a back end takes one step.
pub(super) trait Folds: Passes {
    /// The chunk length and the team for blocks of this length along an axis.
    fn plan_step(
        &mut self,
        launch: &Launch,
        axis: usize,
        block: u32,
    ) -> (u32, Option<(Mapping, u32)>);

    /// A chance to see the same reduction with fewer axes.
    fn merge_axes(&mut self, _launch: &mut Launch) -> Result<()> {
        Ok(())
    }

    fn fold(&mut self, pass: &Pass) -> Result<()> {
        self.run(pass)
    }
}

/// The position of a parameter of the launch's reduce function.
pub(super) fn param(node: &Node, kind: Kind) -> usize {
    node.program.ir.find(kind).expect("a reduce function has an input and an accumulator").index()
}

pub(super) fn target(node: &Node) -> &Region {
    match &node.args[param(node, Kind::Accumulator)] {
        Arg::Region(target) => target,
        _ => unreachable!("a reduction has a target"),
    }
}

/// The axis that is folded first, and the length of a block along it.
pub(super) fn first_block(domain: Axes, result: Axes) -> (usize, u32) {
    let axis = (0..4).find(|&axis| domain[axis] != result[axis]).unwrap_or(0);
    (axis, domain[axis] / result[axis])
}

pub(super) fn reduce(backend: &mut impl Folds, mut launch: Launch) -> Result<()> {
    loop {
        backend.merge_axes(&mut launch)?;
        let (domain, target) = (launch.extent.domain, target(launch.last()).clone());
        let (axis, block) = first_block(domain, target.extents);
        let (chunk, team) = backend.plan_step(&launch, axis, block);
        let mut result: Axes = domain;
        result[axis] = target.extents[axis] * block.div_ceil(chunk);

        let mut next = launch.last().clone();
        let partial = if result == target.extents {
            None
        } else {
            Some(backend.scratch(&target.storage.layout, result)?)
        };
        if let (Some(partial), Some(node)) = (&partial, launch.nodes.last_mut()) {
            node.args[param(&next, Kind::Accumulator)] = Arg::Region(partial.clone());
        }
        let step = Some(Step { block, chunk, result, team });
        backend.fold(&Pass { step, ..Pass::of(&launch, Task::Fold { axis: axis as u8 }) })?;

        let Some(partial) = partial else { return Ok(()) };
        let input = param(&next, Kind::Input);
        next.args[input] = Arg::Region(partial);
        launch = Launch { extent: Extent::whole(result), nodes: smallvec::smallvec![next] };
    }
}
