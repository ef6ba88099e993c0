//! The IR as text, for tests and `BRT_DUMP`.

use super::{Counter, Expr, Function, Kernel, Part, Stmt, Subscript, Turns, Value, Var, lanes};
use std::fmt::{Display, Formatter, Result};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "%{}", self.0)
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.subscript {
            Some(Subscript { index, stride, len }) => {
                write!(f, ".({} + {stride} * {index} below {len})", self.leaf)
            }
            None => write!(f, ".{}", self.leaf),
        }
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "kernel {}", self.name)?;
        if let Some(group) = self.group {
            writeln!(f, "  group {group:?}")?;
        }
        for (id, param) in self.each_param() {
            let leaves = param.layout.leaves.iter();
            let leaves = list(leaves.map(|leaf| format!("{:?}@{}", leaf.format, leaf.offset)));
            writeln!(f, "  p{} {}: {:?} {{{leaves}}}", id.0, param.name, param.kind)?;
        }
        self.function.fmt(f)?;
        self.each_subroutine().try_for_each(|(id, it)| {
            write!(f, "subroutine s{} {} {:?}\n{}", id.0, it.name, it.params, it.function)
        })
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (id, array) in self.arrays.iter().enumerate() {
            writeln!(
                f,
                "  {}#{id}: [{:?}; {}] {:?}",
                array.name, array.ty, array.len, array.space
            )?;
        }
        self.write_block(f, &self.body, 1)
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Function {
    fn write_block(&self, f: &mut Formatter, block: &[Stmt], depth: usize) -> Result {
        let indent = "  ".repeat(depth);
        for stmt in block {
            writeln!(f, "{indent}{}", self.heading(stmt))?;
            for (nth, inner) in stmt.blocks().enumerate() {
                if nth > 0 && !inner.is_empty() {
                    writeln!(f, "{indent}else")?;
                }
                self.write_block(f, inner, depth + 1)?;
            }
        }
        Ok(())
    }

    /// A statement on one line, without its blocks.
    fn heading(&self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Let(value, expr) => {
                format!("{value}: {:?} = {}", self[*value].ty, self.spell(expr))
            }
            Stmt::Set(var, value) => format!("{} = {value}", self.var_name(*var)),
            Stmt::SetItem(array, index, value) => {
                format!("{}#{}[{index}] = {value}", self[*array].name, array.0)
            }
            Stmt::Clear(array) => format!("clear {}#{}", self[*array].name, array.0),
            Stmt::If(condition, ..) => format!("if {condition}"),
            Stmt::Loop(Turns::Unknown, _) => "loop".to_owned(),
            Stmt::Loop(Turns::Finite, _) => "finite loop".to_owned(),
            Stmt::Loop(Turns::Counted(Counter { var, from, to }), _) => {
                format!("for {} in {from}..{to}", self.var_name(*var))
            }
            Stmt::Break => "break".to_owned(),
            Stmt::Call { callee, arguments, results } => {
                let results = list(results.iter().map(|&var| self.var_name(var)));
                format!("{results} = call s{} {}", callee.0, list(arguments))
            }
            Stmt::Return(values) => format!("return {}", list(values)),
            Stmt::Scatter { param, index, parts, .. } => {
                let parts = list(parts.iter().map(|(part, value)| format!("{part} = {value}")));
                format!("p{}[{}] {parts}", param.0, list(index))
            }
            Stmt::Atomic(atomic) => {
                let place = self.spell(&atomic.place.read());
                format!(
                    "{} = atomic {:?} {place}, {}",
                    self.var_name(atomic.result),
                    atomic.update,
                    atomic.operand
                )
            }
            Stmt::Push(param, values, _) => format!("push p{} {}", param.0, list(values)),
            Stmt::Sync => "sync".to_owned(),
            Stmt::Output(param, values) => format!("output p{} {}", param.0, list(values)),
            Stmt::Discard(condition) => format!("discard if {condition}"),
            Stmt::Device(write) => format!("{write:?}"),
            Stmt::Lanes(lanes::Write::Store(param, values, row)) => {
                format!("store p{} {} in row {row}", param.0, list(values))
            }
            Stmt::Lanes(lanes::Write::Prefetch(param, index)) => {
                format!("prefetch p{}[{}]", param.0, list(index))
            }
            Stmt::Lanes(lanes::Write::Each { mask, row, write }) => {
                let mask = mask.map_or(String::new(), |mask| format!(" of {mask}"));
                format!("each lane{mask} in row {row}: {}", self.heading(write))
            }
        }
    }

    fn spell(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(constant) => constant.to_string(),
            Expr::Op(op, operands) => {
                format!("{} {}", format!("{op:?}").to_lowercase(), list(operands))
            }
            Expr::Get(var) => self.var_name(*var),
            Expr::Item(array, index) => format!("{}#{}[{index}]", self[*array].name, array.0),
            Expr::Param(param, part) => format!("p{}{part}", param.0),
            Expr::Position(frame, axis) => format!("position {frame:?} {axis}"),
            Expr::Element { param, part, index } => format!("p{}[{}]{part}", param.0, list(index)),
            Expr::Argument(nth) => format!("argument {nth}"),
            Expr::Device(read) => format!("{read:?}"),
            Expr::Lanes(read) => self.spell_lanes(read),
        }
    }

    fn spell_lanes(&self, read: &lanes::Read) -> String {
        use lanes::Read::*;
        match read {
            Splat(value) => format!("splat {value}"),
            Counting(value) => format!("counting from {value}"),
            Any(mask) => format!("any {mask}"),
            Fresh => "fresh".to_owned(),
            Below(row, inner) => format!("{} in row {row}", self.spell(inner)),
            Neighbours(param, part, index) => format!("p{}[{} and on]{part}", param.0, list(index)),
            Locate(param, index) => format!("locate p{}[{}]", param.0, list(index)),
            Located(_, part, places) => format!("{places}{part}"),
            Walk(param, index, end) => format!("walk p{}[{}] to {end}", param.0, list(index)),
            Walked(_, walk, counter) => format!("{walk} at {counter}"),
            Lesser(a, b) => format!("lesser {a}, {b}"),
            Greater(a, b) => format!("greater {a}, {b}"),
            Each(inner) => format!("each lane: {}", self.spell(inner)),
        }
    }

    fn var_name(&self, var: Var) -> String {
        format!("{}.{}", self[var].name, var.0)
    }
}
