//! Checked runs. The real call is untouched: beside it, the kernel's unoptimised IR is interpreted
//! over copies of its arguments, so every back end gets the same reports.

mod compare;
mod contents;
mod findings;
mod observer;
mod replay;

use crate::backend::{Storage, Work};
use crate::cache::{self, Cache};
use crate::engine::Engine;
use crate::{Check, Result, cpu};
use contents::Contents;
use findings::{Fault, Findings};
use rustc_hash::FxHashSet;

/// Reports name shapes, so a program could make any number of different ones.
const MOST_REPORTS: usize = 1_000;

/// What a context's checks have reported, so that a loop of calls does not repeat it.
pub(crate) struct Reported {
    pub lines: Vec<String>,
    /// Each kernel's id, with the fault and the line that it was at.
    faults: FxHashSet<(u64, findings::Key)>,
    /// The indirect operations with indices out of range, each with the shape that it addressed.
    operations: Cache<String, ()>,
    /// An infinity, and a NaN.
    has_seen: [bool; 2],
    has_differed: bool,
}

impl Reported {
    pub fn new() -> Reported {
        Reported {
            lines: Vec::new(),
            faults: FxHashSet::default(),
            operations: cache::holding(MOST_REPORTS),
            has_seen: [false; 2],
            has_differed: false,
        }
    }

    /// Keeps a line if it is new and there is room, and gives what to say of it.
    fn add(&mut self, line: String) -> Option<String> {
        if self.lines.len() >= MOST_REPORTS {
            return Some(format!(
                "the checks have made {MOST_REPORTS} reports; the rest are dropped"
            ));
        }
        (!self.lines.contains(&line)).then(|| {
            self.lines.push(line.clone());
            line
        })
    }
}

impl Engine {
    /// Does the work through `run`, and reports on it.
    pub(crate) fn execute_checked(
        &mut self,
        work: &Work,
        check: Check,
        run: impl FnOnce(&mut Engine) -> Result<Vec<Option<Storage>>>,
    ) -> Result<Vec<Option<Storage>>> {
        if matches!(work, Work::Copy { .. }) {
            return run(self);
        }
        let findings = self.inspect(work)?;
        if check != Check::Compare || self.reported.has_differed {
            return run(self);
        }
        let (reference, mirrors) = self.mirror(work)?;
        let mut pushed = run(self)?;
        if let Some(difference) = self.compare(&reference, &mirrors, &mut pushed, &findings)? {
            self.reported.has_differed = true;
            // There is only ever one, so it is kept however many reports came before.
            self.reported.lines.push(difference.clone());
            self.warn_once(difference);
        }
        Ok(pushed)
    }

    /// Says what a check found, on standard error and in `Context::check_reports`.
    pub(crate) fn report(&mut self, line: String) {
        if let Some(text) = self.reported.add(line) {
            self.warn_once(text);
        }
    }

    fn inspect(&mut self, work: &Work) -> Result<Findings> {
        let Some(launch) = work.launch() else {
            self.inspect_indices(work)?;
            return Ok(Findings::default());
        };
        let node = launch.last();
        let findings =
            replay::replay(node, launch.extent, &Contents::fetch(&mut *self.backend, node)?);
        for (key, finding) in findings.in_order() {
            // A NaN or an infinity that is only passed on is news if nothing has been said of one.
            let is_stale = match key.fault {
                Fault::NotFinite { is_nan, is_made } => {
                    std::mem::replace(&mut self.reported.has_seen[usize::from(is_nan)], true)
                        && !is_made
                }
                _ => false,
            };
            if !is_stale && self.reported.faults.insert((node.program.id, key)) {
                self.report(finding.describe(&node.program.ir, key, launch.extent.domain));
            }
        }
        Ok(findings)
    }

    fn inspect_indices(&mut self, work: &Work) -> Result<()> {
        let (index, array, fate) = match work {
            Work::ScatterOp { index, target, .. } => (index, target, "dropped"),
            Work::GatherOp { index, source, .. } => (index, source, "clamped"),
            _ => return Ok(()),
        };
        let words = contents::download::<u32>(&mut *self.backend, &index.storage)?;
        let outside = cpu::indices_outside(&words, index, array);
        let (name, shape) = (work.name(), array.storage.shape);
        if let Some((first, count)) = outside
            && self.reported.operations.put(format!("{name}{shape}"), ()).is_none()
        {
            let (index_shape, others) = (index.storage.shape, findings::others(count as u64));
            let element = findings::subscript_of(first, index_shape.axes);
            self.report(format!("in `{name}`, element {element}: the index is outside {shape}, and was {fate}{others}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_past_the_limit_are_dropped_with_a_notice() {
        let mut reported = Reported::new();
        let said = (0..2 * MOST_REPORTS).filter_map(|number| reported.add(number.to_string()));
        let said: Vec<_> = said.collect();
        assert_eq!(reported.lines, said[..MOST_REPORTS]);
        assert!(said[MOST_REPORTS..].iter().all(|line| line.ends_with("the rest are dropped")));
    }
}
