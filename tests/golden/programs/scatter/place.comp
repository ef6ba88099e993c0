#version 430 core
// The Brook kernel `place`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   table_last_x: table: its extent less 1 along .x
// storage buffer at_buffer (binding 1): at, row-major, 4 bytes an element
// storage buffer value_buffer (binding 2): value, row-major, 4 bytes an element
// storage buffer table_buffer (binding 3): table, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    int table_last_x;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { int at_buffer[]; };

layout(std430, binding = 2) readonly buffer type_4_block_2Compute { float value_buffer[]; };

layout(std430, binding = 3) buffer type_4_block_3Compute { float table_buffer[]; };


void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint _e6 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e6));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e14 = params_block.count;
    uint _e20 = params_block.count;
    if (((t <= (_e14 / 256u)) && (t_2_ < _e20))) {
        float t_3_ = value_buffer[t_2_];
        int _e28 = at_buffer[t_2_];
        uint t_4_ = uint(_e28);
        int _e32 = params_block.table_last_x;
        if ((t_4_ <= uint(_e32))) {
            table_buffer[t_4_] = t_3_;
            return;
        } else {
            return;
        }
    } else {
        return;
    }
}
