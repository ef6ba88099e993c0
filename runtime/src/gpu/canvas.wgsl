// Shows a stream, with its first row at the top. `element` gives the words of one element.

struct Params { width: u32, height: u32, words: u32, are_bytes: u32 }

@group(0) @binding(0) var<uniform> params: Params;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn show(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = min(vec2u(position.xy), vec2u(params.width, params.height) - 1u);
    let words = element(pixel.y * params.width + pixel.x);
    let floats = bitcast<vec3f>(select(words.xyz, words.xxx, params.words == 1u));
    let bytes = vec3f((words.xxx >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0;
    return vec4f(select(floats, bytes, params.are_bytes != 0u), 1.0);
}
