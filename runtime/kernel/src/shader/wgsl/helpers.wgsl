// The functions that stand in where WGSL's own are missing, inexact, or differ between drivers.
// An empty line ends each one. `$T` is the type that it is written for, `$NAME` is defined in
// helpers.rs, and `$name` is another helper at that type. A shader gets only those that it calls.

// `brook_zero` is 0, but no driver can know that.
fn opaque_bits(x: $T) -> $T {
    return bitcast<$T>(bitcast<$BITS>(x) - $BITS(brook_zero));
}

// GLSL cannot get at the bits of a double. The choice hides a literal, and the factor a sign.
fn opaque_choice(x: $T) -> $T {
    return select(x, $T(brook_zero), brook_zero != 0u) * $T(i32(brook_zero) + 1);
}

fn add(a: $T, b: $T) -> $T {
    return fma(a, $opaque(1.0), b);
}

fn multiply(a: $T, b: $T) -> $T {
    return fma(a, b, -$opaque(0.0));
}

// WGSL has no literal for infinity or NaN, and refuses a constant expression that makes one.
fn bits(bits: $BITS) -> $T {
    return bitcast<$T>(bits);
}

// Drivers assume that floats are finite, so this looks at the bits.
fn is_nan(x: $T) -> bool {
    return (bitcast<$BITS>(x) & ~$SIGN) > $INFINITY;
}

fn is_inf(x: $T) -> bool {
    return (bitcast<$BITS>(x) & ~$SIGN) == $INFINITY;
}

fn nan_if(x: $T, is_invalid: bool) -> $T {
    return bitcast<$T>(select(bitcast<$BITS>(x), ~$SIGN, is_invalid));
}

fn with_sign_of(size: $T, x: $T) -> $T {
    return bitcast<$T>((bitcast<$BITS>(size) & ~$SIGN) | (bitcast<$BITS>(x) & $SIGN));
}

// Of two zeros, the negative one.
fn ordered_min(a: $T, b: $T) -> $T {
    return select(min(a, b), bitcast<$T>(bitcast<$BITS>(a) | bitcast<$BITS>(b)), a == b);
}

fn ordered_max(a: $T, b: $T) -> $T {
    return select(max(a, b), bitcast<$T>(bitcast<$BITS>(a) & bitcast<$BITS>(b)), a == b);
}

// What a device makes of a number that is too large does not matter, since it is not selected.
fn to_int(x: $T) -> i32 {
    let inside = i32(max(x, -2147483648.0));
    return select(select(inside, 2147483647, x >= 2147483648.0), 0, $is_nan(x));
}

// For a device on which every comparison with a NaN is false.
fn compared_to_int(x: $T) -> i32 {
    return select(select(0, 2147483647, x > 0.0), i32(x), x < 2147483648.0);
}

fn to_uint(x: $T) -> u32 {
    let inside = u32(max(x, 0.0));
    return select(select(inside, 4294967295u, x >= 4294967296.0), 0u, $is_nan(x));
}

// For a number that fits. A driver would make `f32(i32(x))` into `trunc(x)`, which may be -0.
fn opaque_int(x: $T) -> i32 {
    return i32(x) + i32(brook_zero);
}

fn opaque_uint(x: $T) -> u32 {
    return u32(x) + brook_zero;
}

fn index(x: $T) -> i32 {
    return $to_int($floor($add(x, 0.25)));
}

fn round(x: $T) -> $T {
    let whole = $trunc(x);
    return select(whole, $add(sign(x), whole), abs($add(x, -whole)) >= 0.5);
}

fn divisor(a: $T, b: $T) -> $T {
    return select(b, $T(1), $UNDEFINED);
}

fn int_div(a: $T, b: $T) -> $T {
    return a / $divisor(a, b);
}

// `%` of a negative number is undefined in GLSL and on Vulkan.
fn int_rem(a: $T, b: $T) -> $T {
    let divisor = $divisor(a, b);
    return a - a / divisor * divisor;
}

