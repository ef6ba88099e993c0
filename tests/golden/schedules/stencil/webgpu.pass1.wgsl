struct Params {
    width_shift: u32,
    size_x: u32,
    wrap_x: u32,
    wrap_y: u32,
    tile_rows: u32,
    size_y: u32,
    g_last_x: i32,
    g_last_y: i32,
    g_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> g: array<f32>;
@group(0) @binding(2) var<storage, read_write> r: array<f32>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn smooth_2(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = 1u << (params.width_shift & 31u);
    let t_2 = (thread_id & (t - 1u)) + (t * (workgroup_id.x + (workgroup_id.z * params.wrap_x)));
    let t_3 = (workgroup_id.y + (workgroup_id.z * params.wrap_y)) * (256u >> (params.width_shift & 31u));
    let t_4 = (thread_id >> (params.width_shift & 31u)) + t_3;
    let t_5 = min(t_4 * 8u, params.size_y - 8u);
    let t_6 = t_2 + (params.size_x * t_5);
    let at_y = i32(t_5);
    let t_7 = params.size_x + t_6;
    let at_y_2 = at_y + 1;
    let t_8 = t_6 + (params.size_x * 2u);
    let at_y_3 = at_y + 2;
    let t_9 = t_6 + (params.size_x * 3u);
    let at_y_4 = at_y + 3;
    let t_10 = t_6 + (params.size_x * 4u);
    let at_y_5 = at_y + 4;
    let t_11 = t_6 + (params.size_x * 5u);
    let at_y_6 = at_y + 5;
    let t_12 = t_6 + (params.size_x * 6u);
    let at_y_7 = at_y + 6;
    let t_13 = t_6 + (params.size_x * 7u);
    let at_y_8 = at_y + 7;
    let one = brook_opaque(1.0f);
    if (t_2 < params.size_x) & (t_4 < params.tile_rows) {
        let at_x = i32(t_2);
        let t_14 = u32(max(min(at_x, params.g_last_x), 0));
        let t_15 = u32(max(min(at_y + (-1), params.g_last_y), 0)) * params.g_stride_y;
        let t_16 = t_14 + (params.g_stride_y * u32(max(min(at_y, params.g_last_y), 0)));
        let t_17 = g[t_16];
        let t_18 = t_14 + (params.g_stride_y * u32(max(min(at_y_2, params.g_last_y), 0)));
        let t_19 = g[t_18];
        let t_20 = t_14 + (params.g_stride_y * u32(max(min(at_y_3, params.g_last_y), 0)));
        let t_21 = g[t_20];
        let t_22 = t_14 + (params.g_stride_y * u32(max(min(at_y_4, params.g_last_y), 0)));
        let t_23 = g[t_22];
        let t_24 = t_14 + (params.g_stride_y * u32(max(min(at_y_5, params.g_last_y), 0)));
        let t_25 = g[t_24];
        let t_26 = t_14 + (params.g_stride_y * u32(max(min(at_y_6, params.g_last_y), 0)));
        let t_27 = g[t_26];
        let t_28 = t_14 + (params.g_stride_y * u32(max(min(at_y_7, params.g_last_y), 0)));
        let t_29 = g[t_28];
        let t_30 = t_14 + (params.g_stride_y * u32(max(min(at_y_8, params.g_last_y), 0)));
        let t_31 = g[t_30];
        let t_32 = t_14 + (params.g_stride_y * u32(max(min(at_y + 8, params.g_last_y), 0)));
        let r_2 = fma(fma(g[t_14 + t_15], one, t_17), one, t_19);
        let r_3 = fma(fma(t_17, one, t_19), one, t_21);
        let r_4 = fma(fma(t_19, one, t_21), one, t_23);
        let r_5 = fma(fma(t_21, one, t_23), one, t_25);
        let r_6 = fma(fma(t_23, one, t_25), one, t_27);
        let r_7 = fma(fma(t_25, one, t_27), one, t_29);
        let r_8 = fma(fma(t_27, one, t_29), one, t_31);
        let r_9 = fma(fma(t_29, one, t_31), one, g[t_32]);
        r[t_6] = r_2;
        r[t_7] = r_3;
        r[t_8] = r_4;
        r[t_9] = r_5;
        r[t_10] = r_6;
        r[t_11] = r_7;
        r[t_12] = r_8;
        r[t_13] = r_9;
    }
}
