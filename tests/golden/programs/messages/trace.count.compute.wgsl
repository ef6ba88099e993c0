// The Brook kernel `trace`, counting what each element pushes.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// binding 1: a, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element
// binding 3: messages_counts, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<i32>;
@group(0) @binding(2) var<storage, read_write> r: array<i32>;
@group(0) @binding(3) var<storage, read_write> messages_counts: array<u32>;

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
        let t_3 = a[t_2];
        if t_3 == 0 {
            messages_next = 1u;
        }
        let messages_next_2 = messages_next;
        messages_next = messages_next_2 + 1u;
        let messages_next_3 = messages_next_2 + 2u;
        messages_next = messages_next_3;
        let r_2 = brook_int_div_i32(100, t_3);
        r[t_2] = r_2;
        messages_counts[t_2] = messages_next_3;
    }
}
