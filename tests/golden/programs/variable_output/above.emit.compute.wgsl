// The Brook kernel `above`, storing what it pushes. The counts must have become inclusive sums.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   kept_last_x: kept: its extent less 1 along .x
//   limit: the constant limit
// binding 1: a, row-major, 4 bytes an element
// binding 2: kept_counts, row-major, 4 bytes an element
// binding 3: kept, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    kept_last_x: i32,
    limit: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> kept_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> kept: array<f32>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn above(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let kept_next = select(kept_counts[max(t_2, 1u) - 1u], 0u, t_2 == 0u);
        let t_3 = min(kept_counts[t_2], u32(params.kept_last_x) + 1u);
        let kept_2 = a[t_2];
        if brook_opaque(params.limit) < kept_2 {
            if kept_next < t_3 {
                kept[kept_next] = kept_2;
            }
        }
    }
}
