#version 430 core
// One step of the Brook reduction `sum`: each block of a column becomes `chunks` elements.
// Repeat it until a block is one element, for rows first and then for columns.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   block: the length of a block
//   chunk: elements that are folded into one
//   chunks: block / chunk, rounded up
//   a_stride_y: a: elements to a step along .y
//   r_stride_y: r: elements to a step along .y
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    uint first;
    uint size_x;
    uint block;
    uint chunk;
    uint chunks;
    uint a_stride_y;
    uint r_stride_y;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float a_buffer[]; };

layout(std430, binding = 2) buffer type_2_block_2Compute { float r_buffer[]; };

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
    uint batch = 0u;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e16 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e16));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e24 = params_block.first;
    uint t_3_ = (t_2_ + _e24);
    uint _e28 = params_block.size_x;
    uint _e29 = brook_int_div_u32_(t_3_, _e28);
    uint _e32 = params_block.size_x;
    uint t_5_ = (t_3_ - (_e32 * _e29));
    float _e36 = brook_opaque(1.0);
    uint _e39 = params_block.count;
    uint _e45 = params_block.count;
    if (((t <= (_e39 / 256u)) && (t_2_ < _e45))) {
        uint _e50 = params_block.chunks;
        uint _e51 = brook_int_div_u32_(_e29, _e50);
        uint _e54 = params_block.chunk;
        uint _e57 = params_block.chunks;
        uint t_7_ = (_e54 * (_e29 - (_e57 * _e51)));
        uint _e63 = params_block.block;
        uint t_8_ = (t_7_ + (_e63 * _e51));
        uint _e68 = params_block.chunk;
        uint _e71 = params_block.block;
        uint t_9_ = min(_e68, (_e71 - t_7_));
        batch = 0u;
        while(true) {
            uint _e75 = batch;
            if ((_e75 < t_9_)) {
            } else {
                break;
            }
            {
                uint _e80 = params_block.a_stride_y;
                uint _e81 = batch;
                float r_3_ = a_buffer[(t_5_ + (_e80 * (t_8_ + _e81)))];
                uint _e87 = batch;
                if ((_e87 == 0u)) {
                    r_2_ = r_3_;
                } else {
                    float _e90 = r_2_;
                    float r_4_ = fma(_e90, _e36, r_3_);
                    r_2_ = r_4_;
                }
                uint _e93 = batch;
                batch = (_e93 + 1u);
            }
        }
        uint _e98 = params_block.r_stride_y;
        float _e102 = r_2_;
        r_buffer[(t_5_ + (_e29 * _e98))] = _e102;
        return;
    } else {
        return;
    }
}
