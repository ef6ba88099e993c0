//! Gives lanes to the values and variables that differ between the columns of a row.

use super::control::Active;
use super::extremes::Shortcuts;
use super::memory::Lookup;
use super::walks::Walks;
use crate::analysis::{Effects, Indices, Liveness, Variance};
use crate::ir::lanes::Read;
use crate::ir::{Array, Build, Builder, Const, Definitions, Expr, Function, Kernel, Op, Stmt};
use crate::ir::{Space, Subroutine, Ty, Value, Var, defined_in};

/// How a value of the source is held.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// It is the same in every lane.
    Scalar(Value),
    /// Each lane has one more than the last, so the first stands for them all.
    Counting(Value),
    Lanes(Value),
}

/// What takes the lane form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Compiler,
    Interpreter { is_in_a_row: bool },
}

const SCATTERED: Target = Target::Interpreter { is_in_a_row: false };

pub(super) struct Widener<'k> {
    pub target: Target,
    pub kernel: &'k Kernel,
    pub source: &'k Function,
    pub definitions: Definitions<'k>,
    pub indices: Indices<'k>,
    pub variance: Variance,
    pub liveness: Liveness,
    pub out: Builder,
    pub rows: u8,
    /// The row that is being written.
    pub row: u8,
    /// For each value, and below, each variable: one, or one for each row if it differs between them.
    forms: Vec<Vec<Form>>,
    pub vars: Vec<Vec<Var>>,
    /// The gathers that have been located in the open blocks.
    pub located: Vec<(Lookup, Value)>,
    pub walks: Walks,
    /// `Some` inside a loop that is written twice.
    pub shortcuts: Option<Shortcuts>,
}

impl Build for Widener<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
}

impl<'k> Widener<'k> {
    /// The body of a kernel. Unless an element may run twice, only fresh lanes are active.
    pub fn element(kernel: &'k Kernel, rows: u8, effects: &Effects, target: Target) -> Function {
        Widener::new(kernel, &kernel.function, rows, target)
            .finish((!effects.is_elementwise()).then_some(Expr::Lanes(Read::Fresh)))
    }

    pub fn subroutine(kernel: &'k Kernel, subroutine: &'k Subroutine) -> Function {
        let mask = Expr::Argument(subroutine.params.len() as u32);
        Widener::new(kernel, &subroutine.function, 1, Target::Compiler).finish(Some(mask))
    }

    fn new(kernel: &'k Kernel, source: &'k Function, rows: u8, target: Target) -> Self {
        let variance = if target == SCATTERED { Variance::in_any_order } else { Variance::of };
        let (variance, mut out) = (variance(kernel, source), Builder::default());
        for (array, info) in (0..).map(Array).zip(&source.arrays) {
            let is_own = info.space != Space::Shared;
            let ty = info.ty.with_lanes(is_own && variance.array(array).by_column());
            out.array(&info.name, ty, info.len, info.space.clone());
        }
        let vars = (0..).map(Var).zip(&source.vars).map(|(var, info)| {
            let (varies, name) = (variance.var(var), &info.name);
            let copies = 0..if varies.by_row() { rows } else { 1 };
            copies.map(|_| out.var(name, info.ty.with_lanes(varies.by_column()))).collect()
        });
        let (vars, forms) = (vars.collect(), vec![Vec::new(); source.values.len()]);
        Widener {
            definitions: source.definitions(),
            indices: Indices::of(source),
            liveness: Liveness::of(source),
            row: 0,
            located: Vec::new(),
            walks: Walks::default(),
            shortcuts: None,
            target,
            kernel,
            source,
            variance,
            out,
            rows,
            forms,
            vars,
        }
    }

    fn finish(mut self, mask: Option<Expr>) -> Function {
        let mask = mask.map(|mask| self.out.define(Ty::BOOL.with_lanes(true), mask));
        self.statements(&self.source.body, Active::at_start(mask));
        self.out.finish()
    }

    /// Calls `write` for each row, or if they are all alike, for the first.
    pub fn each_row(&mut self, differs: bool, mut write: impl FnMut(&mut Self)) {
        for row in 0..if differs { self.rows } else { 1 } {
            self.row = row;
            write(self);
        }
        self.row = 0;
    }

    pub fn define(&mut self, value: Value, expr: &Expr) {
        let info = &self.source[value];
        self.out.location = info.location;
        self.each_row(self.variance.value(value).by_row(), |this| {
            let form @ (Form::Scalar(new) | Form::Counting(new) | Form::Lanes(new)) =
                match this.walked(value).or_else(|| this.extreme(value)) {
                    Some(read) => Form::Lanes(this.lanes_of(info.ty, read)),
                    None => this.expr(info.ty, expr),
                };
            info.name.into_iter().for_each(|var| this.out.name(new, this.var(var)));
            this.forms[value.index()].push(form);
        });
    }

