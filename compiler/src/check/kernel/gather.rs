//! `shapeof`, and the gathers that treat the edges of an array in a way of their own.
//!
//! They are written out as a user would write them, so the optimiser needs to know nothing of them.

use brook_kernel::ir::{Expr, Frame, Implied, Op, ParamId, Part, Ty, Value};

use super::access::Place;
use super::argument::Argument;
use super::builtin::Call;
use super::convert::{Conversion, common};
use super::leaves;
use super::lowering::{Lowering, Typed};
use super::storage::Storage;
use crate::check::types::{Length, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;

/// What a gather does beyond the edges, or between the elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    Wrap,
    Fill,
    Interpolate,
}

/// The two neighbours of a point on one axis, and how far it is from the first.
type Between = ([Value; 2], Value);

impl Lowering<'_, '_> {
    pub fn shape_of(&mut self, place: &Place, span: Span) -> Option<Typed> {
        let mut extents = match self.frame_of(place) {
            _ if leaves::axes(&place.storage.ty).0 > 0 => self.array_extents(&place.storage),
            Some(frame) => {
                self.refuse_in_reduction(
                    "shapeof",
                    "it combines partial results, which have no one shape",
                    span,
                )?;
                self.extents(
                    if let Frame::Input(id) = frame {
                        Implied::Extents(id)
                    } else {
                        Implied::DomainExtents
                    },
                    4,
                )
            }
            None => {
                let title = format!(
                    "`shapeof` needs a stream or an array, and `{}` is neither",
                    self.checker.quote(place.span)
                );
                return self.fail(Diagnostic::new(codes::NO_POSITION, place.span, title));
            }
        };
        extents.resize_with(4, || self.code.literal(1.into()));
        Some(Typed::of_lanes(Scalar::Int, extents, span))
    }

    /// The parameter that stands for something, which is added if the kernel lacks it.
    pub fn imply(&mut self, implied: Implied) -> ParamId {
        let nth = self.implied.iter().position(|it| *it == implied).unwrap_or_else(|| {
            self.implied.push(implied);
            self.implied.len() - 1
        });
        ParamId((self.root.arity() + nth) as u32)
    }

    fn extents(&mut self, implied: Implied, count: usize) -> Vec<Value> {
        let param = self.imply(implied);
        (0..count as u32)
            .map(|leaf| {
                self.code.define(Ty::I32, Expr::Param(param, Part { leaf, subscript: None }))
            })
            .collect()
    }

    /// One for each axis that still lacks an index, `.x` first.
    fn array_extents(&mut self, array: &Storage) -> Vec<Value> {
        if let Some(param) = array.stream_array() {
            return self.extents(Implied::Extents(param), leaves::axes(&array.ty).0);
        }
        let (mut ty, mut extents) = (&array.ty, Vec::new());
        while let Type::Array(item, Length::Fixed(length)) = ty {
            extents.insert(0, self.code.literal((*length as i32).into()));
            ty = item;
        }
        extents
    }

    pub fn gather(&mut self, call: &Call, edges: Edges, arguments: &[Argument]) -> Option<Typed> {
        let (name, array, values) =
            (call.row.name, &arguments[0].place, self.values(&arguments[1..])?);
        let ((axes, element), at) = (leaves::axes(&array.storage.ty), &values[0]);
        let (lane, width) = self.numeric(at, "an index")?;
        if axes == 0 {
            let error = Diagnostic::new(
                codes::KERNEL_INDEX,
                array.span,
                format!("`{name}` needs an array"),
            );
            return self.fail(
                error.hint("declare the parameter with `[]` for each axis, in place of `<>`"),
            );
        }
        if axes > width.into() {
            let title = format!("this index has {width} lanes, but the array has {axes} axes");
            let error = Diagnostic::new(codes::KERNEL_INDEX, at.span, title);
            return self.fail(error.hint("give a lane for each axis, with `.x` for the last"));
        }
        let extents = self.array_extents(&array.storage);
        let lanes = at.leaves.iter().copied().zip(extents);
        self.locate(call.span);
        match edges {
            Edges::Wrap => {
                let index: Vec<_> =
                    lanes.map(|(lane, extent)| self.wrapped(lane, extent)).collect();
                Some(self.element_at(&array.storage, &index, call.span))
            }
            Edges::Fill => {
                let outside = self.convert(values[1].clone(), element, Conversion::Implicit)?;
                let (mut is_inside, mut index) = (self.code.constant(true), Vec::new());
                for (lane, extent) in lanes {
                    let (wanted, last) = (self.code.index(lane), self.code.sub(extent, 1));
                    let (is_past_first, is_before_end) =
                        (self.code.le(0, wanted), self.code.lt(wanted, extent));
                    is_inside = [is_past_first, is_before_end]
                        .into_iter()
                        .fold(is_inside, |all, it| self.code.and(all, it));
                    index.push(self.clamped(wanted, last));
                }
                let inside = self.element_at(&array.storage, &index, call.span);
                let leaves = inside
                    .leaves
                    .iter()
                    .zip(outside.leaves)
                    .map(|(&a, b)| self.code.select(is_inside, a, b));
                Some(Typed { leaves: leaves.collect(), ..inside })
            }
            Edges::Interpolate => {
                let ty = leaves::computed(common(lane, Scalar::Float));
                let between: Vec<_> =
                    lanes.map(|(lane, extent)| self.between(lane, ty, extent)).collect();
                self.interpolated(&array.storage, &between, call)
            }
        }
    }

