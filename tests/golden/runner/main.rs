//! Compares what the compiler writes with the files under `tests/golden`.
//!
//! `UPDATE_EXPECT=1 cargo test -p brook-golden` writes those files again, together with the
//! generated parts of the manual, and removes the files that are no longer written.

mod diagnostics;
mod folder;
mod format;
mod manual;
mod programs;
mod schedules;
