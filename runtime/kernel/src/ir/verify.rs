//! Checks that a function obeys the IR's rules. A failure is a fault in the compiler, not in the program.

use super::{Array, ArrayInfo, Counter, Expr, Frame, Function, Kernel, Kind, Param, ParamId, Part};
use super::{Atomic, AtomicPlace, Format, Implied, Layout, Op, Update};
use super::{Space, Stmt, SubroutineId, Turns, Ty, Value, Var, lanes};

type Verdict<T = ()> = Result<T, String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

/// What a function is, which decides what it may do.
#[derive(Clone, Copy)]
pub enum Role<'k> {
    /// The body of a kernel.
    Element(&'k Kernel),
    /// One of a kernel's subroutines.
    Subroutine(&'k Kernel, SubroutineId),
    /// The entry point of a shader.
    Entry,
}

impl Kernel {
    /// Checks its parameters and all its functions.
    pub fn verify(&self) -> Result<(), String> {
        let verify_all = || {
            self.params.iter().try_for_each(verify_param)?;
            self.verify_implied()?;
            for (id, subroutine) in self.each_subroutine() {
                subroutine.function.verify(Role::Subroutine(self, id))?;
            }
            self.function.verify(Role::Element(self))
        };
        verify_all().map_err(|rule| format!("the IR of `{}` breaks a rule: {rule}", self.name))
    }

    fn verify_implied(&self) -> Verdict {
        require(
            self.implied.len() + usize::from(!self.messages.is_empty()) <= self.params.len(),
            "what is implied is a parameter",
        )?;
        let (given, implied) = self.params.split_at(self.arity());
        let is_extents = |param: &Param| {
            param.kind == Kind::Constant && param.layout == Layout::vector(Format::I32, 4)
        };
        let fits = |(implied, param): (&Implied, &Param)| match *implied {
            Implied::Contents(of) => given.get(of.index()).is_some_and(|it| {
                (it.kind, param.kind) == (Kind::Output, Kind::Input) && it.layout == param.layout
            }),
            Implied::Extents(of) => {
                given.get(of.index()).is_some_and(|it| it.kind != Kind::Constant)
                    && is_extents(param)
            }
            Implied::DomainExtents => is_extents(param),
        };
        require(
            self.implied.iter().zip(implied).all(fits),
            "an implied parameter fits what it stands for",
        )
    }
}

fn verify_param(param: &Param) -> Verdict {
    let size = u64::from(param.layout.size);
    let fits = param.layout.leaves.iter().all(|leaf| {
        let (offset, bytes) = (u64::from(leaf.offset), u64::from(leaf.format.size()));
        offset + bytes <= size && offset % bytes == 0 && size % bytes == 0
    });
    require(fits && size > 0, "leaves are aligned and inside their element")?;
    let is_odd = matches!(param.kind, Kind::Gather(0 | 5..) | Kind::Scatter(0 | 5..));
    require(!is_odd, "an array has one to four axes")
}

fn verify_array(array: &ArrayInfo) -> Verdict {
    require(array.len > 0, "an array has items")?;
    let Space::Table(items) = &array.space else { return Ok(()) };
    let fits = items.len() == array.len as usize && items.iter().all(|it| it.ty() == array.ty);
    require(fits, "a table's items have its length and type")
}

impl Function {
    /// Checks scopes, types and the use of parameters. The error is the rule that is broken.
    pub fn verify(&self, role: Role) -> Result<(), String> {
        self.arrays.iter().try_for_each(verify_array)?;
        let is_known = |ty: Ty| Ty::ALL.iter().any(|(known, _)| *known == ty.scalar());
        require(self.values.iter().all(|value| is_known(value.ty)), "every type is a known one")?;
        let scope = vec![Scope::Undefined; self.values.len()];
        let (outputs, counters, is_one_lane) = Default::default();
        let mut verifier = Verifier { function: self, role, scope, outputs, counters, is_one_lane };
        verifier.block(&self.body, Nesting { is_outermost: true, is_in_loop: false })?;
        verifier.ending()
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
    is_outermost: bool,
    is_in_loop: bool,
}

struct Verifier<'a> {
    function: &'a Function,
    role: Role<'a>,
    scope: Vec<Scope>,
    /// Those that have been given, each with its row.
    outputs: Vec<(ParamId, u8)>,
    /// Those of the loops around the statement.
    counters: Vec<Var>,
    /// Whether operands are taken a lane at a time.
    is_one_lane: bool,
}

impl<'a> Verifier<'a> {
    fn ending(&self) -> Verdict {
        match self.role {
            Role::Element(kernel) => kernel.each_param().try_for_each(|(id, param)| {
                let is_output = matches!(param.kind, Kind::Output | Kind::Accumulator);
                require(self.outputs.contains(&(id, 0)) == is_output, "each output is given")
            }),
            Role::Subroutine(..) => {
                let returns = matches!(self.function.body.last(), Some(Stmt::Return(_)));
                require(returns, "a subroutine ends with its results")
            }
            Role::Entry => Ok(()),
        }
    }

    fn block(&mut self, block: &[Stmt], nesting: Nesting) -> Verdict {
        for (nth, stmt) in block.iter().enumerate() {
            let is_jump = matches!(stmt, Stmt::Break | Stmt::Return(_));
            require(!is_jump || nth + 1 == block.len(), "a jump ends its block")?;
            let assigns_counter = stmt.assigned().iter().any(|var| self.counters.contains(var));
            require(!assigns_counter, "only its loop assigns a counter")?;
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
        let inner = Nesting { is_outermost: false, ..nesting };
        match stmt {
            Stmt::Let(value, expr) => self.definition(*value, expr),
            Stmt::Set(var, value) => self.expect(*value, self.var(*var)?),
            Stmt::SetItem(array, index, value) => {
                let array = self.array(*array)?;
                require(!matches!(array.space, Space::Table(_)), "a table is read-only")?;
                self.expect(*index, Ty::I32).and(self.expect(*value, self.seen(array.ty)))
            }
            Stmt::Clear(array) => {
                require(self.array(*array)?.space == Space::Local, "only local arrays are cleared")
            }
            Stmt::If(condition, then, otherwise) => {
                self.expect(*condition, Ty::BOOL)?;
                self.block(then, inner).and_then(|()| self.block(otherwise, inner))
            }
            Stmt::Loop(turns, body) => self.repetition(*turns, body),
            Stmt::Break => require(nesting.is_in_loop, "break is inside a loop"),
            Stmt::Call { callee, arguments, results } => self.call(*callee, arguments, results),
            Stmt::Return(values) => {
                let is_subroutine = matches!(self.role, Role::Subroutine(..));
                require(is_subroutine && nesting.is_outermost, "only a subroutine returns")?;
                values.iter().try_for_each(|&value| self.value(value).map(drop))
            }
            Stmt::Atomic(atomic) => self.atomic(atomic),
            Stmt::Sync => match self.role {
                Role::Entry => Ok(()),
                _ => require(self.element()?.group.is_some(), "only groups synchronise"),
            },
            Stmt::Device(_) => {
                require(matches!(self.role, Role::Entry), "only entry points touch the device")?;
                self.operands_are_visible(|visit| stmt.each_operand(visit))
            }
            _ => self.write(stmt, 0, nesting),
        }
    }

    fn definition(&mut self, value: Value, expr: &Expr) -> Verdict {
        let is_new = self.scope.get(value.index()) == Some(&Scope::Undefined);
        require(is_new, "a value is defined once")?;
        let declared = self.function[value].ty;
        let ty = self.expr(expr, declared).map_err(|rule| format!("{rule}, at {value}"))?;
        self.scope[value.index()] = Scope::Visible;
        self.expect(value, ty)
    }

    fn repetition(&mut self, turns: Turns, body: &[Stmt]) -> Verdict {
        let enclosing = self.counters.len();
        if let Turns::Counted(Counter { var, from, to }) = turns {
            let ty = self.var(var)?;
            require(ty.is_integer() && !ty.has_lanes, "a counter is one integer")?;
            self.expect(from, ty).and(self.expect(to, ty))?;
            self.counters.push(var);
        }
        self.block(body, Nesting { is_outermost: false, is_in_loop: true })?;
        self.counters.truncate(enclosing);
        Ok(())
    }

    fn call(&self, callee: SubroutineId, arguments: &[Value], results: &[Var]) -> Verdict {
        let earlier = match self.role {
            Role::Element(kernel) => &kernel.subroutines[..],
            Role::Subroutine(kernel, own) => &kernel.subroutines[..own.index()],
            Role::Entry => &[],
        };
        let callee = earlier.get(callee.index()).ok_or("a callee comes before its callers")?;
        let arguments = arguments.iter().map(|&value| self.value(value));
        require(arguments.collect::<Verdict<Vec<_>>>()? == callee.params, "arguments fit")?;
        let results = results.iter().map(|&var| self.var(var)).collect::<Verdict<Vec<_>>>()?;
        require(results == callee.results(), "results fit")
    }

    fn atomic(&mut self, atomic: &Atomic) -> Verdict {
        let (kernel, ty) = (self.element()?, self.seen(self.var(atomic.result)?));
        let is_in_place = self.expr(&atomic.place.read(), ty)? == ty
            && match atomic.place {
                AtomicPlace::Item(array, _) => self.function[array].space == Space::Shared,
                AtomicPlace::Element { param, part, .. } => {
                    let Param { kind, layout, .. } = &kernel[param];
                    matches!(kind, Kind::Scatter(_))
                        && layout.leaves[part.leaf as usize].format.size() == 4
                }
            };
        require(is_in_place && ty.bits == 32, "an atomic changes a word that elements share")?;
        let is_known = match atomic.update {
            Update::Combine(Op::Add | Op::Min | Op::Max) | Update::Exchange => true,
            Update::Combine(op) => matches!(op, Op::And | Op::Or | Op::Xor) && ty.is_integer(),
            Update::ExchangeIf(expected) => self.value(expected)? == ty && ty.is_integer(),
        };
        require(is_known, "an atomic has such an update").and(self.expect(atomic.operand, ty))
    }

    /// What only the body of a kernel may do.
    fn write(&mut self, stmt: &Stmt, row: u8, nesting: Nesting) -> Verdict {
        match stmt {
            Stmt::Scatter { param, index, parts, .. } => {
                self.element()?;
                let param = self.param(*param, |kind| kind == Kind::Scatter(index.len() as u8))?;
                self.index(index, Ty::I32)?;
                parts
                    .iter()
                    .try_for_each(|&(part, value)| self.expect(value, self.part(param, part)?))
            }
            Stmt::Push(param, values, _) => {
                self.element()?;
                self.leaves(self.param(*param, |kind| matches!(kind, Kind::Pushed(_)))?, values)
            }
            Stmt::Output(param, values) => self.output(*param, values, row, nesting),
            Stmt::Lanes(lanes::Write::Store(param, values, row)) => {
                self.output(*param, values, *row, nesting)
            }
            Stmt::Lanes(lanes::Write::Prefetch(_, index)) => self.index(index, Ty::I32),
            Stmt::Discard(condition) => {
                self.element()?;
                let is_in_place = nesting.is_outermost && self.outputs.is_empty();
                require(is_in_place, "discard is in the outermost block, before the outputs")?;
                self.expect(*condition, Ty::BOOL)
            }
            Stmt::Lanes(lanes::Write::Each { mask, row, write }) => {
                mask.iter().try_for_each(|&mask| self.expect(mask, Ty::BOOL.with_lanes(true)))?;
                self.in_one_lane(|verifier| verifier.write(write, *row, nesting))
            }
            Stmt::SetItem(..) | Stmt::Atomic(_) => self.stmt(stmt, nesting),
            _ => Err("only a write to memory is made lane by lane".to_owned()),
        }
    }

    fn output(&mut self, id: ParamId, values: &[Value], row: u8, nesting: Nesting) -> Verdict {
        self.element()?;
        require(nesting.is_outermost, "outputs are given in the outermost block")?;
        require(!self.outputs.contains(&(id, row)), "an output is given once")?;
        self.outputs.push((id, row));
        self.leaves(
            self.param(id, |kind| matches!(kind, Kind::Output | Kind::Accumulator))?,
            values,
        )
    }

    /// The type of an expression. `declared` is believed where nothing else tells.
    fn expr(&mut self, expr: &Expr, declared: Ty) -> Verdict<Ty> {
        match expr {
            Expr::Const(constant) => Ok(constant.ty()),
            Expr::Op(op, operands) => {
                let types =
                    operands.iter().map(|&it| self.value(it)).collect::<Verdict<Vec<_>>>()?;
                op.result(&types).ok_or_else(|| format!("{op:?} does not take {types:?}"))
            }
            Expr::Get(var) => self.var(*var),
            Expr::Item(array, index) => {
                self.expect(*index, Ty::I32).and(Ok(self.array(*array)?.ty))
            }
            Expr::Param(param, part) => {
                self.element()?;
                let has_value = |it| matches!(it, Kind::Constant | Kind::Input | Kind::Accumulator);
                let ty = self.part(self.param(*param, has_value)?, *part)?;
                Ok(ty.with_lanes(declared.has_lanes))
            }
            Expr::Position(frame, axis) => {
                require(!self.element()?.is_reduction(), "a reduction has no position")?;
                if let Frame::Input(param) = frame {
                    self.param(*param, |kind| kind == Kind::Input)?;
                }
                require(*axis < 4, "there are four axes").and(Ok(Ty::I32))
            }
            Expr::Element { param, part, index } => {
                let (axes, may_read_scatters) = (index.len() as u8, self.element().is_ok());
                let fits =
                    |it| it == Kind::Gather(axes) || it == Kind::Scatter(axes) && may_read_scatters;
                self.index(index, Ty::I32).and(self.part(self.param(*param, fits)?, *part))
            }
            Expr::Argument(nth) => match self.role {
                Role::Subroutine(kernel, own)
                    if let Some(ty) = kernel[own].params.get(*nth as usize) =>
                {
                    Ok(*ty)
                }
                _ => Err("an argument is one of a subroutine's".to_owned()),
            },
            Expr::Device(_) => {
                require(matches!(self.role, Role::Entry), "only entry points touch the device")?;
                self.operands_are_visible(|visit| expr.each_operand(visit)).and(Ok(declared))
            }
            Expr::Lanes(read) => self.lanes(read, declared),
        }
    }

    fn lanes(&mut self, read: &lanes::Read, declared: Ty) -> Verdict<Ty> {
        use lanes::Read::*;
        let is_gather = |kind| matches!(kind, Kind::Gather(_));
        let indices = Ty::I32.with_lanes(true);
        let lane = match read {
            Splat(scalar) => self.expect(*scalar, declared.scalar()).and(Ok(declared))?,
            Counting(first) => self.expect(*first, Ty::I32).and(Ok(Ty::I32))?,
            Any(mask) => return self.expect(*mask, Ty::BOOL.with_lanes(true)).and(Ok(Ty::BOOL)),
            Fresh => Ty::BOOL,
            Below(_, inner) => return self.expr(inner, declared),
            Neighbours(param, part, index) => {
                self.index(index, Ty::I32).and(self.part(self.param(*param, is_gather)?, *part))?
            }
            Locate(_, index) => {
                let (column, row) = index.split_first().ok_or("an index has an axis")?;
                self.index(row, Ty::I32).or_else(|_| self.index(row, indices))?;
                self.expect(*column, indices).and(Ok(Ty::U32))?
            }
            Walk(_, index, end) => {
                self.index(index, indices).and(self.expect(*end, Ty::I32)).and(Ok(Ty::U32))?
            }
            Walked(param, walk, counter) => {
                self.value(*walk).and(self.expect(*counter, Ty::I32))?;
                self.part(self.param(*param, is_gather)?, 0.into())?
            }
            Lesser(a, b) | Greater(a, b) => {
                self.index(&[*a, *b], Ty::F32.with_lanes(true)).and(Ok(Ty::F32))?
            }
            Located(param, part, places) => {
                self.value(*places).and(self.part(self.param(*param, is_gather)?, *part))?
            }
            Each(inner) => self.in_one_lane(|verifier| verifier.expr(inner, declared))?,
        };
        Ok(lane.with_lanes(true))
    }

    fn in_one_lane<T>(&mut self, verify: impl FnOnce(&mut Self) -> T) -> T {
        self.is_one_lane = true;
        let verdict = verify(self);
        self.is_one_lane = false;
        verdict
    }

    fn operands_are_visible(&self, each: impl FnOnce(&mut dyn FnMut(Value))) -> Verdict {
        let mut operands = Vec::new();
        each(&mut |value| operands.push(value));
        operands.into_iter().try_for_each(|value| self.value(value).map(drop))
    }

    fn leaves(&self, param: &Param, values: &[Value]) -> Verdict {
        require(values.len() == param.layout.leaves.len(), "an element has a value for each leaf")?;
        values.iter().zip(&param.layout.leaves).try_for_each(|(&value, leaf)| {
            require(self.value(value)?.scalar() == leaf.format.ty(), "a leaf has its own type")
        })
    }

    /// The type of a part. The items that a subscript chooses among are alike and evenly spaced.
    fn part(&self, param: &Param, part: Part) -> Verdict<Ty> {
        let leaves = &param.layout.leaves;
        let first = leaves.get(part.leaf as usize).ok_or("a leaf is part of its element")?;
        if let Some(subscript) = part.subscript {
            self.expect(subscript.index, Ty::I32)?;
            let last = part.leaves().last().and_then(|leaf| leaves.get(leaf as usize));
            let last =
                last.filter(|_| subscript.len > 1).ok_or("items are part of their element")?;
            let span = u64::from(subscript.len - 1) * u64::from(param.layout.step(part));
            let is_even = u64::from(first.offset) + span == u64::from(last.offset);
            require(last.format == first.format && is_even, "items are alike")?;
        }
        Ok(first.format.ty())
    }

    fn index(&self, index: &[Value], ty: Ty) -> Verdict {
        index.iter().try_for_each(|&index| self.expect(index, ty))
    }

    fn seen(&self, ty: Ty) -> Ty {
        if self.is_one_lane { ty.scalar() } else { ty }
    }

    fn value(&self, value: Value) -> Verdict<Ty> {
        match self.scope.get(value.index()) {
            Some(Scope::Visible) => Ok(self.seen(self.function[value].ty)),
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
        Ok(self.function.vars.get(var.index()).ok_or("a variable is declared")?.ty)
    }

    fn array(&self, array: Array) -> Verdict<&'a ArrayInfo> {
        Ok(self.function.arrays.get(array.index()).ok_or("an array is declared")?)
    }

    /// The kernel, if this is its body.
    fn element(&self) -> Verdict<&'a Kernel> {
        match self.role {
            Role::Element(kernel) => Ok(kernel),
            _ => Err("only the body of a kernel knows its element".to_owned()),
        }
    }

    fn param(&self, id: ParamId, fits: impl Fn(Kind) -> bool) -> Verdict<&'a Param> {
        let (Role::Element(kernel) | Role::Subroutine(kernel, _)) = self.role else {
            return Err("an entry point has no parameters".to_owned());
        };
        let param = kernel.params.get(id.index()).filter(|param| fits(param.kind));
        param.ok_or_else(|| format!("p{} is not the kind of parameter that it is used as", id.0))
    }
}
