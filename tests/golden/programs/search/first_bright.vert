#version 300 es
// One triangle that covers the target. Draw 3 vertices, with no buffers.

precision highp float;
precision highp int;

struct Params {
    uint size_x;
    uint size_y;
    int width;
    int image_last_x;
    int image_last_y;
};
struct Colours {
    uvec4 colour_0_;
};

void main() {
    uint corner = uint(gl_VertexID);
    gl_Position = vec4(((float((corner & 1u)) * 4.0) - 1.0), ((float((corner >> 1u)) * 4.0) - 1.0), 0.0, 1.0);
    return;
}
