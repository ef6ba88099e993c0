//! Runs a program on the real runtime.

use brook::raw::{self, RawStream};
use brook::{Context, Domain, Result, Shape};
use brook_kernel::ir::Layout;

use crate::data::{self, Grade};
use crate::program::{Argument, Call, Declaration, ITERATOR_STEP, Operand, Program, Reading, Step};
use crate::region::Region;

/// A program that is under way.
pub struct Execution<'p> {
    context: &'p Context,
    program: &'p Program,
    streams: Vec<RawStream>,
    pub readings: Vec<Reading>,
}

/// What a call's argument borrows from.
enum Held {
    Bytes(Vec<u8>),
    Stream(RawStream),
    Result,
}

pub fn run(context: &Context, program: &Program) -> Result<Vec<Reading>> {
    Ok(Execution::through(context, program)?.readings)
}

impl<'p> Execution<'p> {
    /// Runs every step once. More may follow.
    pub fn through(context: &'p Context, program: &'p Program) -> Result<Self> {
        let streams = program.streams.iter().map(|it| declare(context, it));
        let streams = streams.collect::<Result<_>>()?;
        let mut execution = Execution { context, program, streams, readings: Vec::new() };
        program.steps.iter().try_for_each(|step| execution.step(step))?;
        Ok(execution)
    }

    pub fn step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Call(call) => self.call(call),
            Step::Upload(operand, seed) => {
                let (stream, leaves) =
                    (self.stream(*operand)?, self.program.upload(*operand, *seed));
                stream.upload(&data::to_bytes(&stream.layout(), &leaves))
            }
            Step::Read(operand) => {
                let grade = self.program.streams[operand.stream].grade;
                self.read(operand.to_string(), grade, &self.stream(*operand)?)
            }
            Step::Swap(first, second) => self.streams[*first].swap(&self.streams[*second]),
            Step::Renew(stream) => self.renew(*stream).map(drop),
            Step::Flush => self.context.flush(),
            Step::Repeat(turns, body) => {
                (0..*turns).flat_map(|_| body).try_for_each(|step| self.step(step))
            }
        }
    }

    /// Puts a new stream in the place of one, and gives the old one.
    pub fn renew(&mut self, stream: usize) -> Result<RawStream> {
        let new = declare(self.context, &self.program.streams[stream])?;
        Ok(std::mem::replace(&mut self.streams[stream], new))
    }

    fn stream(&self, Operand { stream, view }: Operand) -> Result<RawStream> {
        let stream = &self.streams[stream];
        let Some(view) = view else { return Ok(stream.clone()) };
        let [low, high] = [view.corner, view.end()].map(|corner| corner.map(|at| at as i64));
        stream.view(&low, &high)
    }

    fn read(&mut self, name: String, grade: Grade, stream: &RawStream) -> Result<()> {
        let (layout, shape) = (stream.layout(), stream.shape());
        let mut bytes = vec![0; shape.len() * layout.size as usize];
        stream.download(&mut bytes)?;
        let leaves = data::from_bytes(&layout, &bytes);
        self.readings.push(Reading { name, grade, shape, leaves });
        Ok(())
    }

    fn call(&mut self, call: &Call) -> Result<()> {
        let (kernel, name) = (call.kernel.descriptor, &call.kernel.ir.name);
        let arguments = || call.kernel.ir.params.iter().zip(&call.arguments);
        let held = arguments().map(|(param, argument)| self.hold(&param.layout, argument));
        let held = held.collect::<Result<Vec<_>>>()?;
        let passed: Vec<_> = held.iter().map(Held::argument).collect();
        if !held.iter().any(|it| matches!(it, Held::Result)) {
            raw::call(kernel, &passed, call.part.map_or(Domain::new(), narrowed))?;
        }
        for ((param, argument), held) in arguments().zip(&held) {
            let name = || format!("{name}.{}", param.name);
            if let (Argument::Pushed(_, grade), Held::Stream(stream)) = (argument, held) {
                self.read(name(), *grade, stream)?;
            } else if let Argument::Result(grade) = *argument {
                let mut bytes = vec![0; param.layout.size as usize];
                raw::reduce(kernel, &passed, &mut bytes)?;
                let (shape, leaves) = (Shape::new(&[1])?, data::from_bytes(&param.layout, &bytes));
                self.readings.push(Reading { name: name(), grade, shape, leaves });
            }
        }
        Ok(())
    }

    fn hold(&self, layout: &Layout, argument: &Argument) -> Result<Held> {
        Ok(Held::Stream(match *argument {
            Argument::Constant(ref leaves) => {
                return Ok(Held::Bytes(data::to_bytes(layout, leaves)));
            }
            Argument::Result(_) => return Ok(Held::Result),
            Argument::Stream(operand) => self.stream(operand)?,
            Argument::Iterator(len) => {
                let end = len as f32 * ITERATOR_STEP;
                RawStream::iterator(self.context, Shape::new(&[len])?, &[0.0], &[end])?
            }
            Argument::Pushed(rank, _) => {
                RawStream::new(self.context, layout.clone(), Shape::new(&vec![0; rank])?)?
            }
        }))
    }
}

impl Held {
    fn argument(&self) -> raw::Argument<'_> {
        match self {
            Held::Bytes(bytes) => raw::Argument::Constant(bytes),
            Held::Stream(stream) => raw::Argument::Stream(stream),
            Held::Result => raw::Argument::Result,
        }
    }
}

fn declare(context: &Context, stream: &Declaration) -> Result<RawStream> {
    RawStream::new(context, stream.layout.clone(), stream.shape)
}

fn narrowed(Region { mut corner, mut size }: Region) -> Domain {
    corner.reverse();
    size.reverse();
    Domain::new().offset(corner).size(size)
}
