//! The standard streams and the end of the process.

use std::io::Write;

/// Writes to standard output, after whatever translated C has printed.
pub(crate) fn print(text: &[u8]) {
    // SAFETY: a null stream asks for every open stream to be flushed.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    let mut out = std::io::stdout().lock();
    // Like `printf`, a call does not fail because nobody is listening.
    let _ = out.write_all(text).and_then(|()| out.flush());
}

/// Writes to standard error. If that is closed, it is no reason to fail a call.
pub(crate) fn print_error(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Has a function called when the process exits.
pub(crate) fn at_exit(callback: extern "C" fn()) {
    // SAFETY: the callback is a plain function that lives as long as the process.
    unsafe { libc::atexit(callback) };
}
