//! Checks a call's arguments against its kernel and each other, and finds its domain.

use super::version::Operand;
use super::{Engine, Handle, Snapshot, State, Version};
use crate::backend::{Extent, Role};
use crate::error::fail;
use crate::program::Program;
use crate::shape::Axes;
use crate::{Check, Domain, Result, Shape};
use brook_kernel::ir::{Kind, Param, ParamId};
use smallvec::SmallVec;
use std::sync::Weak;
use std::sync::atomic::Ordering::Relaxed;

/// What a call passes for one parameter. `S` refers to a stream.
#[derive(Clone, Copy)]
pub enum Argument<'a, S> {
    /// The bytes of a constant.
    Constant(&'a [u8]),
    /// A stream, view or iterator.
    Stream(S),
    /// Host memory as a gather array. It is copied at the call.
    Array(&'a [u8], Shape),
    /// The accumulator of a reduction to a host variable.
    Result,
}

impl<'a, S> Argument<'a, S> {
    /// The same argument, with another way to refer to its stream.
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Argument<'a, T> {
        match self {
            Argument::Constant(bytes) => Argument::Constant(bytes),
            Argument::Stream(stream) => Argument::Stream(convert(stream)),
            Argument::Array(bytes, shape) => Argument::Array(bytes, shape),
            Argument::Result => Argument::Result,
        }
    }
}

/// A stream that a call writes.
pub(super) struct Target<'a> {
    pub param: usize,
    pub stream: &'a Handle,
    pub shape: Shape,
    pub is_whole: bool,
}

/// A call whose arguments fit its kernel.
pub(super) struct Bound<'a> {
    pub params: &'a [Param],
    pub operands: Vec<Operand>,
    pub targets: SmallVec<[Target<'a>; 2]>,
}

impl Engine {
    pub(super) fn bind<'a>(
        &mut self,
        program: &'a Program,
        args: impl ExactSizeIterator<Item = Argument<'a, &'a Handle>>,
    ) -> Result<Bound<'a>> {
        let params = &program.ir.params[..];
        let expected = program.ir.arity();
        if args.len() != expected {
            fail!(Argument, "it takes {expected} arguments, not {}", args.len());
        }
        let mut bound =
            Bound { params, operands: Vec::with_capacity(params.len()), targets: SmallVec::new() };
        for (at, (arg, param)) in args.zip(params).enumerate() {
            let (name, size) = (&param.name, param.layout.size as usize);
            let operand = match (arg, param.kind) {
                (Argument::Constant(bytes), Kind::Constant) if bytes.len() == size => {
                    Operand::Constant(bytes.into())
                }
                (Argument::Array(bytes, shape), Kind::Gather(_))
                    if bytes.len() == shape.len() * size =>
                {
                    let layout = &program.layouts[at];
                    Operand::Read(Snapshot::whole(match shape.is_empty() {
                        true => Version::new(layout, shape, State::Zeros),
                        false => Version::stored(self.store(layout, shape, bytes)?),
                    }))
                }
                (Argument::Stream(stream), kind) if kind != Kind::Constant => {
                    let snapshot = stream.snapshot()?;
                    if *snapshot.version.layout != param.layout {
                        fail!(Argument, "the stream given for `{name}` has another element type");
                    }
                    if Role::of(kind) == Role::Reads {
                        if self.options.check != Check::Off && program.ir.reads(ParamId(at as u32))
                        {
                            self.note_blank(program, param, &snapshot);
                        }
                        Operand::Read(snapshot)
                    } else {
                        bound.add_target(at, stream, &snapshot)?;
                        Operand::Written(Weak::new())
                    }
                }
                _ => fail!(Argument, "the argument for `{name}` is of the wrong kind or size"),
            };
            bound.operands.push(operand);
        }
        bound.operands.resize_with(params.len(), || Operand::Written(Weak::new()));
        Ok(bound)
    }

    /// An input is resized to any domain, but it is nearly always a slip if that repeats or skips unevenly.
    pub(super) fn check_resizing(
        &mut self,
        program: &Program,
        bound: &Bound,
        domain: Axes,
    ) -> Result<()> {
        if self.options.check == Check::Off && !self.options.strict_shapes {
            return Ok(());
        }
        let is_even =
            |(own, wanted): (u32, u32)| own.is_multiple_of(wanted) || wanted.is_multiple_of(own);
        for (name, shape) in
            bound.inputs().filter(|(_, shape)| !shape.axes.into_iter().zip(domain).all(is_even))
        {
            let rank = domain.iter().rposition(|&extent| extent > 1).map_or(1, |axis| axis + 1);
            let domain = Shape { rank: shape.rank.max(rank as u8), axes: domain };
            let fault = format!(
                "the input `{name}` is {shape} and the domain is {domain}, and neither divides the other"
            );
            if self.options.strict_shapes {
                fail!(Shape, "{fault}");
            }
            self.report(format!(
                "{}: in `{}`, {fault}",
                program.ir.place(program.ir.location),
                program.ir.name
            ));
        }
        Ok(())
    }

    pub(super) fn note_blank(&mut self, program: &Program, param: &Param, snapshot: &Snapshot) {
        if self.options.check != Check::Off && snapshot.version.is_blank.load(Relaxed) {
            let (place, kernel, name) =
                (program.ir.place(program.ir.location), &program.ir.name, &param.name);
            self.report(format!(
                "{place}: `{kernel}` reads `{name}` before anything has written that stream"
            ));
        }
    }
}