    /// Lets a block be written again.
    pub fn forget(&mut self, block: &[Stmt]) {
        defined_in(block).into_iter().for_each(|value| self.forms[value.index()].clear());
    }

    fn expr(&mut self, ty: Ty, expr: &Expr) -> Form {
        match expr {
            Expr::Const(constant) => Form::Scalar(self.out.constant(*constant)),
            Expr::Op(op, operands) => self.op(*op, operands),
            Expr::Get(var) => {
                let value = self.out.get(self.var(*var));
                self.form_of(value)
            }
            Expr::Position(..) if self.target == SCATTERED => {
                Form::Lanes(self.lanes_of(ty, Read::Each(Box::new(expr.clone()))))
            }
            Expr::Position(_, axis) => {
                let first = self.out.define(ty, self.in_row(expr.clone()));
                if *axis == 0 { Form::Counting(first) } else { Form::Scalar(first) }
            }
            Expr::Argument(_) => Form::Lanes(self.out.define(ty.with_lanes(true), expr.clone())),
            _ => {
                let value = self.read(ty, expr);
                self.form_of(value)
            }
        }
    }

    fn op(&mut self, op: Op, operands: &[Value]) -> Form {
        use Form::{Counting, Scalar};
        let forms: Vec<_> = operands.iter().map(|&operand| self.form(operand)).collect();
        if let (Op::Add | Op::Sub, &[Counting(a), Scalar(b)])
        | (Op::Add, &[Scalar(a), Counting(b)]) = (op, &forms[..])
        {
            return Counting(self.out.op(op, &[a, b]));
        }
        let has_lanes = operands.iter().any(|&operand| self.varies(operand));
        if has_lanes && self.divides_by_literal(op, operands) {
            let operands = [self.lanes(operands[0]), self.held(operands[1], false)];
            let read = Read::Each(Box::new(Expr::op(op, &operands)));
            return Form::Lanes(self.lanes_of(self.out.ty(operands[1]), read));
        }
        let operands: Vec<_> =
            operands.iter().map(|&operand| self.held(operand, has_lanes)).collect();
        let value = self.out.op(op, &operands);
        self.form_of(value)
    }

    /// rustc turns such a division of each lane into multiplications of them all.
    fn divides_by_literal(&self, op: Op, operands: &[Value]) -> bool {
        self.target == Target::Compiler
            && matches!(op, Op::Div | Op::Rem)
            && self.definitions.literal(operands[1]).is_some_and(|it| it.ty().is_integer())
    }

    fn form_of(&self, new: Value) -> Form {
        if self.out.ty(new).has_lanes { Form::Lanes(new) } else { Form::Scalar(new) }
    }

    pub fn form(&self, value: Value) -> Form {
        self.of_row(&self.forms[value.index()])
    }

    pub fn var(&self, var: Var) -> Var {
        self.of_row(&self.vars[var.index()])
    }

    fn of_row<T: Copy>(&self, rows: &[T]) -> T {
        *rows.get(usize::from(self.row)).unwrap_or(&rows[0])
    }

    /// An input or a position of the row that is being written.
    pub fn in_row(&self, expr: Expr) -> Expr {
        if self.row == 0 { expr } else { Expr::Lanes(Read::Below(self.row, Box::new(expr))) }
    }

    /// Whether a value of the source differs between lanes.
    pub fn varies(&self, value: Value) -> bool {
        !matches!(self.form(value), Form::Scalar(_))
    }

    /// A value of the source, with lanes if it differs between them or `needs_lanes`.
    pub fn held(&mut self, value: Value, needs_lanes: bool) -> Value {
        let read = match self.form(value) {
            Form::Scalar(scalar) if needs_lanes => Read::Splat(scalar),
            Form::Counting(first) => Read::Counting(first),
            Form::Scalar(held) | Form::Lanes(held) => return held,
        };
        self.lanes_of(self.source[value].ty, read)
    }

    pub fn lanes(&mut self, value: Value) -> Value {
        self.held(value, true)
    }

    /// Defines a value with lanes of a scalar type.
    pub fn lanes_of(&mut self, ty: Ty, read: Read) -> Value {
        self.out.define(ty.with_lanes(true), Expr::Lanes(read))
    }

    pub fn splat_literal(&mut self, literal: impl Into<Const>) -> Value {
        let scalar = self.out.constant(literal);
        self.splat(scalar)
    }

    /// A scalar of the new function in every lane, unless it has lanes already.
    pub fn splat(&mut self, new: Value) -> Value {
        let ty = self.out.ty(new);
        if ty.has_lanes { new } else { self.lanes_of(ty, Read::Splat(new)) }
    }
}
