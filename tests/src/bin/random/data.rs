//! The contents of streams, as numbers and as bytes.

use brook_kernel::ir::{Const, Format, Layout};

use crate::generate::Random;

/// What is known of some values, from most to least. On one device, those of every grade have the
/// same bits with optimisation on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// They have the model's bits. Floats are multiples of 1/4 up to 256.
    Tame,
    /// They have the model's bits. Floats may be rounded, huge, infinite or NaN.
    Wild,
    /// They are near the model's.
    Near,
    /// They are some of the model's, in order.
    Subset,
    /// The model cannot tell what they are.
    Open,
}

impl Grade {
    /// Integers are never wild.
    pub fn widest_exact(layout: &Layout) -> Grade {
        let has_floats = layout.leaves.iter().any(|leaf| leaf.format.ty().is_float());
        if has_floats { Grade::Wild } else { Grade::Tame }
    }
}

/// Floats at which some operation changes its behaviour. Each comes with either sign.
#[rustfmt::skip]
const SPECIAL_FLOATS: &[f32] = &[
    0.0, 0.0, f32::INFINITY, f32::INFINITY, f32::NAN, f32::NAN, f32::MAX, 2e38, 1e38, 6.3e29, 1e20,
    4294967296.0, 4294967040.0, 2147483648.0, 2147483520.0, 16777218.0, 16777216.0, 16777215.0,
    12582912.0, 8388607.5, 2.5, 1.0, 0.75, 0.5, 0.49999997, 3e-6, 1e-8,
];

/// The leaves of so many random elements.
pub fn draw(layout: &Layout, count: usize, grade: Grade, random: &mut Random) -> Vec<Const> {
    // One NaN spoils a whole sum, so some streams have few.
    let special_odds = random.pick(&[2, 4, 200]);
    let leaf = |format: Format| match format {
        Format::F16 => Const::of(format.ty(), tame_float(random)),
        Format::I64 | Format::U64 => {
            let low = word(random);
            let high = if random.one_in(2) {
                word(random)
            } else {
                (low.cast_signed() >> 31).cast_unsigned()
            };
            Const::load(format, u64::from(high) << 32 | u64::from(low))
        }
        Format::F32 | Format::F64 if grade == Grade::Tame => {
            Const::of(format.ty(), tame_float(random))
        }
        Format::F32 | Format::F64 => Const::of(format.ty(), wild_float(special_odds, random)),
        _ => decode(format, &word(random).to_le_bytes()),
    };
    (0..count).flat_map(|_| &layout.leaves).map(|leaf| leaf.format).map(leaf).collect()
}

fn tame_float(random: &mut Random) -> f64 {
    let reach = random.pick(&[8, 64, 1024]);
    (random.below(2 * reach + 1) as f64 - reach as f64) / 4.0
}

fn wild_float(special_odds: usize, random: &mut Random) -> f64 {
    let magnitude = match random.one_in(special_odds) {
        true => f64::from(random.pick(SPECIAL_FLOATS)),
        false => random.below(1 << 24) as f64 / f64::from(1 << random.pick(&[12, 18, 20, 22, 24])),
    };
    if random.one_in(2) { -magnitude } else { magnitude }
}

fn word(random: &mut Random) -> u32 {
    match random.below(4) {
        0 => random.pick(&[0, 1, u32::MAX, 1 << 31, u32::MAX >> 1, 31, 32, 255]),
        1 => random.below(u32::MAX as usize) as u32,
        _ => (random.below(41) as u32).wrapping_sub(20),
    }
}

fn decode(format: Format, bytes: &[u8]) -> Const {
    let own = &bytes[..format.size() as usize];
    Const::load(format, own.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}

/// Elements as they lie in memory.
pub fn to_bytes(layout: &Layout, leaves: &[Const]) -> Vec<u8> {
    let element = |values: &[Const]| {
        let mut bytes = vec![0; layout.size as usize];
        for (leaf, &value) in layout.leaves.iter().zip(values) {
            let size = leaf.format.size() as usize;
            bytes[leaf.offset as usize..][..size]
                .copy_from_slice(&value.store(leaf.format).to_le_bytes()[..size]);
        }
        bytes
    };
    leaves.chunks(layout.leaves.len()).flat_map(element).collect()
}

/// The leaves of elements in memory.
pub fn from_bytes(layout: &Layout, bytes: &[u8]) -> Vec<Const> {
    let elements = bytes.chunks(layout.size as usize);
    elements
        .flat_map(|it| {
            layout.leaves.iter().map(|leaf| decode(leaf.format, &it[leaf.offset as usize..]))
        })
        .collect()
}
