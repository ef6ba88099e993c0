//! Expressions of host code: literals, names, members and the other forms that are not operators.

use std::rc::Rc;

use super::tree::{Expr, ExprKind, LocalId, Origin};
use crate::check::constant::Constant;
use crate::check::scope::{Binding, Symbol};
use crate::check::types::{Length, Scalar, Type};
use crate::check::{Checker, suggest};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{
    self, BinaryOp, Designator, FloatSuffix, Ident, IntLiteral, TypeName, UnaryOp,
};

impl Checker<'_> {
    /// Types an expression as it stands: an array is still an array, and a variable a place.
    pub(super) fn expression(&mut self, expr: &syntax::Expr) -> Expr {
        use syntax::ExprKind as Written;
        let span = expr.span;
        let typed = match &expr.kind {
            Written::Invalid => Expr::invalid(span),
            Written::Name(name) => {
                let typed = self.name(name);
                self.shapes.forget(&typed);
                typed
            }
            Written::Instance(name, _) => self.name(name),
            Written::Int(literal) => Expr::integer(
                literal.value,
                Type::Scalar(literal_type(literal, self.types.target.long_bytes)),
                span,
            ),
            Written::Float(literal) => match literal.suffix {
                FloatSuffix::Float => Expr::new(
                    ExprKind::Float(literal.single.into()),
                    Type::Scalar(Scalar::Float),
                    span,
                ),
                _ => Expr::new(ExprKind::Float(literal.double), Type::DOUBLE, span),
            },
            Written::String(bytes) => string(bytes.clone(), span),
            Written::Unary(op, operand) => self.unary(*op, operand),
            Written::Binary(..) => self.chain(expr),
            Written::Assign { op, target, value } => self.assign(*op, target, value),
            Written::Step { op, is_prefix, target } => {
                let target = self.assignable(target);
                self.update(*op, target, Expr::integer(1, Type::INT, span), !is_prefix)
            }
            Written::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise)
            }
            Written::Comma(first, second) => {
                let (first, second) = (Box::new(self.value(first)), self.value(second));
                let ty = second.ty.clone();
                second.wrapped(|second| ExprKind::Comma(first, second), ty)
            }
            Written::Call { callee, arguments } => self.call(callee, arguments, span),
            Written::Index { base, index } => self.index(base, index),
            Written::Member { base, member, is_arrow } => {
                let whole = if *is_arrow {
                    self.unary(UnaryOp::Deref, base)
                } else {
                    self.expression(base)
                };
                self.member(whole, member)
            }
            Written::Cast(ty, operand) => {
                let (ty, operand) = (self.type_name(ty), self.value(operand));
                self.cast(operand, &ty)
            }
            Written::Construct(ty, arguments) => {
                let ty = self.type_name(ty);
                self.construct(&ty, arguments, span)
            }
            Written::CompoundLiteral(ty, items) => {
                let ty = self.type_name(ty);
                let value = self.braced(&ty, items, span);
                if value.ty.is_invalid() { value } else { self.materialize(value) }
            }
            Written::SizeOfExpr(operand) => {
                let ty = self.unevaluated(operand).ty;
                self.size_of_type(&ty, operand.span)
            }
            Written::AlignOf(operand) => match self.operand_alignment(operand, span) {
                Some(align) => Expr::integer(align, self.types.size_type(), span),
                None => Expr::invalid(span),
            },
            Written::Statements(block) => self.statement_expression(block, span),
            Written::OrElse(value, otherwise) => self.or_else(value, otherwise),
            Written::SizeOfType(ty) => {
                let ty = self.type_name(ty);
                self.size_of_type(&ty, span)
            }
            Written::OffsetOf(ty, path) => self.offset_of(ty, path, span),
            Written::VaArg(list, ty) => self.next_variadic_argument(list, ty),
            Written::IndexOf(_) => {
                self.fail(codes::KERNEL_ONLY, span, "`indexof` is only for kernels")
            }
        };
        Expr { span, ..typed }
    }

    /// Types an expression whose value is used.
    pub(super) fn value(&mut self, expr: &syntax::Expr) -> Expr {
        let typed = self.expression(expr);
        self.load(typed)
    }

    /// Types an expression that must be an integer, and promotes it.
    pub(in crate::check) fn integer_value(&mut self, expr: &syntax::Expr) -> Expr {
        let value = self.value(expr);
        if value.ty.is_integer() {
            self.promote(value)
        } else {
            self.mismatch(&value, "an integer")
        }
    }

    pub(super) fn condition(&mut self, expr: &syntax::Expr) -> Expr {
        let value = self.value(expr);
        self.truth(value)
    }

    pub(super) fn name(&mut self, name: &Ident) -> Expr {
        let span = name.span;
        match self.resolve(&name.name) {
            Some(symbol) => self.symbol_value(symbol, name),
            None => match self.built_in_value(&name.name, span) {
                Some(value) => value,
                None => self.undeclared(name),
            },
        }
    }

    /// What `name` means here, or else in another source file if it is something to call.
    pub(in crate::check) fn resolve(&self, name: &str) -> Option<Symbol> {
        let elsewhere = || {
            let symbol = &self.linker.externals.get(name)?.symbol;
            matches!(symbol, Symbol::Function(_) | Symbol::Kernels(_)).then_some(symbol)
        };
        // The program's own function comes before a built-in module's kernel.
        let is_imported = |binding: &Binding| {
            binding.overloads().is_some() && self.sources.is_built_in(binding.span)
        };
        match self.scopes.lookup(name) {
            Some(binding) if is_imported(binding) => elsewhere().or(Some(&binding.symbol)),
            binding => binding.map(|it| &it.symbol).or_else(elsewhere),
        }
        .cloned()
    }

    pub(super) fn symbol_value(&mut self, symbol: Symbol, name: &Ident) -> Expr {
        let span = name.span;
        let (kind, ty) = match symbol {
            Symbol::Local(id) => {
                self.body.initializing.take_if(|declared| *declared == id);
                (ExprKind::Local(id), self.host[id].ty.clone())
            }
            Symbol::Global(id) => (ExprKind::Global(id), self.host[id].ty.clone()),
            Symbol::Enumerator(id, _) => {
                (ExprKind::Enumerator(id), Type::Scalar(self.host[id].scalar))
            }
            Symbol::Function(id) => {
                self.check_foreign_use(id, name.span);
                (ExprKind::Function(id), Type::Function(self.host[id].ty.clone()).pointer_to())
            }
            Symbol::KernelLocal { ty, value: Some(value), .. } => {
                return self.literal(&value, &ty, span);
            }
            // It has a type for `sizeof`, and no value for a constant.
            Symbol::KernelLocal { ty, .. } => (ExprKind::Invalid, ty),
            Symbol::Typedef(Type::Invalid) => return Expr::invalid(span),
            Symbol::Typedef(_) => {
                return self.fail(
                    codes::TYPE_MISMATCH,
                    span,
                    format!("`{}` is a type, not a value", name.name),
                );
            }
            Symbol::TemplateNumber(lane, number) => (ExprKind::Int(number), Type::Scalar(lane)),
            Symbol::Kernels(_) => {
                return self.fail(
                    codes::KERNEL_CALL,
                    span,
                    format!("kernel `{}` can only be called", name.name),
                );
            }
        };
        Expr::new(kind, ty, span)
    }

    fn undeclared(&mut self, name: &Ident) -> Expr {
        let text = name.name.as_str();
        if self.is_built_in_function(text) {
            return self.fail(
                codes::TYPE_MISMATCH,
                name.span,
                format!("`{text}` can only be called"),
            );
        }
        if crate::check::kernel::intrinsics::is_about_elements(text) {
            return self.fail(
                codes::KERNEL_ONLY,
                name.span,
                format!("`{text}` is only for kernels"),
            );
        }
        let mut fault =
            Diagnostic::new(codes::UNDECLARED, name.span, format!("`{text}` is not declared"));
        let known = self.scopes.visible_names().chain(super::call::built_in_names());
        fault.hint = suggest::instead_of(text, known);
        // One report is enough for a name that a function uses many times.
        self.declare_invalid(name);
        self.fail_with(fault)
    }

    /// The expression that spells a constant.
    pub(super) fn literal(&self, value: &Constant, ty: &Type, span: Span) -> Expr {
        let kind = match value {
            Constant::Zero => ExprKind::Zero,
            Constant::Int(value) => ExprKind::Int(*value),
            Constant::Float(value) => ExprKind::Float(*value),
            Constant::Parts(parts) => {
                let parts = parts.iter().map(|(&index, part)| {
                    (
                        index,
                        self.literal(
                            part,
                            &self.part_type(ty, index).unwrap_or(Type::Invalid),
                            span,
                        ),
                    )
                });
                ExprKind::Aggregate(parts.collect())
            }
        };
        Expr::new(kind, ty.clone(), span)
    }

    fn index(&mut self, base: &syntax::Expr, index: &syntax::Expr) -> Expr {
        let (base, index) = (self.expression(base), self.value(index));
        if let Type::Stream(_) = base.ty {
            return self.element_access(&base);
        }
        let base = match base.ty {
            Type::Vector(lane, _) => self.parts_as_array(base, Type::Scalar(lane)),
            _ if let Some(matrix) = self.types.matrix(&base.ty) => {
                self.parts_as_array(base, matrix.row())
            }
            _ => self.load(base),
        };
        let (pointer, count) =
            if index.ty.pointee().is_some() { (index, base) } else { (base, index) };
        if pointer.ty.pointee().is_none() {
            return self.mismatch(&pointer, "an array or a pointer");
        }
        if !count.ty.is_integer() {
            return self.mismatch(&count, "an integer index");
        }
        let address = self.offset(pointer, count, false);
        self.dereference(address)
    }

    pub(super) fn member(&mut self, whole: Expr, member: &Ident) -> Expr {
        match whole.ty {
            Type::Invalid => whole,
            Type::Scalar(_) | Type::Vector(..) => self.swizzle(whole, member),
            Type::Record(_) if self.types.is_struct(&whole.ty) => {
                match self.field_path(&whole.ty, &member.name) {
                    Some(path) => path.into_iter().fold(whole, |whole, index| {
                        let ty = self.part_type(&whole.ty, index as u64).unwrap_or(Type::Invalid);
                        // The members of a union are reached through its address.
                        if self.types.is_union(&whole.ty) {
                            self.note_change(&whole);
                        }
                        whole.wrapped(|whole| ExprKind::Part(whole, index), ty)
                    }),
                    None => self.no_such_member(&whole.ty, member),
                }
            }
            _ => self.no_such_member(&whole.ty, member),
        }
    }

    /// The indices of the fields that lead to `name`, through anonymous records.
    pub(super) fn field_path(&self, ty: &Type, name: &str) -> Option<Vec<usize>> {
        let Type::Record(id) = *ty else { return None };
        self.types.record(id).fields.iter().enumerate().find_map(|(index, field)| {
            let rest = match field.name.as_str() {
                "" => self.field_path(&field.ty, name)?,
                written => (written == name).then(Vec::new)?,
            };
            Some([vec![index], rest].concat())
        })
    }

    pub(super) fn no_such_member(&mut self, ty: &Type, member: &Ident) -> Expr {
        let title = format!("`{}` has no member `{}`", self.types.name(ty), member.name);
        let hint = match ty {
            Type::Pointer(_) => Some("through a pointer, write `->`".to_owned()),
            Type::Stream(_) => Some(
                "`streamSize` gives a stream's extents, and `streamWrite` copies its elements out"
                    .to_owned(),
            ),
            _ if !self.is_complete(ty) => {
                Some("this struct is declared but not defined".to_owned())
            }
            Type::Record(id) => {
                let names = self.types.record(*id).fields.iter().map(|field| field.name.as_str());
                suggest::closest(&member.name, names).map(|near| format!("did you mean `{near}`?"))
            }
            _ => None,
        };
        self.fail_with(Diagnostic {
            hint,
            ..Diagnostic::new(codes::NO_SUCH_MEMBER, member.span, title)
        })
    }

    /// The type of a lane, element or field, if there is one of that index.
    pub(super) fn part_type(&self, ty: &Type, index: u64) -> Option<Type> {
        match ty {
            Type::Vector(lane, count) => (index < u64::from(*count)).then_some(Type::Scalar(*lane)),
            Type::Array(_, Length::Fixed(length)) if index >= *length => None,
            Type::Array(element, _) => Some((**element).clone()),
            Type::Record(id) => Some(self.types.record(*id).fields.get(index as usize)?.ty.clone()),
            _ => None,
        }
    }

    pub(super) fn size_of_type(&mut self, ty: &Type, span: Span) -> Expr {
        match self.types.size_of(ty.fixed_part()) {
            Some(size) if ty.is_variable_length() => {
                let count = self.fixed_part_count(ty, span);
                self.binary(BinaryOp::Mul, count, Expr::integer(size, self.types.size_type(), span))
            }
            Some(size) => Expr::integer(size, self.types.size_type(), span),
            None if ty.is_invalid() => Expr::invalid(span),
            None => {
                let title = format!("the size of `{}` is not known", self.types.name(ty));
                self.fail(codes::INVALID_TYPE, span, title)
            }
        }
    }

    /// How many of [`Type::fixed_part`] make one `ty`, as a `long`.
    pub(super) fn fixed_part_count(&mut self, ty: &Type, span: Span) -> Expr {
        let (element, length) = match ty {
            Type::Array(element, Length::Variable(id)) => {
                (element, Expr::new(ExprKind::Local(LocalId(*id)), Type::LONG, span))
            }
            Type::Array(element, Length::Fixed(length)) if element.is_variable_length() => {
                (element, Expr::integer(*length, Type::LONG, span))
            }
            _ => return Expr::integer(1, Type::LONG, span),
        };
        if !element.is_variable_length() {
            return length;
        }
        let inner = self.fixed_part_count(element, span);
        self.binary(BinaryOp::Mul, length, inner)
    }

    fn offset_of(&mut self, ty: &TypeName, path: &[Designator], span: Span) -> Expr {
        let (mut ty, mut offset) = (self.type_name(ty), 0);
        for designator in path {
            let Some(indices) = self.designated(&ty, designator) else {
                return Expr::invalid(span);
            };
            for index in indices {
                let part = self.part_type(&ty, index).unwrap_or(Type::Invalid);
                offset += match ty {
                    Type::Record(id) => self.types.record(id).fields[index as usize].offset,
                    _ => index * self.types.size_of(&part).unwrap_or(0),
                };
                ty = part;
            }
        }
        Expr::integer(offset, self.types.size_type(), span)
    }

    /// Whether `value` is the address of one of the program's own functions that take `...`.
    pub(super) fn is_own_variadic_function(&self, value: &Expr) -> bool {
        let function = value.as_function().map(|id| &self.host[id]);
        function
            .is_some_and(|function| function.ty.is_variadic && function.origin == Origin::Program)
    }
}

pub fn string(bytes: Vec<u8>, span: Span) -> Expr {
    let ty = Type::Array(Rc::new(Type::CHAR), Length::Fixed(bytes.len() as u64 + 1));
    Expr::new(ExprKind::String(bytes), ty, span)
}

/// The first type that the literal's spelling allows and that holds its value.
fn literal_type(literal: &IntLiteral, long_bytes: u64) -> Scalar {
    let is_wide = literal.longs == 2 || literal.longs == 1 && long_bytes == 8;
    let fits = |scalar: &Scalar| {
        let sign_is_allowed = match scalar.is_signed() {
            true => !literal.is_unsigned,
            false => literal.is_unsigned || !literal.is_decimal,
        };
        let value = i128::from(literal.value);
        sign_is_allowed && (scalar.size() == 8 || !is_wide) && scalar.wrap(value) == value
    };
    [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(fits).unwrap_or(Scalar::ULong)
}
