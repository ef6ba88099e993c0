#version 430 core
// The Brook kernel `tally`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer tap_buffer (binding 2): tap, row-major, 4 bytes an element
// storage buffer r_buffer (binding 3): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float a_buffer[]; };

layout(std430, binding = 2) readonly buffer type_4_block_2Compute { int tap_buffer[]; };

layout(std430, binding = 3) buffer type_2_block_3Compute { float r_buffer[]; };

float WEIGHTS[3] = float[3](0.25, 0.5, 0.25);

uint brook_zero = 0u;


float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    float bins[2] = float[2](0.0, 0.0);
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e15 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e15));
    uint t_2_ = (thread_id + (t * 256u));
    float _e22 = brook_opaque(-0.0);
    float _e24 = brook_opaque(1.0);
    uint _e27 = params_block.count;
    uint _e33 = params_block.count;
    if (((t <= (_e27 / 256u)) && (t_2_ < _e33))) {
        float value = a_buffer[t_2_];
        int tap_2_ = tap_buffer[t_2_];
        bins = float[2](0.0, 0.0);
        float _e49 = WEIGHTS[max(min(tap_2_, 2), 0)];
        float _e50 = brook_opaque(_e49);
        float weigh = fma(value, _e50, _e22);
        bins[(tap_2_ & 1)] = weigh;
        float _e56 = bins[0];
        float _e57 = brook_opaque(_e56);
        float _e59 = bins[1];
        float _e60 = brook_opaque(_e59);
        float r_2_ = fma(_e57, _e24, -(_e60));
        r_buffer[t_2_] = r_2_;
        return;
    } else {
        return;
    }
}
