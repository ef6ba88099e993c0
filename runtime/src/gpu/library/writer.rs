//! Writes and launches the runtime's own kernels. Their arrays have one axis.

use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::cache::{self, Cache};
use crate::error::fail;
use crate::gpu::pass::{Pass, Passes};
use crate::program::{Origin, Program};
use crate::shape::Axes;
use brook_kernel::ir::{
    Build, Builder, Expr, Format, Frame, Kernel, Kind, Layout, Location, Op, Param, ParamId, Part,
    Stmt, Ty, Value,
};
use brook_kernel::shader::Task;
use std::sync::Arc;

const MOST_KERNELS: usize = 512;

/// The kernels made so far, by name, element type and variant.
pub(in crate::gpu) struct Kernels(Cache<(&'static str, Layout, u64), Arc<Program>>);

/// A kernel being written. Its parameters are in the order in which they are asked for.
#[derive(Default)]
pub(super) struct KernelWriter {
    pub builder: Builder,
    params: Vec<Param>,
}

impl Build for KernelWriter {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Default for Kernels {
    fn default() -> Kernels {
        Kernels(cache::holding(MOST_KERNELS))
    }
}

impl Kernels {
    pub(super) fn get(
        &mut self,
        name: &'static str,
        layout: &Layout,
        variant: u64,
        write: impl FnOnce(&mut KernelWriter, &Layout),
    ) -> Arc<Program> {
        let finish = || {
            let mut writer = KernelWriter::default();
            write(&mut writer, layout);
            writer.finish(name)
        };
        self.0.get_or_insert((name, layout.clone(), variant), finish).clone()
    }
}

impl KernelWriter {
    pub fn finish(self, name: &str) -> Arc<Program> {
        Program::new(
            Kernel {
                name: name.to_owned(),
                params: self.params,
                function: self.builder.finish(),
                ..Kernel::default()
            },
            Origin::Runtime,
        )
    }

    pub fn param(&mut self, kind: Kind, layout: &Layout) -> ParamId {
        self.params.push(Param {
            name: format!("p{}", self.params.len()),
            kind,
            layout: layout.clone(),
        });
        ParamId(self.params.len() as u32 - 1)
    }

    /// The leaves of a new constant, input or accumulator.
    pub fn value(&mut self, kind: Kind, layout: &Layout) -> Vec<Value> {
        let param = self.param(kind, layout);
        (0..)
            .zip(&layout.leaves)
            .map(|(at, leaf)| {
                self.builder.define(leaf.format.ty(), Expr::Param(param, Part::from(at)))
            })
            .collect()
    }

    /// A new `int` constant or input.
    pub fn int(&mut self, kind: Kind) -> Value {
        self.value(kind, &Layout::vector(Format::I32, 1))[0]
    }

    /// A new gather array of `int`.
    pub fn ints(&mut self) -> ParamId {
        self.param(Kind::Gather(1), &Layout::vector(Format::I32, 1))
    }

    pub fn position(&mut self) -> Value {
        self.builder.define(Ty::I32, Expr::Position(Frame::Domain, 0))
    }

    pub fn read(&mut self, param: ParamId, at: Value) -> Vec<Value> {
        let leaves = (0..).zip(&self.params[param.index()].layout.leaves);
        leaves
            .map(|(leaf, stored)| {
                self.builder.define(
                    stored.format.ty(),
                    Expr::Element { param, part: Part::from(leaf), index: vec![at] },
                )
            })
            .collect()
    }

    pub fn write(&mut self, param: ParamId, at: Value, element: Vec<Value>) {
        self.builder.push(Stmt::Scatter {
            param,
            index: vec![at],
            parts: (0..).map(Part::from).zip(element).collect(),
            location: Location::default(),
        });
    }

    pub fn output(&mut self, layout: &Layout, element: Vec<Value>) {
        let param = self.param(Kind::Output, layout);
        self.builder.push(Stmt::Output(param, element));
    }

    /// Makes it the reduce function that applies an operation to each leaf.
    pub fn reducer(&mut self, layout: &Layout, op: Op) {
        let (later, earlier) =
            (self.value(Kind::Input, layout), self.value(Kind::Accumulator, layout));
        let both =
            earlier.into_iter().zip(later).map(|(a, b)| self.builder.op(op, &[a, b])).collect();
        self.builder.push(Stmt::Output(ParamId(1), both));
    }

    /// The first place in `low..high` that fails `is_before`, or `high`. It takes `steps` halvings.
    pub fn search(
        &mut self,
        [low, high]: [Value; 2],
        steps: Value,
        is_before: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let (low, high, zero) = (
            self.builder.var_holding("low", low),
            self.builder.var_holding("high", high),
            self.builder.constant(0),
        );
        self.count("i", zero, steps, |writer, _| {
            let (from, to) = (writer.builder.get(low), writer.builder.get(high));
            let gap = writer.builder.sub(to, from);
            let half = writer.builder.shr(gap, 1);
            let middle = writer.builder.add(from, half);
            let (is_before, is_open, after) = (
                is_before(writer, middle),
                writer.builder.lt(from, to),
                writer.builder.add(middle, 1),
            );
            let goes_up = writer.builder.and(is_before, is_open);
            let (from, to) = (
                writer.builder.select(goes_up, after, from),
                writer.builder.select(goes_up, to, middle),
            );
            writer.builder.set(low, from);
            writer.builder.set(high, to);
        });
        self.builder.get(low)
    }
}

pub(super) fn number(value: u32) -> Arg {
    Arg::Constant(value.to_ne_bytes()[..].into())
}

/// A whole stream as an array, input or output of one axis.
pub(super) fn flat(region: &Region) -> Arg {
    Arg::Region(region.clone().flattened())
}

/// The length of a stream, if the `int` arithmetic of these kernels has room for it.
pub(super) fn length(region: &Region) -> Result<u32> {
    const MOST: u32 = 1 << 30;
    match region.len() {
        len @ ..=MOST => Ok(len),
        len => fail!(
            Limit,
            "a stream of {len} elements is too long for it: the limit on a GPU is {MOST}"
        ),
    }
}

pub(super) fn launch(
    backend: &mut impl Passes,
    program: &Arc<Program>,
    domain: Axes,
    args: Vec<Arg>,
) -> Result<()> {
    let launch = Launch::new(Extent::whole(domain), [Node::new(program, args)]);
    backend.run(&Pass::of(&launch, Task::Map))
}

pub(super) fn line(len: u32) -> Axes {
    [len, 1, 1, 1]
}
