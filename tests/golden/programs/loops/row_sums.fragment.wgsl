// The Brook kernel `row_sums`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   starts_last_x: starts: its extent less 1 along .x
//   values_last_x: values: its extent less 1 along .x
// binding 1: the bits of starts, a texel an element, as R32UI
// binding 2: the bits of values, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    size_x: u32,
    size_y: u32,
    starts_last_x: i32,
    values_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var starts: texture_2d<u32>;
@group(0) @binding(2) var values: texture_2d<u32>;

var<private> brook_zero: u32;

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
fn row_sums(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var is_written: bool;
    var r: f32;
    var j: i32;
    let zero = brook_opaque(0.0f);
    let one = brook_opaque(1.0f);
    if (pixel.x < params.size_x) & (pixel.y < params.size_y) {
        r = zero;
        let row = i32(pixel.x);
        let t = textureLoad(starts, vec2u(u32(max(min(row, params.starts_last_x), 0)), 0u), 0);
        let j_2 = i32(t.x);
        let t_2 = textureLoad(starts, vec2u(u32(max(min(row + 1, params.starts_last_x), 0)), 0u), 0);
        let t_3 = i32(t_2.x);
        j = j_2;
        while j < t_3 {
            let t_4 = textureLoad(values, vec2u(u32(max(min(j, params.values_last_x), 0)), 0u), 0);
            r = fma(r, one, bitcast<f32>(t_4.x));
            j++;
        }
        colours.colour_0 = vec4u(bitcast<u32>(r), 0u, 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
