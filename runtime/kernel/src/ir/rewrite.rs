//! Copies a function, replacing statements on the way.

use super::{Block, Builder, Function, Stmt};

impl Function {
    /// A copy in which `replace` writes what stands for each statement that has no blocks.
    ///
    /// Values keep their numbers, so a statement that is to stay is pushed as it is.
    pub fn rewrite(&self, mut replace: impl FnMut(&mut Builder, &Stmt)) -> Function {
        let (values, vars, arrays) = (self.values.clone(), self.vars.clone(), self.arrays.clone());
        let mut builder = Builder::resume(Function { values, vars, arrays, body: Block::new() });
        copy(&mut builder, &self.body, &mut replace);
        builder.finish()
    }
}

fn copy(builder: &mut Builder, block: &[Stmt], replace: &mut impl FnMut(&mut Builder, &Stmt)) {
    for stmt in block {
        let mut nested = |block| builder.block(|builder| copy(builder, block, replace));
        let copied = match stmt {
            Stmt::If(condition, then, otherwise) => {
                Stmt::If(*condition, nested(then), nested(otherwise))
            }
            Stmt::Loop(body) => Stmt::Loop(nested(body)),
            _ => {
                if let Stmt::Let(value, _) = stmt {
                    builder.location = builder.function()[*value].location;
                }
                replace(builder, stmt);
                continue;
            }
        };
        builder.push(copied);
    }
}
