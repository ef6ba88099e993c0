#version 430 core
// The Brook kernel `shade`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// storage buffer at_buffer (binding 1): at, row-major, 8 bytes an element
// storage buffer height_buffer (binding 2): height, row-major, 4 bytes an element
// storage buffer grey_buffer (binding 3): grey, row-major, 1 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_3_block_1Compute { vec2 at_buffer[]; };

layout(std430, binding = 2) buffer type_4_block_2Compute { float height_buffer[]; };

layout(std430, binding = 3) buffer type_6_block_3Compute { uint grey_buffer[]; };

uint brook_zero = 0u;


float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

bool brook_is_nan(float x_1) {
    return ((floatBitsToUint(x_1) & 2147483647u) > 2139095040u);
}

uint brook_to_uint(float x_2) {
    uint inside = uint(max(x_2, 0.0));
    bool _e9 = brook_is_nan(x_2);
    return (_e9 ? 0u : ((x_2 >= 4294967300.0) ? 4294967295u : inside));
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e14 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e14));
    uint t_2_ = (thread_id + (t * 256u));
    float _e21 = brook_opaque(-0.0);
    float _e23 = brook_opaque(0.5);
    float _e25 = brook_opaque(1.0);
    uint _e28 = params_block.count;
    uint _e34 = params_block.count;
    if (((t <= (_e28 / 256u)) && (t_2_ < _e34))) {
        vec2 t_3_ = at_buffer[t_2_];
        float height_2_ = fma(t_3_.x, t_3_.y, _e21);
        height_buffer[t_2_] = height_2_;
        uint t_4_ = (t_2_ >> 2u);
        uint t_5_ = ((t_2_ & 3u) << 3u);
        uint _e54 = brook_to_uint(fma(fma(height_2_, 255.0, _e21), _e25, _e23));
        uint t_7_ = (255u << (t_5_ & 31u));
        uint t_8_ = (min(_e54, 255u) << (t_5_ & 31u));
        uint _e68 = atomicAnd(grey_buffer[t_4_], (~(t_7_) | t_8_));
        uint _e71 = atomicOr(grey_buffer[t_4_], t_8_);
        return;
    } else {
        return;
    }
}
