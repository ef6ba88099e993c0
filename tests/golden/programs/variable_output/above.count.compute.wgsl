// The Brook kernel `above`, counting what each element pushes.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   limit: the constant limit
// binding 1: a, row-major, 4 bytes an element
// binding 2: kept_counts, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    limit: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read_write> kept_counts: array<u32>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn above(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var kept_next: u32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let kept = a[t_2];
        if brook_opaque(params.limit) < kept {
            kept_next = 1u;
        }
        kept_counts[t_2] = kept_next;
    }
}
