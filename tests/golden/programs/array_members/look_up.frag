#version 300 es
// The Brook kernel `look_up`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   all_last_x: all: its extent less 1 along .x
// sampler own_texture, with NEAREST filters: the bits of own, a texel an element, as an array of 2 RGBA32UI layers
// sampler all_2_texture, with NEAREST filters: the bits of all, a texel an element, as an array of 2 RGBA32UI layers
// colour attachment 0: the bits of r, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    int all_last_x;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2DArray own_texture;

uniform highp usampler2DArray all_2_texture;

layout(location = 0) out uvec4 _fs2p_location0;

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    uvec2 pixel = uvec2(frag_coord.xy);
    uvec4 _e10 = texelFetch(own_texture, ivec3(uvec2(pixel.x, pixel.y), 0u), 0);
    int t = int(_e10.x);
    uint t_2_ = ((uint(max(min(t, 9), 0)) * 2u) + 4u);
    uint t_3_ = (t_2_ >> 2u);
    uvec4 t_4_ = texelFetch(own_texture, ivec3(uvec2(pixel.x, pixel.y), (t_3_ >> 2u)), 0);
    int t_5_ = int((t_3_ & 3u));
    uint t_6_ = ((3 <= t_5_) ? t_4_.w : ((2 <= t_5_) ? t_4_.z : ((1 <= t_5_) ? t_4_.y : t_4_.x)));
    int item = (int(((t_6_ >> (((t_2_ & 3u) << 3u) & 31u)) << 16u)) >> 16u);
    uint t_7_ = ((uint(max(min(int(pixel.x), 9), 0)) * 2u) + 4u);
    uint t_8_ = (t_7_ >> 2u);
    int _e76 = params_block.all_last_x;
    uvec4 t_9_ = texelFetch(all_2_texture, ivec3(uvec2(uint(max(min(t, _e76), 0)), 0u), (t_8_ >> 2u)), 0);
    int t_10_ = int((t_8_ & 3u));
    uint t_11_ = ((3 <= t_10_) ? t_9_.w : ((2 <= t_10_) ? t_9_.z : ((1 <= t_10_) ? t_9_.y : t_9_.x)));
    int item_2_ = (int(((t_11_ >> (((t_7_ & 3u) << 3u) & 31u)) << 16u)) >> 16u);
    int r = (item + item_2_);
    colours.colour_0_ = uvec4(uint(r), 0u, 0u, 0u);
    Colours _e122 = colours;
    _fs2p_location0 = _e122.colour_0_;
    return;
}
