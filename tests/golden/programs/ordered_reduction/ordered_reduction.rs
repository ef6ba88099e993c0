// Written by brcc-rs. Change the .br source, not this file.

/// Composes maps `x * scale + offset`. Their order matters, so the reduction must keep it.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn compose(
    map: &::brook::Stream<::brook::Float2>,
) -> ::brook::Result<::brook::Float2> {
    let mut whole: ::brook::Float2 = ::brook::raw::bytemuck::Zeroable::zeroed();
    ::brook::raw::reduce(
        &__compose_0::KERNEL,
        &[::brook::raw::Argument::Stream(map.raw()), ::brook::raw::Argument::Result],
        ::brook::raw::bytemuck::bytes_of_mut(&mut whole),
    )?;
    ::core::result::Result::Ok(whole)
}

/// Composes maps `x * scale + offset`. Their order matters, so the reduction must keep it.
///
/// Reduces blocks of the input into a stream, each of whose extents must divide the input's.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn compose_into(
    map: &::brook::Stream<::brook::Float2>,
    whole: &::brook::Stream<::brook::Float2>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__compose_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(map.raw()),
            ::brook::raw::Argument::Stream(whole.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `compose` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn compose(
        map: &::brook::Stream<::brook::Float2>,
    ) -> ::brook::Result<::brook::Float2> {
        let mut whole: ::brook::Float2 = ::brook::raw::bytemuck::Zeroable::zeroed();
        ::brook::raw::reduce_async(
                &super::__compose_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(map.raw()),
                    ::brook::raw::Argument::Result,
                ],
                ::brook::raw::bytemuck::bytes_of_mut(&mut whole),
            )
            .await?;
        ::core::result::Result::Ok(whole)
    }
    /// Reduces into a stream with `compose`, likewise.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn compose_into(
        map: &::brook::Stream<::brook::Float2>,
        whole: &::brook::Stream<::brook::Float2>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__compose_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(map.raw()),
                    ::brook::raw::Argument::Stream(whole.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The reduce functions as values, for `Stream::scatter_op` and `Stream::gather_op`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod reducers {
    /// `compose` as a value.
    pub const compose: ::brook::Reducer<::brook::Float2> = ::brook::Reducer::new(
        &super::__compose_0::KERNEL,
    );
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod compose {
        pub const ROWS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const ROWS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
        pub const COLUMNS_FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __compose_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("compose",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let map = run.folded::<8>(0);
        let whole = run.output::<8>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut whole_0 = map.at(at).get::<f32>(0);
                let mut whole_1 = map.at(at).get::<f32>(4);
                let mut at = at;
                while let Some(next) = run.after(at) {
                    at = next;
                    let t = map.at(at).get::<f32>(0);
                    (whole_0, whole_1,) = (whole_0 * t, float::mul_add(whole_1, t, map.at(at).get::<f32>(4)),);
                }
                let mut record = Record::ZERO;
                record.set::<f32>(0, whole_0);
                record.set::<f32>(4, whole_1);
                whole.put(at, record);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let map = run.folded::<8>(0);
        let whole = run.output::<8>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut whole_0 = map.load::<f32>(at, 0);
                    let mut whole_1 = map.load::<f32>(at, 4);
                    let mut at = at;
                    while let Some(next) = run.span_after(at) {
                        at = next;
                        let t = map.load::<f32>(at, 0);
                        (whole_0, whole_1,) = (whole_0.mul(t), whole_1.mul_add(t, map.load::<f32>(at,
                            4)),);
                    }
                    for lane in 0..WIDTH {
                        let mut record = Record::ZERO;
                        record.set::<f32>(0, whole_0.lane(lane));
                        record.set::<f32>(4, whole_1.lane(lane));
                        whole.put(at.lane(lane), record);
                    }
                }
            }
        }
    }
}
