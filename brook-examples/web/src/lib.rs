//! Draws a picture with a kernel, and reads one value back.
#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::*;

mod kernels {
    brook::include_br!("kernels");
}

/// Fills a canvas, and says where that was done.
#[wasm_bindgen]
pub async fn paint(canvas: JsValue) -> Result<String, JsError> {
    let cx = brook::Context::new_async().await?;
    let picture = cx.stream::<brook::Float3>([256, 256])?;
    kernels::rings(&picture)?;
    picture.draw(&canvas)?;
    let most = kernels::asynchronous::brightest(&picture).await?;
    Ok(format!("{} drew it, with a red of up to {:.1}", cx.device_name(), most.x))
}
