//! The root of a program that `brcc-rs run` compiles. It stands in for the crate `brook`, with only
//! what translated C names, and is handed the runtime when the command loads it.

extern crate self as brook;

mod layout;
mod program;

use raw::table::Table;
use std::sync::OnceLock;

static FUNCTIONS: OnceLock<&Table> = OnceLock::new();

/// Runs the program, and exits with its status.
#[unsafe(no_mangle)]
extern "C" fn brook_main(functions: &'static Table) {
    FUNCTIONS.get_or_init(|| functions);
    program::main()
}

mod raw {
    pub mod host;
    pub mod table;

    pub use crate::layout::{Format, Layout, Leaf};
    use std::ffi::CStr;
    use std::sync::OnceLock;

    pub fn functions() -> &'static table::Table {
        crate::FUNCTIONS.get().expect("the program has been started")
    }

    /// A kernel's name, the IR of a module with it alone, and once it has been called, its handle.
    pub struct Kernel(&'static CStr, &'static [u8], OnceLock<Option<usize>>);

    impl Kernel {
        pub const fn carried(name: &'static CStr, ir: &'static [u8]) -> Kernel {
            Kernel(name, ir, OnceLock::new())
        }
    }

    fn kernel_handle(Kernel(name, ir, handle): &'static Kernel) -> Result<*const table::Kernel, &'static str> {
        let handle = handle.get_or_init(|| {
            let (mut module, mut kernel) = (std::ptr::null(), std::ptr::null());
            // SAFETY: the list is a slice, and the module is never freed.
            let is_found = unsafe {
                (functions().module_new)((*ir).into(), &mut module).is_null()
                    && (functions().module_kernel)(module, name.as_ptr(), 0, &mut kernel).is_null()
            };
            is_found.then(|| kernel.expose_provenance())
        });
        handle.map(std::ptr::with_exposed_provenance).ok_or("the runtime cannot read this kernel")
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
#[allow(non_camel_case_types, reason = "it stands in for `half::f16`")]
struct f16(u16);

impl f16 {
    const fn from_bits(bits: u16) -> f16 {
        f16(bits)
    }

    fn from_f32(value: f32) -> f16 {
        f16((raw::functions().half_from_float)(value))
    }

    fn to_f32(self) -> f32 {
        (raw::functions().half_to_float)(self.0)
    }
}

macro_rules! vector {
    ($name:ident: [$lane:ty; $count:literal], $($field:ident)*) => {
        #[derive(Clone, Copy)]
        #[repr(C)]
        struct $name {
            $($field: $lane),*
        }

        impl $name {
            const fn new($($field: $lane),*) -> Self {
                Self { $($field),* }
            }

            const fn to_array(self) -> [$lane; $count] {
                [$(self.$field),*]
            }
        }
    };
}

macro_rules! families {
    ($($lane:ty: $two:ident $three:ident $four:ident;)*) => {$(
        vector!($two: [$lane; 2], x y);
        vector!($three: [$lane; 3], x y z);
        vector!($four: [$lane; 4], x y z w);
    )*};
}

families! {
    f32: Float2 Float3 Float4;
    f64: Double2 Double3 Double4;
    f16: Half2 Half3 Half4;
    i64: Long2 Long3 Long4;
    u64: Ulong2 Ulong3 Ulong4;
    i32: Int2 Int3 Int4;
    u32: Uint2 Uint3 Uint4;
    i16: Short2 Short3 Short4;
    u16: Ushort2 Ushort3 Ushort4;
    i8: Char2 Char3 Char4;
    u8: Uchar2 Uchar3 Uchar4;
}
