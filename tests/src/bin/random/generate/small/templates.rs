//! The forms of small kernels. Each `$` starts a symbol of the grammar.

use super::Family;

/// The parameters and body of each form of kernel in a family.
pub fn of(family: Family) -> &'static [&'static str] {
    match family {
        Family::Large => &[],
        Family::Integer => INTEGER,
        Family::Ieee => IEEE,
        Family::Inexact => INEXACT,
        Family::Filter => FILTER,
        Family::Far => FAR,
        Family::Loops => LOOPS,
        Family::Calls => CALLS,
        Family::Reduce => REDUCE,
        Family::Additions => super::additions::FORMS,
    }
}

#[rustfmt::skip]
const INTEGER: &[&str] = &[
    "(int k, int a<>, int b<>, out int r<>) { r = a * k + (b ^ $I); }",
    "(int k, int a<>, out int r<>) { int b = 85; r = a * 3 + $I; }",
    "(int k, int a<>, int b<>, out int r<>, out int s<>) { r = a + $I; s = b ^ $I; }",
    "(int k, int a<>, int b<>, out int r<>, out int s<>) { r = a + b; s = b + k; }",
    "(int a<>, out int r<>) {
    int4 at = instance();
    int b = 3 * at.x + 7 * at.y + 11 * at.z + 13 * at.w, k = (int)indexof(a).x;
    r = a + b + k + $I;\n}",
    "(int k, int a<>, int b<>, out uchar r<>) { r = a + $I; }",
    "(uchar k<>, float f<>, int b<>, out int r<>) { int a = (int)f; r = k + a + $I; }",
    "(int k, int grid[][], out int r<>) {
    float2 at = indexof(r).xy;
    int a = grid[at - float2(1, 0)] + 2 * grid[at + float2(1, 0)];
    int b = 3 * grid[at - float2(0, 1)] + 4 * grid[at + float2($O, $O)];
    r = a + b + $I;\n}",
    "(int k, int shift, int left[][], int right[][], out int r<>) {
    int2 at = instance().xy;
    for (int i = 0; i < (k & 31); i++) r += left[at.y][i + shift % 5] * right[i][at.x];\n}",
    "(int k, int a<>, int b<>, out int r<>) { if (a % 2 == 0) discard; r = a / 3 + $I; }",
    "(int k, int a<>, vout[2] int kept<>) {
    int b = instance().x;
    kept = a + $I;
    if (a % 3 == 0) push(kept);
    kept = b;
    if (a % 2 == 0) push(kept);\n}",
];

#[rustfmt::skip]
const IEEE: &[&str] = &[
    // These cancel, or could be contracted, only across calls.
    "(float a<>, out float r<>) { r = a + 12582912.0f; }",
    "(float a<>, out float r<>) { r = a - 12582912.0f; }",
    "(float a<>, float b<>, out float r<>) { r = a * floor(b); }",
    "(float a<>, float b<>, out float r<>) { r = a - b; }",
    "(float k, float a<>, float b<>, out float r<>) { r = $R; }",
    "(float k, float a<>, float b<>, out float r<>, out float s<>) { r = $R; s = $R; }",
    "(float k, float a<>, float b<>, out float4 r<>) {\n    r.x = $X;\n    r.y = $X;\n    r.z = $X;\n    r.w = $R;\n}",
    "(float k, float a<>, float b<>, out int4 r<>) {\n    r.x = $B;\n    r.y = $B;\n    r.z = $B;\n    r.w = (int)$P;\n}",
    "(float k, float2 a<>, float b<>, out float2 r<>) { r = $X; }",
    "(double k, double a<>, double b<>, out double r<>) { r = $X; }",
    "(float k, float a<>, float b<>, float table[], out float r<>) {
    float items[3] = {a, b, k};
    r = table[$E] + items[$E];\n}",
    "(int count, float a<>, float table[], out float r<>) {
    float lost = 0;
    r = a;
    for (int i = 0; i < (count & 63); i++) {
        float term = table[i] - lost, sum = r + term;
        lost = (sum - r) - term;
        r = sum;
    }\n}",
    "(float x<>, out int4 r<>) {
    r = int4(isnan(x * 0.0f), isnan(x - x), isnan(x / x), isinf(x * x / x));\n}",
    "(out float2 r<>) {
    float root = (float)((instance().x * 37 + instance().y * 1021 + $O) & 4095);
    r = float2(sqrt(root * root), pow(root * root, 0.5f));\n}",
];

