// The Brook kernel `trace`, storing what it pushes. The counts must have become inclusive sums.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   messages_width: messages: the width of its texture
//   count: how many elements this pass makes
//   size_x: the extent of the domain along .x
//   messages_counts_last_x: messages_counts: its extent less 1 along .x
//   search_steps: log2 of the number of counts, rounded up
//   messages_counts_width: messages_counts: the width of its texture
// binding 1: the bits of a, a texel an element, as R32UI
// binding 2: the bits of messages_counts, a texel an element, as R32UI
// location 0: the bits of messages, a texel an element, as R32UI

struct Params {
    messages_width: u32,
    count: u32,
    size_x: u32,
    messages_counts_last_x: i32,
    search_steps: u32,
    @size(12) messages_counts_width: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var a: texture_2d<u32>;
@group(0) @binding(2) var messages_counts: texture_2d<u32>;

fn brook_divisor_u32(a: u32, b: u32) -> u32 {
    return select(b, u32(1), b == 0u);
}

fn brook_int_div_u32(a: u32, b: u32) -> u32 {
    return a / brook_divisor_u32(a, b);
}

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn trace(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    var is_written: bool;
    var low: u32;
    var high: u32;
    var step_2: u32;
    var messages_next: u32;
    var messages: u32;
    let t = pixel.x + (pixel.y * params.messages_width);
    if t < params.count {
        let high_2 = u32(params.messages_counts_last_x);
        low = 0u;
        high = high_2;
        step_2 = 0u;
        while step_2 < params.search_steps {
            let t_2 = low + ((high - low) >> 1u);
            let t_3 = brook_int_div_u32(t_2, params.messages_counts_width);
            let t_4 = textureLoad(messages_counts, vec2u(t_2 - (params.messages_counts_width * t_3), t_3), 0);
            let t_5 = t_4.x <= t;
            let high_3 = select(t_2, high, t_5);
            low = select(low, t_2 + 1u, t_5);
            high = high_3;
            step_2++;
        }
        let low_2 = low;
        let t_6 = max(low_2, 1u) - 1u;
        let t_7 = brook_int_div_u32(t_6, params.messages_counts_width);
        let t_8 = textureLoad(messages_counts, vec2u(t_6 - (params.messages_counts_width * t_7), t_7), 0);
        let messages_next_2 = select(t_8.x, 0u, low_2 == 0u);
        messages_next = messages_next_2;
        let t_9 = brook_int_div_u32(low_2, params.size_x);
        let messages_2 = textureLoad(a, vec2u(low_2 - (params.size_x * t_9), t_9), 0).x;
        if i32(messages_2) == 0 {
            let t_10 = t == messages_next_2;
            messages_next = messages_next_2 + 1u;
            if t_10 {
                messages = 0u;
            }
        }
        let messages_next_3 = messages_next;
        let t_11 = t == messages_next_3;
        let messages_next_4 = messages_next_3 + 1u;
        messages_next = messages_next_4;
        if t_11 {
            messages = 1u;
        }
        let t_12 = t == messages_next_4;
        messages_next = messages_next_3 + 2u;
        if t_12 {
            messages = messages_2;
        }
        colours.colour_0 = vec4u(messages, 0u, 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
