// The Brook kernel `blur`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   g_last_x: g: its extent less 1 along .x
//   g_last_y: g: its extent less 1 along .y
// binding 1: the bits of g, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    g_last_x: i32,
    @size(12) g_last_y: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var g: texture_2d<u32>;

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
fn blur(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    let t = i32(pixel.x);
    let t_2 = u32(max(min(i32(pixel.y), params.g_last_y), 0));
    let t_3 = textureLoad(g, vec2u(u32(max(min(t + (-1), params.g_last_x), 0)), t_2), 0);
    let zero = brook_opaque(0.0f);
    let one = brook_opaque(1.0f);
    let r = fma(bitcast<f32>(t_3.x), one, zero);
    let t_4 = textureLoad(g, vec2u(u32(max(min(t, params.g_last_x), 0)), t_2), 0);
    let r_2 = fma(r, one, bitcast<f32>(t_4.x));
    let t_5 = textureLoad(g, vec2u(u32(max(min(t + 1, params.g_last_x), 0)), t_2), 0);
    let r_3 = fma(r_2, one, bitcast<f32>(t_5.x));
    colours.colour_0 = vec4u(bitcast<u32>(r_3), 0u, 0u, 0u);
    return colours;
}
