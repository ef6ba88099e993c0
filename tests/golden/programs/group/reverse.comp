#version 430 core
// The Brook kernel `reverse`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for each group of the domain.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   size_z: the extent of the domain along .z
//   size_w: the extent of the domain along .w
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer r_buffer (binding 2): r, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint size_x;
    uint size_y;
    uint size_z;
    uint size_w;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float a_buffer[]; };

layout(std430, binding = 2) buffer type_2_block_2Compute { float r_buffer[]; };

shared float run[64];


uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    if (gl_LocalInvocationID == uvec3(0u)) {
        run = float[64](0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    }
    memoryBarrierShared();
    barrier();
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint _e6 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e6));
    uint _e11 = params_block.size_x;
    uint t_2_ = (_e11 - 1u);
    uint t_3_ = ((t_2_ / 64u) + 1u);
    uint _e18 = brook_int_div_u32_(t, t_3_);
    uint t_5_ = (thread_id - ((thread_id / 64u) * 64u));
    uint t_6_ = (t_5_ + ((t - (t_3_ * _e18)) * 64u));
    uint _e31 = params_block.size_y;
    uint t_7_ = (_e31 - 1u);
    uint t_8_ = (t_7_ + 1u);
    uint _e36 = brook_int_div_u32_(_e18, t_8_);
    uint t_10_ = (_e18 - (t_8_ * _e36));
    uint _e41 = params_block.size_z;
    uint t_11_ = (_e41 - 1u);
    uint t_12_ = (t_11_ + 1u);
    uint _e46 = brook_int_div_u32_(_e36, t_12_);
    uint t_14_ = (_e36 - (t_12_ * _e46));
    uint _e51 = params_block.size_w;
    uint t_15_ = (_e51 - 1u);
    uint t_16_ = (t_15_ + 1u);
    uint _e56 = brook_int_div_u32_(_e46, t_16_);
    uint t_18_ = (_e46 - (t_16_ * _e56));
    bool t_19_ = ((((t_6_ <= t_2_) && (t_10_ <= t_7_)) && (t_14_ <= t_11_)) && (t_18_ <= t_15_));
    uint _e68 = params_block.size_y;
    uint _e72 = params_block.size_z;
    uint t_20_ = (_e68 * (min(t_11_, t_14_) + (_e72 * min(t_15_, t_18_))));
    uint _e80 = params_block.size_x;
    uint t_21_ = (min(t_2_, t_6_) + (_e80 * (min(t_7_, t_10_) + t_20_)));
    if ((_e56 == 0u)) {
        float t_22_ = a_buffer[t_21_];
        int place = int(t_5_);
        int t_23_ = max(min(place, 63), 0);
        if (t_19_) {
            run[t_23_] = t_22_;
        }
        memoryBarrierShared();
        barrier();
        float r_2_ = run[max(min((63 - place), 63), 0)];
        if (t_19_) {
            r_buffer[t_21_] = r_2_;
            return;
        } else {
            return;
        }
    } else {
        return;
    }
}
