//! Initialisers: braces, with C's rules for the braces that are left out and for designators.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::tree::{Expr, ExprKind, Origin};
use crate::check::Checker;
use crate::check::types::{Length, Type};
use crate::diagnostics::codes::host as codes;
use crate::limits::MAX_RANGE_BYTES;
use crate::source::Span;
use crate::syntax::{self, Designator, Initializer, ListItem};

/// The way from the whole to the part that is filled next: each aggregate, and an index in it.
type Cursor = Vec<(Type, u64)>;

impl Checker<'_> {
    /// The value that `initializer` gives a variable of type `ty`. Its type has any length that
    /// `ty` leaves open.
    pub(in crate::check) fn initializer(&mut self, ty: &Type, initializer: &Initializer) -> Expr {
        match initializer {
            Initializer::List(items, span) => self.braced(ty, items, *span),
            Initializer::Construct(arguments, span) => self.construct(ty, arguments, *span),
            Initializer::Expr(expr) => {
                let value = self.initial_value(expr);
                self.fill(ty, value)
            }
        }
    }

    /// Types the expression of an initialiser. A compound literal needs no place of its own here.
    fn initial_value(&mut self, expr: &syntax::Expr) -> Expr {
        match &expr.kind {
            syntax::ExprKind::CompoundLiteral(ty, items) if ty.derived.is_empty() => {
                let ty = self.type_name(ty);
                self.braced(&ty, items, expr.span)
            }
            _ => self.expression(expr),
        }
    }

    fn fill(&mut self, ty: &Type, value: Expr) -> Expr {
        match (ty, &value.kind) {
            (Type::Array(element, length), ExprKind::String(bytes)) if takes_string(ty) => {
                let length = match *length {
                    Length::Fixed(length) if length < bytes.len() as u64 => {
                        let title =
                            format!("this string does not fit in `{}`", self.types.name(ty));
                        return self.fail(codes::INVALID_INITIALIZER, value.span, title);
                    }
                    Length::Unknown => Length::Fixed(bytes.len() as u64 + 1),
                    length => length,
                };
                Expr { ty: Type::Array(element.clone(), length), ..value }
            }
            (Type::Array(..), _) if !value.ty.is_invalid() => self.fail(
                codes::INVALID_INITIALIZER,
                value.span,
                "the values of an array go in braces",
            ),
            _ => {
                let value = self.load(value);
                self.convert(value, ty)
            }
        }
    }

    pub(super) fn braced(&mut self, ty: &Type, items: &[ListItem], span: Span) -> Expr {
        match items {
            _ if ty.is_invalid() => return Expr::invalid(span),
            _ if ty.is_variable_length()
                || *ty == Type::Void
                || !self.is_complete(ty)
                || matches!(ty, Type::Function(_) | Type::Stream(_)) =>
            {
                let title = format!("`{}` cannot be given values in braces", self.types.name(ty));
                return self.fail(codes::INVALID_INITIALIZER, span, title);
            }
            [] if !matches!(ty, Type::Array(_, Length::Unknown)) => {
                return Expr::new(ExprKind::Zero, ty.clone(), span);
            }
            [only]
                if only.designators.is_empty()
                    && (!is_aggregate(ty) || takes_string(ty) && is_string(&only.value)) =>
            {
                return self.initializer(ty, &only.value);
            }
            _ => {}
        }
        let mut whole = Expr::new(ExprKind::Aggregate(BTreeMap::new()), ty.clone(), span);
        let mut cursor = vec![(ty.clone(), 0)];
        for item in items {
            if self.place_item(item, &mut cursor, &mut whole).is_none() {
                return Expr::invalid(span);
            }
            self.advance(&mut cursor);
        }
        if let (Type::Array(element, Length::Unknown), ExprKind::Aggregate(parts)) =
            (ty, &whole.kind)
        {
            let length = parts.last_key_value().map_or(0, |(last, _)| last + 1);
            whole.ty = Type::Array(element.clone(), Length::Fixed(length));
        }
        if self.fits_in_memory(&whole.ty, span) { whole } else { Expr::invalid(span) }
    }

    /// Puts the item's value in each part of `whole` that it fills, and leaves `cursor` at the last.
    fn place_item(&mut self, item: &ListItem, cursor: &mut Cursor, whole: &mut Expr) -> Option<()> {
        let ranges = self.follow_designators(&item.designators, cursor)?;
        let value = self.list_item(item, cursor)?;
        match &ranges[..] {
            [] => self.store(whole, cursor, value),
            [(depth, indices)] if self.may_repeat(&value, indices) => {
                for index in indices.clone() {
                    cursor[*depth].1 = index;
                    self.store(whole, cursor, value.clone());
                }
            }
            _ => {
                let title = format!(
                    "one range can repeat a constant or a variable, over at most {MAX_RANGE_BYTES} bytes"
                );
                self.error(codes::UNSUPPORTED_C, value.span, title);
                return None;
            }
        }
        Some(())
    }

    fn may_repeat(&self, value: &Expr, indices: &RangeInclusive<u64>) -> bool {
        let size = self.types.size_of(&value.ty).unwrap_or(0).max(1);
        let bytes = size.saturating_mul(indices.end().saturating_sub(*indices.start()) + 1);
        bytes <= MAX_RANGE_BYTES && (value.is_pure() || self.link_time_value(value).is_some())
    }

    /// Moves `cursor` to the part that `designators` name. Gives each range, with its depth.
    fn follow_designators(
        &mut self,
        designators: &[Designator],
        cursor: &mut Cursor,
    ) -> Option<Vec<(usize, RangeInclusive<u64>)>> {
        let (mut ty, mut ranges) = (cursor[0].0.clone(), Vec::new());
        if !designators.is_empty() {
            cursor.clear();
        }
        for designator in designators {
            let indices = self.designated(&ty, designator)?;
            if let Designator::Range(_, last) = designator {
                ranges.push((cursor.len(), indices[0]..=self.element_index(&ty, last)?));
            }
            for index in indices {
                let part = self.part_type(&ty, index)?;
                cursor.push((std::mem::replace(&mut ty, part), index));
            }
        }
        Some(ranges)
    }

    /// The item's value, with `cursor` moved into the braces that it leaves out.
    fn list_item(&mut self, item: &ListItem, cursor: &mut Cursor) -> Option<Expr> {
        let whole = cursor[0].0.clone();
        let written = if let Initializer::Expr(expr) = &item.value {
            Some(self.initial_value(expr))
        } else {
            None
        };
        loop {
            let Some(part) = cursor.last().and_then(|(ty, index)| self.part_type(ty, *index))
            else {
                let title = format!("too many values for `{}`", self.types.name(&whole));
                self.error(codes::INVALID_INITIALIZER, item.value.span(), title);
                return None;
            };
            let value = match written {
                Some(ref value) if is_aggregate(&part) && !fills_whole(&part, value) => {
                    cursor.push((part, 0));
                    continue;
                }
                Some(value) => self.fill(&part, value),
                None => self.initializer(&part, &item.value),
            };
            return Some(value).filter(|value| !value.ty.is_invalid());
        }
    }

    /// The indices that a designator selects in `ty`: several, through anonymous records.
    pub(super) fn designated(&mut self, ty: &Type, designator: &Designator) -> Option<Vec<u64>> {
        match designator {
            _ if ty.is_invalid() => None,
            Designator::Member(name) => {
                let lane = ["x", "y", "z", "w"].iter().position(|lane| *lane == name.name);
                let path = match ty {
                    Type::Vector(_, count) => {
                        lane.filter(|&lane| lane < usize::from(*count)).map(|lane| vec![lane])
                    }
                    _ => self.field_path(ty, &name.name),
                };
                if path.is_none() {
                    self.no_such_member(ty, name);
                }
                Some(path?.into_iter().map(|index| index as u64).collect())
            }
            Designator::Index(index) | Designator::Range(index, _) => {
                Some(vec![self.element_index(ty, index)?])
            }
        }
    }

    fn element_index(&mut self, ty: &Type, index: &syntax::Expr) -> Option<u64> {
        let value = self.constant_integer(index)?;
        let is_element =
            |&at: &u64| matches!(ty, Type::Array(..)) && self.part_type(ty, at).is_some();
        let checked = u32::try_from(value).ok().map(u64::from).filter(is_element);
        if checked.is_none() {
            let title = format!("`{}` has no element {value}", self.types.name(ty));
            self.error(codes::INVALID_INITIALIZER, index.span, title);
        }
        checked
    }

    fn store(&self, whole: &mut Expr, path: &[(Type, u64)], value: Expr) {
        let Some(((ty, index), rest)) = path.split_first() else { return *whole = value };
        if !matches!(whole.kind, ExprKind::Aggregate(_)) {
            *whole = Expr::new(ExprKind::Aggregate(BTreeMap::new()), ty.clone(), value.span);
        }
        let ExprKind::Aggregate(parts) = &mut whole.kind else { return };
        if self.types.is_union(ty) {
            parts.retain(|other, _| other == index);
        }
        self.store(parts.entry(*index).or_insert(Expr::invalid(value.span)), rest, value);
    }

    /// Moves to the next part, out of every aggregate that is full but the outermost.
    fn advance(&self, cursor: &mut Cursor) {
        while let Some((ty, index)) = cursor.pop() {
            let next = if self.types.is_union(&ty) { u64::MAX } else { index + 1 };
            if cursor.is_empty() || self.part_type(&ty, next).is_some() {
                return cursor.push((ty, next));
            }
        }
    }

    /// `value` as literals and addresses, which a global can hold from the start, if it can be.
    pub(super) fn link_time_value(&self, value: &Expr) -> Option<Expr> {
        match &value.kind {
            ExprKind::Aggregate(parts) => {
                let parts =
                    parts.iter().map(|(&index, part)| Some((index, self.link_time_value(part)?)));
                let kind = ExprKind::Aggregate(parts.collect::<Option<_>>()?);
                Some(Expr::new(kind, value.ty.clone(), value.span))
            }
            ExprKind::Zero | ExprKind::String(_) | ExprKind::Enumerator(_) => Some(value.clone()),
            _ if self.is_address(value) => Some(value.clone()),
            _ => Some(self.literal(&self.evaluate(value)?, &value.ty, value.span)),
        }
    }

    fn is_address(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Function(_) => true,
            ExprKind::Decay(array) => matches!(array.kind, ExprKind::String(_)),
            ExprKind::AddressOf(place) => {
                matches!(place.kind, ExprKind::Global(id) if self.host[id].origin == Origin::Program)
            }
            _ => false,
        }
    }
}

fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Array(..) | Type::Record(_) | Type::Vector(..))
}

fn takes_string(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if element.is_integer() && **element != Type::BOOL
        && element.scalar().is_some_and(|scalar| scalar.size() == 1))
}

fn is_string(value: &Initializer) -> bool {
    matches!(value, Initializer::Expr(syntax::Expr { kind: syntax::ExprKind::String(_), .. }))
}

/// Whether `value` is all of an aggregate of type `ty`, rather than its first part.
fn fills_whole(ty: &Type, value: &Expr) -> bool {
    match (ty, &value.ty) {
        (_, Type::Invalid) | (Type::Vector(..), Type::Vector(..)) => true,
        (Type::Array(..), _) => takes_string(ty) && matches!(value.kind, ExprKind::String(_)),
        (wanted, found) => wanted == found,
    }
}
