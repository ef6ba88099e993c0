// The functions that no shading language has for `double`, written as those of helpers.wgsl are.
// `double_exp` takes the place of `exp`. A `vec2<f64>` is a long number: a rounded one, and what it
// lacks. `$opaque` keeps a driver from regrouping the sums that recover a rounding error.
// Each polynomial is a Chebyshev fit, with an error below the last place of its function.

fn long_sum(a: f64, b: f64) -> vec2<f64> {
    let sum = $opaque($opaque(a) + $opaque(b));
    let taken = $opaque(sum - a);
    return vec2(sum, $opaque($opaque(a - $opaque(sum - taken)) + $opaque(b - taken)));
}

// The halves of the factors have exact products, whether or not the device fuses them.
fn long_product(a: f64, b: f64) -> vec2<f64> {
    let a_high = bitcast<f64>(bitcast<u64>(a) & 0xfffffffff8000000lu);
    let b_high = bitcast<f64>(bitcast<u64>(b) & 0xfffffffff8000000lu);
    let a_low = $opaque(a - a_high);
    let b_low = $opaque(b - b_high);
    let product = $opaque($opaque(a) * $opaque(b));
    let rest = $opaque($opaque(a_high * b_high - product) + a_high * b_low);
    return vec2(product, $opaque($opaque(rest + a_low * b_high) + a_low * b_low));
}

fn long_times(a: vec2<f64>, b: vec2<f64>) -> vec2<f64> {
    let product = $long_product(a.x, b.x);
    return vec2(product.x, $opaque(product.y + (a.x * b.y + a.y * b.x)));
}

fn long_plus(a: vec2<f64>, b: vec2<f64>) -> vec2<f64> {
    let sum = $long_sum(a.x, b.x);
    return $long_sum(sum.x, sum.y + (a.y + b.y));
}

fn power_of_two(power: i32) -> f64 {
    return bitcast<f64>(u64(power + 1023) << 52u);
}

// In three steps, since the power alone may not fit. Only the last can round.
fn double_ldexp(x: f64, power: i32) -> f64 {
    let limited = clamp(power, -2400, 2400);
    let last = clamp(limited, -1022, 1023);
    let middle = clamp(limited - last, -1022, 1023);
    let first = $opaque(x * $power_of_two(limited - last - middle));
    return $opaque(first * $power_of_two(middle)) * $power_of_two(last);
}

fn double_exponent(x: f64) -> i32 {
    let is_subnormal = abs(x) < 0x1p-1022lf;
    let field = i32(bitcast<u64>(select(x, x * 0x1p64lf, is_subnormal)) >> 52u) & 2047;
    return select(field - select(1022, 1086, is_subnormal), 0, (field == 0) | (field == 2047));
}

// e to the power of a long number, times 2 to the power `scale`.
fn long_exp(x: vec2<f64>, scale: i32) -> f64 {
    let limited = clamp(x.x, -800.0lf, 800.0lf);
    let twos = $floor(fma(limited, 1.4426950408889634lf, 0.5lf));
    let tail = fma(twos, -1.9082149292705877e-10lf, select(0.0lf, x.y, abs(x.x) < 800.0lf));
    let r = $opaque($opaque(fma(twos, -0.6931471803691238lf, limited)) + $opaque(tail));
    var p = 2.091521011510986e-09lf;
    p = fma(p, r, 2.5105519017903893e-08lf);
    p = fma(p, r, 2.755727228758655e-07lf);
    p = fma(p, r, 2.755725467249675e-06lf);
    p = fma(p, r, 2.4801587326744068e-05lf);
    p = fma(p, r, 0.00019841269875395972lf);
    p = fma(p, r, 0.0013888888888883334lf);
    p = fma(p, r, 0.00833333333332597lf);
    p = fma(p, r, 0.04166666666666667lf);
    p = fma(p, r, 0.1666666666666667lf);
    p = fma(p, r, 0.5lf);
    return $nan_if($ldexp($opaque(1.0lf + $opaque(fma(r * r, p, r))), i32(twos) + scale), $is_nan(x.x));
}

fn double_exp(x: f64) -> f64 {
    return $long_exp(vec2(x, 0.0lf), 0);
}

