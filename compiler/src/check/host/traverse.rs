//! The parts of the typed tree, for walks that treat them all alike.

use super::tree::{Argument, Combine, Expr, ExprKind, Indirect, Stmt, StreamOp, Transfer};

impl Stmt {
    /// The statements of every statement expression that this statement itself evaluates.
    pub fn embedded(&self) -> Vec<&[Stmt]> {
        let (mut waiting, mut lists) = (self.expressions(), Vec::new());
        while let Some(expr) = waiting.pop() {
            if let ExprKind::Statements(statements, _) = &expr.kind {
                lists.push(&statements[..]);
            }
            waiting.extend(expr.operands());
        }
        lists
    }

    fn expressions(&self) -> Vec<&Expr> {
        match self {
            Stmt::Expr(expr) | Stmt::DeclareVariableArray(_, expr) | Stmt::Once(_, expr) => {
                vec![expr]
            }
            Stmt::Declare(_, value) | Stmt::Return(value) => value.iter().collect(),
            Stmt::If { arms, .. } => arms.iter().map(|(condition, _)| condition).collect(),
            Stmt::Loop(repetition) => repetition.condition.iter().chain(&repetition.step).collect(),
            Stmt::Switch(switch) => vec![&switch.value],
            Stmt::Block(_)
            | Stmt::Scope(_)
            | Stmt::Label(_)
            | Stmt::Goto(_)
            | Stmt::Break
            | Stmt::Continue => Vec::new(),
        }
    }
}

impl Expr {
    fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Invalid
            | Zero
            | Int(_)
            | Float(_)
            | String(_)
            | Enumerator(_)
            | Local(_)
            | Global(_)
            | Function(_)
            | Target
            | Statements(_, None) => Vec::new(),
            Part(only, _)
            | Deref(only)
            | AddressOf(only)
            | Decay(only)
            | Convert(only)
            | Negate(only)
            | Not(only)
            | Assert(only, _)
            | Statements(_, Some(only)) => vec![only],
            Binary(_, a, b)
            | Distance(a, b)
            | Comma(a, b)
            | Offset { pointer: a, count: b, .. }
            | Assign { target: a, value: b }
            | Update { target: a, value: b, .. }
            | Let { value: a, body: b, .. } => vec![a, b],
            Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Aggregate(parts) => parts.values().collect(),
            Call { callee, arguments } => std::iter::once(&**callee).chain(arguments).collect(),
            Stream(op) => op.operands(),
        }
    }
}

impl StreamOp {
    fn operands(&self) -> Vec<&Expr> {
        use StreamOp::*;
        match self {
            New(extents) => extents.iter().collect(),
            Iterator { extents, start, end } => extents.iter().chain([start, end]).collect(),
            View { stream, start, end } => vec![stream, start, end],
            Upload(Transfer { stream, memory, .. }) | Download(Transfer { stream, memory, .. }) => {
                vec![stream, memory]
            }
            Swap(a, b) => vec![a, b],
            Size(only) | Part(only) | Print(only) | DomainOffset(_, only) | DomainSize(_, only) => {
                vec![only]
            }
            Scatter(operands) | Gather(operands) => operands.operands(),
            Call(_, arguments) => arguments.iter().filter_map(Argument::operand).collect(),
        }
    }
}

impl Indirect {
    fn operands(&self) -> Vec<&Expr> {
        let combine =
            if let Combine::Constant(constant) = &self.combine { Some(constant) } else { None };
        [&self.destination, &self.index, &self.source].into_iter().chain(combine).collect()
    }
}

impl Argument {
    fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Constant(value) | Self::Stream(value) | Self::Array(value, _) => Some(value),
            Self::Result => None,
        }
    }
}
