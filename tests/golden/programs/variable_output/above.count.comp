#version 430 core
// The Brook kernel `above`, counting what each element pushes.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// uniform block Params_block_0Compute (binding 0), std140, a word for each of:
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   limit: the constant limit
// storage buffer a_buffer (binding 1): a, row-major, 4 bytes an element
// storage buffer kept_counts_buffer (binding 2): kept_counts, row-major, 4 bytes an element

#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Params {
    uint wrap_x;
    uint count;
    float limit;
};
layout(std140, binding = 0) uniform Params_block_0Compute { Params params_block; };

layout(std430, binding = 1) readonly buffer type_2_block_1Compute { float a_buffer[]; };

layout(std430, binding = 2) buffer type_3_block_2Compute { uint kept_counts_buffer[]; };

uint brook_zero = 0u;


float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    uvec3 workgroup_id = gl_WorkGroupID;
    uint thread_id = gl_LocalInvocationIndex;
    uint kept_next = 0u;
    uint _e5 = params_block.wrap_x;
    brook_zero = uint(min(int(_e5), 0));
    uint _e15 = params_block.wrap_x;
    uint t = (workgroup_id.x + (workgroup_id.z * _e15));
    uint t_2_ = (thread_id + (t * 256u));
    uint _e23 = params_block.count;
    uint _e29 = params_block.count;
    if (((t <= (_e23 / 256u)) && (t_2_ < _e29))) {
        float kept = a_buffer[t_2_];
        float _e37 = params_block.limit;
        float _e38 = brook_opaque(_e37);
        if ((_e38 < kept)) {
            kept_next = 1u;
        }
        uint _e43 = kept_next;
        kept_counts_buffer[t_2_] = _e43;
        return;
    } else {
        return;
    }
}
