//! The operations that entry points add to the IR: invocation ids, uniforms and raw memory.

use super::{Array, Ty, Update, Value, Var};
use serde::{Deserialize, Serialize};

/// A `U32` that tells an invocation which one it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Builtin {
    /// Its workgroup's number along a dimension of the dispatch.
    Group(u8),
    /// Its number within the workgroup.
    Thread,
    /// A coordinate of its pixel.
    Pixel(u8),
}

/// A way of looking at one of a launch's buffers. Each becomes a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    /// Which buffer.
    pub buffer: u32,
    /// Which piece of it, if it is too large for one binding.
    pub piece: u32,
    /// The type of its words.
    pub ty: Ty,
    /// Words to an item: 1, 2 or 4.
    pub width: u8,
    /// What may be done to it.
    pub access: Access,
}

/// What a shader may do to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    /// Nothing writes it during the launch.
    Read,
    /// It is read and written.
    Write,
    /// It is read and written by atomic operations on single words.
    Atomic,
}

/// A value that comes from the device.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Read {
    /// An invocation id.
    Builtin(Builtin),
    /// A word of the launch's uniforms.
    Uniform(u32),
    /// The item of a buffer at a `U32` index. A wide one is only ever taken apart by `Lane`.
    Load(View, Value),
    /// The four words of a texel, for `Lane`: the texture, and a `U32` for its column, row and plane.
    Texel(u32, [Value; 3]),
    /// One word of a wide item.
    Lane(Value, u8),
    /// The 64-bit scalar with these low and high words.
    Join([Value; 2]),
    /// The low (0) or high (1) word of a 64-bit scalar.
    Split(Value, u8),
    /// Four items of a shared array, for `Lane`. The `I32` index counts fours, as all of that array's do.
    Quad(Array, Value),
}

impl Read {
    /// Whether it always gives the same result for the same operands, wherever it stands.
    pub fn is_stable(&self) -> bool {
        match self {
            Read::Load(view, _) => view.access == Access::Read,
            Read::Quad(..) => false,
            _ => true,
        }
    }
}

/// Words that many invocations may change at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Words {
    /// A view with [`Access::Atomic`], of integers or, where the device adds them, of `F32`s.
    Buffer(View),
    /// A shared array. All other uses of it become atomic too.
    Shared(Array),
}

/// Replaces a word with the result of an operation on it and an operand, in one indivisible step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atomic {
    /// The operation. It takes the word's bits to be of the operand's type.
    pub update: Update,
    /// Where the word is.
    pub words: Words,
    /// Its index, which is in range.
    pub index: Value,
    /// The second operand, which has 32 bits.
    pub operand: Value,
    /// It is assigned what the word held.
    pub result: Option<Var>,
}

/// An effect on the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Write {
    /// Stores a word for each lane of the item at a `U32` index.
    Store(View, Value, Vec<Value>),
    /// Atomically replaces some bits of a word: its index, the mask, and the new bits.
    Merge(View, [Value; 3]),
    /// Changes a word, and loses no other invocation's change to it.
    Atomic(Atomic),
    /// Gives the words of a colour attachment.
    Colour(u32, Vec<Value>),
    /// Ends a fragment without writing it.
    Kill,
    /// Assigns what a [`Read::Quad`] reads.
    Quad(Array, Value, [Value; 4]),
}
