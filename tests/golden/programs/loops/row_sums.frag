#version 300 es
// The Brook kernel `row_sums`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   starts_last_x: starts: its extent less 1 along .x
//   values_last_x: values: its extent less 1 along .x
// sampler starts_texture, with NEAREST filters: the bits of starts, a texel an element, as R32UI
// sampler values_texture, with NEAREST filters: the bits of values, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint size_x;
    uint size_y;
    int starts_last_x;
    int values_last_x;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D starts_texture;

uniform highp usampler2D values_texture;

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
    float r = 0.0;
    int j = 0;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    float _e14 = brook_opaque(0.0);
    float _e16 = brook_opaque(1.0);
    uint _e20 = params_block.size_x;
    uint _e25 = params_block.size_y;
    if (((pixel.x < _e20) && (pixel.y < _e25))) {
        r = _e14;
        int row = int(pixel.x);
        int _e33 = params_block.starts_last_x;
        uvec4 t = texelFetch(starts_texture, ivec2(uvec2(uint(max(min(row, _e33), 0)), 0u)), 0);
        int j_2_ = int(t.x);
        int _e49 = params_block.starts_last_x;
        uvec4 t_2_ = texelFetch(starts_texture, ivec2(uvec2(uint(max(min((row + 1), _e49), 0)), 0u)), 0);
        int t_3_ = int(t_2_.x);
        j = j_2_;
        while(true) {
            int _e60 = j;
            if ((_e60 < t_3_)) {
            } else {
                break;
            }
            {
                int _e63 = j;
                int _e66 = params_block.values_last_x;
                uvec4 t_4_ = texelFetch(values_texture, ivec2(uvec2(uint(max(min(_e63, _e66), 0)), 0u)), 0);
                float _e75 = r;
                r = (_e75 * _e16 + uintBitsToFloat(t_4_.x));
                int _e80 = j;
                j = (_e80 + 1);
            }
        }
        float _e83 = r;
        colours.colour_0_ = uvec4(floatBitsToUint(_e83), 0u, 0u, 0u);
        is_written = true;
    }
    bool _e90 = is_written;
    if (!(_e90)) {
        discard;
    }
    Colours _e92 = colours;
    _fs2p_location0 = _e92.colour_0_;
    return;
}
