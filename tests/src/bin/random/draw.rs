//! Draws a program from a seed.

use std::rc::Rc;

use brook::Shape;
use brook_kernel::ir::{Const, Format, Kind, Layout, Param};

use crate::Result;
use crate::data::{self, Grade};
use crate::generate::{Family, Random};
use crate::library::{Kernel, Library};
use crate::program::{Argument, Call, Declaration, Operand, Program, Step};
use crate::region::{Axes, Region, axes_of, shape_of};

type Shapes = &'static [&'static [usize]];

/// For large kernels, which are slow to interpret and scatter along two axes.
const GRIDS: Shapes = &[&[7, 13], &[1, 70], &[3, 37], &[8, 16], &[19, 21]];

/// On both sides of a run of 4, the 16 lanes of the CPU, a team of 32, a chunk of 64, a workgroup
/// of 256, and tiles of 8 rows or of 6 by 4.
#[rustfmt::skip]
const SHAPES: Shapes = &[
    &[3], &[15], &[17], &[31], &[33], &[65], &[255], &[257], &[403], &[1028], &[5, 3], &[7, 33],
    &[9, 20], &[33, 7], &[16, 64], &[66, 6], &[3, 4, 8], &[2, 9, 5], &[2, 3, 2, 6],
];

/// Enough for several threads, and short enough that a sum of tame floats is exact.
const LONG_SHAPES: Shapes = &[&[16381], &[126, 129]];

/// How many kernels of each family a program may have, in proportion.
const WEIGHTS: [(Family, usize); 9] = {
    use Family::*;
    [
        (Integer, 6),
        (Ieee, 7),
        (Inexact, 2),
        (Filter, 1),
        (Far, 1),
        (Loops, 2),
        (Calls, 1),
        (Reduce, 3),
        (Additions, 5),
    ]
};

/// One large kernel, with a few small calls before and after it.
pub fn around_large_kernel(library: &mut Library, seed: u64) -> Result<Program> {
    let mut drawing = Drawing::new(library, seed, 2, GRIDS)?;
    let large = library.kernel(Family::Large, seed)?;
    let steps = vec![drawing.any_call(), drawing.call(large), drawing.any_call()];
    Ok(drawing.finish(steps, |_| true))
}

/// Many steps of every kind. Some streams are never read.
pub fn sequence(library: &mut Library, seed: u64) -> Result<Program> {
    let mut drawing = Drawing::new(library, seed, 8, SHAPES)?;
    let is_long = drawing.random.one_in(40);
    if is_long {
        drawing.shape = drawing.shape_among(LONG_SHAPES);
    }
    let steps = (0..if is_long { 6 } else { 24 }).map(|_| drawing.step()).collect();
    Ok(drawing.finish(steps, |random| !random.one_in(4)))
}

/// A few calls over one shape that feed on their own results, as the body of a time loop does.
pub fn time_step(library: &mut Library, seed: u64, shape: Shape) -> Result<Program> {
    let mut drawing = Drawing::new(library, seed, 3, SHAPES)?;
    (drawing.shape, drawing.irregular_odds) = (shape, 40);
    let steps = (0..=drawing.random.below(4)).map(|_| drawing.any_call()).collect();
    Ok(drawing.finish(steps, |_| false))
}

struct Drawing {
    random: Random,
    kernels: Vec<Rc<Kernel>>,
    shapes: Shapes,
    /// The shape of most streams.
    shape: Shape,
    /// One choice in so many is a view, another shape, or the like, which would stop fusion.
    irregular_odds: usize,
    program: Program,
    /// The streams that calls have written, the latest last.
    written: Vec<usize>,
}

/// What is settled about the call that is being drawn.
struct Binding<'k> {
    kernel: &'k Kernel,
    /// The shape of its output streams, and the size of their views if they are views.
    shape: Shape,
    view_size: Option<Axes>,
    /// The widest grade that it may read.
    widest: Grade,
    reads: Vec<Operand>,
    writes: Vec<usize>,
}

impl Drawing {
    fn new(library: &mut Library, seed: u64, kernels: usize, shapes: Shapes) -> Result<Drawing> {
        let mut random = Random(!seed);
        let wanted = WEIGHTS.iter().filter(|(family, _)| library.families.contains(family));
        let families: Vec<_> = wanted.flat_map(|&(family, weight)| vec![family; weight]).collect();
        if families.is_empty() {
            return Err("a program needs a family of small kernels".into());
        }
        let mut kernel = || library.kernel(random.pick(&families), random.below(1 << 30) as u64);
        let kernels = (0..kernels).map(|_| kernel()).collect::<Result<_>>()?;
        let (shape, program) = (Shape::new(random.pick(shapes))?, Program::default());
        Ok(Drawing { random, kernels, shapes, shape, irregular_odds: 8, program, written: vec![] })
    }

