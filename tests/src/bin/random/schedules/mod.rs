//! Draws programs for the schedules that share work between calls or between elements.
//!
//! They are too large for the model, so they are compared only with their unoptimised runs.

mod draft;
mod element;
mod loops;
mod reached;
mod rows;
mod stencils;

pub use reached::Reached;

use std::rc::Rc;

use crate::Result;
use crate::data::Grade;
use crate::generate::Random;
use crate::program::{Declaration, Operand, Program, Step};
use crate::region::{Axes, Region, shape_of};
use element::Element;

/// The lanes of a position.
const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Seeds take these in turn. Their number is prime, so that rotated setups meet them all.
const KINDS: [fn(&mut Drawing) -> Result<()>; 11] = [
    Drawing::time_loop,
    Drawing::calls_on_rows,
    Drawing::product,
    Drawing::time_loop,
    Drawing::loop_along_rows,
    Drawing::sparse_rows,
    Drawing::narrow_outputs,
    Drawing::time_loop,
    Drawing::calls_on_rows,
    Drawing::product,
    Drawing::transposition,
];

pub fn draw(seed: u64) -> Result<Program> {
    let (program, results) = Default::default();
    let mut drawing = Drawing { random: Random(!seed), kernels: 0, program, results };
    KINDS[seed as usize % KINDS.len()](&mut drawing)?;
    Ok(drawing.finish())
}

struct Drawing {
    random: Random,
    /// How many have been written.
    kernels: usize,
    program: Program,
    /// What may be read at the end.
    results: Vec<Operand>,
}

/// The extents of a stream, and how many of them it declares.
#[derive(Clone, Copy, PartialEq)]
struct Extents {
    axes: Axes,
    rank: usize,
}

/// A stream or a view.
#[derive(Clone)]
struct Stream {
    operand: Operand,
    element: Rc<Element>,
    extents: Extents,
}

impl Extents {
    /// From `.x` on.
    fn of(lengths: &[usize]) -> Extents {
        let axes = std::array::from_fn(|axis| lengths.get(axis).copied().unwrap_or(1));
        Extents { axes, rank: lengths.len() }
    }

    fn with(mut self, axis: usize, length: usize) -> Extents {
        self.axes[axis] = length;
        self
    }
}

impl Drawing {
    /// Reads the newest result, usually first, and most of the others in any order.
    fn finish(mut self) -> Program {
        let mut readings = Vec::from_iter(self.results.pop());
        let earliest = usize::from(!self.random.one_in(4));
        for result in std::mem::take(&mut self.results) {
            if !self.random.one_in(4) {
                readings.insert(self.between(earliest, readings.len()), result);
            }
        }
        self.program.steps.extend(readings.into_iter().map(Step::Read));
        self.program
    }

    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.random.below(most - least + 1)
    }

    /// A length up to some bound, which is often a multiple of four, and now and then tiny.
    fn length(&mut self, most: usize) -> usize {
        let length = self.between(most.div_ceil(3), most);
        match self.random.below(16) {
            0 => self.between(1, 5),
            1..=5 => length.next_multiple_of(4),
            _ => length,
        }
    }

    fn extents(&mut self, bounds: &[&[usize]]) -> Extents {
        let bounds = self.random.pick(bounds);
        Extents::of(&bounds.iter().map(|&most| self.length(most)).collect::<Vec<_>>())
    }

    /// A new stream of random values, which are there before any call.
    fn stream(&mut self, element: &Rc<Element>, extents: Extents) -> Stream {
        let operand = Operand::whole(self.program.streams.len());
        let (layout, shape) = (element.layout.clone(), shape_of(extents.axes, extents.rank));
        self.program.streams.push(Declaration { layout, shape, grade: Grade::Tame });
        let upload = self.upload(operand);
        self.program.steps.insert(0, upload);
        Stream { operand, element: element.clone(), extents }
    }

    fn upload(&mut self, operand: Operand) -> Step {
        Step::Upload(operand, self.random.below(usize::MAX) as u64)
    }

    /// As [`Self::stream`], but now and then it is a view of a larger one.
    fn stream_or_view(&mut self, element: &Rc<Element>, extents: Extents) -> Stream {
        if !self.random.one_in(6) {
            return self.stream(element, extents);
        }
        let (mut view, mut outer) = (Region::whole(extents.axes), extents);
        for axis in 0..extents.rank.min(2) {
            view.corner[axis] = self.random.pick(&[0, 1, 4]);
            outer.axes[axis] += view.corner[axis] + self.random.below(4);
        }
        let parent = self.stream(element, outer);
        Stream { operand: Operand { view: Some(view), ..parent.operand }, extents, ..parent }
    }

    /// A stream that is read at the end.
    fn result(&mut self, element: &Rc<Element>, extents: Extents) -> Stream {
        let stream = self.stream(element, extents);
        self.results.push(stream.operand);
        stream
    }

    /// An input for a domain. It may be repeated or scaled along an axis.
    fn coefficient(&mut self, domain: Extents) -> Result<Stream> {
        let (element, axis) = (self.element()?, self.random.below(domain.rank));
        let own = domain.axes[axis];
        let length = self.random.pick(&[own, own, 1, 1, own.div_ceil(2)]);
        Ok(self.stream_or_view(&element, domain.with(axis, length)))
    }
}