fn double_exp2(x: f64) -> f64 {
    let limited = clamp(x, -1200.0lf, 1200.0lf);
    let whole = $floor(limited + 0.5lf);
    let rest = $opaque(limited - whole) * 0.6931471805599453lf;
    return $nan_if($long_exp(vec2(rest, 0.0lf), i32(whole)), $is_nan(x));
}

// The logarithm of a finite, positive number. With s = (m - 1) / (m + 1), log(m) is 2 atanh(s).
fn long_log(x: f64) -> vec2<f64> {
    let upper = $exponent(x);
    let twos = upper - i32($ldexp(x, -upper) < 0.7071067811865476lf);
    let m = $opaque($ldexp(x, -twos));
    let above = $opaque(m - 1.0lf);
    let below = $long_sum(m, 1.0lf);
    let rough = $opaque(above / below.x);
    let back = $long_times(vec2(rough, 0.0lf), below);
    let s = vec2(rough, $opaque($opaque(above - back.x) - back.y) / below.x);
    let square = $long_times(s, s);
    var p = 0.12916088513214097lf;
    p = fma(p, square.x, 0.13285757314523564lf);
    p = fma(p, square.x, 0.1538558082362846lf);
    p = fma(p, square.x, 0.18181808164729224lf);
    p = fma(p, square.x, 0.2222222227161022lf);
    p = fma(p, square.x, 0.2857142857133739lf);
    p = fma(p, square.x, 0.4000000000000003lf);
    let series = $long_times($long_times(s, square), $long_plus(vec2<f64>(0.6666666666666666lf, 3.700743415417188e-17lf), vec2(p * square.x, 0.0lf)));
    let whole = vec2(f64(twos) * 0.6931471803691238lf, f64(twos) * 1.9082149292705877e-10lf);
    return $long_plus(whole, $long_plus(s + s, series));
}

fn scaled_log(x: f64, scale: vec2<f64>) -> f64 {
    let product = $long_times($long_log(x), scale);
    let finite = select(product.x + product.y, -$bits($INFINITY), x == 0.0lf);
    return $nan_if(select(finite, x, $is_inf(x)), (x < 0.0lf) | $is_nan(x));
}

fn double_log(x: f64) -> f64 {
    return $scaled_log(x, vec2(1.0lf, 0.0lf));
}

fn double_log2(x: f64) -> f64 {
    return $scaled_log(x, vec2<f64>(1.4426950408889634lf, 2.0355273740931033e-17lf));
}

fn double_log10(x: f64) -> f64 {
    return $scaled_log(x, vec2<f64>(0.4342944819032518lf, 1.098319650216765e-17lf));
}

// Programs count on small whole powers of whole numbers, and on square roots, being exact.
fn double_positive_power(base: f64, power: f64) -> f64 {
    if (power == 0.0lf) & !$is_nan(power) | (base == 1.0lf) & !$is_nan(base) {
        return 1.0lf;
    }
    var size = select(0.0lf, $bits($INFINITY), (base > 1.0lf) == (power > 0.0lf));
    if power == 0.5lf {
        size = sqrt(base);
    } else if (base != 0.0lf) & !$is_inf(base) & (abs(power) < 1e300lf) {
        let product = $long_times($long_log(base), vec2(power, 0.0lf));
        size = $long_exp($long_sum(product.x, product.y), 0);
    }
    if ($trunc(power) == power) & (power > 0.0lf) & (power < 32.0lf) & ($trunc(base) == base) & (size < 0x1p54lf) {
        size = $whole_power(base, u32(power));
    }
    return $nan_if(size, $is_nan(base) | $is_nan(power));
}

// The high word of a product of 64-bit words.
fn high_product(a: u64, b: u64) -> u64 {
    let low = (a & 0xfffffffflu) * (b & 0xfffffffflu);
    let middle = (a >> 32u) * (b & 0xfffffffflu) + (low >> 32u);
    let other = (a & 0xfffffffflu) * (b >> 32u) + (middle & 0xfffffffflu);
    return (a >> 32u) * (b >> 32u) + (middle >> 32u) + (other >> 32u);
}

