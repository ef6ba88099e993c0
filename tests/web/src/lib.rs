//! What the browser's tests ask of a user's crate. Each function takes the name of a back end.
#![cfg(target_family = "wasm")]

use brook::{Context, ErrorKind, Options, Result, ScatterOp};
use kernels::asynchronous;
use wasm_bindgen::prelude::*;

mod kernels {
    brook::include_br!("kernels");
}

async fn start(back_end: &str) -> Result<Context> {
    Context::with_options_async(Options::default().on(back_end.parse()?)).await
}

fn checksum(values: &[i32]) -> i32 {
    values.iter().fold(0i32, |sum, &value| sum.wrapping_mul(31).wrapping_add(value))
}

/// The name of the device, and then a line for each kind of operation.
#[wasm_bindgen]
pub async fn results(back_end: String) -> Result<Vec<String>, JsError> {
    let (cx, shape) = (start(&back_end).await?, [301, 403]);
    let x =
        cx.stream_from(shape, &(1..=301 * 403).map(|it| it % 1009 + 1).collect::<Vec<i32>>())?;
    let (y, bodies, kept, bins) =
        (cx.stream(shape)?, cx.stream(shape)?, cx.stream(0)?, cx.stream(8)?);
    let mut lines = vec![cx.device_name().to_owned()];
    for _ in 0..40 {
        kernels::collatz(&x, &y)?;
    }
    for _ in 0..70 {
        kernels::blur(&y, &y)?;
        kernels::mix(3, &x, &y, &y)?;
    }
    cx.finish_async().await?;
    lines.push(format!("loop {}", checksum(&y.to_vec_async()?.await?)));
    lines.push(format!(
        "reductions {} {} {}",
        asynchronous::total(&x).await?,
        x.dot_async(&x).await?,
        y.max_position_async().await?
    ));
    kernels::weigh(&x, &bodies)?;
    lines.push(format!("struct {:?}", bodies.view([7..8, 9..10])?.to_vec_async()?.await?));
    asynchronous::keep_odd(&x, &kept).await?;
    lines.push(format!("pushed {} {}", kept.len(), checksum(&kept.to_vec_async()?.await?)));
    asynchronous::tally(&x, &bins).await?;
    bins.scatter_op_async(&x, &x, ScatterOp::Add).await?;
    lines.push(format!("scattered {:?}", bins.to_vec_async()?.await?));
    x.sort()?;
    lines.push(format!("sorted {}", checksum(&x.scan()?.to_vec_async()?.await?)));
    let doubles = cx.stream_from(2, &[1.0, 2.0])?;
    asynchronous::third(&doubles, &doubles).await?;
    lines.push(format!("doubles {:?}", doubles.sum_async().await?));
    let (small, said) = (cx.stream_from(2, &[1, 2])?, cx.stream(2)?);
    let failed = asynchronous::say(&small, &said).await.map_err(|error| error.kind());
    lines.push(format!("asserted {failed:?} {:?}", said.to_vec_async()?.await?));
    Ok(lines)
}

/// The message of each call that would block, and then what its stream still holds.
#[wasm_bindgen]
pub async fn refusals(back_end: String) -> Result<Vec<String>, JsError> {
    let cx = start(&back_end).await?;
    let x = cx.stream_from(3, &[1, 2, 3])?;
    let outcomes = [
        Context::new().map(drop),
        x.to_vec().map(drop),
        cx.finish(),
        x.sum().map(drop),
        kernels::total(&x).map(drop),
        kernels::keep_odd(&x, &x),
        x.to_vec_async()?.wait().map(drop),
    ];
    let refusals = outcomes
        .into_iter()
        .filter_map(Result::err)
        .filter(|it| it.kind() == ErrorKind::WouldBlock);
    Ok(refusals
        .map(|it| it.to_string())
        .chain([format!("{:?}", x.to_vec_async()?.await?)])
        .collect())
}

/// Draws floats on one canvas and bytes on another, and gives the bytes that were downloaded.
#[wasm_bindgen]
pub async fn draw(back_end: String, first: JsValue, second: JsValue) -> Result<u32, JsError> {
    let cx = start(&back_end).await?;
    let (floats, bytes) = (cx.stream([2, 3])?, cx.stream([3, 5])?);
    kernels::grey(&floats)?;
    kernels::bytes(&bytes)?;
    floats.draw(&first)?;
    bytes.draw(&second)?;
    Ok(cx.stats().downloaded_bytes as u32)
}
