#version 300 es
// The Brook kernel `trace`, counting what each element pushes.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI
// colour attachment 1: the bits of messages_counts, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Colours {
    uvec4 colour_0_;
    uvec4 colour_1_;
};
uniform highp usampler2D a_texture;

layout(location = 0) out uvec4 _fs2p_location0;
layout(location = 1) out uvec4 _fs2p_location1;

int brook_divisor_i32_(int a, int b) {
    return (((b == 0) || ((b == -1) && (a == -2147483648))) ? 1 : b);
}

int brook_int_div_i32_(int a_1, int b_1) {
    int _e2 = brook_divisor_i32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u), uvec4(0u));
    uint messages_next = 0u;
    uvec2 pixel = uvec2(frag_coord.xy);
    uvec4 _e10 = texelFetch(a_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    int t = int(_e10.x);
    if ((t == 0)) {
        messages_next = 1u;
    }
    uint messages_next_2_ = messages_next;
    messages_next = (messages_next_2_ + 1u);
    uint messages_next_3_ = (messages_next_2_ + 2u);
    messages_next = messages_next_3_;
    int _e22 = brook_int_div_i32_(100, t);
    colours.colour_0_ = uvec4(uint(_e22), 0u, 0u, 0u);
    colours.colour_1_ = uvec4(messages_next_3_, 0u, 0u, 0u);
    Colours _e34 = colours;
    _fs2p_location0 = _e34.colour_0_;
    _fs2p_location1 = _e34.colour_1_;
    return;
}
