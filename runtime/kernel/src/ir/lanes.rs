//! The operations that the lane form adds to the IR.
//!
//! In that form a function computes a *span*: several neighbouring elements of a row, one in each
//! lane. An [`Op`](super::Op) on values with lanes acts on every lane. A *mask* is a `Bool` with
//! lanes. Branches and loops test only scalars, so all lanes run every statement together.
//!
//! [`Expr::Param`] of an input or of the accumulator has lanes, and [`Expr::Position`] is that of
//! the first lane. A subroutine's arguments and results have lanes, and its last argument is the
//! mask of those that count.

use super::{Expr, ParamId, Part, Stmt, Value};
use serde::{Deserialize, Serialize};

/// A value that is made of lanes, or from them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Read {
    /// A scalar in every lane.
    Splat(Value),
    /// An `I32` in the first lane, and one more in each lane after it.
    Counting(Value),
    /// Whether a mask has any lane set.
    Any(Value),
    /// The mask of the elements that no earlier span had. The last span of a row may overlap.
    Fresh,
    /// An input or a position, for the span so many rows further down.
    Below(u8, Box<Expr>),
    /// A part of the element of a gather array at a scalar index, and of those after it along `.x`.
    Neighbours(ParamId, Part, Vec<Value>),
    /// Finds the elements of a gather array at an index with lanes. The axes after `.x` may all be
    /// scalars. Only `Located` uses the result.
    Locate(ParamId, Vec<Value>),
    /// A part of each element that `Locate` found.
    Located(ParamId, Part, Value),
    /// Prepares for a loop that reads an array of words at an index with lanes, plus its counter
    /// along `.x`. The scalar is the loop's bound. Only `Walked` uses the result.
    Walk(ParamId, Vec<Value>, Value),
    /// The elements of a `Walk` for a scalar counter.
    Walked(ParamId, Value, Value),
    /// The first `F32` where it is less than the second, and else the second.
    Lesser(Value, Value),
    /// The first `F32` where it is greater than the second, and else the second.
    Greater(Value, Value),
    /// A read from memory or an operation, made for one lane after another with that lane of each operand.
    Each(Box<Expr>),
}

/// An effect of several elements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Write {
    /// Gives each leaf of an output its value in every lane, so many rows down. An output of several
    /// leaves has at most four whole words, and no `double`.
    Store(ParamId, Vec<Value>, u8),
    /// Says that later spans will read further along `.x` from a scalar index of a gather array.
    Prefetch(ParamId, Vec<Value>),
    /// A write to memory, made for one lane after another with that lane of each operand.
    Each {
        /// The lanes that make it, unless they all do.
        mask: Option<Value>,
        /// How many rows down an output is.
        row: u8,
        /// The write.
        write: Box<Stmt>,
    },
}
