//! Variable outputs. The kernels run twice: once to count their pushes, and, when the counts have
//! been summed, once more to put each value in its place.

use crate::ir::{Format, Layout, ParamId, Ty, Value, Var};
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
            let next = self.b.var(format!("{}_next", info.name), Ty::U32);
            let values = values.map(|values| {
                let (start, end) = self.share(counts, slot);
                self.b.set(next, start);
                (values, self.within(values, end))
            });
            cursors.push(Cursor { param, counts, values, next });
        }

        let mut on_push = |g: &mut Generator, param: ParamId, element: &[Value]| {
            let Some(cursor) = cursors.iter().find(|cursor| cursor.param == param) else { return };
            let at = g.b.get(cursor.next);
            let after = g.b.add(at, 1u32);
            g.b.set(cursor.next, after);
            if let Some((operand, end)) = cursor.values {
                let has_room = g.b.lt(at, end);
                g.when(has_room, |g| {
                    let place = g.place_at_index(operand, at);
                    g.store_elements(operand, place, &g.kernels[last][param].layout, &[element]);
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
                (self.b.get(cursor.next), self.place_at_index(cursor.counts, slot));
            self.when_some(points[0].is_real, |g| {
                g.store_elements(cursor.counts, place, &count_layout(), &[&[count]])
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
        let last_slot = self.b.bitcast(last_slot, Ty::U32);
        let (low, high) = (self.b.var_holding("low", 0u32), self.b.var_holding("high", last_slot));
        let (zero, steps) = (self.b.constant(0u32), self.uniform(Uniform::SearchSteps));
        self.count("step", zero, steps, |g, _| {
            let (from, to) = (g.b.get(low), g.b.get(high));
            let gap = g.b.sub(to, from);
            let half = g.b.shr(gap, 1u32);
            let middle = g.b.add(from, half);
            let (end, after) = (g.sum_at(counts, middle), g.b.add(middle, 1u32));
            let is_later = g.b.le(end, result.index);
            let (from, to) = (g.b.select(is_later, after, from), g.b.select(is_later, to, middle));
            g.b.set(low, from);
            g.b.set(high, to);
        });
        let slot = self.b.get(low);
        let (start, _) = self.share(counts, slot);

        let info = &self.kernels[last][param];
        let next = self.b.var_holding(format!("{}_next", info.name), start);
        let kept: Vec<_> = info
            .layout
            .leaves
            .iter()
            .map(|leaf| self.b.var(&info.name, leaf.format.ty()))
            .collect();
        let position = self.unravel(slot, 0);
        let point = self.point(position, slot);
        self.run_nodes(last + 1, &[point], &mut |g, pushed, element| {
            if pushed == param {
                let at = g.b.get(next);
                let (is_wanted, after) = (g.b.eq(at, result.index), g.b.add(at, 1u32));
                g.b.set(next, after);
                g.when(is_wanted, |g| {
                    kept.iter().zip(element).for_each(|(&var, &value)| g.b.set(var, value))
                });
            }
        });
        let element: Vec<_> = kept.iter().map(|&var| self.b.get(var)).collect();
        let place = self.place_at_index(values, result.index);
        self.store_elements(values, place, &info.layout, &[&element]);
    }

    /// An end that lies inside a stream of values, which may have been cut short.
    pub(super) fn within(&mut self, values: u16, end: Value) -> Value {
        let last = self.uniform_of(Ty::I32, Uniform::Last(values, 0));
        let last = self.b.bitcast(last, Ty::U32);
        let room = self.b.add(last, 1u32);
        self.b.min(end, room)
    }

    /// Where the values of one invocation start and end.
    pub(super) fn share(&mut self, counts: u16, slot: Value) -> (Value, Value) {
        let (is_first, floor) = (self.b.eq(slot, 0u32), self.b.max(slot, 1u32));
        let previous = self.b.sub(floor, 1u32);
        let before = self.sum_at(counts, previous);
        (self.b.select(is_first, 0u32, before), self.sum_at(counts, slot))
    }

    fn sum_at(&mut self, counts: u16, slot: Value) -> Value {
        let place = self.place_at_index(counts, slot);
        self.load_element(place, &count_layout())[0]
    }
}
