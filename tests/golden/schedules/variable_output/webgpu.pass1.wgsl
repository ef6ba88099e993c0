struct Params {
    wrap_x: u32,
    count: u32,
    limit: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read_write> kept_counts: array<u32>;
var<workgroup> sums: array<u32, 256>;
var<workgroup> sums_2: array<u32, 256>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn above(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var next: u32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = (thread_id + (t * 256u)) * 8u;
    let t_3 = (t <= (params.count / 2048u)) & (t_2 < params.count);
    let t_4 = select(0u, t_2, t_3);
    let t_5 = params.count - 1u;
    let t_6 = t_5 - t_4;
    let t_7 = t_3 & (1u <= t_6);
    let t_8 = t_3 & (2u <= t_6);
    let t_9 = t_3 & (3u <= t_6);
    let t_10 = t_4 + min(t_6 & 4294967292u, 4u);
    let t_11 = t_3 & (4u <= t_6);
    let t_12 = t_3 & (5u <= t_6);
    let t_13 = t_3 & (6u <= t_6);
    let t_14 = t_3 & (7u <= t_6);
    next = 0u;
    let t_15 = a[t_4 >> 2u];
    let kept = t_15.x;
    if brook_opaque(params.limit) < kept {
        if t_3 {
            next = 1u;
        }
    }
    let kept_2 = t_15.y;
    if brook_opaque(params.limit) < kept_2 {
        if t_7 {
            next = next + 1u;
        }
    }
    let kept_3 = t_15.z;
    if brook_opaque(params.limit) < kept_3 {
        if t_8 {
            next = next + 1u;
        }
    }
    let kept_4 = t_15.w;
    if brook_opaque(params.limit) < kept_4 {
        if t_9 {
            next = next + 1u;
        }
    }
    let t_16 = a[t_10 >> 2u];
    let kept_5 = t_16.x;
    if brook_opaque(params.limit) < kept_5 {
        if t_11 {
            next = next + 1u;
        }
    }
    let kept_6 = t_16.y;
    if brook_opaque(params.limit) < kept_6 {
        if t_12 {
            next = next + 1u;
        }
    }
    let kept_7 = t_16.z;
    if brook_opaque(params.limit) < kept_7 {
        if t_13 {
            next = next + 1u;
        }
    }
    let kept_8 = t_16.w;
    if brook_opaque(params.limit) < kept_8 {
        if t_14 {
            next = next + 1u;
        }
    }
    let next_2 = next;
    let t_17 = i32(thread_id);
    sums[t_17] = next_2;
    workgroupBarrier();
    let t_18 = (next_2 + select(0u, sums[max(t_17 + (-1), 0)], 1 <= t_17)) + select(0u, sums[max(t_17 + (-2), 0)], 2 <= t_17);
    let t_19 = t_18 + select(0u, sums[max(t_17 + (-3), 0)], 3 <= t_17);
    sums_2[t_17] = t_19;
    workgroupBarrier();
    let t_20 = (t_19 + select(0u, sums_2[max(t_17 + (-4), 0)], 4 <= t_17)) + select(0u, sums_2[max(t_17 + (-8), 0)], 8 <= t_17);
    let t_21 = t_20 + select(0u, sums_2[max(t_17 + (-12), 0)], 12 <= t_17);
    sums[t_17] = t_21;
    workgroupBarrier();
    let t_22 = (t_21 + select(0u, sums[max(t_17 + (-16), 0)], 16 <= t_17)) + select(0u, sums[max(t_17 + (-32), 0)], 32 <= t_17);
    let t_23 = t_22 + select(0u, sums[max(t_17 + (-48), 0)], 48 <= t_17);
    sums_2[t_17] = t_23;
    workgroupBarrier();
    let t_24 = (t_23 + select(0u, sums_2[max(t_17 + (-64), 0)], 64 <= t_17)) + select(0u, sums_2[max(t_17 + (-128), 0)], 128 <= t_17);
    sums[t_17] = t_24 + select(0u, sums_2[max(t_17 + (-192), 0)], 192 <= t_17);
    workgroupBarrier();
    let t_25 = sums[255];
    if (thread_id == 0u) & (t <= (t_5 / 2048u)) {
        kept_counts[t] = t_25;
    }
}
