//! Writes the values of some constant parameters into a kernel, so that its loops can be unrolled.

use crate::analysis::ConstantLeaf;
use crate::ir::{Const, Expr, Kernel, Part, Stmt};

/// A kernel without calls, as it is for calls that pass these values. It keeps all its parameters.
pub fn specialise(kernel: &Kernel, constants: &[(ConstantLeaf, Const)]) -> Kernel {
    let function = kernel.function.rewrite(|builder, stmt| {
        builder.push(match stmt {
            Stmt::Let(value, Expr::Param(param, Part { leaf, subscript: None }))
                if let Some(&(_, known)) = constants.iter().find(|it| it.0 == (param, leaf)) =>
            {
                Stmt::Let(value, Expr::Const(known))
            }
            other => other,
        })
    });
    kernel.with_code(function, Vec::new())
}
