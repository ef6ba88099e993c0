// The Brook kernel `trace`, storing what it pushes. The counts must have become inclusive sums.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   messages_last_x: messages: its extent less 1 along .x
// binding 1: a, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element
// binding 3: messages_counts, row-major, 4 bytes an element
// binding 4: messages, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    messages_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<i32>;
@group(0) @binding(2) var<storage, read_write> r: array<i32>;
@group(0) @binding(3) var<storage, read> messages_counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> messages: array<u32>;

fn brook_divisor_i32(a: i32, b: i32) -> i32 {
    return select(b, i32(1), (b == 0) | ((b == -1) & (a == i32(-2147483648))));
}

fn brook_int_div_i32(a: i32, b: i32) -> i32 {
    return a / brook_divisor_i32(a, b);
}

@compute @workgroup_size(256)
fn trace(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    var messages_next: u32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let messages_next_2 = select(messages_counts[max(t_2, 1u) - 1u], 0u, t_2 == 0u);
        let t_3 = messages_counts[t_2];
        messages_next = messages_next_2;
        let t_4 = min(t_3, u32(params.messages_last_x) + 1u);
        let t_5 = a[t_2];
        if t_5 == 0 {
            messages_next = messages_next_2 + 1u;
            if messages_next_2 < t_4 {
                messages[messages_next_2] = 0u;
            }
        }
        let messages_next_3 = messages_next;
        let messages_next_4 = messages_next_3 + 1u;
        messages_next = messages_next_4;
        if messages_next_3 < t_4 {
            messages[messages_next_3] = 1u;
        }
        let t_6 = u32(t_5);
        messages_next = messages_next_3 + 2u;
        if messages_next_4 < t_4 {
            messages[messages_next_4] = t_6;
        }
        let r_2 = brook_int_div_i32(100, t_5);
        r[t_2] = r_2;
    }
}