// GLSL ES 3.00 has no `countOneBits`.
fn word_count_bits(x: u32) -> u32 {
    let pairs = x - ((x >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}

fn count_bits(x: $T) -> $T {
    return $T($word_count_bits(u32(x)));
}

// Nor has it `countLeadingZeros` or `reverseBits`.
fn leading_zeros(x: u32) -> u32 {
    var filled = x | (x >> 1u);
    filled |= filled >> 2u;
    filled |= filled >> 4u;
    filled |= filled >> 8u;
    return $word_count_bits(~(filled | (filled >> 16u)));
}

fn reverse_bits(x: u32) -> u32 {
    let pairs = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u);
    let nibbles = ((pairs >> 2u) & 0x33333333u) | ((pairs & 0x33333333u) << 2u);
    let bytes = ((nibbles >> 4u) & 0x0f0f0f0fu) | ((nibbles & 0x0f0f0f0fu) << 4u);
    let halves = ((bytes >> 8u) & 0x00ff00ffu) | ((bytes & 0x00ff00ffu) << 8u);
    return (halves >> 16u) | (halves << 16u);
}

fn mul_high(a: u32, b: u32) -> u32 {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u);
}

fn native_divide(a: $T, b: $T) -> $T {
    return $opaque(a) / b;
}

// A GPU multiplies by the inverse, which is 0 beyond 2^126 unless both sides are scaled down.
fn fused_divide(a: $T, b: $T) -> $T {
    let scale = select(1.0f, 0.25f, abs(b) > 8e37);
    return $unscaled_divide(a * scale, b * scale);
}

// One Newton step rounds correctly. It gives NaN where the first quotient is already right.
fn unscaled_divide(dividend: $T, divisor: $T) -> $T {
    let inverse = 1.0 / divisor;
    let rough = $multiply(dividend, inverse);
    let better = fma(fma(-rough, divisor, dividend), inverse, rough);
    return select(rough, better, abs(better) > 0.0);
}

fn unscaled_inverse(one: $T, divisor: $T) -> $T {
    let rough = 1.0 / divisor;
    let better = fma(fma(-rough, divisor, one), rough, rough);
    return select(rough, better, abs(better) > 0.0);
}

// Where `fma` may round twice, a whole quotient has to be looked for.
fn unfused_divide(a: $T, b: $T) -> $T {
    let quotient = $fused_divide(a, b);
    let whole = round(quotient);
    let is_whole = (whole != 0.0) & (abs(quotient) < 16777216.0) & ($multiply(whole, b) == a);
    return select(quotient, whole, is_whole);
}

// The device's quotient of the significands is a few places out at most. Its remainder is then
// small, so the low words of the products give it exactly, and it says how far to move.
fn exact_divide(a: $T, b: $T) -> $T {
    let fields = (bitcast<vec2u>(vec2f(a, b)) >> vec2u(23u)) & vec2u(255u);
    let digits = (bitcast<vec2u>(vec2f(a, b)) & vec2u(0x7fffffu)) | vec2u(0x800000u);
    let is_less = u32(digits.x < digits.y);
    let dividend = digits.x << is_less;
    let guess = u32(f32(dividend) / f32(digits.y) * 0x1p23);
    let rest = (dividend << 23u) - guess * digits.y;
    let nearest = guess + (2u * rest + 33u * digits.y) / (2u * digits.y) - 16u;
    let field = i32(fields.x) - i32(fields.y) + 127 - i32(is_less);
    let size = min((u32(clamp(field, 1, 255) - 1) << 23u) + nearest, $INFINITY);
    let sign = (bitcast<u32>(a) ^ bitcast<u32>(b)) & $SIGN;
    let is_normal = all(fields - vec2u(1u) < vec2u(254u)) & (field > 0);
    return select($divide(a, b), bitcast<f32>(size | sign), is_normal);
}

// As `exact_divide`, with one step of Newton's method in whole numbers.
fn exact_sqrt(x: $T) -> $T {
    let field = bitcast<u32>(x) >> 23u;
    let digits = ((bitcast<u32>(x) & 0x7fffffu) | 0x800000u) << (~field & 1u);
    let guess = u32(sqrt(f32(digits) * 0x1p23));
    let near = guess + ((digits << 23u) - guess * guess + 32u * guess) / (2u * guess) - 16u;
    let rest = i32((digits << 23u) - near * near);
    let nearest = near + u32(rest > i32(near)) - u32(rest <= -i32(near));
    return select(sqrt(x), bitcast<f32>((((field + 125u) >> 1u) << 23u) + nearest), field - 1u < 254u);
}

