// The Brook kernel `third`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 1: the bits of a, a texel an element, as RG32UI
// location 0: the bits of r, a texel an element, as RG32UI

enable wgpu_f64;

@group(0) @binding(1) var a: texture_2d<u32>;

var<private> brook_zero: u32;

// GLSL cannot get at the bits of a double. The choice hides a literal, and the factor a sign.
fn brook_opaque_f64(x: f64) -> f64 {
    return select(x, f64(brook_zero), brook_zero != 0u) * f64(i32(brook_zero) + 1);
}

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn third(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    let t = textureLoad(a, vec2u(pixel.x, pixel.y), 0);
    let minus_zero = brook_opaque_f64(-0.0lf);
    let r = fma(bitcast<f64>(u64(t.x) | (u64(t.y) << 32u)), 0.3333333333333333lf, minus_zero);
    colours.colour_0 = vec4u(u32(bitcast<u64>(r) >> 0u), u32(bitcast<u64>(r) >> 32u), 0u, 0u);
    return colours;
}
