//! Running sums by gathers alone: sum each run of eight, scan those sums, and add them back.

use super::writer::{KernelWriter, flat, launch, length, line, number};
use crate::Result;
use crate::backend::Region;
use crate::gpu::pass::Passes;
use brook_kernel::ir::{Const, Kind, ParamId, Value};

const RUN: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) enum Sums {
    Inclusive,
    Exclusive,
    /// Inclusive, of `uint`s, and stopping at the largest.
    Saturating,
}

fn add(writer: &mut KernelWriter, sums: Sums, a: Value, mut b: Value) -> Value {
    if sums == Sums::Saturating {
        let room = writer.builder.not(a);
        b = writer.builder.min(b, room);
    }
    writer.builder.add(a, b)
}

/// The sum of the elements of a run that come before `end`.
fn sum_of_run(
    writer: &mut KernelWriter,
    sums: Sums,
    array: ParamId,
    run: Value,
    end: Value,
) -> Value {
    let start = writer.builder.mul(run, RUN);
    let mut total = None;
    for step in 0..RUN {
        let at = writer.builder.add(start, step);
        let (element, is_wanted) = (writer.read(array, at)[0], writer.builder.lt(at, end));
        let part =
            writer.builder.select(is_wanted, element, Const::of(writer.builder.ty(element), 0.0));
        total = Some(total.map_or(part, |total| add(writer, sums, total, part)));
    }
    total.expect("a run has elements")
}

pub(in crate::gpu) fn scan(
    backend: &mut impl Passes,
    from: &Region,
    to: &Region,
    sums: Sums,
) -> Result<()> {
    let (layout, len) = (&from.storage.layout, length(from)?);
    let runs = len.div_ceil(RUN as u32);
    // With one run nothing comes before, and any array will do.
    let mut before = from.clone();
    if runs > 1 {
        let program = backend.kernels().get("scan_runs", layout, sums as u64, |writer, layout| {
            let (array, len, run) = (
                writer.param(Kind::Gather(1), layout),
                writer.int(Kind::Constant),
                writer.position(),
            );
            let total = sum_of_run(writer, sums, array, run, len);
            writer.output(layout, vec![total]);
        });
        let totals = backend.scratch(layout, line(runs))?;
        launch(backend, &program, line(runs), vec![flat(from), number(len), flat(&totals)])?;
        before = backend.scratch(layout, line(runs))?;
        scan(
            backend,
            &totals,
            &before,
            if sums == Sums::Exclusive { Sums::Inclusive } else { sums },
        )?;
    }
    let program = backend.kernels().get("scan", layout, sums as u64, |writer, layout| {
        let (array, before, at) = (
            writer.param(Kind::Gather(1), layout),
            writer.param(Kind::Gather(1), layout),
            writer.position(),
        );
        let (run, end) = (
            writer.builder.div(at, RUN),
            writer.builder.add(at, i32::from(sums != Sums::Exclusive)),
        );
        let (own, previous) =
            (sum_of_run(writer, sums, array, run, end), writer.builder.sub(run, 1));
        let (earlier, is_first) = (writer.read(before, previous)[0], writer.builder.eq(run, 0));
        let both = add(writer, sums, earlier, own);
        let total = writer.builder.select(is_first, own, both);
        writer.output(layout, vec![total]);
    });
    launch(backend, &program, line(len), vec![flat(from), flat(&before), flat(to)])
}
