//! Inlines the element functions of a launch, once for each point of a tile.
//!
//! The copies advance together, statement by statement. A branch or loop is written once for each
//! set of points that must agree on it, so a loop that is the same for the whole tile stays one
//! loop, and value numbering then finds the loads that its points share.

use super::arrays::ArrayLocation;
use super::generator::{Generator, Point};
use super::memory::Place;
use super::spec::{Arg, Resize, Source};
use super::uniform::Uniform;
use crate::analysis::{Variance, Varies};
use crate::ir::device::Read;
use crate::ir::{
    Array, Const, Expr, Format, Frame, Function, Kernel, Kind, Op, ParamId, Space, Stmt, Ty, Value,
    Var, walk,
};
use rustc_hash::FxHashMap;

/// A value for each leaf of each parameter; empty for those that have none.
pub(super) type Elements = Vec<Vec<Value>>;

/// Receives what a kernel pushes within its bound.
pub(super) type PushHandler<'h> = &'h mut dyn FnMut(&mut Generator, ParamId, &[Value]);

/// What one kernel made of one point.
#[derive(Clone)]
pub(super) struct Outcome {
    pub outputs: Elements,
    pub is_discarded: Option<Value>,
}

/// One point's copy of a function.
struct Member {
    point: Point,
    params: Elements,
    values: Vec<Value>,
    /// Its position along `.x`, once the kernel has asked.
    column: Option<Value>,
    outcome: Outcome,
}

struct Inliner<'i, 'a> {
    generator: &'i mut Generator<'a>,
    kernel: &'a Kernel,
    args: &'a [Arg],
    variance: Option<Variance>,
    members: Vec<Member>,
    vars: FxHashMap<(Var, [u8; 2]), Var>,
    arrays: Vec<ArrayLocation>,
    /// For each bounded variable output, the pushes so far.
    pushes: FxHashMap<ParamId, Var>,
    on_push: PushHandler<'i>,
}

