#version 300 es
// One step of the Brook reduction `sum`: each block of a row becomes `chunks` elements.
// Repeat it until a block is one element, for rows first and then for columns.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// uniform block Params_block_0Fragment, std140, a word for each of:
//   block: the length of a block
//   chunk: elements that are folded into one
//   chunks: block / chunk, rounded up
// sampler a_texture, with NEAREST filters: the bits of a, a texel an element, as R32UI
// colour attachment 0: the bits of r, a texel an element, as R32UI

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

uniform highp usampler2D a_texture;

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
    float r = 0.0;
    uint batch = 0u;
    uvec2 pixel = uvec2(frag_coord.xy);
    brook_zero = uint(min(int(pixel.x), 0));
    uint _e15 = params_block.chunks;
    uint _e16 = brook_int_div_u32_(pixel.x, _e15);
    uint _e19 = params_block.chunk;
    uint _e23 = params_block.chunks;
    uint t_2_ = (_e19 * (pixel.x - (_e23 * _e16)));
    uint _e29 = params_block.block;
    uint t_3_ = (t_2_ + (_e29 * _e16));
    uint _e34 = params_block.chunk;
    uint _e37 = params_block.block;
    uint t_4_ = min(_e34, (_e37 - t_2_));
    float _e41 = brook_opaque(1.0);
    batch = 0u;
    while(true) {
        uint _e43 = batch;
        if ((_e43 < t_4_)) {
        } else {
            break;
        }
        {
            uint _e46 = batch;
            uvec4 _e51 = texelFetch(a_texture, ivec2(uvec2((t_3_ + _e46), pixel.y)), 0);
            float r_2_ = uintBitsToFloat(_e51.x);
            uint _e54 = batch;
            if ((_e54 == 0u)) {
                r = r_2_;
            } else {
                float _e57 = r;
                float r_3_ = (_e57 * _e41 + r_2_);
                r = r_3_;
            }
            uint _e60 = batch;
            batch = (_e60 + 1u);
        }
    }
    float _e63 = r;
    colours.colour_0_ = uvec4(floatBitsToUint(_e63), 0u, 0u, 0u);
    Colours _e69 = colours;
    _fs2p_location0 = _e69.colour_0_;
    return;
}
