// Written by brcc-rs. Change the .br source, not this file.

/// Calls the reduce function `sum`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn sum(v: &::brook::Stream<f32>) -> ::brook::Result<f32> {
    let mut total: f32 = ::brook::raw::bytemuck::Zeroable::zeroed();
    ::brook::raw::reduce(
        &__sum_0::KERNEL,
        &[::brook::raw::Argument::Stream(v.raw()), ::brook::raw::Argument::Result],
        ::brook::raw::bytemuck::bytes_of_mut(&mut total),
    )?;
    ::core::result::Result::Ok(total)
}

/// Reduces blocks of the input into a stream, each of whose extents must divide the input's.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn sum_into(
    v: &::brook::Stream<f32>,
    total: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__sum_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(v.raw()),
            ::brook::raw::Argument::Stream(total.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `sum` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn sum(v: &::brook::Stream<f32>) -> ::brook::Result<f32> {
        let mut total: f32 = ::brook::raw::bytemuck::Zeroable::zeroed();
        ::brook::raw::reduce_async(
                &super::__sum_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(v.raw()),
                    ::brook::raw::Argument::Result,
                ],
                ::brook::raw::bytemuck::bytes_of_mut(&mut total),
            )
            .await?;
        ::core::result::Result::Ok(total)
    }
    /// Reduces into a stream with `sum`, likewise.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn sum_into(
        v: &::brook::Stream<f32>,
        total: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__sum_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(v.raw()),
                    ::brook::raw::Argument::Stream(total.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The reduce functions as values, for `Stream::scatter_op` and `Stream::gather_op`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod reducers {
    /// `sum` as a value.
    pub const sum: ::brook::Reducer<f32> = ::brook::Reducer::new(
        &super::__sum_0::KERNEL,
    );
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod sum {
        pub const ROWS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const ROWS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __sum_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("sum", b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let v = run.folded::<4>(0);
        let total = run.output::<4>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut total_0 = v.at(at).get::<f32>(0);
                let mut at = at;
                while let Some(next) = run.after(at) {
                    at = next;
                    (total_0,) = (total_0 + v.at(at).get::<f32>(0),);
                }
                total.set::<f32>(at, total_0);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let v = run.folded::<4>(0);
        let total = run.output::<4>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut total_0 = v.load::<f32>(at, 0);
                    let mut at = at;
                    while let Some(next) = run.span_after(at) {
                        at = next;
                        (total_0,) = (total_0.add(v.load::<f32>(at, 0)),);
                    }
                    total.store::<f32>(at, total_0);
                }
            }
        }
    }
}