    /// Puts the steps after the first uploads, and before the last readings.
    fn finish(mut self, steps: Vec<Step>, is_read: fn(&mut Random) -> bool) -> Program {
        let read = (0..self.program.streams.len()).filter(|_| is_read(&mut self.random));
        let readings: Vec<_> = read.map(|stream| Step::Read(Operand::whole(stream))).collect();
        self.program.steps.extend(steps.into_iter().chain(readings));
        self.program
    }

    fn step(&mut self) -> Step {
        if self.program.streams.is_empty() {
            return self.any_call();
        }
        let stream = self.random.below(self.program.streams.len());
        match self.random.below(20) {
            0 | 1 => Step::Read(self.maybe_view(stream)),
            2 => Step::Upload(self.maybe_view(stream), self.seed()),
            3 => {
                let Declaration { layout, shape, grade } = self.program.streams[stream].clone();
                Step::Swap(stream, self.stream_like(&layout, shape, grade, &[stream]))
            }
            4 => self.random.pick(&[Step::Renew(stream), Step::Flush]),
            5 => self.time_loop(),
            _ => self.any_call(),
        }
    }

    /// Some are longer than the longest chain that is fused.
    fn time_loop(&mut self) -> Step {
        let body = (0..=self.random.below(2)).map(|_| self.step());
        let body = body.filter(|step| !matches!(step, Step::Repeat(..))).collect();
        Step::Repeat(self.random.pick(&[2, 3, 5, 19]), body)
    }

    fn any_call(&mut self) -> Step {
        let kernel = self.random.pick(&self.kernels);
        self.call(kernel)
    }

    fn call(&mut self, kernel: Rc<Kernel>) -> Step {
        let mut binding = self.binding(&kernel);
        let params = &kernel.ir.params[..kernel.ir.arity()];
        // What is read decides the grade of what is written.
        let reads: Vec<_> = params.iter().map(|it| self.read_argument(it, &mut binding)).collect();
        let arguments = params.iter().zip(reads).map(|(param, read)| {
            read.unwrap_or_else(|| self.written_argument(param, &mut binding))
        });
        let (arguments, part) = (arguments.collect(), self.part(&binding));
        self.written.extend(binding.writes);
        Step::Call(Call { kernel, arguments, part })
    }

