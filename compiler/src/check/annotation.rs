//! Attributes and their kin: each is honoured or refused.

use super::Checker;
use super::host::tree::ExprKind;
use super::types::{Placement, Type};
use crate::diagnostics::Diagnostic;
use crate::diagnostics::codes::{host as codes, syntax::NO_EFFECT};
use crate::limits::MAX_ALIGNMENT;
use crate::source::{Span, readable};
use crate::syntax::{
    self, Annotation, AnnotationKind, BaseType, Declaration, Declarator, Derived, Specifiers,
    TypeOperand,
};

/// What a bare `aligned` asks for.
const BIGGEST_ALIGNMENT: u64 = 16;

impl Checker<'_> {
    /// Tests the assertions, and refuses what cannot be honoured. False if anything is refused.
    pub(super) fn check_annotations(&mut self, annotations: &[Annotation]) -> bool {
        for annotation in annotations {
            match annotation.kind {
                AnnotationKind::Assertion => self.static_assertion(annotation),
                AnnotationKind::Unsupported => self.refuse_attribute(&annotation.name),
                AnnotationKind::Packed | AnnotationKind::Aligned => {}
            }
        }
        annotations.iter().all(|annotation| annotation.kind != AnnotationKind::Unsupported)
    }

    fn refuse_attribute(&mut self, name: &syntax::Ident) {
        let hint = match name.name.as_str() {
            "cleanup" => "call the function on each way out of the block",
            "constructor" => "call the function at the start of `main`",
            "destructor" => "pass the function to `atexit`",
            "vector_size" | "ext_vector_type" => "use a vector such as `float4`, or an array",
            "mode" => "use a type of `stdint.h`",
            _ => "remove it, or put the code that needs it in an object file",
        };
        let title = format!("the attribute `{}` is not supported", name.name);
        self.report(Diagnostic::new(codes::UNSUPPORTED_C, name.span, title).hint(hint));
    }

    fn static_assertion(&mut self, Annotation { name, arguments, .. }: &Annotation) {
        let (condition, message) = match &arguments[..] {
            [condition] => (condition, self.quote(condition.span)),
            [condition, syntax::Expr { kind: syntax::ExprKind::String(text), .. }] => {
                (condition, readable(&String::from_utf8_lossy(text)))
            }
            _ => {
                return self.error(
                    codes::ARGUMENT_COUNT,
                    name.span,
                    "`_Static_assert` takes a condition and a string",
                );
            }
        };
        if self.constant_integer(condition) == Some(0) {
            self.error(
                codes::STATIC_ASSERTION,
                condition.span,
                format!("static assertion failed: {message}"),
            );
        }
    }

    pub(super) fn placement<'s>(
        &mut self,
        annotations: impl IntoIterator<Item = &'s Annotation>,
    ) -> Placement {
        let mut placement = Placement::default();
        for annotation in annotations {
            placement.is_packed |= annotation.kind == AnnotationKind::Packed;
            if annotation.kind == AnnotationKind::Aligned {
                placement.align = placement.align.max(self.alignment(annotation));
            }
        }
        placement
    }

    fn alignment(&mut self, annotation: &Annotation) -> Option<u64> {
        let Some(argument) = annotation.arguments.first() else { return Some(BIGGEST_ALIGNMENT) };
        let value = self.constant_integer(argument).filter(|&value| value != 0)?;
        let bytes =
            u64::try_from(value).ok().filter(|&it| it.is_power_of_two() && it <= MAX_ALIGNMENT);
        if bytes.is_none() {
            let title =
                format!("an alignment is a power of two up to {MAX_ALIGNMENT}, not {value}");
            self.error(codes::INVALID_TYPE, argument.span, title);
        }
        bytes
    }

    /// What is asked of a member by its own attributes and by those of its typedef.
    pub(super) fn member_placement(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Placement {
        let own = self.placement(specifiers.annotations.iter().chain(&declarator.annotations));
        Placement { typedef_align: self.typedef_alignment(specifiers, &declarator.derived), ..own }
    }

    /// The alignment that a variable or a typedef asks for, if it is above that of its type.
    pub(super) fn raised_alignment(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        ty: &Type,
    ) -> Option<u64> {
        let placement = self.member_placement(specifiers, declarator);
        let natural = self.align_of(ty)?;
        if specifiers.storage == Some(syntax::Storage::Typedef)
            && placement.align.is_some_and(|it| it < natural)
        {
            let fault = Diagnostic::new(
                codes::UNSUPPORTED_C,
                declarator.span,
                "a typedef cannot lower an alignment",
            );
            self.report(fault.hint("use a `packed` struct of one member"));
        }
        placement.align.max(placement.typedef_align).filter(|&align| align > natural)
    }

    /// Warns of each attribute that changes no layout from where it stands in `declaration`.
    pub(super) fn warn_of_idle_annotations(&mut self, declaration: &Declaration) {
        let Declaration { specifiers, declarators, .. } = declaration;
        let trailing = declarators.iter().flat_map(|each| &each.declarator.annotations);
        for Annotation { kind, name, .. } in specifiers.annotations.iter().chain(trailing) {
            if *kind == AnnotationKind::Packed
                || *kind == AnnotationKind::Aligned && declarators.is_empty()
            {
                let warning = Diagnostic::new(
                    NO_EFFECT,
                    name.span,
                    format!("`{}` has no effect here", name.name),
                );
                self.report(warning.hint("put it just after the struct's `}`, or on a member"));
            }
        }
    }

    fn align_of(&self, ty: &Type) -> Option<u64> {
        Some(self.types.layout(ty.innermost_element())?.align)
    }

    /// The alignment of the typedef that `specifiers` name, if `steps` keep it.
    fn typedef_alignment(&self, specifiers: &Specifiers, steps: &[Derived]) -> Option<u64> {
        let align = match &specifiers.base {
            BaseType::Named(name) => {
                *self.typedef_alignments.get(&self.scopes.lookup(&name.name)?.span)?
            }
            BaseType::TypeOf(TypeOperand::Type(it)) => {
                self.typedef_alignment(&it.specifiers, &it.derived)?
            }
            _ => return None,
        };
        steps.iter().all(|step| matches!(step, Derived::Array { .. })).then_some(align)
    }

    /// `_Alignof(operand)`.
    pub(super) fn operand_alignment(&mut self, operand: &TypeOperand, span: Span) -> Option<u64> {
        let (ty, declared) = match operand {
            TypeOperand::Type(name) => {
                (self.type_name(name), self.typedef_alignment(&name.specifiers, &name.derived))
            }
            TypeOperand::Value(value) => {
                let value = self.unevaluated(value);
                (value.ty.clone(), self.declared_alignment(&value.kind))
            }
        };
        let align = declared.or(self.align_of(&ty));
        if align.is_none() && !ty.is_invalid() {
            let title = format!("the alignment of `{}` is not known", self.types.name(&ty));
            self.error(codes::INVALID_TYPE, span, title);
        }
        align
    }

    fn declared_alignment(&self, place: &ExprKind) -> Option<u64> {
        match place {
            ExprKind::Local(id) => self.host[*id].align,
            ExprKind::Global(id) => self.host[*id].align,
            ExprKind::Part(whole, index) => match whole.ty {
                Type::Record(id) => Some(self.types.record(id).fields[*index].align),
                _ => None,
            },
            _ => None,
        }
    }
}
