//! The IR being written, with the arithmetic that Brook defines on scalars.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use brook_kernel::ir::{Block, Builder, Const, Expr, Frame, Function, Op, Stmt, Ty, Value};

use super::leaves;
use super::literal::NarrowLong;
use crate::check::types::Scalar;
use crate::syntax::BinaryOp;

/// What a value is, more exactly than its type can hold.
#[derive(Clone, Copy)]
enum Exact {
    /// An integer literal.
    Integer(i128),
    /// A `float` made of unsuffixed literals, as it would be in double precision.
    Decimal(f64),
    /// A condition, and the two decimals that it chooses between.
    Choice([Value; 3]),
    /// A lane of `indexof` or `instance()`, as an `int`.
    Position(Value),
}

/// What a kernel's words and the options ask of arithmetic on floats.
#[derive(Clone, Copy)]
pub struct Rules {
    pub is_precise: bool,
    pub has_legacy_products: bool,
}

/// A [`Builder`] that remembers which values are literals and positions.
pub struct Code {
    builder: Builder,
    exact: HashMap<Value, Exact>,
    pub narrow_longs: HashMap<Value, NarrowLong>,
    pub rules: Rules,
}

impl Deref for Code {
    type Target = Builder;
    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Code {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Code {
    pub fn new(rules: Rules) -> Self {
        Self {
            builder: Builder::default(),
            exact: HashMap::new(),
            narrow_longs: HashMap::new(),
            rules,
        }
    }

    pub fn finish(self) -> Function {
        self.builder.finish()
    }

    /// Appends the statements of a closed block to the open one.
    pub fn splice(&mut self, block: Block) {
        block.into_iter().for_each(|stmt| self.push(stmt));
    }

    pub fn literal(&mut self, constant: Const) -> Value {
        let value = self.constant(constant);
        if constant.ty().is_integer() {
            self.exact.insert(value, Exact::Integer(constant.integer()));
        }
        value
    }

    /// An unsuffixed literal: a `float`, unless it meets a `double`.
    pub fn decimal(&mut self, single: f32, double: f64) -> Value {
        let value = self.constant(single);
        self.exact.insert(value, Exact::Decimal(double));
        value
    }

    /// A number of the same type as `like`.
    pub fn number(&mut self, like: Value, number: f64) -> Value {
        match self.ty(like) {
            Ty::F32 => self.decimal(number as f32, number),
            ty => self.literal(Const::of(ty, number)),
        }
    }

    /// A lane of `instance()` or, as an `F32`, of `indexof`.
    pub fn position(&mut self, frame: Frame, axis: u8, ty: Ty) -> Value {
        let whole = self.define(Ty::I32, Expr::Position(frame, axis));
        let value = self.convert(whole, ty);
        self.exact.insert(value, Exact::Position(whole));
        value
    }

    pub fn is_position(&self, value: Value) -> bool {
        matches!(self.exact.get(&value), Some(Exact::Position(_)))
    }

    /// The value of an integer literal.
    pub fn integer(&self, value: Value) -> Option<i128> {
        if let Some(&Exact::Integer(integer)) = self.exact.get(&value) {
            Some(integer)
        } else {
            None
        }
    }

    /// Drops the digits that a `float` holds in reserve, as a cast or an assignment does.
    pub fn round_off(&mut self, value: Value) {
        if self.is_decimal(value) {
            self.exact.remove(&value);
        }
    }

    /// Whether it is made of unsuffixed literals alone.
    pub fn is_decimal(&self, value: Value) -> bool {
        matches!(self.exact.get(&value), Some(Exact::Decimal(_) | Exact::Choice(_)))
    }

    /// An operation, which keeps the reserve digits of decimals.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let is_precise = self.rules.is_precise && self.ty(operands[0]).is_float();
        let value = match (op, operands) {
            (Op::Div, _) if is_precise => self.op(Op::ExactDiv, operands),
            (Op::Sqrt, _) if is_precise => self.op(Op::ExactSqrt, operands),
            // A product that has a sum of its own cannot be joined to the next one.
            (Op::Mul, &[a, b]) if is_precise => {
                let nothing = Const::of(self.ty(a), -0.0);
                let nothing = self.constant(nothing);
                self.op(Op::MulAdd, &[a, b, nothing])
            }
            _ => self.op(op, operands),
        };
        if self.ty(value) != Ty::F32 || matches!(op, Op::Bitcast(_)) {
            return value;
        }
        if let (Op::Select, &[condition, a, b]) = (op, operands) {
            if self.is_decimal(a) || self.is_decimal(b) {
                self.exact.insert(value, Exact::Choice([condition, a, b]));
            }
            return value;
        }
        let in_double = |operand: &Value| match self.exact.get(operand) {
            Some(&Exact::Decimal(number)) => Some(Const::from(number)),
            _ => None,
        };
        if let Some(operands) = operands.iter().map(in_double).collect::<Option<Vec<_>>>() {
            self.exact.insert(value, Exact::Decimal(Const::apply(op, &operands).number()));
        }
        value
    }

    /// A value as another IR type, as C converts it.
    pub fn cast(&mut self, value: Value, to: Ty) -> Value {
        if self.ty(value) == to {
            return value;
        }
        match (self.exact.get(&value).copied(), to) {
            (_, Ty::BOOL) => {
                let zero = self.number(value, 0.0);
                self.binary(BinaryOp::Ne, value, zero)
            }
            (Some(Exact::Integer(integer)), Ty::F32) => {
                self.decimal(integer as f32, integer as f64)
            }
            (Some(Exact::Decimal(number)), Ty::F64) => self.constant(number),
            (Some(Exact::Decimal(number)), Ty::I64 | Ty::U64) => {
                self.literal(Const::of(to, number))
            }
            (Some(Exact::Choice([condition, a, b])), Ty::F64) => {
                let (a, b) = (self.cast(a, to), self.cast(b, to));
                self.select(condition, a, b)
            }
            _ => self.convert(value, to),
        }
    }

    /// A value of the type `from` as the type `to`. The small integers wrap.
    pub fn cast_scalar(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let value = self.cast(value, leaves::computed(to));
        let is_narrowed = from != to && self.ty(value) == Ty::I32;
        if is_narrowed { self.narrow(leaves::format(to), value) } else { value }
    }

    /// A number as an `I32` array index.
    pub fn index(&mut self, value: Value) -> Value {
        match (self.exact.get(&value), self.ty(value)) {
            (Some(&Exact::Position(whole)), _) => whole,
            (_, Ty::F32 | Ty::F64) => self.op(Op::Index, &[value]),
            (Some(&Exact::Integer(integer)), ty) if ty.is_long() => {
                self.literal(Const::of(Ty::I32, integer as f64))
            }
            (_, ty @ (Ty::U32 | Ty::I64 | Ty::U64)) => {
                // A huge index clamps to the far edge, not to 0.
                let mut in_range = self.min(value, Const::wrapped(ty, i32::MAX.into()));
                if ty == Ty::I64 {
                    in_range = self.max(in_range, i64::from(i32::MIN));
                }
                self.convert(in_range, Ty::I32)
            }
            _ => self.convert(value, Ty::I32),
        }
    }

    /// A product; under `--legacy-multiply`, zero if either factor is.
    pub fn product(&mut self, a: Value, b: Value) -> Value {
        let product = self.apply(Op::Mul, &[a, b]);
        if !self.has_legacy_products(a) {
            return product;
        }
        let zero = self.number(a, 0.0);
        let (a_is_zero, b_is_zero) = (self.eq(a, zero), self.eq(b, zero));
        let either = self.or(a_is_zero, b_is_zero);
        self.apply(Op::Select, &[either, zero, product])
    }

    pub fn has_legacy_products(&self, factor: Value) -> bool {
        self.rules.has_legacy_products && self.ty(factor).is_float()
    }

    /// A binary operator on two values of one type, which it accepts.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let op = match op {
            BinaryOp::Mul => return self.product(a, b),
            BinaryOp::Gt => return self.lt(b, a),
            BinaryOp::Ge => return self.le(b, a),
            BinaryOp::Ne => {
                let equal = self.eq(a, b);
                return self.not(equal);
            }
            BinaryOp::Add => Op::Add,
            BinaryOp::Sub => Op::Sub,
            BinaryOp::Div => Op::Div,
            BinaryOp::Rem => Op::Rem,
            BinaryOp::Shl => Op::Shl,
            BinaryOp::Shr => Op::Shr,
            BinaryOp::BitAnd | BinaryOp::And => Op::And,
            BinaryOp::BitOr | BinaryOp::Or => Op::Or,
            BinaryOp::BitXor => Op::Xor,
            BinaryOp::Eq => Op::Eq,
            BinaryOp::Lt => Op::Lt,
            BinaryOp::Le => Op::Le,
        };
        self.apply(op, &[a, b])
    }

    /// Whether a block may run even where the program skips it. A checked run reports stray
    /// indices and division by zero, so those must stay behind their guards.
    pub fn is_harmless(&self, block: &Block) -> bool {
        block.iter().all(|stmt| match stmt {
            Stmt::Let(_, Expr::Element { .. } | Expr::Item(..)) => false,
            Stmt::Let(value, Expr::Op(Op::Div | Op::Rem, operands)) => {
                self.ty(*value).is_float() || self.integer(operands[1]).is_some_and(|by| by != 0)
            }
            Stmt::Let(..) => true,
            _ => false,
        })
    }
}
