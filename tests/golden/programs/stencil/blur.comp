#version 430 core
// The Brook kernel `blur`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   g_last_x: g: its extent less 1 along .x
//   g_last_y: g: its extent less 1 along .y
//   g_stride_y: g: elements to a step along .y
// storage buffer g_buffer (binding 1): g, row-major, 4 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    uint first;
    uint size_x;
    uint size_y;
    int g_last_x;
    int g_last_y;
    uint g_stride_y;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_3_block_1Compute { float g_buffer[]; };

layout(std430, binding = 2) buffer type_3_block_2Compute { float r_buffer[]; };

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
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e14 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e14));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e22 = params_block.first;
    uint t_3_ = (t_2_ + _e22);
    uint _e26 = params_block.size_x;
    uint _e27 = brook_int_div_u32_(t_3_, _e26);
    uint _e30 = params_block.size_x;
    uint t_5_ = (t_3_ - (_e30 * _e27));
    uint _e35 = params_block.size_y;
    uint _e38 = params_block.size_y;
    uint _e39 = brook_int_div_u32_(_e27, _e38);
    uint t_6_ = (_e27 - (_e35 * _e39));
    float _e43 = brook_opaque(0.0);
    float _e45 = brook_opaque(1.0);
    uint _e48 = params_block.count;
    uint _e54 = params_block.count;
    if (((t <= (_e48 / 256u)) && (t_2_ < _e54))) {
        int t_7_ = int(t_5_);
        int _e61 = params_block.g_last_y;
        uint _e68 = params_block.g_stride_y;
        uint t_8_ = (uint(max(min(int(t_6_), _e61), 0)) * _e68);
        int _e75 = params_block.g_last_x;
        float _e82 = g_buffer[(uint(max(min((t_7_ + -1), _e75), 0)) + t_8_)];
        float r_2_ = fma(_e82, _e45, _e43);
        int _e87 = params_block.g_last_x;
        float _e94 = g_buffer[(t_8_ + uint(max(min(t_7_, _e87), 0)))];
        float r_3_ = fma(r_2_, _e45, _e94);
        int _e101 = params_block.g_last_x;
        float _e108 = g_buffer[(t_8_ + uint(max(min((t_7_ + 1), _e101), 0)))];
        float r_4_ = fma(r_3_, _e45, _e108);
        r_buffer[t_2_] = r_4_;
        return;
    } else {
        return;
    }
}
