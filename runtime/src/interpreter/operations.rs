//! A routine for each operation on each type, made of the operations of native code.

use super::code::Register;
use super::frame::{Frame, read, write};
use super::routine::Routine;
use crate::native::{F32, F64, I32, I64, Lanes, Mask, U32, U64, are_lanes_supported, for_lanes};
use crate::native::{boolean, double, float, int, long, uint, ulong};
use brook_kernel::ir::{Op, Ty};

/// Operands that an operation does not take repeat the first.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub out: Register,
    pub operands: [Register; 3],
}

/// The routine that computes `$lanes` for each chunk, or without SIMD, `$scalar` for each lane.
macro_rules! routine {
    ($($name:ident: $ty:ident),* => $result:ident, $lanes:expr, $scalar:expr) => {{
        for_lanes! {
            unsafe fn in_lanes(operation: &Operation, frame: &mut Frame) {
                routine!(@each operation, frame, $($name: $ty),* => $result, $lanes)
            }
        }
        unsafe fn one_by_one(operation: &Operation, frame: &mut Frame) {
            routine!(@each operation, frame, $($name: $ty),* => $result, $result::from_fn(|lane| {
                $(let $name = $name.lane(lane);)*
                $scalar
            }))
        }
        let chosen: Routine<Operation> = if are_lanes_supported() { in_lanes } else { one_by_one };
        chosen
    }};
    (@each $operation:ident, $frame:ident, $($name:ident: $ty:ident),* => $result:ident, $value:expr) => {{
        let [$($name,)* ..] = $operation.operands;
        $(let $name = $frame.view($name);)*
        let (out, chunks) = $frame.define($operation.out);
        for stretch in $frame.stretches(chunks) {
            $(let mut $name = $name.cursor::<$ty>(stretch);)*
            let mut out = out.cursor::<$result>(stretch);
            for _ in 0..stretch.len {
                // SAFETY: the routine was chosen by the types of these registers.
                let ($($name,)*) = unsafe { ($(read::<$ty>($name.advance()),)*) };
                let result: $result = $value;
                // SAFETY: as above.
                unsafe { write(out.advance(), result) };
            }
        }
    }};
}

/// Returns the routine of an operation, if it is one of these methods of a type.
macro_rules! methods {
    ($op:ident, $ty:ident $scalar:ident: $($pattern:pat => $name:ident($($arg:ident: $arg_ty:ident),*) $result:ident,)*) => {
        match $op {
            $($pattern => {
                return routine!(a: $ty $(, $arg: $arg_ty)* => $result, a.$name($($arg),*), $scalar::$name(a $(, $arg)*));
            })*
            _ => {}
        }
    };
}

macro_rules! any_type {
    ($op:ident, $ty:ident $scalar:ident) => {
        methods!($op, $ty $scalar:
            Op::Eq => eq(b: $ty) Mask,
            Op::Convert(Ty::I64) | Op::Bitcast(Ty::I64) => to_i64() I64,
            Op::Convert(Ty::U64) | Op::Bitcast(Ty::U64) => to_u64() U64,
        );
        if $op == Op::Select {
            return routine!(holds: Mask, a: $ty, b: $ty => $ty, a.when(holds, b), if holds { a } else { b });
        }
    };
}

macro_rules! number {
    ($op:ident, $ty:ident $scalar:ident) => {
        any_type!($op, $ty $scalar);
        methods!($op, $ty $scalar:
            Op::Neg => neg() $ty, Op::Abs => abs() $ty, Op::Add => add(b: $ty) $ty,
            Op::Sub => sub(b: $ty) $ty, Op::Mul => mul(b: $ty) $ty, Op::Rem => rem(b: $ty) $ty,
            Op::Div | Op::ExactDiv => div(b: $ty) $ty, Op::Min => min(b: $ty) $ty,
            Op::Max => max(b: $ty) $ty, Op::Lt => lt(b: $ty) Mask, Op::Le => le(b: $ty) Mask,
            Op::Convert(Ty::BOOL) => to_bool() Mask,
        );
    };
}

macro_rules! bitwise {
    ($op:ident, $ty:ident $scalar:ident) => {
        methods!($op, $ty $scalar:
            Op::Not => not() $ty, Op::And => and(b: $ty) $ty, Op::Or => or(b: $ty) $ty,
            Op::Xor => xor(b: $ty) $ty, Op::Convert(Ty::F32) => to_f32() F32,
            Op::Convert(Ty::F64) => to_f64() F64,
        );
    };
}

macro_rules! integer {
    ($op:ident, $ty:ident $scalar:ident) => {
        number!($op, $ty $scalar);
        bitwise!($op, $ty $scalar);
        methods!($op, $ty $scalar: Op::Shl => shl(b: $ty) $ty, Op::Shr => shr(b: $ty) $ty,);
    };
}

macro_rules! to_words {
    ($op:ident, $ty:ident $scalar:ident) => {
        methods!($op, $ty $scalar:
            Op::Convert(Ty::I32) => to_i32() I32, Op::Convert(Ty::U32) => to_u32() U32,
        );
    };
}

