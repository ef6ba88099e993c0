//! Turns the specifiers and declarators of a declaration into a type.

use std::rc::Rc;

use super::scope::Symbol;
use super::types::{FunctionType, Length, Matrix, Scalar, Type};
use super::{Checker, suggest};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::limits::{MAX_ELEMENT_SIZE, MAX_OBJECT_SIZE, MAX_TYPE_DEPTH};
use crate::source::Span;
use crate::syntax::{
    self, BaseType, Declarator, Derived, Ident, Specifiers, TypeName, TypeOperand,
};

/// The built-in types that a misspelt one is compared with.
const COMMON_TYPES: &str = "void bool char short int uint long ulong half float double \
    float2 float3 float4 int2 int3 int4 uint2 uint3 uint4 uchar4 float2x2 float3x3 float4x4";

impl Checker<'_> {
    /// The type that `specifiers` name. Defines the struct, union or enum that they hold, so
    /// call it once for a declaration.
    pub fn base_type(&mut self, specifiers: &Specifiers) -> Type {
        if !self.check_annotations(&specifiers.annotations) {
            return Type::Invalid;
        }
        let target = self.types.target;
        match &specifiers.base {
            BaseType::Void => Type::Void,
            BaseType::Scalar(scalar) => Type::Scalar(Scalar::written(*scalar, target)),
            BaseType::Vector(lane, count) => Type::Vector(Scalar::written(*lane, target), *count),
            &BaseType::Matrix(lane, rows, columns) => self.types.matrix_type(
                Matrix { lane: Scalar::written(lane, target), rows, columns },
                specifiers.span,
            ),
            BaseType::Named(name) => self.named_type(name),
            BaseType::Record(record) => self.record_type(record),
            BaseType::Enum(enumeration) => self.enum_type(enumeration),
            BaseType::TypeOf(TypeOperand::Type(name)) => self.type_name(name),
            BaseType::TypeOf(TypeOperand::Value(value)) => self.type_of(value),
            BaseType::Invalid => Type::Invalid,
        }
    }

    /// The type of the name that `declarator` declares. A stream's extents are not looked at.
    pub fn declarator(&mut self, base: Type, declarator: &Declarator) -> Type {
        let is_supported = self.check_annotations(&declarator.annotations);
        self.derive(if is_supported { base } else { Type::Invalid }, &declarator.derived)
    }

    pub fn type_name(&mut self, name: &TypeName) -> Type {
        let base = self.base_type(&name.specifiers);
        self.derive(base, &name.derived)
    }

    /// `ty` if a stream can hold it. Otherwise reports why not, and gives `Invalid`.
    pub fn element_type(&mut self, ty: Type, span: Span) -> Type {
        let Some(part) = self.types.non_element_part(&ty) else { return ty };
        let (whole, culprit) = (self.types.name(&ty), self.types.name(part));
        let title = match *part == ty {
            true => format!("`{whole}` is not an element type"),
            false => format!("`{whole}` is not an element type, because it holds a `{culprit}`"),
        };
        let hint = match part {
            Type::Stream(_) => {
                "a stream's extents go in one pair of brackets, as in `float s<4, 4>`"
            }
            Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _) => {
                "`bool` is for a kernel's locals and results; store an `int` or a `uchar`"
            }
            Type::Record(id) if self.types.has_misaligned_member(*id) => {
                "it is packed, and kernels read each member at its natural alignment; copy it to a plain struct"
            }
            _ => "elements are numbers, vectors, and plain structs of these and of arrays",
        };
        self.report(Diagnostic::new(codes::ELEMENT_TYPE, span, title).hint(hint));
        Type::Invalid
    }

    fn named_type(&mut self, name: &Ident) -> Type {
        if let Some(Symbol::Typedef(ty)) = self.lookup(&name.name) {
            return ty.clone();
        }
        if let Some(ty) = self.scopes.tag(&name.name) {
            return ty.clone();
        }
        let mut fault =
            Diagnostic::new(codes::UNDECLARED, name.span, format!("`{}` is not a type", name.name));
        let known = self.scopes.visible_names().chain(COMMON_TYPES.split(' '));
        fault.hint = suggest::instead_of(&name.name, known);
        self.report(fault);
        Type::Invalid
    }

    pub(super) fn derive(&mut self, base: Type, steps: &[Derived]) -> Type {
        steps.iter().fold(base, |ty, step| match step {
            _ if ty.is_invalid() => ty,
            Derived::Pointer { span, .. }
            | Derived::Array { span, .. }
            | Derived::Function(syntax::Signature { span, .. })
                if depth(&ty) >= MAX_TYPE_DEPTH =>
            {
                self.too_deep(*span);
                Type::Invalid
            }
            Derived::Pointer { .. } => ty.pointer_to(),
            Derived::Array { length, span } => self.array_type(ty, length.as_deref(), *span),
            Derived::Stream { span, .. } if self.types.size_of(&ty) > Some(MAX_ELEMENT_SIZE) => {
                let title = format!(
                    "`{}` takes more than 1 MiB, too much for an element",
                    self.types.name(&ty)
                );
                self.error(codes::TOO_LARGE, *span, title);
                Type::Invalid
            }
            Derived::Stream { span, .. } => match self.element_type(ty, *span) {
                Type::Invalid => Type::Invalid,
                element => Type::Stream(Rc::new(element.outside_host())),
            },
            Derived::Function(signature) => self.function_type(ty, signature),
        })
    }

    fn too_deep(&mut self, span: Span) {
        let title = format!("this type is more than {MAX_TYPE_DEPTH} levels deep");
        self.error(codes::TOO_LARGE, span, title);
    }

    fn array_type(&mut self, element: Type, length: Option<&syntax::Expr>, span: Span) -> Type {
        let element_size = self.types.size_of(&element);
        if element_size.is_none() && !element.is_variable_length() {
            let title = format!("an array cannot hold `{}`", self.types.name(&element));
            let reason = match element {
                Type::Stream(_) => {
                    "a stream has no place in memory; an array can hold pointers to streams"
                }
                _ => "the elements of an array need a known size",
            };
            self.report(Diagnostic::new(codes::INVALID_TYPE, span, title).note(reason));
            return Type::Invalid;
        }
        let Some(length) = length.map_or(Some(Length::Unknown), |n| self.array_length(n)) else {
            return Type::Invalid;
        };
        let array = Type::Array(Rc::new(element), length);
        if self.fits_in_memory(&array, span) { array } else { Type::Invalid }
    }

    fn array_length(&mut self, length: &syntax::Expr) -> Option<Length> {
        let typed = self.integer_value(length);
        if self.body.allows_variable_lengths
            && !typed.ty.is_invalid()
            && self.evaluate(&typed).is_none()
        {
            return Some(self.variable_length(typed));
        }
        let value = self.require_constant(&typed)?.integer();
        let checked = u64::try_from(value).ok().map(Length::Fixed);
        if checked.is_none() {
            self.error(
                codes::INVALID_TYPE,
                length.span,
                format!("an array cannot have {value} elements"),
            );
        }
        checked
    }

    /// Reports a type that is too large, or that nests too deep for rustc.
    pub(super) fn fits_in_memory(&mut self, ty: &Type, span: Span) -> bool {
        if self.types.nesting(ty) > MAX_TYPE_DEPTH {
            self.too_deep(span);
            return false;
        }
        let count = if let Type::Array(_, Length::Fixed(count)) = *ty { count } else { 0 };
        let fits = self.types.size_of(ty).unwrap_or(0).max(count) <= MAX_OBJECT_SIZE;
        if !fits {
            let title = format!("`{}` takes 2 GiB or more", self.types.name(ty));
            let fault = Diagnostic::new(codes::TOO_LARGE, span, title);
            self.report(fault.hint("get memory of this size from `malloc`"));
        }
        fits
    }

    fn function_type(&mut self, result: Type, signature: &syntax::Signature) -> Type {
        if matches!(result, Type::Array(..) | Type::Function(_)) {
            let title = format!("a function cannot return `{}`", self.types.name(&result));
            self.error(codes::INVALID_TYPE, signature.span, title);
            return Type::Invalid;
        }
        // The parameters are in scope for each other's array lengths, which only a call computes.
        let around = self.body.enter_prototype();
        self.scopes.push();
        let locals = self.declare_parameters(signature);
        self.scopes.pop();
        self.body.leave_prototype(around);
        let parameters: Vec<_> = locals.iter().map(|&local| self.host[local].ty.clone()).collect();
        if parameters.iter().any(Type::is_invalid) {
            return Type::Invalid;
        }
        let (is_variadic, is_unspecified) = (signature.is_variadic, signature.is_unspecified);
        Type::Function(Rc::new(FunctionType { result, parameters, is_variadic, is_unspecified }))
    }
}

fn depth(ty: &Type) -> usize {
    match ty {
        Type::Pointer(inner) | Type::Array(inner, _) => 1 + depth(inner),
        // Adding up the parameters also bounds the length of the type's name.
        Type::Function(function) => {
            let is_function = |ty: &&Type| ty.pointee().is_some_and(|inner| depth(inner) > 1);
            let nested = function.parameters.iter().filter(is_function).map(depth);
            1 + depth(&function.result) + nested.sum::<usize>()
        }
        _ => 0,
    }
}
