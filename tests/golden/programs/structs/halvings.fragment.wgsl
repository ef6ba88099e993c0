// The Brook kernel `halvings`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   limits_last_x: limits: its extent less 1 along .x
// binding 1: the bits of self, a texel an element, as RGBA32UI
// binding 2: the bits of limits, a texel an element, as R32UI
// location 0: the bits of steps, a texel an element, as R32UI

struct Params {
    size_x: u32,
    size_y: u32,
    @size(8) limits_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var self_2: texture_2d<u32>;
@group(0) @binding(2) var limits: texture_2d<u32>;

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
fn halvings(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var is_written: bool;
    var steps: i32;
    var size: f32;
    let minus_zero = brook_opaque(-0.0f);
    if (pixel.x < params.size_x) & (pixel.y < params.size_y) {
        let t = textureLoad(self_2, vec2u(pixel.x, pixel.y), 0);
        let t_2 = i32(t.x & 255u);
        let size_2 = bitcast<f32>(t.y);
        steps = 0;
        size = size_2;
        let t_3 = textureLoad(limits, vec2u(u32(max(min(t_2, params.limits_last_x), 0)), 0u), 0);
        let t_4 = bitcast<f32>(t_3.x);
        loop {
            let size_3 = size;
            if !(brook_opaque(t_4) < size_3) {
                break;
            }
            steps = steps + 1;
            size = fma(size_3, 0.5f, minus_zero);
        }
        colours.colour_0 = vec4u(u32(steps), 0u, 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
