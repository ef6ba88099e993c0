//! The same motion in double precision, and the same picture without a GPU.

use super::Canvas;
use brook::Float4;
use glam::{DVec2, dvec2};
use image::{Rgba, RgbaImage};
use std::f64::consts::TAU;

/// The velocity that a particle has after so many steps.
pub fn velocity(start: Float4, steps: usize) -> [f64; 2] {
    let [x, y, u, v] = start.to_array().map(f64::from);
    let (mut at, mut velocity, dt) = (dvec2(x, y), dvec2(u, v), f64::from(super::DT));
    let eddies =
        |phase: DVec2| dvec2(phase.x.sin() * phase.y.cos(), -phase.x.cos() * phase.y.sin());
    for time in (0..steps).map(|step| step as f64 * dt) {
        let wind = 0.3 * eddies(TAU * at + dvec2(0.9, -0.6) * time)
            + 0.1 * eddies(3.0 * TAU * at + dvec2(-1.3, 1.7) * time);
        velocity += 14.0 * dt * (wind - velocity);
        at += dt * velocity;
    }
    velocity.to_array()
}

pub fn draw(Canvas { side, band }: Canvas, particles: &[Float4]) -> RgbaImage {
    const INKS: [[u8; 3]; 3] = [[40, 14, 4], [4, 24, 36], [26, 8, 38]];
    let mut picture = RgbaImage::from_pixel(side, side, Rgba([4, 4, 12, 255]));
    for (i, particle) in particles.iter().enumerate() {
        let [x, y] = [particle.x, particle.y].map(|at| (at * side as f32) as u32 % side);
        for (channel, ink) in picture[(x, y)].0.iter_mut().zip(INKS[i / band as usize]) {
            *channel = channel.saturating_add(ink);
        }
    }
    picture
}
