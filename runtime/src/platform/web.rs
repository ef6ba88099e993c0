//! What a browser has in the place of threads and the standard streams.

use std::io::Result;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{console, js_sys};

#[wasm_bindgen]
extern "C" {
    // Both a page and a worker have it.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &js_sys::Function);
}

/// Lets the browser run, so that it can hear from the GPU.
pub(crate) async fn pause() {
    _ = JsFuture::from(js_sys::Promise::new(&mut |resolve, _| set_timeout(&resolve))).await;
}

/// Starts a task at once, and leaves the rest of it to the browser.
pub(crate) fn run_in_background<F: Future<Output = ()> + 'static>(
    _: &str,
    task: impl FnOnce() -> F,
) -> Result<()> {
    settle(task(), drop);
    Ok(())
}

/// Gives the result of a future that is ready. That of any other goes to `later`.
pub(crate) fn settle<T>(
    future: impl Future<Output = T> + 'static,
    later: impl FnOnce(T) + 'static,
) -> Option<T> {
    let mut future = Box::pin(future);
    if let Poll::Ready(result) = Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()))
    {
        return Some(result);
    }
    spawn_local(async { later(future.await) });
    None
}

/// The one stack that there is has the size that the linker gave it.
pub(crate) fn with_deep_stack<T>(job: impl FnOnce() -> T) -> Result<std::thread::Result<T>> {
    Ok(Ok(job()))
}

pub(crate) fn print(text: &[u8]) {
    console::log_1(&String::from_utf8_lossy(text).trim_end_matches('\n').into());
}

pub(crate) fn print_error(text: &str) {
    console::warn_1(&text.trim_end().into());
}

/// A page does not exit.
pub(crate) fn at_exit(_: extern "C" fn()) {}
