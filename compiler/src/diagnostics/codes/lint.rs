//! Codes 05xx: warnings about kernels.

codes! {
    /// A vector is used where a narrower one or a scalar is needed, so its last lanes are dropped.
    /// A cast, `indexof` and `instance()` are exempt.
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float2 r<>) {
    ///     r = a;
    /// }
    /// ```
    ///
    /// Name the lanes that are meant:
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float2 r<>) {
    ///     r = a.xy;
    /// }
    /// ```
    DROPPED_LANES = "W0501";

    /// A vector is used where a wider one is needed, so the missing lanes are filled with zero.
    ///
    /// ```brook
    /// kernel void f(float3 a<>, out float4 r<>) {
    ///     r = a;
    /// }
    /// ```
    ///
    /// Say what the other lanes hold:
    ///
    /// ```brook
    /// kernel void f(float3 a<>, out float4 r<>) {
    ///     r = float4(a, 1.0f);
    /// }
    /// ```
    INVENTED_LANES = "W0502";

    /// A kernel never assigns an output, or never pushes a variable output. An output starts at
    /// zero, so the call would clear the stream.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float result = a * 2.0f;
    /// }
    /// ```
    ///
    /// Assign it, or begin its name with `_` if zeros are meant:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a * 2.0f;
    /// }
    /// ```
    UNASSIGNED_OUTPUT = "W0503";

    /// A kernel never uses one of its parameters.
    ///
    /// ```brook
    /// kernel void f(float a<>, float b<>, out float r<>) {
    ///     r = a + a;
    /// }
    /// ```
    ///
    /// Use it or remove it. Where an input only gives the domain its shape, begin its name with
    /// `_`:
    ///
    /// ```brook
    /// kernel void f(float a<>, float b<>, out float r<>) {
    ///     r = a + b;
    /// }
    /// ```
    UNUSED_PARAMETER = "W0504";

    /// A kernel that returns a value may reach its end without a `return`. Its result is then zero.
    ///
    /// ```brook
    /// kernel float positive(float v) {
    ///     if (v > 0.0f) return v;
    /// }
    /// ```
    ///
    /// Return a value on every path:
    ///
    /// ```brook
    /// kernel float positive(float v) {
    ///     if (v > 0.0f) return v;
    ///     return 0.0f;
    /// }
    /// ```
    MISSING_RESULT = "W0505";

    /// A kernel computes with a literal such as `1L`, in a way that seems to expect 64 bits. C gives
    /// it 64 on some systems, but in a kernel it has 32 if its value fits.
    ///
    /// ```brook
    /// kernel void f(long a<>, out long r<>) { r = a + (1L << 40); }
    /// ```
    ///
    /// A literal that ends in `ll` or `ull` has 64 bits everywhere:
    ///
    /// ```brook
    /// kernel void f(long a<>, out long r<>) { r = a + (1ll << 40); }
    /// ```
    NARROWED_CONSTANT = "W0420";

    /// A kernel reads an `out` parameter before it has assigned it. An output starts at zero, and
    /// not with what its stream holds. A sum in a loop is taken to mean that.
    ///
    /// ```brook
    /// kernel void descend(float gradient<>, out float w<>) { w -= 0.1f * gradient; }
    /// ```
    ///
    /// An `inout` parameter starts with the value of its stream:
    ///
    /// ```brook
    /// kernel void descend(float gradient<>, inout float w<>) { w -= 0.1f * gradient; }
    /// ```
    BLANK_OUTPUT = "W0506";

    /// A kernel updates a scatter array at an index that two elements may share. Both would read the
    /// old value, and the work of one would be lost.
    ///
    /// ```brook
    /// kernel void count(int v<>, out int bins[]) { bins[v] += 1; }
    /// ```
    ///
    /// An atomic function loses nothing. If the indices are known to differ, assign with a plain `=`.
    ///
    /// ```brook
    /// kernel void count(int v<>, out int bins[]) { atomicAdd(bins[v], 1); }
    /// ```
    RACY_UPDATE = "W0507";
}
