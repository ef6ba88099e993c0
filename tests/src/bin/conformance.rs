//! Runs one conformance program, as in `conformance core/saxpy_sum`.
//!
//! `conformance --list` names them all, and `conformance --device` says where they would run.

use std::process::ExitCode;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

fn main() -> brook::Result<ExitCode> {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "--list" => PROGRAMS.iter().for_each(|(name, _)| println!("{name}")),
        "--device" => println!("{}", brook::Context::new()?.device_name()),
        wanted => match PROGRAMS.iter().find(|(name, _)| *name == wanted) {
            Some((_, program)) => program(),
            None => {
                eprintln!("there is no program `{wanted}`; `--list` names them");
                return Ok(ExitCode::from(2));
            }
        },
    }
    Ok(ExitCode::SUCCESS)
}
