//! Keeps positions and indices global in a kernel that runs over only some rows of its streams.
//!
//! The CPU can add an origin to positions by itself, and so keeps a kernel's native code. For any
//! other case the kernel is rewritten, to take the origins in one more constant.

use super::Distributed;
use super::parts::{Rows, along, len};
use super::stencil;
use crate::backend::{Arg, Node, Shift};
use crate::cache::{self, Cache};
use crate::program::{self, Program};
use crate::shape::Axes;
use brook_kernel::ir::{
    Builder, Expr, Format, Frame, Kernel, Kind, Layout, Op, Param, ParamId, Stmt, Ty, Value,
};
use std::sync::Arc;

const MOST_PROGRAMS: usize = 512;

/// The rows that are at hand of an axis with some extent.
#[derive(Clone)]
pub(super) struct Origin {
    pub axis: usize,
    pub rows: Rows,
    pub extent: i64,
}

pub(super) struct Origins {
    pub domain: Origin,
    /// It means something for inputs and gather arrays.
    pub params: Vec<Origin>,
}

impl Origin {
    fn wraps(&self) -> bool {
        self.rows.start < 0 || self.rows.end > self.extent
    }

    fn is_partial(&self) -> bool {
        self.rows != (0..self.extent)
    }

    /// Its first row and the last of the axis. Where it wraps, the first is negative.
    fn words(&self) -> [i32; 2] {
        let wrapped = self.rows.start.rem_euclid(self.extent) - self.extent;
        [if self.wraps() { wrapped } else { self.rows.start } as i32, (self.extent - 1) as i32]
    }
}

/// Everything about a rewriting but its numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rewriting {
    axis: u8,
    /// For each parameter and then the domain, unless all of it is at hand: its axis, and whether it wraps.
    partial: Vec<Option<(usize, bool)>>,
    /// The reads of a stencil's neighbours, with how many rows ahead they are.
    taps: Vec<(Value, i32)>,
}

pub(super) struct Programs(Cache<(u64, Rewriting), Arc<Program>>);

impl Default for Programs {
    fn default() -> Programs {
        Programs(cache::holding(MOST_PROGRAMS))
    }
}

impl Distributed {
    /// A node whose regions have been cut down to these rows of a domain, made to give the same results.
    pub(super) fn shifted(&mut self, mut node: Node, origins: &Origins, domain: Axes) -> Node {
        let (program, axis) = (node.program.clone(), origins.domain.axis);
        let params = || program.ir.each_param().zip(&origins.params);
        let arrays = || {
            params().filter(|((_, it), origin)| {
                matches!(it.kind, Kind::Gather(_)) && origin.is_partial()
            })
        };
        if !program.effects.uses_positions && arrays().next().is_none() {
            return node;
        }
        let asks_resized_position = params().any(|((id, _), origin)| {
            let position = Expr::Position(Frame::Input(id), axis as u8);
            origin.extent != origins.domain.extent
                && program
                    .ir
                    .function
                    .any(|stmt| matches!(stmt, Stmt::Let(_, it) if *it == position))
        });
        let is_plain =
            !origins.domain.wraps() && arrays().all(|(_, it)| it.axis > 0 && !it.wraps());
        if self.local.shifts() && is_plain && !asks_resized_position {
            let first = |origin: &Origin| along([0; 4], origin.axis, origin.rows.start);
            let arrays = arrays().map(|((id, _), origin)| (id, first(origin))).collect();
            node.shift = Some(Box::new(Shift { positions: first(&origins.domain), arrays }));
            return node;
        }

        let all = || origins.params.iter().chain([&origins.domain]);
        let local_domain = along(domain, axis, len(&origins.domain.rows));
        let reads =
            params().filter_map(|((id, _), _)| stencil::neighbourhood(&node, id, local_domain));
        let rewriting = Rewriting {
            axis: axis as u8,
            partial: all().map(|it| it.is_partial().then_some((it.axis, it.wraps()))).collect(),
            taps: reads.flat_map(|it| &it.taps).map(|tap| (tap.value, tap.offset[axis])).collect(),
        };
        // Native code is that of the kernel as it was.
        let origin = if let program::Origin::Built(_) = program.origin {
            program::Origin::Carried
        } else {
            program.origin
        };
        let rewrite = || Program::new(rewriting.apply(&program.optimised), origin);
        node.program =
            self.shifted.0.get_or_insert((program.id, rewriting.clone()), rewrite).clone();
        node.args.push(Arg::Constant(
            all().flat_map(Origin::words).flat_map(i32::to_ne_bytes).collect(),
        ));
        if node.footprint.is_some() {
            let mut inputs = node
                .args
                .iter()
                .zip(&node.program.ir.params)
                .filter(|(_, it)| it.kind == Kind::Input);
            let resizes =
                inputs.any(|(arg, _)| matches!(arg, Arg::Region(it) if it.extents != local_domain));
            node.footprint = Some(
                node.program
                    .footprint(local_domain, resizes, |it| node.args[it.index()].constant()),
            );
        }
        node
    }
}

