struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    block: u32,
    chunk: u32,
    chunks: u32,
    v_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> v: array<f32>;
@group(0) @binding(2) var<storage, read_write> total: array<f32>;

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
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = brook_int_div_u32(t_3, params.size_x);
    let t_5 = t_3 - (params.size_x * t_4);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_6 = brook_int_div_u32(t_4, params.chunks);
        let t_7 = params.chunk * (t_4 - (params.chunks * t_6));
        let t_8 = t_7 + (params.block * t_6);
        let t_9 = min(params.chunk, params.block - t_7);
        let t_10 = t_9 / 8u;
        batch = 0u;
        while batch < t_10 {
            let t_11 = batch * 8u;
            let total_3 = v[t_5 + (params.v_stride_y * (t_8 + t_11))];
            let t_12 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 1u)))];
            let t_13 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 2u)))];
            let t_14 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 3u)))];
            let t_15 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 4u)))];
            let t_16 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 5u)))];
            let t_17 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 6u)))];
            let t_18 = v[t_5 + (params.v_stride_y * (t_8 + (t_11 + 7u)))];
            if t_11 == 0u {
                total_2 = total_3;
            } else {
                let total_4 = fma(total_2, one, total_3);
                total_2 = total_4;
            }
            let total_5 = fma(total_2, one, t_12);
            total_2 = total_5;
            let total_6 = fma(total_5, one, t_13);
            total_2 = total_6;
            let total_7 = fma(total_6, one, t_14);
            total_2 = total_7;
            let total_8 = fma(total_7, one, t_15);
            total_2 = total_8;
            let total_9 = fma(total_8, one, t_16);
            total_2 = total_9;
            let total_10 = fma(total_9, one, t_17);
            total_2 = total_10;
            let total_11 = fma(total_10, one, t_18);
            total_2 = total_11;
            batch++;
        }
        let t_19 = t_10 * 8u;
        rest = t_19;
        while rest < t_9 {
            let total_12 = v[t_5 + (params.v_stride_y * (t_8 + rest))];
            if rest == 0u {
                total_2 = total_12;
            } else {
                let total_13 = fma(total_2, one, total_12);
                total_2 = total_13;
            }
            rest++;
        }
        total[t_2] = total_2;
    }
}
