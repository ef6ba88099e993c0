#version 300 es
// One triangle that covers the target. Draw 3 vertices, with no buffers.

precision highp float;
precision highp int;

struct Colours {
    uvec4 colour_0_;
    uvec4 colour_1_;
};

bool brook_is_nan(float x_1) {
    return ((floatBitsToUint(x_1) & 2147483647u) > 2139095040u);
}

uint brook_to_uint(float x_2) {
    uint inside = uint(max(x_2, 0.0));
    bool _e9 = brook_is_nan(x_2);
    return (_e9 ? 0u : ((x_2 >= 4294967300.0) ? 4294967295u : inside));
}

void main() {
    uint corner = uint(gl_VertexID);
    gl_Position = vec4(((float((corner & 1u)) * 4.0) - 1.0), ((float((corner >> 1u)) * 4.0) - 1.0), 0.0, 1.0);
    return;
}
