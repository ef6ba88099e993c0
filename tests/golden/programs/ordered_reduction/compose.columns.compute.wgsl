// One step of the Brook reduction `compose`: each block of a column becomes `chunks` elements.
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
//   map_stride_y: map: elements to a step along .y
//   whole_stride_y: whole: elements to a step along .y
// binding 1: map, row-major, 8 bytes an element
// binding 2: whole, row-major, 8 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
    first: u32,
    size_x: u32,
    block: u32,
    chunk: u32,
    chunks: u32,
    map_stride_y: u32,
    whole_stride_y: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> map: array<vec2<f32>>;
@group(0) @binding(2) var<storage, read_write> whole: array<vec2<f32>>;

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
fn compose(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var whole_2: f32;
    var whole_3: f32;
    var batch: u32;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let t_3 = t_2 + params.first;
    let t_4 = brook_int_div_u32(t_3, params.size_x);
    let t_5 = t_3 - (params.size_x * t_4);
    let minus_zero = brook_opaque(-0.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_6 = brook_int_div_u32(t_4, params.chunks);
        let t_7 = params.chunk * (t_4 - (params.chunks * t_6));
        let t_8 = t_7 + (params.block * t_6);
        let t_9 = min(params.chunk, params.block - t_7);
        batch = 0u;
        while batch < t_9 {
            let t_10 = map[t_5 + (params.map_stride_y * (t_8 + batch))];
            let whole_4 = t_10.x;
            let whole_5 = t_10.y;
            if batch == 0u {
                whole_2 = whole_4;
                whole_3 = whole_5;
            } else {
                let whole_x = fma(whole_4, whole_2, minus_zero);
                let whole_y = fma(whole_3, whole_4, whole_5);
                whole_2 = whole_x;
                whole_3 = whole_y;
            }
            batch++;
        }
        whole[t_5 + (t_4 * params.whole_stride_y)] = vec2<f32>(whole_2, whole_3);
    }
}
