//! Prints what kernels pass to `printf`, and reports their failed assertions.

use super::Engine;
use crate::Result;
use crate::backend::Storage;
use crate::error::fail;
use brook_kernel::ir::{Kernel, Message};
use std::ffi::{CString, c_char, c_int};
use std::io::Write;
use std::sync::Arc;

/// The most messages that one call prints.
const MOST_PRINTED: u32 = 10_000;

#[cfg_attr(all(windows, target_env = "msvc"), link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// How much of a call's log can matter.
pub(super) fn words_to_keep(kernel: &Kernel) -> u32 {
    let has = |assertion| kernel.messages.iter().any(|message| message.is_assertion == assertion);
    let longest = kernel.messages.iter().map(|message| message.words + 1).max().unwrap_or(1);
    // A failed assertion may come after any amount of printing.
    if has(true) && has(false) { u32::MAX } else { longest.saturating_mul(MOST_PRINTED + 1) }
}

impl Engine {
    pub(super) fn print_messages(&mut self, kernel: &Kernel, log: Storage) -> Result<()> {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&self.download_storage(Arc::new(log))?);
        let (mut rest, mut text, mut count, mut failed) = (&words[..], Vec::new(), 0, None);
        while let Some((&id, after)) = rest.split_first()
            && let Some(message) = kernel.messages.get(id as usize)
            && let Some((arguments, after)) = after.split_at_checked(message.words as usize)
        {
            rest = after;
            if message.is_assertion {
                failed = failed.or(Some(message));
            } else {
                count += 1;
                if count <= MOST_PRINTED {
                    format(message, arguments, &mut text);
                }
            }
        }
        // SAFETY: a null stream asks for every open stream to be flushed. This puts the kernel's
        // text after whatever translated C has printed.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        let mut out = std::io::stdout().lock();
        // Like `printf`, a call does not fail because nobody is listening.
        let _ = out.write_all(&text).and_then(|()| out.flush());
        if count > MOST_PRINTED {
            self.say_once(format!(
                "`{}` printed more than {MOST_PRINTED} messages in one call; the rest were dropped",
                kernel.name
            ));
        }
        match failed {
            Some(message) => {
                fail!(
                    Assertion,
                    "{}: assertion failed: {}",
                    kernel.place(message.location),
                    String::from_utf8_lossy(&message.text)
                )
            }
            None => Ok(()),
        }
    }
}

/// Appends a message with its conversions filled in.
fn format(message: &Message, arguments: &[u32], text: &mut Vec<u8>) {
    let mut arguments = arguments.iter().copied();
    let mut rest = &message.text[..];
    while let Some(at) = rest.iter().position(|&byte| byte == b'%') {
        text.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let (options, after) =
            rest.split_at(rest.iter().take_while(|byte| b"-+ #.0123456789".contains(byte)).count());
        let (sizes, after) =
            after.split_at(after.iter().take_while(|byte| b"hlL".contains(byte)).count());
        let Some((&conversion, after)) = after.split_first() else { break };
        rest = after;
        let narrowing =
            if sizes.iter().all(|&size| size == b'h') && sizes.len() <= 2 { sizes } else { b"" };
        let spec = |size: &[u8]| {
            CString::new([b"%", options, size, &[conversion]].concat()).unwrap_or_default()
        };
        match conversion {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'c' => {
                let spec = spec(if conversion == b'c' { b"" } else { narrowing });
                let value = arguments.next().unwrap_or(0) as c_int;
                // SAFETY: the format is one conversion that takes an `int`, and the size is the buffer's.
                append(text, |buffer| unsafe {
                    snprintf(buffer.as_mut_ptr().cast(), buffer.len(), spec.as_ptr(), value)
                });
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let parts = arguments.by_ref().take(if sizes.contains(&b'l') { 3 } else { 1 });
                let parts = parts.map(|bits| f64::from(f32::from_bits(bits)));
                let value =
                    parts.reduce(
                        |sum, part| if sum.is_finite() && part != 0.0 { sum + part } else { sum },
                    );
                // Back ends differ in the sign that they give a NaN.
                let value = value.filter(|value| !value.is_nan()).unwrap_or(f64::NAN);
                let spec = spec(b"");
                // SAFETY: the format is one conversion that takes a `double`, and the size is the buffer's.
                append(text, |buffer| unsafe {
                    snprintf(buffer.as_mut_ptr().cast(), buffer.len(), spec.as_ptr(), value)
                });
            }
            other => text.push(other),
        }
    }
    text.extend(rest);
}

fn append(text: &mut Vec<u8>, print: impl Fn(&mut [u8]) -> c_int) {
    let start = text.len();
    let len = usize::try_from(print(&mut [0])).unwrap_or(0);
    text.resize(start + len + 1, 0);
    print(&mut text[start..]);
    text.pop();
}
