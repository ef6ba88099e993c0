//! A made-up scan: a tree of vessels, spots as bright that are not joined to it, and much noise.

use glam::{Vec2, vec2};

const BRIGHT: f32 = 0.75;
const ROOT: Vec2 = vec2(0.5, 0.9);

/// The pixels, and the column and row of one at the tree's root.
pub fn scan_and_seed(side: usize) -> (Vec<f32>, (usize, usize)) {
    let tissue = |i| {
        let at = vec2((i % side) as f32, (i / side) as f32) / side as f32;
        if at.distance(Vec2::splat(0.5)) < 0.47 { 0.28 } else { 0.06 }
    };
    let mut scan = Scan { side, pixels: (0..side * side).map(tissue).collect() };
    fastrand::seed(3);
    scan.branch(ROOT, vec2(0.0, -0.23), 0.028);
    for (x, y, radius) in [(0.24, 0.73, 0.045), (0.36, 0.83, 0.025), (0.72, 0.77, 0.055)] {
        scan.disc(vec2(x, y), radius);
    }
    let noise = || 0.16 * (fastrand::f32() + fastrand::f32() + fastrand::f32() - 1.5);
    let seed = ROOT * side as f32;
    (scan.pixels.iter().map(|level| level + noise()).collect(), (seed.x as usize, seed.y as usize))
}

struct Scan {
    side: usize,
    pixels: Vec<f32>,
}

impl Scan {
    fn branch(&mut self, mut at: Vec2, mut reach: Vec2, radius: f32) {
        let bend = Vec2::from_angle(0.02 * (fastrand::f32() - 0.5));
        for step in 0..40 {
            self.disc(at, radius * (1.0 - 0.007 * step as f32));
            (at, reach) = (at + reach / 40.0, bend.rotate(reach));
        }
        if radius > 0.006 {
            for hand in [-1.0, 1.0] {
                let turn = Vec2::from_angle(hand * (0.35 + 0.35 * fastrand::f32()));
                self.branch(at, 0.73 * turn.rotate(reach), 0.72 * radius);
            }
        }
    }

    fn disc(&mut self, centre: Vec2, radius: f32) {
        let (centre, radius) = (centre * self.side as f32, (radius * self.side as f32).max(1.0));
        let span = |at: f32| (at - radius) as usize..((at + radius) as usize + 1).min(self.side);
        for y in span(centre.y) {
            for x in span(centre.x).filter(|&x| vec2(x as f32, y as f32).distance(centre) < radius)
            {
                self.pixels[y * self.side + x] = BRIGHT;
            }
        }
    }
}
