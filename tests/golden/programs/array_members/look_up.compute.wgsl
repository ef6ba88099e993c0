// The Brook kernel `look_up`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   all_last_x: all: its extent less 1 along .x
// binding 1: own, row-major, 24 bytes an element
// binding 2: own, row-major, 24 bytes an element
// binding 3: all, row-major, 24 bytes an element
// binding 4: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    all_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> own: array<u32>;
@group(0) @binding(2) var<storage, read> own_2: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read> all_2: array<u32>;
@group(0) @binding(4) var<storage, read_write> r: array<i32>;

fn brook_divisor_u32(a: u32, b: u32) -> u32 {
    return select(b, u32(1), b == 0u);
}

fn brook_int_div_u32(a: u32, b: u32) -> u32 {
    return a / brook_divisor_u32(a, b);
}

@compute @workgroup_size(256)
fn look_up(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = t_3 - (params.size_x * brook_int_div_u32(t_3, params.size_x));
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_5 = i32(own_2[t_2 * 3u].x);
        let t_6 = ((u32(max(min(t_5, 9), 0)) * 2u) + 4u) + (t_2 * 24u);
        let item = i32((own[t_6 >> 2u] >> (((t_6 & 3u) << 3u) & 31u)) << 16u) >> 16u;
        let t_7 = ((u32(max(min(i32(t_4), 9), 0)) * 2u) + 4u) + (u32(max(min(t_5, params.all_last_x), 0)) * 24u);
        let item_2 = i32((all_2[t_7 >> 2u] >> (((t_7 & 3u) << 3u) & 31u)) << 16u) >> 16u;
        let r_2 = item + item_2;
        r[t_2] = r_2;
    }
}
