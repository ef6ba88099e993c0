#version 430 core
// The Brook kernel `saxpy`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   a: the constant a
// storage buffer x_buffer (binding 1): x, row-major, 4 bytes an element
// storage buffer y_buffer (binding 2): y, row-major, 4 bytes an element
// storage buffer r_buffer (binding 3): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    float a;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float x_buffer[]; };

layout(std430, binding = 2) readonly buffer type_2_block_2Compute { float y_buffer[]; };

layout(std430, binding = 3) buffer type_2_block_3Compute { float r_buffer[]; };


void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint _e6 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e6));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e14 = params_block.count;
    uint _e20 = params_block.count;
    if (((t <= (_e14 / 256u)) && (t_2_ < _e20))) {
        float _e25 = params_block.a;
        float _e28 = x_buffer[t_2_];
        float _e31 = y_buffer[t_2_];
        float r_2_ = fma(_e25, _e28, _e31);
        r_buffer[t_2_] = r_2_;
        return;
    } else {
        return;
    }
}
