//! The functions that every kernel may call, a row for each.

use std::f64::consts::PI;

use brook_kernel::ir::{Frame, Op, Ty, Value};

use super::atomic::Operation;
use super::bits;
use super::code::Code;
use super::gather::Edges;
use super::matrix::Function;

/// A function that every kernel may call.
pub struct Intrinsic {
    pub name: &'static str,
    /// Its parameters, as they stand between the parentheses.
    pub parameters: &'static str,
    /// What it gives, in a line.
    pub doc: &'static str,
    pub(super) form: Form,
}

/// The lane type that an intrinsic's arguments meet in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    /// `float`, or `double` if an argument is.
    Float,
    /// Integers stay integers.
    Number,
    Integer,
    /// Any type of 32 bits.
    Word,
    Truth,
}

/// How an intrinsic is checked and translated.
#[derive(Clone, Copy)]
pub enum Form {
    /// One operation on each lane.
    Op(Domain, Op),
    /// A computation on each lane.
    Lanes(Domain, fn(&mut Code, &[Value]) -> Value),
    /// A computation on whole vectors of one width.
    Vectors(Domain, fn(&mut Code, &[Vec<Value>]) -> Vec<Value>),
    /// Two results from each lane of one argument. The last go to `out` arguments.
    Pair(fn(&mut Code, Value) -> [Value; 2]),
    /// The kernel of this name in the built-in module, on each lane.
    Library,
    Matrices(Function),
    Shape,
    Gather(Edges),
    Atomic(Operation),
    Position(Frame),
    SyncGroup,
    Push,
    Printf,
    Assert,
}

impl Intrinsic {
    /// A call as documentation writes it: `clamp(x, low, high)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters)
    }

    /// Whether its arguments are more than values: a format, or a condition to quote.
    pub(super) fn needs_text(&self) -> bool {
        matches!(self.form, Form::Printf | Form::Assert)
    }

    /// Whether the first release lacked it.
    pub(super) fn is_recent(&self) -> bool {
        matches!(
            self.form,
            Form::Library | Form::Matrices(_) | Form::Shape | Form::Gather(_) | Form::Atomic(_)
        ) || ["clz", "ctz", "reversebits", "mulhi"].contains(&self.name)
    }

    /// How many arguments it takes; `printf` takes any number.
    pub(super) fn arity(&self) -> Option<usize> {
        let count = self.parameters.split_terminator(',').count();
        (!self.parameters.ends_with("...")).then_some(count)
    }
}

macro_rules! table {
    ($($name:ident($parameters:literal) $doc:literal => $form:expr;)*) => {
        /// Every intrinsic.
        pub const ALL: &[Intrinsic] = {
            use Domain::*;
            &[$(Intrinsic { name: stringify!($name), parameters: $parameters, doc: $doc, form: $form }),*]
        };
    };
}

