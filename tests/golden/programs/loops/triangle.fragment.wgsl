// The Brook kernel `triangle`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
// binding 1: the bits of n, a texel an element, as R32UI
// location 0: the bits of r, a texel an element, as R32UI

struct Params {
    size_x: u32,
    @size(12) size_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var n: texture_2d<u32>;

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn triangle(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    var is_written: bool;
    var r: i32;
    var i: i32;
    if (pixel.x < params.size_x) & (pixel.y < params.size_y) {
        let t = i32(textureLoad(n, vec2u(pixel.x, pixel.y), 0).x);
        r = 0;
        if t == 2147483647 {
            loop {
                if false { break; }
            }
        }
        let t_2 = t + 1;
        i = 1;
        while i < t_2 {
            r = i + r;
            i++;
        }
        colours.colour_0 = vec4u(u32(r), 0u, 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
