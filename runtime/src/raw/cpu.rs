//! What the native code of kernels is written in.

pub use crate::native::*;

/// The [`Code`] of a kernel with both forms. It compiles only if the second needs no more than AVX2 and FMA.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_lanes {
    ($plain:ident, $lanes:ident, $tile_rows:literal) => {{
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
        fn checked(run: &$crate::raw::cpu::Run) {
            $lanes(run)
        }
        let code = $crate::raw::cpu::Code::plain($plain);
        // SAFETY: `checked` is safe code that needs those two features and nothing else.
        unsafe { code.with_lanes(checked, $tile_rows) }
    }};
}
pub use __with_lanes as with_lanes;
