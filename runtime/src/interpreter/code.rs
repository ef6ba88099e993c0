//! A kernel as a flat list of instructions over registers.

use super::arrays::{ItemRead, ItemWrite};
use super::loads::Load;
use super::operations::Operation;
use super::routine::Routine;
use super::stores::{AtomicUpdate, Push, Scatter, Store};
use super::walks::{Walk, Walked};
use brook_kernel::ir::{self, Frame, ParamId};
use smallvec::SmallVec;

/// Holds a value for each lane of a span. A *uniform* one has a single chunk, which stands for all.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Register(pub u32);

/// Where a register lies in a frame.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub offset: usize,
    pub is_uniform: bool,
}

/// A place in the instructions.
#[derive(Clone, Copy)]
pub(super) struct Label(pub usize);

/// An index of a gather or scatter array, `.x` first.
pub(super) type Index = SmallVec<[Register; 4]>;

/// A scalar of an element.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub param: usize,
    pub leaf: ir::Leaf,
    pub subscript: Option<Subscript>,
}

/// A choice among the items of an array member, which lie `step` bytes apart.
#[derive(Clone, Copy)]
pub(super) struct Subscript {
    pub index: Register,
    pub step: usize,
    pub len: usize,
}

/// A *region* is a loop, or a branch that chunks may skip. It runs from a `Save` to a `Restore`.
#[repr(u8)]
pub(super) enum Instruction {
    /// Gives a uniform register the bits of a chunk.
    Literal(Register, Box<[u8]>),
    Apply(Routine<Operation>, Operation),
    Position {
        out: Register,
        frame: Frame,
        axis: u8,
        row: u8,
    },
    /// The same for each lane by itself.
    Positions {
        out: Register,
        frame: Frame,
        axis: u8,
    },
    /// Lets a register lie in an output, so many rows down, if it can be computed there.
    Aim {
        out: Register,
        param: usize,
        row: u8,
    },
    Load(Routine<Load>, Box<Load>),
    Locate(Routine<Locate>, Box<Locate>),
    Store(Routine<Store>, Box<Store>),
    ReadItem(Routine<ItemRead>, Box<ItemRead>),
    WriteItem(Routine<ItemWrite>, Box<ItemWrite>),
    StartWalk(Box<Walk>),
    /// Reads the elements of a walk for a counter.
    Walked(Routine<Walked>, Box<Walked>),
    Clear {
        offset: usize,
        bytes: usize,
    },
    Scatter(Box<Scatter>),
    Atomic(Box<AtomicUpdate>),
    Push(Box<Push>),
    Jump(Label),
    /// Jumps unless a uniform condition holds.
    Unless(Register, Label),
    /// Begins a region at this depth, and remembers the chunks that are active.
    Save(usize),
    /// Keeps the chunks in which a mask has a lane, and jumps if there are none.
    Keep(Register, Label),
    /// Takes out of the loop at a depth the chunks in which a mask has no lane, or without a mask
    /// all that are active. It jumps to the end of the innermost region if none is left there.
    Leave {
        unless: Option<Register>,
        depth: usize,
        end: Label,
    },
    /// Ends a region. If all its chunks have left a loop around it, it jumps to the next end.
    Restore(usize, Label),
    /// Counts a turn of a loop that is not known to end.
    Spend,
    /// Waits for the other spans of the group.
    Sync,
    /// Moves a reduction on to the next plane, and jumps if there is none.
    NextPlane(Label),
}

/// Numbers the elements of a gather array at an index, which clamps.
pub(super) struct Locate {
    pub out: Register,
    pub param: usize,
    pub index: Index,
}

/// The lanes that differ only with a span's width.
pub(super) const COLUMNS: Register = Register(0);
/// The mask of the lanes that repeat no other.
pub(super) const FRESH: Register = Register(1);

#[derive(Default)]
pub(super) struct Code {
    /// What is the same for every span of a run.
    pub prologue: Vec<Instruction>,
    pub body: Vec<Instruction>,
    /// The position in the body of each label.
    pub labels: Vec<usize>,
    pub homes: Vec<Home>,
    /// The most chunks in a span.
    pub chunks: usize,
    /// Of the registers and the local arrays of a span.
    pub frame_bytes: usize,
    pub shared_bytes: usize,
    /// The items of every table.
    pub tables: Vec<u8>,
    /// No later parameter is a gather or scatter array.
    pub arrays_end: usize,
    pub rows: u8,
    pub is_grouped: bool,
    pub is_reduction: bool,
    pub counted_inputs: Vec<ParamId>,
}
