//! The values of number, character and string literals.

use crate::diagnostics::{Diagnostic, Diagnostics, codes::syntax as codes};
use crate::source::{Span, raw_byte};
use crate::syntax::{FloatLiteral, FloatSuffix, IntLiteral};

/// The value of a number token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(IntLiteral),
    Float(FloatLiteral),
}

/// Reads the number `text`, or reports why it is none.
pub fn number(text: &str, span: Span, diagnostics: &mut Diagnostics) -> Option<Number> {
    let lower = text.to_ascii_lowercase();
    let value = match lower.strip_prefix("0x") {
        Some(digits) if digits.contains(['.', 'p']) => hex_float(digits).map(Number::Float),
        Some(digits) => integer(digits, 16).map(Number::Int),
        None if lower.starts_with("0b") => integer(&lower[2..], 2).map(Number::Int),
        None if lower.contains(['.', 'e']) => decimal_float(&lower).map(Number::Float),
        None if lower.starts_with('0') => octal(&lower, span, diagnostics).map(Number::Int),
        None => integer(&lower, 10).map(Number::Int),
    };
    let error = |reason| {
        let title = format!("`{text}` is not a valid number");
        diagnostics.report(Diagnostic::new(codes::BAD_LITERAL, span, title).label(reason));
    };
    value.map_err(error).ok()
}

fn integer(text: &str, radix: u32) -> Result<IntLiteral, &'static str> {
    let (digits, suffix) =
        text.split_at(text.find(|c: char| !c.is_digit(radix)).unwrap_or(text.len()));
    let (is_unsigned, longs) = match suffix {
        _ if digits.is_empty() => return Err("it has no digits"),
        "" | "l" | "ll" => (false, suffix.len() as u8),
        "u" | "ul" | "lu" | "ull" | "llu" => (true, suffix.len() as u8 - 1),
        "f" => return Err("a float needs a point, as in `1.0f`"),
        _ => return Err("an integer may end only in `u`, `l` or `ll`"),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|_| "it needs more than 64 bits")?;
    Ok(IntLiteral { value, is_decimal: radix == 10, is_unsigned, longs })
}

fn octal(
    text: &str,
    span: Span,
    diagnostics: &mut Diagnostics,
) -> Result<IntLiteral, &'static str> {
    let (digits, suffix) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let Some(end) = digits.find(['8', '9']) else { return integer(text, 8) };
    let literal = integer(&[&digits[..end], suffix].concat(), 8)?;
    let title = format!("`{text}` is octal, so it ends before its `{}`", &digits[end..=end]);
    let warning = Diagnostic::new(codes::OCTAL_DIGIT, span, title)
        .label(format!("this is {}", literal.value))
        .hint("for a decimal number, remove the leading zero");
    diagnostics.report(warning);
    Ok(literal)
}

fn split_float_suffix(text: &str) -> (&str, FloatSuffix) {
    match (text.strip_suffix('f'), text.strip_suffix('l')) {
        (Some(digits), _) => (digits, FloatSuffix::Float),
        (_, Some(digits)) => (digits, FloatSuffix::Long),
        _ => (text, FloatSuffix::None),
    }
}

fn decimal_float(text: &str) -> Result<FloatLiteral, &'static str> {
    let (digits, suffix) = split_float_suffix(text);
    match (digits.parse(), digits.parse()) {
        (Ok(double), Ok(single)) => Ok(FloatLiteral { double, single, suffix }),
        _ => Err("a float looks like `1.5`, `1.5f` or `2e-3`"),
    }
}

fn hex_float(text: &str) -> Result<FloatLiteral, &'static str> {
    const FORM: &str = "a hexadecimal float looks like `0x1.8p3`";
    let (digits, suffix) = split_float_suffix(text);
    let (mantissa, exponent) = digits.split_once('p').ok_or(FORM)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return Err(FORM);
    }
    let exponent = exponent.parse::<i32>().map_err(|_| FORM)?;
    let mut exponent = i64::from(exponent) - 4 * fraction.len() as i64;
    let mut bits = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16).ok_or(FORM)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Digits past these only decide which way a tie rounds.
            bits |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // In two steps, because a denormal's power of two is itself out of range.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let scale = |value: f64| value * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    let single = scale(f64::from(bits as f32)) as f32;
    Ok(FloatLiteral { double: scale(bits as f64), single, suffix })
}

