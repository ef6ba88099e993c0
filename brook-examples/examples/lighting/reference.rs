//! The same picture by another method: rays from the eye, against the triangles in the world.

use super::kernels::Lighting;
use super::scene::{Scene, background};
use brook_examples::{largest_difference, picture, sample};
use glam::{Mat3, Vec2, Vec3, Vec4, vec2};
use image::{Rgba, RgbaImage};

pub fn share_of_wrong_pixels(scene: &Scene, drawn: &RgbaImage) -> f64 {
    let (side, eye) = (drawn.height(), Vec3::from(scene.light.eye));
    let (unproject, behind) = ((scene.projection * scene.view).inverse(), background(1, side));
    let place = |i: i32| scene.model.transform_point3(scene.vertices[i as usize].position.into());
    // Each writes a direction as a sum of those from the eye to a triangle's corners.
    let solvers: Vec<Mat3> = (scene.triangles.iter())
        .map(|t| Mat3::from_cols(place(t.x) - eye, place(t.y) - eye, place(t.z) - eye).inverse())
        .collect();

    let is_wrong = |&i: &usize| {
        let (x, y) = ((i % side as usize) as u32, (i / side as usize) as u32);
        let centre = (vec2(x as f32, y as f32) + 0.5) / side as f32 * vec2(2.0, -2.0);
        let ray = unproject.project_point3((centre + vec2(-1.0, 1.0)).extend(0.99)) - eye;
        let hits = solvers.iter().map(|solver| *solver * ray).zip(&scene.triangles);
        let nearest = hits
            .filter(|(shares, _)| shares.min_element() >= 0.0)
            .max_by(|a, b| a.0.element_sum().total_cmp(&b.0.element_sum()));
        let expected = nearest.map_or([behind[(0, y)]; 2], |(shares, corners)| {
            shade(scene, corners.to_array(), shares / shares.element_sum())
        });
        let found = [drawn[(x, y)], drawn[(side + x, y)]];
        found.iter().zip(expected).any(|(a, b)| largest_difference(&a.0, &b.0) > 2)
    };
    let pixels = sample(side as usize * side as usize, 2000);
    pixels.iter().copied().filter(is_wrong).count() as f64 / pixels.len() as f64
}

/// Per vertex, and per pixel.
fn shade(scene: &Scene, corners: [i32; 3], weights: Vec3) -> [Rgba<u8>; 2] {
    let corners = corners.map(|i| scene.vertices[i as usize]);
    let positions = corners.map(|v| scene.model.transform_point3(v.position.into()));
    let normals = corners.map(|v| scene.model.transform_vector3(v.normal.into()));
    let blend = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * weights;
    let uv = blend(corners.map(|v| Vec2::from(v.uv).extend(0.0))).truncate();
    let paint = look_up(&scene.decal, uv);
    let surface = look_up(&scene.base, uv).lerp(paint, paint.w).truncate();

    let lit = |position, normal| blinn_phong(&scene.light, surface, position, normal);
    let per_vertex = blend([0, 1, 2].map(|k| lit(positions[k], normals[k])));
    [per_vertex, lit(blend(positions), blend(normals).normalize())].map(picture::pixel)
}

fn blinn_phong(light: &Lighting, surface: Vec3, position: Vec3, normal: Vec3) -> Vec3 {
    let [to_lamp, to_eye] =
        [light.lamp, light.eye].map(|to| (Vec3::from(to) - position).normalize());
    let gleam = normal.dot((to_lamp + to_eye).normalize()).max(0.0).powf(light.shininess);
    let direct = surface * Vec3::from(light.diffuse) + gleam * Vec3::from(light.specular);
    let indirect = Vec3::from(light.emissive) + surface * Vec3::from(light.ambient);
    indirect + direct * normal.dot(to_lamp).max(0.0)
}

fn look_up(texture: &RgbaImage, at: Vec2) -> Vec4 {
    let texel = |offset: Vec2| {
        let near = at.floor() + offset;
        let (x, y) = (near.x as u32, near.y as u32);
        let Rgba(bytes) = texture[(x.min(texture.width() - 1), y.min(texture.height() - 1))];
        Vec4::from(bytes.map(f32::from)) / 255.0 * (1.0 - (at - near).abs()).element_product()
    };
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(texel).iter().sum()
}