table! {
    abs("x") "The magnitude of `x`. An integer stays an integer." => Form::Op(Number, Op::Abs);
    acos("x") "The angle, from 0 to pi, whose cosine is `x`." => Form::Op(Float, Op::Acos);
    asin("x") "The angle, from -pi/2 to pi/2, whose sine is `x`." => Form::Op(Float, Op::Asin);
    atan("x") "The angle, from -pi/2 to pi/2, whose tangent is `x`." => Form::Op(Float, Op::Atan);
    atan2("y, x") "The angle, from -pi to pi, of the point (`x`, `y`)." => Form::Op(Float, Op::Atan2);
    ceil("x") "The least whole number not below `x`." => Form::Op(Float, Op::Ceil);
    clamp("x, low, high") "`min(max(x, low), high)`. Integers stay integers." => Form::Lanes(Number, |c, v| clamp(c, v[0], v[1], v[2]));
    cos("x") "The cosine of `x` radians." => Form::Op(Float, Op::Cos);
    cosh("x") "The hyperbolic cosine of `x`." => Form::Op(Float, Op::Cosh);
    degrees("x") "`x` radians, in degrees." => Form::Lanes(Float, |c, v| scale(c, v[0], 180.0 / PI));
    exp("x") "e to the power `x`." => Form::Op(Float, Op::Exp);
    exp2("x") "2 to the power `x`." => Form::Op(Float, Op::Exp2);
    floor("x") "The greatest whole number not above `x`." => Form::Op(Float, Op::Floor);
    fma("a, b, c") "`a * b + c`, rounded once or twice." => Form::Lanes(Float, fma);
    fmod("a, b") "The remainder of `a / b`, with the sign of `a`." => Form::Op(Float, Op::Rem);
    frac("x") "`x - floor(x)`." => Form::Lanes(Float, frac);
    frexp("x, out exponent") "The fraction, from 0.5 up to 1 in magnitude, that gives `x` when multiplied by 2 to the power `exponent`." => Form::Pair(frexp);
    isfinite("x") "Whether `x` is neither infinite nor NaN." => Form::Lanes(Float, is_finite);
    isinf("x") "Whether `x` is infinite, of either sign." => Form::Op(Float, Op::IsInf);
    isnan("x") "Whether `x` is NaN." => Form::Op(Float, Op::IsNan);
    ldexp("x, exponent") "`x` times 2 to the power of the whole part of `exponent`." => Form::Lanes(Float, ldexp);
    lerp("a, b, t") "`a + t * (b - a)`." => Form::Lanes(Float, lerp);
    log("x") "The natural logarithm of `x`." => Form::Op(Float, Op::Log);
    log10("x") "The logarithm of `x` to base 10." => Form::Op(Float, Op::Log10);
    log2("x") "The logarithm of `x` to base 2." => Form::Op(Float, Op::Log2);
    max("a, b") "The greater of the two; NaN loses to a number. Integers stay integers." => Form::Op(Number, Op::Max);
    min("a, b") "The lesser of the two; NaN loses to a number. Integers stay integers." => Form::Op(Number, Op::Min);
    modf("x, out whole") "The fraction of `x`, with its sign. `whole` gets `trunc(x)`." => Form::Pair(modf);
    pow("x, y") "`x` to the power `y`. A negative `x` needs a whole `y`, as in C." => Form::Op(Float, Op::Pow);
    radians("x") "`x` degrees, in radians." => Form::Lanes(Float, |c, v| scale(c, v[0], PI / 180.0));
    round("x") "The nearest whole number; halves go away from zero." => Form::Op(Float, Op::Round);
    rsqrt("x") "`1 / sqrt(x)`." => Form::Op(Float, Op::Rsqrt);
    saturate("x") "`clamp(x, 0, 1)`." => Form::Lanes(Float, |c, v| saturate(c, v[0]));
    sign("x") "-1, 0 or 1, as `x` is negative, zero or positive. An integer stays an integer." => Form::Lanes(Number, sign);
    sin("x") "The sine of `x` radians." => Form::Op(Float, Op::Sin);
    sincos("x, out sine, out cosine") "Gives both the sine and the cosine of `x` radians." => Form::Pair(|c, x| [Op::Sin, Op::Cos].map(|op| c.op(op, &[x])));
    sinh("x") "The hyperbolic sine of `x`." => Form::Op(Float, Op::Sinh);
    smoothstep("low, high, x") "0 up to `low`, 1 from `high` on, and a cubic curve between them." => Form::Lanes(Float, smoothstep);
    sqrt("x") "The square root of `x`." => Form::Op(Float, Op::Sqrt);
    step("edge, x") "1 where `x >= edge`, and else 0." => Form::Lanes(Float, step);
    tan("x") "The tangent of `x` radians." => Form::Op(Float, Op::Tan);
    tanh("x") "The hyperbolic tangent of `x`." => Form::Op(Float, Op::Tanh);
    trunc("x") "`x` without its fraction." => Form::Op(Float, Op::Trunc);

    acosh("x") "The number, from 0 up, whose hyperbolic cosine is `x`." => Form::Library;
    asinh("x") "The number whose hyperbolic sine is `x`." => Form::Library;
    atanh("x") "The number whose hyperbolic tangent is `x`." => Form::Library;
    cbrt("x") "The cube root of `x`." => Form::Library;
    copysign("size, x") "The magnitude of `size`, with the sign of `x`." => Form::Library;
    erf("x") "The error function." => Form::Library;
    erfc("x") "`1 - erf(x)`, accurate for a large `x` too." => Form::Library;
    expm1("x") "`exp(x) - 1`, accurate near zero too." => Form::Library;
    hypot("x, y") "`sqrt(x * x + y * y)`, without overflow on the way." => Form::Library;
    lgamma("x") "The natural logarithm of the magnitude of `tgamma(x)`." => Form::Library;
    log1p("x") "`log(1 + x)`, accurate near zero too." => Form::Library;
    rint("x") "The nearest whole number; halves go to the even one." => Form::Library;
    tgamma("x") "The gamma function, which is the factorial of `x - 1`." => Form::Library;

    all("v") "Whether every lane is other than zero." => Form::Vectors(Truth, |c, v| vec![fold(c, Op::And, &v[0])]);
    any("v") "Whether some lane is other than zero." => Form::Vectors(Truth, |c, v| vec![fold(c, Op::Or, &v[0])]);
    cross("a, b") "The cross product of two vectors of three lanes." => Form::Vectors(Float, cross);
    distance("a, b") "`length(a - b)`." => Form::Vectors(Float, distance);
    dot("a, b") "The sum of the products of the lanes." => Form::Vectors(Float, |c, v| vec![dot(c, &v[0], &v[1])]);
    length("v") "`sqrt(dot(v, v))`." => Form::Vectors(Float, |c, v| vec![length(c, &v[0])]);
    normalize("v") "`v` scaled to length 1." => Form::Vectors(Float, normalize);
    reflect("v, normal") "`v - 2 * dot(v, normal) * normal`." => Form::Vectors(Float, reflect);

    determinant("m") "The determinant of a square matrix." => Form::Matrices(Function::Determinant);
    inverse("m") "The inverse of a square matrix." => Form::Matrices(Function::Inverse);
    mul("a, b") "The matrix product. A vector is a row on the left, and a column on the right." => Form::Matrices(Function::Product);
    outer("u, v") "The matrix whose entry `[i][j]` is `u[i] * v[j]`." => Form::Matrices(Function::Outer);
    trace("m") "The sum of the diagonal of a square matrix." => Form::Matrices(Function::Trace);
    transpose("m") "The matrix whose rows are the columns of `m`." => Form::Matrices(Function::Transpose);

    asfloat("x") "The `float` with the bits of `x`." => Form::Lanes(Word, |c, v| c.bitcast(v[0], Ty::F32));
    asint("x") "The `int` with the bits of `x`." => Form::Lanes(Word, |c, v| c.bitcast(v[0], Ty::I32));
    asuint("x") "The `uint` with the bits of `x`." => Form::Lanes(Word, |c, v| c.bitcast(v[0], Ty::U32));
    countbits("x") "How many bits of an integer are set." => Form::Lanes(Integer, |c, v| bits::count(c, v[0]));
    clz("x") "How many zeros stand above the highest set bit of an integer; its width for 0." => Form::Lanes(Integer, |c, v| bits::leading_zeros(c, v[0]));
    ctz("x") "How many zeros stand below the lowest set bit of an integer; its width for 0." => Form::Lanes(Integer, |c, v| bits::trailing_zeros(c, v[0]));
    mulhi("a, b") "The upper half of the whole product of two integers." => Form::Lanes(Integer, |c, v| bits::high_product(c, v[0], v[1]));
    reversebits("x") "An integer with its bits in the opposite order." => Form::Lanes(Integer, |c, v| bits::reverse(c, v[0]));

    shapeof("s") "The extents of a stream or an array, as an `int4` with `.x` the last axis and 1 in unused lanes." => Form::Shape;
    gatherWrap("g, i") "The element of `g` at `i`, where each axis wraps around." => Form::Gather(Edges::Wrap);
    gatherOr("g, i, outside") "The element of `g` at `i`, or `outside` beyond the edges." => Form::Gather(Edges::Fill);
    gatherLinear("g, p") "The elements of `g` around the point `p`, interpolated along each axis." => Form::Gather(Edges::Interpolate);

    atomicAdd("place, v") "Adds `v` to a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::Add));
    atomicSub("place, v") "Subtracts `v` from a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Subtract);
    atomicMin("place, v") "Keeps the lesser of `v` and a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::Min));
    atomicMax("place, v") "Keeps the greater of `v` and a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::Max));
    atomicAnd("place, v") "Applies `&= v` to a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::And));
    atomicOr("place, v") "Applies `|= v` to a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::Or));
    atomicXor("place, v") "Applies `^= v` to a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Combine(Op::Xor));
    atomicExch("place, v") "Stores `v` in a place in one indivisible step, and gives what it held." => Form::Atomic(Operation::Exchange);
    atomicCAS("place, expected, v") "Stores `v` in a place if that holds `expected`, in one indivisible step, and gives what it held." => Form::Atomic(Operation::ExchangeIf);

    instance("") "This element's position in the domain, as an `int4` with `.x` the last axis." => Form::Position(Frame::Domain);
    instanceInGroup("") "This element's position in its group, as an `int4`." => Form::Position(Frame::Group);
    syncGroup("") "Waits for the whole group, whose writes to `shared` arrays can then be read." => Form::SyncGroup;
    push("v") "Appends the present value of the variable output `v` to its stream." => Form::Push;
    printf("format, ...") "Prints as C does, in the order of the elements." => Form::Printf;
    assert("condition") "Fails the call, with the place and text of the assertion, unless `condition` holds." => Form::Assert;
}