// The root of a perfect square must not fall just short.
fn checked_sqrt(x: $T) -> $T {
    let root = sqrt(x);
    let whole = round(root);
    return select(root, whole, $multiply(whole, whole) == x);
}

fn rsqrt(x: $T) -> $T {
    return $divide(1.0, sqrt(x));
}

fn fmod(a: $T, b: $T) -> $T {
    let x = abs(a);
    let y = abs(b);
    var rest = x;
    if (x >= y) & (y > 0.0) {
        if $HAS_EXACT_PRODUCT {
            rest = fma(-$trunc($divide(x, y)), y, x);
            rest = select(rest, $add(rest, y), rest < 0.0);
            rest = select(rest, $add(rest, -y), rest >= y);
        } else {
            rest = $long_remainder(x, y);
        }
    }
    return $nan_if($with_sign_of(rest, a), $is_inf(a) | $is_nan(b) | (y == 0.0));
}

// `a * b << shift`, modulo a significand that is above both. The quotient in floats is off by
// less than 16, so the rest is small, and right although the products wrap.
fn product_modulo(a: $BITS, b: $BITS, shift: u32, modulus: $BITS) -> $BITS {
    let quotient = $BITS($T(a) * $T(b) / $T(modulus));
    return ((a * b - quotient * modulus + 16 * modulus) << (shift & 1u)) % modulus;
}

// The significand of `x`, times two to the gap of the exponents, modulo that of `y`. A large power
// comes from squaring, since the time that Mesa takes to compile grows steeply with a shader's loops.
fn long_remainder(x: $T, y: $T) -> $T {
    let exponents = max(vec2(bitcast<$BITS>(x), bitcast<$BITS>(y)) >> vec2($FRACTION_BITS), vec2($BITS(1)));
    let divisor = max(bitcast<$BITS>(y) - ((exponents.y - 1) << $FRACTION_BITS), 1);
    let gap = u32(exponents.x - exponents.y);
    var rest = ((bitcast<$BITS>(x) - ((exponents.x - 1) << $FRACTION_BITS)) << min(gap, 8u)) % divisor;
    if gap > 8u {
        let left = gap - 8u;
        var power = ($BITS(1) << (left >> select(3u, 5u, $FRACTION_BITS > 23u))) % divisor;
        if $FRACTION_BITS > 23u {
            power = $product_modulo(power, power, left >> 4u, divisor);
            power = $product_modulo(power, power, left >> 3u, divisor);
        }
        power = $product_modulo(power, power, left >> 2u, divisor);
        power = $product_modulo(power, power, left >> 1u, divisor);
        power = $product_modulo(power, power, left, divisor);
        rest = $product_modulo(rest, power, 0u, divisor);
    }
    return $multiply($multiply($T(rest), $EPSILON), bitcast<$T>(exponents.y << $FRACTION_BITS));
}

// GLSL ES 3.00 has no `ldexp`. It takes three steps, since the power alone may not fit.
fn ldexp(x: $T, exponent: i32) -> $T {
    let power = clamp(exponent, -300, 300);
    let third = power / 3;
    let scale = bitcast<f32>((third + 127) << 23u);
    let most = $multiply($multiply(x, scale), scale);
    return $multiply(most, bitcast<f32>((power - 2 * third + 127) << 23u));
}

// GLSL ES 3.00 has no `frexp`.
fn exponent(x: $T) -> i32 {
    let biased = (bitcast<i32>(x) >> 23u) & 255;
    return select(biased - 126, 0, (biased == 0) | (biased == 255));
}

// A GPU's logarithm has an absolute error, which near 1 is as large as the result.
fn log2_of_number(x: $T) -> $T {
    let t = $add(x, -1.0);
    let tail = fma(t, fma(t, fma(t, -0.24618722, 0.29343894), -0.3606202), 0.4808695);
    let series = $multiply(t, fma(t, fma(t, tail, -0.72134763), 1.442695));
    return select(log2(x), series, abs(t) < 0.125);
}

