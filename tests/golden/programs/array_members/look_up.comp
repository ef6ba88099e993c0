#version 430 core
// The Brook kernel `look_up`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   all_last_x: all: its extent less 1 along .x
// storage buffer own_buffer (binding 1): own, row-major, 24 bytes an element
// storage buffer own_2_buffer (binding 2): own, row-major, 24 bytes an element
// storage buffer all_2_buffer (binding 3): all, row-major, 24 bytes an element
// storage buffer r_buffer (binding 4): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    uint first;
    uint size_x;
    int all_last_x;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { uint own_buffer[]; };

layout(std430, binding = 2) readonly buffer type_4_block_2Compute { uvec2 own_2_buffer[]; };

layout(std430, binding = 3) readonly buffer type_2_block_3Compute { uint all_2_buffer[]; };

layout(std430, binding = 4) buffer type_5_block_4Compute { int r_buffer[]; };


uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint _e6 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e6));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e14 = params_block.first;
    uint t_3_ = (t_2_ + _e14);
    uint _e18 = params_block.size_x;
    uint _e21 = params_block.size_x;
    uint _e22 = brook_int_div_u32_(t_3_, _e21);
    uint t_4_ = (t_3_ - (_e18 * _e22));
    uint _e27 = params_block.count;
    uint _e33 = params_block.count;
    if (((t <= (_e27 / 256u)) && (t_2_ < _e33))) {
        uint _e41 = own_2_buffer[(t_2_ * 3u)].x;
        int t_5_ = int(_e41);
        uint t_6_ = (((uint(max(min(t_5_, 9), 0)) * 2u) + 4u) + (t_2_ * 24u));
        uint _e59 = own_buffer[(t_6_ >> 2u)];
        int item = (int(((_e59 >> (((t_6_ & 3u) << 3u) & 31u)) << 16u)) >> 16u);
        int _e84 = params_block.all_last_x;
        uint t_7_ = (((uint(max(min(int(t_4_), 9), 0)) * 2u) + 4u) + (uint(max(min(t_5_, _e84), 0)) * 24u));
        uint _e96 = all_2_buffer[(t_7_ >> 2u)];
        int item_2_ = (int(((_e96 >> (((t_7_ & 3u) << 3u) & 31u)) << 16u)) >> 16u);
        int r_2_ = (item + item_2_);
        r_buffer[t_2_] = r_2_;
        return;
    } else {
        return;
    }
}
