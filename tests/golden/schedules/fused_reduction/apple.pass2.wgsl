struct Params {
    width_shift: u32,
    wrap_x: u32,
    count: u32,
    block: u32,
    chunk: u32,
    chunks: u32,
}

var<immediate> params: Params;
@group(0) @binding(1) var<storage, read> v: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read_write> total: array<f32>;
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
    let t_8 = brook_int_div_u32(t_6, params.chunks);
    let t_9 = params.chunk * (t_6 - (params.chunks * t_8));
    let t_10 = select(0u, min(params.chunk, params.block - t_9) / 4u, t_7);
    let t_11 = brook_int_div_u32(t_2 + (t_10 - min(t_3, t_10)), t);
    let t_12 = min(t, t_10);
    let t_13 = (t_9 + (params.block * t_8)) + (t_3 * 4u);
    let t_14 = t * 4u;
    let t_15 = t_11 / 8u;
    let one = brook_opaque(1.0f);
    batch = 0u;
    while batch < t_15 {
        let t_16 = batch * 8u;
        let t_17 = v[(t_13 + (t_14 * t_16)) >> 2u];
        let total_3 = t_17.x;
        let t_18 = v[(t_13 + (t_14 * (t_16 + 1u))) >> 2u];
        let t_19 = v[(t_13 + (t_14 * (t_16 + 2u))) >> 2u];
        let t_20 = v[(t_13 + (t_14 * (t_16 + 3u))) >> 2u];
        let t_21 = v[(t_13 + (t_14 * (t_16 + 4u))) >> 2u];
        let t_22 = v[(t_13 + (t_14 * (t_16 + 5u))) >> 2u];
        let t_23 = v[(t_13 + (t_14 * (t_16 + 6u))) >> 2u];
        let t_24 = v[(t_13 + (t_14 * (t_16 + 7u))) >> 2u];
        if t_16 == 0u {
            total_2 = total_3;
        } else {
            let total_4 = fma(total_2, one, total_3);
            total_2 = total_4;
        }
        let total_5 = fma(total_2, one, t_17.y);
        total_2 = total_5;
        let total_6 = fma(total_5, one, t_17.z);
        total_2 = total_6;
        let total_7 = fma(total_6, one, t_17.w);
        total_2 = total_7;
        let total_8 = fma(total_7, one, t_18.x);
        total_2 = total_8;
        let total_9 = fma(total_8, one, t_18.y);
        total_2 = total_9;
        let total_10 = fma(total_9, one, t_18.z);
        total_2 = total_10;
        let total_11 = fma(total_10, one, t_18.w);
        total_2 = total_11;
        let total_12 = fma(total_11, one, t_19.x);
        total_2 = total_12;
        let total_13 = fma(total_12, one, t_19.y);
        total_2 = total_13;
        let total_14 = fma(total_13, one, t_19.z);
        total_2 = total_14;
        let total_15 = fma(total_14, one, t_19.w);
        total_2 = total_15;
        let total_16 = fma(total_15, one, t_20.x);
        total_2 = total_16;
        let total_17 = fma(total_16, one, t_20.y);
        total_2 = total_17;
        let total_18 = fma(total_17, one, t_20.z);
        total_2 = total_18;
        let total_19 = fma(total_18, one, t_20.w);
        total_2 = total_19;
        let total_20 = fma(total_19, one, t_21.x);
        total_2 = total_20;
        let total_21 = fma(total_20, one, t_21.y);
        total_2 = total_21;
        let total_22 = fma(total_21, one, t_21.z);
        total_2 = total_22;
        let total_23 = fma(total_22, one, t_21.w);
        total_2 = total_23;
        let total_24 = fma(total_23, one, t_22.x);
        total_2 = total_24;
        let total_25 = fma(total_24, one, t_22.y);
        total_2 = total_25;
        let total_26 = fma(total_25, one, t_22.z);
        total_2 = total_26;
        let total_27 = fma(total_26, one, t_22.w);
        total_2 = total_27;
        let total_28 = fma(total_27, one, t_23.x);
        total_2 = total_28;
        let total_29 = fma(total_28, one, t_23.y);
        total_2 = total_29;
        let total_30 = fma(total_29, one, t_23.z);
        total_2 = total_30;
        let total_31 = fma(total_30, one, t_23.w);
        total_2 = total_31;
        let total_32 = fma(total_31, one, t_24.x);
        total_2 = total_32;
        let total_33 = fma(total_32, one, t_24.y);
        total_2 = total_33;
        let total_34 = fma(total_33, one, t_24.z);
        total_2 = total_34;
        let total_35 = fma(total_34, one, t_24.w);
        total_2 = total_35;
        batch++;
    }
    let t_25 = t_15 * 8u;
    rest = t_25;
    while rest < t_11 {
        let t_26 = v[(t_13 + (t_14 * rest)) >> 2u];
        let total_36 = t_26.x;
        if rest == 0u {
            total_2 = total_36;
        } else {
            let total_37 = fma(total_2, one, total_36);
            total_2 = total_37;
        }
        let total_38 = fma(total_2, one, t_26.y);
        total_2 = total_38;
        let total_39 = fma(total_38, one, t_26.z);
        total_2 = total_39;
        let total_40 = fma(total_39, one, t_26.w);
        total_2 = total_40;
        rest++;
    }
    let t_27 = i32(thread_id);
    totals[t_27] = total_2;
    level = 0u;
    while level < params.width_shift {
        let level_2 = level;
        workgroupBarrier();
        let t_28 = 1u << (level_2 & 31u);
        let t_29 = ((t_3 & ((2u << (level_2 & 31u)) - 1u)) == 0u) & ((t_3 + t_28) < t_12);
        if t_29 {
            let total_41 = fma(total_2, one, brook_opaque(totals[i32(thread_id + t_28)]));
            total_2 = total_41;
            totals[t_27] = total_41;
        }
        level++;
    }
    if t_7 & (t_3 == 0u) {
        total[t_6] = total_2;
    }
}
