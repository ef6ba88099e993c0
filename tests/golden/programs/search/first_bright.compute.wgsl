// The Brook kernel `first_bright`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   width: the constant width
//   image_last_x: image: its extent less 1 along .x
//   image_last_y: image: its extent less 1 along .y
//   image_stride_y: image: elements to a step along .y
// binding 1: image, row-major, 2 bytes an element
// binding 2: found, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    size_y: u32,
    width: i32,
    image_last_x: i32,
    image_last_y: i32,
    image_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> image: array<u32>;
@group(0) @binding(2) var<storage, read_write> found: array<i32>;

fn brook_divisor_u32(a: u32, b: u32) -> u32 {
    return select(b, u32(1), b == 0u);
}

fn brook_int_div_u32(a: u32, b: u32) -> u32 {
    return a / brook_divisor_u32(a, b);
}

@compute @workgroup_size(256)
fn first_bright(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    var found_2: i32;
    var returned: bool;
    var x: i32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = brook_int_div_u32(t_2 + params.first, params.size_x);
    let t_4 = t_3 - (params.size_y * brook_int_div_u32(t_3, params.size_y));
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        found_2 = 0;
        returned = false;
        let t_5 = params.image_stride_y * u32(max(min(i32(t_4), params.image_last_y), 0));
        x = 0;
        while x < params.width {
            let x_2 = x;
            let t_6 = (t_5 + u32(max(min(x_2, params.image_last_x), 0))) * 2u;
            let continued = i32((image[t_6 >> 2u] >> (((t_6 & 3u) << 3u) & 31u)) & 255u) < 128;
            if !continued {
                found_2 = x_2;
                returned = true;
                break;
            }
            x++;
        }
        let discarded = select(true, false, returned);
        let found_3 = found_2;
        if !discarded {
            found[t_2] = found_3;
        }
    }
}
