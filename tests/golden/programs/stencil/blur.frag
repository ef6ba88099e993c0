#version 300 es
// The Brook kernel `blur`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   g_last_x: g: its extent less 1 along .x
//   g_last_y: g: its extent less 1 along .y
// sampler g_texture, with NEAREST filters: the bits of g, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    int g_last_x;
    int g_last_y;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D g_texture;

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    int t = int(pixel.x);
    int _e16 = params_block.g_last_y;
    uint t_2_ = uint(max(min(int(pixel.y), _e16), 0));
    int _e26 = params_block.g_last_x;
    uvec4 t_3_ = texelFetch(g_texture, ivec2(uvec2(uint(max(min((t + -1), _e26), 0)), t_2_)), 0);
    float _e35 = brook_opaque(0.0);
    float _e37 = brook_opaque(1.0);
    float r = (uintBitsToFloat(t_3_.x) * _e37 + _e35);
    int _e44 = params_block.g_last_x;
    uvec4 t_4_ = texelFetch(g_texture, ivec2(uvec2(uint(max(min(t, _e44), 0)), t_2_)), 0);
    float r_2_ = (r * _e37 + uintBitsToFloat(t_4_.x));
    int _e60 = params_block.g_last_x;
    uvec4 t_5_ = texelFetch(g_texture, ivec2(uvec2(uint(max(min((t + 1), _e60), 0)), t_2_)), 0);
    float r_3_ = (r_2_ * _e37 + uintBitsToFloat(t_5_.x));
    colours.colour_0_ = uvec4(floatBitsToUint(r_3_), 0u, 0u, 0u);
    Colours _e77 = colours;
    _fs2p_location0 = _e77.colour_0_;
    return;
}
