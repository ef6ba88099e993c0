#version 300 es
// One step of the Brook reduction `compose`: each block of a column becomes `chunks` elements.
// Repeat it until a block is one element, for rows first and then for columns.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   block: the length of a block
//   chunk: elements that are folded into one
//   chunks: block / chunk, rounded up
// sampler map_texture, with NEAREST filters: the bits of map, a texel an element, as RG32UI
// colour attachment 0: the bits of whole, a texel an element, as RG32UI

precision highp float;
precision highp int;

struct Params {
    uint block;
    uint chunk;
    uint chunks;
};
struct Colours {
    uvec4 colour_0_;
};
layout(std140) uniform Params_block_0Fragment { Params params_block; };

uniform highp usampler2D map_texture;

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
    float whole = 0.0;
    float whole_2_ = 0.0;
    uint batch = 0u;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uint _e16 = params_block.chunks;
    uint _e17 = brook_int_div_u32_(pixel.y, _e16);
    uint _e20 = params_block.chunk;
    uint _e24 = params_block.chunks;
    uint t_2_ = (_e20 * (pixel.y - (_e24 * _e17)));
    uint _e30 = params_block.block;
    uint t_3_ = (t_2_ + (_e30 * _e17));
    uint _e35 = params_block.chunk;
    uint _e38 = params_block.block;
    uint t_4_ = min(_e35, (_e38 - t_2_));
    float _e42 = brook_opaque(-0.0);
    batch = 0u;
    while(true) {
        uint _e44 = batch;
        if ((_e44 < t_4_)) {
        } else {
            break;
        }
        {
            uint _e48 = batch;
            uvec4 t_5_ = texelFetch(map_texture, ivec2(uvec2(pixel.x, (t_3_ + _e48))), 0);
            float whole_3_ = uintBitsToFloat(t_5_.x);
            float whole_4_ = uintBitsToFloat(t_5_.y);
            uint _e57 = batch;
            if ((_e57 == 0u)) {
                whole = whole_3_;
                whole_2_ = whole_4_;
            } else {
                float _e60 = whole;
                float whole_x = (whole_3_ * _e60 + _e42);
                float _e62 = whole_2_;
                float whole_y = (_e62 * whole_3_ + whole_4_);
                whole = whole_x;
                whole_2_ = whole_y;
            }
            uint _e65 = batch;
            batch = (_e65 + 1u);
        }
    }
    float _e68 = whole;
    float _e70 = whole_2_;
    colours.colour_0_ = uvec4(floatBitsToUint(_e68), floatBitsToUint(_e70), 0u, 0u);
    Colours _e75 = colours;
    _fs2p_location0 = _e75.colour_0_;
    return;
}
