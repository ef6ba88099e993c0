//! The expressions and statements that fill in templates.

use super::Random;

/// The symbol, its plain forms, and the forms that nest. `$1`, `$2` and `$3` stand for the same
/// text wherever they appear in one form: see [`SHARED`].
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str], &[&str])] = &[
    // An integer, an offset, and an associative operator.
    ('I', &["a", "b", "k", "5", "(-129)", "2147483647"], &[
        "($I + $I)", "($I - $I)", "($I * $I)", "($I ^ $I)", "($I >> 3)", "($I / $I)",
        "min($I, $I)", "($I < $I ? $I : $I)",
    ]),
    ('O', &["-2", "-1", "0", "1", "3"], &[]),
    ('M', &["+", "^", "*"], &[]),
    // An integer of 64 bits.
    ('W', &["a", "b", "(long)k", "(ulong)a", "0x9E3779B97F4A7C15", "(-4294967296)", "7ll"], &[
        "($W + $W)", "($W - $W)", "($W * $W)", "($W / $W)", "($W % $W)", "($W ^ $W)", "($W << $W)",
        "($W >> $W)", "(-$W)", "abs($W)", "max($W, $W)", "($W < $W ? $W : $W)", "mulhi($W, $W)",
        "reversebits($W)", "(long)(clz($W) + 99 * ctz($W) + 9999 * countbits($W))", "(long)(float)$W",
        "(long)(uint)$W",
    ]),
    // An atomic function whose result does not depend on the order.
    ('Y', &["atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor"], &[]),
    // A matrix of small whole numbers.
    ('Q', &["m", "outer(v, v.zxy)", "float3x3(v, v.yzx, $O, $O, $O)"], &[
        "($Q + $Q)", "($Q - 2)", "transpose($Q)", "abs($Q)", "max($Q, $Q)", "fmod(mul(m, $Q), 16)",
        "fmod($Q * m, 16)", "(k & 1 ? $Q : $Q)",
    ]),
    // A float with one right value in a precise kernel, which is never denormal.
    ('Z', &["x", "y", "0.1f", "(-2.75f)"], &[
        "($Z * $Z + $Z)", "($Z - $Z * $Z)", "($Z / $Z)", "($Z / 3.0f)", "sqrt(abs($Z))", "lerp($Z, $Z, y)",
        "dot(float2($Z, x), float2(y, $Z))", "length(float2($Z, $Z))",
    ]),
    // One of the functions that are written in Brook.
    ('G', &[], &[
        "erf($E)", "erfc($E)", "expm1($E)", "log1p($E)", "cbrt($E)", "hypot($E, $E)", "asinh($E)",
        "acosh($E)", "atanh($E)", "lgamma(abs($E))", "tgamma(clamp($E, -9.5f, 20.0f))", "rint($E)",
        "copysign($E, a < b ? -1.0f : 1.0f)",
    ]),
    // The locals that loops use, a bound that is not negative, and one that may be.
    ('D', &["int n = k & 15, turns = 0, items[6] = {a, b, k};"], &[]),
    ('V', &[
        "0", "1", "4", "16", "17", "18", "33", "(k & 31)", "(k & 31)", "(a & 15)", "(r & 7)",
        "(table[0] & 31)", "(table[instance().x + 1] & 15)", "max(n, 0)",
    ], &[]),
    ('U', &["$V", "$V", "$V", "n", "(-3)", "(k % 20)", "(b % 9)"], &[]),
    // The head of a loop over `i`. Some start or end where the counter wraps.
    ('H', &[
        "for (int i = 0; i < $U; i++)", "for (int i = $O; i < $U; ++i)", "for (int i = $U; i <= $U; i++)",
        "for (int i = $O; $U > i; i += 1)", "for (int i = 0; !(i >= $U); i = 1 + i)",
        "for (int i = $U; i > $O; i--)", "for (int i = $U; i >= 0; i -= 2)", "for (int i = $V; i--;)",
        "for (int i = $O; i < $U; i += 3)", "for (int i = 0; i <= $U; i += 1 + (a & 3))",
        "for (int i = 0, end = $V; i != end; i++)", "for (int i = 1; i < 9 * $V; i *= 2)",
        "for (int i = 0, j = $U; i < j; i++, j--)", "for (int i = 0; i < $U && r % 5 != 1; i++)",
        "for (int i = 0; i + 2 < $U; i++)", "for (int i = 0; i < $U * 0.75f; i++)",
        "for (int i = -2; i < (uint)$V; i++)", "for (int i = a; i < a + $V; i++)",
        "for (int i = 2147483647 - $V; i < 2147483647; i++)", "for (int i = 2147483644; i > 0; i++)",
        "for (int i = -2147483647 + $V; i >= -2147483647; i--)",
        "for (int i = a; i <= b && turns++ < 20; i++)", "for (uint i = 0; i <= $V; i++)",
        "for (uint i = $V; i < 99; i--)", "for (uint i = 2147483644u; i < 2147483644u + $V; i++)",
        "for (uint i = 4294967290u; i >= 7; i++)", "for (uchar i = 250; i != 3; i++)",
        "for (char i = 120; i > $O; i += 2)", "for (short i = $O; i < $U; i++)",
        "for (float i = 0; i < $U; i++)", "for (float i = $U; i > 0.1f; i -= 1.5f)",
        "for (float i = -3; i < 20; i++)", "for (float i = 40; i >= -2; i -= 2)",
        "for (float i = 0; i <= 1; i += 0.1f)", "for (float i = 16777210; i < 16777216; i++)",
    ], &[]),
    // A whole loop.
    ('F', &[
        "$H { $S }", "$H { $S }", "$H { $S }", "$H { $S $S }", "$H { $S $S }", "$H { $S $S }",
        "{ int i; for (i = $U; i < $U; i++) { $S } r = r * 31 + i; }",
        "{ int i = $O; for (; i <= $U; i++) { $S $S } r = r * 31 + i; }",
        "{ int i = 0; while (i++ < $U) { $S } r -= i; }", "{ int i = $O; do { $S } while (++i < $U); }",
        "{ int i = 0; while (i < $U) { r += table[i]; i++; r ^= table[i]; } }",
        "for (int i = 0; i < $U; i++) { $S if (r & 2) i++; }",
        "{ float i = $O; while (i < 25 && r % 7 != 3) { r = r * 3 + a + 1; i += 2; if (r & 8) break; } r += (int)i; }",
        "for (int i = 0;; i++) { if (i >= $U) break; $S }",
        "for (int i = a; i <= b; i++) { if (++turns > 20) break; $S }",
        "for (int i = 2147483645; i <= 2147483647; i++) { if (++turns > 6) break; $S }",
        "for (uint i = k; i <= (uint)a; i++) { if (++turns > 20) break; $S }",
    ], &[]),
    // Statements in a loop.
    ('S', &[
        "r = r * 31 + (int)i;", "r = r * 3 + table[i];", "r += table[i + $O] ^ table[k - i];",
        "r = r * 5 + table[2 * i + instance().x];", "items[i] += r + 1; r ^= items[i - 1];",
    ], &[
        "r = r * 31 + (int)i + $I;", "r = r * 3 + table[i + $O];", "$S $S", "$S n--;",
        "$S if ((r & 7) == 3) break;", "if (table[i] < $O) continue; $S", "if (i == $U) break; $S",
        "$S if (r % 11 == 5) return;", "if (a & 1) { $S } else { $S }",
        "switch ((int)i & 3) { case 0: continue; case 1: r++; break; default: { $S } }",
        "for (int j = 0; j <= ((int)i & 3); j++) { r += table[j + i]; if (r & 4) break; } $S",
        "for (int j = 2; j > 0; j--) { $S }",
    ]),
    // A float literal.
    ('L', &[
        "0.0f", "(-0.0f)", "1.0f", "0.1f", "2.75f", "12582912.0f", "16777216.0f", "(-1e20f)",
        "3e38f", "(1.0f / 0.0f)", "(0.0f / 0.0f)",
    ], &[]),
    // What is added and taken away again: a literal, a constant or a stream.
    ('C', &["12582912.0f", "$L", "k", "b"], &[]),
    // A float with one right value.
    ('E', &["a", "a", "b", "b", "k", "$L"], &[
        "$X", "$X", "($E + $E)", "($E - $E)", "(-$E)", "abs($E)", "min($E, $E)", "max($E, $E)",
        "clamp($E, $E, $E)", "saturate($E)", "sign($E)", "step($E, $E)", "frac($E)", "floor($P)",
        "ceil($P)", "trunc($P)", "round($P)", "($B ? $E : $E)", "((float)(int)$P)",
        "((float)(uint)$P)", "(1.0f / ($E * 0.0f))", "sqrt($3 * $3)", "($3 * 41.0f / 41.0f)",
    ]),
    // The same, but one that algebra on real numbers would change.
    ('X', &["((a + k) - k)", "(a - a)"], &[
        "(($1 + $2) - $2)", "(($1 - $2) + $2)", "(($1 + $2) - $1)", "($2 - (($1 + $2) - $1))",
        "(($1 - (($1 + $2) - (($1 + $2) - $1))) + ($2 - (($1 + $2) - $1)))", "(($E + $L) + $L)",
        "($1 - $1)", "($1 * 0.0f)", "($1 / $1)", "($1 + 0.0f)", "(0.0f - $1)", "(-($1 - $2))",
        "max(0.0f, -$1)", "min($1, -$1)", "($1 < $2 ? $1 : $2)", "(($1 + $1) - $1)",
    ]),
    // One that may be a product, and so must not be added to anything. `R` can be stored.
    ('P', &["a", "(a * b)"], &["$E", "($E * $E)", "($1 * $1)"]),
    ('R', &["a"], &["$E", "$E", "$X", "($E * floor($E))", "($E * 3.0f * 5.0f)"]),
    // A truth with one right value.
    ('B', &["(a < b)", "isnan(a)"], &[
        "($P < $P)", "(!($E >= $E))", "($E == $E)", "($1 != $1)", "($1 + 1.0f == $1)",
        "($1 + $2 > $1)", "($1 - $2 < 0.0f)", "isnan($P)", "isinf($P)", "isfinite($P)", "isnan($X)",
        "isinf($1 * $1 / $1)", "isnan(sqrt($E))", "isnan($E / $E)", "(asint((float)$1) < 0 && $1 == $1)",
    ]),
    // One function of exact operands, which is near the right value.
    ('N', &[], &[
        "exp($E)", "exp2($E)", "log($E)", "log2($E)", "log10($E)", "sqrt($E)", "rsqrt($E)",
        "asin($E)", "acos($E)", "atan($E)", "atan2($E, $E)", "sinh($E)", "cosh($E)", "tanh($E)",
        "($E / $E)", "pow($E, clamp($E, -8.0f, 8.0f))", "sin(clamp($E, -100.0f, 100.0f))",
        "cos(clamp($E, -100.0f, 100.0f))",
    ]),
    // Any float at all.
    ('A', &["a", "b", "k", "$L", "rsqrt(6.0f)", "sin(k)", "(k / 3.0f)"], &[
        "$N", "$X", "($A + $A)", "($A * $A)", "($A * $A + $A)", "($A - $A * $A)", "($A / $A)",
        "($A / 3.0f)", "fma($A, $A, $A)", "lerp($A, $A, $A)", "fmod($A, $A)", "sqrt($A)", "tan($A)",
        "dot(float2($A, $A), float2($A, $A))", "(1.0f / max(0.0f, -$A))",
    ]),
    // A test of `some`, which is `a * b`, that only rounding decides.
    ('T', &[
        "some * 0.1f + k > a * (b * 0.1f) + k", "some / b >= a", "some + a > a * (b + 1.0f)",
        "some * 3.0f - b < fma(a * 3.0f, b, -b)", "sqrt(some * some) > abs(a) * abs(b)",
        "some * 0.3f > b * 0.3f * a",
    ], &[]),
];

/// Any operand, one to cancel, and a whole number whose square is below 2^24.
const SHARED: [(&str, &str); 3] =
    [("$1", "$E"), ("$2", "$C"), ("$3", "floor(clamp($E, -4095.0f, 4095.0f))")];

/// Fills in the symbols of a form, with others nested up to `depth` deep.
pub fn expand(form: &str, depth: usize, random: &mut Random) -> String {
    let mut form = form.to_owned();
    for (symbol, meaning) in SHARED {
        if form.contains(symbol) {
            form = form.replace(symbol, &expand(meaning, depth, random));
        }
    }
    let mut pieces = form.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &derive(&piece[..1], depth, random) + &piece[1..])
}

fn derive(symbol: &str, depth: usize, random: &mut Random) -> String {
    let rule = GRAMMAR.iter().find(|(name, ..)| symbol.starts_with(*name));
    let (_, plain, nested) = rule.expect("the grammar has every symbol");
    let nests = plain.is_empty() || (depth > 0 && !nested.is_empty());
    let form = random.pick(if nests { nested } else { plain });
    expand(form, depth.saturating_sub(1), random)
}
