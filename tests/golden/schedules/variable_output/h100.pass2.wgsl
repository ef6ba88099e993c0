struct Params {
    wrap_x: u32,
    count: u32,
    limit: f32,
    kept_last_x: i32,
}

var<immediate> params: Params;
@group(0) @binding(1) var<storage, read> a: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read> kept_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> kept: array<f32>;
var<workgroup> sums: array<u32, 256>;
var<workgroup> sums_2: array<u32, 256>;
var<workgroup> pool: array<f32, 2048>;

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
    let kept_2 = t_15.x;
    let t_16 = brook_opaque(params.limit) < kept_2;
    if t_16 {
        if t_3 {
            next = 1u;
        }
    }
    let kept_3 = t_15.y;
    let t_17 = brook_opaque(params.limit) < kept_3;
    if t_17 {
        if t_7 {
            next = next + 1u;
        }
    }
    let kept_4 = t_15.z;
    let t_18 = brook_opaque(params.limit) < kept_4;
    if t_18 {
        if t_8 {
            next = next + 1u;
        }
    }
    let kept_5 = t_15.w;
    let t_19 = brook_opaque(params.limit) < kept_5;
    if t_19 {
        if t_9 {
            next = next + 1u;
        }
    }
    let t_20 = a[t_10 >> 2u];
    let kept_6 = t_20.x;
    let t_21 = brook_opaque(params.limit) < kept_6;
    if t_21 {
        if t_11 {
            next = next + 1u;
        }
    }
    let kept_7 = t_20.y;
    let t_22 = brook_opaque(params.limit) < kept_7;
    if t_22 {
        if t_12 {
            next = next + 1u;
        }
    }
    let kept_8 = t_20.z;
    let t_23 = brook_opaque(params.limit) < kept_8;
    if t_23 {
        if t_13 {
            next = next + 1u;
        }
    }
    let kept_9 = t_20.w;
    let t_24 = brook_opaque(params.limit) < kept_9;
    if t_24 {
        if t_14 {
            next = next + 1u;
        }
    }
    let next_2 = next;
    let t_25 = i32(thread_id);
    sums[t_25] = next_2;
    workgroupBarrier();
    let t_26 = (next_2 + select(0u, sums[max(t_25 + (-1), 0)], 1 <= t_25)) + select(0u, sums[max(t_25 + (-2), 0)], 2 <= t_25);
    let t_27 = t_26 + select(0u, sums[max(t_25 + (-3), 0)], 3 <= t_25);
    sums_2[t_25] = t_27;
    workgroupBarrier();
    let t_28 = (t_27 + select(0u, sums_2[max(t_25 + (-4), 0)], 4 <= t_25)) + select(0u, sums_2[max(t_25 + (-8), 0)], 8 <= t_25);
    let t_29 = t_28 + select(0u, sums_2[max(t_25 + (-12), 0)], 12 <= t_25);
    sums[t_25] = t_29;
    workgroupBarrier();
    let t_30 = (t_29 + select(0u, sums[max(t_25 + (-16), 0)], 16 <= t_25)) + select(0u, sums[max(t_25 + (-32), 0)], 32 <= t_25);
    let t_31 = t_30 + select(0u, sums[max(t_25 + (-48), 0)], 48 <= t_25);
    sums_2[t_25] = t_31;
    workgroupBarrier();
    let t_32 = (t_31 + select(0u, sums_2[max(t_25 + (-64), 0)], 64 <= t_25)) + select(0u, sums_2[max(t_25 + (-128), 0)], 128 <= t_25);
    let t_33 = t_32 + select(0u, sums_2[max(t_25 + (-192), 0)], 192 <= t_25);
    sums[t_25] = t_33;
    workgroupBarrier();
    let next_3 = t_33 - next_2;
    let t_34 = sums[255];
    let t_35 = t_5 / 2048u;
    next = next_3;
    if t_16 {
        if t_3 {
            next = next_3 + 1u;
            pool[i32(next_3)] = kept_2;
        }
    }
    if t_17 {
        if t_7 {
            let next_4 = next;
            next = next_4 + 1u;
            pool[i32(next_4)] = kept_3;
        }
    }
    if t_18 {
        if t_8 {
            let next_5 = next;
            next = next_5 + 1u;
            pool[i32(next_5)] = kept_4;
        }
    }
    if t_19 {
        if t_9 {
            let next_6 = next;
            next = next_6 + 1u;
            pool[i32(next_6)] = kept_5;
        }
    }
    if t_21 {
        if t_11 {
            let next_7 = next;
            next = next_7 + 1u;
            pool[i32(next_7)] = kept_6;
        }
    }
    if t_22 {
        if t_12 {
            let next_8 = next;
            next = next_8 + 1u;
            pool[i32(next_8)] = kept_7;
        }
    }
    if t_23 {
        if t_13 {
            let next_9 = next;
            next = next_9 + 1u;
            pool[i32(next_9)] = kept_8;
        }
    }
    if t_24 {
        if t_14 {
            let next_10 = next;
            next = next_10 + 1u;
            pool[i32(next_10)] = kept_9;
        }
    }
    workgroupBarrier();
    let t_36 = min(t, t_35);
    let t_37 = select(kept_counts[max(t_36, 1u) - 1u], 0u, t_36 == 0u);
    let t_38 = min(t_34 + t_37, u32(params.kept_last_x) + 1u);
    let t_39 = thread_id + t_37;
    if t_39 < t_38 {
        kept[t_39] = pool[t_25];
    }
    let t_40 = thread_id + 256u;
    let t_41 = t_37 + t_40;
    if t_41 < t_38 {
        kept[t_41] = pool[i32(t_40)];
    }
    let t_42 = thread_id + 512u;
    let t_43 = t_37 + t_42;
    if t_43 < t_38 {
        kept[t_43] = pool[i32(t_42)];
    }
    let t_44 = thread_id + 768u;
    let t_45 = t_37 + t_44;
    if t_45 < t_38 {
        kept[t_45] = pool[i32(t_44)];
    }
    let t_46 = thread_id + 1024u;
    let t_47 = t_37 + t_46;
    if t_47 < t_38 {
        kept[t_47] = pool[i32(t_46)];
    }
    let t_48 = thread_id + 1280u;
    let t_49 = t_37 + t_48;
    if t_49 < t_38 {
        kept[t_49] = pool[i32(t_48)];
    }
    let t_50 = thread_id + 1536u;
    let t_51 = t_37 + t_50;
    if t_51 < t_38 {
        kept[t_51] = pool[i32(t_50)];
    }
    let t_52 = thread_id + 1792u;
    let t_53 = t_37 + t_52;
    if t_53 < t_38 {
        kept[t_53] = pool[i32(t_52)];
    }
}
