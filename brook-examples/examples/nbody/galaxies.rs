//! Where the bodies start, and how they are drawn.

use super::{Body, SOFTENING};
use brook_examples::picture::pixel;
use glam::{Quat, Vec2, Vec3, vec2, vec3};
use image::RgbaImage;
use std::f32::consts::TAU;

/// Of a galaxy's stars together. Its core weighs 1.
const DISC_MASS: f32 = 0.08;

/// Two discs of stars, each circling a heavy core.
pub fn two(count: usize) -> Vec<Body> {
    fastrand::seed(1);
    let (place, velocity) = (vec3(-1.5, -1.2, 0.0), vec3(0.36, 0.0, 0.0));
    let first = galaxy(count / 2, place, velocity, Quat::IDENTITY);
    let second = galaxy(count - count / 2, -place, -velocity, Quat::from_rotation_x(0.6));
    let mut bodies: Vec<Body> = first.chain(second).collect();
    // The cores go last: added to their pull, that of a far star would be lost in rounding.
    bodies.sort_by_key(|body| body.mass > DISC_MASS);
    bodies
}

fn galaxy(count: usize, place: Vec3, velocity: Vec3, tilt: Quat) -> impl Iterator<Item = Body> {
    let body = move |mass, offset: Vec3, orbit: Vec3| Body {
        position: (place + tilt * offset).into(),
        mass,
        velocity: (velocity + tilt * orbit).into(),
    };
    let star = move |_| {
        let (inner_share, outward) = (fastrand::f32(), Vec2::from_angle(TAU * fastrand::f32()));
        let radius = 0.1 + 0.8 * inner_share.powf(0.7);
        let speed =
            radius * ((1.0 + DISC_MASS * inner_share) / radius.hypot(SOFTENING).powi(3)).sqrt();
        body(
            DISC_MASS / count as f32,
            radius * outward.extend(0.0),
            speed * outward.perp().extend(0.0),
        )
    };
    [body(1.0, Vec3::ZERO, Vec3::ZERO)].into_iter().chain((1..count).map(star))
}

/// From above, one galaxy in gold and the other in blue.
pub fn draw(bodies: &[Body]) -> RgbaImage {
    let side = (8 * bodies.len().isqrt()).min(512);
    let brightness = (side * side) as f32 / bodies.len() as f32 / 55.0;
    let mut light = vec![vec3(0.01, 0.01, 0.04); side * side];
    for (i, body) in bodies.iter().enumerate() {
        let colour =
            if i < bodies.len() / 2 - 1 { vec3(1.0, 0.6, 0.25) } else { vec3(0.3, 0.6, 1.0) };
        let at = (vec2(body.position.x, -body.position.y) / 6.0 + 0.5) * side as f32;
        for near in (0..9).map(|k| at.round() + vec2((k % 3) as f32, (k / 3) as f32) - 1.0) {
            if near.min_element() >= 0.0 && near.max_element() < side as f32 {
                let glow = brightness * (-1.2 * near.distance_squared(at)).exp();
                light[near.y as usize * side + near.x as usize] += glow * colour;
            }
        }
    }
    let exposed = |x: u32, y: u32| 1.0 - (-light[y as usize * side + x as usize]).exp();
    RgbaImage::from_fn(side as u32, side as u32, |x, y| pixel(exposed(x, y)))
}
