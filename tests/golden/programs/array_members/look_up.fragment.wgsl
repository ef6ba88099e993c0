// The Brook kernel `look_up`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   all_last_x: all: its extent less 1 along .x
// binding 1: the bits of own, a texel an element, as an array of 2 RGBA32UI layers
// binding 2: the bits of all, a texel an element, as an array of 2 RGBA32UI layers
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    @size(16) all_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var own: texture_2d_array<u32>;
@group(0) @binding(2) var all_2: texture_2d_array<u32>;

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn look_up(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    let t = i32(textureLoad(own, vec2u(pixel.x, pixel.y), 0u, 0).x);
    let t_2 = (u32(max(min(t, 9), 0)) * 2u) + 4u;
    let t_3 = t_2 >> 2u;
    let t_4 = textureLoad(own, vec2u(pixel.x, pixel.y), t_3 >> 2u, 0);
    let t_5 = i32(t_3 & 3u);
    let t_6 = select(select(select(t_4.x, t_4.y, 1 <= t_5), t_4.z, 2 <= t_5), t_4.w, 3 <= t_5);
    let item = i32((t_6 >> (((t_2 & 3u) << 3u) & 31u)) << 16u) >> 16u;
    let t_7 = (u32(max(min(i32(pixel.x), 9), 0)) * 2u) + 4u;
    let t_8 = t_7 >> 2u;
    let t_9 = textureLoad(all_2, vec2u(u32(max(min(t, params.all_last_x), 0)), 0u), t_8 >> 2u, 0);
    let t_10 = i32(t_8 & 3u);
    let t_11 = select(select(select(t_9.x, t_9.y, 1 <= t_10), t_9.z, 2 <= t_10), t_9.w, 3 <= t_10);
    let item_2 = i32((t_11 >> (((t_7 & 3u) << 3u) & 31u)) << 16u) >> 16u;
    let r = item + item_2;
    colours.colour_0 = vec4u(u32(r), 0u, 0u, 0u);
    return colours;
}