    fn element_at(&mut self, array: &Storage, index: &[Value], span: Span) -> Typed {
        let element = index
            .iter()
            .rfold(array.clone(), |array, &at| array.item(&mut self.code, &self.checker.types, at));
        self.load(&element, span)
    }

    /// A checked run reports an index that the array has to clamp, so these gathers clamp their own.
    fn clamped(&mut self, index: Value, last: Value) -> Value {
        let above = self.code.max(index, 0);
        self.code.min(above, last)
    }

    fn wrapped(&mut self, index: Value, extent: Value) -> Value {
        let index = match self.code.ty(index) {
            // An unsigned `0 - 1` is the element before the first.
            Ty::U32 => self.code.convert(index, Ty::I32),
            ty if ty.is_long() => index,
            _ => self.code.index(index),
        };
        // An empty array is no division by zero of the user's.
        let (extent, ty) = (self.code.max(extent, 1), self.code.ty(index));
        let divisor = self.code.cast(extent, ty);
        let rest = self.code.op(Op::Rem, &[index, divisor]);
        let rest = self.code.cast(rest, Ty::I32);
        let (is_negative, raised) = (self.code.lt(rest, 0), self.code.add(rest, extent));
        self.code.select(is_negative, raised, rest)
    }

    fn between(&mut self, point: Value, ty: Ty, extent: Value) -> Between {
        let (point, last) = (self.code.cast(point, ty), self.code.sub(extent, 1));
        let (zero, end) = (self.code.number(point, 0.0), self.code.convert(last, ty));
        let above = self.code.max(point, zero);
        let point = self.code.min(above, end);
        let whole = self.code.op(Op::Floor, &[point]);
        let first = self.code.convert(whole, Ty::I32);
        let first = self.code.min(first, last);
        let second = self.code.add(first, 1);
        ([first, self.code.min(second, last)], self.code.sub(point, whole))
    }

    /// Interpolates along `.x` first. Integers give floats.
    fn interpolated(&mut self, array: &Storage, axes: &[Between], call: &Call) -> Option<Typed> {
        let Some((&(neighbours, fraction), inner)) = axes.split_last() else {
            let element = self.load(array, call.span);
            return self.by_rows(&[element], call.span, &mut |this, rows| {
                let (lane, width) = this.numeric(&rows[0], "`gatherLinear`")?;
                let lane = common(lane, Scalar::Float);
                Some(Typed::of_lanes(
                    lane,
                    this.adapt(&rows[0], lane, width, Conversion::Implicit),
                    call.span,
                ))
            });
        };
        let [first, second] = neighbours.map(|index| {
            let part = array.item(&mut self.code, &self.checker.types, index);
            self.interpolated(&part, inner, call)
        });
        let (first, code) = (first?, &mut self.code);
        let fraction = code.cast(fraction, code.ty(first.leaves[0]));
        let zero = code.number(fraction, 0.0);
        let is_whole = code.eq(fraction, zero);
        let leaves = first.leaves.iter().zip(second?.leaves).map(|(&a, b)| {
            let mixed = super::intrinsics::lerp(code, &[a, b, fraction]);
            code.select(is_whole, a, mixed)
        });
        Some(Typed { leaves: leaves.collect(), ..first })
    }
}
