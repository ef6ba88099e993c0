//! Reads the formats of `printf` and `scanf`, for the compiler's checks and the runtime's output.

/// The two families of functions, whose formats differ a little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// `printf` and its kin.
    Print,
    /// `scanf` and its kin.
    Scan,
}

/// A part of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'f> {
    /// Bytes that stand for themselves. `%%` is the text `%`.
    Text(&'f [u8]),
    /// What a `%` starts.
    Conversion(Conversion<'f>),
}

/// One `%` of a format, such as `%-8.3lf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion<'f> {
    /// All of it, as it is written.
    pub text: &'f [u8],
    /// Such as `-` or `0`.
    pub flags: &'f [u8],
    /// The least width, or for `scanf` the greatest.
    pub width: Option<Amount>,
    /// What follows the `.`.
    pub precision: Option<Amount>,
    /// Such as `l` or `hh`.
    pub length: &'f [u8],
    /// Such as `d`. It is 0 if the format ends too soon.
    pub letter: u8,
    /// The index of its argument among those after the format, if it takes one.
    pub argument: Option<usize>,
    /// Whether it says which argument it takes, as `%2$d` does.
    pub is_numbered: bool,
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// Given in digits.
    Written(i32),
    /// `*`: the `int` argument of this index.
    Argument(usize),
}

/// What a conversion's letter asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// `d` and `i`.
    Signed,
    /// `u`, `o`, `x` and `X`.
    Unsigned,
    /// `c`.
    Character,
    /// `f`, `e`, `g`, `a` and their capitals.
    Floating,
    /// `s`, and the `[` of `scanf`.
    String,
    /// `p`.
    Pointer,
    /// `n`.
    Count,
    /// glibc's `m`, the text of `errno`.
    Error,
}

impl Conversion<'_> {
    /// `None` for a letter that C does not know.
    pub fn class(&self) -> Option<Class> {
        Some(match self.letter {
            b'd' | b'i' => Class::Signed,
            b'u' | b'o' | b'x' | b'X' => Class::Unsigned,
            b'c' => Class::Character,
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => Class::Floating,
            b's' | b'[' => Class::String,
            b'p' => Class::Pointer,
            b'n' => Class::Count,
            b'm' => Class::Error,
            _ => return None,
        })
    }

    /// The bytes of the integer that its length names on this machine.
    pub fn integer_size(&self) -> usize {
        match self.length {
            b"hh" => 1,
            b"h" => 2,
            b"" => 4,
            b"l" => size_of::<std::ffi::c_long>(),
            b"z" | b"t" => size_of::<usize>(),
            _ => 8,
        }
    }

    /// The indices of the arguments that its width and precision take.
    pub fn amount_arguments(&self) -> impl Iterator<Item = usize> + use<> {
        [self.width, self.precision].into_iter().filter_map(|amount| match amount? {
            Amount::Argument(index) => Some(index),
            Amount::Written(_) => None,
        })
    }

    /// The conversion as a format of its own with another `length`, and a number for each `*`.
    pub fn spelled(&self, length: &[u8], argument: impl Fn(usize) -> i32) -> Vec<u8> {
        let [width, precision] = self.amounts(argument);
        let width = width.filter(|&width| width != 0).map(|width| width.to_string());
        // A negative precision is as if there were none.
        let precision = precision.filter(|&digits| digits >= 0).map(|digits| format!(".{digits}"));
        let amounts: String = width.into_iter().chain(precision).collect();
        [b"%", self.flags, amounts.as_bytes(), length, &[self.letter]].concat()
    }

    /// The width and the precision, given the value of each `int` argument.
    pub fn amounts(&self, argument: impl Fn(usize) -> i32) -> [Option<i32>; 2] {
        let value = |amount| match amount {
            Amount::Written(value) => value,
            Amount::Argument(index) => argument(index),
        };
        [self.width.map(value), self.precision.map(value)]
    }
}

/// The pieces of `format`, which ends at its first zero byte.
pub fn pieces(format: &[u8], family: Family) -> impl Iterator<Item = Piece<'_>> {
    let rest = format.split(|&byte| byte == 0).next().unwrap_or_default();
    Reader { rest, family, next_argument: 0 }
}

