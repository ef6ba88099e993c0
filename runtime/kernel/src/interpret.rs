//! Runs a kernel's IR statement by statement, and tells an observer what it does.
//!
//! This is the reference for what a statement means. Checked runs watch a call through it, and the
//! checker computes with it. No back end does.

use crate::ir::{
    Array, ArrayInfo, Const, Counter, Expr, Frame, Function, Kernel, Kind, Location, Op, ParamId,
};
use crate::ir::{Atomic, AtomicPlace, Part, Space, Stmt, Subroutine, Turns, Value, Var};

/// A value, with its history if it is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum {
    /// The value.
    pub value: Const,
    /// Where this element made the NaN or infinity. `None` if it was read, or spelled in the source.
    pub origin: Option<Location>,
}

impl From<Const> for Datum {
    fn from(value: Const) -> Datum {
        Datum { value, origin: None }
    }
}

/// Everything outside one element. Indices have not been clamped.
pub trait Environment {
    /// Whether the element only fills up a group that overhangs the domain, and so writes nothing.
    fn is_missing(&self) -> bool;
    /// [`Expr::Param`].
    fn param(&mut self, param: ParamId, leaf: u32) -> Datum;
    /// [`Expr::Position`].
    fn position(&self, frame: Frame, axis: u8) -> i32;
    /// [`Expr::Element`].
    fn element(&mut self, param: ParamId, leaf: u32, index: &[i32], location: Location) -> Const;
    /// One leaf of a [`Stmt::Scatter`].
    fn scatter(
        &mut self,
        param: ParamId,
        leaf: u32,
        index: &[i32],
        datum: Datum,
        location: Location,
    );
    /// [`Stmt::Atomic`] on a scatter array. It gives the old value, unless the index is out of range.
    fn update(
        &mut self,
        param: ParamId,
        leaf: u32,
        index: &[i32],
        new: &dyn Fn(Const) -> Const,
        location: Location,
    ) -> Option<Const>;
    /// [`Stmt::Push`], whatever its bound.
    fn push(&mut self, param: ParamId, leaves: &[Datum], location: Location);
    /// [`Stmt::Output`], for an element that was not discarded.
    fn output(&mut self, param: ParamId, leaves: &[Datum]);
    /// An integer was divided by zero.
    fn divided_by_zero(&mut self, location: Location);
    /// The index of a local, shared or constant array was clamped.
    fn clamped_item(&mut self, array: Array, info: &ArrayInfo, index: i32, location: Location);
}

/// The items of each array that a group has in common: its shared arrays, and tables.
pub struct GroupMemory(Vec<Vec<Datum>>);

impl GroupMemory {
    /// As a group starts.
    pub fn new(function: &Function) -> GroupMemory {
        let items = function.arrays.iter().map(|array| match &array.space {
            Space::Local => Vec::new(),
            Space::Shared => vec![Const::of(array.ty, 0.0).into(); array.len as usize],
            Space::Table(items) => items.iter().copied().map(Datum::from).collect(),
        });
        GroupMemory(items.collect())
    }
}

/// Why an element stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It waits for the rest of its group.
    Barrier,
    /// It is done.
    End,
}

/// A block that an element is inside.
struct Open<'f> {
    rest: &'f [Stmt],
    /// If it is the body of a loop: that loop's turns, and the whole body.
    repeats: Option<(Turns, &'f [Stmt])>,
}

/// One element's run of a function.
pub struct Element<'f> {
    function: &'f Function,
    subroutines: &'f [Subroutine],
    /// A subroutine's arguments, and once it has returned, its results.
    passed: Vec<Datum>,
    values: Vec<Datum>,
    vars: Vec<Datum>,
    locals: Vec<Vec<Datum>>,
    open: Vec<Open<'f>>,
    scratch: Vec<Datum>,
}

impl<'f> Element<'f> {
    /// Call [`Element::start`] before each run.
    pub fn new(kernel: &'f Kernel) -> Self {
        Element::of(&kernel.function, &kernel.subroutines)
    }

    fn of(function: &'f Function, subroutines: &'f [Subroutine]) -> Self {
        let values = vec![Const::from(false).into(); function.values.len()];
        let locals = vec![Vec::new(); function.arrays.len()];
        let (passed, vars, open, scratch) = Default::default();
        Element { function, subroutines, passed, values, vars, locals, open, scratch }
    }

    /// Goes to the first statement, with every variable zero.
    pub fn start(&mut self) {
        self.vars.clear();
        self.vars.extend(self.function.vars.iter().map(|var| Datum::from(Const::of(var.ty, 0.0))));
        (0..self.locals.len() as u32).for_each(|array| self.clear(Array(array)));
        self.open.clear();
        self.open.push(Open { rest: &self.function.body, repeats: None });
    }

    /// Runs to the next barrier, or to the end.
    pub fn resume(&mut self, memory: &mut GroupMemory, environment: &mut impl Environment) -> Stop {
        while let Some(open) = self.open.last_mut() {
            match open.rest.split_off_first() {
                Some(Stmt::Sync) => return Stop::Barrier,
                Some(stmt) => self.step(stmt, memory, environment),
                None => self.end_block(),
            }
        }
        Stop::End
    }

