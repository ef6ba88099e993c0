//! `brcc-rs run --watch`: runs a program again whenever one of its files is saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, SystemTime};

use super::arguments::Inputs;
use super::executable::command;
use super::report::Reporter;
use super::{Failure, Result, cannot};
use crate::options::Options;
use crate::source::{Disk, Files};

/// Looking again and again finds a save however an editor makes it, on any file system.
const INTERVAL: Duration = Duration::from_millis(50);

/// When each file was last written, and its size.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// The disk, which notes each file that is looked for. So a missing header is watched too.
struct Watched(RefCell<Stamps>);

impl Files for Watched {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        // The stamp comes first, so a save made during the read counts as a change.
        self.0.borrow_mut().entry(path.to_owned()).or_insert_with(|| stamp(path));
        Disk.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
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
    loop {
        let own = inputs.files.iter().map(|path| (path.clone(), stamp(path)));
        let watched = Watched(RefCell::new(own.collect()));
        let started = command(inputs, &watched, options, reporter)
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
        wait_for_change(&watched.0.into_inner(), child, reporter);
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
