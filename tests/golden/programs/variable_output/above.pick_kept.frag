#version 300 es
// The Brook kernel `above`, storing what it pushes. The counts must have become inclusive sums.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   kept_width: kept: the width of its texture
//   count: how many elements this pass makes
//   size_x: the extent of the domain along .x
//   kept_counts_last_x: kept_counts: its extent less 1 along .x
//   search_steps: log2 of the number of counts, rounded up
//   kept_counts_width: kept_counts: the width of its texture
//   limit: the constant limit
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// sampler kept_counts_texture, with NEAREST filters: the bits of kept_counts, a texel an element, as R32UI
// colour attachment 0: the bits of kept, a texel an element, as R32UI

precision highp float;
precision highp int;

struct Params {
    uint kept_width;
    uint count;
    uint size_x;
    int kept_counts_last_x;
    uint search_steps;
    uint kept_counts_width;
    float limit;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D a_texture;

uniform highp usampler2D kept_counts_texture;

uint brook_zero = 0u;

layout(location = 0) out uvec4 _fs2p_location0;

uint brook_divisor_u32_(uint a, uint b) {
    return ((b == 0u) ? 1u : b);
}

uint brook_int_div_u32_(uint a_1, uint b_1) {
    uint _e2 = brook_divisor_u32_(a_1, b_1);
    return (a_1 / _e2);
}

float brook_opaque(float x) {
    uint _e3 = brook_zero;
    return uintBitsToFloat((floatBitsToUint(x) - uint(_e3)));
}

void main() {
    vec4 frag_coord = gl_FragCoord;
    Colours colours = Colours(uvec4(0u));
    bool is_written = false;
    uint low = 0u;
    uint high = 0u;
    uint step_2_ = 0u;
    float kept = 0.0;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uint _e19 = params_block.kept_width;
    uint t = (pixel.x + (pixel.y * _e19));
    uint _e24 = params_block.count;
    if ((t < _e24)) {
        int _e28 = params_block.kept_counts_last_x;
        uint high_2_ = uint(_e28);
        low = 0u;
        high = high_2_;
        step_2_ = 0u;
        while(true) {
            uint _e32 = step_2_;
            uint _e35 = params_block.search_steps;
            if ((_e32 < _e35)) {
            } else {
                break;
            }
            {
                uint _e37 = low;
                uint _e38 = high;
                uint _e39 = low;
                uint t_2_ = (_e37 + ((_e38 - _e39) >> 1u));
                uint _e46 = params_block.kept_counts_width;
                uint _e47 = brook_int_div_u32_(t_2_, _e46);
                uint _e51 = params_block.kept_counts_width;
                uvec4 t_4_ = texelFetch(kept_counts_texture, ivec2(uvec2((t_2_ - (_e51 * _e47)), _e47)), 0);
                bool t_5_ = (t_4_.x <= t);
                uint _e59 = high;
                uint high_3_ = (t_5_ ? _e59 : t_2_);
                uint _e61 = low;
                low = (t_5_ ? (t_2_ + 1u) : _e61);
                high = high_3_;
                uint _e66 = step_2_;
                step_2_ = (_e66 + 1u);
            }
        }
        uint _e68 = low;
        uint t_6_ = (max(_e68, 1u) - 1u);
        uint _e75 = params_block.kept_counts_width;
        uint _e76 = brook_int_div_u32_(t_6_, _e75);
        uint _e80 = params_block.kept_counts_width;
        uvec4 t_8_ = texelFetch(kept_counts_texture, ivec2(uvec2((t_6_ - (_e80 * _e76)), _e76)), 0);
        uint _e88 = low;
        uint kept_next = ((_e88 == 0u) ? 0u : t_8_.x);
        uint _e92 = low;
        uint _e95 = params_block.size_x;
        uint _e96 = brook_int_div_u32_(_e92, _e95);
        uint _e98 = low;
        uint _e101 = params_block.size_x;
        uvec4 _e106 = texelFetch(a_texture, ivec2(uvec2((_e98 - (_e101 * _e96)), _e96)), 0);
        float kept_2_ = uintBitsToFloat(_e106.x);
        float _e111 = params_block.limit;
        float _e112 = brook_opaque(_e111);
        if ((_e112 < kept_2_)) {
            if ((t == kept_next)) {
                kept = kept_2_;
            }
        }
        float _e116 = kept;
        colours.colour_0_ = uvec4(floatBitsToUint(_e116), 0u, 0u, 0u);
        is_written = true;
    }
    bool _e123 = is_written;
    if (!(_e123)) {
        discard;
    }
    Colours _e125 = colours;
    _fs2p_location0 = _e125.colour_0_;
    return;
}