    fn end_block(&mut self) {
        let Some(Open { repeats: Some((turns, body)), .. }) = self.open.pop() else { return };
        if let Turns::Counted(Counter { var, .. }) = turns {
            let counter = &mut self.vars[var.index()].value;
            *counter = Const::apply(Op::Add, &[*counter, Const::of(counter.ty(), 1.0)]);
        }
        self.start_turn(turns, body);
    }

    fn start_turn(&mut self, turns: Turns, body: &'f [Stmt]) {
        if let Turns::Counted(Counter { var, to, .. }) = turns
            && self.vars[var.index()].value.integer() >= self.values[to.index()].value.integer()
        {
            return;
        }
        self.open.push(Open { rest: body, repeats: Some((turns, body)) });
    }

    fn call(
        &mut self,
        callee: &'f Function,
        arguments: &[Value],
        results: &[Var],
        environment: &mut impl Environment,
    ) {
        let mut element = Element::of(callee, self.subroutines);
        element.passed = self.data(arguments).to_vec();
        element.start();
        element.resume(&mut GroupMemory::new(callee), environment);
        results.iter().zip(element.passed).for_each(|(var, datum)| self.vars[var.index()] = datum);
    }

    fn step(
        &mut self,
        stmt: &'f Stmt,
        memory: &mut GroupMemory,
        environment: &mut impl Environment,
    ) {
        match stmt {
            Stmt::Let(value, expr) => {
                self.values[value.index()] =
                    self.evaluate(expr, self.function[*value].location, memory, environment);
            }
            Stmt::Set(var, value) => self.vars[var.index()] = self.values[value.index()],
            Stmt::SetItem(array, ..)
                if self.function[*array].space == Space::Shared && environment.is_missing() => {}
            Stmt::SetItem(array, index, value) => {
                let datum = self.values[value.index()];
                *self.item(*array, *index, self.function[*index].location, memory, environment) =
                    datum;
            }
            Stmt::Clear(array) => self.clear(*array),
            Stmt::If(condition, then, otherwise) => {
                let rest = if self.word(*condition) != 0 { then } else { otherwise };
                self.open.push(Open { rest, repeats: None });
            }
            Stmt::Loop(turns, body) => {
                if let Turns::Counted(Counter { var, from, .. }) = turns {
                    self.vars[var.index()] = self.values[from.index()];
                }
                self.start_turn(*turns, body);
            }
            Stmt::Break => while let Some(Open { repeats: None, .. }) = self.open.pop() {},
            Stmt::Call { callee, arguments, results } => {
                self.call(
                    &self.subroutines[callee.index()].function,
                    arguments,
                    results,
                    environment,
                );
            }
            Stmt::Return(values) => self.passed = self.data(values).to_vec(),
            Stmt::Scatter { param, index, parts, location } => {
                let index = &self.index(index)[..index.len()];
                for &(part, value) in parts {
                    environment.scatter(
                        *param,
                        self.leaf(part),
                        index,
                        self.values[value.index()],
                        *location,
                    );
                }
            }
            Stmt::Atomic(atomic) => self.atomic(atomic, memory, environment),
            Stmt::Push(param, values, location) => {
                environment.push(*param, self.data(values), *location)
            }
            Stmt::Output(param, values) => environment.output(*param, self.data(values)),
            Stmt::Discard(condition) if self.word(*condition) != 0 => self.open.clear(),
            Stmt::Discard(_) => {}
            Stmt::Sync | Stmt::Device(_) | Stmt::Lanes(_) => {
                unreachable!("{stmt:?} is not a step of an element")
            }
        }
    }

    fn atomic(
        &mut self,
        atomic: &Atomic,
        memory: &mut GroupMemory,
        environment: &mut impl Environment,
    ) {
        let value_of = |value: Value| self.values[value.index()].value;
        let new = |old| atomic.update.apply(old, value_of(atomic.operand), value_of);
        let old = match &atomic.place {
            _ if environment.is_missing() => None,
            AtomicPlace::Element { param, part, index } => environment.update(
                *param,
                self.leaf(*part),
                &self.index(index)[..index.len()],
                &new,
                atomic.location,
            ),
            AtomicPlace::Item(array, index) => {
                let nearest = self.word(*index).clamp(0, self.function[*array].len as i32 - 1);
                let item = &mut memory.0[array.index()][nearest as usize];
                Some(std::mem::replace(item, new(item.value).into()).value)
            }
        };
        self.vars[atomic.result.index()] =
            old.unwrap_or(Const::zero(self.function[atomic.result].ty)).into();
    }

