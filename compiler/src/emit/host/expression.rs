//! Expressions whose value is used.

use proc_macro2::TokenStream;
use quote::quote;

use super::types::{scalar, scalar_name};
use super::{Emitter, literal, operand};
use crate::check::host::tree::{Expr, ExprKind, FunctionId, Origin};
use crate::check::types::{Scalar, Type};
use crate::syntax::BinaryOp;

/// Whether Rust can infer the type of a literal from what is around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    GivesType,
    NeedsType,
}

impl Emitter<'_> {
    /// An expression where its type is expected.
    pub(super) fn value(&mut self, expr: &Expr) -> TokenStream {
        self.expression(expr, Context::GivesType)
    }

    /// An expression that shows its own type.
    pub(super) fn typed(&mut self, expr: &Expr) -> TokenStream {
        self.expression(expr, Context::NeedsType)
    }

    /// An expression where any type would do, so that a bare literal has Rust's default one.
    pub(super) fn defaulted(&mut self, expr: &Expr) -> TokenStream {
        let is_literal = matches!(expr.kind, ExprKind::Int(_) | ExprKind::Float(_));
        if is_literal && matches!(expr.ty, Type::INT | Type::DOUBLE) {
            self.value(expr)
        } else {
            self.typed(expr)
        }
    }

    fn expression(&mut self, expr: &Expr, context: Context) -> TokenStream {
        let (lane, needs_type) =
            (expr.ty.scalar().unwrap_or(Scalar::Int), context == Context::NeedsType);
        operand(match &expr.kind {
            ExprKind::Stream(op) => self.stream_op(op, expr, context),
            _ if expr.ty == Type::Void && !matches!(expr.kind, ExprKind::Call { .. }) => {
                let effect = self.effect(expr);
                quote!({ #effect })
            }
            ExprKind::Invalid | ExprKind::Zero | ExprKind::Assert(..) if needs_type => {
                self.typed_zero(&expr.ty)
            }
            ExprKind::Invalid | ExprKind::Zero | ExprKind::Assert(..) => self.zero(&expr.ty),
            ExprKind::Int(value) => self.written_integer(*value, lane, expr, needs_type),
            ExprKind::Float(value) => literal::float(*value, lane, needs_type),
            ExprKind::String(bytes) => literal::characters(bytes, &expr.ty),
            ExprKind::Aggregate(_)
                if !needs_type && literal::is_zero(expr) && expr.ty.lanes().is_none() =>
            {
                self.zero(&expr.ty)
            }
            ExprKind::Aggregate(parts) => self.aggregate(parts, &expr.ty),
            ExprKind::Enumerator(id) => {
                let name = &self.items.enumerators[id.0 as usize];
                quote!(#name)
            }
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Part(..) => {
                let value = self.place(expr).load(&expr.ty);
                // Methods of an `Option` borrow it, which Rust allows only for an aligned copy.
                let needs_copy = self.may_misalign && expr.ty.pointed_function().is_some();
                if needs_copy { quote!({ #value }) } else { value }
            }
            ExprKind::Target => self.targets.last().cloned().unwrap_or_default(),
            ExprKind::Function(id) => self.function_pointer(*id, &expr.ty, context),
            ExprKind::AddressOf(place) => self.address(place),
            ExprKind::Decay(array) => self.decay(array),
            ExprKind::Convert(from) => self.convert(from, &expr.ty),
            ExprKind::Negate(value) if !lane.is_signed() && !lane.is_floating() => {
                let value = self.typed(value);
                quote!(#value.wrapping_neg())
            }
            ExprKind::Negate(value) => {
                let value = self.expression(value, context);
                quote!(-#value)
            }
            ExprKind::Not(value) if expr.ty == Type::BOOL => self.negation(value),
            ExprKind::Not(value) => {
                let value = self.expression(value, context);
                quote!(!#value)
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Offset { pointer, count, is_backwards } => {
                self.offset(pointer, count, *is_backwards)
            }
            ExprKind::Distance(end, start) => {
                let (end, start) = (self.typed(end), self.value(start));
                quote!(#end.distance_from(#start))
            }
            ExprKind::Assign { target, value } => self.assignment_value(target, value, false),
            ExprKind::Update { target, value, yields_old } => {
                self.assignment_value(target, value, *yields_old)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                // Each branch of a function pointer would otherwise have a type of its own.
                let context =
                    if expr.ty.pointed_function().is_some() { Context::NeedsType } else { context };
                let (condition, then) = (self.value(condition), self.expression(then, context));
                let otherwise = self.expression(otherwise, context);
                quote!(if #condition { #then } else { #otherwise })
            }
            ExprKind::Comma(first, second) => {
                let (first, second) = (self.effect(first), self.expression(second, context));
                quote!({ #first #second })
            }
            ExprKind::Statements(statements, value) => self
                .statement_expression(statements, |it| {
                    value.iter().map(|value| it.expression(value, context)).collect()
                }),
            ExprKind::Let { .. } => self.with_temporaries(expr, context),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments),
        })
    }

    /// A run of `Let`s, as one block.
    fn with_temporaries(&mut self, mut expr: &Expr, context: Context) -> TokenStream {
        let (mark, mut bindings) = (self.names.mark(), TokenStream::new());
        while let ExprKind::Let { local, value, body } = &expr.kind {
            let (value, binding) = (self.typed(value), self.bind(*local, false));
            bindings.extend(quote!(let #binding = #value;));
            expr = body;
        }
        let body = self.expression(expr, context);
        self.names.release(mark);
        quote!({ #bindings #body })
    }

    /// `!condition`.
    pub(super) fn negation(&mut self, condition: &Expr) -> TokenStream {
        operand(match &condition.kind {
            ExprKind::Convert(value) => self.comparison_with_zero(value, true),
            ExprKind::Not(inner) => self.value(inner),
            _ => {
                let condition = self.value(condition);
                quote!(!#condition)
            }
        })
    }

    fn comparison_with_zero(&mut self, value: &Expr, is_equal: bool) -> TokenStream {
        let (spelled, zero) = (self.typed(value), self.zero(&value.ty));
        match (&value.ty, value.ty.pointed_function().is_some(), is_equal) {
            (_, true, true) => quote!(#spelled.is_none()),
            (_, true, false) => quote!(#spelled.is_some()),
            (Type::Pointer(_), _, true) => quote!(#spelled.is_null()),
            (Type::Pointer(_), _, false) => quote!(!#spelled.is_null()),
            (_, _, true) => quote!(#spelled == #zero),
            (_, _, false) => quote!(#spelled != #zero),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> TokenStream {
        if left.ty.pointee().is_some()
            && matches!((op, &right.kind), (BinaryOp::Eq | BinaryOp::Ne, ExprKind::Zero))
        {
            return self.comparison_with_zero(left, op == BinaryOp::Eq);
        }
        if let Some(method) = wrapping_method(op, &left.ty) {
            let (left, right) = (self.typed(left), self.value(right));
            return quote!(#left.#method(#right));
        }
        let is_literal = |expr: &Expr| matches!(expr.kind, ExprKind::Int(_) | ExprKind::Float(_));
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        // A bare literal takes the type of the other side.
        let a = if is_literal(left) && !is_literal(right) && !is_shift {
            self.value(left)
        } else {
            self.typed(left)
        };
        let b = self.right_operand(op, right);
        let op = operator(op, "");
        quote!(#a #op #b)
    }

    /// What follows an operator whose left side shows its type.
    pub(super) fn right_operand(&mut self, op: BinaryOp, right: &Expr) -> TokenStream {
        match right.kind {
            ExprKind::Int(_) | ExprKind::Float(_)
                if !matches!(op, BinaryOp::Shl | BinaryOp::Shr) =>
            {
                self.value(right)
            }
            _ => self.defaulted(right),
        }
    }

    fn offset(&mut self, pointer: &Expr, count: &Expr, is_backwards: bool) -> TokenStream {
        let (base, method) = match &pointer.kind {
            ExprKind::Decay(array) if !is_backwards && is_rust_array(array) => {
                (self.address(array), quote!(at))
            }
            _ => (self.typed(pointer), if is_backwards { quote!(minus) } else { quote!(plus) }),
        };
        let count = self.defaulted(count);
        quote!(#base.#method(#count))
    }

    fn decay(&mut self, array: &Expr) -> TokenStream {
        if let ExprKind::String(bytes) = &array.kind {
            return literal::text(bytes);
        }
        let address = self.address(array);
        if is_rust_array(array) { quote!(#address.start()) } else { address }
    }

    fn convert(&mut self, from: &Expr, to: &Type) -> TokenStream {
        if *to == Type::BOOL {
            return self.comparison_with_zero(from, false);
        }
        let (value, source, target) = (self.typed(from), self.ty(&from.ty), self.ty(to));
        let is_function = |ty: &Type| ty.pointed_function().is_some();
        match (&from.ty, to) {
            (&Type::Scalar(a), &Type::Scalar(b)) if scalar_name(a) == scalar_name(b) => value,
            (Type::Scalar(Scalar::Half), _) => quote!(#value.to_f32()),
            (_, Type::Scalar(Scalar::Half)) => quote!(#target::from_f32(#value)),
            (&Type::Scalar(a), &Type::Scalar(b)) => match stepping_stone(a, b).map(scalar) {
                Some(through) => quote!(#value as #through as #target),
                None => quote!(#value as #target),
            },
            _ if source.to_string() == target.to_string() => value,
            (from, Type::Scalar(_)) if is_function(from) => {
                quote!(mem::transmute::<#source, usize>(#value) as #target)
            }
            (from, to) if is_function(from) || is_function(to) => {
                quote!(mem::transmute::<#source, #target>(#value))
            }
            (Type::Pointer(_), Type::Pointer(pointee)) => {
                let pointee =
                    if **pointee == Type::Void { quote!(c_void) } else { self.ty(pointee) };
                quote!(#value.cast::<#pointee>())
            }
            _ => quote!(#value as usize as #target),
        }
    }

    fn function_path(&mut self, id: FunctionId) -> TokenStream {
        self.used.functions.insert(id);
        let name = &self.items.functions[id.0 as usize];
        if self.host[id].origin == Origin::Runtime {
            quote!(c::library::#name)
        } else {
            quote!(#name)
        }
    }

    /// `ty` differs from the function's own where its address was taken before its prototype.
    fn function_pointer(&mut self, id: FunctionId, ty: &Type, context: Context) -> TokenStream {
        let (path, function) = (self.function_path(id), &self.host[id]);
        let actual = self.function_type(&function.ty, function.origin == Origin::Program);
        match ty.pointed_function() == Some(&function.ty) {
            true if context == Context::GivesType => quote!(Some(#path)),
            true => quote!(Some(#path as #actual)),
            false => {
                let wanted = self.ty(ty);
                quote!(mem::transmute::<#actual, #wanted>(#path))
            }
        }
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> TokenStream {
        let Some(ty) = callee.ty.pointed_function() else { return quote!() };
        let direct = callee.as_function().filter(|&id| self.host[id].ty == *ty);
        let function = match direct {
            Some(id) => self.function_path(id),
            None => {
                let pointer = self.typed(callee);
                quote!(#pointer.expect("call through a null pointer"))
            }
        };
        let (named, extra) = arguments.split_at(ty.parameters.len());
        let named = named.iter().map(|argument| match argument.ty {
            Type::Stream(_) => self.stream_reference(argument),
            _ => self.value(argument),
        });
        let mut spelled: Vec<_> = named.collect();
        if ty.is_variadic && direct.is_some_and(|id| self.host[id].origin == Origin::Program) {
            let slots: Vec<_> = extra.iter().map(|argument| self.variadic_slot(argument)).collect();
            spelled.push(if slots.is_empty() {
                quote!(ptr::null_mut())
            } else {
                quote!([#(#slots),*].as_mut_ptr())
            });
        } else {
            spelled.extend(extra.iter().map(|argument| self.defaulted(argument)));
        }
        quote!(#function(#(#spelled),*))
    }

    /// The bits of a promoted argument, as an `i64`.
    fn variadic_slot(&mut self, argument: &Expr) -> TokenStream {
        if argument.ty == Type::DOUBLE {
            let value = self.typed(argument);
            return quote!(#value.to_bits() as i64);
        }
        self.convert(argument, &Type::LONG)
    }
}

/// Whether the array has a Rust array type, rather than being just an address.
fn is_rust_array(array: &Expr) -> bool {
    !matches!(array.kind, ExprKind::String(_))
        && !matches!(&array.ty, Type::Array(..) if array.ty.is_variable_length())
}

/// The type that a conversion must go through to give what C does on common machines.
fn stepping_stone(from: Scalar, to: Scalar) -> Option<Scalar> {
    match to {
        _ if from == Scalar::Bool && to.is_floating() => Some(Scalar::Int),
        Scalar::UInt | Scalar::Enum if from.is_floating() => Some(Scalar::Long),
        _ if from.is_floating() && to.size() < 4 => Some(Scalar::Int),
        _ => None,
    }
}

/// The method for an operation that must wrap.
pub fn wrapping_method(op: BinaryOp, ty: &Type) -> Option<TokenStream> {
    match (op, ty.scalar()?) {
        (BinaryOp::Add, Scalar::UInt | Scalar::ULong) => Some(quote!(wrapping_add)),
        (BinaryOp::Sub, Scalar::UInt | Scalar::ULong) => Some(quote!(wrapping_sub)),
        (BinaryOp::Mul, Scalar::UInt | Scalar::ULong) => Some(quote!(wrapping_mul)),
        _ => None,
    }
}

/// Rust spells its binary operators as C does.
pub fn operator(op: BinaryOp, suffix: &str) -> TokenStream {
    format!("{}{suffix}", op.symbol()).parse().unwrap_or_default()
}
