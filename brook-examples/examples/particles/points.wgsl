// Draws each particle as a point of light, in the colour of the third of them that it belongs to.
// The host puts the constants `side` and `band` before this.

const inks = array(vec3f(40, 14, 4), vec3f(4, 24, 36), vec3f(26, 8, 38));

struct Point {
    @builtin(position) position: vec4f,
    @location(0) ink: vec3f,
}

fn point(index: u32, particle: vec4f) -> Point {
    let pixel = vec2u(particle.xy * f32(side)) % side;
    let centre = (vec2f(pixel) + 0.5) / f32(side) * vec2f(2, -2) + vec2f(-1, 1);
    return Point(vec4f(centre, 0, 1), inks[index / band] / 255);
}

// Under `compute`, a stream is a vertex buffer.
@vertex
fn from_buffer(@builtin(vertex_index) index: u32, @location(0) particle: vec4f) -> Point {
    return point(index, particle);
}

// Under `fragment`, it is a texture of the elements' bits, row after row.
@group(0) @binding(0) var particles: texture_2d<u32>;

@vertex
fn from_texture(@builtin(vertex_index) index: u32) -> Point {
    let width = textureDimensions(particles).x;
    return point(index, bitcast<vec4f>(textureLoad(particles, vec2u(index % width, index / width), 0)));
}

@fragment
fn glow(point: Point) -> @location(0) vec4f {
    return vec4f(point.ink, 0);
}