// The 64 bits of 2 / pi from a place on. Its point is after the first 64.
fn two_over_pi(place: u32) -> u64 {
    var words = array<u64, 21>(
        0lu, 0xa2f9836e4e441529lu, 0xfc2757d1f534ddc0lu, 0xdb6295993c439041lu,
        0xfe5163abdebbc561lu, 0xb7246e3a424dd2e0lu, 0x06492eea09d1921clu, 0xfe1deb1cb129a73elu,
        0xe88235f52ebb4484lu, 0xe99c7026b45f7e41lu, 0x3991d639835339f4lu, 0x9c845f8bbdf9283blu,
        0x1ff897ffde05980flu, 0xef2f118b5a0a6d1flu, 0x6d367ecf27cb09b7lu, 0x4f463f669e5fea2dlu,
        0x7527bac7ebe5f17blu, 0x3d0739f78a5292ealu, 0x6bfb5fb11f8d5d08lu, 0x56033046fc7b6bablu,
        0xf0cfbc209af4361dlu,
    );
    let word = min(place >> 6u, 19u);
    return (words[word] << (place & 63u)) | ((words[word + 1u] >> 1u) >> (63u - (place & 63u)));
}

// Payne and Hanek's reduction: only 192 bits of 2 / pi reach the last two whole bits and the fraction.
fn far_quarters(size: f64) -> vec2<f64> {
    let digits = (bitcast<u64>(size) & 0xffffffffffffflu) | 0x10000000000000lu;
    let place = u32(bitcast<u64>(size) >> 52u) - 1013u;
    let second = $two_over_pi(place + 64u);
    let low = digits * second + $high_product(digits, $two_over_pi(place + 128u));
    let high = digits * $two_over_pi(place) + $high_product(digits, second) + u64(u32(low < digits * second));
    let upper = f64(i64((high << 2u) | (low >> 62u)));
    let fraction = fma(f64((low << 2u) >> 11u), 0x1p-117lf, upper * 0x1p-64lf);
    return vec2(fraction * 1.5707963267948966lf, f64((high + 0x2000000000000000lu) >> 62u));
}

// An angle as what it exceeds the nearest quarter turn by, and the number of quarters.
fn quarters(size: f64) -> vec2<f64> {
    if size > 5e5lf {
        return $far_quarters(size);
    }
    let count = $floor(fma(size, 0.6366197723675814lf, 0.5lf));
    var rest = $opaque(fma(count, -1.5707963267341256lf, size));
    rest = $opaque(fma(count, -6.077100506303966e-11lf, rest));
    rest = $opaque(fma(count, -2.0222662487111665e-21lf, rest));
    return vec2($opaque(fma(count, -8.4784276603689e-32lf, rest)), count);
}

// The sine of a small angle and some more quarter turns.
fn turned_sin(r: f64, quarters: i32) -> f64 {
    let square = r * r;
    var odd = -7.586543634101903e-13lf;
    odd = fma(odd, square, 1.6058529011960858e-10lf);
    odd = fma(odd, square, -2.5052106215978872e-08lf);
    odd = fma(odd, square, 2.7557319219291695e-06lf);
    odd = fma(odd, square, -0.00019841269841265003lf);
    odd = fma(odd, square, 0.008333333333333331lf);
    odd = fma(odd, square, -0.16666666666666666lf);
    var even = -1.1367737967566424e-11lf;
    even = fma(even, square, 2.087588231008569e-09lf);
    even = fma(even, square, -2.755731553837009e-07lf);
    even = fma(even, square, 2.480158729361283e-05lf);
    even = fma(even, square, -0.0013888888888880671lf);
    even = fma(even, square, 0.04166666666666664lf);
    even = fma(even, square, -0.5lf);
    let size = select(r + $opaque(r * square * odd), 1.0lf + $opaque(square * even), (quarters & 1) == 1);
    return $opaque(select(size, -size, (quarters & 2) == 2));
}

// The value for the magnitude of an angle, as an odd function gives it for the angle.
fn as_odd(value: f64, x: f64) -> f64 {
    return $nan_if(bitcast<f64>(bitcast<u64>(value) ^ (bitcast<u64>(x) & $SIGN)), $is_nan(x));
}

fn double_sin(x: f64) -> f64 {
    let angle = $quarters(abs(x));
    return $nan_if($as_odd($turned_sin(angle.x, i32(angle.y)), x), $is_inf(x));
}

fn double_cos(x: f64) -> f64 {
    let angle = $quarters(abs(x));
    return $nan_if($turned_sin(angle.x, i32(angle.y) + 1), $is_inf(x) | $is_nan(x));
}

