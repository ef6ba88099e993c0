// The Brook kernel `first_bright`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   width: the constant width
//   image_last_x: image: its extent less 1 along .x
//   image_last_y: image: its extent less 1 along .y
// binding 1: the bits of image, a texel an element, as R16UI
// location 0: the bits of found, a texel an element, as R32UI

struct Params {
    size_x: u32,
    size_y: u32,
    width: i32,
    image_last_x: i32,
    @size(16) image_last_y: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var image: texture_2d<u32>;

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn first_bright(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    var is_written: bool;
    var found: i32;
    var returned: bool;
    var x: i32;
    if (pixel.x < params.size_x) & (pixel.y < params.size_y) {
        found = 0;
        returned = false;
        let t = u32(max(min(i32(pixel.y), params.image_last_y), 0));
        x = 0;
        while x < params.width {
            let x_2 = x;
            let t_2 = textureLoad(image, vec2u(u32(max(min(x_2, params.image_last_x), 0)), t), 0);
            let continued = i32(t_2.x & 255u) < 128;
            if !continued {
                found = x_2;
                returned = true;
                break;
            }
            x++;
        }
        let discarded = select(true, false, returned);
        colours.colour_0 = vec4u(u32(found), 0u, 0u, 0u);
        is_written = !discarded;
    }
    if !is_written {
        discard;
    }
    return colours;
}
