#version 300 es
// The Brook kernel `tally`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// sampler tap_texture, with NEAREST filters: the bits of tap, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Colours {
    uvec4 colour_0_;
};
uniform highp usampler2D a_texture;

uniform highp usampler2D tap_texture;

float WEIGHTS[3] = float[3](0.25, 0.5, 0.25);

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    float bins[2] = float[2](0.0, 0.0);
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uvec4 _e16 = texelFetch(a_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    float value = uintBitsToFloat(_e16.x);
    uvec4 _e24 = texelFetch(tap_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    int tap_2_ = int(_e24.x);
    bins = float[2](0.0, 0.0);
    float _e29 = brook_opaque(-0.0);
    float _e36 = WEIGHTS[max(min(tap_2_, 2), 0)];
    float _e37 = brook_opaque(_e36);
    float weigh = (value * _e37 + _e29);
    bins[(tap_2_ & 1)] = weigh;
    float _e43 = brook_opaque(1.0);
    float _e45 = bins[0];
    float _e46 = brook_opaque(_e45);
    float _e48 = bins[1];
    float _e49 = brook_opaque(_e48);
    float r = (_e46 * _e43 + -(_e49));
    colours.colour_0_ = uvec4(floatBitsToUint(r), 0u, 0u, 0u);
    Colours _e58 = colours;
    _fs2p_location0 = _e58.colour_0_;
    return;
}
