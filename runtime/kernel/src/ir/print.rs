//! The IR as text, for tests and `BRT_DUMP`.

use super::{Expr, Function, Kernel, Stmt, Value};
use std::fmt::{Display, Formatter, Result};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "%{}", self.0)
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "kernel {}", self.name)?;
        if let Some(group) = self.group {
            writeln!(f, "  group {group:?}")?;
        }
        for (id, param) in self.each_param() {
            let leaves = list(
                param.layout.leaves.iter().map(|leaf| format!("{:?}@{}", leaf.format, leaf.offset)),
            );
            writeln!(f, "  p{} {}: {:?} {{{leaves}}}", id.0, param.name, param.kind)?;
        }
        self.function.fmt(f)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (id, array) in self.arrays.iter().enumerate() {
            writeln!(
                f,
                "  {}#{id}: [{}; {}] {:?}",
                array.name,
                array.ty.name(),
                array.len,
                array.space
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
                format!("{value}: {} = {}", self[*value].ty.name(), self.spell(expr))
            }
            Stmt::Set(var, value) => format!("{}.{} = {value}", self[*var].name, var.0),
            Stmt::SetItem(array, index, value) => {
                format!("{}#{}[{index}] = {value}", self[*array].name, array.0)
            }
            Stmt::Clear(array) => format!("clear {}#{}", self[*array].name, array.0),
            Stmt::If(condition, ..) => format!("if {condition}"),
            Stmt::Loop(_) => "loop".to_owned(),
            Stmt::Break => "break".to_owned(),
            Stmt::Scatter { param, index, leaves, .. } => {
                let leaves = list(leaves.iter().map(|(leaf, value)| format!(".{leaf} = {value}")));
                format!("p{}[{}] {leaves}", param.0, list(index))
            }
            Stmt::Push(param, values, _) => format!("push p{} {}", param.0, list(values)),
            Stmt::Sync => "sync".to_owned(),
            Stmt::Output(param, values) => format!("output p{} {}", param.0, list(values)),
            Stmt::Discard(condition) => format!("discard if {condition}"),
            Stmt::Device(write) => format!("{write:?}"),
        }
    }

    fn spell(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(constant) => constant.to_string(),
            Expr::Op(op, operands) => {
                format!("{} {}", format!("{op:?}").to_lowercase(), list(operands))
            }
            Expr::Get(var) => format!("{}.{}", self[*var].name, var.0),
            Expr::Item(array, index) => format!("{}#{}[{index}]", self[*array].name, array.0),
            Expr::Param(param, leaf) => format!("p{}.{leaf}", param.0),
            Expr::Position(frame, axis) => format!("position {frame:?} {axis}"),
            Expr::Element { param, leaf, index } => format!("p{}[{}].{leaf}", param.0, list(index)),
            Expr::Device(read) => format!("{read:?}"),
        }
    }
}
