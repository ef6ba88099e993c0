// Copies a texture of any unsigned format into one of four words a texel.

@group(0) @binding(1) var narrow: texture_2d<u32>;

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn widen(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    return textureLoad(narrow, vec2u(pixel.xy), 0);
}
