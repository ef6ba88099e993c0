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
        uint t = uint(min(max(int(pixel.y), 0), _e25));
        x = 0;
        while(true) {
            int _e30 = x;
            int _e33 = params_block.width;
            if ((_e30 < _e33)) {
            } else {
                break;
            }
            {
                int x_2_ = x;
                int _e39 = params_block.image_last_x;
                uvec4 t_2_ = texelFetch(image_texture, ivec2(uvec2(uint(min(max(x_2_, 0), _e39)), t)), 0);
                bool continued = (int((t_2_.x & 255u)) < 128);
                if (!(continued)) {
                    found = x_2_;
                    returned = true;
                    break;
                }
                int _e55 = x;
                x = (_e55 + 1);
            }
        }
        bool _e59 = returned;
        bool discarded = (_e59 ? false : true);
        int _e62 = found;
        colours.colour_0_ = uvec4(uint(_e62), 0u, 0u, 0u);
        is_written = !(discarded);
    }
    bool _e69 = is_written;
    if (!(_e69)) {
        discard;
    }
    Colours _e71 = colours;
    _fs2p_location0 = _e71.colour_0_;
    return;
}
