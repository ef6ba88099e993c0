//! Turns the bytes of a file, however an editor saved them, into text.

/// A byte that is not UTF-8 becomes the private-use character this far above its value, so that
/// a string literal can give the same byte back.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

/// The text in `bytes`, without a byte order mark or final Ctrl-Z, and with `\n` ending each line.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => from_utf8(rest),
        _ => from_utf8(bytes),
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

fn from_utf8(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(RAW_BYTE_BASE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units)
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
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
