//! Changes to a word that many elements may make at once.

use super::{Array, Const, Expr, Kernel, Location, Op, ParamId, Part, Stmt, Value, Var};
use serde::{Deserialize, Serialize};

/// Changes a 32-bit scalar in one indivisible step. The order among elements is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atomic {
    /// The scalar.
    pub place: AtomicPlace,
    /// What is done to it.
    pub update: Update,
    /// The value that the update takes, which has the scalar's type.
    pub operand: Value,
    /// It is assigned what the scalar held.
    pub result: Var,
    /// Where the change is.
    pub location: Location,
}

/// A scalar that elements share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AtomicPlace {
    /// Part of an element of a scatter array. Out of range, nothing changes and the result is zero.
    Element {
        /// The array.
        param: ParamId,
        /// The part.
        part: Part,
        /// As in [`Expr::Element`].
        index: Vec<Value>,
    },
    /// An item of a shared array. The `I32` index clamps.
    Item(Array, Value),
}

/// How an atomic operation makes a new value of the old one and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    /// By `Add`, `Min`, `Max`, `And`, `Or` or `Xor`.
    Combine(Op),
    /// It takes the operand.
    Exchange,
    /// It takes the operand if the old value is this one. Only for integers.
    ExchangeIf(Value),
}

impl AtomicPlace {
    /// The expression that reads it.
    pub fn read(&self) -> Expr {
        match self.clone() {
            AtomicPlace::Element { param, part, index } => Expr::Element { param, part, index },
            AtomicPlace::Item(array, index) => Expr::Item(array, index),
        }
    }
}

impl Update {
    /// The new value. `value_of` gives that of any other operand.
    pub fn apply(self, old: Const, operand: Const, value_of: impl Fn(Value) -> Const) -> Const {
        match self {
            Update::Combine(op) => Const::apply(op, &[old, operand]),
            Update::ExchangeIf(expected) if value_of(expected) != old => old,
            Update::Exchange | Update::ExchangeIf(_) => operand,
        }
    }
}

impl Kernel {
    /// Whether the order of its atomic changes can show in more than the rounding of a sum.
    pub fn depends_on_order(&self) -> bool {
        let mut held = Vec::new();
        let exchanges = self.function.any(|stmt| match stmt {
            Stmt::Atomic(atomic) => {
                held.push(atomic.result);
                !matches!(atomic.update, Update::Combine(_))
            }
            _ => false,
        });
        let uses = self.function.use_counts();
        exchanges || self.function.any(|stmt| matches!(stmt, Stmt::Let(value, Expr::Get(var)) if held.contains(var) && uses[value.index()] > 0))
    }
}