fn log2(x: $T) -> $T {
    return $nan_if($log2_of_number(x), $is_nan(x));
}

fn log(x: $T) -> $T {
    return $multiply($log2(x), 0.6931472);
}

fn log10(x: $T) -> $T {
    return $multiply($log2(x), 0.30103);
}

fn exp(x: $T) -> $T {
    return exp2($multiply(x, 1.442695));
}

fn pow(base: $T, power: $T) -> $T {
    let size = $positive_power(abs(base), power);
    let is_whole = $trunc(power) == power;
    let is_odd = is_whole & ($trunc(power * 0.5) * 2.0 != power);
    let is_invalid = (base < 0.0) & !$is_inf(base) & !is_whole;
    return $nan_if(select(size, $with_sign_of(size, base), is_odd), is_invalid);
}

// Programs count on small whole powers and on square roots being exact.
fn positive_power(base: $T, power: $T) -> $T {
    if (abs(power) < 32.0) & ($trunc(power) == power) {
        let product = $whole_power(base, u32(abs(power)));
        return select(product, $divide(1.0, product), power < 0.0);
    }
    if power == 0.5 {
        return $sqrt(base);
    }
    return select(exp2($multiply($log2(base), power)), 1.0, base == 1.0);
}

fn whole_power(x: $T, count: u32) -> $T {
    let x2 = $multiply(x, x);
    let x4 = $multiply(x2, x2);
    let x8 = $multiply(x4, x4);
    var product = select(1.0, x, (count & 1u) != 0u);
    product = select(product, $multiply(product, x2), (count & 2u) != 0u);
    product = select(product, $multiply(product, x4), (count & 4u) != 0u);
    product = select(product, $multiply(product, x8), (count & 8u) != 0u);
    return select(product, $multiply(product, $multiply(x8, x8)), (count & 16u) != 0u);
}

// The same angle between -pi and pi. A number of turns times the bits of 1 / (2 pi) has its
// fraction in a window of those bits, which the exponent chooses.
fn far_angle(x: $T) -> $T {
    var words = array(0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u);
    let start = clamp((bitcast<u32>(x) >> 23u) & 255u, 118u, 255u) - 118u;
    let first = start >> 5u;
    let shift = start & 31u;
    let high = (words[first] << shift) | ((words[first + 1u] >> 1u) >> (31u - shift));
    let low = (words[first + 1u] << shift) | ((words[first + 2u] >> 1u) >> (31u - shift));
    let significand = (bitcast<u32>(x) & 0x7fffffu) | 0x800000u;
    let turns = bitcast<i32>(significand * high + $mul_high(significand, low));
    let angle = $multiply(f32(select(turns, -turns, x < 0.0)), 1.4629181e-9);
    return $nan_if(angle, $is_inf(x));
}

fn near_angle(x: $T) -> $T {
    if abs(x) > 8192.0 {
        return $far_angle(x);
    }
    return x;
}

// The parts of 2 pi are short, so that their multiples are exact.
fn less_turns(x: $T, turns: $T) -> $T {
    return fma(turns, -3.019916e-7, fma(turns, -0.0019350052, fma(turns, -6.28125, x)));
}

// A driver that splits each `fma` would add up the parts first.
fn split_less_turns(x: $T, turns: $T) -> $T {
    let coarse = $opaque(fma(turns, -6.28125, x));
    return fma(turns, -3.019916e-7, $opaque(fma(turns, -0.0019350052, coarse)));
}

fn less_whole_turns(x: $T, turns: $T) -> $T {
    return $less_turns(x, turns);
}

// The first product is not rounded, so two parts are enough.
fn fused_less_turns(x: $T, turns: $T) -> $T {
    return fma(turns, 1.7484555e-7, fma(turns, -6.2831855, x));
}

// Devices promise sines only between -pi and pi. An angle that is there already does not change.
// A sum of this size has no fraction, and a GPU takes less time over two sums than over `round`.
fn angle(near: $T) -> $T {
    let large = $opaque(12582912.0);
    return $less_whole_turns(near, $add(fma(near, 0.15915494, large), -large));
}

