//! Branches, loops, and the fold of a reduction, as jumps.

use super::super::code::{Instruction, Label, Register};
use super::super::loads::Elements;
use super::super::operations;
use super::Translator;
use brook_kernel::ir::lanes::Read;
use brook_kernel::ir::{Const, Counter, Expr, Kind, Op, Stmt, Turns, Ty, Value, Var};

/// A loop, or a branch that chunks may skip.
pub(super) struct Region {
    end: Label,
    is_loop: bool,
}

impl Translator<'_> {
    fn label(&mut self) -> Label {
        self.code.labels.push(0);
        Label(self.code.labels.len() - 1)
    }

    /// Makes a label stand for the next instruction.
    fn mark(&mut self, Label(label): Label) {
        self.code.labels[label] = self.code.body.len();
    }

    fn region(&mut self, is_loop: bool, fill: impl FnOnce(&mut Self, Label)) {
        let (depth, end) = (self.regions.len(), self.label());
        self.emit(Instruction::Save(depth));
        self.regions.push(Region { end, is_loop });
        fill(self, end);
        self.regions.pop();
        self.mark(end);
        // No chunk can have left an outermost region for good, so that one never jumps.
        self.emit(Instruction::Restore(depth, self.regions.last().map_or(end, |outer| outer.end)));
    }

    pub fn branch(&mut self, condition: Value, then: &[Stmt], otherwise: &[Stmt]) {
        let is_any = matches!(self.definitions.get(condition), Some(Expr::Lanes(Read::Any(_))));
        let condition = self.get(condition);
        match (is_any, otherwise) {
            (false, _) => self.uniform_branch(condition, then, otherwise),
            (true, []) => self.region(false, |this, end| {
                this.emit(Instruction::Keep(condition, end));
                this.block(then);
            }),
            (true, _) => {
                assert!(then.is_empty() && otherwise == [Stmt::Break], "lanes only skip or leave");
                self.now += 1;
                self.leave(Some(condition));
            }
        }
    }

    fn uniform_branch(&mut self, condition: Register, then: &[Stmt], otherwise: &[Stmt]) {
        let (second, end) = (self.label(), self.label());
        self.emit(Instruction::Unless(condition, second));
        self.block(then);
        if !otherwise.is_empty() {
            self.emit(Instruction::Jump(end));
        }
        self.mark(second);
        self.block(otherwise);
        self.mark(end);
    }

    pub fn leave(&mut self, unless: Option<Register>) {
        let depth = self.regions.iter().rposition(|it| it.is_loop).expect("a break is in a loop");
        self.emit(Instruction::Leave {
            unless,
            depth,
            end: self.regions[self.regions.len() - 1].end,
        });
    }

    pub fn repeat(&mut self, turns: Turns, body: &[Stmt]) {
        let counter = if let Turns::Counted(counter) = turns { Some(counter) } else { None };
        if let Some(Counter { var, from, .. }) = counter {
            self.assign(var, self.get(from));
        }
        self.region(true, |this, end| {
            let start = this.label();
            this.mark(start);
            counter.inspect(|&counter| this.test(counter, end));
            if turns == Turns::Unknown {
                this.emit(Instruction::Spend);
            }
            this.block(body);
            counter.inspect(|counter| this.step(counter.var));
            this.emit(Instruction::Jump(start));
        });
        self.now += 2;
    }

    fn test(&mut self, Counter { var, to, .. }: Counter, end: Label) {
        let (goes_on, operands) =
            (self.registers.take(Ty::BOOL, false), [self.var(var), self.get(to)]);
        self.apply(operations::of(Op::Lt, self.function[var].ty), goes_on, &operands);
        self.emit(Instruction::Unless(goes_on, end));
        self.registers.free(goes_on);
    }

    fn step(&mut self, var: Var) {
        let ty = self.function[var].ty;
        let (counter, one) = (self.var(var), self.literal(Const::of(ty, 1.0)));
        self.apply(operations::of(Op::Add, ty), counter, &[counter, one]);
    }

    /// A reduce function, applied down the planes of the run.
    pub fn fold(&mut self, totals: &[Var]) {
        let [input, accumulator] = [Kind::Input, Kind::Accumulator]
            .map(|kind| self.kernel.find(kind).expect("a reduce function has both"));
        for (leaf, &total) in (0u32..).zip(totals) {
            let first = self.registers.take(self.function[total].ty, true);
            self.load_together(first, self.member(input, leaf.into()), Elements::Stream(0));
            self.assign(total, first);
            self.registers.free(first);
        }
        let (start, end) = (self.label(), self.label());
        self.mark(start);
        self.emit(Instruction::NextPlane(end));
        self.element(totals);
        self.emit(Instruction::Jump(start));
        self.mark(end);
        let totals = totals.iter().map(|&total| self.var(total)).collect();
        self.store(accumulator, totals, None, 0);
    }
}
