#version 300 es
// The Brook kernel `halvings`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   limits_last_x: limits: its extent less 1 along .x
// sampler self_2_texture, with NEAREST filters: the bits of self, a texel an element, as RGBA32UI
// sampler limits_texture, with NEAREST filters: the bits of limits, a texel an element, as R32UI
// colour attachment 0: the bits of steps, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint size_x;
    uint size_y;
    int limits_last_x;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D self_2_texture;

uniform highp usampler2D limits_texture;

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    bool is_written = false;
    int steps = 0;
    float size = 0.0;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    float _e14 = brook_opaque(-0.0);
    uint _e18 = params_block.size_x;
    uint _e23 = params_block.size_y;
    if (((pixel.x < _e18) && (pixel.y < _e23))) {
        uvec4 t = texelFetch(self_2_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
        int t_2_ = int((t.x & 255u));
        float size_2_ = uintBitsToFloat(t.y);
        steps = 0;
        size = size_2_;
        int _e42 = params_block.limits_last_x;
        uvec4 t_3_ = texelFetch(limits_texture, ivec2(uvec2(uint(max(min(t_2_, _e42), 0)), 0u)), 0);
        float t_4_ = uintBitsToFloat(t_3_.x);
        while(true) {
            float size_3_ = size;
            float _e54 = brook_opaque(t_4_);
            if (!((_e54 < size_3_))) {
                break;
            }
            int _e57 = steps;
            steps = (_e57 + 1);
            size = (size_3_ * 0.5 + _e14);
        }
        int _e63 = steps;
        colours.colour_0_ = uvec4(uint(_e63), 0u, 0u, 0u);
        is_written = true;
    }
    bool _e70 = is_written;
    if (!(_e70)) {
        discard;
    }
    Colours _e72 = colours;
    _fs2p_location0 = _e72.colour_0_;
    return;
}
