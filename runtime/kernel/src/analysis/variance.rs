//! Which parts of a kernel are the same for every element, along a row, or down a column.

use crate::ir::{Array, Expr, Kernel, Kind, Space, Stmt, Value, Var};

/// The directions in which something may differ from one element to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Varies {
    /// Along the last axis.
    pub x: bool,
    /// Along any other axis.
    pub y: bool,
}

impl Varies {
    /// The same for every element.
    pub const NOT: Varies = Varies { x: false, y: false };
    /// Anything may differ.
    pub const FULLY: Varies = Varies { x: true, y: true };
}

impl std::ops::BitOr for Varies {
    type Output = Varies;
    fn bitor(self, other: Varies) -> Varies {
        Varies { x: self.x || other.x, y: self.y || other.y }
    }
}

/// How each value, variable and array of a kernel varies.
///
/// A variable varies with what is assigned to it and with the branches and loops around the
/// assignment. A value varies with its operands alone: it is compared only among the elements that
/// reach it together.
pub struct Variance {
    values: Vec<Varies>,
    vars: Vec<Varies>,
    arrays: Vec<Varies>,
    has_grown: bool,
}

impl Variance {
    /// Analyses a kernel.
    pub fn of(kernel: &Kernel) -> Variance {
        let function = &kernel.function;
        let shared =
            |space: &Space| if *space == Space::Shared { Varies::FULLY } else { Varies::NOT };
        let mut variance = Variance {
            values: vec![Varies::NOT; function.values.len()],
            vars: vec![Varies::NOT; function.vars.len()],
            arrays: function.arrays.iter().map(|array| shared(&array.space)).collect(),
            has_grown: true,
        };
        while std::mem::take(&mut variance.has_grown) {
            variance.spread(kernel, &function.body, Varies::NOT);
        }
        variance
    }

    /// How a value varies.
    pub fn value(&self, value: Value) -> Varies {
        self.values[value.index()]
    }

    /// How a variable varies.
    pub fn var(&self, var: Var) -> Varies {
        self.vars[var.index()]
    }

    /// How the contents of an array vary.
    pub fn array(&self, array: Array) -> Varies {
        self.arrays[array.index()]
    }

    /// How the branch that an `if` takes varies, or the turn on which a loop ends.
    pub fn control(&self, stmt: &Stmt) -> Varies {
        match stmt {
            Stmt::If(condition, ..) => self.value(*condition),
            Stmt::Loop(body) => self.exits(body),
            _ => Varies::NOT,
        }
    }

    fn exits(&self, block: &[Stmt]) -> Varies {
        let breaking = block.iter().filter(|stmt| stmt.may_break());
        breaking.fold(Varies::NOT, |all, stmt| {
            stmt.blocks().fold(all | self.control(stmt), |all, inner| all | self.exits(inner))
        })
    }

    fn spread(&mut self, kernel: &Kernel, block: &[Stmt], control: Varies) {
        for stmt in block {
            let mut varies = Varies::NOT;
            stmt.each_operand(|operand| varies = varies | self.value(operand));
            let (varies, known) = match stmt {
                Stmt::Let(value, expr) => {
                    (varies | self.source(kernel, expr), &mut self.values[value.index()])
                }
                Stmt::Set(var, _) => (varies | control, &mut self.vars[var.index()]),
                Stmt::SetItem(array, ..) | Stmt::Clear(array) => {
                    (varies | control, &mut self.arrays[array.index()])
                }
                _ => {
                    let control = control | self.control(stmt);
                    stmt.blocks().for_each(|inner| self.spread(kernel, inner, control));
                    continue;
                }
            };
            self.has_grown |= *known | varies != *known;
            *known = *known | varies;
        }
    }

    /// How an expression varies apart from its operands.
    fn source(&self, kernel: &Kernel, expr: &Expr) -> Varies {
        match expr {
            Expr::Const(_) | Expr::Op(..) => Varies::NOT,
            Expr::Get(var) => self.var(*var),
            Expr::Item(array, _) => self.array(*array),
            Expr::Param(param, _) | Expr::Element { param, .. } => match kernel[*param].kind {
                Kind::Constant | Kind::Gather(_) => Varies::NOT,
                _ => Varies::FULLY,
            },
            Expr::Position(_, axis) => Varies { x: *axis == 0, y: *axis != 0 },
            Expr::Device(_) => Varies::FULLY,
        }
    }
}
