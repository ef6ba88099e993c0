//! `brcc-rs run --watch`: runs a program again whenever one of its files is saved.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, SystemTime};

use super::arguments::Inputs;
use super::executable::{analyze_inputs, command};
use super::report::Reporter;
use super::{Failure, Result, cannot};
use crate::options::Options;
use crate::pipeline::Analysis;

/// Looking again and again finds a save however an editor makes it, on any file system.
const INTERVAL: Duration = Duration::from_millis(50);

/// When each file was last written, and its size.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn stamps<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Stamps {
    paths.into_iter().map(|path| (path.to_owned(), stamp(path))).collect()
}

fn have_changed(stamps: &Stamps) -> bool {
    stamps.iter().any(|(path, old)| stamp(path) != *old)
}

/// It ends only when it is interrupted, or if the command line makes no sense.
pub fn run(
    inputs: &Inputs,
    arguments: &[OsString],
    options: &Options,
    reporter: &Reporter,
) -> Result {
    let mut watched = stamps(inputs.files.iter().map(PathBuf::as_path));
    loop {
        // A save made while the files are read must count as a change.
        watched = stamps(watched.keys().map(PathBuf::as_path));
        let mut analysis = analyze_inputs(inputs, options);
        watch_more(&mut watched, &analysis);
        let started = command(inputs, &mut analysis, options, reporter)
            .and_then(|mut it| it.args(arguments).spawn().map_err(cannot("run", &inputs.files[0])));
        let child = match started {
            Ok(child) => Some(child),
            Err(usage @ Failure::Usage(_)) => return Err(usage),
            Err(failure) => {
                reporter.failure(&failure);
                reporter.note("waiting for a change");
                None
            }
        };
        wait_for_change(&watched, child, reporter);
    }
}

/// A file stays watched even if an error hides its `#include` for a while.
fn watch_more(watched: &mut Stamps, analysis: &Analysis) {
    for path in analysis.inputs() {
        watched.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }
}

/// Stops the program if it is still running by then.
fn wait_for_change(watched: &Stamps, mut child: Option<Child>, reporter: &Reporter) {
    while !have_changed(watched) {
        if let Some(status) = child.as_mut().and_then(|child| child.try_wait().ok()?) {
            reporter.note(&format!("the program ended with {status}; waiting for a change"));
            child = None;
        }
        std::thread::sleep(INTERVAL);
    }
    if let Some(mut child) = child {
        // It may just have ended by itself.
        let _ = child.kill().and_then(|()| child.wait());
    }
    // An editor may write a file in several steps.
    std::thread::sleep(INTERVAL);
}
