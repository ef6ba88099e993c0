//! Finds the constant parameters that a kernel's indices and loops depend on.

use super::Dataflow;
use crate::ir::{Expr, Kernel, Kind, ParamId, Stmt, Value, walk};
use rustc_hash::FxHashSet;

/// One scalar of a constant parameter: the parameter, and the leaf.
pub type ConstantLeaf = (ParamId, u32);

/// The constants from which the indices of gathers are computed, together with a position.
pub fn index_constants(kernel: &Kernel) -> Vec<ConstantLeaf> {
    let dataflow = Dataflow::new(&kernel.function, |it| matches!(it, Expr::Op(..)));
    let (moving, mut indices) = (dataflow.from(|it| matches!(it, Expr::Position(..))), Vec::new());
    walk(&kernel.function.body, &mut |stmt| {
        if let Stmt::Let(_, Expr::Element { index, .. }) = stmt {
            indices.extend(index.iter().filter(|&&it| moving.value(it)));
        }
    });
    constants_behind(kernel, indices)
}

/// Those from which any index of an array is computed.
pub fn all_index_constants(kernel: &Kernel) -> Vec<ConstantLeaf> {
    let mut indices = Vec::new();
    walk(&kernel.function.body, &mut |stmt| {
        if let Stmt::Let(_, Expr::Element { index, .. }) = stmt {
            indices.extend(index);
        }
    });
    constants_behind(kernel, indices)
}

/// The integer constants that decide when loops end.
pub fn loop_constants(kernel: &Kernel) -> Vec<ConstantLeaf> {
    let mut bounds = Vec::new();
    walk(&kernel.function.body, &mut |stmt| {
        if matches!(stmt, Stmt::Loop(..)) || stmt.may_break() {
            stmt.each_operand(|value| bounds.push(value));
        }
    });
    let mut constants = constants_behind(kernel, bounds);
    constants
        .retain(|&(id, leaf)| kernel[id].layout.leaves[leaf as usize].format.ty().is_integer());
    constants
}

/// The constants that reach some values through operations alone.
fn constants_behind(kernel: &Kernel, mut values: Vec<Value>) -> Vec<ConstantLeaf> {
    let definitions = kernel.function.definitions();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(value) = values.pop() {
        match definitions.get(value).filter(|_| seen.insert(value)) {
            Some(Expr::Op(_, operands)) => values.extend(operands),
            Some(Expr::Param(param, part))
                if kernel[*param].kind == Kind::Constant && part.subscript.is_none() =>
            {
                found.push((*param, part.leaf));
            }
            _ => {}
        }
    }
    found.sort();
    found.dedup();
    found
}
