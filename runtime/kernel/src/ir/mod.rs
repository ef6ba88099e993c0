//! The typed kernel IR. This page is its specification.
//!
//! A [`Kernel`] is the function that runs for one element, with the subroutines that it calls. It
//! is **scalar**: the checker splits vectors and structs into *leaves*, and spells out every
//! conversion, so a back end only has to name things. The checker's IR means exactly one thing, and
//! every later form is a rewriting of it.
//!
//! - A [`Value`] is defined once, by a [`Stmt::Let`], and is visible to the rest of that block and
//!   the blocks inside it. Whatever must outlive its block goes through a [`Var`].
//! - Variables and arrays belong to the whole function, and each run of it starts them at zero.
//!   A declaration inside a
//!   loop is an explicit assignment of zero.
//! - Control flow is `if`, `loop`, `break` and calls. `continue`, `return` and `switch` are flags.
//! - Every operation is total: see [`Op`]. Indices clamp, and stray writes are dropped.
//! - On one device, each operation is a function of its operands' bits alone. Floats are never
//!   regrouped, and nothing but a device computes an operation that [`Op::is_approximate`].
//! - Axes are numbered from the last: axis 0 is `.x`.
//!
//! Two later forms are [`Function`]s too. In a shader's entry point, parameters have been replaced
//! by the operations of [`device`]. The CPU's lane form adds those of [`lanes`].

mod atomic;
mod builder;
mod constant;
pub mod device;
mod encoding;
mod kernel;
pub mod lanes;
mod layout;
mod leaves;
mod op;
mod print;
mod rewrite;
mod ty;
mod verify;
mod visit;

pub use atomic::{Atomic, AtomicPlace, Update};
pub use builder::{Build, Builder, Operand};
pub use constant::Const;
pub use kernel::{FORMAT, Implied, Kernel, Kind, Message, Param, Subroutine};
pub use layout::{Format, Layout, Leaf};
pub use op::Op;
pub use rewrite::{Copier, Slot, Substitute};
pub use ty::{Ty, TyKind};
pub use verify::Role;
pub use visit::{Definitions, count, defined_in, each_assigned, size, walk};

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $(in $field:ident: $item:ty)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in its table.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl std::ops::Index<$name> for Function {
            type Output = $item;
            fn index(&self, id: $name) -> &$item {
                &self.$field[id.index()]
            }
        })?
    )*};
}

ids! {
    /// The result of one expression.
    Value in values: ValueInfo;
    /// A mutable scalar.
    Var in vars: VarInfo;
    /// An array of scalars that is indexed at run time.
    Array in arrays: ArrayInfo;
    /// A parameter of the kernel.
    ParamId;
    /// A subroutine of the kernel.
    SubroutineId;
}

/// A place in the source, for reports at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// An index into [`Kernel::files`].
    pub file: u32,
    /// Counted from 1; 0 where the code has no source.
    pub line: u32,
}

/// What is known of a [`Value`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueInfo {
    /// Its type.
    pub ty: Ty,
    /// Where it was computed.
    pub location: Location,
    /// The variable that it was computed for, which lends it a name once optimised away.
    pub name: Option<Var>,
}

/// What is known of a [`Var`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VarInfo {
    /// The user's name with the leaf's path, such as `z_x`. Emitters escape it and make it unique.
    pub name: String,
    /// Its type.
    pub ty: Ty,
}

/// What is known of an [`Array`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrayInfo {
    /// As [`VarInfo::name`].
    pub name: String,
    /// The type of its items.
    pub ty: Ty,
    /// How many items it has: at least one.
    pub len: u32,
    /// Where it lives.
    pub space: Space,
}

/// Where an array lives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Space {
    /// Each element has its own.
    Local,
    /// The elements of a group have one between them.
    Shared,
    /// A read-only table.
    Table(Vec<Const>),
}

/// Statements, with the tables of what they name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Indexed by [`Value`].
    pub values: Vec<ValueInfo>,
    /// Indexed by [`Var`].
    pub vars: Vec<VarInfo>,
    /// Indexed by [`Array`].
    pub arrays: Vec<ArrayInfo>,
    /// The statements.
    pub body: Block,
}

/// Statements that run in order.
pub type Block = Vec<Stmt>;

/// What a position is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Frame {
    /// The domain, offset included: `instance()`, and `indexof` of an output.
    Domain,
    /// The group: `instanceInGroup()`.
    Group,
    /// An input, after resizing: its `indexof`.
    Input(ParamId),
}

/// A scalar of a parameter's element: a leaf, or an item of an array member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Part {
    /// The leaf. With a subscript, it is that of the first item.
    pub leaf: u32,
    /// Chooses the item, if only the running kernel knows which it is.
    pub subscript: Option<Subscript>,
}

