// The Brook kernel `shade`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 1: the bits of at, a texel an element, as RG32UI
// location 0: the bits of height, a texel an element, as R32UI
// location 1: the bits of grey, a texel an element, as R8UI

@group(0) @binding(1) var at: texture_2d<u32>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

// Drivers assume that floats are finite, so this looks at the bits.
fn brook_is_nan(x: f32) -> bool {
    return (bitcast<u32>(x) & ~0x80000000u) > 0x7f800000u;
}

fn brook_to_uint(x: f32) -> u32 {
    let inside = u32(max(x, 0.0));
    return select(select(inside, 4294967295u, x >= 4294967296.0), 0u, brook_is_nan(x));
}

struct Colours {
    @location(0) colour_0: vec4u,
    @location(1) colour_1: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn shade(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    let t = textureLoad(at, vec2u(pixel.x, pixel.y), 0);
    let minus_zero = brook_opaque(-0.0f);
    let height = fma(bitcast<f32>(t.x), bitcast<f32>(t.y), minus_zero);
    colours.colour_0 = vec4u(bitcast<u32>(height), 0u, 0u, 0u);
    let literal = brook_opaque(0.5f);
    let one = brook_opaque(1.0f);
    let t_2 = brook_to_uint(fma(fma(height, 255.0f, minus_zero), one, literal));
    colours.colour_1 = vec4u(min(t_2, 255u), 0u, 0u, 0u);
    return colours;
}
