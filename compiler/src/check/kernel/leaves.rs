//! How a type falls apart into the scalars, or leaves, that the IR works on.

use brook_kernel::ir::{Const, Format, Layout, Leaf, Ty, TyKind};

use crate::check::constant::Constant;
use crate::check::types::{Length, Scalar, Type, Types};

/// The names of a vector's lanes.
pub const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

/// The type that a kernel computes a scalar in.
pub fn computed(scalar: Scalar) -> Ty {
    if scalar == Scalar::Bool { Ty::BOOL } else { format(scalar).ty() }
}

/// The scalar that an IR type stands for.
pub fn scalar_of(ty: Ty) -> Scalar {
    match ty.kind {
        TyKind::Bool => Scalar::Bool,
        TyKind::Signed if ty.is_long() => Scalar::Long,
        TyKind::Unsigned if ty.is_long() => Scalar::ULong,
        TyKind::Signed => Scalar::Int,
        TyKind::Unsigned => Scalar::UInt,
        TyKind::Float if ty == Ty::F32 => Scalar::Float,
        TyKind::Float => Scalar::Double,
    }
}

/// The IR type of each leaf of a type.
pub fn types(types: &Types, ty: &Type) -> Vec<Ty> {
    constants(types, ty, &Constant::Zero).into_iter().map(Const::ty).collect()
}

/// How a scalar is stored.
pub fn format(scalar: Scalar) -> Format {
    match scalar {
        Scalar::Char => Format::I8,
        Scalar::Bool | Scalar::UChar => Format::U8,
        Scalar::Short => Format::I16,
        Scalar::UShort => Format::U16,
        Scalar::Int | Scalar::Enum => Format::I32,
        Scalar::UInt => Format::U32,
        Scalar::Long => Format::I64,
        Scalar::ULong => Format::U64,
        Scalar::Half => Format::F16,
        Scalar::Float => Format::F32,
        Scalar::Double => Format::F64,
        Scalar::Fixed => Format::Unorm8,
        Scalar::ShortFixed => Format::Unorm16,
    }
}

/// How many lanes, members or items a type has; 0 for a scalar.
pub fn part_count(types: &Types, ty: &Type) -> usize {
    match ty {
        Type::Vector(_, lanes) => usize::from(*lanes),
        Type::Record(id) => types.record(*id).fields.len(),
        Type::Array(_, Length::Fixed(length)) => usize::try_from(*length).unwrap_or(usize::MAX),
        _ => 0,
    }
}

/// The type of a lane, member or item.
pub fn part_type(types: &Types, ty: &Type, nth: usize) -> Type {
    match ty {
        Type::Vector(lane, _) => Type::Scalar(*lane),
        Type::Record(id) => types.record(*id).fields[nth].ty.outside_host(),
        Type::Array(item, _) => Type::clone(item),
        _ => Type::Invalid,
    }
}

/// The name of a part of the variable `name`, such as `z_x`.
pub fn part_name(types: &Types, ty: &Type, nth: usize, name: &str) -> String {
    match ty {
        Type::Vector(..) => format!("{name}_{}", LANES[nth]),
        Type::Record(id) => format!("{name}_{}", types.record(*id).fields[nth].name),
        _ => format!("{name}_{nth}"),
    }
}

/// How many leaves a type has, or some number above `limit` if it has more than that.
pub fn count_up_to(types: &Types, ty: &Type, limit: usize) -> usize {
    match ty {
        Type::Record(id) => {
            let mut total = 0usize;
            for field in &types.record(*id).fields {
                total = total.saturating_add(count_up_to(types, &field.ty, limit - total).max(1));
                if total > limit {
                    break;
                }
            }
            total
        }
        Type::Vector(..) | Type::Array(..) => {
            let each = count_up_to(types, &part_type(types, ty, 0), limit);
            each.saturating_mul(part_count(types, ty).max(1))
        }
        Type::Void => 0,
        _ => 1,
    }
}

/// How many leaves a type has.
pub fn count(types: &Types, ty: &Type) -> usize {
    count_up_to(types, ty, usize::MAX)
}

/// The layout of an element type.
pub fn layout(types: &Types, ty: &Type) -> Layout {
    let mut leaves = Vec::new();
    place_leaves(types, ty, 0, &mut leaves);
    Layout { size: types.size_of(ty).unwrap_or(0) as u32, leaves }
}

fn place_leaves(types: &Types, ty: &Type, offset: u64, leaves: &mut Vec<Leaf>) {
    match ty {
        Type::Scalar(scalar) => {
            leaves.push(Leaf { offset: offset as u32, format: format(*scalar) });
        }
        Type::Record(id) => {
            for field in &types.record(*id).fields {
                place_leaves(types, &field.ty, offset + field.offset, leaves);
            }
        }
        _ => {
            let part = part_type(types, ty, 0);
            let stride = types.size_of(&part).unwrap_or(0);
            for nth in 0..part_count(types, ty) {
                place_leaves(types, &part, offset + nth as u64 * stride, leaves);
            }
        }
    }
}

/// How many axes an array type has, and what it holds.
pub fn axes(mut ty: &Type) -> (usize, &Type) {
    let mut axes = 0;
    while let Type::Array(item, _) = ty {
        (axes, ty) = (axes + 1, item);
    }
    (axes, ty)
}

/// The leaves of a constant that the host's rules computed.
pub fn constants(types: &Types, ty: &Type, value: &Constant) -> Vec<Const> {
    let Type::Scalar(scalar) = *ty else {
        let part = |nth| constants(types, &part_type(types, ty, nth), value.part(nth as u64));
        return (0..part_count(types, ty)).flat_map(part).collect();
    };
    let scale = match scalar {
        Scalar::Fixed => u8::MAX.into(),
        Scalar::ShortFixed => u16::MAX.into(),
        _ => 1.0,
    };
    let ty = computed(scalar);
    vec![if ty.is_float() {
        Const::of(ty, value.float() / scale)
    } else {
        Const::wrapped(ty, value.integer())
    }]
}

/// How many leaves of a type come before the part at `path`.
pub fn first_leaf(types: &Types, ty: &Type, path: &[usize]) -> usize {
    let Some((&nth, deeper)) = path.split_first() else { return 0 };
    let part = part_type(types, ty, nth);
    let before = match ty {
        Type::Record(_) => (0..nth).map(|nth| count(types, &part_type(types, ty, nth))).sum(),
        _ => nth * count(types, &part),
    };
    before + first_leaf(types, &part, deeper)
}
