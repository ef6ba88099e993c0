//! Inlines the element functions of a launch, once for each point of a tile.
//!
//! The copies advance together, statement by statement. A branch or loop is written once for each
//! set of points that must agree on it, so a loop that is the same for the whole tile stays one
//! loop, and value numbering then finds the loads that its points share.

mod scatter;
mod segments;
mod sharing;
mod staged;
mod transposed;

use super::arrays::ArrayLocation;
use super::generator::{Generator, Point};
use super::memory::Place;
use super::spec::{Arg, Mapping, Resize, Source};
use super::uniform::Uniform;
use crate::analysis::{Indices, Variance, Varies};
use crate::ir::device::Read;
use crate::ir::{
    Array, Build, Const, Counter, Definitions, Expr, Frame, Kernel, Kind, Op, ParamId,
};
use crate::ir::{Slot, Space, Stmt, Turns, Ty, Value, Var};
use rustc_hash::FxHashMap;

/// A value for each leaf of each parameter; empty for those that have none.
pub(super) type Elements = Vec<Vec<Value>>;

/// What one point's copy of a kernel starts with.
pub(super) struct Given {
    pub params: Elements,
    /// Reads of gather arrays that have been made already, by the value that each defines.
    pub reads: FxHashMap<Value, Value>,
}

impl From<Elements> for Given {
    fn from(params: Elements) -> Given {
        Given { params, reads: FxHashMap::default() }
    }
}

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
    reads: FxHashMap<Value, Value>,
    values: Vec<Value>,
    /// The counters of the loops that it is in.
    counters: Vec<(Var, Var)>,
    /// Its position along `.x`, once the kernel has asked.
    column: Option<Value>,
    outcome: Outcome,
}

struct Inliner<'i, 'a> {
    generator: &'i mut Generator<'a>,
    kernel: &'a Kernel,
    args: &'a [Arg],
    variance: Option<Variance>,
    /// Only for a kernel with arrays.
    indices: Option<Indices<'a>>,
    definitions: Definitions<'a>,
    /// Whether it reads through workgroup memory.
    shares_loads: bool,
    members: Vec<Member>,
    vars: FxHashMap<(Var, [u8; 4]), Var>,
    arrays: Vec<ArrayLocation>,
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
                .map(|(point, earlier)| self.params(node, point, earlier).into())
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
                Arg::Nothing => Vec::new(),
                other => unreachable!("an input is bound to {other:?}"),
            };
        }
        params
    }

    pub fn constants(&mut self, node: usize) -> Elements {
        let params = self.kernels[node].each_param();
        params
            .map(
                |(id, it)| {
                    if it.kind == Kind::Constant { self.constant(node, id) } else { Vec::new() }
                },
            )
            .collect()
    }

    /// The leaves of a constant. A node beyond the last is one of a later step.
    pub fn constant(&mut self, node: usize, param: ParamId) -> Vec<Value> {
        let leaves = &self.kernels[node % self.kernels.len()][param].layout.leaves;
        let (node, param) = (node as u16, param.0 as u16);
        let values = (0..).zip(leaves).map(|(leaf, stored)| {
            let word = |word| Uniform::Constant { node, param, leaf, word };
            match stored.format {
                format if format.size() == 8 => {
                    let halves = [0, 1].map(|half| self.uniform(word(half)));
                    self.read(format.ty(), Read::Join(halves))
                }
                format if format.size() == 4 => self.uniform_of(format.ty(), word(0)),
                format => {
                    let bits = self.uniform(word(0));
                    self.builder.decode(format, bits)
                }
            }
        });
        values.collect()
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
        given: Vec<Given>,
        on_push: PushHandler,
    ) -> Vec<Outcome> {
        let (kernel, args) = (self.kernels[node], &self.spec.nodes[node].args[..]);
        let function = &kernel.function;
        if points.len() > 1 && function.arrays.iter().any(|array| array.space == Space::Local) {
            // There is one copy of each array, so the points take turns.
            let alone = |(&point, given)| self.inline(node, &[point], vec![given], on_push);
            return points.iter().zip(given).flat_map(alone).collect();
        }
        let member = |(&point, Given { params, reads })| Member {
            point,
            params,
            reads,
            counters: Vec::new(),
            column: None,
            values: vec![Value(u32::MAX); function.values.len()],
            outcome: Outcome { outputs: vec![Vec::new(); kernel.params.len()], is_discarded: None },
        };
        let members = points.iter().zip(given).map(member).collect();
        let shares_loads = node == self.last() && self.spec.mapping.shares_loads();
        let variance = (points.len() > 1 || shares_loads).then(|| Variance::of(kernel, function));
        let indices = (!function.arrays.is_empty()).then(|| Indices::of(function));
        let (arrays, vars) = (self.array_locations(node), FxHashMap::default());
        let mut inliner = Inliner {
            generator: self,
            kernel,
            args,
            variance,
            indices,
            definitions: function.definitions(),
            shares_loads,
            members,
            vars,
            arrays,
            on_push,
        };
        inliner.declare();
        inliner.block(&function.body, &(0..points.len()).collect::<Vec<_>>());
        inliner.members.into_iter().map(|member| member.outcome).collect()
    }
}

