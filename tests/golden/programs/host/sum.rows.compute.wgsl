// One step of the Brook reduction `sum`: each block of a row becomes `chunks` elements.
// Repeat it until a block is one element, for rows first and then for columns.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   first: the row-major index of the first of them
//   size_x: the extent of the domain along .x
//   block: the length of a block
//   chunk: elements that are folded into one
//   chunks: block / chunk, rounded up
//   a_stride_y: a: elements to a step along .y
//   r_stride_y: r: elements to a step along .y
// binding 1: a, row-major, 4 bytes an element
// binding 2: r, row-major, 4 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    block: u32,
    chunk: u32,
    chunks: u32,
    a_stride_y: u32,
    r_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read_write> r: array<f32>;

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
    var r_2: f32;
    var batch: u32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = brook_int_div_u32(t_3, params.size_x);
    let t_5 = t_3 - (params.size_x * t_4);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_6 = brook_int_div_u32(t_5, params.chunks);
        let t_7 = params.chunk * (t_5 - (params.chunks * t_6));
        let t_8 = t_7 + (params.block * t_6);
        let t_9 = min(params.chunk, params.block - t_7);
        let t_10 = t_4 * params.a_stride_y;
        batch = 0u;
        while batch < t_9 {
            let r_3 = a[t_10 + (t_8 + batch)];
            if batch == 0u {
                r_2 = r_3;
            } else {
                let r_4 = fma(r_2, one, r_3);
                r_2 = r_4;
            }
            batch++;
        }
        r[t_5 + (t_4 * params.r_stride_y)] = r_2;
    }
}
