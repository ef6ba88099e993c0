// The Brook kernel `tally`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// binding 1: a, row-major, 4 bytes an element
// binding 2: tap, row-major, 4 bytes an element
// binding 3: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> tap: array<i32>;
@group(0) @binding(3) var<storage, read_write> r: array<f32>;
var<private> WEIGHTS = array<f32, 3>(0.25f, 0.5f, 0.25f);

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn tally(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var bins: array<f32, 2>;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let minus_zero = brook_opaque(-0.0f);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let value = a[t_2];
        let tap_2 = tap[t_2];
        bins = array<f32, 2>();
        let weigh = fma(value, brook_opaque(WEIGHTS[max(min(tap_2, 2), 0)]), minus_zero);
        bins[tap_2 & 1] = weigh;
        let r_2 = fma(brook_opaque(bins[0]), one, -brook_opaque(bins[1]));
        r[t_2] = r_2;
    }
}
