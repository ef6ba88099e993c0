// The Brook kernel `above`, storing what it pushes. The counts must have become inclusive sums.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   kept_width: kept: the width of its texture
//   count: how many elements this pass makes
//   size_x: the extent of the domain along .x
//   kept_counts_last_x: kept_counts: its extent less 1 along .x
//   search_steps: log2 of the number of counts, rounded up
//   kept_counts_width: kept_counts: the width of its texture
//   limit: the constant limit
// binding 1: the bits of a, a texel an element, as R32UI
// binding 2: the bits of kept_counts, a texel an element, as R32UI
// location 0: the bits of kept, a texel an element, as R32UI

struct Params {
    kept_width: u32,
    count: u32,
    size_x: u32,
    kept_counts_last_x: i32,
    search_steps: u32,
    kept_counts_width: u32,
    @size(8) limit: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var a: texture_2d<u32>;
@group(0) @binding(2) var kept_counts: texture_2d<u32>;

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
fn above(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var is_written: bool;
    var low: u32;
    var high: u32;
    var step_2: u32;
    var kept: f32;
    let t = pixel.x + (pixel.y * params.kept_width);
    if t < params.count {
        let high_2 = u32(params.kept_counts_last_x);
        low = 0u;
        high = high_2;
        step_2 = 0u;
        while step_2 < params.search_steps {
            let t_2 = low + ((high - low) >> 1u);
            let t_3 = brook_int_div_u32(t_2, params.kept_counts_width);
            let t_4 = textureLoad(kept_counts, vec2u(t_2 - (params.kept_counts_width * t_3), t_3), 0);
            let t_5 = t_4.x <= t;
            let high_3 = select(t_2, high, t_5);
            low = select(low, t_2 + 1u, t_5);
            high = high_3;
            step_2++;
        }
        let t_6 = max(low, 1u) - 1u;
        let t_7 = brook_int_div_u32(t_6, params.kept_counts_width);
        let t_8 = textureLoad(kept_counts, vec2u(t_6 - (params.kept_counts_width * t_7), t_7), 0);
        let kept_next = select(t_8.x, 0u, low == 0u);
        let t_9 = brook_int_div_u32(low, params.size_x);
        let kept_2 = bitcast<f32>(textureLoad(a, vec2u(low - (params.size_x * t_9), t_9), 0).x);
        if brook_opaque(params.limit) < kept_2 {
            if t == kept_next {
                kept = kept_2;
            }
        }
        colours.colour_0 = vec4u(bitcast<u32>(kept), 0u, 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
