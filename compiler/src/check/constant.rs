//! Values known at compile time: array lengths, case labels, enumerators and `const` tables.
//!
//! An expression is first typed as host code, so its conversions are decided in one place.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Checker;
use super::host::tree::{Expr, ExprKind, LocalId, Origin};
use super::types::{Length, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::syntax::{self, BinaryOp};

/// A value. Its type is kept beside it.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// Zero, of any type.
    Zero,
    /// Within the range of its type; 0 or 1 for a `bool`.
    Int(i128),
    /// Rounded to its type.
    Float(f64),
    /// The lanes, elements or fields, by index. Those left out are zero.
    Parts(Rc<BTreeMap<u64, Constant>>),
}

impl Constant {
    /// A lane, element or field.
    pub fn part(&self, index: u64) -> &Constant {
        match self {
            Self::Parts(parts) => parts.get(&index).unwrap_or(&Self::Zero),
            _ => &Self::Zero,
        }
    }

    /// The value of an integer; a float is truncated.
    pub fn integer(&self) -> i128 {
        match *self {
            Self::Int(value) => value,
            Self::Float(value) => value as i128,
            Self::Zero | Self::Parts(_) => 0,
        }
    }

    /// The value of a number.
    pub fn float(&self) -> f64 {
        if let Self::Float(value) = *self { value } else { self.integer() as f64 }
    }

    /// A number converted as in C. A float that is out of range saturates.
    pub fn converted(&self, to: Scalar) -> Constant {
        match (self, to) {
            (Self::Int(value), Scalar::Float) => Self::Float(f64::from(*value as f32)),
            (_, Scalar::Float) => Self::Float(f64::from(self.float() as f32)),
            (_, Scalar::Half) => Self::Float(half::f16::from_f32(self.float() as f32).into()),
            (_, Scalar::Double) => Self::Float(self.float()),
            (_, Scalar::Bool) => Self::Int(i128::from(self.float() != 0.0)),
            (Self::Float(value), Scalar::ULong) => Self::Int(i128::from(*value as u64)),
            (Self::Float(value), Scalar::UInt | Scalar::Enum | Scalar::Long) => {
                Self::Int(to.wrap(i128::from(*value as i64)))
            }
            (Self::Float(value), _) => Self::Int(to.wrap(i128::from(*value as i32))),
            _ => Self::Int(to.wrap(self.integer())),
        }
    }
}

impl Checker<'_> {
    /// The value of an integer constant expression. Reports one that is not.
    pub fn constant_integer(&mut self, expr: &syntax::Expr) -> Option<i128> {
        let typed = self.integer_value(expr);
        self.require_constant(&typed).map(|value| value.integer())
    }

    pub(super) fn require_constant(&mut self, expr: &Expr) -> Option<Constant> {
        let value = self.evaluate(expr);
        if value.is_none() && !expr.ty.is_invalid() {
            let title = format!("`{}` is not a constant", self.quote(expr.span));
            self.report(Diagnostic::new(codes::NOT_CONSTANT, expr.span, title).note(
                "this value is needed at compile time, so it may use only numbers, enumerators, \
                 `sizeof` and `const` variables",
            ));
        }
        value
    }

    /// The value of `expr`, if it is known and computing it has no effects.
    pub(super) fn evaluate(&self, expr: &Expr) -> Option<Constant> {
        Evaluator { checker: self, bound: Vec::new() }.value(expr)
    }
}

struct Evaluator<'c, 'a> {
    checker: &'c Checker<'a>,
    /// The temporaries of the `Let` nodes around the current one.
    bound: Vec<(LocalId, Constant)>,
}

