//! Runs the stages of a [`Sweep`], each on one plane a turn.
//!
//! Coordinates along the swept axis count from the plane that is being loaded.

use super::exchange::Scalar;
use super::{Register, Stepper};
use crate::ir::{Build, Op, Ty, Value};
use crate::shader::Uniform;
use crate::shader::stencil::Field;
use crate::shader::sweep::{History, SWEPT, Sweep};

/// The planes that a workgroup stores, of so many. Each is an `I32`.
#[derive(Clone, Copy)]
struct Stretch {
    start: Value,
    end: Value,
    extent: Value,
}

/// The variables of a field's planes, the newest first. The newest is the one made in this turn.
type Planes = Vec<Vec<Register>>;

impl Stepper<'_, '_> {
    pub(super) fn sweep(&mut self) {
        let (sweep, stretch) = (Sweep::of(&self.stencil.cycle), self.stretch());
        let planes: Vec<_> =
            sweep.histories.iter().map(|it| self.planes(it, sweep.lag_of(it.field))).collect();
        let (halo, builder) = (self.signed(Uniform::Halo), &mut self.generator.builder);
        let (from, to) =
            (builder.sub(stretch.start, halo), builder.add(stretch.end, sweep.length()));
        self.count("plane", from, to, |this, loading| {
            planes.iter().flat_map(|it| &it[1..]).for_each(|plane| this.read_registers(plane));
            this.load_plane(&sweep, loading, stretch);
            this.exchange_planes(&sweep, loading, stretch);
            for stage in 0..sweep.lags.len() {
                this.run_on_plane(stage, &sweep, &planes, loading, stretch);
            }
            for plane in planes.iter().flat_map(|it| &it[1..]) {
                this.write_registers(plane, |it| it.moved(SWEPT, it.at[SWEPT] + 1));
            }
        });
    }

    fn signed(&mut self, uniform: fn(u8) -> Uniform) -> Value {
        let value = self.generator.uniform(uniform(SWEPT as u8));
        self.generator.builder.bitcast(value, Ty::I32)
    }

    fn stretch(&mut self) -> Stretch {
        let (extent, advance) = (self.signed(Uniform::Size), self.signed(Uniform::Advance));
        let builder = &mut self.generator.builder;
        let tile = builder.bitcast(self.block.tile[SWEPT], Ty::I32);
        let start = builder.mul(tile, advance);
        let end = builder.add(start, advance);
        Stretch { start, end: builder.min(end, extent), extent }
    }

    fn planes(&mut self, history: &History, lag: i32) -> Planes {
        let (stage, param) = history.reader;
        let plane = |age| {
            self.block.coordinates.iter_mut().for_each(|at| at[SWEPT] = -lag - age);
            self.registers(history.field, &self.generator.kernels[stage][param])
        };
        (0..=history.depth).map(plane).collect()
    }

    /// Moves the block so many planes behind the one that is being loaded, and gives that plane.
    fn move_behind(&mut self, loading: Value, lag: i32, stretch: Stretch) -> Value {
        let builder = &mut self.generator.builder;
        let plane = builder.sub(loading, lag);
        let inside = match self.stencil.cycle.wraps[SWEPT] {
            true => {
                let rest = builder.rem(plane, stretch.extent);
                let positive = builder.add(rest, stretch.extent);
                builder.rem(positive, stretch.extent)
            }
            false => {
                let last = builder.sub(stretch.extent, 1);
                builder.op(Op::ClampIndex, &[plane, last])
            }
        };
        let (is_after, is_before) =
            (builder.le(stretch.start, plane), builder.lt(plane, stretch.end));
        let slice = (builder.bitcast(inside, Ty::U32), builder.and(is_after, is_before));
        self.block.move_to_plane(self.generator, self.stencil, slice, -lag);
        plane
    }

    fn load_plane(&mut self, sweep: &Sweep, loading: Value, stretch: Stretch) {
        self.move_behind(loading, 0, stretch);
        for &History { field, reader: (stage, param), .. } in &sweep.histories {
            if let Field::Stored(operand) = field {
                self.load(field, operand, self.layout(stage, param));
            }
        }
    }

    fn exchange_planes(&mut self, sweep: &Sweep, loading: Value, stretch: Stretch) {
        let mut scalars = Vec::new();
        for (stage, &lag) in sweep.lags.iter().enumerate() {
            self.move_behind(loading, lag, stretch);
            scalars.extend(self.neighbours(stage, |_| true));
        }
        self.fetch(&scalars);
    }

    fn run_on_plane(
        &mut self,
        stage: usize,
        sweep: &Sweep,
        planes: &[Planes],
        loading: Value,
        stretch: Stretch,
    ) {
        let plane = self.move_behind(loading, sweep.lags[stage], stretch);
        let arguments = self.fixed_arguments(stage);
        self.run_stage(stage, arguments, None);
        let states =
            self.stencil.cycle.state.iter().filter(|it| usize::from(it.output.stage) == stage);
        states.for_each(|state| self.store(state, state.output.younger()));
        for (history, planes) in sweep.histories.iter().zip(planes) {
            let is_own =
                matches!(history.field, Field::Computed(it) if usize::from(it.stage) == stage);
            if is_own && history.has_neighbours && !self.stencil.cycle.wraps[SWEPT] {
                self.clamp_planes(planes, plane, stretch.extent);
            }
        }
    }

    /// Makes the planes before the first and after the last into copies of those.
    fn clamp_planes(&mut self, planes: &Planes, plane: Value, extent: Value) {
        let newest = planes[0][0].scalar.at[SWEPT];
        let builder = &mut self.generator.builder;
        let (is_first, is_beyond) = (builder.eq(plane, 0), builder.le(extent, plane));
        self.write_registers(&planes[0], |scalar| scalar);
        self.when(is_first, |this| {
            planes[1..]
                .iter()
                .for_each(|older| this.write_registers(older, |it| it.moved(SWEPT, newest)));
        });
        self.when(is_beyond, |this| {
            this.write_registers(&planes[0], |it: Scalar| it.moved(SWEPT, newest - 1))
        });
        planes.iter().for_each(|plane| self.read_registers(plane));
    }
}