/// A choice among the items of an array member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Subscript {
    /// An `I32`, which clamps.
    pub index: Value,
    /// The leaves in one item.
    pub stride: u32,
    /// How many items there are: at least two.
    pub len: u32,
}

impl From<u32> for Part {
    fn from(leaf: u32) -> Part {
        Part { leaf, subscript: None }
    }
}

impl Part {
    /// The leaves that it may stand for.
    pub fn leaves(self) -> impl Iterator<Item = u32> {
        (0..self.subscript.map_or(1, |it| it.len)).map(move |index| self.leaf_at(index as i32))
    }

    /// The leaf that it stands for when its subscript has this index.
    pub fn leaf_at(self, index: i32) -> u32 {
        let Some(Subscript { stride, len, .. }) = self.subscript else { return self.leaf };
        self.leaf.saturating_add(stride.saturating_mul((index.max(0) as u32).min(len - 1)))
    }
}

/// What is known of how often a loop runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Turns {
    /// It runs until it breaks, which it may never do.
    Unknown,
    /// It runs until it breaks, and is known to.
    Finite,
    /// It runs once for each value of a counter, unless it breaks first.
    Counted(Counter),
}

/// An integer that goes up by one on each turn of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    /// Only loops assign it, and only their bodies read it.
    pub var: Var,
    /// Its first value.
    pub from: Value,
    /// The loop runs while the counter is less than this.
    pub to: Value,
}

/// The operands of an operation, which need no allocation.
pub type Operands = smallvec::SmallVec<[Value; 4]>;

/// A computation without effects.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    /// A literal.
    Const(Const),
    /// An operation on as many operands as it takes.
    Op(Op, Operands),
    /// A variable's present value.
    Get(Var),
    /// An item of an array. The `I32` index clamps.
    Item(Array, Value),
    /// A part of a constant, of this element of an input, or of the accumulator.
    Param(ParamId, Part),
    /// This element's `I32` position along an axis.
    Position(Frame, u8),
    /// A part of an element of a gather or scatter array.
    Element {
        /// The array.
        param: ParamId,
        /// The part.
        part: Part,
        /// An `I32` for each axis that the parameter declares, `.x` first. Each one clamps.
        index: Vec<Value>,
    },
    /// An argument of the subroutine.
    Argument(u32),
    /// Only in entry points.
    Device(device::Read),
    /// Only in the lane form.
    Lanes(lanes::Read),
}

impl Expr {
    /// An operation.
    pub fn op(op: Op, operands: &[Value]) -> Expr {
        Expr::Op(op, Operands::from_slice(operands))
    }
}

/// A step of a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stmt {
    /// Defines a value.
    Let(Value, Expr),
    /// Assigns a variable.
    Set(Var, Value),
    /// Assigns an item of an array: the `I32` index, which clamps, and then the value.
    SetItem(Array, Value, Value),
    /// Zeroes a local array.
    Clear(Array),
    /// Runs the first block if the `Bool` holds, and else the second.
    If(Value, Block, Block),
    /// Repeats a block.
    Loop(Turns, Block),
    /// Leaves the innermost loop. It is the last statement of its block.
    Break,
    /// Runs a subroutine.
    Call {
        /// It comes before every subroutine that calls it.
        callee: SubroutineId,
        /// A value for each of its parameters.
        arguments: Vec<Value>,
        /// The variables that are assigned what it returns.
        results: Vec<Var>,
    },
    /// Gives the results of a subroutine. It is the last statement of each.
    Return(Vec<Value>),
    /// Writes parts of one element of a scatter array, unless the index is out of range.
    Scatter {
        /// The array.
        param: ParamId,
        /// As in [`Expr::Element`].
        index: Vec<Value>,
        /// The parts written, each with its value.
        parts: Vec<(Part, Value)>,
        /// Where the write is.
        location: Location,
    },
    /// Changes a scalar of a scatter array or a shared array, and loses no other element's change.
    Atomic(Box<Atomic>),
    /// Appends a value for each leaf to a variable output, unless it has reached its bound.
    Push(ParamId, Vec<Value>, Location),
    /// Waits for the rest of the group. Control flow around it is the same for the whole group.
    Sync,
    /// Gives a value for each leaf of an output or the accumulator. Each has exactly one, in the
    /// outermost block.
    Output(ParamId, Vec<Value>),
    /// If the `Bool` holds, this element's output streams keep their old values. At most one, in
    /// the outermost block, after every effect and before the outputs. The checker guards the
    /// statements that a `discard` skips.
    Discard(Value),
    /// Only in entry points.
    Device(device::Write),
    /// Only in the lane form.
    Lanes(lanes::Write),
}
