//! Codes 04xx: errors in kernels.

codes! {
    /// A value in a kernel has a type that does not fit its use. Numbers and vectors convert to
    /// each other, but a struct converts to nothing, and the bitwise operators and `switch` need
    /// integers.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a ^ 2;
    /// }
    /// ```
    ///
    /// `^` is exclusive or. For a power, call `pow`:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = pow(a, 2.0f);
    /// }
    /// ```
    KERNEL_TYPE_MISMATCH = "E0401";

    /// A kernel assigns to something that it may only read: an input stream, a gather array, a
    /// constant parameter, a `const` variable or a computed value.
    ///
    /// ```brook
    /// kernel void f(float a<>, float r<>) {
    ///     r = a + 1.0f;
    /// }
    /// ```
    ///
    /// Mark an output with `out`, or work on a local copy:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a + 1.0f;
    /// }
    /// ```
    KERNEL_READ_ONLY = "E0402";

    /// A swizzle that is assigned names one lane twice, so the lane would get two values.
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     r.xx = a.zw;
    /// }
    /// ```
    ///
    /// Name each lane once:
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     r.xy = a.zw;
    /// }
    /// ```
    REPEATED_LANE = "E0403";

    /// The condition of an `if` or a loop is a vector. A comparison of vectors gives a result for
    /// each lane, and the lanes may disagree.
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     if (a > 0.0f) r = a;
    /// }
    /// ```
    ///
    /// Say whether `any` or `all` of the lanes must hold, or choose lane by lane with `?:`:
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     if (all(a > 0.0f)) r = a;
    /// }
    /// ```
    VECTOR_CONDITION = "E0404";

    /// Something is indexed that is no array, or an array lacks an index. A parameter with `<>`
    /// stands for the current element alone; one with `[]` is the whole stream, and takes an index
    /// for each axis.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a[instance().x + 1];
    /// }
    /// ```
    ///
    /// To read other elements, declare a gather array:
    ///
    /// ```brook
    /// kernel void f(float a[], out float r<>) {
    ///     r = a[instance().x + 1];
    /// }
    /// ```
    KERNEL_INDEX = "E0405";

    /// A vector constructor, or `cross`, is given the wrong number of lanes.
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     r = float4(a.xy, 1.0f);
    /// }
    /// ```
    ///
    /// Give a value for each lane, or a single one for them all:
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     r = float4(a.xy, 0.0f, 1.0f);
    /// }
    /// ```
    LANE_COUNT = "E0406";

    /// The braces of a kernel's variable hold more values than it has parts, or name a part that it
    /// lacks.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float weights[2] = {0.25f, 0.5f, 0.25f};
    ///     r = a * weights[1];
    /// }
    /// ```
    ///
    /// Make the two agree, or leave the length out:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float weights[] = {0.25f, 0.5f, 0.25f};
    ///     r = a * weights[1];
    /// }
    /// ```
    KERNEL_INITIALISER = "E0407";

    /// A kernel declares a pointer, or uses `&`, `*` or `->`. A GPU has no addresses to point at.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float cosine;
    ///     sincos(a, &r, &cosine);
    /// }
    /// ```
    ///
    /// An `out` parameter takes the variable itself:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float cosine;
    ///     sincos(a, r, cosine);
    /// }
    /// ```
    KERNEL_POINTER = "E0408";

    /// A kernel uses a type that only host code has: a union, a bit-field, a string, a stream of its
    /// own, or an array without a length.
    ///
    /// ```brook
    /// kernel void f(float a<>, out int r<>) {
    ///     union { float number; int bits; } both;
    ///     both.number = a;
    ///     r = both.bits;
    /// }
    /// ```
    ///
    /// An intrinsic gives the bits of a number:
    ///
    /// ```brook
    /// kernel void f(float a<>, out int r<>) {
    ///     r = asint(a);
    /// }
    /// ```
    HOST_ONLY_TYPE = "E0409";

    /// A kernel's variable is `static` or `extern`, has a word that belongs on parameters, or is
    /// `shared` and has an initialiser. Elements run independently and in no order, so nothing
    /// carries over from one to the next.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     static float total;
    ///     r = total += a;
    /// }
    /// ```
    ///
    /// Combine elements with a reduce function:
    ///
    /// ```brook
    /// reduce void sum(float a<>, reduce float total<>) { total += a; }
    /// ```
    KERNEL_STORAGE = "E0410";

    /// A kernel uses a global variable or stream. These belong to the host; a kernel sees only the
    /// file-scope `const` values that are known at compile time.
    ///
    /// ```brook
    /// float gain = 2.0f;
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a * gain;
    /// }
    /// ```
    ///
    /// Make it `const`, or pass it as a parameter:
    ///
    /// ```brook
    /// kernel void f(float gain, float a<>, out float r<>) {
    ///     r = a * gain;
    /// }
    /// ```
    MUTABLE_GLOBAL = "E0411";

    /// A kernel calls something other than an intrinsic or a kernel with a body. A host function
    /// runs on the CPU, out of a kernel's reach.
    ///
    /// ```brook
    /// float square(float v) { return v * v; }
    /// kernel void f(float a<>, out float r<>) {
    ///     r = square(a);
    /// }
    /// ```
    ///
    /// Make the function a kernel:
    ///
    /// ```brook
    /// kernel float square(float v) { return v * v; }
    /// kernel void f(float a<>, out float r<>) {
    ///     r = square(a);
    /// }
    /// ```
    NOT_CALLABLE = "E0412";

    /// A call in a kernel has too many or too few arguments, or passes an array or variable output
    /// of another type than the parameter's.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = clamp(a, 1.0f);
    /// }
    /// ```
    ///
    /// Give one argument for each parameter:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = clamp(a, 0.0f, 1.0f);
    /// }
    /// ```
    SUB_KERNEL_ARGUMENTS = "E0413";

    /// A kernel calls itself, directly or by way of others. A GPU has no call stack.
    ///
    /// ```brook
    /// kernel int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
    /// ```
    ///
    /// Write a loop:
    ///
    /// ```brook
    /// kernel int factorial(int n) {
    ///     int product = 1;
    ///     for (; n > 1; n--) product *= n;
    ///     return product;
    /// }
    /// ```
    KERNEL_RECURSION = "E0414";

    /// A kernel has a `goto`, or a `break` or `continue` with nothing to leave.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a;
    ///     again: if ((r *= 0.5f) > 1.0f) goto again;
    /// }
    /// ```
    ///
    /// Write a loop:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a;
    ///     do r *= 0.5f; while (r > 1.0f);
    /// }
    /// ```
    KERNEL_JUMP = "E0415";

    /// A `switch` in a kernel has the same label twice, or a `case` stands anywhere but directly in
    /// its `switch`.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     switch ((int)a) {
    ///     case 1: r = 10.0f; break;
    ///     case 1: r = 20.0f; break;
    ///     }
    /// }
    /// ```
    ///
    /// Give each case a value of its own:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     switch ((int)a) {
    ///     case 1: r = 10.0f; break;
    ///     case 2: r = 20.0f; break;
    ///     }
    /// }
    /// ```
    KERNEL_SWITCH = "E0416";

    /// A `void` kernel returns a value, or another kernel returns none. The kernels that a host
    /// calls are `void`, and give their results through `out` parameters.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     return a * 2.0f;
    /// }
    /// ```
    ///
    /// Assign the output:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a * 2.0f;
    /// }
    /// ```
    KERNEL_RETURN = "E0417";

    /// `indexof` is applied to something other than an input or an output. Only these have a
    /// current element.
    ///
    /// ```brook
    /// kernel void f(float g[], out float r<>) {
    ///     r = g[indexof(g).x + 1];
    /// }
    /// ```
    ///
    /// Ask for the position in the output:
    ///
    /// ```brook
    /// kernel void f(float g[], out float r<>) {
    ///     r = g[indexof(r).x + 1];
    /// }
    /// ```
    NO_POSITION = "E0418";

    /// A reduce function uses `indexof`, `instance`, `discard`, `printf` or `assert`. It combines
    /// partial results as well as elements, and these belong to no one position.
    ///
    /// ```brook
    /// reduce void last_set(float a<>, reduce float r<>) {
    ///     if (a != 0.0f) r = indexof(a).x;
    /// }
    /// ```
    ///
    /// Put the positions in a stream with a kernel, and reduce that:
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a != 0.0f ? indexof(a).x : -1.0f;
    /// }
    /// reduce void greatest(float a<>, reduce float r<>) { r = max(r, a); }
    /// ```
    NOT_IN_REDUCTION = "E0419";

    /// `push` is given something other than the name of a `vout` parameter. It appends that
    /// parameter's present value.
    ///
    /// ```brook
    /// kernel void f(float a<>, vout[1] float kept<>) {
    ///     if (a > 0.0f) push(a);
    /// }
    /// ```
    ///
    /// Assign the output, and then push it:
    ///
    /// ```brook
    /// kernel void f(float a<>, vout[1] float kept<>) {
    ///     kept = a;
    ///     if (a > 0.0f) push(kept);
    /// }
    /// ```
    NOT_A_VARIABLE_OUTPUT = "E0420";

    /// A kernel uses `shared`, `instanceInGroup` or `syncGroup`, but does not say how large its
    /// groups are.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a + instanceInGroup().x;
    /// }
    /// ```
    ///
    /// Give it a group size:
    ///
    /// ```brook
    /// Attribute[GroupSize(64)]
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a + instanceInGroup().x;
    /// }
    /// ```
    NO_GROUP = "E0421";

    /// An attribute is not `GroupSize` with one to three sizes whose product is from 1 to 1024.
    ///
    /// ```brook
    /// Attribute[GroupSize(64, 64)]
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a;
    /// }
    /// ```
    ///
    /// Use a smaller group:
    ///
    /// ```brook
    /// Attribute[GroupSize(8, 8)]
    /// kernel void f(float a<>, out float r<>) {
    ///     r = a;
    /// }
    /// ```
    GROUP_SIZE = "E0422";

    /// Only some elements of a group might reach a `syncGroup()`, and would wait for the others for
    /// ever. Every branch and loop on the way to it must depend on constants and gathers alone, not
    /// on a position, an input or a `shared` value.
    ///
    /// ```brook
    /// Attribute[GroupSize(64)]
    /// kernel void f(float a<>, out float r<>) {
    ///     shared float first[1];
    ///     if (instanceInGroup().x == 0) {
    ///         first[0] = a;
    ///         syncGroup();
    ///     }
    ///     r = first[0];
    /// }
    /// ```
    ///
    /// Keep the work conditional, and let every element wait:
    ///
    /// ```brook
    /// Attribute[GroupSize(64)]
    /// kernel void f(float a<>, out float r<>) {
    ///     shared float first[1];
    ///     if (instanceInGroup().x == 0) first[0] = a;
    ///     syncGroup();
    ///     r = first[0];
    /// }
    /// ```
    DIVERGENT_SYNC = "E0423";

    /// A kernel's `printf` does not match its format. The format is a string literal; each numeric
    /// conversion takes one scalar, and `%s` another literal.
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     printf("%g\n", a.xy);
    ///     r = a;
    /// }
    /// ```
    ///
    /// Print the lanes one by one:
    ///
    /// ```brook
    /// kernel void f(float4 a<>, out float4 r<>) {
    ///     printf("%g %g\n", a.x, a.y);
    ///     r = a;
    /// }
    /// ```
    KERNEL_FORMAT = "E0424";

    /// A kernel is beyond a limit: 65,536 numbers in an array, 4,096 in a struct, 100 levels of
    /// branches and loops, sub-kernels 128 deep, 500,000 scalar operations from sub-kernels, or
    /// 4,000,000 in all.
    ///
    /// ```brook
    /// kernel void f(float a<>, out float r<>) {
    ///     float table[1000000];
    ///     r = table[a];
    /// }
    /// ```
    ///
    /// Keep large data in a stream, and pass it as a gather array:
    ///
    /// ```brook
    /// kernel void f(float a<>, float table[], out float r<>) {
    ///     r = table[a];
    /// }
    /// ```
    KERNEL_LIMIT = "E0425";

    /// Matrices do not have the shapes that an operation needs. The operators work entry by entry, on
    /// matrices of one shape and on scalars.
    ///
    /// ```brook
    /// kernel void f(float3x3 m, float3 v<>, out float3 r<>) { r = m * v; }
    /// ```
    ///
    /// The matrix product is a function:
    ///
    /// ```brook
    /// kernel void f(float3x3 m, float3 v<>, out float3 r<>) { r = mul(m, v); }
    /// ```
    MATRIX_SHAPE = "E0426";

    /// An atomic function is given something that it cannot change. It works on an `int`, a `uint` or
    /// a `float`, or a vector of these, in a scatter array or a `shared` array.
    ///
    /// ```brook
    /// kernel void f(int v<>, out int total<>) { atomicAdd(total, v); }
    /// ```
    ///
    /// Each element has an output to itself, but all of them share a scatter array:
    ///
    /// ```brook
    /// kernel void f(int v<>, out int total[]) { atomicAdd(total[0], v); }
    /// ```
    ATOMIC_PLACE = "E0427";
}