/// The functions of C's `math.h` that are intrinsics under the same name.
const SHARED_WITH_C: &str = "acos asin atan atan2 ceil cos cosh exp exp2 floor fma fmod frexp ldexp \
    log log10 log2 modf pow round rsqrt sin sincos sinh sqrt tan tanh trunc";

/// The intrinsic that a name stands for. C's spellings, such as `fabs` and `sqrtf`, count.
pub fn find(name: &str) -> Option<&'static Intrinsic> {
    let row = |name: &str| ALL.iter().find(|row| row.name == name);
    let from_c = |name: &str| match name {
        "fabs" | "fmin" | "fmax" => row(&name[1..]),
        _ => row(name).filter(|row| {
            matches!(row.form, Form::Library)
                || SHARED_WITH_C.split_whitespace().any(|shared| shared == name)
        }),
    };
    row(name).or_else(|| from_c(name)).or_else(|| from_c(name.strip_suffix('f')?))
}

/// Whether a name is that of an intrinsic that is written in Brook.
pub fn is_from_library(name: &str) -> bool {
    find(name).is_some_and(|row| matches!(row.form, Form::Library))
}

/// Whether a name is that of an intrinsic that makes sense only while a kernel runs.
pub fn is_about_elements(name: &str) -> bool {
    use Form::*;
    find(name).is_some_and(|row| {
        matches!(row.form, Position(_) | SyncGroup | Push | Shape | Gather(_) | Atomic(_))
    })
}