/// The `int` that the character literal `text` stands for.
pub fn character(text: &str, span: Span, diagnostics: &mut Diagnostics) -> Option<i32> {
    match bytes(text, span, diagnostics)?[..] {
        [byte] => Some(i32::from(byte as i8)),
        ref several @ [_, _, ..] if several.len() <= 4 => {
            Some(several.iter().fold(0, |value, &byte| value << 8 | i32::from(byte)))
        }
        _ => {
            let error = Diagnostic::new(codes::BAD_LITERAL, span, "this is not one character");
            diagnostics.report(error.hint("a string goes in double quotes"));
            None
        }
    }
}

/// The bytes between the quotes of the string or character literal `text`.
pub fn bytes(text: &str, span: Span, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let error = |title| diagnostics.report(Diagnostic::new(codes::BAD_LITERAL, span, title));
    unescape(text).map_err(error).ok()
}

fn unescape(text: &str) -> Result<Vec<u8>, &'static str> {
    if text.starts_with('L') {
        return Err("wide characters and strings are not supported");
    }
    let mut characters = text[1..text.len() - 1].chars().peekable();
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(mut character) = characters.next() {
        if character == '\\' {
            let is_octal = characters.peek().is_some_and(|next| next.is_digit(8));
            let escape = if is_octal { '0' } else { characters.next().unwrap_or('\\') };
            let mut digits = |radix: u32, most: usize| {
                let digits = std::iter::from_fn(|| characters.next_if(|c| c.is_digit(radix)));
                u32::from_str_radix(&digits.take(most).collect::<String>(), radix).ok()
            };
            character = match escape {
                '0' | 'x' => {
                    let value = if is_octal { digits(8, 3) } else { digits(16, usize::MAX) };
                    let byte = value.and_then(|value| u8::try_from(value).ok());
                    bytes.push(byte.ok_or("an escape in this literal is not a byte")?);
                    continue;
                }
                'u' | 'U' => digits(16, if escape == 'u' { 4 } else { 8 })
                    .and_then(char::from_u32)
                    .ok_or("an escape in this literal is not a Unicode character")?,
                'a' => '\x07',
                'b' => '\x08',
                'e' => '\x1b',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0b',
                other => other,
            };
        }
        match raw_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<f64> {
        number(text, Span::default(), &mut Diagnostics::default()).map(|number| match number {
            Number::Int(literal) => literal.value as f64,
            Number::Float(literal) => literal.double,
        })
    }

    #[test]
    fn numbers() {
        let valid = [
            ("0", 0.0),
            ("017", 15.0),
            ("0b101u", 5.0),
            ("0179", 15.0),
            ("0x1eUL", 30.0),
            ("1.f", 1.0),
            ("09.5", 9.5),
            (".5E1", 5.0),
            ("0x1.8p3f", 12.0),
            ("0x1p-1074", 5e-324),
        ];
        for (text, expected) in valid {
            assert_eq!(value(text), Some(expected), "{text}");
        }
        for text in ["0x", "1f", "1e", "1.2.3", "12abc", "18446744073709551616", "0x1.8", "0x.p1"] {
            assert_eq!(value(text), None, "{text}");
        }
    }

    #[test]
    fn escapes() {
        assert_eq!(unescape(r#""a\n\0\1012\x41\u00e9\"""#).unwrap(), b"a\n\0A2A\xc3\xa9\"");
        assert!(unescape(r#""\x100""#).is_err());
        assert_eq!(character(r"'\377'", Span::default(), &mut Diagnostics::default()), Some(-1));
    }
}
