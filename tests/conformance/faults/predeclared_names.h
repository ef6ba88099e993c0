// Every type, alias, enumerant and function that WGSL predeclares, then the names of our shaders
// and some of GLSL. They come in quarters, each of whose tables fit in the text of a shader.
#define QUARTER_1(X) \
    X(abs) X(acos) X(acosh) X(all) X(any) X(array) X(arrayLength) X(asin) X(asinh) X(atan) X(atan2) \
    X(atanh) X(atomic) X(atomicAdd) X(atomicAnd) X(atomicCompareExchangeWeak) X(atomicExchange) \
    X(atomicLoad) X(atomicMax) X(atomicMin) X(atomicOr) X(atomicStore) X(atomicSub) X(atomicXor) \
    X(bgra8unorm) X(bitcast) X(ceil) X(clamp) X(cos) X(cosh) X(countLeadingZeros) X(countOneBits) \
    X(countTrailingZeros) X(cross) X(debugPrintf) X(degrees) X(determinant) X(distance) X(dot) \
    X(dot4I8Packed) X(dot4U8Packed) X(dpdx) X(dpdxCoarse) X(dpdxFine) X(dpdy) X(dpdyCoarse) X(dpdyFine) \
    X(exp) X(exp2) X(extractBits) X(f16) X(f32) X(f64) X(faceForward) X(firstLeadingBit) \
    X(firstTrailingBit) X(floor) X(fma) X(fract) X(frexp) X(function) X(fwidth) X(fwidthCoarse) \
    X(fwidthFine) X(i16) X(i32) X(i64) X(immediate) X(insertBits) X(inverseSqrt) X(ldexp) X(length) \
    X(local_invocation_index) X(log) X(log2) X(mat2x2) X(mat2x2f) X(mat2x2h) X(mat2x3) X(mat2x3f) \
    X(mat2x3h) X(mat2x4) X(mat2x4f) X(mat2x4h)
#define QUARTER_2(X) \
    X(mat3x2) X(mat3x2f) X(mat3x2h) X(mat3x3) X(mat3x3f) X(mat3x3h) X(mat3x4) X(mat3x4f) X(mat3x4h) \
    X(mat4x2) X(mat4x2f) X(mat4x2h) X(mat4x3) X(mat4x3f) X(mat4x3h) X(mat4x4) X(mat4x4f) X(mat4x4h) \
    X(max) X(min) X(mix) X(modf) X(normalize) X(pack2x16float) X(pack2x16snorm) X(pack2x16unorm) \
    X(pack4x8snorm) X(pack4x8unorm) X(pack4xI8) X(pack4xI8Clamp) X(pack4xU8) X(pack4xU8Clamp) \
    X(position) X(pow) X(private) X(ptr) X(push_constant) X(quadBroadcast) X(quadSwapDiagonal) \
    X(quadSwapX) X(quadSwapY) X(quantizeToF16) X(r16float) X(r16sint) X(r16snorm) X(r16uint) X(r16unorm) \
    X(r32float) X(r32sint) X(r32uint) X(r64uint) X(r8sint) X(r8snorm) X(r8uint) X(r8unorm) X(radians) \
    X(read) X(read_write) X(reflect) X(refract) X(reverseBits) X(rg11b10ufloat) X(rg16float) X(rg16sint) \
    X(rg16snorm) X(rg16uint) X(rg16unorm) X(rg32float) X(rg32sint) X(rg32uint) X(rg8sint) X(rg8snorm) \
    X(rg8uint) X(rg8unorm) X(rgb10a2uint) X(rgb10a2unorm) X(rgba16float) X(rgba16sint) X(rgba16snorm) \
    X(rgba16uint) X(rgba16unorm) X(rgba32float) X(rgba32sint) X(rgba32uint)
#define QUARTER_3(X) \
    X(rgba8sint) X(rgba8snorm) X(rgba8uint) X(rgba8unorm) X(round) X(sampler) X(sampler_comparison) \
    X(saturate) X(select) X(sign) X(sin) X(sinh) X(smoothstep) X(sqrt) X(step) X(storage) \
    X(storageBarrier) X(subgroupAdd) X(subgroupAll) X(subgroupAnd) X(subgroupAny) X(subgroupBallot) \
    X(subgroupBroadcast) X(subgroupBroadcastFirst) X(subgroupElect) X(subgroupExclusiveAdd) \
    X(subgroupExclusiveMul) X(subgroupInclusiveAdd) X(subgroupInclusiveMul) X(subgroupMax) \
    X(subgroupMin) X(subgroupMul) X(subgroupOr) X(subgroupShuffle) X(subgroupShuffleDown) \
    X(subgroupShuffleUp) X(subgroupShuffleXor) X(subgroupXor) X(tan) X(tanh) X(textureBarrier) \
    X(textureDimensions) X(textureGather) X(textureGatherCompare) X(textureLoad) X(textureNumLayers) \
    X(textureNumLevels) X(textureNumSamples) X(textureSample) X(textureSampleBaseClampToEdge) \
    X(textureSampleBias) X(textureSampleCompare) X(textureSampleCompareLevel) X(textureSampleGrad) \
    X(textureSampleLevel) X(textureStore) X(texture_1d) X(texture_2d) X(texture_2d_array) X(texture_3d) \
    X(texture_cube) X(texture_cube_array) X(texture_depth_2d) X(texture_depth_2d_array) \
    X(texture_depth_cube) X(texture_depth_cube_array) X(texture_depth_multisampled_2d) \
    X(texture_external) X(texture_multisampled_2d) X(texture_storage_1d) X(texture_storage_2d) \
    X(texture_storage_2d_array) X(texture_storage_3d) X(transpose) X(trunc) X(u16) X(u32) X(u64) \
    X(uniform) X(unpack2x16float) X(unpack2x16snorm) X(unpack2x16unorm) X(unpack4x8snorm) \
    X(unpack4x8unorm)
#define QUARTER_4(X) \
    X(unpack4xI8) X(unpack4xU8) X(vec2) X(vec2f) X(vec2h) X(vec2i) X(vec2u) X(vec3) X(vec3f) X(vec3h) \
    X(vec3i) X(vec3u) X(vec4) X(vec4f) X(vec4h) X(vec4i) X(vec4u) X(vertex_index) X(wgpu_f64) \
    X(workgroup) X(workgroupBarrier) X(workgroupUniformLoad) X(write) X(Params) X(params) X(Colours) \
    X(colours) X(colour_0) X(workgroup_id) X(thread_id) X(frag_coord) X(pixel) X(cover_target) X(corner) \
    X(tables) X(scratch) X(fault) X(turns) X(t) X(t_2) X(brook_bits) X(brook_int_div) X(naga_mod) X(fn) \
    X(let) X(var) X(loop) X(override) X(alias) X(self) X(target) X(type) X(GL_ES) \
    X(GL_FRAGMENT_PRECISION_HIGH) X(GL_core_profile) X(gl_FragCoord) X(gl_Position) X(_e1) \
    X(_fs2p_location0) X(_group_0_binding_1_fs) X(main) X(input) X(output) X(filter) X(sample) X(flat) \
    X(smooth) X(buffer) X(highp) X(precision) X(layout) X(ivec2) X(uvec4) X(mat2) X(usampler2D) \
    X(texelFetch) X(texture) X(floatBitsToUint) X(uintBitsToFloat) X(inversesqrt) X(barrier) X(mod)
#define NAMES(X) QUARTER_1(X) QUARTER_2(X) QUARTER_3(X) QUARTER_4(X)
