//! Everything that decides the text of a shader. It is the key of the runtime's cache.

use super::Staging;
use super::stencil::Stencil;
use crate::ir::device::Access;
use crate::ir::{Layout, ParamId, Ty};
use std::sync::Arc;

/// One variant of a launch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spec {
    /// What the device can do.
    pub target: Target,
    /// Which invocation takes which elements.
    pub mapping: Mapping,
    /// What it does with them.
    pub task: Task,
    /// How many axes have positions other than zero.
    pub rank: u8,
    /// Whether the launch starts anywhere but at the corner of its domain.
    pub has_origin: bool,
    /// Whether its workgroups are shared among several dispatches, none of which has a third dimension.
    /// That keeps a long pass from a watchdog, and lets workgroups take turns with scratch memory.
    pub is_in_parts: bool,
    /// The kernels, in the order they run.
    pub nodes: Vec<Node>,
    /// The distinct streams, views and iterators.
    pub operands: Vec<Operand>,
    /// The distinct buffers or textures behind them.
    pub buffers: Vec<Buffer>,
    /// The operand of words with the [large tables](super::Placement) of each distinct kernel in
    /// turn. Without it, they are written into the shader.
    pub tables: Option<u16>,
    /// The operand of words that holds large local arrays, with room for each workgroup of a
    /// dispatch along `.x`. Without it, they are variables.
    pub scratch: Option<u16>,
}

/// What shaders may assume of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// Whether loops are unrolled.
    pub optimise: bool,
    /// Uniforms of up to this many bytes are immediates.
    pub immediate_bytes: u32,
    /// Whether it has 64-bit integers. If not, pairs of words stand in.
    pub has_longs: bool,
    /// How it computes with floats.
    pub arithmetic: Arithmetic,
    /// Turns that an invocation may take of loops that are not proved finite. `None` is no guard.
    pub loop_turns: Option<u32>,
    /// Whether the driver may end loops by itself, without a word.
    pub cuts_loops: bool,
}

/// What is known of a device's floats, beyond what WGSL promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arithmetic {
    /// Whether its division and square root are correctly rounded.
    pub divides_exactly: bool,
    /// Whether its `fma` rounds once, and its square root is exact for perfect squares.
    pub fuses_multiply_add: bool,
    /// Whether its driver splits each `fma` into a product and a sum, which it may then regroup.
    pub splits_multiply_add: bool,
    /// Whether its `min` and `max` take -0 to be less than +0.
    pub orders_zeros: bool,
    /// Whether its logarithm of a NaN is a NaN, and its comparisons with one are false.
    pub keeps_nan: bool,
    /// Whether every denormal result of `f32` is zero.
    pub flushes_denormals: bool,
    /// Whether it can add a `float` to a word of a buffer atomically.
    pub adds_atomically: bool,
}

impl Arithmetic {
    /// What any GPU's hardware does.
    pub const HARDWARE: Arithmetic = Arithmetic {
        divides_exactly: false,
        fuses_multiply_add: false,
        splits_multiply_add: false,
        orders_zeros: true,
        keeps_nan: false,
        flushes_denormals: false,
        adds_atomically: false,
    };

    /// What NVIDIA's GPUs do under Vulkan.
    pub const NVIDIA: Arithmetic = Arithmetic {
        fuses_multiply_add: true,
        keeps_nan: true,
        flushes_denormals: true,
        ..Arithmetic::HARDWARE
    };
}

