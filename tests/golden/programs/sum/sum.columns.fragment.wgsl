// One step of the Brook reduction `sum`: each block of a column becomes `chunks` elements.
// Repeat it until a block is one element, for rows first and then for columns.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   block: the length of a block
//   chunk: elements that are folded into one
//   chunks: block / chunk, rounded up
// binding 1: the bits of v, a texel an element, as R32UI
// location 0: the bits of total, a texel an element, as R32UI

struct Params {
    block: u32,
    chunk: u32,
    @size(8) chunks: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var v: texture_2d<u32>;

var<private> brook_zero: u32;

fn brook_divisor_u32(a: u32, b: u32) -> u32 {
    return select(b, u32(1), b == 0u);
}

fn brook_int_div_u32(a: u32, b: u32) -> u32 {
    return a / brook_divisor_u32(a, b);
}

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn sum(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var total: f32;
    var batch: u32;
    let t = brook_int_div_u32(pixel.y, params.chunks);
    let t_2 = params.chunk * (pixel.y - (params.chunks * t));
    let t_3 = t_2 + (params.block * t);
    let t_4 = min(params.chunk, params.block - t_2);
    let one = brook_opaque(1.0f);
    batch = 0u;
    while batch < t_4 {
        let total_2 = bitcast<f32>(textureLoad(v, vec2u(pixel.x, t_3 + batch), 0).x);
        if batch == 0u {
            total = total_2;
        } else {
            let total_3 = fma(total, one, total_2);
            total = total_3;
        }
        batch++;
    }
    colours.colour_0 = vec4u(bitcast<u32>(total), 0u, 0u, 0u);
    return colours;
}
