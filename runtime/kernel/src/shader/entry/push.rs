//! Variable outputs. The kernels run twice: once to count their pushes, and, when the counts have
//! been summed, once more to put each value in its place.

use crate::ir::{Build, Format, Layout, ParamId, Ty, Value, Var};
use crate::shader::Uniform;
use crate::shader::generator::{Generator, Point};
use crate::shader::spec::{Arg, Mapping};

/// One variable output, as one invocation sees it.
struct Cursor {
    param: ParamId,
    counts: u16,
    /// The operand for the values, and the place where this invocation's share of it ends.
    values: Option<(u16, Value)>,
    next: Var,
}

pub(super) fn count_layout() -> Layout {
    Layout::vector(Format::U32, 1)
}

impl Generator<'_> {
    /// See `store_outputs` for the result.
    pub(super) fn count_or_emit(&mut self, points: &[Point]) -> Option<Value> {
        let last = self.last();
        let slot = if let Mapping::Linear { .. } = self.spec.mapping {
            self.invocation()
        } else {
            points[0].index
        };
        let mut cursors = Vec::new();
        for (param, info) in self.kernels[last].each_param() {
            let Arg::Pushed { counts, values } = self.spec.nodes[last].args[param.index()] else {
                continue;
            };
            let next = self.builder.var(format!("{}_next", info.name), Ty::U32);
            let values = values.map(|values| {
                let (start, end) = self.share(counts, slot);
                self.builder.set(next, start);
                (values, self.within(values, end))
            });
            cursors.push(Cursor { param, counts, values, next });
        }

        let mut on_push = |generator: &mut Generator, param: ParamId, element: &[Value]| {
            let Some(cursor) = cursors.iter().find(|cursor| cursor.param == param) else { return };
            let at = generator.builder.get(cursor.next);
            let after = generator.builder.add(at, 1u32);
            generator.builder.set(cursor.next, after);
            if let Some((operand, end)) = cursor.values {
                let has_room = generator.builder.lt(at, end);
                generator.when(has_room, |generator| {
                    let place = generator.place_at_index(operand, at);
                    generator.store_elements(
                        operand,
                        place,
                        &generator.kernels[last][param].layout,
                        &[element],
                    );
                });
            }
        };
        let mut is_killed = None;
        // One point after another, which keeps their pushes in order.
        for point in points {
            let outcomes = self.run_nodes(last + 1, &[*point], &mut on_push);
            is_killed = self.store_outputs(&[*point], &outcomes);
        }
        for cursor in cursors.iter().filter(|cursor| cursor.values.is_none()) {
            let (count, place) =
                (self.builder.get(cursor.next), self.place_at_index(cursor.counts, slot));
            self.when_some(points[0].is_real, |generator| {
                generator.store_elements(cursor.counts, place, &count_layout(), &[&[count]])
            });
        }
        is_killed
    }

    /// A fragment of the result searches the sums for the element that pushed it, and runs that.
    pub(super) fn pick(&mut self, param: ParamId, result: &Point) {
        let last = self.last();
        let Arg::Pushed { counts, values: Some(values) } =
            self.spec.nodes[last].args[param.index()]
        else {
            unreachable!("a pick has somewhere to put its value")
        };
        let last_slot = self.uniform_of(Ty::I32, Uniform::Last(counts, 0));
        let last_slot = self.builder.bitcast(last_slot, Ty::U32);
        let (low, high) =
            (self.builder.var_holding("low", 0u32), self.builder.var_holding("high", last_slot));
        let (zero, steps) = (self.builder.constant(0u32), self.uniform(Uniform::SearchSteps));
        self.count("step", zero, steps, |generator, _| {
            let (from, to) = (generator.builder.get(low), generator.builder.get(high));
            let gap = generator.builder.sub(to, from);
            let half = generator.builder.shr(gap, 1u32);
            let middle = generator.builder.add(from, half);
            let (end, after) =
                (generator.sum_at(counts, middle), generator.builder.add(middle, 1u32));
            let is_later = generator.builder.le(end, result.index);
            let (from, to) = (
                generator.builder.select(is_later, after, from),
                generator.builder.select(is_later, to, middle),
            );
            generator.builder.set(low, from);
            generator.builder.set(high, to);
        });
        let slot = self.builder.get(low);
        let (start, _) = self.share(counts, slot);

        let info = &self.kernels[last][param];
        let next = self.builder.var_holding(format!("{}_next", info.name), start);
        let kept: Vec<_> = info
            .layout
            .leaves
            .iter()
            .map(|leaf| self.builder.var(&info.name, leaf.format.ty()))
            .collect();
        let position = self.unravel(slot, 0);
        let point = self.point(position, slot);
        self.run_nodes(last + 1, &[point], &mut |generator, pushed, element| {
            if pushed == param {
                let at = generator.builder.get(next);
                let (is_wanted, after) =
                    (generator.builder.eq(at, result.index), generator.builder.add(at, 1u32));
                generator.builder.set(next, after);
                generator.when(is_wanted, |generator| {
                    kept.iter()
                        .zip(element)
                        .for_each(|(&var, &value)| generator.builder.set(var, value))
                });
            }
        });
        let element: Vec<_> = kept.iter().map(|&var| self.builder.get(var)).collect();
        let place = self.place_at_index(values, result.index);
        self.store_elements(values, place, &info.layout, &[&element]);
    }

    /// An end that lies inside a stream of values, which may have been cut short.
    pub(super) fn within(&mut self, values: u16, end: Value) -> Value {
        let last = self.uniform_of(Ty::I32, Uniform::Last(values, 0));
        let last = self.builder.bitcast(last, Ty::U32);
        let room = self.builder.add(last, 1u32);
        self.builder.min(end, room)
    }

    /// Where the values of one invocation start and end.
    pub(super) fn share(&mut self, counts: u16, slot: Value) -> (Value, Value) {
        let (is_first, floor) = (self.builder.eq(slot, 0u32), self.builder.max(slot, 1u32));
        let previous = self.builder.sub(floor, 1u32);
        let before = self.sum_at(counts, previous);
        (self.builder.select(is_first, 0u32, before), self.sum_at(counts, slot))
    }

    fn sum_at(&mut self, counts: u16, slot: Value) -> Value {
        let place = self.place_at_index(counts, slot);
        self.load_element(place, &count_layout())[0]
    }
}
