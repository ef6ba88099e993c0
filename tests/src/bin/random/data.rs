//! The arguments of a call, as numbers and as bytes.

use brook_kernel::ir::{Const, Format, Kernel, Kind, Layout};

use crate::generate::Random;

/// Rows and columns: odd, wider than a SIMD register, and larger than a workgroup.
const DOMAINS: [[usize; 2]; 5] = [[7, 13], [1, 70], [3, 37], [8, 16], [19, 21]];

/// One argument.
#[derive(Clone)]
pub struct Data {
    /// Outermost first.
    pub extents: Vec<usize>,
    /// The leaves of every element.
    pub leaves: Vec<Const>,
}

/// A kernel's domain, and an argument for each parameter. Outputs hold old values too.
pub fn arguments(kernel: &Kernel, seed: u64) -> ([usize; 2], Vec<Data>) {
    let mut random = Random(!seed);
    let domain @ [rows, columns] = random.pick(&DOMAINS);
    let arguments = kernel.params.iter().map(|param| {
        let extents = match param.kind {
            Kind::Constant => vec![1],
            Kind::Input if random.below(4) == 0 => random.pick(&DOMAINS).to_vec(),
            Kind::Gather(1) => vec![23],
            Kind::Gather(_) => vec![9, 17],
            // Each element has a cell of its own, one to the right.
            Kind::Scatter(_) => vec![rows + 1, columns + 2],
            _ => domain.to_vec(),
        };
        let formats = (0..extents.iter().product()).flat_map(|_: usize| &param.layout.leaves);
        Data { leaves: formats.map(|leaf| number(leaf.format, &mut random)).collect(), extents }
    });
    (domain, arguments.collect())
}

fn number(format: Format, random: &mut Random) -> Const {
    if matches!(format, Format::F32 | Format::F64) {
        let reach = random.pick(&[8, 64, 1024]);
        return Const::of(format.ty(), (random.below(2 * reach + 1) as f64 - reach as f64) / 4.0);
    }
    let word = match random.below(4) {
        0 => random.pick(&[0, 1, u32::MAX, 1 << 31, u32::MAX >> 1, 31, 32, 255]),
        1 => random.below(u32::MAX as usize) as u32,
        _ => (random.below(41) as u32).wrapping_sub(20),
    };
    decode(format, &word.to_le_bytes())
}

/// A value as it is after a trip through memory.
pub fn stored(format: Format, value: Const) -> Const {
    decode(format, &encode(format, value))
}

fn encode(format: Format, value: Const) -> [u8; 8] {
    let fixed = |largest: f64| (value.number().clamp(0.0, 1.0) * largest).round() as u64;
    u64::to_le_bytes(match format {
        Format::F64 => value.number().to_bits(),
        Format::Unorm8 => fixed(255.0),
        Format::Unorm16 => fixed(65535.0),
        _ => value.word().into(),
    })
}

fn decode(format: Format, bytes: &[u8]) -> Const {
    let own = bytes[..format.size() as usize].iter().rev();
    let bits = own.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match format {
        Format::F64 => Const::F64(bits),
        Format::F32 => Const::F32(bits as u32),
        Format::U32 => Const::U32(bits as u32),
        Format::I8 => Const::I32((bits as i8).into()),
        Format::I16 => Const::I32((bits as i16).into()),
        Format::I32 | Format::U8 | Format::U16 => Const::I32(bits as i32),
        Format::Unorm8 => Const::from(bits as f32 / 255.0),
        Format::Unorm16 => Const::from(bits as f32 / 65535.0),
    }
}

/// Elements as they lie in memory.
pub fn to_bytes(layout: &Layout, leaves: &[Const]) -> Vec<u8> {
    let element = |values: &[Const]| {
        let mut bytes = vec![0; layout.size as usize];
        for (leaf, &value) in layout.leaves.iter().zip(values) {
            let size = leaf.format.size() as usize;
            bytes[leaf.offset as usize..][..size]
                .copy_from_slice(&encode(leaf.format, value)[..size]);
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
