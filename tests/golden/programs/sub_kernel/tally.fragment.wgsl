// The Brook kernel `tally`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 1: the bits of a, a texel an element, as R32UI
// binding 2: the bits of tap, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI

@group(0) @binding(1) var a: texture_2d<u32>;
@group(0) @binding(2) var tap: texture_2d<u32>;
var<private> WEIGHTS = array<f32, 3>(0.25f, 0.5f, 0.25f);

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
fn tally(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var bins: array<f32, 2>;
    let value = bitcast<f32>(textureLoad(a, vec2u(pixel.x, pixel.y), 0).x);
    let tap_2 = i32(textureLoad(tap, vec2u(pixel.x, pixel.y), 0).x);
    bins = array<f32, 2>();
    let minus_zero = brook_opaque(-0.0f);
    let weigh = fma(value, brook_opaque(WEIGHTS[max(min(tap_2, 2), 0)]), minus_zero);
    bins[tap_2 & 1] = weigh;
    let one = brook_opaque(1.0f);
    let r = fma(brook_opaque(bins[0]), one, -brook_opaque(bins[1]));
    colours.colour_0 = vec4u(bitcast<u32>(r), 0u, 0u, 0u);
    return colours;
}
