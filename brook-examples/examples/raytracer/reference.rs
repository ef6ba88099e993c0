//! The same hits without the tree, in double precision.

use super::kernels::constants::{FAR, GROUND, SKY};
use super::kernels::{Hit, Ray, Sphere};
use brook_examples::sample;
use glam::{DVec3, Vec3};

/// Rays of no weight are not traced, and do not count.
pub fn share_of_wrong_hits(spheres: &[Sphere], rays: &[Ray], hits: &[Hit]) -> f64 {
    let traced: Vec<_> = rays.iter().zip(hits).filter(|(ray, _)| ray.weight.x > 0.0).collect();
    let is_right = |&i: &usize| {
        let (ray, hit) = traced[i];
        let (distance, object) = first_hit(spheres, ray);
        hit.object == object && (f64::from(hit.distance) - distance).abs() < 1e-3 * (1.0 + distance)
    };
    let some = sample(traced.len(), 300);
    1.0 - some.iter().copied().filter(is_right).count() as f64 / some.len() as f64
}

fn first_hit(spheres: &[Sphere], ray: &Ray) -> (f64, i32) {
    let (origin, direction) = (wide(ray.origin), wide(ray.direction).normalize());
    let entry = |sphere: &Sphere| {
        let offset = origin - wide(sphere.centre);
        let b = offset.dot(direction);
        -b - (b * b - offset.length_squared() + f64::from(sphere.radius).powi(2)).sqrt()
    };
    let others = [(f64::from(FAR), SKY), (-origin.y / direction.y, GROUND)];
    // The distance to a sphere that is missed is NaN, which is not above zero.
    let ahead = spheres.iter().map(entry).zip(0..).chain(others).filter(|hit| hit.0 > 0.0);
    ahead.fold(others[0], |nearest, hit| if hit.0 < nearest.0 { hit } else { nearest })
}

fn wide(vector: brook::Float3) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}
