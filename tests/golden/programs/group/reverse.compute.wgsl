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
    let t_5 = thread_id - ((thread_id / 64u) * 64u);
    let t_6 = t_5 + ((t - (t_3 * t_4)) * 64u);
    let t_7 = params.size_y - 1u;
    let t_8 = t_7 + 1u;
    let t_9 = brook_int_div_u32(t_4, t_8);
    let t_10 = t_4 - (t_8 * t_9);
    let t_11 = params.size_z - 1u;
    let t_12 = t_11 + 1u;
    let t_13 = brook_int_div_u32(t_9, t_12);
    let t_14 = t_9 - (t_12 * t_13);
    let t_15 = params.size_w - 1u;
    let t_16 = t_15 + 1u;
    let t_17 = brook_int_div_u32(t_13, t_16);
    let t_18 = t_13 - (t_16 * t_17);
    let t_19 = (((t_6 <= t_2) & (t_10 <= t_7)) & (t_14 <= t_11)) & (t_18 <= t_15);
    let t_20 = params.size_y * (min(t_11, t_14) + (params.size_z * min(t_15, t_18)));
    let t_21 = min(t_2, t_6) + (params.size_x * (min(t_7, t_10) + t_20));
    if t_17 == 0u {
        let t_22 = a[t_21];
        let place = i32(t_5);
        let t_23 = max(min(place, 63), 0);
        if t_19 {
            run[t_23] = t_22;
        }
        workgroupBarrier();
        let r_2 = run[max(min(63 - place, 63), 0)];
        if t_19 {
            r[t_21] = r_2;
        }
    }
}
