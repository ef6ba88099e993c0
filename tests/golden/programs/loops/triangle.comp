#version 430 core
// The Brook kernel `triangle`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// storage buffer n_buffer (binding 1): n, row-major, 4 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { int n_buffer[]; };

layout(std430, binding = 2) buffer type_2_block_2Compute { int r_buffer[]; };


void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    int r_2_ = 0;
    int i = 0;
    uint _e8 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e8));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e16 = params_block.count;
    uint _e22 = params_block.count;
    if (((t <= (_e16 / 256u)) && (t_2_ < _e22))) {
        int t_3_ = n_buffer[t_2_];
        r_2_ = 0;
        if ((t_3_ == 2147483647)) {
            while(true) {
                if (false) {
                    break;
                }
            }
        }
        int t_4_ = (t_3_ + 1);
        i = 1;
        while(true) {
            int _e35 = i;
            if ((_e35 < t_4_)) {
            } else {
                break;
            }
            {
                int _e37 = i;
                int _e38 = r_2_;
                r_2_ = (_e37 + _e38);
                int _e41 = i;
                i = (_e41 + 1);
            }
        }
        int _e45 = r_2_;
        r_buffer[t_2_] = _e45;
        return;
    } else {
        return;
    }
}
