#version 300 es
// The Brook kernel `shade`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// sampler at_texture, with NEAREST filters: the bits of at, a texel an element, as RG32UI
// colour attachment 0: the bits of height, a texel an element, as R32UI
// colour attachment 1: the bits of grey, a texel an element, as R8UI

precision highp float;
precision highp int;

struct Colours {
    uvec4 colour_0_;
    uvec4 colour_1_;
};
uniform highp usampler2D at_texture;

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;
layout(location = 1) out uvec4 _fs2p_location1;

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

bool brook_is_nan(float x_1) {
    return ((floatBitsToUint(x_1) & 2147483647u) > 2139095040u);
}

uint brook_to_uint(float x_2) {
    uint inside = uint(max(x_2, 0.0));
    bool _e9 = brook_is_nan(x_2);
    return (_e9 ? 0u : ((x_2 >= 4294967300.0) ? 4294967295u : inside));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u), uvec4(0u));
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uvec4 t = texelFetch(at_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    float _e17 = brook_opaque(-0.0);
    float height = (uintBitsToFloat(t.x) * uintBitsToFloat(t.y) + _e17);
    colours.colour_0_ = uvec4(floatBitsToUint(height), 0u, 0u, 0u);
    float _e30 = brook_opaque(0.5);
    float _e32 = brook_opaque(1.0);
    uint _e36 = brook_to_uint(((height * 255.0 + _e17) * _e32 + _e30));
    colours.colour_1_ = uvec4(min(_e36, 255u), 0u, 0u, 0u);
    Colours _e44 = colours;
    _fs2p_location0 = _e44.colour_0_;
    _fs2p_location1 = _e44.colour_1_;
    return;
}
