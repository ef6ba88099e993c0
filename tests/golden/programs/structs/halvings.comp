#version 430 core
// The Brook kernel `halvings`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   limits_last_x: limits: its extent less 1 along .x
// storage buffer self_2_buffer (binding 1): self, row-major, 16 bytes an element
// storage buffer limits_buffer (binding 2): limits, row-major, 4 bytes an element
// storage buffer steps_buffer (binding 3): steps, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    int limits_last_x;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_3_block_1Compute { uvec4 self_2_buffer[]; };

layout(std430, binding = 2) readonly buffer type_5_block_2Compute { float limits_buffer[]; };

layout(std430, binding = 3) buffer type_6_block_3Compute { int steps_buffer[]; };

uint brook_zero = 0u;


float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    int steps_2_ = 0;
    float size = 0.0;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e16 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e16));
    uint t_2_ = (thread_id + (t * 256u));
    float _e23 = brook_opaque(-0.0);
    uint _e26 = params_block.count;
    uint _e32 = params_block.count;
    if (((t <= (_e26 / 256u)) && (t_2_ < _e32))) {
        uvec4 t_3_ = self_2_buffer[t_2_];
        int t_4_ = int((t_3_.x & 255u));
        float size_2_ = uintBitsToFloat(t_3_.y);
        steps_2_ = 0;
        size = size_2_;
        int _e48 = params_block.limits_last_x;
        float t_5_ = limits_buffer[uint(max(min(t_4_, _e48), 0))];
        while(true) {
            float size_3_ = size;
            float _e56 = brook_opaque(t_5_);
            if (!((_e56 < size_3_))) {
                break;
            }
            int _e59 = steps_2_;
            steps_2_ = (_e59 + 1);
            size = fma(size_3_, 0.5, _e23);
        }
        int _e66 = steps_2_;
        steps_buffer[t_2_] = _e66;
        return;
    } else {
        return;
    }
}
