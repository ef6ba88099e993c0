struct Params {
    wrap_x: u32,
    count: u32,
    a: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read> y: array<vec4<f32>>;
@group(0) @binding(3) var<storage, read_write> r: array<vec4<f32>>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn add(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = (thread_id + (t * 256u)) * 4u;
    let minus_zero = brook_opaque(-0.0f);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 1024u)) & (t_2 < params.count) {
        let t_3 = t_2 >> 2u;
        let t_4 = x[t_3];
        let r_2 = fma(params.a, t_4.x, minus_zero);
        let r_3 = fma(params.a, t_4.y, minus_zero);
        let r_4 = fma(params.a, t_4.z, minus_zero);
        let r_5 = fma(params.a, t_4.w, minus_zero);
        let t_5 = y[t_3];
        let r_6 = fma(r_2, one, t_5.x);
        let r_7 = fma(r_3, one, t_5.y);
        let r_8 = fma(r_4, one, t_5.z);
        let r_9 = fma(r_5, one, t_5.w);
        r[t_3] = vec4<f32>(r_6, r_7, r_8, r_9);
    }
}
