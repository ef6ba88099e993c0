#version 430 core
// The Brook kernel `trace`, storing what it pushes. The counts must have become inclusive sums.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   messages_last_x: messages: its extent less 1 along .x
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element
// storage buffer messages_counts_buffer (binding 3): messages_counts, row-major, 4 bytes an element
// storage buffer messages_buffer (binding 4): messages, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    int messages_last_x;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { int a_buffer[]; };

layout(std430, binding = 2) buffer type_2_block_2Compute { int r_buffer[]; };

layout(std430, binding = 3) readonly buffer type_3_block_3Compute { uint messages_counts_buffer[]; };

layout(std430, binding = 4) buffer type_3_block_4Compute { uint messages_buffer[]; };


int brook_divisor_i32_(int a, int b) {
    return (((b == 0) || ((b == -1) && (a == -2147483648))) ? 1 : b);
}

int brook_int_div_i32_(int a_1, int b_1) {
    int _e2 = brook_divisor_i32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint messages_next = 0u;
    uint _e7 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e7));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e15 = params_block.count;
    uint _e21 = params_block.count;
    if (((t <= (_e15 / 256u)) && (t_2_ < _e21))) {
        uint _e30 = messages_counts_buffer[(max(t_2_, 1u) - 1u)];
        uint messages_next_2_ = ((t_2_ == 0u) ? 0u : _e30);
        uint t_3_ = messages_counts_buffer[t_2_];
        messages_next = messages_next_2_;
        int _e40 = params_block.messages_last_x;
        uint t_4_ = min(t_3_, (uint(_e40) + 1u));
        int t_5_ = a_buffer[t_2_];
        if ((t_5_ == 0)) {
            messages_next = (messages_next_2_ + 1u);
            if ((messages_next_2_ < t_4_)) {
                messages_buffer[messages_next_2_] = 0u;
            }
        }
        uint messages_next_3_ = messages_next;
        uint messages_next_4_ = (messages_next_3_ + 1u);
        messages_next = messages_next_4_;
        if ((messages_next_3_ < t_4_)) {
            messages_buffer[messages_next_3_] = 1u;
        }
        uint t_6_ = uint(t_5_);
        messages_next = (messages_next_3_ + 2u);
        if ((messages_next_4_ < t_4_)) {
            messages_buffer[messages_next_4_] = t_6_;
        }
        int _e70 = brook_int_div_i32_(100, t_5_);
        r_buffer[t_2_] = _e70;
        return;
    } else {
        return;
    }
}