/// How invocations are laid over positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mapping {
    /// Each takes `run` consecutive elements. If that is more than 1 it is a multiple of 4, and
    /// rows are a multiple of it long.
    Linear {
        /// Elements to an invocation.
        run: u8,
    },
    /// Each takes four consecutive elements, which may be in different rows, and so stores whole words.
    Words,
    /// Each takes a tile: adjacent rows, and columns a workgroup's width apart. There are at least
    /// as many rows as a tile has.
    Grid {
        /// Columns and rows.
        tile: [u8; 2],
        /// Whether columns come in adjacent fours instead, and those a workgroup's width of fours apart.
        has_quads: bool,
    },
    /// As `Linear`, for a kernel with one bounded variable output: a workgroup has one count, and
    /// gathers its values in shared memory so as to store them side by side.
    Pooled {
        /// Elements to an invocation.
        run: u8,
    },
    /// As `Linear`, for atomic additions to small targets: a workgroup adds into bins of its own in
    /// shared memory, and then adds those to the targets.
    Binned {
        /// Elements that an invocation takes together: 1 or 4.
        run: u8,
        /// How many times it does so.
        turns: u8,
        /// A bit for each parameter of the last kernel that is such a target.
        targets: u32,
        /// The words that the bins of each may take: at least one for each leaf of the whole target.
        words: u32,
    },
    /// A workgroup is one of the kernel's own groups.
    Groups,
    /// A fragment takes the element of its pixel.
    Pixels {
        /// The operand whose texture the pixels are those of.
        lead: u16,
        /// Each colour attachment's operand and plane.
        attachments: Vec<(u16, u16)>,
    },
    /// Several invocations share each element of the result. Only for a [`Task::Fold`] along `.x`.
    Teams {
        /// Consecutive elements loaded together: 1 or 4.
        run: u8,
        /// Whether each invocation must take one unbroken segment.
        in_order: bool,
    },
    /// Each takes some points of a workgroup's tile, and loops read through workgroup memory.
    Staged(Staging),
    /// As `Staged`, for loads outside loops that cross the rows of the tile.
    Transposed(Staging),
    /// Each takes one element, and a loop over its segment of an array reads through workgroup memory.
    Segments {
        /// The turns that each loads at a time, on behalf of all.
        share: u8,
    },
    /// Each takes a block of a workgroup's tile, through several calls that read neighbours.
    Stencil(Arc<Stencil>),
    /// A team holds a row, through calls that reduce it and repeat the results.
    Rows {
        /// The invocations in a team.
        members: u16,
        /// Consecutive elements loaded together: 1 or 4.
        run: u8,
        /// The runs of each member, which lie as many apart as there are members.
        runs: u8,
    },
    /// The same for a column.
    Columns {
        /// The axis that it runs along.
        axis: u8,
        /// The invocations in a team.
        members: u8,
        /// The consecutive elements of each member.
        stretch: u8,
    },
}

impl Mapping {
    /// Whether invocations make loads for each other.
    pub fn shares_loads(&self) -> bool {
        matches!(self, Mapping::Staged(_) | Mapping::Transposed(_) | Mapping::Segments { .. })
    }

    /// The invocations in a workgroup, if that is its to choose.
    pub fn workgroup_size(&self) -> Option<u32> {
        match self {
            Mapping::Staged(staging) => Some(staging.invocations),
            Mapping::Stencil(stencil) => Some(stencil.tile.workgroup_size()),
            _ => None,
        }
    }
}

/// What a launch computes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Runs the kernels.
    Map,
    /// One step of a reduction: each element of the result folds a chunk of one block along an axis.
    Fold {
        /// The axis.
        axis: u8,
    },
    /// Runs the kernels. The last has no code, and its parameters are a dense scatter array, an
    /// index with a lane for each of the array's axes, and a value that is added there atomically.
    ScatterAdd,
    /// Runs the kernels, and stores how often each invocation pushed in place of what it pushed.
    Count,
    /// Runs them again, given the running sums of those counts, and stores what they push.
    Emit,
    /// As `Emit`, for fragments: each finds the element that pushed it, to this parameter.
    Pick(ParamId),
}

/// A kernel of a launch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Tells kernels apart.
    pub kernel: u64,
    /// One for each parameter.
    pub args: Vec<Arg>,
}

/// What a parameter is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    /// Uniforms.
    Constant,
    /// An operand.
    Operand(u16),
    /// An output of an earlier node.
    Fused(u16, ParamId),
    /// Nothing: writes are dropped, and reads give zero unless the mapping feeds them.
    Nothing,
    /// A variable output.
    Pushed {
        /// The operand with a `uint` for each invocation.
        counts: u16,
        /// Under [`Task::Emit`] and [`Task::Pick`], the operand that takes the values.
        values: Option<u16>,
    },
}