impl Generator<'_> {
    /// Runs the first `nodes` kernels. The result has each point's outcome of each of them.
    pub fn run_nodes(
        &mut self,
        nodes: usize,
        points: &[Point],
        on_push: PushHandler,
    ) -> Vec<Vec<Outcome>> {
        let mut outcomes = vec![Vec::new(); points.len()];
        for node in 0..nodes {
            let params = points
                .iter()
                .zip(&outcomes)
                .map(|(point, earlier)| self.params(node, point, earlier))
                .collect();
            let results = self.inline(node, points, params, on_push);
            outcomes.iter_mut().zip(results).for_each(|(earlier, outcome)| earlier.push(outcome));
        }
        outcomes
    }

    /// The constants and inputs of a node at a point.
    pub fn params(&mut self, node: usize, point: &Point, earlier: &[Outcome]) -> Elements {
        let kernel = self.kernels[node];
        let mut params = self.constants(node);
        for (id, param) in kernel.each_param().filter(|(_, param)| param.kind == Kind::Input) {
            let leaves = &param.layout.leaves;
            params[id.index()] = match self.spec.nodes[node].args[id.index()] {
                Arg::Operand(operand) if let Source::Ramp(axes) = self.operand(operand).source => {
                    (0..leaves.len() as u8)
                        .map(|lane| self.ramp(operand, lane, axes[usize::from(lane)], point))
                        .collect()
                }
                Arg::Operand(operand) => {
                    let place = self.place_of(operand, point);
                    self.load_element(place, &param.layout)
                }
                Arg::Fused(from, output) => {
                    let values = &earlier[usize::from(from)].outputs[output.index()];
                    leaves
                        .iter()
                        .zip(values)
                        .map(|(leaf, &value)| self.builder.narrow(leaf.format, value))
                        .collect()
                }
                other => unreachable!("an input is bound to {other:?}"),
            };
        }
        params
    }

    pub fn constants(&mut self, node: usize) -> Elements {
        let params = (0..).zip(&self.kernels[node].params);
        let constants = params.map(|(at, param)| {
            let leaves = (0..).zip(&param.layout.leaves).filter(|_| param.kind == Kind::Constant);
            let values = leaves.map(|(leaf, stored)| {
                let word = |word| Uniform::Constant { node: node as u16, param: at, leaf, word };
                match stored.format {
                    Format::F64 => {
                        let halves = [0, 1].map(|half| self.uniform(word(half)));
                        self.read(Ty::F64, Read::JoinDouble(halves))
                    }
                    format if format.size() == 4 => self.uniform_of(format.ty(), word(0)),
                    format => {
                        let bits = self.uniform(word(0));
                        self.builder.decode(format, bits)
                    }
                }
            });
            values.collect()
        });
        constants.collect()
    }

    fn ramp(&mut self, operand: u16, lane: u8, axis: u8, point: &Point) -> Value {
        let position = self.resized(operand, point.position)[usize::from(axis)];
        let [start, span, divisor] = [Uniform::Start, Uniform::Span, Uniform::Divisor]
            .map(|part| self.uniform_of(Ty::F32, part(operand, lane)));
        let steps = self.builder.convert(position, Ty::F32);
        let scaled = self.builder.mul(steps, span);
        let distance = self.builder.div(scaled, divisor);
        self.builder.add(start, distance)
    }

    /// Inlines one node. With several points, it must have no effects.
    pub fn inline(
        &mut self,
        node: usize,
        points: &[Point],
        params: Vec<Elements>,
        on_push: PushHandler,
    ) -> Vec<Outcome> {
        let (kernel, args) = (self.kernels[node], &self.spec.nodes[node].args[..]);
        let function = &kernel.function;
        if points.len() > 1 && function.arrays.iter().any(|array| array.space == Space::Local) {
            // There is one copy of each array, so the points take turns.
            let alone = |(&point, params)| self.inline(node, &[point], vec![params], on_push);
            return points.iter().zip(params).flat_map(alone).collect();
        }
        let member = |(&point, params)| Member {
            point,
            params,
            column: None,
            values: vec![Value(u32::MAX); function.values.len()],
            outcome: Outcome { outputs: vec![Vec::new(); kernel.params.len()], is_discarded: None },
        };
        let members = points.iter().zip(params).map(member).collect();
        let variance = (points.len() > 1).then(|| Variance::of(kernel));
        let (arrays, (vars, pushes)) = (self.array_locations(node), Default::default());
        let mut inliner = Inliner {
            generator: self,
            kernel,
            args,
            variance,
            members,
            vars,
            arrays,
            pushes,
            on_push,
        };
        inliner.declare();
        inliner.block(&function.body, &(0..points.len()).collect::<Vec<_>>());
        inliner.members.into_iter().map(|member| member.outcome).collect()
    }
}

/// The local arrays that a function may read before it has cleared them itself.
fn relies_on_zeros(function: &Function) -> Vec<Array> {
    let mut is_settled: Vec<_> =
        function.arrays.iter().map(|it| it.space != Space::Local).collect();
    let mut arrays = Vec::new();
    for outer in &function.body {
        if let Stmt::Clear(array) = outer {
            is_settled[array.index()] = true;
        }
        walk(std::slice::from_ref(outer), &mut |stmt| {
            if let Stmt::Let(_, Expr::Item(array, _)) = *stmt
                && !std::mem::replace(&mut is_settled[array.index()], true)
            {
                arrays.push(array);
            }
        });
    }
    arrays
}

