#version 430 core
// The Brook kernel `above`, storing what it pushes. The counts must have become inclusive sums.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   kept_last_x: kept: its extent less 1 along .x
//   limit: the constant limit
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer kept_counts_buffer (binding 2): kept_counts, row-major, 4 bytes an element
// storage buffer kept_buffer (binding 3): kept, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    int kept_last_x;
    float limit;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_3_block_1Compute { float a_buffer[]; };

layout(std430, binding = 2) readonly buffer type_4_block_2Compute { uint kept_counts_buffer[]; };

layout(std430, binding = 3) buffer type_3_block_3Compute { float kept_buffer[]; };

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
    uint _e22 = params_block.count;
    uint _e28 = params_block.count;
    if (((t <= (_e22 / 256u)) && (t_2_ < _e28))) {
        uint _e37 = kept_counts_buffer[(max(t_2_, 1u) - 1u)];
        uint kept_next = ((t_2_ == 0u) ? 0u : _e37);
        uint _e44 = kept_counts_buffer[t_2_];
        int _e47 = params_block.kept_last_x;
        uint t_3_ = min(_e44, (uint(_e47) + 1u));
        float kept_2_ = a_buffer[t_2_];
        float _e57 = params_block.limit;
        float _e58 = brook_opaque(_e57);
        if ((_e58 < kept_2_)) {
            if ((kept_next < t_3_)) {
                kept_buffer[kept_next] = kept_2_;
                return;
            } else {
                return;
            }
        } else {
            return;
        }
    } else {
        return;
    }
}
