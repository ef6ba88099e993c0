//! The functions, and the ranges over which each is measured.

use std::f64::consts::PI;

/// In the order of the cases of the kernel `apply`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Divide,
    Sqrt,
    Rsqrt,
    Fmod,
    Exp,
    Exp2,
    Log,
    Log2,
    Log10,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Ldexp,
    Round,
    Floor,
    Ceil,
    Trunc,
    Erf,
    Erfc,
    Expm1,
    Log1p,
    Cbrt,
    Hypot,
    Copysign,
    Rint,
    Asinh,
    Acosh,
    Atanh,
    Lgamma,
    Tgamma,
}

impl Function {
    pub fn exact(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Divide => x / y,
            Self::Sqrt => x.sqrt(),
            Self::Rsqrt => 1.0 / x.sqrt(),
            Self::Fmod => x % y,
            Self::Exp => x.exp(),
            Self::Exp2 => x.exp2(),
            Self::Log => x.ln(),
            Self::Log2 => x.log2(),
            Self::Log10 => x.log10(),
            Self::Pow => x.powf(y),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Atan2 => x.atan2(y),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Ldexp => libm::ldexp(x, y as i32),
            Self::Round => x.round(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Trunc => x.trunc(),
            Self::Erf => libm::erf(x),
            Self::Erfc => libm::erfc(x),
            Self::Expm1 => libm::expm1(x),
            Self::Log1p => libm::log1p(x),
            Self::Cbrt => libm::cbrt(x),
            Self::Hypot => libm::hypot(x, y),
            Self::Copysign => libm::copysign(x, y),
            Self::Rint => libm::rint(x),
            Self::Asinh => libm::asinh(x),
            Self::Acosh => libm::acosh(x),
            Self::Atanh => libm::atanh(x),
            Self::Lgamma => libm::lgamma(x),
            Self::Tgamma => libm::tgamma(x),
        }
    }
}

/// Where an operand is drawn from.
#[derive(Clone, Copy)]
pub enum Operands {
    /// Every normal float is as likely as any other.
    Any,
    /// As `Any`, for the positive ones.
    Positive,
    /// Half evenly between two ends, and half ever closer to the middle.
    Between(f64, f64),
    /// The whole numbers between two ends.
    Whole(i32, i32),
    /// The squares of the whole numbers up to 4,096.
    Squares,
    /// The other operand times a whole number, while that is below 2^24.
    Multiples,
}

/// One row of the manual's table.
pub struct Case {
    pub title: &'static str,
    pub function: Function,
    pub operands: [Operands; 2],
    /// The error is in units in the last place of the result, or of this if it is larger.
    pub least_scale: f64,
    /// The error that no device may exceed.
    pub bound: f64,
}

fn case(title: &'static str, function: Function, operands: [Operands; 2], bound: f64) -> Case {
    Case { title, function, operands, least_scale: 0.0, bound }
}

fn unary(title: &'static str, function: Function, x: Operands, bound: f64) -> Case {
    case(title, function, [x, Operands::Any], bound)
}

fn absolute(title: &'static str, function: Function, x: Operands, bound: f64) -> Case {
    Case { least_scale: 1.0, ..unary(title, function, x, bound) }
}

fn within(limit: f64) -> Operands {
    Operands::Between(-limit, limit)
}

