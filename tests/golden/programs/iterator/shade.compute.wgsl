// The Brook kernel `shade`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
// binding 1: at, row-major, 8 bytes an element
// binding 2: height, row-major, 4 bytes an element
// binding 3: grey, row-major, 1 bytes an element

struct Params {
    wrap_x: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> at: array<vec2<f32>>;
@group(0) @binding(2) var<storage, read_write> height: array<f32>;
@group(0) @binding(3) var<storage, read_write> grey: array<atomic<u32>>;

var<private> brook_zero: u32;

// `brook_zero` is 0, but no driver can know that.
fn brook_opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) - u32(brook_zero));
}

// Drivers assume that floats are finite, so this looks at the bits.
fn brook_is_nan(x: f32) -> bool {
    return (bitcast<u32>(x) & ~0x80000000u) > 0x7f800000u;
}

fn brook_to_uint(x: f32) -> u32 {
    let inside = u32(max(x, 0.0));
    return select(select(inside, 4294967295u, x >= 4294967296.0), 0u, brook_is_nan(x));
}

@compute @workgroup_size(256)
fn shade(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let minus_zero = brook_opaque(-0.0f);
    let literal = brook_opaque(0.5f);
    let one = brook_opaque(1.0f);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = at[t_2];
        let height_2 = fma(t_3.x, t_3.y, minus_zero);
        height[t_2] = height_2;
        let t_4 = t_2 >> 2u;
        let t_5 = (t_2 & 3u) << 3u;
        let t_6 = brook_to_uint(fma(fma(height_2, 255.0f, minus_zero), one, literal));
        let t_7 = 255u << (t_5 & 31u);
        let t_8 = min(t_6, 255u) << (t_5 & 31u);
        atomicAnd(&grey[t_4], ~t_7 | t_8); atomicOr(&grey[t_4], t_8);
    }
}
