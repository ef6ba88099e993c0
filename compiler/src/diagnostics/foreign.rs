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
    ("gl_FragColor gl_FragData", "assign to an output parameter, such as `out float4 colour<>`"),
    (
        "atomicInc atomic_add atomic_inc atomic_fetch_add InterlockedAdd",
        "write `atomicAdd(g[i], v)`, where `g` is a scatter array or a `shared` array",
    ),
    (
        "texture texture2D texelFetch tex1D tex2D texRECT tex1Dfetch sampler2D samplerRECT",
        "declare a gather array, `float4 image[][]`, and read `image[y][x]` or `gatherLinear(image, p)`",
    ),
    ("atomicExchange atomic_xchg InterlockedExchange", "write `atomicExch`"),
    ("atomicCompSwap atomic_cmpxchg InterlockedCompareExchange", "write `atomicCAS`"),
    ("mat2", "write `float2x2`, which is indexed by row first"),
    ("mat3", "write `float3x3`, which is indexed by row first"),
    ("mat4", "write `float4x4`, which is indexed by row first"),
    ("outerProduct", "write `outer`"),
    ("textureSize GetDimensions", "write `shapeof(g)`"),
    ("Random randomStream randomBits philox", "add `#include <brook/random.h>`"),
    ("svd polar eigenSymmetric", "add `#include <brook/linalg.h>`"),
    ("cudaMalloc cudaFree", "declare a stream, `float s<n>;`, which lasts until its block ends"),
    (
        "cudaMemcpy",
        "`streamRead(s, data)` fills a stream, and `streamWrite(s, data)` copies it out",
    ),
    ("cudaDeviceSynchronize", "leave it out: `streamWrite` waits for the kernels before it"),
    (
        "rand random srand curand curand_init curand_uniform curand_normal curandState",
        "include `<brook/random.h>`, and draw from `Random r = randomStream(seed, instance().x)`",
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
    ("__half float16_t", "write `half`"),
    ("__clz __clzll", "write `clz`"),
    ("__brev bitfieldReverse", "write `reversebits`"),
    ("__mulhi __umulhi __umul64hi mul_hi", "write `mulhi`"),
];

/// The beginnings of vector types, and Brook's.
const VECTORS: &[(&str, &str)] =
    &[("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("dvec", "double"), ("bvec", "bool")];

/// What to write instead of a name from another GPU language.
pub fn hint(name: &str) -> Option<String> {
    if let Some((_, hint)) = HINTS.iter().find(|(names, _)| names.split(' ').any(|it| it == name)) {
        return Some((*hint).to_owned());
    }
    let stem = name.strip_suffix(['2', '3', '4'])?;
    let ours = VECTORS.iter().find(|(theirs, _)| *theirs == stem).map(|(_, ours)| *ours);
    Some(format!("write `{}{}`", ours.or(stem.strip_prefix("make_"))?, &name[stem.len()..]))
}
