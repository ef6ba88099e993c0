// Written by brcc-rs. Change the .br source, not this file.

/// A point with a weight.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    ::brook::raw::bytemuck::Pod,
    ::brook::raw::bytemuck::Zeroable
)]
#[bytemuck(crate = "::brook::raw::bytemuck")]
#[repr(C)]
#[allow(
    dead_code,
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::pedantic,
    rustdoc::all
)]
pub struct Particle {
    pub place: ::brook::Float2,
    pub mass: f32,
}
impl ::core::default::Default for Particle {
    fn default() -> Self {
        ::brook::raw::bytemuck::Zeroable::zeroed()
    }
}
impl ::brook::Element for Particle {
    fn layout() -> ::brook::raw::Layout {
        ::brook::raw::Layout::of_runs(12, &[(0, ::brook::raw::Format::F32, 3)])
    }
}

/// Calls the kernel `weigh`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn weigh(
    p: &::brook::Stream<Particle>,
    factor: f32,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__weigh_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(p.raw()),
            ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&factor)),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// Calls the reduce function `sum`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn sum(a: &::brook::Stream<f32>) -> ::brook::Result<f32> {
    let mut r: f32 = ::brook::raw::bytemuck::Zeroable::zeroed();
    ::brook::raw::reduce(
        &__sum_1::KERNEL,
        &[::brook::raw::Argument::Stream(a.raw()), ::brook::raw::Argument::Result],
        ::brook::raw::bytemuck::bytes_of_mut(&mut r),
    )?;
    ::core::result::Result::Ok(r)
}

/// Reduces blocks of the input into a stream, each of whose extents must divide the input's.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn sum_into(
    a: &::brook::Stream<f32>,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__sum_1::KERNEL,
        &[
            ::brook::raw::Argument::Stream(a.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `weigh` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn weigh(
        domain: ::brook::Domain,
        p: &::brook::Stream<super::Particle>,
        factor: f32,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__weigh_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(p.raw()),
                ::brook::raw::Argument::Constant(
                    ::brook::raw::bytemuck::bytes_of(&factor),
                ),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The reduce functions as values, for `Stream::scatter_op` and `Stream::gather_op`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod reducers {
    /// `sum` as a value.
    pub const sum: ::brook::Reducer<f32> = ::brook::Reducer::new(
        &super::__sum_1::KERNEL,
    );
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod weigh {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
    pub mod sum {
        pub const ROWS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const ROWS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

/// The host code, translated from C. It is as unsafe as C, and keeps C's habits.
#[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
#[allow(unsafe_code, missing_docs, static_mut_refs, dangerous_implicit_autorefs)]
#[allow(arithmetic_overflow, unconditional_panic, deref_nullptr, invalid_null_arguments)]
pub mod host {
    use ::brook::raw::host::{self as c, Array as _, Pointer as _};
    use ::core::{ffi::c_void, mem, ptr};
    unsafe extern "C" {
        fn puts(_: *mut i8) -> i32;
        fn printf(_: *mut i8, ...) -> i32;
    }
    pub const PLAIN: i32 = 0;
    pub const DOUBLED: i32 = 1;
    /// A point with a weight.
    #[derive(Clone, Copy)]
    #[repr(C)]
    pub struct Particle {
        pub place: ::brook::Float2,
        pub mass: f32,
    }
    impl Particle {
        pub fn layout() -> ::brook::raw::Layout {
            c::members(12, &[(0, c::Format::F32, 3)])
        }
    }
    #[derive(Clone, Copy)]
    #[repr(C)]
    pub struct Options {
        pub bits_1: [u8; 8],
        pub report: Option<unsafe extern "C" fn(*mut i8) -> i32>,
    }
    impl Options {
        pub const verbose: c::BitField = c::BitField {
            offset: 0,
            shift: 0,
            width: 1,
        };
    }
    static weigh: c::Kernel = c::Kernel::new(&super::__weigh_0::KERNEL);
    static sum: c::Kernel = c::Kernel::new(&super::__sum_1::KERNEL);
    pub static mut NAMES: [*mut i8; 2] = unsafe {
        [c::text(c"plain"), c::text(c"doubled")]
    };
    /// FNV-1a.
    pub unsafe extern "C" fn hash(mut text: *mut i8) -> u32 {
        let mut state: u32 = 0x811c9dc5;
        while *text != 0 {
            state = (state
                ^ *{
                    let old = text;
                    text = text.plus(1);
                    old
                } as u32)
                .wrapping_mul(16777619);
        }
        return state;
    }
    pub unsafe extern "C" fn factor(mode: u32) -> f32 {
        match mode as i32 {
            DOUBLED => {
                return 2.0;
            }
            _ => {
                return 1.0;
            }
        }
        0.0
    }
    pub unsafe extern "C" fn main(argc: i32, argv: *mut *mut i8) -> i32 {
        let options: Options = {
            let mut value: Options = mem::zeroed();
            Options::verbose.set(&raw mut value, (argc > 1) as u32 as u64);
            value.report = Some(puts);
            value
        };
        let mut data: [Particle; 8] = [mem::zeroed(); 8];
        let particles = c::Stream::new("host.br:32", Particle::layout(), &[8]);
        let masses = c::Stream::new("host.br:33", c::lanes(c::Format::F32, 1), &[8]);
        let mut total: f32 = 0.0;
        let mut i: i32 = 0;
        while i < 8 {
            'next: {
                if i % 4 == 3 {
                    break 'next;
                }
                (*(&raw mut data).at(i)).mass = (10 * (i / 4)) as f32 + 0.5;
            }
            i += 1;
        }
        'done: {
            if argc > 2 {
                break 'done;
            }
            particles.read("host.br:40", (&raw mut data).start(), Some(96));
            weigh
                .call(
                    "host.br:41",
                    &[
                        particles.argument(),
                        c::constant(factor(DOUBLED as u32)),
                        masses.argument(),
                    ],
                );
            total = sum
                .reduce(
                    "host.br:42",
                    &[
                        masses.domain("host.br:42", [0], [4]).argument(),
                        c::Argument::Result,
                    ],
                );
            if Options::verbose.get(&raw const options) as u32 as i32 != 0
                && *(*argv.plus(1)).plus(0) as i32 == b'v' as i32
            {
                options
                    .report
                    .expect(
                        "call through a null pointer",
                    )(*(&raw mut NAMES).at(DOUBLED));
            }
            printf(c::text(c"%g %u\n"), total as f64, hash(NAMES[0]));
        }
        return 0;
    }
}
/// Runs the C `main`, and exits with its status.
#[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
pub fn main() {
    unsafe { ::brook::raw::host::run(|argc, argv, _| { host::main(argc, argv.cast()) }) }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __weigh_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("weigh",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let p = run.input::<12>(0);
        let r = run.output::<4>(2);
        let factor = run.constant::<f32>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                r.set::<f32>(at, p.at(at).get::<f32>(8) * factor);
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __sum_1 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("sum", b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let a = run.folded::<4>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut r_0 = a.at(at).get::<f32>(0);
                let mut at = at;
                while let Some(next) = run.after(at) {
                    at = next;
                    (r_0,) = (r_0 + a.at(at).get::<f32>(0),);
                }
                r.set::<f32>(at, r_0);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let a = run.folded::<4>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut r_0 = a.load::<f32>(at, 0);
                    let mut at = at;
                    while let Some(next) = run.span_after(at) {
                        at = next;
                        (r_0,) = (r_0.add(a.load::<f32>(at, 0)),);
                    }
                    r.store::<f32>(at, r_0);
                }
            }
        }
    }
}
