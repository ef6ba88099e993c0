//! `streamScatterOp` and `streamGatherOp` for any operation, in order and in parallel.
//!
//! A stable sort by address brings the elements that collide together, still in their order. Each
//! such *queue* is then reduced as a tree, or for a gather served from front to back.

use super::writer::{KernelWriter, flat, launch, length, line, number};
use super::{numbers, permute, words};
use crate::Result;
use crate::backend::{Combine, Region};
use crate::gpu::compute::Compute;
use crate::gpu::pass::Passes;
use crate::program::Program;
use brook_kernel::ir::{Build, Const, Copier, Expr, Format, Kind, Layout, Op, Ty, Value, Var};
use std::sync::Arc;

/// Values that become one in each level of a queue's tree.
const FAN: u32 = 16;
/// Turns of one launch on a driver that limits them.
const SAFE_TURNS: u32 = 8_192;

/// The elements of an index, sorted by address.
struct Queues {
    addresses: Region,
    /// The position that each came from.
    order: Region,
    /// Where each address's queue starts, and after those where the last one ends.
    starts: Region,
}

/// The reduce function behind `Add` or `Multiply`.
pub(in crate::gpu) fn arithmetic(layout: &Layout, combine: &Combine) -> Arc<Program> {
    let mut writer = KernelWriter::default();
    writer.reducer(layout, if matches!(combine, Combine::Multiply) { Op::Mul } else { Op::Add });
    writer.finish("arithmetic")
}

/// Tells the kernels for different operations apart.
fn variant(combine: &Combine) -> u64 {
    match combine {
        Combine::Assign => 0,
        Combine::Add => 1,
        Combine::Multiply => 2,
        Combine::Function(program) => 3 + program.id,
    }
}

fn apply(
    writer: &mut KernelWriter,
    layout: &Layout,
    combine: &Combine,
    earlier: &[Value],
    later: &[Value],
) -> Vec<Value> {
    let program = match combine {
        Combine::Assign => return later.to_vec(),
        Combine::Function(program) => program.clone(),
        Combine::Add | Combine::Multiply => arithmetic(layout, combine),
    };
    let params: Vec<_> = program
        .ir
        .params
        .iter()
        .map(|param| if param.kind == Kind::Input { later } else { earlier })
        .collect();
    let both = Copier::inline(
        &mut writer.builder,
        &program.ir.function,
        &mut |builder, _, expr| match expr {
            Expr::Param(param, part) => Some(builder.part(params[param.index()], *part)),
            _ => None,
        },
    );
    layout
        .leaves
        .iter()
        .zip(both)
        .map(|(leaf, value)| writer.builder.narrow(leaf.format, value))
        .collect()
}

fn hold(writer: &mut KernelWriter, element: Vec<Value>) -> Vec<Var> {
    element.into_iter().map(|value| writer.builder.var_holding("held", value)).collect()
}

fn held(writer: &mut KernelWriter, vars: &[Var]) -> Vec<Value> {
    vars.iter().map(|&var| writer.builder.get(var)).collect()
}

fn replace(writer: &mut KernelWriter, vars: &[Var], element: Vec<Value>) {
    vars.iter().zip(element).for_each(|(&var, value)| writer.builder.set(var, value));
}

/// The row-major address that each element of an index names. A stray clamps, or else gets the
/// address after the last.
fn addresses(
    backend: &mut impl Passes,
    index: &Region,
    array: &Region,
    clamps: bool,
) -> Result<Region> {
    let (len, size, lanes) = (length(index)?, length(array)?, index.storage.layout.leaves.len());
    let program = backend.kernels().get(
        "addresses",
        &index.storage.layout,
        clamps.into(),
        |writer, layout| {
            let (lanes, size) = (writer.value(Kind::Input, layout), writer.int(Kind::Constant));
            let (mut address, mut is_inside) =
                (writer.builder.constant(0), writer.builder.constant(true));
            for &lane in lanes.iter().rev() {
                let (extent, b) = (writer.int(Kind::Constant), &mut writer.builder);
                let wanted = match b.ty(lane) {
                    Ty::F32 => b.op(Op::Index, &[lane]),
                    Ty::U32 => b.min(lane, i32::MAX as u32),
                    _ => lane,
                };
                let (wanted, last) = (b.bitcast(wanted, Ty::I32), b.sub(extent, 1));
                let nearest = b.op(Op::ClampIndex, &[wanted, last]);
                let (is_same, outer) = (b.eq(wanted, nearest), b.mul(address, extent));
                (address, is_inside) = (b.add(outer, nearest), b.and(is_inside, is_same));
            }
            let address =
                if clamps { address } else { writer.builder.select(is_inside, address, size) };
            writer.output(&Layout::vector(Format::I32, 1), vec![address]);
        },
    );
    let extents = if lanes == 1 { line(size) } else { array.extents };
    let addresses = backend.scratch(&words(1), line(len))?;
    let extents = extents[..lanes].iter().rev().map(|&extent| number(extent));
    launch(
        backend,
        &program,
        line(len),
        [flat(index), number(size)].into_iter().chain(extents).chain([flat(&addresses)]).collect(),
    )?;
    Ok(addresses)
}

