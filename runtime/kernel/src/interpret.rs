//! Runs a kernel's IR statement by statement, and tells an observer what it does.
//!
//! Checked runs watch a call through this. No back end computes results with it.

use crate::ir::{Array, Const, Expr, Frame, Function, Location, Op, ParamId, Space, Stmt, Value};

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
pub trait World {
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
    /// [`Stmt::Push`], whatever its bound.
    fn push(&mut self, param: ParamId, leaves: &[Datum], location: Location);
    /// [`Stmt::Output`], at the end of an element that was not discarded.
    fn output(&mut self, param: ParamId, leaves: &[Datum]);
    /// An integer was divided by zero.
    fn divided_by_zero(&mut self, location: Location);
    /// The index of a local, shared or constant array was clamped.
    fn clamped_item(&mut self, array: Array, index: i32, location: Location);
}

/// The items of each array that a group has in common: its shared arrays, and tables.
pub struct Common(Vec<Vec<Datum>>);

impl Common {
    /// As a group starts.
    pub fn new(function: &Function) -> Common {
        let items = function.arrays.iter().map(|array| match &array.space {
            Space::Local => Vec::new(),
            Space::Shared => vec![Const::of(array.ty, 0.0).into(); array.len as usize],
            Space::Table(items) => items.iter().copied().map(Datum::from).collect(),
        });
        Common(items.collect())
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

/// One element's run of a function.
pub struct Element<'f> {
    function: &'f Function,
    values: Vec<Datum>,
    vars: Vec<Datum>,
    locals: Vec<Vec<Datum>>,
    /// What is left of each open block, with all of it if it is a loop's body.
    open: Vec<(&'f [Stmt], Option<&'f [Stmt]>)>,
    outputs: Vec<(ParamId, &'f [Value])>,
    is_discarded: bool,
    scratch: Vec<Datum>,
}

impl<'f> Element<'f> {
    /// Call [`Element::start`] before each run.
    pub fn new(function: &'f Function) -> Self {
        Element {
            function,
            values: vec![Const::Bool(false).into(); function.values.len()],
            vars: Vec::new(),
            locals: vec![Vec::new(); function.arrays.len()],
            open: Vec::new(),
            outputs: Vec::new(),
            is_discarded: false,
            scratch: Vec::new(),
        }
    }

    /// Goes to the first statement, with every variable zero.
    pub fn start(&mut self) {
        self.vars.clear();
        self.vars.extend(self.function.vars.iter().map(|var| Datum::from(Const::of(var.ty, 0.0))));
        (0..self.locals.len() as u32).for_each(|array| self.clear(Array(array)));
        self.open.clear();
        self.open.push((&self.function.body, None));
        self.outputs.clear();
        self.is_discarded = false;
    }

    /// Runs to the next barrier, or to the end.
    pub fn resume(&mut self, common: &mut Common, world: &mut impl World) -> Stop {
        while let Some((rest, body)) = self.open.last_mut() {
            let Some(stmt) = rest.split_off_first() else {
                match body {
                    Some(body) => *rest = body,
                    None => drop(self.open.pop()),
                }
                continue;
            };
            if matches!(stmt, Stmt::Sync) {
                return Stop::Barrier;
            }
            self.step(stmt, common, world);
        }
        while let Some((param, values)) = self.outputs.pop().filter(|_| !self.is_discarded) {
            world.output(param, self.data(values));
        }
        Stop::End
    }

    fn step(&mut self, stmt: &'f Stmt, common: &mut Common, world: &mut impl World) {
        match stmt {
            Stmt::Let(value, expr) => {
                self.values[value.index()] =
                    self.evaluate(expr, self.function[*value].location, common, world);
            }
            Stmt::Set(var, value) => self.vars[var.index()] = self.values[value.index()],
            Stmt::SetItem(array, ..)
                if self.function[*array].space == Space::Shared && world.is_missing() => {}
            Stmt::SetItem(array, index, value) => {
                let datum = self.values[value.index()];
                *self.item(*array, *index, self.function[*index].location, common, world) = datum;
            }
            Stmt::Clear(array) => self.clear(*array),
            Stmt::If(condition, then, otherwise) => {
                self.open.push((if self.word(*condition) != 0 { then } else { otherwise }, None));
            }
            Stmt::Loop(body) => self.open.push((body, Some(body))),
            Stmt::Break => while let Some((_, None)) = self.open.pop() {},
            Stmt::Scatter { param, index, leaves, location } => {
                let at = self.index(index);
                for &(leaf, value) in leaves {
                    world.scatter(
                        *param,
                        leaf,
                        &at[..index.len()],
                        self.values[value.index()],
                        *location,
                    );
                }
            }
            Stmt::Push(param, values, location) => world.push(*param, self.data(values), *location),
            Stmt::Output(param, values) => self.outputs.push((*param, values)),
            Stmt::Discard(condition) => self.is_discarded = self.word(*condition) != 0,
            Stmt::Sync | Stmt::Device(_) => unreachable!("{stmt:?} is not a step of an element"),
        }
    }

    fn evaluate(
        &mut self,
        expr: &Expr,
        location: Location,
        common: &mut Common,
        world: &mut impl World,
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
                    && matches!(data[1].value, Const::I32(0) | Const::U32(0))
                {
                    world.divided_by_zero(location);
                }
                let value = Const::apply(*op, &data.map(|datum| datum.value)[..operands.len()]);
                Datum { value, origin: origin(value.number(), &data, location) }
            }
            Expr::Get(var) => self.vars[var.index()],
            Expr::Item(array, index) => *self.item(*array, *index, location, common, world),
            Expr::Param(param, leaf) => world.param(*param, *leaf),
            Expr::Position(frame, axis) => Const::I32(world.position(*frame, *axis)).into(),
            Expr::Element { param, leaf, index } => {
                world.element(*param, *leaf, &self.index(index)[..index.len()], location).into()
            }
            Expr::Device(_) => unreachable!("only entry points read the device"),
        }
    }

    fn item<'a>(
        &'a mut self,
        array: Array,
        index: Value,
        location: Location,
        common: &'a mut Common,
        world: &mut impl World,
    ) -> &'a mut Datum {
        let (info, index) = (&self.function[array], self.word(index));
        let nearest = index.clamp(0, info.len as i32 - 1);
        if nearest != index {
            world.clamped_item(array, index, location);
        }
        let arrays =
            if matches!(info.space, Space::Local) { &mut self.locals } else { &mut common.0 };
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
