#version 300 es
// The Brook kernel `above`, counting what each element pushes.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   limit: the constant limit
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// colour attachment 0: the bits of kept_counts, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    float limit;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D a_texture;

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    uint kept_next = 0u;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uvec4 _e16 = texelFetch(a_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
    float kept = uintBitsToFloat(_e16.x);
    float _e21 = params_block.limit;
    float _e22 = brook_opaque(_e21);
    if ((_e22 < kept)) {
        kept_next = 1u;
    }
    uint _e26 = kept_next;
    colours.colour_0_ = uvec4(_e26, 0u, 0u, 0u);
    Colours _e31 = colours;
    _fs2p_location0 = _e31.colour_0_;
    return;
}