    fn binding<'k>(&mut self, kernel: &'k Kernel) -> Binding<'k> {
        let shape = self.usual_shape();
        let view_size = self.is_irregular().then(|| self.region_in(axes_of(shape)).size);
        let may_be_open = kernel.family != Family::Large && self.random.one_in(5);
        let widest = if may_be_open { Grade::Open } else { kernel.admits() };
        Binding { kernel, shape, view_size, widest, reads: Vec::new(), writes: Vec::new() }
    }

    fn part(&mut self, binding: &Binding) -> Option<Region> {
        if binding.kernel.family == Family::Far {
            let corner = [(1 << 24) - 1 - self.random.below(16), 0, 0, 0];
            return Some(Region { corner, size: [20 + self.random.below(40), 1, 1, 1] });
        }
        let has_output = binding.kernel.ir.find(Kind::Output).is_some();
        let domain = binding.view_size.unwrap_or(axes_of(binding.shape));
        (has_output && self.is_irregular()).then(|| self.region_in(domain))
    }

    fn read_argument(&mut self, param: &Param, binding: &mut Binding) -> Option<Argument> {
        let is_float = param.layout == Layout::vector(Format::F32, 1);
        Some(match param.kind {
            Kind::Constant if param.name == "everything" => {
                Argument::Constant(vec![Const::from(0)])
            }
            Kind::Constant => {
                let grade = binding.kernel.admits();
                Argument::Constant(data::draw(&param.layout, 1, grade, &mut self.random))
            }
            Kind::Input if param.name == "far" => Argument::Iterator((1 << 24) + 64),
            Kind::Input if is_float && !binding.kernel.ir.is_reduction() && self.is_irregular() => {
                Argument::Iterator(self.random.pick(&[1, 16, axes_of(binding.shape)[0].min(1024)]))
            }
            Kind::Input | Kind::Gather(_) => {
                let stream = self.source(&param.layout, binding);
                binding.reads.push(self.maybe_view(stream));
                Argument::Stream(*binding.reads.last()?)
            }
            _ => return None,
        })
    }

    /// A stream to read: often the latest result, so that calls form chains.
    fn source(&mut self, layout: &Layout, binding: &Binding) -> usize {
        let fits = |stream: &usize| {
            let declared = &self.program.streams[*stream];
            let is_new = binding.reads.iter().all(|read| read.stream != *stream);
            declared.layout == *layout && declared.grade <= binding.widest && is_new
        };
        let latest = self.written.iter().copied().rfind(fits);
        if let Some(stream) = latest.filter(|_| !self.random.one_in(3)) {
            return stream;
        }
        let grade = binding.kernel.admits().min(Grade::widest_exact(layout));
        let shape = self.usual_shape();
        self.stream_like(layout, shape, grade, &[])
    }

    fn written_argument(&mut self, param: &Param, binding: &mut Binding) -> Argument {
        let is_admitted =
            |read: &Operand| self.program.streams[read.stream].grade <= binding.kernel.admits();
        let is_promised = binding.reads.iter().all(is_admitted);
        let grade = if is_promised { binding.kernel.grade_of(param) } else { Grade::Open };
        let (shape, view_size) = match param.kind {
            Kind::Pushed(_) if grade == Grade::Subset => return Argument::Pushed(1, grade),
            Kind::Pushed(_) => return Argument::Pushed(1 + self.random.below(2), grade),
            Kind::Accumulator if self.random.one_in(4) => return Argument::Result(grade),
            Kind::Accumulator => (self.blocks_of(binding.reads[0]), None),
            // Each element has a cell of its own, one to the right.
            Kind::Scatter(_) => {
                let [columns, rows, ..] = axes_of(binding.shape);
                (shape_of([columns + 2, rows + 1, 1, 1], 2), None)
            }
            _ => (binding.shape, binding.view_size),
        };
        let stream = self.target(&param.layout, shape, grade, binding);
        binding.writes.push(stream);
        let view = view_size.map(|size| self.placed(size, axes_of(shape)));
        Argument::Stream(Operand { stream, view })
    }

    /// A stream to write: often one that the call reads.
    fn target(&mut self, layout: &Layout, shape: Shape, grade: Grade, binding: &Binding) -> usize {
        let alike = self.streams_like(layout, shape, grade, &binding.writes);
        match binding.reads.iter().find(|read| alike.contains(&read.stream)) {
            Some(read) if !self.random.one_in(3) => read.stream,
            _ => self.stream_like(layout, shape, grade, &binding.writes),
        }
    }

    /// The shape of a reduction's target. Each axis is reduced whole, in blocks, or not at all.
    fn blocks_of(&mut self, input: Operand) -> Shape {
        let blocks = self.program.region_of(input).size.map(|extent| {
            let divisors: Vec<_> = (1..=extent).filter(|&it| extent.is_multiple_of(it)).collect();
            let divisor = self.random.pick(&divisors);
            self.random.pick(&[1, 1, divisor, extent])
        });
        shape_of(blocks, self.program.streams[input.stream].shape.rank())
    }

    fn streams_like(
        &self,
        layout: &Layout,
        shape: Shape,
        grade: Grade,
        but: &[usize],
    ) -> Vec<usize> {
        let is_alike =
            |it: &Declaration| (&it.layout, it.shape, it.grade) == (layout, shape, grade);
        let all = 0..self.program.streams.len();
        all.filter(|it| is_alike(&self.program.streams[*it]) && !but.contains(it)).collect()
    }

    /// An old stream, or a new one while there are few.
    fn stream_like(&mut self, layout: &Layout, shape: Shape, grade: Grade, but: &[usize]) -> usize {
        let alike = self.streams_like(layout, shape, grade, but);
        if self.random.below(3) < alike.len() {
            return self.random.pick(&alike);
        }
        let stream = self.program.streams.len();
        self.program.streams.push(Declaration { layout: layout.clone(), shape, grade });
        if !self.random.one_in(10) {
            let upload = Step::Upload(Operand::whole(stream), self.seed());
            self.program.steps.push(upload);
        }
        stream
    }

    fn maybe_view(&mut self, stream: usize) -> Operand {
        let size = axes_of(self.program.streams[stream].shape);
        Operand { stream, view: self.is_irregular().then(|| self.region_in(size)) }
    }

    fn region_in(&mut self, outer: Axes) -> Region {
        let size = outer.map(|extent| 1 + self.random.below(extent).max(self.random.below(extent)));
        self.placed(size, outer)
    }

    fn placed(&mut self, size: Axes, outer: Axes) -> Region {
        let corner = std::array::from_fn(|axis| self.random.below(outer[axis] - size[axis] + 1));
        Region { corner, size }
    }

    fn usual_shape(&mut self) -> Shape {
        if self.is_irregular() { self.shape_among(self.shapes) } else { self.shape }
    }

    fn shape_among(&mut self, shapes: Shapes) -> Shape {
        Shape::new(self.random.pick(shapes)).expect("the listed shapes are small")
    }

    fn is_irregular(&mut self) -> bool {
        self.random.one_in(self.irregular_odds)
    }

    fn seed(&mut self) -> u64 {
        self.random.below(usize::MAX) as u64
    }
}
