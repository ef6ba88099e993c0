//! The typed kernel IR. This page is its specification.
//!
//! A [`Kernel`] is the function that runs for one element. It is **scalar** and **fully inlined**:
//! the checker splits vectors and structs into *leaves*, expands sub-kernels, and spells out every
//! conversion, so a back end only has to name things.
//!
//! - A [`Value`] is defined once, by a [`Stmt::Let`], and is visible to the rest of that block and
//!   the blocks inside it. Whatever must outlive its block goes through a [`Var`].
//! - Variables and arrays belong to the whole function and start at zero. A declaration inside a
//!   loop is an explicit assignment of zero.
//! - Control flow is `if`, `loop` and `break`. `continue`, `return` and `switch` are flags.
//! - Every operation is total: see [`Op`]. Indices clamp, and stray writes are dropped.
//! - On one device, each operation is a function of its operands' bits alone. Floats are never
//!   regrouped, and nothing but a device computes an operation that [`Op::is_approximate`].
//! - Axes are numbered from the last: axis 0 is `.x`.
//!
//! An entry point (see `shader`) is a [`Function`] too, in which parameters have been replaced by
//! the operations of [`device`].

mod builder;
mod constant;
pub mod device;
mod kernel;
mod layout;
mod op;
mod print;
mod rewrite;
mod splice;
mod verify;
mod visit;

pub use builder::{Builder, Operand};
pub use constant::Const;
pub use kernel::{Kernel, Kind, Message, Param};
pub use layout::{Format, Layout, Leaf};
pub use op::Op;
pub use visit::{each_assigned, size, walk};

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
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Ty {
    /// `true` or `false`.
    Bool,
    /// `int`, and the promoted byte and short types.
    I32,
    /// `uint`.
    U32,
    /// `float`, and the fixed-point types.
    F32,
    /// `double`.
    F64,
}

impl Ty {
    /// Whether this is `F32` or `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Ty::F32 | Ty::F64)
    }

    /// Whether this is `I32` or `U32`.
    pub fn is_integer(self) -> bool {
        matches!(self, Ty::I32 | Ty::U32)
    }

    /// The type's name, which Rust and WGSL agree on.
    pub fn name(self) -> &'static str {
        match self {
            Ty::Bool => "bool",
            Ty::I32 => "i32",
            Ty::U32 => "u32",
            Ty::F32 => "f32",
            Ty::F64 => "f64",
        }
    }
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

/// A computation without effects.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    /// A literal.
    Const(Const),
    /// An operation on as many operands as it takes.
    Op(Op, Vec<Value>),
    /// A variable's present value.
    Get(Var),
    /// An item of an array. The `I32` index clamps.
    Item(Array, Value),
    /// A leaf of a constant, of this element of an input, or of the accumulator.
    Param(ParamId, u32),
    /// This element's `I32` position along an axis.
    Position(Frame, u8),
    /// A leaf of an element of a gather or scatter array.
    Element {
        /// The array.
        param: ParamId,
        /// The leaf.
        leaf: u32,
        /// An `I32` for each axis that the parameter declares, `.x` first. Each one clamps.
        index: Vec<Value>,
    },
    /// Only in entry points.
    Device(device::Read),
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
    /// Repeats a block until it breaks.
    Loop(Block),
    /// Leaves the innermost loop. It is the last statement of its block.
    Break,
    /// Writes leaves of one element of a scatter array, unless the index is out of range.
    Scatter {
        /// The array.
        param: ParamId,
        /// As in [`Expr::Element`].
        index: Vec<Value>,
        /// The leaves written, each with its value.
        leaves: Vec<(u32, Value)>,
        /// Where the write is.
        location: Location,
    },
    /// Appends a value for each leaf to a variable output, unless it has reached its bound.
    Push(ParamId, Vec<Value>, Location),
    /// Waits for the rest of the group. Control flow around it is the same for the whole group.
    Sync,
    /// Gives a value for each leaf of an output or the accumulator. Each has exactly one, in the
    /// outermost block.
    Output(ParamId, Vec<Value>),
    /// If the `Bool` holds, this element's output streams keep their old values. At most one, in
    /// the outermost block. The checker guards the statements that a `discard` skips.
    Discard(Value),
    /// Only in entry points.
    Device(device::Write),
}
