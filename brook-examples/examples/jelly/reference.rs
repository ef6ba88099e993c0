//! The same method in `f64`, with another way to find a rotation.

use glam::{DMat3, DVec3, DVec4, IVec3, Mat3, Vec3};
use std::collections::HashMap;

use super::kernels::constants::{GRAVITY, LAMBDA, MU, WALL};

struct Particle {
    position: DVec3,
    velocity: DVec3,
    affine: DMat3,
    deformation: DMat3,
}

/// The velocities of the particles after some steps, lane after lane.
pub fn velocities_after(
    steps: usize,
    start: &[super::Particle],
    cells: usize,
    dt: f64,
) -> Vec<f64> {
    let widen = |it: &super::Particle| Particle {
        position: Vec3::from(it.position).as_dvec3(),
        velocity: Vec3::from(it.velocity).as_dvec3(),
        affine: Mat3::from(it.affine).as_dmat3(),
        deformation: Mat3::from(it.deformation).as_dmat3(),
    };
    let mut particles: Vec<_> = start.iter().map(widen).collect();
    (0..steps).for_each(|_| step(&mut particles, cells as f64, dt));
    particles.iter().flat_map(|it| it.velocity.to_array()).collect()
}

fn step(particles: &mut [Particle], cells: f64, dt: f64) {
    let mut grid = HashMap::<IVec3, DVec4>::new();
    for particle in &*particles {
        let affine = particle.affine - stress(particle.deformation) * (4.0 * dt * cells * cells);
        for (node, away, weight) in nodes_around(particle.position, cells) {
            *grid.entry(node).or_default() +=
                weight * (particle.velocity + affine * away).extend(1.0);
        }
    }
    let velocity_at = |node: IVec3| {
        let free = grid[&node].truncate() / grid[&node].w.max(f64::MIN_POSITIVE)
            - DVec3::Y * f64::from(GRAVITY) * dt;
        let into_wall = node.cmplt(IVec3::splat(WALL)) & free.cmplt(DVec3::ZERO)
            | node.cmpge(IVec3::splat(cells as i32 - WALL)) & free.cmpgt(DVec3::ZERO);
        DVec3::select(into_wall, DVec3::ZERO, free)
    };
    for particle in particles {
        (particle.velocity, particle.affine) = (DVec3::ZERO, DMat3::ZERO);
        for (node, away, weight) in nodes_around(particle.position, cells) {
            let share = weight * velocity_at(node);
            particle.velocity += share;
            particle.affine += DMat3::from_cols(share * away.x, share * away.y, share * away.z)
                * (4.0 * cells * cells);
        }
        particle.position += dt * particle.velocity;
        particle.deformation += particle.affine * particle.deformation * dt;
    }
}

/// Averaging a matrix with its inverse transpose converges to its rotation.
fn stress(deformation: DMat3) -> DMat3 {
    let rotation = (0..20).fold(deformation, |m, _| (m + m.inverse().transpose()) * 0.5);
    let volume = deformation.determinant();
    (deformation - rotation) * deformation.transpose() * (2.0 * f64::from(MU))
        + DMat3::IDENTITY * (f64::from(LAMBDA) * volume * (volume - 1.0))
}

/// Each node, the way from the point to it, and its weight.
fn nodes_around(point: DVec3, cells: f64) -> impl Iterator<Item = (IVec3, DVec3, f64)> {
    let spline = |distance: f64| {
        if distance < 0.5 { 0.75 - distance * distance } else { 0.5 * (1.5 - distance).powi(2) }
    };
    (0..27).map(move |nth| {
        let node = (point * cells - 0.5).as_ivec3() + IVec3::new(nth % 3, nth / 3 % 3, nth / 9);
        let away = node.as_dvec3() - point * cells;
        (node, away / cells, away.abs().map(spline).element_product())
    })
}
