#version 300 es
// One triangle that covers the target. Draw 3 vertices, with no buffers.

precision highp float;
precision highp int;

struct Params {
    uint block;
    uint chunk;
    uint chunks;
};
struct Colours {
    uvec4 colour_0_;
};

uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    uint corner = uint(gl_VertexID);
    gl_Position = vec4(((float((corner & 1u)) * 4.0) - 1.0), ((float((corner >> 1u)) * 4.0) - 1.0), 0.0, 1.0);
    return;
}