#[rustfmt::skip]
const INEXACT: &[&str] = &[
    "(float k, float a<>, float b<>, out float4 near<>) {\n    near.x = $N;\n    near.y = $N;\n    near.z = $N;\n    near.w = $N;\n}",
    "(float a<>, out float4 near<>) { near = float4(tanh(a), sinh(a), asin(a), atan(a)) / clamp(a, -1, 1); }",
    "(float k, float a<>, float b<>, out float open<>) { open = $A; }",
    "(float k, float a<>, float b<>, out float open<>) { open = a * b + $A; }",
    "(float k, float a<>, float b<>, out float4 open<>) {\n    open.x = $A;\n    open.y = $A;\n    open.z = $A;\n    open.w = $A;\n}",
];

/// The model passes 1 for `everything`, and so learns which values might be pushed.
#[rustfmt::skip]
const FILTER: &[&str] = &[
    "(float a<>, float b<>, vout[1] float kept<>) {
    kept = a * b;
    if (kept * 0.1f > a * (b * 0.1f)) push(kept);\n}",
    "(int everything, float k, float a<>, float b<>, vout[1] float some<>) {
    some = a * b;
    if (($T) | everything) push(some);\n}",
    "(int everything, float k, float a<>, float b<>, vout[] float some<>) {
    some = a * b;
    if (($T) | everything) push(some);
    if (($T) | everything) push(some);\n}",
];

/// These run over a few positions of an iterator that is longer than 2^24.
#[rustfmt::skip]
const FAR: &[&str] = &[
    "(iter float far<>, int table[], vout[1] int kept<>) {
    kept = table[indexof(far).x + $O - 16777200];
    push(kept);\n}",
    "(iter float far<>, int table[], vout[2] int kept<>) {
    kept = table[indexof(far).x + 17 - 4194304 - 4194304 - 4194304 - 4194304];
    push(kept);
    kept = (int)(indexof(far).x + $O);
    push(kept);\n}",
    "kernel float @back(float at) { return at - 4194304 - 4194304; }
kernel int @look(int table[], float at) { return table[@back(@back(at)) + 20] * 3 + table[@back(@back(at + 21))]; }

(iter float far<>, int table[], vout[1] int kept<>) {
    float at = indexof(far).x;
    kept = @look(table, at + $O) ^ @look(table, at - 1) + @look(table, at + 5);
    push(kept);\n}",
];

/// `n` is a bound that a loop's body may lower, and `turns` ends the loops that are too long.
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "(int k, int a<>, int b<>, int table[], out int r<>) {\n    $D\n    $F\n    $F\n    $F\n}",
    "(int k, int a<>, int table[], out int r<>) {\n    int b = k >> 2;\n    $D\n    $F\n    $F\n    r += n;\n}",
    // Every element takes the same turns.
    "(int k, int a, int b, int table[], out int r<>) {\n    $D\n    $F\n    $F\n    r ^= instance().x;\n}",
    // The rows of a sparse matrix.
    "(int k, int starts[], int table[], out int r<>) {
    int row = instance().x, a = starts[row], b = row;
    $D
    for (int i = a % 16; i < starts[row + 1] % 32; i++) { $S }\n}",
    "(int k, int a<>, int b<>, int table[], vout[] int kept<>) {
    int r = 0;
    $D
    $H { $S kept = r; if (r % 3 == 0) push(kept); }\n}",
    "(float k, float a<>, float table[], out float r<>) {
    r = a;
    for (float i = $O; i <= 6; i += 0.75f) { float b = table[i]; r = (r + b) - $E; }\n}",
];

