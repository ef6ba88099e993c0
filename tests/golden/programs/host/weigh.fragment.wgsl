// The Brook kernel `weigh`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   factor: the constant factor
// binding 1: the bits of p, a texel an element, as RGBA32UI
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    @size(16) factor: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var p: texture_2d<u32>;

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
fn weigh(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    let minus_zero = brook_opaque(-0.0f);
    let r = fma(params.factor, bitcast<f32>(textureLoad(p, vec2u(pixel.x, pixel.y), 0).z), minus_zero);
    colours.colour_0 = vec4u(bitcast<u32>(r), 0u, 0u, 0u);
    return colours;
}
