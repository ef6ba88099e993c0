#version 430 core
// The Brook kernel `first_bright`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   width: the constant width
//   image_last_x: image: its extent less 1 along .x
//   image_last_y: image: its extent less 1 along .y
//   image_stride_y: image: elements to a step along .y
// storage buffer image_buffer (binding 1): image, row-major, 2 bytes an element
// storage buffer found_buffer (binding 2): found, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    uint first;
    uint size_x;
    uint size_y;
    int width;
    int image_last_x;
    int image_last_y;
    uint image_stride_y;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { uint image_buffer[]; };

layout(std430, binding = 2) buffer type_3_block_2Compute { int found_buffer[]; };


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
    int found_2_ = 0;
    bool returned = false;
    int x = 0;
    uint _e9 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e9));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e17 = params_block.first;
    uint _e21 = params_block.size_x;
    uint _e22 = brook_int_div_u32_((t_2_ + _e17), _e21);
    uint _e25 = params_block.size_y;
    uint _e28 = params_block.size_y;
    uint _e29 = brook_int_div_u32_(_e22, _e28);
    uint t_4_ = (_e22 - (_e25 * _e29));
    uint _e34 = params_block.count;
    uint _e40 = params_block.count;
    if (((t <= (_e34 / 256u)) && (t_2_ < _e40))) {
        found_2_ = 0;
        returned = false;
        uint _e47 = params_block.image_stride_y;
        int _e51 = params_block.image_last_y;
        uint t_5_ = (_e47 * uint(max(min(int(t_4_), _e51), 0)));
        x = 0;
        while(true) {
            int _e58 = x;
            int _e61 = params_block.width;
            if ((_e58 < _e61)) {
            } else {
                break;
            }
            {
                int x_2_ = x;
                int _e66 = params_block.image_last_x;
                uint t_6_ = ((t_5_ + uint(max(min(x_2_, _e66), 0))) * 2u);
                uint _e78 = image_buffer[(t_6_ >> 2u)];
                bool continued = (int(((_e78 >> (((t_6_ & 3u) << 3u) & 31u)) & 255u)) < 128);
                if (!(continued)) {
                    found_2_ = x_2_;
                    returned = true;
                    break;
                }
                int _e94 = x;
                x = (_e94 + 1);
            }
        }
        bool _e98 = returned;
        bool discarded = (_e98 ? false : true);
        int found_3_ = found_2_;
        if (!(discarded)) {
            found_buffer[t_2_] = found_3_;
            return;
        } else {
            return;
        }
    } else {
        return;
    }
}
