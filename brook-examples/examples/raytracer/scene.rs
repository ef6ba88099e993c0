//! Eric Haines's sphereflake: each sphere carries nine of a third its size.

use super::kernels::{Camera, Sphere};
use brook::Float3;
use glam::{Quat, Vec3, vec3};

pub fn sphereflake() -> Vec<Sphere> {
    let mut tree = Vec::new();
    grow(&mut tree, Vec3::Y, Vec3::Y, 1.0, 4);
    tree
}

fn grow(tree: &mut Vec<Sphere>, centre: Vec3, pole: Vec3, radius: f32, generations: u32) {
    let index = tree.len();
    // The descendants reach out by 2/3 + 2/9 + ... of the radius, which is less than 1.
    let reach = if generations > 0 { 2.0 * radius } else { radius };
    tree.push(Sphere { centre: centre.into(), radius, reach, skip: 0 });
    if generations > 0 {
        let equator = (0..6).map(|k| (60.0 * k as f32, 90.0));
        for (longitude, colatitude) in equator.chain([30.0, 150.0, 270.0].map(|at| (at, 35.0))) {
            let outward = Quat::from_rotation_arc(Vec3::Y, pole)
                * Quat::from_rotation_y(f32::to_radians(longitude))
                * Quat::from_rotation_x(f32::to_radians(colatitude))
                * Vec3::Y;
            let (outward, small) = (outward.normalize(), radius / 3.0);
            grow(tree, centre + outward * (radius + small), outward, small, generations - 1);
        }
    }
    tree[index].skip = tree.len() as i32;
}

pub fn camera() -> Camera {
    let eye = vec3(3.0, 3.3, 4.6);
    let forward = (vec3(0.0, 1.15, 0.0) - eye).normalize();
    let right = 0.37 * forward.cross(Vec3::Y).normalize();
    let up = right.cross(forward);
    Camera { eye: eye.into(), forward: forward.into(), right: right.into(), up: up.into() }
}

/// The direction to it.
pub fn sun() -> Float3 {
    Float3::new(-0.45, 0.8, 0.55).normalize()
}