/// Sub-kernels come before the empty line. `@` makes their names unique. Most calls lie on branches
/// that an element does not take, so that a kernel is large and yet quick to interpret.
#[rustfmt::skip]
const CALLS: &[&str] = &[
    "kernel int @leaf(int k, int a, int b) { a += $I; b ^= $I; k -= $I; return a * 31 + b * 7 + k; }
kernel int @twig(int k, int a, int b) {
    if (a & 1) return @leaf(k, a >> 1, b) + @leaf(b, k, $O);
    return b & 2 ? @leaf(a, b, k) : @leaf(1, 2, 3) ^ @leaf(k, k, a);\n}
kernel int @bough(int k, int a, int b) {
    return a & 4 ? @twig(k, b, a) : b & 1 ? @twig(a, a, k) : @twig(k, @twig(b, a, k), a);\n}

(int k, int a<>, int b<>, out int r<>) {
    r = @bough(k, a, b) + @bough(k, k, 7);
    if (r & 8) r ^= @bough(r, b, a);
    else for (int i = 0; i < (b & 3); i++) r += @bough(i, r, k);\n}",
    "kernel void @walk(int k, int a, int b, int table[], out int r<>) {\n    $D\n    $F\n}

(int k, int a<>, int b<>, int table[], int other[], out int r<>, out int s<>) {
    @walk(k, a, b, table, r);
    switch (a & 7) {
    case 0: @walk(b, r, k, other, s); break;
    case 1: @walk(k, k, k, table, s);
    case 2: @walk(3, s, b, other, r); break;
    case 3: @walk(r, r, r, table, r); break;
    case 4: @walk(a, 5, b, table, s); break;
    default: if (b > 0) @walk(b, a, k, other, s);
    }\n}",
    // Each call must find its locals at zero again.
    "const int @primes[] = {2, 3, 5, 7, 11};
kernel int2 @tally(int k, int a, out int b<>) {
    int counts[5], unset;
    if (a & 1) unset = $I;
    counts[a & 7] += @primes[k];
    counts[b % 5] -= $I;
    b = b * 3 + counts[k & 3];
    return int2(counts[a % 6] + unset, $I);\n}
kernel int @thrice(int k, int a, out int2 b<>) {
    return @tally(k, a, b.x).x + @tally(a, b.x, b.y).y + (a & 2 ? @tally(b.y, k, b.x).x : 0);\n}

(int k, int a<>, out int r<>, out int2 s<>) {
    for (int i = 0; i <= (a & 1); i++) r += @thrice(k, a + i, s);
    r += a & 4 ? @thrice(r, k, s.yx) : a & 8 ? @thrice(1, r, s) : @thrice(a, a, s);
    if (r > 0 && @thrice(k, r, s) > 0) discard;\n}",
    // These cancel, or could be contracted, only across calls.
    "kernel float @plus(float a, float b) { return a + b; }
kernel float @times(float a, float b) { return a * floor(b); }
kernel float @mix(float k, float a, float b) { return (($X + $X) + $E) + b; }
kernel float @twice(float k, float a, float b) {
    return a < b ? @mix(k, a, b) - b : @mix(b, a + k, -k);\n}

(float k, float a<>, float b<>, out float4 r<>) {
    r.x = @plus(@plus(a, 12582912.0f), -12582912.0f) + @plus(@times(a, b), k);
    r.y = @twice(k, a, 12582912.0f) - @twice(0.0f, b, a);
    r.z = b > 0 ? @twice(a, a, a) : @twice(k, a + b, -b);
    r.w = a > k ? @twice(1.0f, a, b) : @twice($L, $L, $L);\n}",
    "kernel float @any(float k, float a, float b) { return a * b + $A + $A; }
kernel float @either(float k, float a, float b) { return a < b ? @any(k, a, b) : @any(b, k, a); }

(float k, float a<>, float b<>, out float4 open<>) {
    open = float4(@either(k, a, b), @either(1.5f, 3.0f, 0.7f), @either(k, k, 2.0f), @either(a, b, b));\n}",
];

#[rustfmt::skip]
const REDUCE: &[&str] = &[
    "(int a<>, reduce int r<>) { r += a; }",
    // Composes the maps x -> scale * x + shift in the halves of a word. It is not commutative.
    "(int a<>, reduce int r<>) {
    int scale = (r >> 16 | 1) * (a >> 16 | 1);
    r = scale << 16 | (r * (a >> 16 | 1) + a & 0xffff);\n}",
    "(int4 a<>, reduce int4 r<>) { r = int4(r.x $M a.x, max(r.y, a.y), a.z, r.w); }",
    "(ulong2 a<>, reduce ulong2 r<>) { r = ulong2(r.x $M a.x, min(r.y, a.y)); }",
    "(float a<>, reduce float sum<>) { sum += a; }",
    "(float4 a<>, reduce float4 r<>) { r = float4(min(r.x, a.x), max(r.y, a.y), a.z, r.w); }",
    "(float a<>, reduce float r<>) {
    r = max((r + 12582912.0f) - 12582912.0f, (a + 12582912.0f) - 12582912.0f);\n}",
];