impl Evaluator<'_, '_> {
    fn value(&mut self, expr: &Expr) -> Option<Constant> {
        let host = &self.checker.host;
        let scalar = expr.ty.scalar();
        Some(match &expr.kind {
            ExprKind::Zero if expr.ty.pointee().is_none() => Constant::Zero,
            ExprKind::Int(value) => Constant::Int(*value),
            ExprKind::Float(value) => Constant::Float(*value),
            ExprKind::String(bytes) => string(bytes, &expr.ty)?,
            ExprKind::Enumerator(id) => Constant::Int(host[*id].value),
            ExprKind::Global(id) => host[*id].value.clone()?,
            ExprKind::Local(id) => match self.bound.iter().rfind(|(local, _)| local == id) {
                Some((_, value)) => value.clone(),
                None => host[*id].value.clone()?,
            },
            ExprKind::Let { local, value, body } => {
                let value = self.value(value)?;
                self.bound.push((*local, value));
                let result = self.value(body);
                self.bound.pop();
                result?
            }
            ExprKind::Aggregate(_) if self.has_overlapping_fields(&expr.ty) => return None,
            ExprKind::Aggregate(parts) => {
                let parts = parts.iter().map(|(&index, part)| Some((index, self.value(part)?)));
                Constant::Parts(Rc::new(parts.collect::<Option<_>>()?))
            }
            ExprKind::Part(whole, index) => self.value(whole)?.part(*index as u64).clone(),
            ExprKind::Deref(_) => {
                let (array, index) = expr.as_array_element()?;
                let Type::Array(_, Length::Fixed(length)) = array.ty else { return None };
                let index = u64::try_from(self.value(index)?.integer()).ok()?;
                self.value(array).filter(|_| index < length)?.part(index).clone()
            }
            ExprKind::Convert(operand) if operand.ty.scalar().is_some() => {
                self.value(operand)?.converted(scalar?)
            }
            ExprKind::Negate(operand) => match self.value(operand)?.converted(scalar?) {
                Constant::Float(value) => Constant::Float(-value),
                value => Constant::Int(scalar?.wrap(-value.integer())),
            },
            ExprKind::Not(operand) if expr.ty == Type::BOOL => {
                Constant::Int(1 - self.value(operand)?.integer())
            }
            ExprKind::Not(operand) => Constant::Int(scalar?.wrap(!self.value(operand)?.integer())),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right)?,
            ExprKind::Conditional { condition, then, otherwise } => {
                let chosen = if self.value(condition)?.integer() != 0 { then } else { otherwise };
                self.value(chosen)?
            }
            ExprKind::Call { callee, arguments } => {
                let function = &host[callee.as_function()?];
                let arguments =
                    arguments.iter().map(|argument| Some(self.value(argument)?.float()));
                let arguments: Vec<f64> = arguments.collect::<Option<_>>()?;
                let is_library = function.origin == Origin::Library;
                let result = library_call(&function.name, &arguments).filter(|_| is_library)?;
                Constant::Float(result).converted(scalar?)
            }
            _ => return None,
        })
    }

    /// A union or a bit-field can be read as something other than what was stored.
    fn has_overlapping_fields(&self, ty: &Type) -> bool {
        let Type::Record(id) = *ty else { return false };
        let record = self.checker.types.record(id);
        record.is_union || record.fields.iter().any(|field| field.bits.is_some())
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Constant> {
        let scalar = left.ty.scalar()?;
        let a = self.value(left)?;
        if matches!((op, a.integer()), (BinaryOp::And, 0) | (BinaryOp::Or, 1)) {
            return Some(a);
        }
        let b = self.value(right)?;
        let order = match scalar.is_floating() {
            true => a.float().partial_cmp(&b.float()),
            false => a.integer().partial_cmp(&b.integer()),
        };
        let holds = match op {
            BinaryOp::And | BinaryOp::Or => return Some(b),
            BinaryOp::Eq => order.is_some_and(|order| order.is_eq()),
            BinaryOp::Ne => !order.is_some_and(|order| order.is_eq()),
            BinaryOp::Lt => order.is_some_and(|order| order.is_lt()),
            BinaryOp::Le => order.is_some_and(|order| order.is_le()),
            BinaryOp::Gt => order.is_some_and(|order| order.is_gt()),
            BinaryOp::Ge => order.is_some_and(|order| order.is_ge()),
            _ if scalar.is_floating() => {
                let result = float_arithmetic(op, a.float(), b.float())?;
                return Some(Constant::Float(result).converted(scalar));
            }
            _ => {
                let result = integer_arithmetic(op, a.integer(), b.integer(), scalar)?;
                return Some(Constant::Int(scalar.wrap(result)));
            }
        };
        Some(Constant::Int(holds.into()))
    }
}

fn float_arithmetic(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mul => Some(a * b),
        BinaryOp::Div => Some(a / b),
        _ => None,
    }
}

fn integer_arithmetic(op: BinaryOp, a: i128, b: i128, scalar: Scalar) -> Option<i128> {
    let count = b & i128::from(8 * scalar.size() - 1);
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mul => Some(a.wrapping_mul(b)),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::Shl => Some(a << count),
        BinaryOp::Shr => Some(a >> count),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        _ => None,
    }
}

/// The characters of a string that fills an array of type `ty`.
fn string(bytes: &[u8], ty: &Type) -> Option<Constant> {
    let Type::Array(element, Length::Fixed(length)) = ty else { return None };
    let lane = element.scalar()?;
    let parts =
        (0..*length).zip(bytes).map(|(at, &byte)| (at, Constant::Int(lane.wrap(byte.into()))));
    Some(Constant::Parts(Rc::new(parts.collect())))
}

/// Folds the functions of `math.h` that constants are made with, as in `4 * atan(1)`.
fn library_call(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name.strip_suffix('f').unwrap_or(name), arguments) {
        ("abs" | "fabs", [x]) => x.abs(),
        ("acos", [x]) => x.acos(),
        ("asin", [x]) => x.asin(),
        ("atan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("ceil", [x]) => x.ceil(),
        ("cos", [x]) => x.cos(),
        ("cosh", [x]) => x.cosh(),
        ("exp", [x]) => x.exp(),
        ("exp2", [x]) => x.exp2(),
        ("floor", [x]) => x.floor(),
        ("fmax", [x, y]) => x.max(*y),
        ("fmin", [x, y]) => x.min(*y),
        ("fmod", [x, y]) => x % y,
        ("log", [x]) => x.ln(),
        ("log10", [x]) => x.log10(),
        ("log2", [x]) => x.log2(),
        ("pow", [x, y]) => x.powf(*y),
        ("round", [x]) => x.round(),
        ("sin", [x]) => x.sin(),
        ("sinh", [x]) => x.sinh(),
        ("sqrt", [x]) => x.sqrt(),
        ("tan", [x]) => x.tan(),
        ("tanh", [x]) => x.tanh(),
        ("trunc", [x]) => x.trunc(),
        _ => return None,
    })
}
