#version 300 es
// One triangle that covers the target. Draw 3 vertices, with no buffers.

precision highp float;
precision highp int;

struct Colours {
    uvec4 colour_0_;
    uvec4 colour_1_;
};

int brook_divisor_i32_(int a, int b) {
    return (((b == 0) || ((b == -1) && (a == -2147483648))) ? 1 : b);
}

int brook_int_div_i32_(int a_1, int b_1) {
    int _e2 = brook_divisor_i32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    uint corner = uint(gl_VertexID);
    gl_Position = vec4(((float((corner & 1u)) * 4.0) - 1.0), ((float((corner >> 1u)) * 4.0) - 1.0), 0.0, 1.0);
    return;
}