fn queues(backend: &mut Compute, unsorted: Region, size: u32) -> Result<Queues> {
    let len = unsorted.len();
    let (addresses, order) =
        (backend.scratch(&words(1), line(len))?, backend.scratch(&words(1), line(len))?);
    let positions = numbers(backend, len)?;
    backend.sort(
        &[unsorted, addresses.clone()],
        Some(&[positions, order.clone()]),
        size.ilog2() + 1,
    )?;

    let program = backend.kernels().get(
        "queue_starts",
        &Layout::vector(Format::I32, 1),
        0,
        |writer, layout| {
            let (addresses, len, steps, address) = (
                writer.ints(),
                writer.int(Kind::Constant),
                writer.int(Kind::Constant),
                writer.position(),
            );
            let range = [writer.builder.constant(0), len];
            let start = writer.search(range, steps, |writer, at| {
                let found = writer.read(addresses, at)[0];
                writer.builder.lt(found, address)
            });
            writer.output(layout, vec![start]);
        },
    );
    let starts = backend.scratch(&words(1), line(size + 1))?;
    launch(
        backend,
        &program,
        line(size + 1),
        vec![flat(&addresses), number(len), number(len.ilog2() + 1), flat(&starts)],
    )?;
    Ok(Queues { addresses, order, starts })
}

/// Declares the array of starts, and gives the bounds of one address's queue.
fn queue(writer: &mut KernelWriter, address: Value) -> (Value, Value) {
    let (starts, next) = (writer.ints(), writer.builder.add(address, 1));
    (writer.read(starts, address)[0], writer.read(starts, next)[0])
}

pub(in crate::gpu) fn scatter_op(
    backend: &mut Compute,
    target: &Region,
    index: &Region,
    source: &Region,
    combine: &Combine,
) -> Result<()> {
    let (layout, len) = (&target.storage.layout, index.len());
    let unsorted = addresses(backend, index, target, false)?;
    let queues = queues(backend, unsorted, target.len())?;
    let values = backend.scratch(layout, line(len))?;
    permute(backend, &queues.order, source, &values)?;
    let assigns = matches!(combine, Combine::Assign);
    if !assigns {
        reduce_queues(backend, &queues, &values, combine)?;
    }

    let program = backend.kernels().get("scatter", layout, variant(combine), |writer, layout| {
        let address = writer.position();
        let (start, end) = queue(writer, address);
        let (values, target) =
            (writer.param(Kind::Gather(1), layout), writer.param(Kind::Scatter(1), layout));
        let (is_hit, root) = (
            writer.builder.lt(start, end),
            if assigns { writer.builder.sub(end, 1) } else { start },
        );
        writer.when(is_hit, |writer| {
            let (earlier, later) = (writer.read(target, address), writer.read(values, root));
            let both = apply(writer, layout, combine, &earlier, &later);
            writer.write(target, address, both);
        });
    });
    launch(
        backend,
        &program,
        line(target.len()),
        vec![flat(&queues.starts), flat(&values), flat(target)],
    )
}

/// Leaves the reduction of each queue's values in its first.
fn reduce_queues(
    backend: &mut Compute,
    queues: &Queues,
    values: &Region,
    combine: &Combine,
) -> Result<()> {
    let level = backend.kernels().get(
        "scatter_tree",
        &values.storage.layout,
        variant(combine),
        |writer, layout| {
            let address = writer.int(Kind::Input);
            let (start, end) = queue(writer, address);
            let (stride, values, at) = (
                writer.int(Kind::Constant),
                writer.param(Kind::Scatter(1), layout),
                writer.position(),
            );
            let b = &mut writer.builder;
            let (rank, left) = (b.sub(at, start), b.sub(end, at));
            let (node, phase, others) = (b.div(rank, stride), b.rem(rank, stride), b.sub(left, 1));
            let (sibling, last_child) = (b.rem(node, FAN as i32), b.div(others, stride));
            let (off_beat, children) = (b.or(phase, sibling), b.add(last_child, 1));
            let (leads, is_parent) = (b.eq(off_beat, 0), b.lt(1, children));
            let (has_work, one, children) =
                (b.and(leads, is_parent), b.constant(1), b.min(children, FAN as i32));
            writer.when(has_work, |writer| {
                let first = writer.read(values, at);
                let total = hold(writer, first);
                writer.count("i", one, children, |writer, child| {
                    let distance = writer.builder.mul(child, stride);
                    let place = writer.builder.add(at, distance);
                    let (earlier, later) = (held(writer, &total), writer.read(values, place));
                    let both = apply(writer, layout, combine, &earlier, &later);
                    replace(writer, &total, both);
                });
                let total = held(writer, &total);
                writer.write(values, at, total);
            });
        },
    );
    let strides = std::iter::successors(Some(1), |stride: &u32| stride.checked_mul(FAN));
    strides.take_while(|&stride| stride < values.len()).try_for_each(|stride| {
        launch(
            backend,
            &level,
            line(values.len()),
            vec![flat(&queues.addresses), flat(&queues.starts), number(stride), flat(values)],
        )
    })
}

