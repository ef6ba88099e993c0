#version 430 core
// The Brook kernel `row_sums`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   starts_last_x: starts: its extent less 1 along .x
//   values_last_x: values: its extent less 1 along .x
// storage buffer starts_buffer (binding 1): starts, row-major, 4 bytes an element
// storage buffer values_buffer (binding 2): values, row-major, 4 bytes an element
// storage buffer r_buffer (binding 3): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    uint first;
    uint size_x;
    int starts_last_x;
    int values_last_x;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { int starts_buffer[]; };

layout(std430, binding = 2) readonly buffer type_4_block_2Compute { float values_buffer[]; };

layout(std430, binding = 3) buffer type_4_block_3Compute { float r_buffer[]; };

uint brook_zero = 0u;


uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    float r_2_ = 0.0;
    int j = 0;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e16 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e16));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e24 = params_block.first;
    uint t_3_ = (t_2_ + _e24);
    uint _e28 = params_block.size_x;
    uint _e31 = params_block.size_x;
    uint _e32 = brook_int_div_u32_(t_3_, _e31);
    uint t_4_ = (t_3_ - (_e28 * _e32));
    float _e36 = brook_opaque(0.0);
    float _e38 = brook_opaque(1.0);
    uint _e41 = params_block.count;
    uint _e47 = params_block.count;
    if (((t <= (_e41 / 256u)) && (t_2_ < _e47))) {
        r_2_ = _e36;
        int row = int(t_4_);
        int _e54 = params_block.starts_last_x;
        int j_2_ = starts_buffer[uint(max(min(row, _e54), 0))];
        int _e66 = params_block.starts_last_x;
        int t_5_ = starts_buffer[uint(max(min((row + 1), _e66), 0))];
        j = j_2_;
        while(true) {
            int _e73 = j;
            if ((_e73 < t_5_)) {
            } else {
                break;
            }
            {
                float _e75 = r_2_;
                int _e77 = j;
                int _e80 = params_block.values_last_x;
                float _e86 = values_buffer[uint(max(min(_e77, _e80), 0))];
                r_2_ = fma(_e75, _e38, _e86);
                int _e89 = j;
                j = (_e89 + 1);
            }
        }
        float _e93 = r_2_;
        r_buffer[t_2_] = _e93;
        return;
    } else {
        return;
    }
}
