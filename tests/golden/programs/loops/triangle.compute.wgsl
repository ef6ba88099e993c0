// The Brook kernel `triangle`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// binding 1: n, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> n: array<i32>;
@group(0) @binding(2) var<storage, read_write> r: array<i32>;

@compute @workgroup_size(256)
fn triangle(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    var r_2: i32;
    var i: i32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = n[t_2];
        r_2 = 0;
        if t_3 == 2147483647 {
            loop {
                if false { break; }
            }
        }
        let t_4 = t_3 + 1;
        i = 1;
        while i < t_4 {
            r_2 = i + r_2;
            i++;
        }
        r[t_2] = r_2;
    }
}
