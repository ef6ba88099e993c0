#version 430 core
// One step of the Brook reduction `compose`: each block of a column becomes `chunks` elements.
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
//   map_stride_y: map: elements to a step along .y
//   whole_stride_y: whole: elements to a step along .y
// storage buffer map_buffer (binding 1): map, row-major, 8 bytes an element
// storage buffer whole_buffer (binding 2): whole, row-major, 8 bytes an element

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
    uint map_stride_y;
    uint whole_stride_y;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_3_block_1Compute { vec2 map_buffer[]; };

layout(std430, binding = 2) buffer type_3_block_2Compute { vec2 whole_buffer[]; };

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
    float whole_2_ = 0.0;
    float whole_3_ = 0.0;
    uint batch = 0u;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e17 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e17));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e25 = params_block.first;
    uint t_3_ = (t_2_ + _e25);
    uint _e29 = params_block.size_x;
    uint _e30 = brook_int_div_u32_(t_3_, _e29);
    uint _e33 = params_block.size_x;
    uint t_5_ = (t_3_ - (_e33 * _e30));
    float _e37 = brook_opaque(-0.0);
    uint _e40 = params_block.count;
    uint _e46 = params_block.count;
    if (((t <= (_e40 / 256u)) && (t_2_ < _e46))) {
        uint _e51 = params_block.chunks;
        uint _e52 = brook_int_div_u32_(_e30, _e51);
        uint _e55 = params_block.chunk;
        uint _e58 = params_block.chunks;
        uint t_7_ = (_e55 * (_e30 - (_e58 * _e52)));
        uint _e64 = params_block.block;
        uint t_8_ = (t_7_ + (_e64 * _e52));
        uint _e69 = params_block.chunk;
        uint _e72 = params_block.block;
        uint t_9_ = min(_e69, (_e72 - t_7_));
        batch = 0u;
        while(true) {
            uint _e76 = batch;
            if ((_e76 < t_9_)) {
            } else {
                break;
            }
            {
                uint _e81 = params_block.map_stride_y;
                uint _e82 = batch;
                vec2 t_10_ = map_buffer[(t_5_ + (_e81 * (t_8_ + _e82)))];
                float whole_4_ = t_10_.x;
                float whole_5_ = t_10_.y;
                uint _e90 = batch;
                if ((_e90 == 0u)) {
                    whole_2_ = whole_4_;
                    whole_3_ = whole_5_;
                } else {
                    float _e93 = whole_2_;
                    float whole_x = fma(whole_4_, _e93, _e37);
                    float _e95 = whole_3_;
                    float whole_y = fma(_e95, whole_4_, whole_5_);
                    whole_2_ = whole_x;
                    whole_3_ = whole_y;
                }
                uint _e98 = batch;
                batch = (_e98 + 1u);
            }
        }
        uint _e103 = params_block.whole_stride_y;
        float _e107 = whole_2_;
        float _e108 = whole_3_;
        whole_buffer[(t_5_ + (_e30 * _e103))] = vec2(_e107, _e108);
        return;
    } else {
        return;
    }
}
