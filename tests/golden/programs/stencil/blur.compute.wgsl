// The Brook kernel `blur`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   g_last_x: g: its extent less 1 along .x
//   g_last_y: g: its extent less 1 along .y
//   g_stride_y: g: elements to a step along .y
// binding 1: g, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    size_y: u32,
    g_last_x: i32,
    g_last_y: i32,
    g_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> g: array<f32>;
@group(0) @binding(2) var<storage, read_write> r: array<f32>;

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

@compute @workgroup_size(256)
fn blur(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = brook_int_div_u32(t_3, params.size_x);
    let t_5 = t_3 - (params.size_x * t_4);
    let t_6 = t_4 - (params.size_y * brook_int_div_u32(t_4, params.size_y));
    let zero = brook_opaque(0.0f);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_7 = i32(t_5);
        let t_8 = u32(max(min(i32(t_6), params.g_last_y), 0)) * params.g_stride_y;
        let r_2 = fma(g[u32(max(min(t_7 + (-1), params.g_last_x), 0)) + t_8], one, zero);
        let r_3 = fma(r_2, one, g[t_8 + u32(max(min(t_7, params.g_last_x), 0))]);
        let r_4 = fma(r_3, one, g[t_8 + u32(max(min(t_7 + 1, params.g_last_x), 0))]);
        r[t_2] = r_4;
    }
}
