//! Keeps `long double` and `va_list` from functions that a C compiler built.
//!
//! Here one is a `double` and the other points into an array, so such a function would misread them.

use std::collections::HashMap;

use super::tree::{FunctionId, Origin};
use crate::check::Checker;
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{BaseType, Derived, Ident, Scalar, Specifiers};

/// The typedefs and functions whose types hold one of the two, by name, and which that is.
#[derive(Default)]
pub struct OwnForms(HashMap<String, &'static str>);

impl OwnForms {
    /// Notes the declaration of a typedef or a function.
    pub fn declare(&mut self, name: &Ident, specifiers: &Specifiers, steps: &[Derived]) {
        match self.in_type(specifiers, steps) {
            Some(form) => self.0.insert(name.name.clone(), form),
            None => self.0.remove(&name.name),
        };
    }

    fn in_type(&self, specifiers: &Specifiers, steps: &[Derived]) -> Option<&'static str> {
        let mut parameters = steps.iter().flat_map(|step| match step {
            Derived::Function(signature) => &signature.parameters[..],
            _ => &[],
        });
        let in_base = match &specifiers.base {
            BaseType::Scalar(Scalar::LongDouble) => Some("long double"),
            BaseType::Named(name) if name.name == "va_list" => Some("va_list"),
            BaseType::Named(name) => self.0.get(&name.name).copied(),
            _ => None,
        };
        in_base.or_else(|| {
            parameters.find_map(|it| self.in_type(&it.specifiers, &it.declarator.derived))
        })
    }
}

impl Checker<'_> {
    /// Another file of the program may yet define the function, so this is an error only in linking.
    pub(super) fn check_foreign_use(&mut self, id: FunctionId, span: Span) {
        let function = &self.host[id];
        let form =
            self.own_forms.0.get(&function.name).filter(|_| function.origin == Origin::External);
        if let Some(form) = form {
            let title = format!(
                "`{}` is not defined in this program, so it cannot take or give a `{form}`",
                function.name
            );
            let hint = "give its source file to brcc-rs too, or wrap it in a C function with plainer types";
            self.linker.errors.push(Diagnostic::new(codes::UNSUPPORTED_C, span, title).hint(hint));
        }
    }
}
