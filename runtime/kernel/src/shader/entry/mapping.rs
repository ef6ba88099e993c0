//! From an invocation's ids to the points that it computes.

use crate::ir::Value;
use crate::ir::device::Builtin;
use crate::shader::generator::{Generator, Point, Position};
use crate::shader::spec::{Addressing, Mapping, Source};
use crate::shader::{THREADS, Uniform};

/// Whether the invocation has any work, unless it must have; and its points.
type Points = (Option<Value>, Vec<Point>);

impl Generator<'_> {
    pub(super) fn points(&mut self) -> Points {
        match self.spec.mapping {
            Mapping::Linear { run } | Mapping::Pooled { run } => self.linear(run.into()),
            Mapping::Segments { .. } => self.with_stand_ins(),
            Mapping::Words => self.linear(4),
            Mapping::Staged(staging) | Mapping::Transposed(staging) => self.staged_points(&staging),
            Mapping::Grid { tile, has_quads } => self.grid(tile, has_quads),
            Mapping::Groups => self.groups(),
            Mapping::Pixels { lead, .. } => self.pixel(lead),
            Mapping::Teams { .. }
            | Mapping::Stencil(_)
            | Mapping::Rows { .. }
            | Mapping::Columns { .. }
            | Mapping::Binned { .. } => {
                unreachable!("these find their own points")
            }
        }
    }

    /// The workgroup's number along one of the first two dimensions. A dispatch that is too long
    /// for one goes on in the third. A pass in parts is told where each begins instead.
    pub(super) fn workgroup(&mut self, dimension: u8) -> Value {
        let (along, layer) =
            (self.builtin(Builtin::Group(dimension)), self.builtin(Builtin::Group(2)));
        if self.spec.is_in_parts {
            let first = self.uniform(Uniform::FirstGroup(dimension));
            return self.builder.add(first, along);
        }
        let wrap = self.uniform(Uniform::Wrap(dimension));
        self.mul_add(layer, wrap, along)
    }

    pub(super) fn invocation(&mut self) -> Value {
        let (group, thread, threads) =
            (self.workgroup(0), self.builtin(Builtin::Thread), self.builder.constant(THREADS));
        self.mul_add(group, threads, thread)
    }

    /// The invocation's row and column in a workgroup whose width is a uniform power of two, and that width.
    pub(super) fn split_workgroup(&mut self) -> (Value, Value, Value) {
        let (thread, shift) = (self.builtin(Builtin::Thread), self.uniform(Uniform::WidthShift));
        let width = self.builder.shl(1u32, shift);
        let mask = self.builder.sub(width, 1u32);
        (self.builder.shr(thread, shift), self.builder.and(thread, mask), width)
    }

    /// Whether this is one of the first `count` of `per_group` things that each workgroup has.
    /// The last layer of a dispatch overshoots, and there the thing's own number may wrap round.
    pub(super) fn is_among(&mut self, number: Value, count: Value, per_group: Value) -> Value {
        let (group, groups) = (self.workgroup(0), self.builder.div(count, per_group));
        let (is_near, is_before) = (self.builder.le(group, groups), self.builder.lt(number, count));
        self.builder.and(is_near, is_before)
    }

    /// One element each. An invocation without one still meets the others, and stands in for the last.
    fn with_stand_ins(&mut self) -> Points {
        let (thread, zero) = (self.builtin(Builtin::Thread), self.builder.constant(0u32));
        let (first, count) = (self.point_of_invocation(zero).0, self.uniform(Uniform::Count));
        let (number, point) = self.point_of_invocation(thread);
        let (is_real, threads) = (self.builder.lt(number, count), self.builder.constant(THREADS));
        (
            Some(self.is_among(first, count, threads)),
            vec![Point { is_real: Some(is_real), ..point }],
        )
    }

    /// The number of any invocation of the workgroup among all, and the element that it takes or stands in for.
    pub(in crate::shader) fn point_of_invocation(&mut self, thread: Value) -> (Value, Point) {
        let (group, threads) = (self.workgroup(0), self.builder.constant(THREADS));
        let (number, count) = (self.mul_add(group, threads, thread), self.uniform(Uniform::Count));
        let last = self.builder.sub(count, 1u32);
        let index = self.builder.min(number, last);
        let position = self.unravel(index, 0);
        (number, self.point(position, index))
    }

    fn linear(&mut self, run: u32) -> Points {
        let (invocation, count) = (self.invocation(), self.uniform(Uniform::Count));
        let start = self.builder.mul(invocation, run);
        let per_group = self.builder.constant(THREADS * run);
        let is_inside = self.is_among(start, count, per_group);
        self.run_from(start, count, is_inside, run)
    }

    /// The `run` consecutive points from element `start` on, of the `count` that there are.
    pub(super) fn run_from(
        &mut self,
        start: Value,
        count: Value,
        is_inside: Value,
        run: u32,
    ) -> Points {
        // In a pool, an invocation with no elements still meets the others, and stands in for the first.
        let is_pooled = matches!(self.spec.mapping, Mapping::Pooled { .. });
        let start = if is_pooled { self.builder.select(is_inside, start, 0u32) } else { start };
        let first = self.uniform(Uniform::First);
        let in_domain = self.builder.add(start, first);
        let corner = self.unravel(in_domain, 0);
        let last = self.builder.sub(count, 1u32);
        let room = self.builder.sub(last, start);

        let crosses_rows = self.spec.mapping == Mapping::Words;
        let moved = |generator: &mut Self, steps: Value| {
            let (mut position, index) = (corner, generator.builder.add(start, steps));
            position[0] = generator.builder.add(corner[0], steps);
            if crosses_rows {
                generator.carry(&mut position);
            }
            generator.point(position, index)
        };
        let points = (0..run).map(|nth| {
            if nth == 0 && run == 1 {
                return self.point(corner, start);
            }
            // Past the end, a point repeats the last element, and a quad the last quad.
            let (steps, whole_quads) = (self.builder.min(room, nth), self.builder.and(room, !3u32));
            let quad_steps = if nth < 4 {
                self.builder.constant(0u32)
            } else {
                self.builder.min(whole_quads, nth & !3)
            };
            let (point, lead) = (moved(self, steps), moved(self, quad_steps));
            let is_near = (nth > 0).then(|| self.builder.le(nth, room));
            let is_real = [is_near, is_pooled.then_some(is_inside)]
                .into_iter()
                .flatten()
                .reduce(|a, b| self.builder.and(a, b));
            Point {
                tile: if crosses_rows { [nth as u8; 4] } else { [nth as u8, 0, 0, 0] },
                quad: Some((lead.position, lead.index, nth % 4)),
                is_real,
                ..point
            }
        });
        ((!is_pooled).then_some(is_inside), points.collect())
    }

    /// Moves a position that is less than a row beyond the end of its row into the next.
    fn carry(&mut self, position: &mut Position) {
        for axis in 0..usize::from(self.spec.rank) - 1 {
            let size = self.uniform(Uniform::Size(axis as u8));
            let (is_beyond, back) =
                (self.builder.le(size, position[axis]), self.builder.sub(position[axis], size));
            let carried = self.builder.convert(is_beyond, crate::ir::Ty::U32);
            position[axis] = self.builder.select(is_beyond, back, position[axis]);
            position[axis + 1] = self.builder.add(position[axis + 1], carried);
        }
    }

    /// Tiles that would overhang are pulled back inside, and so write some elements twice, alike.
    fn grid(&mut self, [columns, rows]: [u8; 2], has_quads: bool) -> Points {
        let (down, across, width) = self.split_workgroup();
        let run = if has_quads { 4 } else { 1 };
        let across = self.builder.mul(across, u32::from(run));
        let (shift, size_x) = (self.uniform(Uniform::WidthShift), self.uniform(Uniform::Size(0)));
        let (group_x, group_y) = (self.workgroup(0), self.workgroup(1));
        let (span, height) =
            (self.builder.mul(width, u32::from(columns)), self.builder.shr(THREADS, shift));
        let (x, tile_row) =
            (self.mul_add(group_x, span, across), self.mul_add(group_y, height, down));

        let tile_rows = self.uniform(Uniform::TileRows);
        let (plane, tile_row) = if self.spec.rank > 2 {
            self.div_rem(tile_row, tile_rows)
        } else {
            (self.builder.constant(0u32), tile_row)
        };
        let mut corner = self.unravel(plane, 2);
        let (is_across, is_down) =
            (self.builder.lt(x, size_x), self.builder.lt(tile_row, tile_rows));
        let mut is_inside = self.builder.and(is_across, is_down);
        if self.spec.rank > 2 {
            let planes = self.uniform(Uniform::Size(self.spec.rank - 1));
            let is_deep = self.builder.lt(corner[usize::from(self.spec.rank) - 1], planes);
            is_inside = self.builder.and(is_inside, is_deep);
        }
        if self.spec.rank > 1 {
            let (y, size_y) =
                (self.builder.mul(tile_row, u32::from(rows)), self.uniform(Uniform::Size(1)));
            let lowest = self.builder.sub(size_y, u32::from(rows));
            corner[1] = if rows == 1 { y } else { self.builder.min(y, lowest) };
        }
        let last_x = self.builder.sub(size_x, 1u32);

        let mut points = Vec::new();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let (mut local, steps) =
                (corner, self.builder.constant(u32::from(column - column % run)));
            let lead_x = self.mul_add(width, steps, x);
            let wanted = self.builder.add(lead_x, u32::from(column % run));
            local[0] = if column == 0 { x } else { self.builder.min(wanted, last_x) };
            let (above, down) = (self.ravel(local), self.builder.constant(u32::from(row)));
            let index = self.mul_add(size_x, down, above);
            let mut point = Point { tile: [column, row, 0, 0], ..self.point(local, index) };
            // Added last and as an `int`, as a kernel adds its own offsets, so that the sums meet.
            let y = self.builder.bitcast(point.position[1], crate::ir::Ty::I32);
            let y = self.builder.add(y, i32::from(row));
            point.position[1] = self.builder.bitcast(y, crate::ir::Ty::U32);
            if has_quads {
                // What a quad loads beyond the last column belongs to no element.
                let (mut lead, last_quad) = (point.position, self.builder.and(last_x, !3u32));
                lead[0] = self.builder.min(lead_x, last_quad);
                (point.quad, point.is_real) = (
                    Some((lead, index, u32::from(column % run))),
                    Some(self.builder.le(wanted, last_x)),
                );
            }
            points.push(point);
        }
        (Some(is_inside), points)
    }

    fn groups(&mut self) -> Points {
        let [x, y, z] = self.kernels[0].group.expect("the kernel has groups");
        let (mut group, mut thread) = (self.workgroup(0), self.builtin(Builtin::Thread));
        let (mut local, mut in_group, mut is_real) =
            (self.origin(), self.origin(), self.builder.constant(true));
        for (axis, side) in [x, y, z, 1].into_iter().enumerate() {
            let (size, is_flat, side) =
                (self.uniform(Uniform::Size(axis as u8)), side == 1, self.builder.constant(side));
            let last = self.builder.sub(size, 1u32);
            let last_group = self.builder.div(last, side);
            let groups = self.builder.add(last_group, 1u32);
            let along;
            (group, along) = self.div_rem(group, groups);
            // A barrier may depend on a position that the group shares, if WGSL can see that it does.
            (thread, in_group[axis]) = if is_flat {
                (thread, self.builder.constant(0u32))
            } else {
                self.div_rem(thread, side)
            };
            let wanted = self.mul_add(along, side, in_group[axis]);
            let is_within = self.builder.le(wanted, last);
            (local[axis], is_real) =
                (self.builder.min(wanted, last), self.builder.and(is_real, is_within));
        }
        let index = self.ravel(local);
        let point = Point { in_group, is_real: Some(is_real), ..self.point(local, index) };
        (Some(self.builder.eq(group, 0u32)), vec![point])
    }

    fn pixel(&mut self, lead: u16) -> Points {
        let spec = self.operand(lead);
        let pixel = [0, 1].map(|axis| self.builtin(Builtin::Pixel(axis)));
        let mut position = self.origin();
        let mut is_inside;
        if matches!(spec.source, Source::Texture(_, Addressing::Rows)) && self.spec.rank <= 2 {
            // The scissor rectangle is exactly the launch. But pixels beside it may run too, for
            // derivatives, and on their data a loop might not end.
            let has_loop = self.kernels.iter().any(|kernel| kernel.function.has_loop());
            is_inside = has_loop.then(|| self.builder.constant(true));
            for axis in 0..self.spec.rank {
                let corner = if spec.has_offset {
                    self.uniform(Uniform::Corner(lead, axis))
                } else {
                    position[3]
                };
                position[usize::from(axis)] = self.builder.sub(pixel[usize::from(axis)], corner);
            }
        } else {
            let width = self.uniform(Uniform::TextureWidth(lead));
            let offset =
                if spec.has_offset { self.uniform(Uniform::Offset(lead)) } else { position[3] };
            let texel = self.mul_add(pixel[1], width, pixel[0]);
            let mut rest = self.builder.sub(texel, offset);
            if spec.is_flat {
                let count = self.uniform(Uniform::Count);
                let position = self.unravel(rest, 0);
                return (Some(self.builder.lt(rest, count)), vec![self.point(position, rest)]);
            }
            for axis in (1..self.spec.rank).rev() {
                let stride = self.uniform(Uniform::Stride(lead, axis));
                (position[usize::from(axis)], rest) = self.div_rem(rest, stride);
            }
            position[0] = rest;
            is_inside = Some(self.builder.le(offset, texel));
        }
        let mut local = position;
        for axis in 0..self.spec.rank {
            let at = usize::from(axis);
            if self.spec.has_origin {
                let origin = self.uniform(Uniform::Origin(axis));
                local[at] = self.builder.sub(position[at], origin);
            }
            is_inside = is_inside.map(|so_far| {
                let size = self.uniform(Uniform::Size(axis));
                let is_within = self.builder.lt(local[at], size);
                self.builder.and(so_far, is_within)
            });
        }
        let index = self.ravel(local);
        (is_inside, vec![Point { position, ..self.point(local, index) }])
    }
}
