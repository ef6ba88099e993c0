// The Brook kernel `third`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// binding 1: a, row-major, 8 bytes an element
// binding 2: r, row-major, 8 bytes an element

enable wgpu_f64;

struct Params {
    wrap_x: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read_write> r: array<vec2<u32>>;

var<private> brook_zero: u32;

// GLSL cannot get at the bits of a double. The choice hides a literal, and the factor a sign.
fn brook_opaque_f64(x: f64) -> f64 {
    return select(x, f64(brook_zero), brook_zero != 0u) * f64(i32(brook_zero) + 1);
}

@compute @workgroup_size(256)
fn third(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let minus_zero = brook_opaque_f64(-0.0lf);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = a[t_2];
        let r_2 = fma(bitcast<f64>(u64(t_3.x) | (u64(t_3.y) << 32u)), 0.3333333333333333lf, minus_zero);
        r[t_2] = vec2<u32>(u32(bitcast<u64>(r_2) >> 0u), u32(bitcast<u64>(r_2) >> 32u));
    }
}