impl Inliner<'_, '_> {
    /// Makes this copy's variables. It may be inside a loop, so they and its arrays are zeroed here.
    fn declare(&mut self) {
        let function = &self.kernel.function;
        let mut is_read = vec![false; function.vars.len()];
        walk(&function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Get(var)) = stmt {
                is_read[var.index()] = true;
            }
        });
        for (var, info) in (0..).map(Var).zip(&function.vars) {
            for member in 0..self.members.len() {
                let key = self.var_key(var, member);
                if !self.vars.contains_key(&key) {
                    let copy = self.generator.builder.var(&info.name, info.ty);
                    if is_read[var.index()] {
                        self.generator.builder.set(copy, Const::of(info.ty, 0.0));
                    }
                    self.vars.insert(key, copy);
                }
            }
        }
        for array in relies_on_zeros(function) {
            self.generator.clear(self.arrays[array.index()]);
        }
        for (id, param) in self
            .kernel
            .each_param()
            .filter(|(_, param)| matches!(param.kind, Kind::Pushed(Some(_))))
        {
            self.pushes.insert(
                id,
                self.generator.builder.var_holding(format!("{}_pushes", param.name), 0u32),
            );
        }
    }

    /// Members with equal keys agree on everything that varies so.
    fn key(&self, varies: Varies, member: usize) -> [u8; 2] {
        let [column, row] = self.members[member].point.tile;
        [column * u8::from(varies.x), row * u8::from(varies.y)]
    }

    fn var_key(&self, var: Var, member: usize) -> (Var, [u8; 2]) {
        (
            var,
            self.key(
                self.variance.as_ref().map_or(Varies::NOT, |variance| variance.var(var)),
                member,
            ),
        )
    }

    fn var(&self, var: Var, member: usize) -> Var {
        self.vars[&self.var_key(var, member)]
    }

    fn nested(&mut self, block: &[Stmt], group: &[usize]) -> Vec<Stmt> {
        self.generator.builder.open();
        self.block(block, group);
        self.generator.builder.close()
    }

    fn block(&mut self, block: &[Stmt], group: &[usize]) {
        for stmt in block {
            match stmt {
                Stmt::If(..) | Stmt::Loop(_) => self.control(stmt, group),
                Stmt::Break | Stmt::Sync => self.generator.builder.push(stmt.clone()),
                _ => group.iter().for_each(|&member| self.simple(stmt, member)),
            }
        }
    }

    fn control(&mut self, stmt: &Stmt, group: &[usize]) {
        let varies = self.variance.as_ref().map_or(Varies::NOT, |variance| variance.control(stmt));
        let mut rest = group.to_vec();
        while let Some(&first) = rest.first() {
            let alike: Vec<_>;
            (alike, rest) = rest
                .iter()
                .partition(|&&member| self.key(varies, member) == self.key(varies, first));
            let copy = match stmt {
                Stmt::If(condition, then, otherwise) => Stmt::If(
                    self.members[first].values[condition.index()],
                    self.nested(then, &alike),
                    self.nested(otherwise, &alike),
                ),
                _ => Stmt::Loop(stmt.blocks().flat_map(|body| self.nested(body, &alike)).collect()),
            };
            self.generator.builder.push(copy);
        }
    }

    fn simple(&mut self, stmt: &Stmt, member: usize) {
        let is_real = self.members[member].point.is_real;
        match stmt.map_operands(|value| self.members[member].values[value.index()]) {
            Stmt::Let(old, expr) => {
                let info = &self.kernel.function[old];
                let new = self.expression(info.ty, expr, member);
                info.name
                    .into_iter()
                    .for_each(|var| self.generator.builder.name(new, self.var(var, member)));
                self.members[member].values[old.index()] = new;
            }
            Stmt::Set(var, value) => self.generator.builder.set(self.var(var, member), value),
            Stmt::Clear(array) => self.generator.clear(self.arrays[array.index()]),
            Stmt::SetItem(array, index, value) => {
                let (location, index) = (self.arrays[array.index()], self.item_index(array, index));
                let is_shared = self.kernel.function[array].space == Space::Shared;
                self.generator.when_some(is_real.filter(|_| is_shared), |generator| {
                    generator.set_item(location, index, value)
                });
            }
            Stmt::Scatter { param, index, leaves, .. } => {
                self.scatter(param, &index, &leaves, is_real)
            }
            Stmt::Push(param, values, _) => self.push(param, &values, is_real),
            Stmt::Output(param, values) => {
                self.members[member].outcome.outputs[param.index()] = values
            }
            Stmt::Discard(condition) => self.members[member].outcome.is_discarded = Some(condition),
            other => unreachable!("{other:?} is not a simple statement of a kernel"),
        }
    }

    fn expression(&mut self, ty: Ty, expr: Expr, member: usize) -> Value {
        let point = self.members[member].point;
        match expr {
            Expr::Get(var) => self.generator.builder.get(self.var(var, member)),
            Expr::Item(array, index) => {
                let index = self.item_index(array, index);
                self.generator.item(self.arrays[array.index()], index)
            }
            Expr::Param(param, leaf) => self.members[member].params[param.index()][leaf as usize],
            Expr::Position(frame, axis) => {
                let position = match frame {
                    Frame::Group => point.in_group,
                    Frame::Input(input) if let Arg::Operand(operand) = self.args[input.index()] => {
                        self.generator.resized(operand, point.position)
                    }
                    Frame::Input(_) | Frame::Domain => point.position,
                };
                let value = self.generator.builder.bitcast(position[usize::from(axis)], Ty::I32);
                if (frame, axis) == (Frame::Domain, 0) {
                    self.members[member].column = Some(value);
                }
                value
            }
            Expr::Element { param, leaf, index } => {
                let Arg::Operand(operand) = self.args[param.index()] else {
                    return self.generator.builder.constant(Const::of(ty, 0.0));
                };
                let clamp = |(axis, &index)| {
                    let last = self.generator.uniform_of(Ty::I32, Uniform::Last(operand, axis));
                    self.generator.builder.op(Op::ClampIndex, &[index, last])
                };
                let mut clamped: Vec<_> = (0..).zip(&index).map(clamp).collect();
                let (spec, layout) = (self.generator.operand(operand), &self.kernel[param].layout);
                let is_own_column = self.members[member].column == Some(index[0])
                    && spec.is_aligned
                    && spec.resize[0] == Resize::Same;
                let place = match point.quad.filter(|_| is_own_column) {
                    Some((lead, _, member)) => {
                        clamped[0] = lead[0];
                        let first = self.place(operand, &clamped);
                        self.generator.in_quad(first, member)
                    }
                    None => self.place(operand, &clamped),
                };
                self.generator.load(place, layout, layout.leaves[leaf as usize])
            }
            other => self.generator.builder.define(ty, other),
        }
    }

    fn item_index(&mut self, array: Array, index: Value) -> Value {
        let last = self.generator.builder.constant(self.kernel.function[array].len as i32 - 1);
        self.generator.builder.op(Op::ClampIndex, &[index, last])
    }

    fn place(&mut self, operand: u16, index: &[Value]) -> Place {
        let mut position = self.generator.origin();
        position
            .iter_mut()
            .zip(index)
            .for_each(|(axis, &index)| *axis = self.generator.builder.bitcast(index, Ty::U32));
        self.generator.place_at(operand, position, index.len() as u8)
    }

    fn scatter(
        &mut self,
        param: ParamId,
        index: &[Value],
        leaves: &[(u32, Value)],
        mut is_wanted: Option<Value>,
    ) {
        let Arg::Operand(operand) = self.args[param.index()] else { return };
        for (axis, &index) in (0..).zip(index) {
            let last = self.generator.uniform_of(Ty::I32, Uniform::Last(operand, axis));
            let [index, last] =
                [index, last].map(|value| self.generator.builder.bitcast(value, Ty::U32));
            let is_inside = self.generator.builder.le(index, last);
            is_wanted = Some(
                is_wanted.map_or(is_inside, |so_far| self.generator.builder.and(so_far, is_inside)),
            );
        }
        let (place, layout) = (self.place(operand, index), &self.kernel[param].layout);
        let parts: Vec<_> =
            leaves.iter().map(|&(leaf, value)| (layout.leaves[leaf as usize], value)).collect();
        self.generator
            .when_some(is_wanted, |generator| generator.store(place, layout, &parts, false));
    }

    fn push(&mut self, param: ParamId, values: &[Value], mut is_wanted: Option<Value>) {
        if let (Kind::Pushed(Some(bound)), Some(&pushes)) =
            (self.kernel[param].kind, self.pushes.get(&param))
        {
            let so_far = self.generator.builder.get(pushes);
            let has_room = self.generator.builder.lt(so_far, bound);
            let step = self.generator.builder.convert(has_room, Ty::U32);
            let next = self.generator.builder.add(so_far, step);
            self.generator.builder.set(pushes, next);
            is_wanted = Some(
                is_wanted.map_or(has_room, |is_real| self.generator.builder.and(is_real, has_room)),
            );
        }
        self.generator.when_some(is_wanted, |generator| (self.on_push)(generator, param, values));
    }
}
