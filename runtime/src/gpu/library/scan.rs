//! Running sums by gathers alone: sum each run of eight, scan those sums, and add them back.

use super::draft::{Draft, flat, launch, length, line, number};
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

fn add(draft: &mut Draft, sums: Sums, a: Value, mut b: Value) -> Value {
    if sums == Sums::Saturating {
        let room = draft.b.not(a);
        b = draft.b.min(b, room);
    }
    draft.b.add(a, b)
}

/// The sum of the elements of a run that come before `end`.
fn sum_of_run(draft: &mut Draft, sums: Sums, array: ParamId, run: Value, end: Value) -> Value {
    let start = draft.b.mul(run, RUN);
    let mut total = None;
    for step in 0..RUN {
        let at = draft.b.add(start, step);
        let (element, is_wanted) = (draft.read(array, at)[0], draft.b.lt(at, end));
        let part = draft.b.select(is_wanted, element, Const::of(draft.b.ty(element), 0.0));
        total = Some(total.map_or(part, |total| add(draft, sums, total, part)));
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
        let program = backend.kernels().get("scan_runs", layout, sums as u64, |draft, layout| {
            let (array, len, run) =
                (draft.param(Kind::Gather(1), layout), draft.int(Kind::Constant), draft.position());
            let total = sum_of_run(draft, sums, array, run, len);
            draft.output(layout, vec![total]);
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
    let program = backend.kernels().get("scan", layout, sums as u64, |draft, layout| {
        let (array, before, at) = (
            draft.param(Kind::Gather(1), layout),
            draft.param(Kind::Gather(1), layout),
            draft.position(),
        );
        let (run, end) =
            (draft.b.div(at, RUN), draft.b.add(at, i32::from(sums != Sums::Exclusive)));
        let (own, previous) = (sum_of_run(draft, sums, array, run, end), draft.b.sub(run, 1));
        let (earlier, is_first) = (draft.read(before, previous)[0], draft.b.eq(run, 0));
        let both = add(draft, sums, earlier, own);
        let total = draft.b.select(is_first, own, both);
        draft.output(layout, vec![total]);
    });
    launch(backend, &program, line(len), vec![flat(from), flat(&before), flat(to)])
}
