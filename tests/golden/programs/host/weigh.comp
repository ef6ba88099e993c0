#version 430 core
// The Brook kernel `weigh`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   factor: the constant factor
// storage buffer p_buffer (binding 1): p, row-major, 12 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    float factor;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float p_buffer[]; };

layout(std430, binding = 2) buffer type_2_block_2Compute { float r_buffer[]; };

uint brook_zero = 0u;


float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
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
    uint _e24 = params_block.count;
    uint _e30 = params_block.count;
    if (((t <= (_e24 / 256u)) && (t_2_ < _e30))) {
        float _e35 = params_block.factor;
        float _e42 = p_buffer[((t_2_ * 3u) + 2u)];
        float r_2_ = fma(_e35, _e42, _e21);
        r_buffer[t_2_] = r_2_;
        return;
    } else {
        return;
    }
}
