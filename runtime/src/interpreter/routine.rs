//! The loops that instructions run, compiled for the processor's widest lanes and for any.

use super::frame::Frame;
use crate::native::{are_lanes_supported, for_lanes};

/// Does an instruction with these arguments.
///
/// # Safety
///
/// The instruction must be of the frame's code, and the frame's run must have that code's operands.
pub(super) type Routine<Arguments> = unsafe fn(&Arguments, &mut Frame);

/// A loop in plain Rust, which is inlined into a routine for each instruction set.
pub(super) trait Loop<Arguments> {
    /// # Safety
    ///
    /// As for a [`Routine`].
    unsafe fn run(arguments: &Arguments, frame: &mut Frame);
}

for_lanes! {
    unsafe fn in_lanes<Arguments, L: Loop<Arguments>>(arguments: &Arguments, frame: &mut Frame) {
        // SAFETY: the caller's promise.
        unsafe { L::run(arguments, frame) }
    }
}

/// The fastest form of a loop that this processor can run.
pub(super) fn routine<Arguments, L: Loop<Arguments>>() -> Routine<Arguments> {
    if are_lanes_supported() { in_lanes::<Arguments, L> } else { L::run }
}

/// Evaluates `$then` with `$stored` as the Rust type of a format.
macro_rules! with_stored {
    ($format:expr, $stored:ident => $then:expr) => {
        with_stored!(@each $format, $stored, $then;
            F32 f32, F64 f64, I32 i32, U32 u32, I64 i64, U64 u64, I8 i8, U8 u8, I16 i16, U16 u16,
            F16 crate::f16, Unorm8 crate::Fixed, Unorm16 crate::ShortFixed)
    };
    (@each $format:expr, $stored:ident, $then:expr; $($name:ident $ty:ty),*) => {
        match $format {
            $(brook_kernel::ir::Format::$name => {
                type $stored = $ty;
                $then
            })*
        }
    };
}
pub(super) use with_stored;
