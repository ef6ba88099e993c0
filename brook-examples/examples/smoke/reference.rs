//! One step of the same method in `f64`.

use brook::{Float2, Float3};
use glam::{DVec3, IVec2, dvec3};

/// A square grid. Unused lanes are zero.
struct Field {
    side: i32,
    cells: Vec<DVec3>,
}

impl Field {
    fn at(&self, place: IVec2) -> DVec3 {
        let inside = place.clamp(IVec2::ZERO, IVec2::splat(self.side - 1));
        self.cells[(inside.y * self.side + inside.x) as usize]
    }

    fn map(&self, each: impl Fn(IVec2) -> DVec3) -> Field {
        let places =
            (0..self.side * self.side).map(|nth| IVec2::new(nth % self.side, nth / self.side));
        Field { side: self.side, cells: places.map(each).collect() }
    }

    fn advected(&self, velocity: &Field) -> Field {
        self.map(|place| {
            let from = place.as_dvec2() - velocity.at(place).truncate();
            let (corner, past) = (from.floor().as_ivec2(), from - from.floor());
            let along = |start| self.at(start).lerp(self.at(start + IVec2::X), past.x);
            along(corner).lerp(along(corner + IVec2::Y), past.y)
        })
    }

    fn lanes(&self, count: usize) -> Vec<f64> {
        self.cells.iter().flat_map(|cell| cell.to_array().into_iter().take(count)).collect()
    }
}

/// The next velocity and smoke, lane after lane.
pub fn flow(side: usize, velocity: &[Float2], smoke: &[Float3], pressure: &[f32]) -> [Vec<f64>; 2] {
    let field = |cells| Field { side: side as i32, cells };
    let velocity = field(velocity.iter().map(|it| dvec3(it.x.into(), it.y.into(), 0.0)).collect());
    let smoke = field(smoke.iter().map(|it| DVec3::from(it.to_array().map(f64::from))).collect());
    let pressure = field(pressure.iter().map(|&it| DVec3::X * f64::from(it)).collect());
    let sides = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

    let velocity = velocity.advected(&velocity);
    let outflow = velocity.map(|place| {
        let through = |way: IVec2| {
            let is_wall =
                (place + way).min_element() < 0 || (place + way).max_element() >= velocity.side;
            velocity.at(place + way).truncate().dot(way.as_dvec2())
                * if is_wall { -0.5 } else { 0.5 }
        };
        DVec3::X * sides.map(through).iter().sum::<f64>()
    });
    let pressure = (0..super::RELAXATIONS).fold(pressure, |p, _| {
        p.map(|place| {
            (sides.map(|way| p.at(place + way)).iter().sum::<DVec3>() - outflow.at(place)) / 4.0
        })
    });
    let velocity = velocity.map(|place| {
        let pushes = sides.map(|way| way.as_dvec2().extend(0.0) * pressure.at(place + way).x / 2.0);
        velocity.at(place) - pushes.iter().sum::<DVec3>()
    });
    [velocity.lanes(2), smoke.advected(&velocity).lanes(3)]
}
