// The helpers for 64-bit integers, written as those of helpers.wgsl are. A pair is the `vec2u` of a
// low and a high word.

fn words(x: $T) -> vec2u {
    return vec2u(u32(x), u32(x >> 32u));
}

fn of_words(words: vec2u) -> $T {
    return $T(u64(words.x) | (u64(words.y) << 32u));
}

// Both parts are exact, since a float this large has no more digits than they hold.
fn to_ulong(x: $T) -> vec2u {
    let high = $floor($multiply(x, 0x1p-32));
    let words = vec2u($to_uint(fma(high, -0x1p32, $opaque(x))), $to_uint(high));
    return select(select(words, vec2u(0xffffffffu), x >= 0x1p64), vec2u(), (x < 1.0) | $is_nan(x));
}

fn to_long(x: $T) -> vec2u {
    let size = $to_ulong(abs(x));
    let is_negative = x < 0.0;
    let limit = select(vec2u(0xffffffffu, 0x7fffffffu), vec2u(0u, 0x80000000u), is_negative);
    return select(select(size, $pair_neg(size), is_negative), limit, size.y >= 0x80000000u);
}

// The lowest bit stands for all that is shifted out, so that the number is rounded only once.
fn from_ulong(x: vec2u) -> $T {
    let shift = 32u - $leading_zeros(x.y);
    let kept = $pair_shr(x, vec2u(shift, 0u));
    let is_inexact = any($pair_shl(kept, vec2u(shift, 0u)) != x);
    return $multiply(f32(kept.x | u32(is_inexact)), bitcast<f32>((127u + shift) << 23u));
}

fn double_from_ulong(x: vec2u) -> $T {
    return fma(f64(x.y), 0x1p32, $opaque(f64(x.x)));
}

fn from_long(x: vec2u) -> $T {
    let size = $from_ulong($signed_pair_abs(x));
    return select(size, -size, i32(x.y) < 0);
}

fn pair_of_int(x: i32) -> vec2u {
    return vec2u(u32(x), u32(x >> 31u));
}

fn pair_add(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn pair_sub(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn pair_neg(x: vec2u) -> vec2u {
    return $pair_sub(vec2u(), x);
}

fn pair_mul(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(a.x * b.x, $mul_high(a.x, b.x) + a.x * b.y + a.y * b.x);
}

// A shift by 32 or more is undefined, so the bits that cross over move in two steps.
fn pair_shl(x: vec2u, count: vec2u) -> vec2u {
    let by = count.x & 31u;
    let near = vec2u(x.x << by, (x.y << by) | ((x.x >> 1u) >> (31u - by)));
    return select(near, vec2u(0u, near.x), (count.x & 32u) != 0u);
}

fn pair_shr(x: vec2u, count: vec2u) -> vec2u {
    let by = count.x & 31u;
    let near = vec2u((x.x >> by) | ((x.y << 1u) << (31u - by)), x.y >> by);
    return select(near, vec2u(near.y, 0u), (count.x & 32u) != 0u);
}

fn signed_pair_shr(x: vec2u, count: vec2u) -> vec2u {
    let sign = vec2u(u32(i32(x.y) >> 31u));
    return $pair_shr(x ^ sign, count) ^ sign;
}

fn pair_lt(a: vec2u, b: vec2u) -> bool {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn signed_pair_lt(a: vec2u, b: vec2u) -> bool {
    return select(i32(a.y) < i32(b.y), a.x < b.x, a.y == b.y);
}

fn pair_le(a: vec2u, b: vec2u) -> bool {
    return !$pair_lt(b, a);
}

fn signed_pair_le(a: vec2u, b: vec2u) -> bool {
    return !$signed_pair_lt(b, a);
}

fn pair_min(a: vec2u, b: vec2u) -> vec2u {
    return select(b, a, $pair_lt(a, b));
}

fn signed_pair_min(a: vec2u, b: vec2u) -> vec2u {
    return select(b, a, $signed_pair_lt(a, b));
}

fn pair_max(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, $pair_lt(a, b));
}

fn signed_pair_max(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, $signed_pair_lt(a, b));
}

fn signed_pair_abs(x: vec2u) -> vec2u {
    return select(x, $pair_neg(x), i32(x.y) < 0);
}

// Long division, a bit at a time. A zero divisor counts as 1.
fn pair_div(a: vec2u, b: vec2u) -> vec2u {
    if (a.y | b.y) == 0u {
        return vec2u(a.x / max(b.x, 1u), 0u);
    }
    var quotient = vec2u();
    var rest = a;
    for (var bit = 64u; bit > 0u; bit--) {
        let shift = vec2u(bit - 1u, 0u);
        if $pair_le(b, $pair_shr(rest, shift)) {
            rest = $pair_sub(rest, $pair_shl(b, shift));
            quotient |= $pair_shl(vec2u(1u, 0u), shift);
        }
    }
    return select(quotient, a, all(b == vec2u()));
}

fn signed_pair_div(a: vec2u, b: vec2u) -> vec2u {
    let size = $pair_div($signed_pair_abs(a), $signed_pair_abs(b));
    return select(size, $pair_neg(size), i32(a.y ^ b.y) < 0);
}

fn pair_rem(a: vec2u, b: vec2u) -> vec2u {
    return select($pair_sub(a, $pair_mul($pair_div(a, b), b)), vec2u(), all(b == vec2u()));
}

fn signed_pair_rem(a: vec2u, b: vec2u) -> vec2u {
    let size = $pair_rem($signed_pair_abs(a), $signed_pair_abs(b));
    return select(size, $pair_neg(size), i32(a.y) < 0);
}
