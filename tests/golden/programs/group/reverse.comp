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
    uint t_5_ = (thread_id / 64u);
    uint t_6_ = (thread_id - (t_5_ * 64u));
    uint t_7_ = (t_6_ + ((t - (t_3_ * _e18)) * 64u));
    uint _e31 = params_block.size_y;
    uint t_8_ = (_e31 - 1u);
    uint t_9_ = (t_8_ + 1u);
    uint _e36 = brook_int_div_u32_(_e18, t_9_);
    uint t_11_ = (t_5_ - t_5_);
    uint t_12_ = ((_e18 - (t_9_ * _e36)) + t_11_);
    uint _e43 = params_block.size_z;
    uint t_13_ = (_e43 - 1u);
    uint t_14_ = (t_13_ + 1u);
    uint _e48 = brook_int_div_u32_(_e36, t_14_);
    uint t_16_ = (t_11_ + (_e36 - (t_14_ * _e48)));
    uint _e54 = params_block.size_w;
    uint t_17_ = (_e54 - 1u);
    uint t_18_ = (t_17_ + 1u);
    uint _e59 = brook_int_div_u32_(_e48, t_18_);
    uint t_20_ = (t_11_ + (_e48 - (t_18_ * _e59)));
    bool t_21_ = ((((t_7_ <= t_2_) && (t_12_ <= t_8_)) && (t_16_ <= t_13_)) && (t_20_ <= t_17_));
    uint _e72 = params_block.size_y;
    uint _e76 = params_block.size_z;
    uint t_22_ = (_e72 * (min(t_13_, t_16_) + (_e76 * min(t_17_, t_20_))));
    uint _e84 = params_block.size_x;
    uint t_23_ = (min(t_2_, t_7_) + (_e84 * (min(t_8_, t_12_) + t_22_)));
    if ((_e59 == 0u)) {
        float t_24_ = a_buffer[t_23_];
        int place = int(t_6_);
        int t_25_ = max(min(place, 63), 0);
        if (t_21_) {
            run[t_25_] = t_24_;
        }
        memoryBarrierShared();
        barrier();
        float r_2_ = run[max(min((63 - place), 63), 0)];
        if (t_21_) {
            r_buffer[t_23_] = r_2_;
            return;
        } else {
            return;
        }
    } else {
        return;
    }
}
