//! What generated CPU kernels are written in. All of it is safe to call.
//!
//! A kernel has a plain form, which takes one element at a time, and often a form that takes
//! [`WIDTH`] neighbours at once in SIMD lanes. The two give the same bits.
#![allow(clippy::missing_safety_doc, reason = "rustc checks the one condition, a target feature")]

mod access;
mod address;
mod gather;
mod group;
mod lanes;
pub(crate) mod load;
mod math;
mod records;
mod run;
mod scalar;
mod stored;
#[cfg(test)]
mod tests;
mod walk;

pub use access::{Input, Output, Pushed};
pub use gather::{Gather, Scatter};
pub use group::{Shared, sync};
pub use lanes::{F32, F64, I32, I64, Lanes, Mask, U32, U64, WIDTH};
pub use records::Records;
pub use run::{At, Run};
pub use scalar::{boolean, double, float, int, long, uint, ulong};
pub use std::hint::cold_path;
pub use stored::{Record, Stored};
pub use walk::Window;

pub(crate) use access::{RADIX, Sink};
pub(crate) use address::Address;
pub(crate) use gather::{Bounds, load_shared, store_shared, update_shared};
pub(crate) use lanes::{are_supported as are_lanes_supported, for_lanes, memory::quads};
pub(crate) use run::{Cursor, Operand, Rights};

/// The native code of one kernel.
#[derive(Clone, Copy)]
pub struct Code {
    plain: fn(&Run),
    lanes: Option<unsafe fn(&Run)>,
    /// How many rows the lanes form computes together.
    pub(crate) tile_rows: u32,
    pub(crate) is_optimised: bool,
}

impl Code {
    /// A kernel that only runs an element at a time.
    pub const fn plain(plain: fn(&Run)) -> Code {
        Code { plain, lanes: None, tile_rows: 1, is_optimised: true }
    }

    /// Says that rustc does not optimise it.
    pub const fn unoptimised(self) -> Code {
        Code { is_optimised: false, ..self }
    }

    /// Adds the form for SIMD lanes. Generated code calls it through [`with_lanes`](crate::raw::cpu::with_lanes).
    ///
    /// # Safety
    ///
    /// `lanes` must be safe to call wherever the processor has AVX2 and FMA, or is not an x86-64.
    pub const unsafe fn with_lanes(self, lanes: unsafe fn(&Run), tile_rows: u32) -> Code {
        Code { lanes: Some(lanes), tile_rows, ..self }
    }

    /// Runs the form that fits.
    #[inline]
    pub(crate) fn run(&self, run: &Run, may_use_lanes: bool) {
        match self.lanes {
            Some(lanes) if may_use_lanes && run.size[0] >= WIDTH && lanes::are_supported() => {
                // SAFETY: the processor has just been found to have what `with_lanes` asks for.
                unsafe { lanes(run) }
            }
            _ => (self.plain)(run),
        }
    }
}
