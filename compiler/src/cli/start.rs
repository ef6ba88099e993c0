//! Runs a program that was built as a library, on the runtime that is in this command.
//!
//! The command starts itself again with the program's arguments, so the process is the program's own:
//! its `argv`, its signals and its status.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::{Failure, Result};

/// Names the library. Only this command sets it.
const VARIABLE: &str = "BRCC_START_PROGRAM";

/// The command that runs a library.
pub fn command(library: &Path) -> Result<Command> {
    let own = env::current_exe();
    let own = own.map_err(|error| Failure::Error(format!("cannot find this command: {error}")))?;
    let mut command = Command::new(own);
    command.env(VARIABLE, library);
    Ok(command)
}

/// Runs the library that this process was started for, if there is one.
///
/// # Safety
///
/// The process must have no other thread yet.
pub unsafe fn run_requested() -> Option<ExitCode> {
    let path = PathBuf::from(env::var_os(VARIABLE)?);
    // SAFETY: no other thread can be reading the environment. The program must not pass it on.
    unsafe { env::remove_var(VARIABLE) };
    type Main = unsafe extern "C" fn(&'static brook::raw::table::Table);
    // SAFETY: this command built the library in its private cache, with this same table. The
    // program's C is as safe as its author made it. It ends the process, so it is never unloaded.
    let run = || unsafe {
        libloading::Library::new(&path)?.get::<Main>(b"brook_main")?(brook::raw::functions());
        Ok::<_, libloading::Error>(())
    };
    if let Err(error) = run() {
        eprintln!("error: cannot load the compiled program: {error}");
    }
    Some(ExitCode::FAILURE)
}
