//! What a program must give: streams are vectors, and each call runs at once on copies of them.

use std::collections::HashMap;

use brook_kernel::ir::{Const, Implied, Kernel, Kind, Layout, Param};

use crate::data::Grade;
use crate::program::{Argument, Call, Declaration, Operand, Program, Reading, Step};
use crate::reference::{self, Data};
use crate::region::{Axes, Region, shape_of};

struct Model<'p> {
    program: &'p Program,
    /// The leaves of each stream.
    streams: Vec<Vec<Const>>,
    readings: Vec<Reading>,
}

/// Runs a program, with each kernel's IR as `prepare` makes it.
pub fn run(program: &Program, prepare: fn(&Kernel) -> Kernel) -> Vec<Reading> {
    let kernels = program.kernels().into_iter().map(|it| (&it.ir.name, prepare(&it.ir)));
    let kernels: HashMap<_, _> = kernels.collect();
    let streams = program.streams.iter().map(zero_stream).collect();
    let mut model = Model { program, streams, readings: Vec::new() };
    for step in program.trace() {
        match step {
            Step::Call(call) => model.call(&kernels[&call.kernel.ir.name], call),
            Step::Upload(operand, seed) => model.write(*operand, program.upload(*operand, *seed)),
            Step::Read(operand) => model.record(*operand),
            Step::Swap(first, second) => model.streams.swap(*first, *second),
            Step::Renew(stream) => model.streams[*stream] = zero_stream(&program.streams[*stream]),
            Step::Flush | Step::Repeat(..) => {}
        }
    }
    model.readings
}

impl Model<'_> {
    /// Where an operand's leaves lie in its stream.
    fn places(&self, operand: Operand) -> impl Iterator<Item = usize> + use<> {
        let width = self.program.streams[operand.stream].layout.leaves.len();
        let whole = self.program.region_of(Operand::whole(operand.stream));
        let positions = self.program.region_of(operand).positions();
        let elements = positions.map(move |it| whole.number_of(it).expect("views lie inside"));
        elements.flat_map(move |element| element * width..(element + 1) * width)
    }

    fn read(&self, operand: Operand) -> Data {
        let leaves = self.places(operand).map(|at| self.streams[operand.stream][at]).collect();
        Data { size: self.program.region_of(operand).size, leaves }
    }

    fn write(&mut self, operand: Operand, leaves: Vec<Const>) {
        for (at, leaf) in self.places(operand).zip(leaves) {
            self.streams[operand.stream][at] = leaf;
        }
    }

    fn record(&mut self, operand: Operand) {
        let Declaration { shape, grade, .. } = self.program.streams[operand.stream];
        self.keep(operand.to_string(), grade, shape.rank(), self.read(operand));
    }

    fn keep(&mut self, name: String, grade: Grade, rank: usize, Data { size, leaves }: Data) {
        self.readings.push(Reading { name, grade, shape: shape_of(size, rank), leaves });
    }

    fn call(&mut self, kernel: &Kernel, call: &Call) {
        let arguments = || kernel.params.iter().zip(&call.arguments);
        let mut copies: Vec<_> = arguments().map(|(param, it)| self.copy(param, it)).collect();
        let domain = domain(kernel, &copies);
        let implied: Vec<_> =
            kernel.implied.iter().map(|&it| implied(kernel, it, &copies, domain)).collect();
        copies.extend(implied);
        let part = call.part.unwrap_or(Region::whole(domain));
        if kernel.is_reduction() {
            reference::reduce(kernel, &mut copies);
        } else {
            reference::map(kernel, domain, part, &mut copies);
        }
        for ((param, argument), copy) in arguments().zip(copies) {
            let name = format!("{}.{}", kernel.name, param.name);
            match *argument {
                _ if matches!(param.kind, Kind::Input | Kind::Gather(_)) => {}
                Argument::Stream(operand) => self.write(operand, copy.leaves),
                Argument::Result(grade) => self.keep(name, grade, 1, copy),
                Argument::Pushed(rank, grade) => {
                    let width = (rank > 1).then_some(part.size[0]);
                    self.keep(name, grade, rank, laid_out(&param.layout, copy.leaves, width));
                }
                Argument::Constant(_) | Argument::Iterator(_) => {}
            }
        }
    }

    fn copy(&self, param: &Param, argument: &Argument) -> Data {
        let line = |len, leaves| Data { size: [len, 1, 1, 1], leaves };
        match argument {
            Argument::Constant(_) if param.name == "everything" => line(1, vec![Const::from(1)]),
            Argument::Constant(leaves) => line(1, leaves.clone()),
            Argument::Stream(operand) => self.read(*operand),
            Argument::Iterator(len) => line(*len, Vec::new()),
            Argument::Pushed(..) => line(0, Vec::new()),
            Argument::Result(_) => line(1, zeros(&param.layout, 1)),
        }
    }
}

/// An argument that a call makes of the others.
fn implied(kernel: &Kernel, implied: Implied, given: &[Data], domain: Axes) -> Data {
    let extents = match implied {
        Implied::Contents(param) => return given[param.index()].clone(),
        Implied::Extents(param) => given[param.index()].extents(match kernel[param].kind {
            Kind::Gather(axes) | Kind::Scatter(axes) => axes.into(),
            _ => 4,
        }),
        Implied::DomainExtents => domain,
    };
    Data { size: [1; 4], leaves: extents.map(|extent| Const::from(extent as i32)).into() }
}

/// The size of the output streams, or else the largest extents among the inputs.
fn domain(kernel: &Kernel, arguments: &[Data]) -> Axes {
    let kind = if kernel.find(Kind::Output).is_some() { Kind::Output } else { Kind::Input };
    let deciding = kernel.params.iter().zip(arguments).filter(|(param, _)| param.kind == kind);
    deciding.fold([1; 4], |most, (_, it)| std::array::from_fn(|axis| it.size[axis].max(most[axis])))
}

/// Pushed values in one line, or in rows of a width with the last one padded.
fn laid_out(layout: &Layout, mut leaves: Vec<Const>, width: Option<usize>) -> Data {
    let count = leaves.len() / layout.leaves.len();
    let Some(width) = width else { return Data { size: [count, 1, 1, 1], leaves } };
    let types = layout.leaves.iter().map(|leaf| leaf.format.ty());
    let padding = types.map(|ty| Const::of(ty, if ty.is_float() { f64::INFINITY } else { 0.0 }));
    leaves.extend(padding.collect::<Vec<_>>().repeat(count.next_multiple_of(width) - count));
    Data { size: [width, count.div_ceil(width), 1, 1], leaves }
}

fn zero_stream(stream: &Declaration) -> Vec<Const> {
    zeros(&stream.layout, stream.shape.len())
}

fn zeros(layout: &Layout, count: usize) -> Vec<Const> {
    let element = layout.leaves.iter().map(|leaf| Const::of(leaf.format.ty(), 0.0));
    element.collect::<Vec<_>>().repeat(count)
}
