//! Writes to scatter arrays, and atomic operations on those and on shared arrays.

use super::Inliner;
use crate::ir::device::{self, Words, Write};
use crate::ir::{Atomic, AtomicPlace, Build, Const, Op, ParamId, Part, Stmt, Ty, Value};
use crate::shader::arrays::ArrayLocation;
use crate::shader::spec::Arg;
use crate::shader::uniform::Uniform;

impl Inliner<'_, '_> {
    pub(super) fn scatter(
        &mut self,
        param: ParamId,
        index: &[Value],
        parts: &[(Part, Value)],
        is_real: Option<Value>,
    ) {
        let Arg::Operand(operand) = self.args[param.index()] else { return };
        let is_wanted = self.and_is_inside(is_real, operand, index);
        let (place, layout) = (self.place(operand, index), &self.kernel[param].layout);
        self.generator
            .when_some(is_wanted, |generator| generator.store_parts(place, layout, parts));
    }

    pub(super) fn atomic(&mut self, atomic: &Atomic, member: usize) {
        let (result, is_real) =
            (self.var(atomic.result, member), self.members[member].point.is_real);
        let (builder, ty) = (&mut self.generator.builder, self.kernel.function[atomic.result].ty);
        builder.set(result, Const::zero(ty));
        // A driver must not fuse the sum with a product that made the operand.
        let operand =
            if ty.is_float() { builder.op(Op::Opaque, &[atomic.operand]) } else { atomic.operand };
        let update = |words, index| {
            let (update, result) = (atomic.update, Some(result));
            Stmt::Device(Write::Atomic(device::Atomic { update, words, index, operand, result }))
        };
        match atomic.place {
            AtomicPlace::Element { param, part, ref index } => {
                let Arg::Operand(array) = self.args[param.index()] else { return };
                let is_wanted = self.and_is_inside(is_real, array, index);
                if let Some(&bins) =
                    self.generator.bins.iter().find(|it| it.target.operand == array)
                {
                    return self.generator.when_some(is_wanted, |it| {
                        let address = it.address_in(bins.target, index).0;
                        it.add_to_bin(bins, address, part.leaf as usize, atomic.operand);
                    });
                }
                let (place, layout) = (self.place(array, index), &self.kernel[param].layout);
                self.generator
                    .when_some(is_wanted, |it| it.update_part(place, layout, part, update));
            }
            AtomicPlace::Item(array, index) => {
                let ArrayLocation::Variable(shared) = self.arrays[array.index()] else {
                    unreachable!("a shared array is a variable")
                };
                let index = self.item_index(array, index, false);
                self.generator
                    .when_some(is_real, |it| it.builder.push(update(Words::Shared(shared), index)));
            }
        }
    }

    /// A condition, with the further one that an index is within an operand.
    fn and_is_inside(
        &mut self,
        condition: Option<Value>,
        operand: u16,
        index: &[Value],
    ) -> Option<Value> {
        (0..).zip(index).fold(condition, |so_far, (axis, &index)| {
            let last = self.generator.uniform_of(Ty::I32, Uniform::Last(operand, axis));
            let builder = &mut self.generator.builder;
            let [index, last] = [index, last].map(|value| builder.bitcast(value, Ty::U32));
            let is_inside = builder.le(index, last);
            Some(so_far.map_or(is_inside, |so_far| builder.and(so_far, is_inside)))
        })
    }
}
