//! One run of one shader, and what a GPU back end offers to the operations made of such runs.

use super::batch::ELEMENT_INSTRUCTIONS;
use super::device::Gpu;
use super::library::Kernels;
use crate::backend::{Arg, Backend, Extent, Fill, Launch, Node, Region, Storage};
use crate::shape::{Axes, count};
use crate::{Result, Shape};
use brook_kernel::ir::{Kind, Layout};
use brook_kernel::schedule::{Schedule, Shapes, Step};
use brook_kernel::shader::Task;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Pass<'a> {
    pub nodes: &'a [Node],
    /// The kernels' positions.
    pub extent: Extent,
    pub task: Task,
    /// For a fold: its step.
    pub step: Option<Step>,
    /// For each variable output: its counts, and once those are known, its values. `None` leaves it out.
    pub pushed: &'a [Option<(Region, Option<Region>)>],
    /// The schedule that it must take, if another pass has chosen it.
    pub schedule: Option<&'a Schedule>,
    /// The elements that it covers, by row-major number, if not all.
    pub window: Option<Range<u32>>,
    pub alternative: usize,
}

/// All the positions of an extent.
pub(super) fn shapes(Extent { domain, origin, size }: Extent) -> Shapes {
    Shapes { domain, origin, size, window: None }
}

impl<'a> Pass<'a> {
    pub fn of(launch: &'a Launch, task: Task) -> Pass<'a> {
        Pass {
            nodes: &launch.nodes,
            extent: launch.extent,
            task,
            step: None,
            pushed: &[],
            schedule: None,
            window: None,
            alternative: launch.alternative,
        }
    }

    pub fn last(&self) -> &'a Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// A guess at how long it takes.
    pub fn likely_instructions(&self) -> u64 {
        let elements = self.window.as_ref().map_or(count(self.extent.size), |it| it.end - it.start);
        let of =
            |node: &Node| node.program.likely_instructions(|it| node.args[it.index()].constant());
        let each = self.nodes.iter().map(of).fold(ELEMENT_INSTRUCTIONS, u64::saturating_add);
        each.saturating_mul(elements.into())
    }

    pub fn shapes(&self) -> Shapes {
        Shapes { window: self.window.clone(), ..shapes(self.extent) }
    }
}

pub(super) trait Passes: Backend + Sized {
    fn gpu(&mut self) -> &mut Gpu;

    fn kernels(&mut self) -> &mut Kernels;

    fn run(&mut self, pass: &Pass) -> Result<()>;

    /// A stream for a result that is about to be written.
    fn scratch(&mut self, layout: &Arc<Layout>, axes: Axes) -> Result<Region> {
        Ok(Region::whole(Arc::new(Storage::new(
            self,
            layout,
            Shape::of_axes(axes),
            Fill::Anything,
        )?)))
    }

    /// The last of some running sums of pushes.
    fn total(&mut self, sums: &Region) -> Result<u32> {
        let last = self.scratch(&sums.storage.layout, [1; 4])?;
        super::library::copy(
            self,
            sums.clone().flattened().part([sums.len() - 1, 0, 0, 0], [1; 4]),
            last.clone(),
        )?;
        let mut total = [0; 4];
        self.download(last.storage)?.wait(&mut total)?;
        Ok(u32::from_ne_bytes(total))
    }

    /// A stream for as many of a variable output's values as are wanted, unless that is none.
    fn room_for_pushed(
        &mut self,
        layout: &Arc<Layout>,
        sums: &Region,
        limit: u32,
    ) -> Result<Option<Region>> {
        // The sums saturate, so that too many pushes make too large a stream rather than wrap round.
        let shape = Shape::new(&[self.total(sums)?.min(limit) as usize])?;
        (!shape.is_empty()).then(|| self.scratch(layout, shape.axes)).transpose()
    }
}

/// The variable outputs of a node: each one's parameter, and the most values that it keeps.
pub(super) fn variable_outputs(node: &Node) -> Vec<(usize, u32)> {
    let limits = node.args.iter().enumerate();
    limits
        .filter_map(
            |(param, arg)| {
                if let Arg::Pushed { limit } = arg { Some((param, *limit)) } else { None }
            },
        )
        .collect()
}

/// Makes a launch store none of its output streams.
pub(super) fn drop_outputs(launch: &mut Launch) {
    let args =
        launch.nodes.iter_mut().flat_map(|node| node.args.iter_mut().zip(&node.program.ir.params));
    args.filter(|(_, param)| param.kind == Kind::Output).for_each(|(arg, _)| *arg = Arg::Unstored);
}

/// The storages of values that nothing else refers to any more.
pub(super) fn into_storages(values: Vec<Option<Region>>) -> Vec<Option<Storage>> {
    values
        .into_iter()
        .map(|values| {
            values.map(|values| {
                Arc::into_inner(values.storage).expect("the passes have let go of it")
            })
        })
        .collect()
}
