//! The types of values.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TyKind {
    /// `true` or `false`.
    Bool,
    /// An integer in two's complement.
    Signed,
    /// An integer that is not negative.
    Unsigned,
    /// An IEEE float.
    Float,
}

/// The type of a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ty {
    /// What its bits mean.
    pub kind: TyKind,
    /// How many bits a scalar has.
    pub bits: u8,
    /// Whether it holds a scalar for each of several elements. Only in the [lane form](super::lanes).
    pub has_lanes: bool,
}

impl Ty {
    /// A truth.
    pub const BOOL: Ty = Ty::new(TyKind::Bool, 1);
    /// `int`, and the promoted byte and short types.
    pub const I32: Ty = Ty::new(TyKind::Signed, 32);
    /// `uint`.
    pub const U32: Ty = Ty::new(TyKind::Unsigned, 32);
    /// `long`.
    pub const I64: Ty = Ty::new(TyKind::Signed, 64);
    /// `ulong`.
    pub const U64: Ty = Ty::new(TyKind::Unsigned, 64);
    /// `float`, `half` and the fixed-point types.
    pub const F32: Ty = Ty::new(TyKind::Float, 32);
    /// `double`.
    pub const F64: Ty = Ty::new(TyKind::Float, 64);

    /// Every scalar type, with the name that Rust and WGSL both give it.
    pub const ALL: [(Ty, &'static str); 7] = [
        (Ty::BOOL, "bool"),
        (Ty::I32, "i32"),
        (Ty::U32, "u32"),
        (Ty::I64, "i64"),
        (Ty::U64, "u64"),
        (Ty::F32, "f32"),
        (Ty::F64, "f64"),
    ];

    const fn new(kind: TyKind, bits: u8) -> Ty {
        Ty { kind, bits, has_lanes: false }
    }

    /// Whether it is `true` or `false`.
    pub fn is_bool(self) -> bool {
        self.kind == TyKind::Bool
    }

    /// Whether it is a float of any width.
    pub fn is_float(self) -> bool {
        self.kind == TyKind::Float
    }

    /// Whether it is a signed or an unsigned integer.
    pub fn is_integer(self) -> bool {
        matches!(self.kind, TyKind::Signed | TyKind::Unsigned)
    }

    /// Whether it is an integer of 64 bits.
    pub fn is_long(self) -> bool {
        self.is_integer() && self.bits == 64
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let least = if self.kind == TyKind::Signed { -1 << (self.bits - 1) } else { 0 };
        least..=least + (1 << self.bits) - 1
    }

    /// The 32-bit words that a scalar takes in a device's memory.
    pub fn words(self) -> u32 {
        u32::from(self.bits).div_ceil(32)
    }

    /// The type of one lane.
    pub fn scalar(self) -> Ty {
        self.with_lanes(false)
    }

    /// The same scalar, with lanes or without.
    pub fn with_lanes(self, has_lanes: bool) -> Ty {
        Ty { has_lanes, ..self }
    }

    /// The name of its scalar.
    pub fn name(self) -> &'static str {
        Ty::ALL.iter().find(|(ty, _)| *ty == self.scalar()).map_or("unknown", |(_, name)| name)
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.name(), if self.has_lanes { " lanes" } else { "" })
    }
}
