// The Brook kernel `place`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   table_last_x: table: its extent less 1 along .x
// binding 1: at, row-major, 4 bytes an element
// binding 2: value, row-major, 4 bytes an element
// binding 3: table, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    table_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> at: array<i32>;
@group(0) @binding(2) var<storage, read> value: array<f32>;
@group(0) @binding(3) var<storage, read_write> table: array<f32>;

@compute @workgroup_size(256)
fn place(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = value[t_2];
        let t_4 = u32(at[t_2]);
        if t_4 <= u32(params.table_last_x) {
            table[t_4] = t_3;
        }
    }
}
