//! Checks that a kernel obeys the IR's rules. A failure is a fault in the compiler, not in the program.

use super::{
    Array, ArrayInfo, Expr, Frame, Kernel, Kind, Param, ParamId, Space, Stmt, Ty, Value, Var,
};

type Verdict<T = ()> = Result<T, String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

impl Kernel {
    /// Checks scopes, types and the use of parameters.
    pub fn verify(&self) -> Result<(), String> {
        let mut verifier = Verifier {
            kernel: self,
            scope: vec![Scope::Undefined; self.function.values.len()],
            outputs: vec![0; self.params.len()],
        };
        verifier.kernel().map_err(|rule| format!("the IR of `{}` breaks a rule: {rule}", self.name))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Undefined,
    Visible,
    Ended,
}

#[derive(Clone, Copy)]
struct Nesting {
    outermost: bool,
    in_loop: bool,
}

struct Verifier<'a> {
    kernel: &'a Kernel,
    scope: Vec<Scope>,
    outputs: Vec<u32>,
}

impl<'a> Verifier<'a> {
    fn kernel(&mut self) -> Verdict {
        for array in &self.kernel.function.arrays {
            require(array.len > 0, "an array has items")?;
            if let Space::Table(items) = &array.space {
                let fits = items.len() == array.len as usize
                    && items.iter().all(|item| item.ty() == array.ty);
                require(fits, "a table's items have its length and type")?;
            }
        }
        self.block(&self.kernel.function.body, Nesting { outermost: true, in_loop: false })?;
        for (param, &count) in self.kernel.params.iter().zip(&self.outputs) {
            let is_output = matches!(param.kind, Kind::Output | Kind::Accumulator);
            require(count == u32::from(is_output), "each output is given exactly once")?;
            let size = u64::from(param.layout.size);
            let fits = param.layout.leaves.iter().all(|leaf| {
                let (offset, bytes) = (u64::from(leaf.offset), u64::from(leaf.format.size()));
                offset + bytes <= size && offset % bytes == 0 && size % bytes == 0
            });
            require(fits && size > 0, "leaves are aligned and inside their element")?;
            if let Kind::Gather(axes) | Kind::Scatter(axes) = param.kind {
                require((1..=4).contains(&axes), "an array has one to four axes")?;
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &[Stmt], nesting: Nesting) -> Verdict {
        for (nth, stmt) in block.iter().enumerate() {
            require(*stmt != Stmt::Break || nth + 1 == block.len(), "break ends its block")?;
            self.stmt(stmt, nesting)?;
        }
        for stmt in block {
            if let Stmt::Let(value, _) = stmt {
                self.scope[value.index()] = Scope::Ended;
            }
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt, nesting: Nesting) -> Verdict {
        let inner = Nesting { outermost: false, ..nesting };
        match stmt {
            Stmt::Let(value, expr) => {
                let ty = self.expr(expr).map_err(|rule| format!("{rule}, at {value}"))?;
                require(
                    self.scope.get(value.index()) == Some(&Scope::Undefined),
                    "a value is defined once",
                )?;
                self.scope[value.index()] = Scope::Visible;
                self.expect(*value, ty)
            }
            Stmt::Set(var, value) => self.expect(*value, self.var(*var)?),
            Stmt::SetItem(array, index, value) => {
                let array = self.array(*array)?;
                require(!matches!(array.space, Space::Table(_)), "a table is read-only")?;
                self.expect(*index, Ty::I32)?;
                self.expect(*value, array.ty)
            }
            Stmt::Clear(array) => {
                require(self.array(*array)?.space == Space::Local, "only local arrays are cleared")
            }
            Stmt::If(condition, then, otherwise) => {
                self.expect(*condition, Ty::Bool)?;
                self.block(then, inner)?;
                self.block(otherwise, inner)
            }
            Stmt::Loop(body) => self.block(body, Nesting { in_loop: true, ..inner }),
            Stmt::Break => require(nesting.in_loop, "break is inside a loop"),
            Stmt::Scatter { param, index, leaves, .. } => {
                let param = self.param(*param, |kind| kind == Kind::Scatter(index.len() as u8))?;
                index.iter().try_for_each(|&index| self.expect(index, Ty::I32))?;
                leaves
                    .iter()
                    .try_for_each(|&(leaf, value)| self.expect(value, leaf_type(param, leaf)?))
            }
            Stmt::Push(param, values, _) => {
                self.element(self.param(*param, |kind| matches!(kind, Kind::Pushed(_)))?, values)
            }
            Stmt::Sync => require(self.kernel.group.is_some(), "only groups synchronise"),
            Stmt::Output(id, values) => {
                require(nesting.outermost, "outputs are given in the outermost block")?;
                self.element(
                    self.param(*id, |kind| matches!(kind, Kind::Output | Kind::Accumulator))?,
                    values,
                )?;
                self.outputs[id.index()] += 1;
                Ok(())
            }
            Stmt::Discard(condition) => {
                require(nesting.outermost, "discard is in the outermost block")?;
                self.expect(*condition, Ty::Bool)
            }
            Stmt::Device(_) => Err("only entry points touch the device".to_owned()),
        }
    }

    fn expr(&self, expr: &Expr) -> Verdict<Ty> {
        match expr {
            Expr::Const(constant) => Ok(constant.ty()),
            Expr::Op(op, operands) => {
                let types =
                    operands.iter().map(|&value| self.value(value)).collect::<Verdict<Vec<_>>>()?;
                op.result(&types).ok_or_else(|| format!("{op:?} does not take {types:?}"))
            }
            Expr::Get(var) => self.var(*var),
            Expr::Item(array, index) => {
                self.expect(*index, Ty::I32).and(Ok(self.array(*array)?.ty))
            }
            Expr::Param(param, leaf) => {
                let has_value =
                    |kind| matches!(kind, Kind::Constant | Kind::Input | Kind::Accumulator);
                leaf_type(self.param(*param, has_value)?, *leaf)
            }
            Expr::Position(frame, axis) => {
                if let Frame::Input(param) = frame {
                    self.param(*param, |kind| kind == Kind::Input)?;
                }
                require(!self.kernel.is_reduction(), "a reduction has no position")?;
                require(*axis < 4, "there are four axes").and(Ok(Ty::I32))
            }
            Expr::Element { param, leaf, index } => {
                let axes = index.len() as u8;
                let param = self.param(*param, |kind| {
                    kind == Kind::Gather(axes) || kind == Kind::Scatter(axes)
                })?;
                index.iter().try_for_each(|&index| self.expect(index, Ty::I32))?;
                leaf_type(param, *leaf)
            }
            Expr::Device(_) => Err("only entry points touch the device".to_owned()),
        }
    }

    fn element(&self, param: &Param, values: &[Value]) -> Verdict {
        require(values.len() == param.layout.leaves.len(), "an element has a value for each leaf")?;
        values
            .iter()
            .zip(&param.layout.leaves)
            .try_for_each(|(&value, leaf)| self.expect(value, leaf.format.ty()))
    }

    fn value(&self, value: Value) -> Verdict<Ty> {
        match self.scope.get(value.index()) {
            Some(Scope::Visible) => Ok(self.kernel.function[value].ty),
            _ => Err(format!("{value} is not in scope")),
        }
    }

    fn expect(&self, value: Value, expected: Ty) -> Verdict {
        match self.value(value)? {
            found if found == expected => Ok(()),
            found => Err(format!("{value} is {found:?}, not {expected:?}")),
        }
    }

    fn var(&self, var: Var) -> Verdict<Ty> {
        Ok(self.kernel.function.vars.get(var.index()).ok_or("a variable is declared")?.ty)
    }

    fn array(&self, array: Array) -> Verdict<&'a ArrayInfo> {
        Ok(self.kernel.function.arrays.get(array.index()).ok_or("an array is declared")?)
    }

    fn param(&self, id: ParamId, fits: impl Fn(Kind) -> bool) -> Verdict<&'a Param> {
        let param = self.kernel.params.get(id.index()).filter(|param| fits(param.kind));
        param.ok_or_else(|| format!("p{} is not the kind of parameter that it is used as", id.0))
    }
}

fn leaf_type(param: &Param, leaf: u32) -> Verdict<Ty> {
    Ok(param.layout.leaves.get(leaf as usize).ok_or("a leaf is part of its element")?.format.ty())
}
