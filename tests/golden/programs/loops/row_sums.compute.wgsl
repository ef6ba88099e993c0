// The Brook kernel `row_sums`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   starts_last_x: starts: its extent less 1 along .x
//   values_last_x: values: its extent less 1 along .x
// binding 1: starts, row-major, 4 bytes an element
// binding 2: values, row-major, 4 bytes an element
// binding 3: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    starts_last_x: i32,
    values_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> starts: array<i32>;
@group(0) @binding(2) var<storage, read> values: array<f32>;
@group(0) @binding(3) var<storage, read_write> r: array<f32>;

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
fn row_sums(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var r_2: f32;
    var j: i32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = t_3 - (params.size_x * brook_int_div_u32(t_3, params.size_x));
    let zero = brook_opaque(0.0f);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        r_2 = zero;
        let row = i32(t_4);
        let j_2 = starts[u32(max(min(row, params.starts_last_x), 0))];
        let t_5 = starts[u32(max(min(row + 1, params.starts_last_x), 0))];
        j = j_2;
        while j < t_5 {
            r_2 = fma(r_2, one, values[u32(max(min(j, params.values_last_x), 0))]);
            j++;
        }
        r[t_2] = r_2;
    }
}