    fn evaluate(
        &mut self,
        expr: &Expr,
        location: Location,
        memory: &mut GroupMemory,
        environment: &mut impl Environment,
    ) -> Datum {
        match expr {
            Expr::Const(constant) => (*constant).into(),
            Expr::Op(Op::Select, operands) => {
                self.values[operands[if self.word(operands[0]) != 0 { 1 } else { 2 }].index()]
            }
            Expr::Op(op, operands) => {
                let data: [Datum; 3] = std::array::from_fn(|at| {
                    self.values[operands[at.min(operands.len() - 1)].index()]
                });
                if matches!(op, Op::Div | Op::Rem)
                    && data[1].value.ty().is_integer()
                    && data[1].value.bits() == 0
                {
                    environment.divided_by_zero(location);
                }
                let value = Const::apply(*op, &data.map(|datum| datum.value)[..operands.len()]);
                Datum { value, origin: origin(value.number(), &data, location) }
            }
            Expr::Get(var) => self.vars[var.index()],
            Expr::Item(array, index) => *self.item(*array, *index, location, memory, environment),
            Expr::Param(param, part) => environment.param(*param, self.leaf(*part)),
            Expr::Position(frame, axis) => Const::from(environment.position(*frame, *axis)).into(),
            Expr::Element { param, part, index } => {
                let index = &self.index(index)[..index.len()];
                environment.element(*param, self.leaf(*part), index, location).into()
            }
            Expr::Argument(nth) => self.passed[*nth as usize],
            Expr::Device(_) | Expr::Lanes(_) => {
                unreachable!("{expr:?} is not a value of an element")
            }
        }
    }

    fn leaf(&self, part: Part) -> u32 {
        part.leaf_at(part.subscript.map_or(0, |subscript| self.word(subscript.index)))
    }

    fn item<'a>(
        &'a mut self,
        array: Array,
        index: Value,
        location: Location,
        memory: &'a mut GroupMemory,
        environment: &mut impl Environment,
    ) -> &'a mut Datum {
        let (info, index) = (&self.function[array], self.word(index));
        let nearest = index.clamp(0, info.len as i32 - 1);
        if nearest != index {
            environment.clamped_item(array, info, index, location);
        }
        let arrays =
            if matches!(info.space, Space::Local) { &mut self.locals } else { &mut memory.0 };
        &mut arrays[array.index()][nearest as usize]
    }

    fn clear(&mut self, array: Array) {
        let (info, items) = (&self.function[array], &mut self.locals[array.index()]);
        if matches!(info.space, Space::Local) {
            items.clear();
            items.resize(info.len as usize, Const::of(info.ty, 0.0).into());
        }
    }

    fn word(&self, value: Value) -> i32 {
        self.values[value.index()].value.word() as i32
    }

    fn index(&self, index: &[Value]) -> [i32; 4] {
        std::array::from_fn(|axis| index.get(axis).map_or(0, |&at| self.word(at)))
    }

    fn data(&mut self, values: &[Value]) -> &[Datum] {
        self.scratch.clear();
        self.scratch.extend(values.iter().map(|value| self.values[value.index()]));
        &self.scratch
    }
}

/// A NaN comes from an operand that is one, and an infinity likewise, or else it is made here.
fn origin(result: f64, operands: &[Datum], here: Location) -> Option<Location> {
    if result.is_finite() {
        return None;
    }
    let is_alike = |number: f64| !number.is_finite() && number.is_nan() == result.is_nan();
    operands
        .iter()
        .find(|operand| is_alike(operand.value.number()))
        .map_or(Some(here), |operand| operand.origin)
}

/// What a reduce function makes of two elements. It must end, and take no other parameters.
pub fn combine(kernel: &Kernel, earlier: &[Const], later: &[Const]) -> Vec<Const> {
    let (mut pair, mut element) =
        (Pair { kernel, earlier, later, both: Vec::new() }, Element::new(kernel));
    element.start();
    element.resume(&mut GroupMemory::new(&kernel.function), &mut pair);
    pair.both
}

/// All that such a reduce function can see.
struct Pair<'a> {
    kernel: &'a Kernel,
    earlier: &'a [Const],
    later: &'a [Const],
    both: Vec<Const>,
}

impl Environment for Pair<'_> {
    fn is_missing(&self) -> bool {
        false
    }

    fn param(&mut self, param: ParamId, leaf: u32) -> Datum {
        let element =
            if self.kernel[param].kind == Kind::Input { self.later } else { self.earlier };
        element[leaf as usize].into()
    }

    fn output(&mut self, _: ParamId, leaves: &[Datum]) {
        self.both = leaves.iter().map(|datum| datum.value).collect();
    }

    fn position(&self, _: Frame, _: u8) -> i32 {
        unreachable!("a reduction has no position")
    }

    fn element(&mut self, _: ParamId, _: u32, _: &[i32], _: Location) -> Const {
        unreachable!("it has no gather array")
    }

    fn scatter(&mut self, _: ParamId, _: u32, _: &[i32], _: Datum, _: Location) {}

    fn update(
        &mut self,
        _: ParamId,
        _: u32,
        _: &[i32],
        _: &dyn Fn(Const) -> Const,
        _: Location,
    ) -> Option<Const> {
        unreachable!("it has no scatter array")
    }

    fn push(&mut self, _: ParamId, _: &[Datum], _: Location) {}

    fn divided_by_zero(&mut self, _: Location) {}

    fn clamped_item(&mut self, _: Array, _: &ArrayInfo, _: i32, _: Location) {}
}