/// How positions in the domain become positions in an input, along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resize {
    /// They are the same.
    Same,
    /// They are all zero.
    Repeat,
    /// By any other ratio.
    Scale,
}

/// A stream, view or iterator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    /// Where its elements come from.
    pub source: Source,
    /// For each axis. For a gather array, `Same` along `.x` says that it is as wide as the domain.
    pub resize: [Resize; 4],
    /// Whether its elements lie in the very order in which invocations are numbered.
    pub is_flat: bool,
    /// Whether it starts anywhere but at the start of its buffer.
    pub has_offset: bool,
    /// Whether each run of four elements starts at a multiple of four, and may be moved as a whole
    /// even where the stream ends inside it. For a gather array of single words: whether its rows do.
    pub is_aligned: bool,
}

/// Where an operand's elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// In a storage buffer.
    Buffer(u16),
    /// In a texture.
    Texture(u16, Addressing),
    /// Nowhere: it is an iterator, with this axis for each lane.
    Ramp([u8; 4]),
}

/// How an element is found in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    /// It is at the fragment's own pixel.
    Pixel,
    /// Rows of the stream are rows of the texture.
    Rows,
    /// Its index is cut into rows whose length is a power of two.
    Shifted,
    /// Its index is cut into rows of any length.
    Divided,
}

/// A buffer or texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    /// What the launch does to it.
    pub access: Access,
    /// How many bindings it spans.
    pub pieces: u16,
    /// If several, each but the last holds two to the power of this many elements.
    pub piece_shift: u8,
    /// Whether streams of several types lie in it, so that it is only ever seen as single words.
    pub is_mixed: bool,
    /// Whether it is a scatter array, of which single leaves are read and written.
    pub is_scattered: bool,
    /// The type of its words, where they are atomic.
    pub atomic_ty: Ty,
}

impl Spec {
    /// Whether it is a fragment shader.
    pub fn is_fragment(&self) -> bool {
        matches!(self.mapping, Mapping::Pixels { .. })
    }

    /// The number that stands for the one-word buffer in which a compute shader reports faults.
    pub fn fault_buffer(&self) -> u32 {
        self.buffers.len() as u32
    }
}

impl Operand {
    /// A whole stream with the extents of the domain.
    pub fn plain(source: Source) -> Operand {
        Operand {
            source,
            resize: [Resize::Same; 4],
            is_flat: false,
            has_offset: false,
            is_aligned: false,
        }
    }
}

impl Buffer {
    /// One binding of one type.
    pub fn plain(access: Access) -> Buffer {
        Buffer {
            access,
            pieces: 1,
            piece_shift: 0,
            is_mixed: false,
            is_scattered: false,
            atomic_ty: Ty::U32,
        }
    }
}

/// How many textures of up to four words an element takes.
pub fn planes(layout: &Layout) -> u32 {
    layout.size.div_ceil(16)
}

/// The bytes of a texel in each of those planes.
pub fn texel_bytes(layout: &Layout) -> u32 {
    layout.size.next_power_of_two().min(16)
}

/// Whether writing part of a stream of these elements can mean writing part of a word.
pub fn shares_words(layout: &Layout, is_scatter: bool) -> bool {
    !layout.size.is_multiple_of(4)
        || (is_scatter && layout.leaves.iter().any(|leaf| leaf.format.size() < 4))
}

/// Shares the planes of some operands out among passes of at most `most` attachments and `bytes` a pixel.
pub fn share_attachments<'a>(
    operands: impl Iterator<Item = (u16, &'a Layout)>,
    most: usize,
    bytes: u32,
) -> Vec<Vec<(u16, u16)>> {
    let (mut passes, mut used): (Vec<Vec<_>>, u32) = (Vec::new(), 0);
    for (operand, layout) in operands {
        // Attachments are aligned to their words.
        let cost = texel_bytes(layout).max(4);
        for plane in 0..planes(layout) as u16 {
            match passes.last_mut().filter(|pass| pass.len() < most && used + cost <= bytes) {
                Some(pass) => pass.push((operand, plane)),
                None => {
                    passes.push(vec![(operand, plane)]);
                    used = 0;
                }
            }
            used += cost;
        }
    }
    passes
}
