//! The same results by the host's usual methods.

use super::{CONTRAST, SMOOTHING_STEPS, THRESHOLD};

/// In double precision, by what flows between each pair of neighbours.
pub fn diffuse(scan: &[f32], side: usize) -> Vec<f64> {
    let mut levels: Vec<f64> = scan.iter().copied().map(f64::from).collect();
    for _ in 0..SMOOTHING_STEPS {
        let old = levels.clone();
        for here in 0..old.len() {
            for there in neighbours(here, side).filter(|&there| there > here) {
                let slope = old[there] - old[here];
                let flow = 0.2 * slope / (1.0 + (slope / f64::from(CONTRAST)).powi(2));
                levels[here] += flow;
                levels[there] -= flow;
            }
        }
    }
    levels
}

pub fn flood_fill(scan: &[f32], side: usize, seed: usize) -> Vec<f32> {
    let (mut region, mut waiting) = (vec![0.0; scan.len()], vec![seed]);
    while let Some(here) = waiting.pop() {
        region[here] = 1.0;
        waiting.extend(neighbours(here, side).filter(|&i| region[i] == 0.0 && scan[i] > THRESHOLD));
    }
    region
}

fn neighbours(i: usize, side: usize) -> impl Iterator<Item = usize> {
    let (x, y) = (i % side, i / side);
    let before = [(x > 0).then(|| i - 1), (y > 0).then(|| i - side)];
    let after = [(x + 1 < side).then_some(i + 1), (y + 1 < side).then_some(i + side)];
    before.into_iter().chain(after).flatten()
}
