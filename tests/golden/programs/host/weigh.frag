#version 300 es
// The Brook kernel `weigh`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   factor: the constant factor
// sampler p_texture, with NEAREST filters: the bits of p, a texel an element, as RGBA32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    float factor;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D p_texture;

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
    float _e11 = brook_opaque(-0.0);
    float _e14 = params_block.factor;
    uvec4 _e20 = texelFetch(p_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    float r = (_e14 * uintBitsToFloat(_e20.z) + _e11);
    colours.colour_0_ = uvec4(floatBitsToUint(r), 0u, 0u, 0u);
    Colours _e30 = colours;
    _fs2p_location0 = _e30.colour_0_;
    return;
}
