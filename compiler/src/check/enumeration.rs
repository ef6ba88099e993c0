//! Enum declarations, with the integer types that gcc gives them.

use super::Checker;
use super::host::tree::Enumerator;
use super::scope::Symbol;
use super::types::{Scalar, Type};
use crate::diagnostics::codes::host as codes;
use crate::syntax::{self, Ident};

/// An enum has the first of these that holds all its values.
const TYPES: [Scalar; 3] = [Scalar::Enum, Scalar::Int, Scalar::Long];
const PACKED_TYPES: [Scalar; 6] =
    [Scalar::UChar, Scalar::Char, Scalar::UShort, Scalar::Short, Scalar::Enum, Scalar::Int];

impl Checker<'_> {
    pub(super) fn enum_type(&mut self, enumeration: &syntax::Enum) -> Type {
        let Some(enumerators) = &enumeration.enumerators else {
            let declared = enumeration.tag.as_ref().and_then(|tag| self.scopes.tag(&tag.name));
            return declared
                .filter(|ty| ty.is_integer())
                .cloned()
                .unwrap_or(Type::Scalar(Scalar::Enum));
        };
        let values = self.enumerators(enumerators);
        self.check_annotations(&enumeration.annotations);
        let placement = self.placement(&enumeration.annotations);
        if placement.align.is_some() {
            self.error(
                codes::UNSUPPORTED_C,
                enumeration.span,
                "an enum cannot be given an alignment",
            );
        }
        let ty = Type::Scalar(first_type_that_holds(
            if placement.is_packed { &PACKED_TYPES } else { &TYPES },
            &values,
        ));
        if let Some(tag) = &enumeration.tag {
            self.scopes.bind_tag(&tag.name, ty.clone());
        }
        ty
    }

    /// Declares the enumerators, and gives their values.
    fn enumerators(&mut self, enumerators: &[syntax::Enumerator]) -> Vec<i128> {
        let mut values: Vec<i128> = Vec::new();
        for syntax::Enumerator { name, value } in enumerators {
            let written = value.as_ref().and_then(|value| self.constant_integer(value));
            let value = written.unwrap_or(values.last().map_or(0, |last| last + 1));
            values.push(self.declare_enumerator(name, value));
        }
        values
    }

    /// Gives the value that `name` is left with. A flag such as 0x80000000 is unsigned.
    fn declare_enumerator(&mut self, name: &Ident, mut value: i128) -> i128 {
        if !(i128::from(i32::MIN)..=i128::from(u32::MAX)).contains(&value) {
            let title = format!("`{}` is {value}, which does not fit in an `int`", name.name);
            self.error(codes::TOO_LARGE, name.span, title);
            value = 0;
        }
        let scalar = first_type_that_holds(&[Scalar::Int, Scalar::UInt], &[value]);
        let id = *self.linker.enumerators.entry((name.name.clone(), value)).or_insert_with(|| {
            self.host.add_enumerator(Enumerator { name: name.name.clone(), scalar, value })
        });
        self.declare(name, Symbol::Enumerator(id, value as i32));
        value
    }
}

fn first_type_that_holds(types: &[Scalar], values: &[i128]) -> Scalar {
    let holds_all = |scalar: &Scalar| values.iter().all(|&value| scalar.wrap(value) == value);
    types.iter().copied().find(holds_all).unwrap_or(Scalar::Long)
}