macro_rules! floating {
    ($op:ident, $ty:ident $scalar:ident) => {
        number!($op, $ty $scalar);
        to_words!($op, $ty $scalar);
        methods!($op, $ty $scalar:
            Op::IsNan => is_nan() Mask, Op::IsInf => is_inf() Mask, Op::Index => index() I32,
            Op::Floor => floor() $ty, Op::Ceil => ceil() $ty, Op::Trunc => trunc() $ty,
            Op::Round => round() $ty, Op::Fma => fma(b: $ty, c: $ty) $ty,
            Op::MulAdd => mul_add(b: $ty, c: $ty) $ty, Op::Sqrt | Op::ExactSqrt => sqrt() $ty,
            Op::Rsqrt => rsqrt() $ty, Op::Exp => exp() $ty, Op::Exp2 => exp2() $ty,
            Op::Log => log() $ty, Op::Log2 => log2() $ty, Op::Log10 => log10() $ty,
            Op::Pow => pow(b: $ty) $ty, Op::Sin => sin() $ty, Op::Cos => cos() $ty,
            Op::Tan => tan() $ty, Op::Asin => asin() $ty, Op::Acos => acos() $ty,
            Op::Atan => atan() $ty, Op::Atan2 => atan2(b: $ty) $ty, Op::Sinh => sinh() $ty,
            Op::Cosh => cosh() $ty, Op::Tanh => tanh() $ty, Op::Ldexp => ldexp(b: I32) $ty,
            Op::Exponent => exponent() I32,
        );
    };
}

/// Whether an operation on a type leaves the bits as they are.
pub(super) fn keeps_bits(op: Op, ty: Ty) -> bool {
    match op {
        Op::Bitcast(_) => true,
        Op::Convert(to) => to == ty || to.is_integer() && ty.is_integer() && to.bits == ty.bits,
        _ => false,
    }
}

/// The routine of an operation that changes bits. `ty` is that of its first operand, or for
/// `Select`, of its last.
pub(super) fn of(op: Op, ty: Ty) -> Routine<Operation> {
    match ty {
        Ty::F32 => {
            floating!(op, F32 float);
            methods!(op, F32 float: Op::Convert(Ty::F64) => to_f64() F64,);
        }
        Ty::F64 => {
            floating!(op, F64 double);
            methods!(op, F64 double: Op::Convert(Ty::F32) => to_f32() F32,);
        }
        Ty::I32 => {
            integer!(op, I32 int);
            methods!(op, I32 int:
                Op::CountBits => count_bits() I32, Op::ClampIndex => clamp_index(b: I32) I32,
            );
        }
        Ty::U32 => {
            integer!(op, U32 uint);
            methods!(op, U32 uint:
                Op::CountBits => count_bits() U32, Op::MulHigh => mul_high(b: U32) U32,
                Op::LeadingZeros => leading_zeros() U32, Op::ReverseBits => reverse_bits() U32,
            );
        }
        Ty::I64 => {
            integer!(op, I64 long);
            to_words!(op, I64 long);
        }
        Ty::U64 => {
            integer!(op, U64 ulong);
            to_words!(op, U64 ulong);
        }
        _ => {
            any_type!(op, Mask boolean);
            bitwise!(op, Mask boolean);
            to_words!(op, Mask boolean);
        }
    }
    unreachable!("the verifier admits no {op:?} of {ty:?}")
}

pub(super) fn copy(ty: Ty) -> Routine<Operation> {
    if ty.bits == 64 { routine!(a: U64 => U64, a, a) } else { routine!(a: U32 => U32, a, a) }
}

pub(super) fn lesser() -> Routine<Operation> {
    routine!(a: F32, b: F32 => F32, a.lesser(b), float::lesser(a, b))
}

pub(super) fn greater() -> Routine<Operation> {
    routine!(a: F32, b: F32 => F32, a.greater(b), float::greater(a, b))
}

/// The routine of `second(first(a, b), c)`, if two operations on a type are cheap enough that
/// storing the value between them would show. If `is_reversed`, it is `second(c, first(a, b))`.
pub(super) fn pair(
    [first, second]: [Op; 2],
    ty: Ty,
    is_reversed: bool,
) -> Option<Routine<Operation>> {
    macro_rules! pairs {
        ($ty:ident $scalar:ident: [$($op:ident $name:ident),*] then $seconds:tt) => {
            match first {
                $(Op::$op => pairs!(@seconds $ty $scalar $name $seconds),)*
                _ => None,
            }
        };
        (@seconds $ty:ident $scalar:ident $first:ident [$($op:ident $name:ident),*]) => {
            match second {
                Op::Sub if is_reversed => Some(routine!(a: $ty, b: $ty, c: $ty => $ty, c.sub(a.$first(b)), $scalar::sub(c, $scalar::$first(a, b)))),
                $(Op::$op => Some(routine!(a: $ty, b: $ty, c: $ty => $ty, a.$first(b).$name(c), $scalar::$name($scalar::$first(a, b), c))),)*
                _ => None,
            }
        };
    }
    match ty {
        Ty::F32 => pairs!(F32 float: [Add add, Sub sub, Mul mul] then [Add add, Sub sub, Mul mul]),
        // These give the same bits whether or not they are signed.
        Ty::I32 | Ty::U32 if first != Op::Shr || ty == Ty::U32 => {
            pairs!(U32 uint: [Add add, Mul mul, And and, Xor xor, Shl shl, Shr shr] then [Add add, And and, Or or, Xor xor])
        }
        _ => None,
    }
}
