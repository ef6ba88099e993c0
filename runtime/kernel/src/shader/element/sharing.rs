//! What the ways of reading through workgroup memory have in common.

use super::Inliner;
use crate::analysis::{self, TransposedLoad, UniformLoop, Variance};
use crate::ir::{Counter, Expr, Stmt, Value, Var, defined_in};
use crate::shader::Mapping;
use crate::shader::generator::Point;
use rustc_hash::FxHashMap;

impl Inliner<'_, '_> {
    /// Takes most turns of a loop through workgroup memory, if it is one for that. It gives the
    /// counter's value after them.
    pub(super) fn shared_turns(&mut self, counter: Counter, body: &[Stmt]) -> Option<Value> {
        let inside = defined_in(body);
        match self.generator.spec.mapping {
            Mapping::Staged(ref staging) => {
                let is_this = |it: &UniformLoop| {
                    it.counter == counter
                        && it.loads.iter().any(|load| inside.contains(&load.value))
                };
                let original = analysis::uniform_loops(self.kernel, self.variance())
                    .into_iter()
                    .find(is_this)?;
                Some(self.stage(staging, &original, body))
            }
            Mapping::Segments { share } => {
                let segments = analysis::segments(self.kernel, self.variance())?;
                let is_this =
                    segments.counter == counter && inside.contains(&segments.loads[0].value);
                is_this.then(|| self.windows(&segments, share.into(), body))
            }
            _ => None,
        }
    }

    /// Makes a load through workgroup memory, if it is one for that.
    pub(super) fn share_if_transposed(&mut self, value: Value) {
        let Mapping::Transposed(staging) = &self.generator.spec.mapping else { return };
        let loads = analysis::transposed_loads(self.kernel, self.variance());
        let is_this =
            |it: &&TransposedLoad| it.value == value && staging.sides[1].axes.includes(it.axis);
        loads.iter().find(is_this).into_iter().for_each(|load| self.transpose(staging, load));
    }

    pub(super) fn variance(&self) -> &Variance {
        self.variance.as_ref().expect("it is found wherever loads are shared")
    }

    /// The last of some steps, as another element takes them, perhaps with another value of a counter.
    pub(super) fn recompute(
        &mut self,
        steps: &[Value],
        point: Point,
        counter: Option<(Var, Value)>,
    ) -> Value {
        let (own, mut values) =
            (std::mem::replace(&mut self.members[0].point, point), FxHashMap::default());
        for &step in steps {
            let operand =
                |it: Value| values.get(&it).copied().unwrap_or(self.members[0].values[it.index()]);
            let expr = self.definitions.get(step).expect("a step is defined").map_operands(operand);
            let given = counter.filter(|&(var, _)| expr == Expr::Get(var)).map(|(_, value)| value);
            values.insert(
                step,
                given.unwrap_or_else(|| self.expression(self.kernel.function[step].ty, expr, 0)),
            );
        }
        self.members[0].point = own;
        values[&steps[steps.len() - 1]]
    }

    /// Writes one turn of a loop for all members, which then forget the reads that they were given for it.
    pub(super) fn take_turn(&mut self, body: &[Stmt], counter: Var, value: Value) {
        let copy = self.generator.builder.var_holding("turn", value);
        self.members.iter_mut().for_each(|member| member.counters.push((counter, copy)));
        self.block(body, &(0..self.members.len()).collect::<Vec<_>>());
        for member in &mut self.members {
            member.counters.pop();
            member.reads.clear();
        }
    }
}
