// The Brook kernel `halvings`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   limits_last_x: limits: its extent less 1 along .x
// binding 1: self, row-major, 16 bytes an element
// binding 2: limits, row-major, 4 bytes an element
// binding 3: steps, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    limits_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> self_2: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read> limits: array<f32>;
@group(0) @binding(3) var<storage, read_write> steps: array<i32>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

@compute @workgroup_size(256)
fn halvings(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var steps_2: i32;
    var size: f32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let minus_zero = brook_opaque(-0.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = self_2[t_2];
        let t_4 = i32(t_3.x & 255u);
        let size_2 = bitcast<f32>(t_3.y);
        steps_2 = 0;
        size = size_2;
        let t_5 = limits[u32(max(min(t_4, params.limits_last_x), 0))];
        loop {
            let size_3 = size;
            if !(brook_opaque(t_5) < size_3) {
                break;
            }
            steps_2 = steps_2 + 1;
            size = fma(size_3, 0.5f, minus_zero);
        }
        steps[t_2] = steps_2;
    }
}
