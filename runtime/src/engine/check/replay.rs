//! Interprets a call over its whole domain.

use super::contents::Contents;
use super::findings::Findings;
use super::observer::{Invocation, Observer};
use crate::backend::{Arg, Extent, Node};
use crate::cpu::position_of;
use crate::platform::threads;
use crate::shape::{Axes, count};
use brook_kernel::interpret::{Element, Environment, GroupMemory, Stop};
use brook_kernel::ir::{Kernel, Kind, ParamId};
use std::ops::Range;

/// What one element costs an interpreter, in the simple steps that threads are counted by.
const STEPS: usize = 1000;
/// Elements in one task.
const TASK: usize = 4096;

/// The call's faults. The domain is taken box by box: a group, a reduction's block, or one element.
pub(super) fn replay(node: &Node, extent: Extent, contents: &Contents) -> Findings {
    let kernel = &node.program.ir;
    let accumulator = kernel.find(Kind::Accumulator);
    let size = match (accumulator.map(|id| &node.args[id.index()]), kernel.group) {
        (Some(Arg::Region(target)), _) => {
            std::array::from_fn(|axis| extent.size[axis] / target.extents[axis])
        }
        (_, Some([x, y, z])) => [x, y, z, 1],
        _ => [1; 4],
    };
    let boxes = Boxes {
        extent,
        size,
        counts: std::array::from_fn(|axis| extent.size[axis].div_ceil(size[axis])),
    };
    let total = count(boxes.counts) as usize;
    // Collisions can be seen only by an observer of all the elements.
    let share =
        if node.program.effects.scatters { total } else { TASK.div_ceil(count(size) as usize) };
    let threads = threads::count_for((count(extent.size) as usize).saturating_mul(STEPS));
    let findings = threads::map(threads, (0..total).step_by(share), |first| {
        let (mut observer, numbers) =
            (Observer::new(node, contents, extent.domain), first..total.min(first + share));
        match accumulator {
            Some(accumulator) => reduce(kernel, accumulator, &boxes, numbers, &mut observer),
            None => map(kernel, &boxes, numbers, &mut observer),
        }
        observer.findings
    });
    findings.into_iter().fold(Findings::default(), Findings::merge)
}

struct Boxes {
    extent: Extent,
    size: Axes,
    counts: Axes,
}

impl Boxes {
    fn invocations(&self, number: usize) -> impl Iterator<Item = Invocation> {
        let corner = position_of(number, self.counts);
        (0..count(self.size) as usize).map(move |member| {
            let in_group = position_of(member, self.size);
            let wanted: Axes =
                std::array::from_fn(|axis| corner[axis] * self.size[axis] + in_group[axis]);
            let position = std::array::from_fn(|axis| {
                self.extent.origin[axis] + wanted[axis].min(self.extent.size[axis] - 1)
            });
            Invocation {
                position,
                in_group,
                is_missing: (0..4).any(|axis| wanted[axis] >= self.extent.size[axis]),
            }
        })
    }
}

fn map(kernel: &Kernel, boxes: &Boxes, numbers: Range<usize>, observer: &mut Observer) {
    let mut members: Vec<_> = (0..count(boxes.size)).map(|_| Element::new(kernel)).collect();
    let mut memory = GroupMemory::new(&kernel.function);
    for number in numbers {
        members.iter_mut().for_each(Element::start);
        observer.pushes.clear();
        let mut stop = Stop::Barrier;
        while stop == Stop::Barrier {
            for (member, invocation) in members.iter_mut().zip(boxes.invocations(number)) {
                observer.invocation = invocation;
                stop = member.resume(&mut memory, observer);
            }
        }
        if kernel.group.is_some() {
            memory = GroupMemory::new(&kernel.function);
        }
    }
}

/// Folds each block from left to right.
fn reduce(
    kernel: &Kernel,
    accumulator: ParamId,
    boxes: &Boxes,
    numbers: Range<usize>,
    observer: &mut Observer,
) {
    let input = kernel.find(Kind::Input).expect("a reduce function has an input");
    let (mut element, mut memory) = (Element::new(kernel), GroupMemory::new(&kernel.function));
    for number in numbers {
        for invocation in boxes.invocations(number) {
            observer.invocation = invocation;
            if invocation.in_group == [0; 4] {
                observer.accumulator = (0..kernel[input].layout.leaves.len() as u32)
                    .map(|leaf| observer.param(input, leaf))
                    .collect();
            } else {
                element.start();
                element.resume(&mut memory, observer);
            }
        }
        observer.end_block(accumulator);
    }
}
