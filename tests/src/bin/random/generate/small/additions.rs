//! The forms of small kernels that use what Brook has beyond BrookGPU and Brook+.

/// One whose parameters begin with `precise` is a precise kernel.
#[rustfmt::skip]
pub const FORMS: &[&str] = &[
    "(int k, long a<>, long b<>, out long r<>, out ulong2 s<>) { r = $W; s = ulong2($W, $W); }",
    "(int k, int a<>, inout int b<>) { b += $I + shapeof(a).y + 7 * shapeof(b).x + clz(a); }",
    "(int k, int a<>, inout int b<>, out int r<>) { r = b; b ^= mulhi(a, $I); if (a % 3 == 0) discard; }",
    "(int k, int grid[][], out int r<>) {
    int2 at = instance().xy;
    int a = gatherWrap(grid, at + int2($O, $O)) + 2 * gatherWrap(grid, at - int2(k % 3, 1));
    int b = gatherOr(grid, at + int2($O, $O), k) + 3 * gatherOr(grid, at - 1, 7);
    r = a + b + $I + shapeof(grid).y;\n}",
    "(int k, uchar grid[][], out float2 r<>) {
    float2 at = indexof(r).xy * 0.75f + $O;
    r = float2(gatherLinear(grid, at), gatherLinear(grid[k & 3], at.y - 0.25f));\n}",
    "(float k, float a<>, half b<>, out half2 r<>) { r = half2(floor($E) * 0.125f, b * 0.25f); }",
    "(int k, int a<>, int b<>, out int r<>, out int2 totals[][]) {
    r = $I;
    $Y(totals[a % 3][b % 5].x, $I);
    if (a & 1) $Y(&totals[instance().y][instance().x / 2].y, $I);\n}",
    "Attribute[GroupSize(8, 2, 1)]

(int k, int a<>, int b<>, out int r<>) {
    shared int bins[5];
    $Y(bins[a % 7], $I);
    syncGroup();
    r = bins[b & 3];\n}",
    "(int k, int a<>, int b<>, out float3x3 r<>, out float3 s<>) {
    float3 v = int3(a, b, k) % 4;
    float3x3 m = float3x3(v, v.zxy + 1, int3($I, $I, 2) % 3);
    r = $Q + 0.0f;
    r[a & 3][b & 1] = determinant(m) + trace($Q) + 0.5f;
    s = mul(v, $Q) + mul($Q, v) + 0.5f;\n}",
    "typedef struct { int whole, tiny; } @Dual;
kernel @Dual @make(int a, int b) { @Dual d = {a, b}; return d; }
kernel @Dual @make(int2 v) { return @make(v.y, v.x); }
kernel @Dual operator*(@Dual a, @Dual b) { return @make(a.whole * b.whole, a.whole * b.tiny + a.tiny * b.whole); }
kernel @Dual operator-(@Dual a) { return @make(-a.whole, -a.tiny); }
template <int N, typename T>
kernel T @power(T x) {
    T r = x;
    for (int i = 1; i < N; i++) r *= x;
    return r;\n}

(int k, int a<>, int b<>, out int r<>, out int s<>) {
    @Dual d = -@power<3>(@make($I, $I)) * @make(int2(a, b));
    r = d.whole + @power<5>($I);
    s = d.tiny ^ @power<2>(int2(a, k)).y;\n}",
    "(precise int a<>, int b<>, out float4 r<>) {
    float x = (a & 4095) / 777.0f + 0.5f, y = (b & 4095) / 999.0f - 5.5f;
    r = float4($Z, $Z, $Z, $Z) + 1.0f;\n}",
    "(float k, float a<>, float b<>, out float4 near<>) { near = float4($G, $G, $G, $G); }",
    "#include <brook/random.h>

(int k, int a<>, out int r<>, out float u<>) {
    Random random = randomStream(k * 0x100000001ll, a);
    for (int i = 0; i < (a & 7); i++) r ^= randomBits(random);
    u = uniform(random);\n}",
    "#include <brook/linalg.h>

(int a<>, int b<>, out float4 near<>) {
    float2x2 m = float2x2(a % 9, b % 7, $O, a % 5 + 0.5f), u, v;
    float2 sigma, values;
    svd(m, u, sigma, v);
    eigenSymmetric(m + transpose(m), values, v);
    near = float4(sigma, values);\n}",
];