/// The name of every intrinsic.
pub fn names<'n>() -> impl Iterator<Item = &'n str> {
    ALL.iter().map(|row| row.name)
}

fn clamp(c: &mut Code, x: Value, low: Value, high: Value) -> Value {
    let above = c.max(x, low);
    c.min(above, high)
}

fn saturate(c: &mut Code, x: Value) -> Value {
    let (zero, one) = (c.number(x, 0.0), c.number(x, 1.0));
    clamp(c, x, zero, one)
}

fn scale(c: &mut Code, x: Value, factor: f64) -> Value {
    let factor = c.number(x, factor);
    c.apply(Op::Mul, &[x, factor])
}

fn fma(c: &mut Code, v: &[Value]) -> Value {
    if !c.has_legacy_products(v[0]) {
        return c.op(Op::Fma, v);
    }
    let product = c.product(v[0], v[1]);
    c.add(product, v[2])
}

fn frac(c: &mut Code, v: &[Value]) -> Value {
    let whole = c.op(Op::Floor, v);
    c.sub(v[0], whole)
}

fn frexp(c: &mut Code, x: Value) -> [Value; 2] {
    let exponent = c.op(Op::Exponent, &[x]);
    let down = c.op(Op::Neg, &[exponent]);
    [c.op(Op::Ldexp, &[x, down]), exponent]
}

fn is_finite(c: &mut Code, v: &[Value]) -> Value {
    let (is_infinite, is_nan) = (c.op(Op::IsInf, v), c.op(Op::IsNan, v));
    let is_either = c.or(is_infinite, is_nan);
    c.not(is_either)
}

fn ldexp(c: &mut Code, v: &[Value]) -> Value {
    let exponent = c.convert(v[1], Ty::I32);
    c.op(Op::Ldexp, &[v[0], exponent])
}

