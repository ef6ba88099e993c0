//! Prints what kernels pass to `printf`, and reports their failed assertions.

use super::Engine;
use crate::Result;
use crate::backend::Storage;
use crate::error::fail;
use crate::platform;
use crate::platform::printf::{Argument, append};
use brook_kernel::ir::{Kernel, Message};
use brook_kernel::printf::{Class, Conversion, Family, Piece, pieces};
use std::sync::Arc;

/// The most messages that one call prints.
const MOST_PRINTED: u32 = 10_000;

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
        if self.backend.reports() {
            platform::print(&text);
        }
        if count > MOST_PRINTED {
            self.warn_once(format!(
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
fn format(message: &Message, words: &[u32], text: &mut Vec<u8>) {
    let mut words = words.iter().copied();
    for piece in pieces(&message.text, Family::Print) {
        match piece {
            Piece::Text(plain) => text.extend(plain),
            Piece::Conversion(conversion) => match argument(&conversion, &mut words) {
                Some(value) => {
                    let length: &[u8] =
                        if matches!(value, Argument::Long(_)) { b"ll" } else { b"" };
                    // SAFETY: with no `*`, the conversion takes one number. Its letter has chosen
                    // the kind of `value`, and its length is that of `value`.
                    unsafe { append(text, &conversion.spelled(length, |_| 0), value) }
                }
                None => text.extend(conversion.text),
            },
        }
    }
}

/// Takes the number that `conversion` prints from the log.
fn argument(conversion: &Conversion, words: &mut impl Iterator<Item = u32>) -> Option<Argument> {
    match conversion.class()? {
        Class::Signed | Class::Unsigned if !conversion.length.is_empty() => {
            Some(Argument::Long(i64::from(words.next()?) | i64::from(words.next()?) << 32))
        }
        Class::Signed | Class::Unsigned | Class::Character => {
            Some(Argument::Int(words.next()?.cast_signed()))
        }
        Class::Floating => {
            let count = if conversion.length.is_empty() { 1 } else { 3 };
            Some(Argument::Double(sum_of_floats(words.take(count))))
        }
        _ => None,
    }
}

fn sum_of_floats(words: impl Iterator<Item = u32>) -> f64 {
    let parts = words.map(|bits| f64::from(f32::from_bits(bits)));
    let sum =
        parts.reduce(|sum, part| if sum.is_finite() && part != 0.0 { sum + part } else { sum });
    // Back ends differ in the sign that they give a NaN.
    sum.filter(|sum| !sum.is_nan()).unwrap_or(f64::NAN)
}
