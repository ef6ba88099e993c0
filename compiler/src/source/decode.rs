//! Turns the bytes of a file, however an editor saved them, into text.

use encoding_rs::{Encoding, UTF_8};

/// A byte that is not UTF-8 becomes the private-use character this far above its value, so that
/// a string literal can give the same byte back.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

/// The text in `bytes`, without a byte order mark or final Ctrl-Z, and with `\n` ending each line.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark_length..];
    let text = if encoding == UTF_8 {
        from_utf8(bytes).into()
    } else {
        // Half a UTF-16 unit at the end is a newline or Ctrl-Z that another tool appended.
        encoding.decode_without_bom_handling(bytes.as_chunks::<2>().0.as_flattened()).0
    };
    let text = text.trim_end().strip_suffix('\x1a').map_or(&*text, |t| t.trim_end_matches('\x1a'));
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The byte that `character` stands for, if [`decode`] made it from one that was not UTF-8.
pub fn raw_byte(character: char) -> Option<u8> {
    let value = (character as u32).checked_sub(RAW_BYTE_BASE)?;
    u8::try_from(value).ok().filter(|byte| !byte.is_ascii())
}

/// `text` for people to read: stray bytes are taken as Latin-1.
pub fn readable(text: &str) -> String {
    text.chars().map(|character| raw_byte(character).map_or(character, char::from)).collect()
}

/// Keeps the bytes that are not UTF-8, which a library's decoder would replace.
fn from_utf8(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(RAW_BYTE_BASE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{feff}é\r\nb\r\n".encode_utf16().flat_map(order).collect()
        };
        let saved = [
            "é\nb\n".into(),
            "é\rb\r".into(),
            "\u{feff}é\r\nb\r\n\x1a".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            [utf16(u16::to_le_bytes), vec![0x1a]].concat(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "é\nb\n");
        }
    }

    #[test]
    fn a_stray_byte_is_kept() {
        let text = decode(b"caf\xe9");
        assert_eq!(text.chars().last().and_then(raw_byte), Some(0xE9));
        assert_eq!(readable(&text), "café");
    }
}
