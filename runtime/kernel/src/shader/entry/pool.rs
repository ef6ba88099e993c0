//! A variable output for which a whole workgroup counts and stores together, at memory speed.

use super::push::count_layout;
use crate::ir::device::Builtin;
use crate::ir::{Build, Kind, Space, Stmt, Ty, Value};
use crate::shader::generator::{Generator, Point};
use crate::shader::spec::Arg;
use crate::shader::{THREADS, Uniform};

impl Generator<'_> {
    pub(super) fn push_in_pool(&mut self, points: &[Point]) {
        let last = self.last();
        let params = self.spec.nodes[last].args.iter().zip(&self.kernels[last].params);
        let pushed = params.filter_map(|(arg, param)| match (*arg, param.kind) {
            (Arg::Pushed { counts, values }, Kind::Pushed(Some(bound))) => {
                Some((counts, values, bound, &param.layout))
            }
            _ => None,
        });
        let [(counts, values, bound, layout)] = pushed.collect::<Vec<_>>()[..] else {
            unreachable!("a pool has one variable output")
        };

        let next = self.builder.var_holding("next", 0u32);
        let advance = move |generator: &mut Generator| {
            let at = generator.builder.get(next);
            let after = generator.builder.add(at, 1u32);
            generator.builder.set(next, after);
            at
        };
        for point in points {
            let outcomes =
                self.run_nodes(last + 1, &[*point], &mut |generator, _, _| _ = advance(generator));
            self.store_outputs(&[*point], &outcomes);
        }
        let own = self.builder.get(next);
        let (before, total) = self.sum_over_workgroup(own);

        let (group, thread, count) =
            (self.workgroup(0), self.builtin(Builtin::Thread), self.uniform(Uniform::Count));
        let (final_element, per_group) =
            (self.builder.sub(count, 1u32), THREADS * points.len() as u32);
        let final_group = self.builder.div(final_element, per_group);
        let Some(values) = values else {
            let (is_first, is_wanted) =
                (self.builder.eq(thread, 0u32), self.builder.le(group, final_group));
            let (reports, place) =
                (self.builder.and(is_first, is_wanted), self.place_at_index(counts, group));
            return self.when(reports, |generator| {
                generator.store_elements(counts, place, &count_layout(), &[&[total]])
            });
        };

        let pool: Vec<_> = layout
            .leaves
            .iter()
            .map(|leaf| {
                self.builder.array("pool", leaf.format.ty(), per_group * bound, Space::Shared)
            })
            .collect();
        self.builder.set(next, before);
        for point in points {
            self.run_nodes(last + 1, &[*point], &mut |generator, _, element| {
                let at = advance(generator);
                let at = generator.builder.bitcast(at, Ty::I32);
                pool.iter().zip(element).for_each(|(&array, &value)| {
                    generator.builder.push(Stmt::SetItem(array, at, value))
                });
            });
        }
        self.builder.push(Stmt::Sync);
        let slot = self.builder.min(group, final_group);
        let (start, _) = self.share(counts, slot);
        let end = self.builder.add(start, total);
        let end = self.within(values, end);
        for round in 0..points.len() as u32 * bound {
            let item = self.builder.add(thread, round * THREADS);
            let at = self.builder.add(start, item);
            let is_wanted = self.builder.lt(at, end);
            self.when(is_wanted, |generator| {
                let (item, place) = (
                    generator.builder.bitcast(item, Ty::I32),
                    generator.place_at_index(values, at),
                );
                let element: Vec<_> =
                    pool.iter().map(|&array| generator.builder.item(array, item)).collect();
                generator.store_elements(values, place, layout, &[&element]);
            });
        }
    }

    /// The sum of a `U32` over the invocations before this one, and over all of them.
    fn sum_over_workgroup(&mut self, own: Value) -> (Value, Value) {
        let arrays = [0, 1].map(|_| self.builder.array("sums", Ty::U32, THREADS, Space::Shared));
        let thread = self.builtin(Builtin::Thread);
        let (slot, mut sum, levels) =
            (self.builder.bitcast(thread, Ty::I32), own, THREADS.ilog(4) as usize);
        // Each level takes in three earlier segments, and has the other array, so one barrier will do.
        for level in 0..levels {
            self.builder.push(Stmt::SetItem(arrays[level % 2], slot, sum));
            self.builder.push(Stmt::Sync);
            for reach in [1, 2, 3].map(|steps| steps << (2 * level)) {
                let (other, exists) = (self.builder.sub(slot, reach), self.builder.le(reach, slot));
                let other = self.builder.max(other, 0);
                let earlier = self.builder.item(arrays[level % 2], other);
                let earlier = self.builder.select(exists, earlier, 0u32);
                sum = self.builder.add(sum, earlier);
            }
        }
        self.builder.push(Stmt::SetItem(arrays[levels % 2], slot, sum));
        self.builder.push(Stmt::Sync);
        let last = self.builder.constant(THREADS as i32 - 1);
        (self.builder.sub(sum, own), self.builder.item(arrays[levels % 2], last))
    }
}
