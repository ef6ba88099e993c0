// The Brook kernel `above`, counting what each element pushes.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   limit: the constant limit
// binding 1: the bits of a, a texel an element, as R32UI
// location 0: the bits of kept_counts, a texel an element, as R32UI

struct Params {
    @size(16) limit: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var a: texture_2d<u32>;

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
fn above(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var kept_next: u32;
    let kept = bitcast<f32>(textureLoad(a, vec2u(pixel.x, pixel.y), 0).x);
    if brook_opaque(params.limit) < kept {
        kept_next = 1u;
    }
    colours.colour_0 = vec4u(kept_next, 0u, 0u, 0u);
    return colours;
}
