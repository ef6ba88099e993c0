struct Params {
    width_shift: u32,
    wrap_x: u32,
    count: u32,
    size_x: u32,
    block: u32,
    chunk: u32,
    chunks: u32,
    x_stride_y: u32,
    y_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read> y: array<vec4<f32>>;
@group(0) @binding(3) var<storage, read_write> total: array<f32>;
var<workgroup> totals: array<f32, 256>;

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
fn sum(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var total_2: f32;
    var batch: u32;
    var rest: u32;
    var level: u32;
    let t = 1u << (params.width_shift & 31u);
    let t_2 = t - 1u;
    let t_3 = thread_id & t_2;
    let t_4 = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_5 = 256u >> (params.width_shift & 31u);
    let t_6 = (thread_id >> (params.width_shift & 31u)) + (t_4 * t_5);
    let t_7 = (t_4 <= brook_int_div_u32(params.count, t_5)) & (t_6 < params.count);
    let t_8 = brook_int_div_u32(t_6, params.size_x);
    let t_9 = t_6 - (params.size_x * t_8);
    let t_10 = brook_int_div_u32(t_9, params.chunks);
    let t_11 = params.chunk * (t_9 - (params.chunks * t_10));
    let t_12 = select(0u, min(params.chunk, params.block - t_11) / 4u, t_7);
    let t_13 = brook_int_div_u32(t_2 + (t_12 - min(t_3, t_12)), t);
    let t_14 = min(t, t_12);
    let t_15 = (t_11 + (params.block * t_10)) + (t_3 * 4u);
    let t_16 = t * 4u;
    let t_17 = t_13 / 8u;
    let t_18 = t_8 * params.x_stride_y;
    let t_19 = t_8 * params.y_stride_y;
    let minus_zero = brook_opaque(-0.0f);
    let one = brook_opaque(1.0f);
    batch = 0u;
    while batch < t_17 {
        let t_20 = batch * 8u;
        let t_21 = t_15 + (t_16 * t_20);
        let t_22 = x[(t_18 + t_21) >> 2u];
        let t_23 = y[(t_19 + t_21) >> 2u];
        let r = fma(t_22.x, t_23.x, minus_zero);
        let r_2 = fma(t_22.y, t_23.y, minus_zero);
        let r_3 = fma(t_22.z, t_23.z, minus_zero);
        let r_4 = fma(t_22.w, t_23.w, minus_zero);
        let t_24 = t_15 + (t_16 * (t_20 + 1u));
        let t_25 = x[(t_18 + t_24) >> 2u];
        let t_26 = y[(t_19 + t_24) >> 2u];
        let r_5 = fma(t_25.x, t_26.x, minus_zero);
        let r_6 = fma(t_25.y, t_26.y, minus_zero);
        let r_7 = fma(t_25.z, t_26.z, minus_zero);
        let r_8 = fma(t_25.w, t_26.w, minus_zero);
        let t_27 = t_15 + (t_16 * (t_20 + 2u));
        let t_28 = x[(t_18 + t_27) >> 2u];
        let t_29 = y[(t_19 + t_27) >> 2u];
        let r_9 = fma(t_28.x, t_29.x, minus_zero);
        let r_10 = fma(t_28.y, t_29.y, minus_zero);
        let r_11 = fma(t_28.z, t_29.z, minus_zero);
        let r_12 = fma(t_28.w, t_29.w, minus_zero);
        let t_30 = t_15 + (t_16 * (t_20 + 3u));
        let t_31 = x[(t_18 + t_30) >> 2u];
        let t_32 = y[(t_19 + t_30) >> 2u];
        let r_13 = fma(t_31.x, t_32.x, minus_zero);
        let r_14 = fma(t_31.y, t_32.y, minus_zero);
        let r_15 = fma(t_31.z, t_32.z, minus_zero);
        let r_16 = fma(t_31.w, t_32.w, minus_zero);
        let t_33 = t_15 + (t_16 * (t_20 + 4u));
        let t_34 = x[(t_18 + t_33) >> 2u];
        let t_35 = y[(t_19 + t_33) >> 2u];
        let r_17 = fma(t_34.x, t_35.x, minus_zero);
        let r_18 = fma(t_34.y, t_35.y, minus_zero);
        let r_19 = fma(t_34.z, t_35.z, minus_zero);
        let r_20 = fma(t_34.w, t_35.w, minus_zero);
        let t_36 = t_15 + (t_16 * (t_20 + 5u));
        let t_37 = x[(t_18 + t_36) >> 2u];
        let t_38 = y[(t_19 + t_36) >> 2u];
        let r_21 = fma(t_37.x, t_38.x, minus_zero);
        let r_22 = fma(t_37.y, t_38.y, minus_zero);
        let r_23 = fma(t_37.z, t_38.z, minus_zero);
        let r_24 = fma(t_37.w, t_38.w, minus_zero);
        let t_39 = t_15 + (t_16 * (t_20 + 6u));
        let t_40 = x[(t_18 + t_39) >> 2u];
        let t_41 = y[(t_19 + t_39) >> 2u];
        let r_25 = fma(t_40.x, t_41.x, minus_zero);
        let r_26 = fma(t_40.y, t_41.y, minus_zero);
        let r_27 = fma(t_40.z, t_41.z, minus_zero);
        let r_28 = fma(t_40.w, t_41.w, minus_zero);
        let t_42 = t_15 + (t_16 * (t_20 + 7u));
        let t_43 = x[(t_18 + t_42) >> 2u];
        let t_44 = y[(t_19 + t_42) >> 2u];
        let r_29 = fma(t_43.x, t_44.x, minus_zero);
        let r_30 = fma(t_43.y, t_44.y, minus_zero);
        let r_31 = fma(t_43.z, t_44.z, minus_zero);
        let r_32 = fma(t_43.w, t_44.w, minus_zero);
        if t_20 == 0u {
            total_2 = r;
        } else {
            let total_3 = fma(total_2, one, r);
            total_2 = total_3;
        }
        let total_4 = fma(total_2, one, r_2);
        total_2 = total_4;
        let total_5 = fma(total_4, one, r_3);
        total_2 = total_5;
        let total_6 = fma(total_5, one, r_4);
        total_2 = total_6;
        let total_7 = fma(total_6, one, r_5);
        total_2 = total_7;
        let total_8 = fma(total_7, one, r_6);
        total_2 = total_8;
        let total_9 = fma(total_8, one, r_7);
        total_2 = total_9;
        let total_10 = fma(total_9, one, r_8);
        total_2 = total_10;
        let total_11 = fma(total_10, one, r_9);
        total_2 = total_11;
        let total_12 = fma(total_11, one, r_10);
        total_2 = total_12;
        let total_13 = fma(total_12, one, r_11);
        total_2 = total_13;
        let total_14 = fma(total_13, one, r_12);
        total_2 = total_14;
        let total_15 = fma(total_14, one, r_13);
        total_2 = total_15;
        let total_16 = fma(total_15, one, r_14);
        total_2 = total_16;
        let total_17 = fma(total_16, one, r_15);
        total_2 = total_17;
        let total_18 = fma(total_17, one, r_16);
        total_2 = total_18;
        let total_19 = fma(total_18, one, r_17);
        total_2 = total_19;
        let total_20 = fma(total_19, one, r_18);
        total_2 = total_20;
        let total_21 = fma(total_20, one, r_19);
        total_2 = total_21;
        let total_22 = fma(total_21, one, r_20);
        total_2 = total_22;
        let total_23 = fma(total_22, one, r_21);
        total_2 = total_23;
        let total_24 = fma(total_23, one, r_22);
        total_2 = total_24;
        let total_25 = fma(total_24, one, r_23);
        total_2 = total_25;
        let total_26 = fma(total_25, one, r_24);
        total_2 = total_26;
        let total_27 = fma(total_26, one, r_25);
        total_2 = total_27;
        let total_28 = fma(total_27, one, r_26);
        total_2 = total_28;
        let total_29 = fma(total_28, one, r_27);
        total_2 = total_29;
        let total_30 = fma(total_29, one, r_28);
        total_2 = total_30;
        let total_31 = fma(total_30, one, r_29);
        total_2 = total_31;
        let total_32 = fma(total_31, one, r_30);
        total_2 = total_32;
        let total_33 = fma(total_32, one, r_31);
        total_2 = total_33;
        let total_34 = fma(total_33, one, r_32);
        total_2 = total_34;
        batch++;
    }
    let t_45 = t_17 * 8u;
    rest = t_45;
    while rest < t_13 {
        let t_46 = t_15 + (t_16 * rest);
        let t_47 = x[(t_18 + t_46) >> 2u];
        let t_48 = y[(t_19 + t_46) >> 2u];
        let r_33 = fma(t_47.x, t_48.x, minus_zero);
        let r_34 = fma(t_47.y, t_48.y, minus_zero);
        let r_35 = fma(t_47.z, t_48.z, minus_zero);
        let r_36 = fma(t_47.w, t_48.w, minus_zero);
        if rest == 0u {
            total_2 = r_33;
        } else {
            let total_35 = fma(total_2, one, r_33);
            total_2 = total_35;
        }
        let total_36 = fma(total_2, one, r_34);
        total_2 = total_36;
        let total_37 = fma(total_36, one, r_35);
        total_2 = total_37;
        let total_38 = fma(total_37, one, r_36);
        total_2 = total_38;
        rest++;
    }
    let t_49 = i32(thread_id);
    totals[t_49] = total_2;
    level = 0u;
    while level < params.width_shift {
        let level_2 = level;
        workgroupBarrier();
        let t_50 = 1u << (level_2 & 31u);
        let t_51 = ((t_3 & ((2u << (level_2 & 31u)) - 1u)) == 0u) & ((t_3 + t_50) < t_14);
        if t_51 {
            let total_39 = fma(total_2, one, brook_opaque(totals[i32(thread_id + t_50)]));
            total_2 = total_39;
            totals[t_49] = total_39;
        }
        level++;
    }
    if t_7 & (t_3 == 0u) {
        total[t_6] = total_2;
    }
}
