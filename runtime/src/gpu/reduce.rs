//! Runs a reduction a [`Step`] at a time.

use super::pass::{Pass, Passes};
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use brook_kernel::ir::Kind;
use brook_kernel::schedule::Step;
use brook_kernel::shader::Task;

/// How a back end takes one step.
pub(super) trait Folds: Passes {
    /// The first step of what remains of a reduction.
    fn first_step(&self, launch: &Launch) -> Step;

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

pub(super) fn reduce(backend: &mut impl Folds, mut launch: Launch) -> Result<()> {
    loop {
        backend.merge_axes(&mut launch)?;
        let step = backend.first_step(&launch);
        if step.result == target(launch.last()).extents {
            return take_step(backend, &launch, step);
        }
        launch = fold_partly(backend, launch, step)?;
    }
}

fn take_step(backend: &mut impl Folds, launch: &Launch, step: Step) -> Result<()> {
    let task = Task::Fold { axis: step.axis as u8 };
    backend.fold(&Pass { step: Some(step), ..Pass::of(launch, task) })
}

/// Takes a step into a stream of partial results, and gives the reduction of that stream.
fn fold_partly(backend: &mut impl Folds, mut launch: Launch, step: Step) -> Result<Launch> {
    let (mut rest, extent) = (launch.last().clone(), Extent::whole(step.result));
    let partial = Arg::Region(backend.scratch(&target(&rest).storage.layout, step.result)?);
    let (input, accumulator) = (param(&rest, Kind::Input), param(&rest, Kind::Accumulator));
    launch.nodes.last_mut().expect("a launch has a kernel").args[accumulator] = partial.clone();
    take_step(backend, &launch, step)?;
    rest.args[input] = partial;
    Ok(Launch::new(extent, [rest]))
}