impl Inliner<'_, '_> {
    /// Makes this copy's variables. It may be inside a loop, so they and its arrays are zeroed here.
    fn declare(&mut self) {
        let function = &self.kernel.function;
        let needs_zero = function.read_before_written();
        for (var, info) in (0..).map(Var).zip(&function.vars) {
            for member in 0..self.members.len() {
                let key = self.var_key(var, member);
                self.vars.entry(key).or_insert_with(|| {
                    match needs_zero.contains(&Slot::Var(var)) {
                        true => {
                            self.generator.builder.var_holding(&info.name, Const::zero(info.ty))
                        }
                        false => self.generator.builder.var(&info.name, info.ty),
                    }
                });
            }
        }
        for slot in needs_zero {
            if let Slot::Array(array) = slot {
                self.generator.clear(self.arrays[array.index()]);
            }
        }
    }

    /// Members with equal keys agree on everything that varies so.
    fn key(&self, varies: Varies, member: usize) -> [u8; 4] {
        let tile = self.members[member].point.tile;
        std::array::from_fn(|axis| tile[axis] * u8::from(varies.includes(axis as u8)))
    }

    /// Members that part ways run one after another, so each needs its own copy of what they assign.
    fn var_key(&self, var: Var, member: usize) -> (Var, [u8; 4]) {
        let varies = self.variance.as_ref().map(|it| it.var(var) | it.assignments(var));
        (var, self.key(varies.unwrap_or(Varies::NOT), member))
    }

    fn var(&self, var: Var, member: usize) -> Var {
        let counter = self.members[member].counters.iter().rfind(|(own, _)| *own == var);
        counter.map_or_else(|| self.vars[&self.var_key(var, member)], |&(_, copy)| copy)
    }

    fn nested(&mut self, block: &[Stmt], group: &[usize]) -> Vec<Stmt> {
        self.generator.builder.open();
        self.block(block, group);
        self.generator.builder.close()
    }