pub(in crate::gpu) fn gather_op(
    backend: &mut Compute,
    target: &Region,
    index: &Region,
    source: &Region,
    combine: &Combine,
) -> Result<()> {
    let (layout, len) = (&target.storage.layout, index.len());
    let unsorted = addresses(backend, index, source, true)?;
    if matches!(combine, Combine::Assign) {
        return permute(backend, &unsorted, source, target);
    }
    let queues = queues(backend, unsorted, source.len())?;
    if matches!(combine, Combine::Add)
        && layout.leaves.iter().all(|leaf| leaf.format.ty().is_integer())
    {
        return count_up(backend, &queues, target, source);
    }

    // Each update needs the one before, so an invocation serves a whole queue.
    let program = backend.kernels().get("gather", layout, variant(combine), |writer, layout| {
        let address = writer.position();
        let (start, end) = queue(writer, address);
        let (served, turns, order) =
            (writer.int(Kind::Constant), writer.int(Kind::Constant), writer.ints());
        let (target, source) =
            (writer.param(Kind::Scatter(1), layout), writer.param(Kind::Scatter(1), layout));
        let from = writer.builder.add(start, served);
        let left = writer.builder.sub(end, from);
        let (turns, first) = (writer.builder.min(left, turns), writer.read(source, address));
        let (to, value) = (writer.builder.add(from, turns), hold(writer, first));
        writer.count("i", from, to, |writer, at| {
            let (place, now) = (writer.read(order, at)[0], held(writer, &value));
            writer.write(target, place, now.clone());
            let one =
                |&value: &Value| writer.builder.constant(Const::of(writer.builder.ty(value), 1.0));
            let other = if matches!(combine, Combine::Add) {
                now.iter().map(one).collect()
            } else {
                now.clone()
            };
            let next = apply(writer, layout, combine, &now, &other);
            replace(writer, &value, next);
        });
        let last = held(writer, &value);
        writer.write(source, address, last);
    });
    let turns = if backend.gpu.target.cuts_loops { SAFE_TURNS } else { len };
    (0..len).step_by(turns as usize).try_for_each(|served| {
        let args = vec![
            flat(&queues.starts),
            number(served),
            number(turns),
            flat(&queues.order),
            flat(target),
            flat(source),
        ];
        launch(backend, &program, line(source.len()), args)
    })
}

/// Increments integers. What each element fetches follows from its place in its queue.
fn count_up(
    backend: &mut Compute,
    queues: &Queues,
    target: &Region,
    source: &Region,
) -> Result<()> {
    let plus =
        |writer: &mut KernelWriter, element: Vec<Value>, from: Value, to: Value| -> Vec<Value> {
            let amount = writer.builder.sub(to, from);
            let add = |value| {
                let amount = writer.builder.bitcast(amount, writer.builder.ty(value));
                writer.builder.add(value, amount)
            };
            element.into_iter().map(add).collect()
        };
    let layout = &target.storage.layout;
    let fetch = backend.kernels().get("gather_tickets", layout, 0, |writer, layout| {
        let (address, place, at) =
            (writer.int(Kind::Input), writer.int(Kind::Input), writer.position());
        let (start, _) = queue(writer, address);
        let (source, target) =
            (writer.param(Kind::Gather(1), layout), writer.param(Kind::Scatter(1), layout));
        let first = writer.read(source, address);
        let ticket = plus(writer, first, start, at);
        writer.write(target, place, ticket);
    });
    let args = [&queues.addresses, &queues.order, &queues.starts, source, target].map(flat);
    launch(backend, &fetch, line(target.len()), args.into())?;

    let update = backend.kernels().get("gather_counts", layout, 0, |writer, layout| {
        let address = writer.position();
        let (start, end) = queue(writer, address);
        let source = writer.param(Kind::Scatter(1), layout);
        let first = writer.read(source, address);
        let last = plus(writer, first, start, end);
        writer.write(source, address, last);
    });
    launch(backend, &update, line(source.len()), vec![flat(&queues.starts), flat(source)])
}