pub(super) fn lerp(c: &mut Code, v: &[Value]) -> Value {
    let span = c.sub(v[1], v[0]);
    let part = c.product(v[2], span);
    c.add(v[0], part)
}

fn modf(c: &mut Code, x: Value) -> [Value; 2] {
    let whole = c.op(Op::Trunc, &[x]);
    let (is_infinite, zero, rest) = (c.op(Op::IsInf, &[x]), c.number(x, 0.0), c.sub(x, whole));
    [c.select(is_infinite, zero, rest), whole]
}

fn sign(c: &mut Code, v: &[Value]) -> Value {
    let (zero, ty) = (c.number(v[0], 0.0), c.ty(v[0]));
    if ty.is_integer() {
        // NVIDIA's compiler fails on some differences of comparisons, as for `sign(~x)`.
        let (least, most) = (c.number(v[0], -1.0), c.number(v[0], 1.0));
        let at_most = c.min(v[0], most);
        return c.max(at_most, least);
    }
    let (is_positive, is_negative) = (c.lt(zero, v[0]), c.lt(v[0], zero));
    let (up, down) = (c.convert(is_positive, ty), c.convert(is_negative, ty));
    c.sub(up, down)
}

fn smoothstep(c: &mut Code, v: &[Value]) -> Value {
    let (along, span) = (c.sub(v[2], v[0]), c.sub(v[1], v[0]));
    let ratio = c.apply(Op::Div, &[along, span]);
    let t = saturate(c, ratio);
    let (three, twice, square) = (c.number(t, 3.0), c.add(t, t), c.apply(Op::Mul, &[t, t]));
    let rest = c.sub(three, twice);
    c.apply(Op::Mul, &[square, rest])
}

fn step(c: &mut Code, v: &[Value]) -> Value {
    let (is_past, ty) = (c.le(v[0], v[1]), c.ty(v[0]));
    c.convert(is_past, ty)
}

fn fold(c: &mut Code, op: Op, lanes: &[Value]) -> Value {
    lanes[1..].iter().fold(lanes[0], |so_far, &lane| c.op(op, &[so_far, lane]))
}

pub(super) fn dot(c: &mut Code, a: &[Value], b: &[Value]) -> Value {
    let products: Vec<_> = a.iter().zip(b).map(|(&a, &b)| c.product(a, b)).collect();
    fold(c, Op::Add, &products)
}

fn length(c: &mut Code, v: &[Value]) -> Value {
    if v.len() == 1 {
        return c.op(Op::Abs, v);
    }
    let square = dot(c, v, v);
    c.apply(Op::Sqrt, &[square])
}

fn cross(c: &mut Code, v: &[Vec<Value>]) -> Vec<Value> {
    let lane = |(i, j): (usize, usize)| {
        let (ahead, behind) = (c.product(v[0][i], v[1][j]), c.product(v[0][j], v[1][i]));
        c.sub(ahead, behind)
    };
    [(1, 2), (2, 0), (0, 1)].map(lane).to_vec()
}

fn distance(c: &mut Code, v: &[Vec<Value>]) -> Vec<Value> {
    let between: Vec<_> = v[0].iter().zip(&v[1]).map(|(&a, &b)| c.sub(a, b)).collect();
    vec![length(c, &between)]
}

fn normalize(c: &mut Code, v: &[Vec<Value>]) -> Vec<Value> {
    let square = dot(c, &v[0], &v[0]);
    if c.rules.is_precise {
        let length = c.apply(Op::Sqrt, &[square]);
        return v[0].iter().map(|&lane| c.apply(Op::Div, &[lane, length])).collect();
    }
    let factor = c.op(Op::Rsqrt, &[square]);
    v[0].iter().map(|&lane| c.product(lane, factor)).collect()
}

fn reflect(c: &mut Code, v: &[Vec<Value>]) -> Vec<Value> {
    let along = dot(c, &v[0], &v[1]);
    let twice = c.add(along, along);
    let lane = |(&lane, &normal): (&Value, &Value)| {
        let back = c.product(twice, normal);
        c.sub(lane, back)
    };
    v[0].iter().zip(&v[1]).map(lane).collect()
}
