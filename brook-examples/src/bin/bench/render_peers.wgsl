override factor: f32;

@group(0) @binding(0) var x: texture_2d<f32>;
@group(0) @binding(1) var y: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn saxpy(@builtin(position) at: vec4f) -> @location(0) f32 {
    return factor * textureLoad(x, vec2i(at.xy), 0).x + textureLoad(y, vec2i(at.xy), 0).x;
}

@fragment
fn edge(@builtin(position) at: vec4f) -> @location(0) f32 {
    let last = vec2i(textureDimensions(x)) - 1;
    var around = 0.0;
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            around += textureLoad(x, clamp(vec2i(at.xy) + vec2(dx, dy), vec2(0), last), 0).x;
        }
    }
    return 9.0 * textureLoad(x, vec2i(at.xy), 0).x - around;
}

@fragment
fn mandelbrot(@builtin(position) at: vec4f) -> @location(0) f32 {
    let c = floor(at.xy) * factor - vec2(2.0, 1.5);
    var z = vec2(0.0);
    var n = 0.0;
    while (n < 256.0) & (dot(z, z) < 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        n += 1.0;
    }
    return n;
}

@fragment
fn sum(@builtin(position) at: vec4f) -> @location(0) f32 {
    var total = 0.0;
    for (var i = 0; i < 16; i++) {
        total += textureLoad(x, 4 * vec2i(at.xy) + vec2(i & 3, i >> 2u), 0).x;
    }
    return total;
}

@fragment
fn sum_ragged(@builtin(position) at: vec4f) -> @location(0) f32 {
    var total = 0.0;
    for (var i = 0; i < 16; i++) {
        let texel = 4 * vec2i(at.xy) + vec2(i & 3, i >> 2u);
        if all(texel < vec2i(textureDimensions(x))) {
            total += textureLoad(x, texel, 0).x;
        }
    }
    return total;
}
