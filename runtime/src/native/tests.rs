//! Each operation, on one element and in lanes, against the IR's reference.

use super::lanes::{are_supported, for_lanes};
use super::*;
use brook_kernel::ir::{Const, Op, Ty};

trait Sample: Copy + Into<Const> {
    fn samples() -> Vec<Self>;
}

impl Sample for f64 {
    fn samples() -> Vec<f64> {
        let edges =
            [0.0, 1e-42, 0.25, 0.5, 0.75, 1.0, 2.0, 2.5, 3.0, 7.0, 10.0, 88.5, 104.0, 16777215.0];
        let large = [2147483520.0, 2147483648.0, 3e9, 4294967296.0, 1e30, f64::INFINITY, f64::NAN];
        let spread = (0..43).map(|step| 1e-4 * 1.71f64.powi(step));
        edges.into_iter().chain(large).chain(spread).flat_map(|x| [x, -x]).collect()
    }
}

impl Sample for f32 {
    fn samples() -> Vec<f32> {
        f64::samples().into_iter().map(|x| x as f32).collect()
    }
}

impl Sample for i32 {
    fn samples() -> Vec<i32> {
        [0, 1, 2, 7, 31, 32, 33, 255, 16777217, 0x1234_5678, i32::MAX]
            .into_iter()
            .flat_map(|x| [x, !x])
            .collect()
    }
}

impl Sample for u32 {
    fn samples() -> Vec<u32> {
        i32::samples().into_iter().map(|x| x as u32).collect()
    }
}

impl Sample for bool {
    fn samples() -> Vec<bool> {
        vec![false, true]
    }
}

/// Checks the two forms on every pair of samples. The second operand may go unused.
fn check<A: Lanes<Lane: Sample>, R: Lanes<Lane: Sample>>(
    op: Op,
    arity: usize,
    one: impl Fn(A::Lane, A::Lane) -> R::Lane,
    many: impl Fn(A, A) -> R,
) {
    let samples = A::Lane::samples();
    let seconds = if arity == 1 { &samples[..1] } else { &samples };
    let pairs: Vec<_> =
        seconds.iter().flat_map(|&b| samples.iter().map(move |&a| (a, b))).collect();
    for chunk in pairs.chunks(WIDTH) {
        let pair = |lane: usize| chunk[lane % chunk.len()];
        let results = many(A::from_fn(|lane| pair(lane).0), A::from_fn(|lane| pair(lane).1));
        for (lane, &(a, b)) in chunk.iter().enumerate() {
            let operands = &[a.into(), b.into()][..arity];
            let (plain, in_lanes): (Const, Const) = (one(a, b).into(), results.lane(lane).into());
            let (got, expected) = (plain.number(), Const::apply(op, operands).number());
            let both_nan = |other: f64| got.is_nan() && other.is_nan();
            assert!(
                plain == in_lanes || both_nan(in_lanes.number()),
                "{op:?} {operands:?}: {plain} or {in_lanes}"
            );
            let slack = if op.is_transcendental() || op == Op::Rsqrt {
                2.4e-7 * expected.abs()
            } else {
                0.0
            };
            let is_right = got == expected || both_nan(expected) || (got - expected).abs() < slack;
            assert!(is_right, "{op:?} {operands:?}: {got}, not {expected}");
        }
    }
}

macro_rules! unary {
    ($lanes:ident $scalar:ident: $($name:ident $op:expr),*) => {
        $(check($op, 1, |a, _| $scalar::$name(a), |a: $lanes, _| a.$name());)*
    };
}

macro_rules! binary {
    ($lanes:ident $scalar:ident: $($name:ident $op:expr),*) => {
        $(check($op, 2, $scalar::$name, |a: $lanes, b| a.$name(b));)*
    };
}

macro_rules! number {
    ($lanes:ident $scalar:ident) => {
        unary!($lanes $scalar: neg Neg, abs Abs, to_bool Convert(Ty::BOOL));
        binary!($lanes $scalar: add Add, sub Sub, mul Mul, div Div, rem Rem, min Min, max Max, eq Eq, lt Lt, le Le);
    };
}

macro_rules! floating {
    ($lanes:ident $scalar:ident) => {
        number!($lanes $scalar);
        unary!($lanes $scalar: is_nan IsNan, is_inf IsInf, index Index, floor Floor, ceil Ceil, trunc Trunc,
            round Round, sqrt Sqrt, rsqrt Rsqrt, exp Exp, exp2 Exp2, log Log, log2 Log2, log10 Log10, sin Sin,
            cos Cos, tan Tan, asin Asin, acos Acos, atan Atan, sinh Sinh, cosh Cosh, tanh Tanh,
            exponent Exponent, to_i32 Convert(Ty::I32), to_u32 Convert(Ty::U32));
        binary!($lanes $scalar: pow Pow, atan2 Atan2);
    };
}

macro_rules! integer {
    ($lanes:ident $scalar:ident) => {
        number!($lanes $scalar);
        unary!($lanes $scalar: not Not, count_bits CountBits, as_f32 Bitcast(Ty::F32),
            to_f32 Convert(Ty::F32), to_f64 Convert(Ty::F64));
        binary!($lanes $scalar: and And, or Or, xor Xor, shl Shl, shr Shr);
    };
}

for_lanes! {
    fn check_all() {
        use Op::*;
        floating!(F32 float);
        floating!(F64 double);
        integer!(I32 int);
        integer!(U32 uint);
        unary!(F32 float: to_f64 Convert(Ty::F64), as_i32 Bitcast(Ty::I32), as_u32 Bitcast(Ty::U32));
        unary!(F64 double: to_f32 Convert(Ty::F32));
        binary!(U32 uint: mul_high MulHigh);
        unary!(Mask boolean: not Not, to_i32 Convert(Ty::I32), to_f32 Convert(Ty::F32), to_f64 Convert(Ty::F64));
        binary!(Mask boolean: and And, or Or, xor Xor, eq Eq);
    }
}

#[test]
#[allow(unused_unsafe, reason = "only x86-64 has a feature to ask for")]
fn both_forms_agree_with_the_reference() {
    if !are_supported() {
        eprintln!("not tested: SIMD lanes, which need AVX2 and FMA");
        return;
    }
    // SAFETY: the processor has the features.
    unsafe { check_all() }
}

#[test]
fn whole_results_of_the_series_are_exact() {
    assert_eq!(
        [float::pow(10.0, 3.0), float::pow(81.0, 0.5), float::exp2(-3.0)],
        [1000.0, 9.0, 0.125]
    );
    assert_eq!(
        [float::log10(1e5), float::log2(1024.0), float::log(1.0), float::cos(0.0)],
        [5.0, 10.0, 0.0, 1.0]
    );
}
