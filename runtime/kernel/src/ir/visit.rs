//! Ways to go through the IR.

use super::device::{Read, Write};
use super::{Block, Expr, Function, ParamId, Stmt, Value, Var};

/// Calls `visit` on every statement, a block's owner before its contents.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        for inner in stmt.blocks() {
            walk(inner, visit);
        }
    }
}

// The operands are listed once, for shared and for mutable references.
macro_rules! expr_operands {
    ($expr:expr, $visit:ident) => {
        match $expr {
            Expr::Op(_, values) | Expr::Element { index: values, .. } => {
                values.into_iter().for_each($visit)
            }
            Expr::Item(_, value)
            | Expr::Device(
                Read::Load(_, value) | Read::Lane(value, _) | Read::SplitDouble(value, _),
            ) => $visit(value),
            Expr::Device(Read::Texel(_, _, pair) | Read::JoinDouble(pair)) => {
                pair.into_iter().for_each($visit)
            }
            Expr::Const(_) | Expr::Get(_) | Expr::Param(..) | Expr::Position(..) => {}
            Expr::Device(Read::Builtin(_) | Read::Uniform(_)) => {}
        }
    };
}

macro_rules! stmt_operands {
    ($stmt:expr, $visit:ident) => {
        match $stmt {
            Stmt::Let(_, expr) => expr_operands!(expr, $visit),
            Stmt::Set(_, value) | Stmt::If(value, ..) | Stmt::Discard(value) => $visit(value),
            Stmt::SetItem(_, index, value) => [index, value].into_iter().for_each($visit),
            Stmt::Scatter { index, leaves, .. } => {
                index.into_iter().chain(leaves.into_iter().map(|(_, value)| value)).for_each($visit)
            }
            Stmt::Push(_, values, _)
            | Stmt::Output(_, values)
            | Stmt::Device(Write::Colour(_, values)) => values.into_iter().for_each($visit),
            Stmt::Device(Write::Store(_, index, words)) => {
                [index].into_iter().chain(words).for_each($visit)
            }
            Stmt::Device(Write::Merge(_, values)) => values.into_iter().for_each($visit),
            Stmt::Clear(_)
            | Stmt::Loop(_)
            | Stmt::Break
            | Stmt::Sync
            | Stmt::Device(Write::Kill) => {}
        }
    };
}

impl Expr {
    /// Calls `visit` on each value that it uses.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |value: &Value| visit(*value);
        expr_operands!(self, visit)
    }

    /// A copy that uses other values.
    pub fn map_operands(&self, mut map: impl FnMut(Value) -> Value) -> Expr {
        let mut copy = self.clone();
        let mut visit = |value: &mut Value| *value = map(*value);
        expr_operands!(&mut copy, visit);
        copy
    }
}

impl Stmt {
    /// Calls `visit` on each value that it uses, apart from those in its blocks.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |value: &Value| visit(*value);
        stmt_operands!(self, visit)
    }

    /// A copy that uses other values. Its blocks, if it has any, are copied unchanged.
    pub fn map_operands(&self, mut map: impl FnMut(Value) -> Value) -> Stmt {
        let mut copy = self.clone();
        let mut visit = |value: &mut Value| *value = map(*value);
        stmt_operands!(&mut copy, visit);
        copy
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Stmt::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Stmt::Loop(body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// Whether it may leave the loop that it stands in.
    pub fn may_break(&self) -> bool {
        match self {
            Stmt::Break => true,
            Stmt::If(_, then, otherwise) => then.iter().chain(otherwise).any(Stmt::may_break),
            _ => false,
        }
    }
}

/// How many statements a block has, at every depth.
pub fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    walk(block, &mut |_| size += 1);
    size
}

/// Calls `visit` on the variable of every assignment in a block, at every depth.
pub fn each_assigned(block: &[Stmt], mut visit: impl FnMut(Var)) {
    walk(block, &mut |stmt| {
        if let Stmt::Set(var, _) = stmt {
            visit(*var);
        }
    });
}

impl Function {
    /// Whether any statement, at any depth, passes the test.
    pub fn any(&self, mut test: impl FnMut(&Stmt) -> bool) -> bool {
        let mut found = false;
        walk(&self.body, &mut |stmt| found = found || test(stmt));
        found
    }

    /// Whether it has a loop.
    pub fn has_loop(&self) -> bool {
        self.any(|stmt| matches!(stmt, Stmt::Loop(_)))
    }

    /// The scatter arrays that it writes.
    pub fn scattered(&self) -> Vec<ParamId> {
        let mut params = Vec::new();
        walk(&self.body, &mut |stmt| match stmt {
            Stmt::Scatter { param, .. } if !params.contains(param) => params.push(*param),
            _ => {}
        });
        params
    }

    /// How often each value is used, indexed by [`Value`].
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.values.len()];
        walk(&self.body, &mut |stmt| stmt.each_operand(|value| counts[value.index()] += 1));
        counts
    }

    /// The expression behind each value, indexed by [`Value`].
    pub fn definitions(&self) -> Vec<Option<&Expr>> {
        let mut definitions = vec![None; self.values.len()];
        walk(&self.body, &mut |stmt| {
            if let Stmt::Let(value, expr) = stmt {
                definitions[value.index()] = Some(expr);
            }
        });
        definitions
    }
}
