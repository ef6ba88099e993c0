#version 300 es
// The Brook kernel `trace`, storing what it pushes. The counts must have become inclusive sums.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   messages_width: messages: the width of its texture
//   count: how many elements this pass makes
//   size_x: the extent of the domain along .x
//   messages_counts_last_x: messages_counts: its extent less 1 along .x
//   search_steps: log2 of the number of counts, rounded up
//   messages_counts_width: messages_counts: the width of its texture
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// sampler messages_counts_texture, with NEAREST filters: the bits of messages_counts, a texel an element, as R32UI
// colour attachment 0: the bits of messages, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint messages_width;
    uint count;
    uint size_x;
    int messages_counts_last_x;
    uint search_steps;
    uint messages_counts_width;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D a_texture;

uniform highp usampler2D messages_counts_texture;

layout(location = 0) out uvec4 _fs2p_location0;

uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    bool is_written = false;
    uint low = 0u;
    uint high = 0u;
    uint step_2_ = 0u;
    uint messages_next = 0u;
    uint messages = 0u;
    uvec2 pixel = uvec2(frag_coord.xy);
    uint _e14 = params_block.messages_width;
    uint t = (pixel.x + (pixel.y * _e14));
    uint _e19 = params_block.count;
    if ((t < _e19)) {
        int _e23 = params_block.messages_counts_last_x;
        uint high_2_ = uint(_e23);
        low = 0u;
        high = high_2_;
        step_2_ = 0u;
        while(true) {
            uint _e27 = step_2_;
            uint _e30 = params_block.search_steps;
            if ((_e27 < _e30)) {
            } else {
                break;
            }
            {
                uint _e32 = low;
                uint _e33 = high;
                uint _e34 = low;
                uint t_2_ = (_e32 + ((_e33 - _e34) >> 1u));
                uint _e41 = params_block.messages_counts_width;
                uint _e42 = brook_int_div_u32_(t_2_, _e41);
                uint _e46 = params_block.messages_counts_width;
                uvec4 t_4_ = texelFetch(messages_counts_texture, ivec2(uvec2((t_2_ - (_e46 * _e42)), _e42)), 0);
                bool t_5_ = (t_4_.x <= t);
                uint _e54 = high;
                uint high_3_ = (t_5_ ? _e54 : t_2_);
                uint _e56 = low;
                low = (t_5_ ? (t_2_ + 1u) : _e56);
                high = high_3_;
                uint _e61 = step_2_;
                step_2_ = (_e61 + 1u);
            }
        }
        uint low_2_ = low;
        uint t_6_ = (max(low_2_, 1u) - 1u);
        uint _e70 = params_block.messages_counts_width;
        uint _e71 = brook_int_div_u32_(t_6_, _e70);
        uint _e75 = params_block.messages_counts_width;
        uvec4 t_8_ = texelFetch(messages_counts_texture, ivec2(uvec2((t_6_ - (_e75 * _e71)), _e71)), 0);
        uint messages_next_2_ = ((low_2_ == 0u) ? 0u : t_8_.x);
        messages_next = messages_next_2_;
        uint _e88 = params_block.size_x;
        uint _e89 = brook_int_div_u32_(low_2_, _e88);
        uint _e93 = params_block.size_x;
        uvec4 _e98 = texelFetch(a_texture, ivec2(uvec2((low_2_ - (_e93 * _e89)), _e89)), 0);
        uint messages_2_ = _e98.x;
        if ((int(messages_2_) == 0)) {
            bool t_10_ = (t == messages_next_2_);
            messages_next = (messages_next_2_ + 1u);
            if (t_10_) {
                messages = 0u;
            }
        }
        uint messages_next_3_ = messages_next;
        bool t_11_ = (t == messages_next_3_);
        uint messages_next_4_ = (messages_next_3_ + 1u);
        messages_next = messages_next_4_;
        if (t_11_) {
            messages = 1u;
        }
        bool t_12_ = (t == messages_next_4_);
        messages_next = (messages_next_3_ + 2u);
        if (t_12_) {
            messages = messages_2_;
        }
        uint _e116 = messages;
        colours.colour_0_ = uvec4(_e116, 0u, 0u, 0u);
        is_written = true;
    }
    bool _e122 = is_written;
    if (!(_e122)) {
        discard;
    }
    Colours _e124 = colours;
    _fs2p_location0 = _e124.colour_0_;
    return;
}
