//! The state of an entry point being built, and the arithmetic of positions.

use super::arrays::ArrayLocations;
use super::bins::Bins;
use super::spec::{Operand, Resize, Spec};
use super::uniform::Uniform;
use crate::ir::device::{Builtin, Read};
use crate::ir::{Build, Builder, Expr, Function, Kernel, Op, Stmt, Ty, Value};
use rustc_hash::FxHashMap;

/// A `U32` for each axis, `.x` first.
pub(super) type Position = [Value; 4];

/// One element that an invocation computes.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// Always inside the domain.
    pub position: Position,
    /// Its number among the elements of the launch, where flat operands have it.
    pub index: Value,
    /// Its place among the invocation's points. Those that agree along an axis have one position there.
    pub tile: [u8; 4],
    /// If it is one of an aligned four: the first one's position and index, and which one it is.
    pub quad: Option<(Position, Value, u32)>,
    pub in_group: Position,
    /// False if it only stands in for an element beyond the domain, and so must have no effects.
    pub is_real: Option<Value>,
}

pub(super) struct Generator<'a> {
    pub spec: &'a Spec,
    pub kernels: &'a [&'a Kernel],
    pub builder: Builder,
    pub arrays: ArrayLocations,
    /// Where additions to some scatter arrays go at present.
    pub bins: Vec<Bins<'a>>,
    uniforms: Vec<Uniform>,
    slots: FxHashMap<Uniform, u32>,
}

impl Build for Generator<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, kernels: &'a [&'a Kernel]) -> Self {
        Generator {
            spec,
            kernels,
            builder: Builder::default(),
            arrays: ArrayLocations::default(),
            bins: Vec::new(),
            uniforms: Vec::new(),
            slots: FxHashMap::default(),
        }
    }

    /// The function, and what each of its uniform slots stands for.
    pub fn finish(self) -> (Function, Vec<Uniform>) {
        (self.builder.finish(), self.uniforms)
    }

    pub fn operand(&self, operand: u16) -> Operand {
        self.spec.operands[usize::from(operand)]
    }

    pub fn uniform(&mut self, uniform: Uniform) -> Value {
        self.uniform_of(Ty::U32, uniform)
    }

    /// A uniform is always asked for with the same type.
    pub fn uniform_of(&mut self, ty: Ty, uniform: Uniform) -> Value {
        let slot = *self.slots.entry(uniform).or_insert_with(|| {
            self.uniforms.push(uniform);
            self.uniforms.len() as u32 - 1
        });
        self.read(ty, Read::Uniform(slot))
    }

    pub fn builtin(&mut self, builtin: Builtin) -> Value {
        self.read(Ty::U32, Read::Builtin(builtin))
    }

    pub fn read(&mut self, ty: Ty, read: Read) -> Value {
        self.builder.define(ty, Expr::Device(read))
    }

    pub fn either(&mut self, condition: Value, mut fill: impl FnMut(&mut Self, bool)) {
        let [then, otherwise] = [true, false].map(|holds| self.block(|it| fill(it, holds)));
        self.builder.push(Stmt::If(condition, then, otherwise));
    }

    /// `a * b + c`.
    pub fn mul_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        let product = self.builder.mul(a, b);
        self.builder.add(product, c)
    }

    pub fn div_rem(&mut self, a: Value, b: Value) -> (Value, Value) {
        let quotient = self.builder.div(a, b);
        let product = self.builder.mul(quotient, b);
        (quotient, self.builder.sub(a, product))
    }

    pub fn origin(&mut self) -> Position {
        [self.builder.constant(0u32); 4]
    }

    /// The point at a position counted from the launch's first.
    pub fn point(&mut self, local: Position, index: Value) -> Point {
        let mut position = local;
        for axis in (0..self.spec.rank).filter(|_| self.spec.has_origin) {
            let origin = self.uniform(Uniform::Origin(axis));
            position[usize::from(axis)] = self.builder.add(local[usize::from(axis)], origin);
        }
        Point { position, index, tile: [0; 4], quad: None, in_group: self.origin(), is_real: None }
    }

    /// The position of the element with a row-major index, among the axes from `first_axis` on.
    pub fn unravel(&mut self, mut index: Value, first_axis: u8) -> Position {
        let mut position = self.origin();
        for axis in first_axis..self.spec.rank {
            position[usize::from(axis)] = index;
            if axis + 1 < self.spec.rank {
                let size = self.uniform(Uniform::Size(axis));
                (index, position[usize::from(axis)]) = self.div_rem(index, size);
            }
        }
        position
    }

    /// The reverse of `unravel`.
    pub fn ravel(&mut self, position: Position) -> Value {
        let rank = self.spec.rank;
        (0..rank - 1).rev().fold(position[usize::from(rank) - 1], |index, axis| {
            let size = self.uniform(Uniform::Size(axis));
            self.mul_add(index, size, position[usize::from(axis)])
        })
    }

    /// Where in an operand a position of the domain reads.
    pub fn resized(&mut self, operand: u16, position: Position) -> Position {
        let resize = self.operand(operand).resize;
        std::array::from_fn(|axis| match resize[axis] {
            Resize::Same => position[axis],
            Resize::Repeat => self.builder.constant(0u32),
            Resize::Scale => self.scaled(operand, axis as u8, position[axis]),
        })
    }

    /// `i * m / n` without 64-bit integers. The fixed-point estimate of `i * (m % n) / n` is short
    /// by at most one, which the remainder reveals.
    fn scaled(&mut self, operand: u16, axis: u8, i: Value) -> Value {
        let [whole, rest, n, fraction] =
            [0, 1, 2, 3].map(|part| self.uniform(Uniform::Ratio(operand, axis, part)));
        let estimate = self.builder.op(Op::MulHigh, &[i, fraction]);
        let (wanted, reached) = (self.builder.mul(i, rest), self.builder.mul(estimate, n));
        let remainder = self.builder.sub(wanted, reached);
        let is_short = self.builder.le(n, remainder);
        let correction = self.builder.convert(is_short, Ty::U32);
        let part = self.builder.add(estimate, correction);
        self.mul_add(i, whole, part)
    }
}
