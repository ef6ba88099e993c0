//! Counts the programs that took each kind of schedule, so that one which is never taken shows.

use std::fmt::{self, Display, Formatter};

use brook::Profile;

/// The name of a kind, and how to tell it from a note of the profile.
type Kind = (&'static str, fn(&str) -> bool);

const KINDS: [Kind; 11] = [
    ("one step of stencils", |note| is_stencil(note) && note.starts_with("ran as 1 x")),
    ("several steps of stencils", |note| is_stencil(note) && !note.starts_with("ran as 1 x")),
    ("sweeps", |note| note.contains("plane by plane")),
    ("rows in registers", |note| note.contains("a row to each team")),
    ("columns in registers", |note| note.contains("a column to each team")),
    ("staged products", |note| is_staged(note) && !note.contains("blocks of 1 x 1,")),
    ("staged rows", |note| is_staged(note) && note.contains("blocks of 1 x 1,")),
    ("segments", |note| note.contains("segments read through")),
    ("transposes", |note| note.contains("transposed in workgroup memory")),
    ("whole words", |note| note.contains("runs of 4 across rows")),
    ("specialised kernels", |note| note.contains("was specialised")),
];

fn is_stencil(note: &str) -> bool {
    note.contains("on overlapping tiles")
}

fn is_staged(note: &str) -> bool {
    note.contains("turns at a time in workgroup memory")
}

/// A count for each kind.
#[derive(Clone, Copy, Default)]
pub struct Reached([usize; KINDS.len()]);

impl Reached {
    /// What the runs of one program took.
    pub fn by(profiles: &[Profile]) -> Reached {
        let notes = || profiles.iter().flat_map(|it| &it.kernels).flat_map(|it| &it.notes);
        Reached(KINDS.map(|(_, is_kind)| notes().any(|note| is_kind(note)).into()))
    }

    pub fn add(&mut self, other: Reached) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

impl Display for Reached {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        KINDS
            .iter()
            .zip(self.0)
            .try_for_each(|((name, _), count)| write!(f, "\n  {count} took {name}"))
    }
}
