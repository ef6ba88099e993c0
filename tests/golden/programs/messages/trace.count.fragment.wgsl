// The Brook kernel `trace`, counting what each element pushes.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 1: the bits of a, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI
// location 1: the bits of messages_counts, a texel an element, as R32UI

@group(0) @binding(1) var a: texture_2d<u32>;

fn brook_divisor_i32(a: i32, b: i32) -> i32 {
    return select(b, i32(1), (b == 0) | ((b == -1) & (a == i32(-2147483648))));
}

fn brook_int_div_i32(a: i32, b: i32) -> i32 {
    return a / brook_divisor_i32(a, b);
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
fn trace(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    var messages_next: u32;
    let t = i32(textureLoad(a, vec2u(pixel.x, pixel.y), 0).x);
    if t == 0 {
        messages_next = 1u;
    }
    let messages_next_2 = messages_next;
    messages_next = messages_next_2 + 1u;
    let messages_next_3 = messages_next_2 + 2u;
    messages_next = messages_next_3;
    let r = brook_int_div_i32(100, t);
    colours.colour_0 = vec4u(u32(r), 0u, 0u, 0u);
    colours.colour_1 = vec4u(messages_next_3, 0u, 0u, 0u);
    return colours;
}
