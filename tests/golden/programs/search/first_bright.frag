#version 300 es
// The Brook kernel `first_bright`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   width: the constant width
//   image_last_x: image: its extent less 1 along .x
//   image_last_y: image: its extent less 1 along .y
// sampler image_texture, with NEAREST filters: the bits of image, a texel an element, as R16UI
// colour attachment 0: the bits of found, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint size_x;
    uint size_y;
    int width;
    int image_last_x;
    int image_last_y;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D image_texture;

layout(location = 0) out uvec4 _fs2p_location0;

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    bool is_written = false;
    int found = 0;
    bool returned = false;
    int x = 0;
    uvec2 pixel = uvec2(frag_coord.xy);
    uint _e11 = params_block.size_x;
    uint _e16 = params_block.size_y;
    if (((pixel.x < _e11) && (pixel.y < _e16))) {
        found = 0;
        returned = false;
        int _e25 = params_block.image_last_y;
        uint t = uint(max(min(int(pixel.y), _e25), 0));
        x = 0;
        while(true) {
            int _e31 = x;
            int _e34 = params_block.width;
            if ((_e31 < _e34)) {
            } else {
                break;
            }
            {
                int x_2_ = x;
                int _e40 = params_block.image_last_x;
                uvec4 t_2_ = texelFetch(image_texture, ivec2(uvec2(uint(max(min(x_2_, _e40), 0)), t)), 0);
                bool continued = (int((t_2_.x & 255u)) < 128);
                if (!(continued)) {
                    found = x_2_;
                    returned = true;
                    break;
                }
                int _e57 = x;
                x = (_e57 + 1);
            }
        }
        bool _e61 = returned;
        bool discarded = (_e61 ? false : true);
        int _e64 = found;
        colours.colour_0_ = uvec4(uint(_e64), 0u, 0u, 0u);
        is_written = !(discarded);
    }
    bool _e71 = is_written;
    if (!(_e71)) {
        discard;
    }
    Colours _e73 = colours;
    _fs2p_location0 = _e73.colour_0_;
    return;
}
