//! Shares a column out among a team, in unbroken stretches, and combines the members' totals in order.
//!
//! A column runs along any axis but `.x`. Neighbouring invocations have neighbouring columns, so they
//! read neighbouring addresses.

use super::lines::Share;
use crate::ir::device::Builtin;
use crate::ir::{Build, Space, Stmt, Value};
use crate::shader::generator::{Generator, Point};
use crate::shader::{THREADS, Uniform};

impl Generator<'_> {
    pub(super) fn columns(&mut self, axis: u8, members: u32, stretch: u32) {
        let share = self.share_of_column(axis, members, stretch);
        self.run_on_line(&share, Self::fold_in_order);
    }

    fn share_of_column(&mut self, axis: u8, members: u32, stretch: u32) -> Share {
        let (thread, teams) =
            (self.builtin(Builtin::Thread), self.builder.constant(THREADS / members));
        let ((member, team), group) = (self.div_rem(thread, teams), self.workgroup(0));
        let (elements, length) = (self.uniform(Uniform::Count), self.uniform(Uniform::Size(axis)));
        let (number, columns) =
            (self.mul_add(group, teams, team), self.builder.div(elements, length));
        let is_inside = self.builder.lt(number, columns);
        let number = self.builder.select(is_inside, number, 0u32);
        let start = self.start_of_column(axis, number);

        let (first, last) = (self.builder.mul(member, stretch), self.builder.sub(length, 1u32));
        let (mut points, mut is_within) = (Vec::new(), Vec::new());
        for nth in 0..stretch {
            let (wanted, mut position) = (self.builder.add(first, nth), start.position);
            position[usize::from(axis)] = self.builder.min(wanted, last);
            let index = self.ravel(position);
            points.push(Point { tile: [nth as u8, 0, 0, 0], ..self.point(position, index) });
            is_within.push(Some(self.builder.le(wanted, last)));
        }
        Share { axis, start, is_inside, members, member, points, is_within }
    }

    fn start_of_column(&mut self, axis: u8, number: Value) -> Point {
        let (mut position, mut rest) = (self.origin(), number);
        for other in (0..self.spec.rank).filter(|&other| other != axis) {
            let size = self.uniform(Uniform::Size(other));
            (rest, position[usize::from(other)]) = self.div_rem(rest, size);
        }
        self.point(position, number)
    }

    fn fold_in_order(&mut self, node: usize, share: &Share, own: Vec<Value>) -> Vec<Value> {
        let (thread, teams) =
            (self.builtin(Builtin::Thread), self.builder.constant(THREADS / share.members));
        let array = |&leaf: &Value| {
            self.builder.array("totals", self.builder.ty(leaf), THREADS, Space::Shared)
        };
        let totals: Vec<_> = own.iter().map(array).collect();
        self.put_total(&totals, thread, &own);
        self.builder.push(Stmt::Sync);

        let ((_, team), length) =
            (self.div_rem(thread, teams), self.uniform(Uniform::Size(share.axis)));
        let (stretch, second) = (share.points.len() as u32, self.builder.constant(1u32));
        let padded = self.builder.add(length, stretch - 1);
        let (busy, first) = (self.builder.div(padded, stretch), self.total_at(&totals, team));
        let total: Vec<_> =
            first.into_iter().map(|leaf| self.builder.var_holding("total", leaf)).collect();
        self.count("member", second, busy, |generator, member| {
            let slot = generator.mul_add(member, teams, team);
            let later = generator.total_at(&totals, slot);
            generator.add_to(node, &total, later);
        });
        total.into_iter().map(|var| self.builder.get(var)).collect()
    }
}
