#version 300 es
// The Brook kernel `triangle`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
// sampler n_texture, with NEAREST filters: the bits of n, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint size_x;
    uint size_y;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D n_texture;

layout(location = 0) out uvec4 _fs2p_location0;

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    bool is_written = false;
    int r = 0;
    int i = 0;
    uvec2 pixel = uvec2(frag_coord.xy);
    uint _e10 = params_block.size_x;
    uint _e15 = params_block.size_y;
    if (((pixel.x < _e10) && (pixel.y < _e15))) {
        uvec4 _e23 = texelFetch(n_texture, ivec2(uvec2(pixel.x, pixel.y)), 0);
        int t = int(_e23.x);
        r = 0;
        if ((t == 2147483647)) {
            while(true) {
                if (false) {
                    break;
                }
            }
        }
        int t_2_ = (t + 1);
        i = 1;
        while(true) {
            int _e33 = i;
            if ((_e33 < t_2_)) {
            } else {
                break;
            }
            {
                int _e35 = i;
                int _e36 = r;
                r = (_e35 + _e36);
                int _e39 = i;
                i = (_e39 + 1);
            }
        }
        int _e42 = r;
        colours.colour_0_ = uvec4(uint(_e42), 0u, 0u, 0u);
        is_written = true;
    }
    bool _e49 = is_written;
    if (!(_e49)) {
        discard;
    }
    Colours _e51 = colours;
    _fs2p_location0 = _e51.colour_0_;
    return;
}
