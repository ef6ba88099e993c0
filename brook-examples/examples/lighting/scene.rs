//! What there is to draw: a coarse ring, on which the two ways of lighting differ plainly.

use super::kernels::{Lighting, Vertex};
use brook::{Float2, Float3, Int3};
use brook_examples::picture::pixel;
use glam::camera::rh::{proj, view};
use glam::{Mat4, Quat, Vec3, vec2, vec3};
use image::{Rgba, RgbaImage};
use std::f32::consts::TAU;

const SEGMENTS: i32 = 24;
const SIDES: i32 = 12;
/// Along each side of a quad of the mesh.
const TEXELS: i32 = 16;

pub struct Scene {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Int3>,
    pub model: Mat4,
    pub view: Mat4,
    pub projection: Mat4,
    pub light: Lighting,
    pub base: RgbaImage,
    /// Painted over `base`, as far as it is opaque.
    pub decal: RgbaImage,
}

impl Scene {
    pub fn new() -> Scene {
        let eye = vec3(0.0, 0.6, 4.6);
        let grid = |columns, rows| (0..rows).flat_map(move |v| (0..columns).map(move |u| (u, v)));
        let (width, height) = ((SEGMENTS * TEXELS) as u32, (SIDES * TEXELS) as u32);
        Scene {
            vertices: grid(SEGMENTS + 1, SIDES + 1).map(vertex).collect(),
            triangles: grid(SEGMENTS, SIDES).flat_map(quad).collect(),
            model: Mat4::from_rotation_z(0.45) * Mat4::from_rotation_x(-0.85),
            view: view::look_at_mat4(eye, vec3(0.0, -0.08, 0.0), Vec3::Y),
            projection: proj::directx::perspective(0.72, 1.0, 0.1, 20.0),
            light: Lighting {
                eye: eye.into(),
                lamp: Float3::new(-2.0, 3.0, 4.0),
                emissive: Float3::new(0.03, 0.01, 0.05),
                ambient: Float3::new(0.2, 0.2, 0.26),
                diffuse: Float3::new(0.85, 0.82, 0.75),
                specular: Float3::splat(0.9),
                shininess: 70.0,
            },
            base: RgbaImage::from_fn(width, height, stripes),
            decal: RgbaImage::from_fn(width, height, spots),
        }
    }
}

fn vertex((u, v): (i32, i32)) -> Vertex {
    let around = Quat::from_rotation_z(TAU * u as f32 / SEGMENTS as f32);
    let normal = around * Quat::from_rotation_y(-TAU * v as f32 / SIDES as f32) * Vec3::X;
    let uv = Float2::new(u as f32, v as f32) * TEXELS as f32;
    Vertex { position: (around * Vec3::X + 0.45 * normal).into(), normal: normal.into(), uv }
}

fn quad((u, v): (i32, i32)) -> [Int3; 2] {
    let (low, high) = (v * (SEGMENTS + 1) + u, (v + 1) * (SEGMENTS + 1) + u);
    [Int3::new(low, low + 1, high + 1), Int3::new(low, high + 1, high)]
}

fn stripes(x: u32, y: u32) -> Rgba<u8> {
    let wave = (TAU * (x + y) as f32 / 64.0).sin();
    pixel(vec3(0.75, 0.1, 0.2).lerp(vec3(0.95, 0.35, 0.15), (3.0 * wave + 0.5).clamp(0.0, 1.0)))
}

fn spots(x: u32, y: u32) -> Rgba<u8> {
    let from_centre = vec2((x % 24) as f32 - 12.0, (y % 32) as f32 - 16.0) * vec2(1.0, 0.85);
    Rgba([255, 215, 110, ((4.5 - from_centre.length()).clamp(0.0, 1.0) * 220.0) as u8])
}

pub fn background(width: u32, height: u32) -> RgbaImage {
    let (top, bottom) = (vec3(0.05, 0.07, 0.13), vec3(0.17, 0.21, 0.3));
    RgbaImage::from_fn(width, height, |_, y| pixel(top.lerp(bottom, y as f32 / height as f32)))
}
