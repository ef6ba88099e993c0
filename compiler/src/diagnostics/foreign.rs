//! Brook's way to say what CUDA, OpenCL, GLSL, HLSL and Cg have another name for.

/// Names, and what to write instead.
const HINTS: &[(&str, &str)] = &[
    (
        "threadIdx blockIdx get_global_id gl_GlobalInvocationID gl_FragCoord",
        "a kernel runs once for each output element, so it seldom needs an index; \
         `instance().x` is the element's position",
    ),
    (
        "blockDim gridDim get_global_size get_local_size gl_WorkGroupSize gl_NumWorkGroups",
        "the output's shape decides how many elements run; `instance().x` is this one's position",
    ),
    ("get_local_id gl_LocalInvocationID", "write `instanceInGroup()`"),
    ("__syncthreads barrier GroupMemoryBarrierWithGroupSync", "write `syncGroup()`"),
    ("__global__ __device__ __kernel", "write `kernel` for a function that runs on the device"),
    (
        "__shared__ __local groupshared",
        "write `shared`, in a kernel that has `Attribute[GroupSize(n)]`",
    ),
    ("uniform __constant__ __constant", "pass it to the kernel as a plain parameter"),
    ("varying __global", "an input stream is written `float a<>`, and a gather array `float a[]`"),
    ("inout", "write `out`; to update a stream in place, pass it as an input too"),
    ("gl_FragColor gl_FragData", "assign to an output parameter, such as `out float4 colour<>`"),
    (
        "atomicAdd atomicMin atomicMax atomicInc atomic_add InterlockedAdd",
        "there are no atomics: combine elements with a `reduce` function, or with `streamScatterOp`",
    ),
    (
        "texture texture2D texelFetch tex1D tex2D texRECT tex1Dfetch sampler2D samplerRECT",
        "declare a gather array, `float4 image[][]`, and read `image[y][x]`",
    ),
    (
        "mat2 mat3 mat4 float2x2 float3x3 float4x4 mul",
        "there are no matrix types: keep the rows in vectors, and multiply with `dot`",
    ),
    ("cudaMalloc cudaFree", "declare a stream, `float s<n>;`, which lasts until its block ends"),
    (
        "cudaMemcpy",
        "`streamRead(s, data)` fills a stream, and `streamWrite(s, data)` copies it out",
    ),
    ("cudaDeviceSynchronize", "leave it out: `streamWrite` waits for the kernels before it"),
    (
        "rand random srand",
        "hash the element's position, `instance().x`, or pass a stream of random numbers",
    ),
    ("malloc calloc", "a kernel cannot allocate: declare a local array, or pass a scatter array"),
    ("mix", "write `lerp`"),
    ("fract", "write `frac`"),
    ("mod", "write `fmod`, whose result has the sign of its first argument"),
    ("inversesqrt", "write `rsqrt`"),
    ("mad", "write `fma`"),
    ("rcp", "write `1.0f / x`"),
    ("bitCount popcount __popc", "write `countbits`"),
    ("floatBitsToInt __float_as_int as_int", "write `asint`"),
    ("floatBitsToUint __float_as_uint as_uint", "write `asuint`"),
    ("intBitsToFloat uintBitsToFloat __int_as_float as_float", "write `asfloat`"),
    ("lessThan greaterThan equal", "`<`, `>` and `==` compare vectors lane by lane"),
    ("half", "write `float`"),
];

/// The beginnings of vector types, and Brook's.
const VECTORS: &[(&str, &str)] = &[
    ("vec", "float"),
    ("ivec", "int"),
    ("uvec", "uint"),
    ("dvec", "double"),
    ("bvec", "bool"),
    ("half", "float"),
];

/// What to write instead of a name from another GPU language.
pub fn hint(name: &str) -> Option<String> {
    if let Some((_, hint)) = HINTS.iter().find(|(names, _)| names.split(' ').any(|it| it == name)) {
        return Some((*hint).to_owned());
    }
    let stem = name.strip_suffix(['2', '3', '4'])?;
    let ours = VECTORS.iter().find(|(theirs, _)| *theirs == stem).map(|(_, ours)| *ours);
    Some(format!("write `{}{}`", ours.or(stem.strip_prefix("make_"))?, &name[stem.len()..]))
}
