#version 300 es
// The Brook kernel `saxpy`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   a: the constant a
// sampler x_texture, with NEAREST filters: the bits of x, a texel an element, as R32UI
// sampler y_texture, with NEAREST filters: the bits of y, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    float a;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D x_texture;

uniform highp usampler2D y_texture;

layout(location = 0) out uvec4 _fs2p_location0;

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    uvec2 pixel = uvec2(frag_coord.xy);
    float _e6 = params_block.a;
    uvec4 _e12 = texelFetch(x_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    uvec4 _e20 = texelFetch(y_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    float r = (_e6 * uintBitsToFloat(_e12.x) + uintBitsToFloat(_e20.x));
    colours.colour_0_ = uvec4(floatBitsToUint(r), 0u, 0u, 0u);
    Colours _e30 = colours;
    _fs2p_location0 = _e30.colour_0_;
    return;
}
