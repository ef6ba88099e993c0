// The Brook kernel `saxpy`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   a: the constant a
// binding 1: the bits of x, a texel an element, as R32UI
// binding 2: the bits of y, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    @size(16) a: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var x: texture_2d<u32>;
@group(0) @binding(2) var y: texture_2d<u32>;

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn saxpy(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    let r = fma(params.a, bitcast<f32>(textureLoad(x, vec2u(pixel.x, pixel.y), 0).x), bitcast<f32>(textureLoad(y, vec2u(pixel.x, pixel.y), 0).x));
    colours.colour_0 = vec4u(bitcast<u32>(r), 0u, 0u, 0u);
    return colours;
}