    fn block(&mut self, block: &[Stmt], group: &[usize]) {
        for stmt in block {
            if let (true, Stmt::Let(value, Expr::Element { .. })) = (self.shares_loads, stmt) {
                self.share_if_transposed(*value);
            }
            match stmt {
                Stmt::If(..) | Stmt::Loop(..) => self.control(stmt, group),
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
            let copy = self.shared_control(stmt, &alike);
            self.generator.builder.push(copy);
        }
    }

    /// A branch or a loop for members that agree on it.
    fn shared_control(&mut self, stmt: &Stmt, group: &[usize]) -> Stmt {
        if let Stmt::Loop(Turns::Counted(counter), body) = stmt {
            return self.counted_loop(*counter, body, group);
        }
        let copy = stmt.map_blocks(|block| self.nested(block, group));
        copy.with_operands(|value| self.members[group[0]].values[value.index()])
    }

    fn counted_loop(&mut self, counter: Counter, body: &[Stmt], group: &[usize]) -> Stmt {
        let after_shared = self.shares_loads.then(|| self.shared_turns(counter, body)).flatten();
        let info = &self.kernel.function[counter.var];
        let var = self.generator.builder.var(&info.name, info.ty);
        group.iter().for_each(|&member| self.members[member].counters.push((counter.var, var)));
        let body = self.nested(body, group);
        group.iter().for_each(|&member| _ = self.members[member].counters.pop());
        let [from, to] =
            [counter.from, counter.to].map(|it| self.members[group[0]].values[it.index()]);
        Stmt::Loop(Turns::Counted(Counter { var, from: after_shared.unwrap_or(from), to }), body)
    }

    fn simple(&mut self, stmt: &Stmt, member: usize) {
        if let Stmt::Let(old, Expr::Element { .. }) = stmt
            && let Some(&read) = self.members[member].reads.get(old)
        {
            return self.define(*old, read, member);
        }
        let is_real = self.members[member].point.is_real;
        let is_in_range = self.is_in_range(stmt);
        match stmt.clone().with_operands(|value| self.members[member].values[value.index()]) {
            Stmt::Let(old, Expr::Item(array, index)) => {
                let index = self.item_index(array, index, is_in_range);
                let item = self.generator.item(self.arrays[array.index()], index);
                self.define(old, item, member);
            }
            Stmt::Let(old, expr) => {
                let new = self.expression(self.kernel.function[old].ty, expr, member);
                self.define(old, new, member);
            }
            Stmt::Set(var, value) => self.generator.builder.set(self.var(var, member), value),
            Stmt::Clear(array) => self.generator.clear(self.arrays[array.index()]),
            Stmt::SetItem(array, index, value) => {
                let (location, index) =
                    (self.arrays[array.index()], self.item_index(array, index, is_in_range));
                let is_shared = self.kernel.function[array].space == Space::Shared;
                self.generator.when_some(is_real.filter(|_| is_shared), |generator| {
                    generator.set_item(location, index, value)
                });
            }
            Stmt::Scatter { param, index, parts, .. } => {
                self.scatter(param, &index, &parts, is_real)
            }
            Stmt::Atomic(atomic) => self.atomic(&atomic, member),
            Stmt::Push(param, values, _) => {
                self.generator.when_some(is_real, |it| (self.on_push)(it, param, &values))
            }
            Stmt::Output(param, values) => {
                self.members[member].outcome.outputs[param.index()] = values
            }
            Stmt::Discard(condition) => self.members[member].outcome.is_discarded = Some(condition),
            other => unreachable!("{other:?} is not a simple statement of a kernel"),
        }
    }

    fn define(&mut self, old: Value, new: Value, member: usize) {
        if let Some(var) = self.kernel.function[old].name {
            self.generator.builder.name(new, self.var(var, member));
        }
        self.members[member].values[old.index()] = new;
    }

    fn expression(&mut self, ty: Ty, expr: Expr, member: usize) -> Value {
        let point = self.members[member].point;
        match expr {
            Expr::Get(var) => self.generator.builder.get(self.var(var, member)),
            Expr::Param(param, part) => match self.args[param.index()] {
                // A reduction's input may be a partial result, which is in no memory.
                Arg::Operand(operand)
                    if part.subscript.is_some() && !self.kernel.is_reduction() =>
                {
                    let place = self.generator.place_of(operand, &point);
                    self.generator.load_part(place, &self.kernel[param].layout, part)
                }
                _ => self.generator.builder.part(&self.members[member].params[param.index()], part),
            },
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
            Expr::Element { param, part, index } => {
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
                    // The fours of that mapping start anywhere in a row.
                    && self.generator.spec.mapping != Mapping::Words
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
                self.generator.load_part(place, layout, part)
            }
            other => self.generator.builder.define(ty, other),
        }
    }

    /// Whether a statement of the kernel is known to index an array within its bounds.
    fn is_in_range(&self, stmt: &Stmt) -> bool {
        let (Stmt::Let(_, Expr::Item(array, index)) | Stmt::SetItem(array, index, _)) = *stmt
        else {
            return false;
        };
        let range = self.indices.as_ref().map(|indices| indices.range(index));
        range.is_some_and(|it| {
            *it.start() >= 0 && (*it.end() as u32) < self.kernel.function[array].len
        })
    }

    fn item_index(&mut self, array: Array, index: Value, is_in_range: bool) -> Value {
        if is_in_range {
            return index;
        }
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
}