fn double_tan(x: f64) -> f64 {
    let angle = $quarters(abs(x));
    let ratio = $turned_sin(angle.x, i32(angle.y)) / $turned_sin(angle.x, i32(angle.y) + 1);
    return $nan_if($as_odd(ratio, x), $is_inf(x));
}

// The angle of a slope from 0 to 1. A steep one is measured from the diagonal.
fn shallow_angle(slope: f64) -> f64 {
    let is_steep = slope > 0.41421356237309503lf;
    let t = select(slope, $opaque(slope - 1.0lf) / $opaque(slope + 1.0lf), is_steep);
    let square = t * t;
    var p = -0.0191659065063043lf;
    p = fma(p, square, 0.03922268882347632lf);
    p = fma(p, square, -0.05085139148706638lf);
    p = fma(p, square, 0.05858089538610203lf);
    p = fma(p, square, -0.06664504610032648lf);
    p = fma(p, square, 0.0769218270524632lf);
    p = fma(p, square, -0.09090904557214267lf);
    p = fma(p, square, 0.11111111014741562lf);
    p = fma(p, square, -0.1428571428466014lf);
    p = fma(p, square, 0.1999999999999549lf);
    p = fma(p, square, -0.3333333333333333lf);
    let angle = $opaque(t + $opaque(t * square * p));
    return $opaque(select(angle, 0.7853981633974483lf + angle, is_steep));
}

fn double_atan2(y: f64, x: f64) -> f64 {
    let least = min(abs(x), abs(y));
    let most = max(abs(x), abs(y));
    let shallow = $shallow_angle(select(select(least / most, 1.0lf, $is_inf(least)), 0.0lf, most == 0.0lf));
    let right = $opaque(select(shallow, 1.5707963267948966lf - shallow, abs(y) > abs(x)));
    let size = select(right, 3.141592653589793lf - right, (bitcast<u64>(x) & $SIGN) != 0lu);
    return $nan_if($as_odd(size, y), $is_nan(x));
}

fn double_atan(x: f64) -> f64 {
    return $atan2(x, $opaque(1.0lf));
}

// The cosine that goes with a sine, or the reverse.
fn other_side(x: f64) -> f64 {
    return $nan_if(sqrt($opaque($opaque(1.0lf - x) * $opaque(1.0lf + x))), abs(x) > 1.0lf);
}

fn double_asin(x: f64) -> f64 {
    return $atan2(x, $other_side(x));
}

fn double_acos(x: f64) -> f64 {
    return $atan2($other_side(x), x);
}

fn double_sinh(x: f64) -> f64 {
    let square = x * x;
    var p = 7.746178593018827e-13lf;
    p = fma(p, square, 1.6057679623801638e-10lf);
    p = fma(p, square, 2.5052117695907823e-08lf);
    p = fma(p, square, 2.7557319191381816e-06lf);
    p = fma(p, square, 0.00019841269841324198lf);
    p = fma(p, square, 0.008333333333333299lf);
    p = fma(p, square, 0.16666666666666666lf);
    let rising = $opaque($long_exp(vec2(abs(x), 0.0lf), -1));
    return $as_odd(select(rising - 0.25lf / rising, abs(x) + $opaque(abs(x) * square * p), abs(x) < 1.0lf), x);
}

fn double_cosh(x: f64) -> f64 {
    let rising = $opaque($long_exp(vec2(abs(x), 0.0lf), -1));
    return rising + 0.25lf / rising;
}

fn double_tanh(x: f64) -> f64 {
    let size = min(abs(x), 30.0lf);
    return $as_odd($opaque($sinh(size)) / $opaque($cosh(size)), x);
}

// Without AVX-512, Mesa's software drivers take every double from 2^24 on to be whole.
fn double_trunc(x: f64) -> f64 {
    let nearest = $opaque($opaque(abs(x) + 0x1p52lf) - 0x1p52lf);
    let whole = select(nearest, nearest - 1.0lf, nearest > abs(x));
    let sign = bitcast<u64>(x) & $SIGN;
    return select(x, bitcast<f64>(bitcast<u64>(whole) | sign), abs(x) < 0x1p52lf);
}

fn double_floor(x: f64) -> f64 {
    let whole = $trunc(x);
    return select(whole, whole - 1.0lf, whole > x);
}

fn double_ceil(x: f64) -> f64 {
    let whole = $trunc(x);
    return select(whole, whole + 1.0lf, whole < x);
}
