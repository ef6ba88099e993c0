//! Conversions: between lane types, between widths, and to the type that operands meet in.

use brook_kernel::ir::{Ty, Value};

use super::leaves::{self, LANES};
use super::lowering::{Lowering, Typed};
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes, codes::lint};
use crate::source::Span;

/// Which changes of width deserve a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    Implicit,
    /// Asked for, so lanes may be dropped.
    Cast,
    /// The reverse of one that is reported.
    Silent,
}

/// The type that a lane takes part in arithmetic as.
pub fn promoted(lane: Scalar) -> Scalar {
    match leaves::computed(lane) {
        Ty::BOOL => Scalar::Int,
        ty => leaves::scalar_of(ty),
    }
}

/// C's usual arithmetic conversions.
pub fn common(a: Scalar, b: Scalar) -> Scalar {
    promoted(a).common(promoted(b))
}

/// Scalars broadcast, and vectors meet at the narrowest.
pub fn common_width(widths: impl IntoIterator<Item = u8>) -> u8 {
    widths.into_iter().filter(|&width| width > 1).min().unwrap_or(1)
}

impl Lowering<'_, '_> {
    /// The lane type and width of a value that `user` needs to be a number or a vector.
    pub fn numeric(&mut self, value: &Typed, user: &str) -> Option<(Scalar, u8)> {
        if let Some(lanes) = value.ty.lanes() {
            return Some(lanes);
        }
        let title =
            format!("{user} needs a number or a vector, not `{}`", self.type_name(&value.ty));
        let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, value.span, title);
        self.fail(match value.ty {
            Type::Void => error.label("this has no value"),
            _ if self.checker.types.matrix(&value.ty).is_some() => {
                error.hint("work on its rows, `m[row]`, one at a time")
            }
            _ => error.hint("work on its members, one at a time"),
        })
    }

    /// A value as it is assigned to, passed as or cast to `to`.
    pub fn convert(&mut self, value: Typed, to: &Type, how: Conversion) -> Option<Typed> {
        let leaves = match (value.ty.lanes(), to.lanes()) {
            (Some(_), Some((lane, width))) => self.adapt(&value, lane, width, how),
            _ if value.ty == *to => value.leaves,
            _ if let Some(entries) = self.as_matrix(&value, to, how) => entries,
            _ if how == Conversion::Cast
                && let Some(entries) = self.regrouped(&value, to) =>
            {
                entries
            }
            _ => {
                let (found, wanted) = (self.type_name(&value.ty), self.type_name(to));
                let title = format!("expected `{wanted}`, but this is `{found}`");
                let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, value.span, title);
                return self.fail(match value.ty {
                    Type::Void => error.label("this has no value"),
                    _ if [&value.ty, to].iter().all(|ty| !self.checker.types.is_struct(ty)) => {
                        error
                    }
                    _ => {
                        error.note("a struct converts to no other type, nor any other to a struct")
                    }
                });
            }
        };
        leaves.iter().for_each(|&leaf| self.code.round_off(leaf));
        Some(Typed { ty: to.clone(), leaves, span: value.span })
    }

    /// The lanes of a scalar or vector as `width` lanes of type `to`.
    pub fn adapt(&mut self, value: &Typed, to: Scalar, width: u8, how: Conversion) -> Vec<Value> {
        if to.is_long() {
            self.warn_if_computed_narrow(value);
        }
        let (from, had) = value.ty.lanes().unwrap_or((to, width));
        if had > 1 && had != width {
            self.warn_of_width(value, Type::with_lanes(from, width), how);
        }
        let kept = value.leaves.iter().take(width.into());
        let mut lanes: Vec<_> = kept.map(|&lane| self.code.cast_scalar(lane, from, to)).collect();
        if had < width {
            let filler = if had == 1 { lanes[0] } else { self.code.number(lanes[0], 0.0) };
            lanes.resize(width.into(), filler);
        }
        lanes
    }

    fn warn_of_width(&mut self, value: &Typed, to: Type, how: Conversion) {
        let (had, width) = (value.leaves.len(), to.lanes().map_or(1, |(_, width)| width.into()));
        let is_position = value.leaves.iter().all(|&lane| self.code.is_position(lane));
        if how == Conversion::Silent || (had > width && (how == Conversion::Cast || is_position)) {
            return;
        }
        let (from, to) = (self.type_name(&value.ty), self.type_name(&to));
        let title = format!("this `{from}` is used as `{to}`");
        let changed = String::from_iter(&LANES[had.min(width)..had.max(width)]);
        let warning = if had > width {
            let kept = String::from_iter(&LANES[..width]);
            Diagnostic::new(lint::DROPPED_LANES, value.span, title)
                .label(format!("`.{changed}` is dropped"))
                .hint(format!("if that is meant, say so with `.{kept}`"))
        } else {
            let zeros = ", 0".repeat(width - had);
            Diagnostic::new(lint::INVENTED_LANES, value.span, title)
                .label(format!("`.{changed}` is filled with 0"))
                .hint(format!("if that is meant, say so with `{to}(v{zeros})`"))
        };
        self.report(warning);
    }

    /// `float4(a, b, c, d)`, `float4(v.xy, 0, 1)`, `float4(s)` or `float(x)`.
    pub fn construct(&mut self, ty: &Type, mut parts: Vec<Typed>, span: Span) -> Option<Typed> {
        if parts.len() == 1 {
            return Some(Typed { span, ..self.convert(parts.pop()?, ty, Conversion::Cast)? });
        }
        let name = self.type_name(ty);
        let entries = self.checker.types.matrix(ty).map(|it| (it.lane, it.rows * it.columns));
        let Some((lane, width)) = ty.lanes().or(entries) else {
            let title = format!("`{name}` has no constructor");
            let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, span, title);
            return self.fail(error.hint(format!("write `{name} v = {{a, b}};`")));
        };
        let mut leaves = Vec::new();
        for part in parts {
            let (_, width) = self.numeric(&part, &format!("`{name}`"))?;
            leaves.extend(
                self.convert(part, &Type::with_lanes(lane, width), Conversion::Cast)?.leaves,
            );
        }
        if leaves.len() != usize::from(width) {
            let title = format!("`{name}` is given {} lanes, but has {width}", leaves.len());
            let error = Diagnostic::new(codes::LANE_COUNT, span, title)
                .hint("give a value for each lane, or one for them all");
            return self.fail(error);
        }
        Some(Typed { ty: ty.clone(), leaves, span })
    }
}
