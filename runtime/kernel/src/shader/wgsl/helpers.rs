//! WGSL functions for the operations whose built-in form is missing, inexact, or differs between drivers.

use crate::ir::Ty;

/// The text of each helper. `$T` stands for its type, and `$name` for a call of another helper at that type.
const HELPERS: &[(&str, &str)] = &[
    // WGSL has no literal for infinity or NaN, and refuses a constant expression that makes one.
    (
        "bits",
        "(bits: $B) -> $T {
    return bitcast<$T>(bits);",
    ),
    // Drivers assume that floats are finite, so these look at the bits.
    (
        "is_nan",
        "(x: $T) -> bool {
    return (bitcast<$B>(x) << 1u) > $INFINITY;",
    ),
    (
        "is_inf",
        "(x: $T) -> bool {
    return (bitcast<$B>(x) << 1u) == $INFINITY;",
    ),
    (
        "to_int",
        "(x: $T) -> i32 {
    let inside = i32(clamp(x, -2147483648.0, $LARGEST_INT));
    return select(select(inside, 2147483647, x >= 2147483648.0), 0, $is_nan(x));",
    ),
    (
        "to_uint",
        "(x: $T) -> u32 {
    let inside = u32(clamp(x, 0.0, $LARGEST_UINT));
    return select(select(inside, 4294967295u, x >= 4294967296.0), 0u, $is_nan(x));",
    ),
    (
        "index",
        "(x: $T) -> i32 {
    return $to_int(floor(x + 0.25));",
    ),
    (
        "divisor",
        "(a: $T, b: $T) -> $T {
    return select(b, $T(1), $UNDEFINED);",
    ),
    (
        "int_div",
        "(a: $T, b: $T) -> $T {
    return a / $divisor(a, b);",
    ),
    // `%` of a negative number is undefined in GLSL and on Vulkan.
    (
        "int_rem",
        "(a: $T, b: $T) -> $T {
    let divisor = $divisor(a, b);
    return a - a / divisor * divisor;",
    ),
    // One Newton step rounds correctly where `fma` is fused; a whole quotient is exact even where not.
    // The guess loses a bit so that no driver can reason the step away.
    (
        "div",
        "(a: $T, b: $T) -> $T {
    let rough = a / b;
    let guess = bitcast<f32>(bitcast<u32>(rough) & 0xfffffffeu);
    let better = fma(fma(-guess, b, a), 1.0 / b, guess);
    let quotient = select(rough, better, (abs(better) < 3e38) & (guess != 0.0));
    let whole = round(quotient);
    return select(quotient, whole, whole * b == a);",
    ),
    (
        "fmod",
        "(a: $T, b: $T) -> $T {
    let size = abs(b);
    var rest = fma(-trunc($DIVIDE), size, abs(a));
    rest = select(rest, rest + size, rest < 0.0);
    rest = select(rest, rest - size, rest >= size);
    rest = select(rest, abs(a), abs(a) < size);
    return select(rest, -rest, a < 0.0);",
    ),
    (
        "round",
        "(x: $T) -> $T {
    let whole = trunc(x);
    return select(whole, whole + sign(x), abs(x - whole) >= 0.5);",
    ),
    (
        "pow",
        "(base: $T, power: $T) -> $T {
    let at_zero = select($bits(0x7f800000u), 0.0, power > 0.0);
    let size = select(pow(abs(base), power), at_zero, base == 0.0);
    let is_odd = trunc(power * 0.5) * 2.0 != power;
    let negative = select($bits(0x7fc00000u), select(size, -size, is_odd), trunc(power) == power);
    let is_one = (power == 0.0) | (base == 1.0);
    return select(select(size, negative, base < 0.0), 1.0, is_one);",
    ),
    // Devices promise sines only between -pi and pi. The parts of 2 pi are short, so their multiples are exact.
    (
        "angle",
        "(x: $T) -> $T {
    let turns = round(x * 0.15915494);
    return fma(turns, -3.019916e-7, fma(turns, -0.0019350052, fma(turns, -6.28125, x)));",
    ),
    (
        "tanh",
        "(x: $T) -> $T {
    return select(tanh(x), sign(x), abs(x) > 10.0);",
    ),
    (
        "atan2",
        "(y: $T, x: $T) -> $T {
    let flat = select(0u, 0x40490fdbu, bitcast<i32>(x) < 0) | (bitcast<u32>(y) & 0x80000000u);
    return select(atan2(y, x), bitcast<f32>(flat), y == 0.0);",
    ),
    // GLSL ES 3.00 has none of the next three.
    (
        "ldexp",
        "(x: $T, exponent: i32) -> $T {
    let power = clamp(exponent, -300, 300);
    let third = power / 3;
    let scale = bitcast<f32>((third + 127) << 23u);
    let most = x * scale * scale;
    return most * bitcast<f32>((power - 2 * third + 127) << 23u);",
    ),
    (
        "exponent",
        "(x: $T) -> i32 {
    let biased = (bitcast<i32>(x) >> 23u) & 255;
    return select(biased - 126, 0, (biased == 0) | (biased == 255));",
    ),
    (
        "count_bits",
        "(x: $T) -> $T {
    let pairs = u32(x) - ((u32(x) >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return $T((((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u);",
    ),
    (
        "mul_high",
        "(a: $T, b: $T) -> $T {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u);",
    ),
];

/// The helpers that a shader has called so far.
pub(super) struct Helpers {
    pub text: String,
    written: Vec<String>,
    divides_exactly: bool,
}

impl Helpers {
    pub fn new(divides_exactly: bool) -> Helpers {
        Helpers { text: String::new(), written: Vec::new(), divides_exactly }
    }

    /// A division of floats.
    pub fn divide(&mut self, ty: Ty, a: &str, b: &str) -> Option<String> {
        (ty == Ty::F32 && !self.divides_exactly)
            .then(|| format!("{}({a}, {b})", self.name("div", ty)))
    }

    /// The name of a helper for a type. It is written out the first time.
    pub fn name(&mut self, helper: &str, ty: Ty) -> String {
        let name = if ty == Ty::F32 {
            format!("brook_{helper}")
        } else {
            format!("brook_{helper}_{}", ty.name())
        };
        if self.written.contains(&name) {
            return name;
        }
        self.written.push(name.clone());
        let (_, template) =
            HELPERS.iter().find(|(known, _)| *known == helper).expect("a helper of that name");
        let mut parts = template.split('$');
        let mut text = format!("fn {name}{}", parts.next().unwrap_or_default());
        for part in parts {
            let (word, rest) = part.split_at(
                part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()),
            );
            text += &self.expand(word, ty);
            text += rest;
        }
        self.text += &(text + "\n}\n\n");
        name
    }

    fn expand(&mut self, word: &str, ty: Ty) -> String {
        let by_width =
            |single: &str, double: &str| if ty == Ty::F64 { double } else { single }.to_owned();
        match word {
            "T" => ty.name().to_owned(),
            "B" => by_width("u32", "u64"),
            "INFINITY" => by_width("0xff000000u", "0xffe0000000000000lu"),
            "LARGEST_INT" => by_width("2147483520.0", "2147483647.0"),
            "LARGEST_UINT" => by_width("4294967040.0", "4294967295.0"),
            "UNDEFINED" if ty == Ty::I32 => {
                "(b == 0) | ((b == -1) & (a == i32(-2147483648)))".to_owned()
            }
            "UNDEFINED" => "b == 0u".to_owned(),
            "DIVIDE" => {
                self.divide(ty, "abs(a)", "size").unwrap_or_else(|| "abs(a) / size".to_owned())
            }
            helper => self.name(helper, ty),
        }
    }
}
