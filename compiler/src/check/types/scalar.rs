//! The arithmetic types, and C's rules for mixing them.

use crate::syntax;
use crate::target::Target;

/// An arithmetic type. Types that C keeps apart but stores alike are one here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    /// Signed.
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    /// An enum without negative values. As in gcc it is a `uint` to host code; to a kernel, a
    /// stream and Rust it is an `int`.
    Enum,
    /// 64 bits.
    Long,
    ULong,
    /// 16 bits in memory, and a `float` in any computation.
    Half,
    Float,
    /// `long double` too.
    Double,
    /// An unsigned byte to host code, a float in 0..1 to a kernel.
    Fixed,
    /// As `Fixed`, in 16 bits.
    ShortFixed,
}

impl Scalar {
    /// What a type's name means on a target.
    pub fn written(written: syntax::Scalar, target: Target) -> Self {
        use syntax::Scalar as Written;
        match written {
            Written::Bool => Self::Bool,
            Written::Char => Self::Char,
            Written::UChar => Self::UChar,
            Written::Short => Self::Short,
            Written::UShort => Self::UShort,
            Written::Int => Self::Int,
            Written::UInt => Self::UInt,
            Written::Long => Self::signed(target.long_bytes),
            Written::ULong => Self::unsigned(target.long_bytes),
            Written::LongLong => Self::Long,
            Written::ULongLong => Self::ULong,
            Written::Half => Self::Half,
            Written::Float => Self::Float,
            Written::Double | Written::LongDouble => Self::Double,
            Written::Fixed => Self::Fixed,
            Written::ShortFixed => Self::ShortFixed,
        }
    }

    /// The integer of 4 or 8 bytes.
    pub fn signed(bytes: u64) -> Self {
        if bytes == 4 { Self::Int } else { Self::Long }
    }

    /// Likewise.
    pub fn unsigned(bytes: u64) -> Self {
        if bytes == 4 { Self::UInt } else { Self::ULong }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Enum => "enum",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
            Self::Fixed => "fixed",
            Self::ShortFixed => "shortfixed",
        }
    }

    /// The size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::UChar | Self::Fixed => 1,
            Self::Short | Self::UShort | Self::ShortFixed | Self::Half => 2,
            Self::Int | Self::UInt | Self::Enum | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    /// Whether it is `half`, `float` or `double`.
    pub fn is_floating(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether it is an integer type with negative values.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// Whether it is an integer of 64 bits.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Long | Self::ULong)
    }

    /// Whether a stream can hold it.
    pub fn is_element(self) -> bool {
        self != Self::Bool
    }

    /// The type after C's integer promotions, as host code sees it.
    pub fn promoted(self) -> Scalar {
        match self {
            Self::Enum => Self::UInt,
            Self::Half => Self::Float,
            _ if self.size() < 4 => Self::Int,
            _ => self,
        }
    }

    /// The type in which host code combines two values: C's usual arithmetic conversions.
    pub fn common(self, other: Scalar) -> Scalar {
        [Self::Double, Self::Float, Self::ULong, Self::Long, Self::UInt]
            .into_iter()
            .find(|&wider| self.promoted() == wider || other.promoted() == wider)
            .unwrap_or(Self::Int)
    }

    /// `value` brought into the range of this integer type, as a C conversion does.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - 8 * self.size() as u32;
        match self {
            Self::Bool => i128::from(value != 0),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u128) << unused >> unused) as i128,
        }
    }
}