impl<'a> Bound<'a> {
    fn add_target(&mut self, at: usize, stream: &'a Handle, snapshot: &Snapshot) -> Result<()> {
        let is_pushed = |at: usize| matches!(self.params[at].kind, Kind::Pushed(_));
        let name = &self.params[at].name;
        if snapshot.version.is_iterator() {
            fail!(Argument, "an iterator cannot be the output `{name}`");
        }
        if is_pushed(at) && stream.is_view() {
            fail!(
                Argument,
                "a view cannot be the variable output `{name}`, which takes a new shape"
            );
        }
        for other in self.targets.iter().filter(|other| other.stream.shares_slot(stream)) {
            if is_pushed(at)
                || is_pushed(other.param)
                || overlap(snapshot, &other.stream.snapshot()?)
            {
                fail!(
                    Argument,
                    "the outputs `{}` and `{name}` overlap",
                    self.params[other.param].name
                );
            }
        }
        self.targets.push(Target {
            param: at,
            stream,
            shape: snapshot.shape,
            is_whole: snapshot.is_whole(),
        });
        Ok(())
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&str, Shape)> {
        self.operands.iter().zip(self.params).filter_map(|(operand, param)| match operand {
            Operand::Read(snapshot) if param.kind == Kind::Input => {
                Some((param.name.as_str(), snapshot.shape))
            }
            _ => None,
        })
    }

    fn written(&self, is_kind: fn(Kind) -> bool) -> impl Iterator<Item = (&str, Shape)> {
        let params = self.targets.iter().map(|target| (&self.params[target.param], target.shape));
        params
            .filter(move |(param, _)| is_kind(param.kind))
            .map(|(param, shape)| (param.name.as_str(), shape))
    }

    /// The positions that a kernel runs over.
    pub fn extent(&self, part: Domain) -> Result<Extent> {
        let mut outputs = self.written(|kind| kind == Kind::Output);
        let output = outputs.next();
        if let Some((first, shape)) = output
            && let Some((name, other)) = outputs.find(|(_, other)| other.axes != shape.axes)
        {
            fail!(
                Shape,
                "the outputs must have one shape, but `{first}` is {shape} and `{name}` is {other}"
            );
        }
        let largest = |a: Shape, b: Shape| Shape {
            rank: a.rank.max(b.rank),
            axes: std::array::from_fn(|axis| a.axes[axis].max(b.axes[axis])),
        };
        let whole = match (output, self.inputs().map(|(_, shape)| shape).reduce(largest)) {
            (Some((_, shape)), _) => shape,
            (None, Some(shape)) => Shape::new(&shape.extents())?,
            (None, None) => match self.written(|kind| matches!(kind, Kind::Scatter(_))).next() {
                Some((_, shape)) => shape,
                None if part.size[0].is_some() => Shape::line(0),
                None => fail!(
                    Shape,
                    "it has no output stream, input or scatter array to give it a domain"
                ),
            },
        };
        let extent = if part == Domain::new() {
            Extent::whole(whole.axes)
        } else {
            narrow(whole, part, output.is_some())?
        };
        if !extent.size.contains(&0)
            && let Some((name, shape)) = self.inputs().find(|(_, shape)| shape.is_empty())
        {
            fail!(
                Shape,
                "the input `{name}` is {shape}, which is empty, but the domain is {whole}"
            );
        }
        Ok(extent)
    }

    /// The domain of a reduction: its input's shape, which the target must divide into blocks.
    pub fn reduction_extent(&self) -> Result<Extent> {
        let (Some((name, input)), Some(target)) = (self.inputs().next(), self.targets.first())
        else {
            fail!(Argument, "a reduction needs an input and a target");
        };
        let target = target.shape;
        if input.is_empty() {
            fail!(Shape, "the input `{name}` is {input}, and an empty stream cannot be reduced");
        }
        if target.rank < input.rank && target.len() > 1 {
            let (mut rows, mut columns) = (input, input);
            rows.axes[0] = 1;
            columns.axes[1..].fill(1);
            fail!(
                Shape,
                "the target {target} has fewer axes than the input {input}: write {rows} to reduce each row, or {columns} to reduce each column"
            );
        }
        if (0..4).any(|axis| input.axes[axis].checked_rem(target.axes[axis]) != Some(0)) {
            fail!(
                Shape,
                "each extent of the target {target} must divide that of the input {input}"
            );
        }
        Ok(Extent::whole(input.axes))
    }
}

pub(super) fn overlap(a: &Snapshot, b: &Snapshot) -> bool {
    let end = |part: &Snapshot, axis: usize| part.corner[axis] + part.shape.axes[axis];
    (0..4).all(|axis| a.corner[axis].max(b.corner[axis]) < end(a, axis).min(end(b, axis)))
}

/// Applies `domainOffset` and `domainSize`. Without an output stream the domain grows to fit.
fn narrow(whole: Shape, part: Domain, is_fixed: bool) -> Result<Extent> {
    let mut extent = Extent::whole(whole.axes);
    let mut ends = whole.extents();
    for (axis, end) in ends.iter_mut().rev().enumerate() {
        let offset = part.offset[axis];
        let size = part.size[axis].unwrap_or(end.saturating_sub(offset));
        if is_fixed && offset.saturating_add(size) > *end {
            let lane = ["x", "y", "z", "w"][axis];
            fail!(
                Shape,
                "a domain of size {size} at offset {offset} along .{lane} lies outside the output {whole}"
            );
        }
        *end = offset.saturating_add(size).max(*end);
        (extent.origin[axis], extent.size[axis]) = (offset as u32, size as u32);
    }
    Ok(Extent { domain: Shape::new(&ends)?.axes, ..extent })
}