impl Rewriting {
    fn apply(&self, kernel: &Kernel) -> Kernel {
        let function = kernel.function.rewrite(|builder, stmt| {
            let stmt = match stmt {
                Stmt::Let(value, Expr::Position(frame, axis))
                    if axis == self.axis && frame != Frame::Group =>
                {
                    Stmt::Let(value, self.position(builder, frame))
                }
                Stmt::Let(value, Expr::Element { param, part, mut index })
                    if matches!(kernel[param].kind, Kind::Gather(_)) =>
                {
                    self.localise(builder, value, param, &mut index);
                    Stmt::Let(value, Expr::Element { param, part, index })
                }
                other => other,
            };
            builder.push(stmt);
        });
        let mut kernel = kernel.with_code(function, Vec::new());
        let layout = Layout::vector(Format::I32, 2 * self.partial.len() as u32);
        kernel.params.push(Param { name: "origins".into(), kind: Kind::Constant, layout });
        // Those two say which parameters come last, and only the engine needs to know.
        Kernel { implied: Vec::new(), messages: Vec::new(), ..kernel }
    }

    /// The [words](Origin::words) of a parameter or the domain.
    fn origin(&self, builder: &mut Builder, nth: usize) -> [Value; 2] {
        let origins = ParamId(self.partial.len() as u32 - 1);
        [0, 1].map(|word| {
            builder.define(Ty::I32, Expr::Param(origins, (2 * nth as u32 + word).into()))
        })
    }

    fn position(&self, builder: &mut Builder, frame: Frame) -> Expr {
        let nth =
            if let Frame::Input(input) = frame { input.index() } else { self.partial.len() - 1 };
        let Some((_, wraps)) = self.partial[nth] else { return Expr::Position(frame, self.axis) };
        let local = builder.define(Ty::I32, Expr::Position(frame, self.axis));
        let [first, last] = self.origin(builder, nth);
        if !wraps {
            return Expr::op(Op::Add, &[local, first]);
        }
        let sum = builder.add(local, first);
        wrapped(builder, sum, last)
    }

    fn localise(&self, builder: &mut Builder, read: Value, array: ParamId, index: &mut [Value]) {
        let Some((axis, wraps)) = self.partial[array.index()] else { return };
        if let Some(&(_, ahead)) = self.taps.iter().find(|(tap, _)| *tap == read) {
            let local = builder.define(Ty::I32, Expr::Position(Frame::Domain, self.axis));
            index[axis] = builder.add(local, ahead);
            return;
        }
        let [first, last] = self.origin(builder, array.index());
        if !wraps {
            index[axis] = builder.sub(index[axis], first);
            return;
        }
        let clamped = builder.op(Op::ClampIndex, &[index[axis], last]);
        let extent = builder.add(last, 1);
        let first = builder.add(first, extent);
        let difference = builder.sub(clamped, first);
        let local = wrapped(builder, difference, last);
        index[axis] = builder.define(Ty::I32, local);
    }
}

/// A row that may be negative, counted from the other end if it is.
fn wrapped(builder: &mut Builder, row: Value, last: Value) -> Expr {
    let (is_negative, beyond) = (builder.lt(row, 0), builder.add(row, last));
    Expr::op(Op::Select, &[is_negative, builder.add(beyond, 1), row])
}