/// The conversions of `format`.
pub fn conversions(format: &[u8], family: Family) -> impl Iterator<Item = Conversion<'_>> {
    pieces(format, family).filter_map(|piece| match piece {
        Piece::Conversion(conversion) => Some(conversion),
        Piece::Text(_) => None,
    })
}

struct Reader<'f> {
    rest: &'f [u8],
    family: Family,
    next_argument: usize,
}

impl<'f> Iterator for Reader<'f> {
    type Item = Piece<'f>;

    fn next(&mut self) -> Option<Piece<'f>> {
        if *self.rest.first()? != b'%' {
            return Some(Piece::Text(self.take_while(|byte| byte != b'%')));
        }
        let conversion = self.conversion();
        Some(if conversion.letter == b'%' {
            Piece::Text(b"%")
        } else {
            Piece::Conversion(conversion)
        })
    }
}

impl<'f> Reader<'f> {
    fn conversion(&mut self) -> Conversion<'f> {
        let start = self.rest;
        self.skip(b'%');
        let position = self.position();
        let flags = self.take_any(if self.family == Family::Print { b"-+ #0'" } else { b"*'" });
        let width = self.amount();
        let precision = self.skip(b'.').then(|| self.amount().unwrap_or(Amount::Written(0)));
        let length =
            self.take_any(if self.family == Family::Print { b"hlLjztq" } else { b"hlLjztqm" });
        let letter = self.letter();
        let takes_argument = !flags.contains(&b'*') && !b"%m".contains(&letter);
        let argument = takes_argument.then(|| self.argument(position));
        let (text, is_numbered) = (&start[..start.len() - self.rest.len()], position.is_some());
        Conversion { text, flags, width, precision, length, letter, argument, is_numbered }
    }

    /// The index that `2$` gives.
    fn position(&mut self) -> Option<usize> {
        let start = self.rest;
        let position = self.number().filter(|&number| number > 0 && self.skip(b'$'));
        if position.is_none() {
            self.rest = start;
        }
        position.map(|number| number as usize - 1)
    }

    fn amount(&mut self) -> Option<Amount> {
        if !self.skip(b'*') {
            return self.number().map(Amount::Written);
        }
        let position = self.position();
        Some(Amount::Argument(self.argument(position)))
    }

    fn argument(&mut self, position: Option<usize>) -> usize {
        position.unwrap_or_else(|| {
            self.next_argument += 1;
            self.next_argument - 1
        })
    }

    /// The letter, with the set that follows a `[`. A `]` at the start of a set is a member of it.
    fn letter(&mut self) -> u8 {
        let letter = self.rest.split_off_first().copied().unwrap_or(0);
        if letter != b'[' {
            return letter;
        }
        self.skip(b'^');
        self.skip(b']');
        self.take_while(|byte| byte != b']');
        if self.skip(b']') && self.family == Family::Scan { letter } else { 0 }
    }

    fn number(&mut self) -> Option<i32> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let digits = digits.iter().map(|digit| i32::from(digit - b'0'));
        digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    fn take_any(&mut self, of: &[u8]) -> &'f [u8] {
        self.take_while(|byte| of.contains(&byte))
    }

    fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'f [u8] {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.iter().take_while(|&&byte| belongs(byte)).count());
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(format: &str, family: Family) -> Vec<(char, Option<usize>)> {
        conversions(format.as_bytes(), family).map(|it| (it.letter.into(), it.argument)).collect()
    }

    #[test]
    fn arguments_are_counted_as_c_counts_them() {
        let printed = arguments("%% %*.*f %m %s\0%d", Family::Print);
        assert_eq!(printed, [('f', Some(2)), ('m', None), ('s', Some(3))]);
        assert_eq!(arguments("%2$s %1$05d", Family::Print), [('s', Some(1)), ('d', Some(0))]);
        let scanned = arguments("%*d %9[^]%] %ms %", Family::Scan);
        assert_eq!(scanned, [('d', None), ('[', Some(0)), ('s', Some(1)), ('\0', Some(2))]);
    }

    #[test]
    fn a_conversion_is_spelled_with_its_amounts() {
        let conversion = conversions(b"%+0*.*Lf", Family::Print).next().unwrap();
        assert_eq!(conversion.spelled(b"", |index| [8, 3][index]), b"%+08.3f");
        assert_eq!(conversion.spelled(b"l", |index| [-8, -3][index]), b"%+0-8lf");
    }
}