// A GPU's sine has an absolute error, which near 0 is as large as the result.
fn sin_with_angle(x: $T, angle: $T) -> $T {
    let square = $multiply(x, x);
    let series = $multiply(x, fma(square, fma(square, 0.008320943, -0.16666657), 1.0));
    return select(sin(angle), series, abs(x) < 0.25);
}

fn sin(x: $T) -> $T {
    return $sin_with_angle(x, $angle($near_angle(x)));
}

fn near_sin(x: $T) -> $T {
    return $sin_with_angle(x, $angle(x));
}

fn central_sin(x: $T) -> $T {
    return $sin_with_angle(x, x);
}

fn cos(x: $T) -> $T {
    return cos($angle($near_angle(x)));
}

fn near_cos(x: $T) -> $T {
    return cos($angle(x));
}

fn central_cos(x: $T) -> $T {
    return cos(x);
}

fn tan(x: $T) -> $T {
    let near = $near_angle(x);
    let quarters = round($multiply(near, 0.63661975));
    let rest = select($less_turns(near, quarters * 0.25), near, quarters == 0.0);
    let square = $multiply(rest, rest);
    let tail = fma(square, fma(square, fma(square, 0.008511962, 0.004717625), 0.023354439), 0.053734884);
    let series = $multiply(rest, fma(square, fma(square, fma(square, tail, 0.13334657), 0.33333322), 1.0));
    return select(series, $divide(-1.0, series), $trunc(quarters * 0.5) * 2.0 != quarters);
}

// For a slope from 0 to 1.
fn atan_of_slope(slope: $T) -> $T {
    let square = $multiply(slope, slope);
    let end = fma(square, fma(square, fma(square, 0.0040599476, -0.020706763), 0.049855646), -0.080743946);
    let tail = fma(square, fma(square, fma(square, end, 0.10888644), -0.1426091), 0.19998927);
    return $multiply(slope, fma(square, fma(square, tail, -0.33333325), 1.0));
}

fn atan2(y: $T, x: $T) -> $T {
    let low = min(abs(x), abs(y));
    let high = max(abs(x), abs(y));
    let slope = select($divide(low, high), select(1.0f, 0.0f, high == 0.0), low == high);
    var angle = $atan_of_slope(slope);
    angle = select(angle, $add(-angle, 1.5707964), abs(y) > abs(x));
    angle = select(angle, $add(-angle, 3.1415927), bitcast<i32>(x) < 0);
    return $nan_if($with_sign_of(angle, y), $is_nan(x) | $is_nan(y));
}

fn atan(x: $T) -> $T {
    return $atan2(x, 1.0);
}

// The other side of a right triangle whose longest is 1.
fn other_side(x: $T) -> $T {
    return sqrt($multiply($add(-x, 1.0), $add(x, 1.0)));
}

fn asin(x: $T) -> $T {
    return $atan2(x, $other_side(x));
}

fn acos(x: $T) -> $T {
    return $atan2($other_side(x), x);
}

// By way of its root, since it is finite a little further than `exp` is.
fn half_exp(x: $T) -> $T {
    let root = exp2($multiply(x, 0.7213475));
    return $multiply($multiply(root, 0.5), root);
}

fn sinh(x: $T) -> $T {
    let square = $multiply(x, x);
    let tail = fma(square, fma(square, 0.00020259203, 0.00833176), 0.16666676);
    let rising = $half_exp(abs(x));
    let far = $with_sign_of($add(-0.25 / rising, rising), x);
    return select($multiply(x, fma(square, tail, 1.0)), far, abs(x) > 1.0);
}

fn cosh(x: $T) -> $T {
    let rising = $half_exp(abs(x));
    return $add(0.25 / rising, rising);
}

fn tanh(x: $T) -> $T {
    let square = $multiply(x, x);
    let tail = fma(square, fma(square, fma(square, 0.016616452, -0.05286875), 0.13325743), -0.3333325);
    let far = $add(-2.0 / $add(exp2($multiply(abs(x), 2.88539)), 1.0), 1.0);
    return select($multiply(x, fma(square, tail, 1.0)), $with_sign_of(far, x), abs(x) > 0.6);
}