pub fn of_floats() -> Vec<Case> {
    use {Function::*, Operands::*};
    vec![
        case("`x / y`", Divide, [Any, Any], 2.0),
        case("`x / y`, both within ±1,000", Divide, [within(1e3), within(1e3)], 2.0),
        case("`x / y`, a whole quotient below 2^24", Divide, [Multiples, Whole(1, 4096)], 0.0),
        case("`fmod(x, y)`", Fmod, [Any, Any], 0.0),
        case("`fmod(x, y)`, both within ±1,000", Fmod, [within(1e3), within(1e3)], 0.0),
        unary("`sqrt(x)`", Sqrt, Positive, 2.0),
        unary("`sqrt(x)`, a perfect square up to 2^24", Sqrt, Squares, 0.0),
        unary("`rsqrt(x)`", Rsqrt, Positive, 3.0),
        unary("`exp(x)`, within ±1", Exp, within(1.0), 5.0),
        unary("`exp(x)`, within ±89", Exp, within(89.0), 80.0),
        unary("`exp2(x)`, within ±130", Exp2, within(130.0), 4.0),
        unary("`log(x)`", Log, Positive, 32.0),
        unary("`log(x)`, from 0 to 2", Log, Between(0.0, 2.0), 32.0),
        unary("`log2(x)`, from 0 to 2", Log2, Between(0.0, 2.0), 32.0),
        unary("`log10(x)`, from 0 to 2", Log10, Between(0.0, 2.0), 32.0),
        case(
            "`pow(x, y)`, `x` up to 10, `y` within ±4",
            Pow,
            [Between(0.0, 10.0), within(4.0)],
            64.0,
        ),
        case(
            "`pow(x, y)`, `x` up to 2, `y` within ±500",
            Pow,
            [Between(0.0, 2.0), within(500.0)],
            2048.0,
        ),
        case(
            "`pow(x, y)`, whole, `x` within ±16, `y` up to 6",
            Pow,
            [Whole(-16, 16), Whole(0, 6)],
            0.0,
        ),
        case("`pow(x, 0.5f)`, a perfect square up to 2^24", Pow, [Squares, Between(0.5, 0.5)], 0.0),
        unary("`sin(x)`, within ±1", Sin, within(1.0), 16.0),
        absolute("`sin(x)`, within ±10,000", Sin, within(1e4), 8.0),
        absolute("`sin(x)`", Sin, Any, 8.0),
        absolute("`cos(x)`, within ±10,000", Cos, within(1e4), 8.0),
        absolute("`cos(x)`", Cos, Any, 8.0),
        unary("`tan(x)`, within ±2 pi", Tan, within(2.0 * PI), 6.0),
        unary("`asin(x)`, within ±1", Asin, within(1.0), 6.0),
        unary("`acos(x)`, within ±1", Acos, within(1.0), 6.0),
        unary("`atan(x)`, within ±20", Atan, within(20.0), 4.0),
        case("`atan2(y, x)`", Atan2, [Any, Any], 5.0),
        unary("`sinh(x)`, within ±2", Sinh, within(2.0), 12.0),
        unary("`sinh(x)`, within ±90", Sinh, within(90.0), 128.0),
        unary("`cosh(x)`, within ±90", Cosh, within(90.0), 128.0),
        unary("`tanh(x)`, within ±10", Tanh, within(10.0), 8.0),
        case("`ldexp(x, y)`", Ldexp, [Any, Whole(-300, 300)], 1.0),
        unary("`round(x)`", Round, within(2e7), 0.0),
        unary("`floor(x)`", Floor, Any, 0.0),
        unary("`ceil(x)`", Ceil, Any, 0.0),
        unary("`trunc(x)`", Trunc, Any, 0.0),
        unary("`rint(x)`", Rint, within(2e7), 0.0),
        case("`copysign(x, y)`", Copysign, [Any, Any], 0.0),
        unary("`expm1(x)`, within ±2", Expm1, within(2.0), 12.0),
        unary("`log1p(x)`, within ±1", Log1p, within(1.0), 32.0),
        unary("`cbrt(x)`", Cbrt, Any, 2.0),
        case("`hypot(x, y)`", Hypot, [Any, Any], 3.0),
        unary("`asinh(x)`", Asinh, Any, 32.0),
        unary("`acosh(x)`, from 1 to 9", Acosh, Between(1.0, 9.0), 32.0),
        unary("`atanh(x)`, within ±1", Atanh, within(1.0), 32.0),
        unary("`erf(x)`, within ±5", Erf, within(5.0), 6.0),
        unary("`erfc(x)`, within ±10", Erfc, within(10.0), 96.0),
        absolute("`lgamma(x)`, from 0 to 100", Lgamma, Between(0.0, 100.0), 16.0),
        unary("`tgamma(x)`, within ±12", Tgamma, within(12.0), 32.0),
        unary("`tgamma(x)`, within ±36", Tgamma, within(36.0), 512.0),
    ]
}

/// The reference for these is a `double` too, so its own error is in each figure.
pub fn of_doubles() -> Vec<Case> {
    use {Function::*, Operands::*};
    vec![
        case("`x / y`", Divide, [Any, Any], 1.0),
        case("`fmod(x, y)`", Fmod, [Any, Any], 0.0),
        unary("`sqrt(x)`", Sqrt, Positive, 1.0),
        unary("`rsqrt(x)`", Rsqrt, Positive, 2.0),
        unary("`exp(x)`, within ±710", Exp, within(710.0), 2.0),
        unary("`exp2(x)`, within ±1,030", Exp2, within(1030.0), 2.0),
        unary("`log(x)`", Log, Positive, 2.0),
        unary("`log2(x)`, from 0 to 2", Log2, Between(0.0, 2.0), 2.0),
        unary("`log10(x)`, from 0 to 2", Log10, Between(0.0, 2.0), 2.0),
        case(
            "`pow(x, y)`, `x` up to 2, `y` within ±500",
            Pow,
            [Between(0.0, 2.0), within(500.0)],
            4.0,
        ),
        unary("`sin(x)`", Sin, Any, 4.0),
        unary("`cos(x)`, within ±10,000", Cos, within(1e4), 4.0),
        unary("`tan(x)`, within ±10,000", Tan, within(1e4), 6.0),
        unary("`asin(x)`, within ±1", Asin, within(1.0), 4.0),
        unary("`acos(x)`, within ±1", Acos, within(1.0), 4.0),
        unary("`atan(x)`, within ±20", Atan, within(20.0), 4.0),
        case("`atan2(y, x)`", Atan2, [Any, Any], 4.0),
        unary("`sinh(x)`, within ±711", Sinh, within(711.0), 4.0),
        unary("`cosh(x)`, within ±711", Cosh, within(711.0), 4.0),
        unary("`tanh(x)`, within ±20", Tanh, within(20.0), 4.0),
        case("`ldexp(x, y)`", Ldexp, [Any, Whole(-2200, 2200)], 1.0),
        unary("`round(x)`", Round, within(1e16), 0.0),
        unary("`rint(x)`", Rint, within(1e16), 0.0),
        unary("`expm1(x)`, within ±2", Expm1, within(2.0), 4.0),
        unary("`log1p(x)`, within ±1", Log1p, within(1.0), 4.0),
        unary("`cbrt(x)`", Cbrt, Any, 2.0),
        case("`hypot(x, y)`", Hypot, [Any, Any], 2.0),
        unary("`asinh(x)`", Asinh, Any, 4.0),
        unary("`acosh(x)`, from 1 to 9", Acosh, Between(1.0, 9.0), 4.0),
        unary("`atanh(x)`, within ±1", Atanh, within(1.0), 4.0),
        unary("`erf(x)`, within ±7", Erf, within(7.0), 4.0),
        unary("`erfc(x)`, within ±27", Erfc, within(27.0), 8.0),
        absolute("`lgamma(x)`, from 0 to 100", Lgamma, Between(0.0, 100.0), 8.0),
        unary("`tgamma(x)`, within ±172", Tgamma, within(172.0), 16.0),
    ]
}
