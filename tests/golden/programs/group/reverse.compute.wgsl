// The Brook kernel `reverse`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for each group of the domain.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   size_z: the extent of the domain along .z
//   size_w: the extent of the domain along .w
// binding 1: a, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    size_x: u32,
    size_y: u32,
    size_z: u32,
    size_w: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read_write> r: array<f32>;
var<workgroup> run: array<f32, 64>;

fn brook_divisor_u32(a: u32, b: u32) -> u32 {
    return select(b, u32(1), b == 0u);
}

fn brook_int_div_u32(a: u32, b: u32) -> u32 {
    return a / brook_divisor_u32(a, b);
}

@compute @workgroup_size(64)
fn reverse(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = params.size_x - 1u;
    let t_3 = (t_2 / 64u) + 1u;
    let t_4 = brook_int_div_u32(t, t_3);
    let t_5 = thread_id / 64u;
    let t_6 = thread_id - (t_5 * 64u);
    let t_7 = t_6 + ((t - (t_3 * t_4)) * 64u);
    let t_8 = params.size_y - 1u;
    let t_9 = t_8 + 1u;
    let t_10 = brook_int_div_u32(t_4, t_9);
    let t_11 = t_5 - t_5;
    let t_12 = (t_4 - (t_9 * t_10)) + t_11;
    let t_13 = params.size_z - 1u;
    let t_14 = t_13 + 1u;
    let t_15 = brook_int_div_u32(t_10, t_14);
    let t_16 = t_11 + (t_10 - (t_14 * t_15));
    let t_17 = params.size_w - 1u;
    let t_18 = t_17 + 1u;
    let t_19 = brook_int_div_u32(t_15, t_18);
    let t_20 = t_11 + (t_15 - (t_18 * t_19));
    let t_21 = (((t_7 <= t_2) & (t_12 <= t_8)) & (t_16 <= t_13)) & (t_20 <= t_17);
    let t_22 = params.size_y * (min(t_13, t_16) + (params.size_z * min(t_17, t_20)));
    let t_23 = min(t_2, t_7) + (params.size_x * (min(t_8, t_12) + t_22));
    if t_19 == 0u {
        let t_24 = a[t_23];
        let place = i32(t_6);
        let t_25 = max(min(place, 63), 0);
        if t_21 {
            run[t_25] = t_24;
        }
        workgroupBarrier();
        let r_2 = run[max(min(63 - place, 63), 0)];
        if t_21 {
            r[t_23] = r_2;
        }
    }
}
