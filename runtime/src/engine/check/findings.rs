//! The faults of one call: for each kind at each line, the first element and how many more.

use crate::cpu::position_of;
use crate::shape::Axes;
use brook_kernel::ir::{Array, Kernel, Location, ParamId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fault {
    ClampedRead(ParamId),
    ClampedItem(Array),
    DroppedWrite(ParamId),
    /// Two elements wrote one place, or one read what another wrote.
    Collision(ParamId),
    PastBound(ParamId),
    DivisionByZero,
    /// `is_made` if the element's own arithmetic gave it.
    NotFinite {
        is_nan: bool,
        is_made: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub fault: Fault,
    pub location: Location,
}

pub(super) struct Finding {
    /// The row-major number in the domain of the first element with the fault.
    first: usize,
    latest: usize,
    elements: u64,
    /// Where the fault came among those of its element.
    order: usize,
    what: String,
}

#[derive(Default)]
pub(super) struct Findings(FxHashMap<Key, Finding>);

impl Findings {
    pub fn note(&mut self, key: Key, element: usize, what: impl FnOnce() -> String) {
        let order = self.0.len();
        let Some(finding) = self.0.get_mut(&key) else {
            self.0.insert(
                key,
                Finding { first: element, latest: element, elements: 1, order, what: what() },
            );
            return;
        };
        finding.elements += u64::from(std::mem::replace(&mut finding.latest, element) != element);
        if element < finding.first {
            (finding.first, finding.what) = (element, what());
        }
    }

    /// Adds the findings of other elements.
    pub fn merge(mut self, other: Findings) -> Findings {
        for (key, mut finding) in other.0 {
            if let Some(known) = self.0.remove(&key) {
                let elements = finding.elements + known.elements;
                finding = Finding {
                    elements,
                    ..if known.first < finding.first { known } else { finding }
                };
            }
            self.0.insert(key, finding);
        }
        self
    }

    pub fn in_order(&self) -> Vec<(Key, &Finding)> {
        let mut findings: Vec<_> = self.0.iter().map(|(&key, finding)| (key, finding)).collect();
        findings.sort_by_key(|(_, finding)| (finding.first, finding.order));
        findings
    }

    /// Whether the language leaves the call's results open.
    pub fn has_collision(&self) -> bool {
        self.0.keys().any(|key| matches!(key.fault, Fault::Collision(_)))
    }
}

impl Finding {
    pub fn describe(&self, kernel: &Kernel, key: Key, domain: Axes) -> String {
        let (place, element) = (kernel.place(key.location), subscript_of(self.first, domain));
        format!(
            "{place}: in `{}`, element {element}: {}{}",
            kernel.name,
            self.what,
            others(self.elements)
        )
    }
}

/// The end of a report on the first of so many elements.
pub(super) fn others(elements: u64) -> String {
    match elements {
        0 | 1 => String::new(),
        2 => " (1 more element does the same)".to_owned(),
        _ => format!(" ({} more elements do the same)", elements - 1),
    }
}

/// An index, given `.x` first, as it is written in Brook: `[y][x]`.
pub(super) fn subscript<T: std::fmt::Display>(index: &[T]) -> String {
    index.iter().rev().map(|at| format!("[{at}]")).collect()
}

/// The index of the element with a row-major number, without leading axes of extent 1.
pub(super) fn subscript_of(number: usize, extents: Axes) -> String {
    let rank = extents.iter().rposition(|&extent| extent > 1).map_or(1, |axis| axis + 1);
    subscript(&position_of(number, extents)[..rank])
}
