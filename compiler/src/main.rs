//! The `brcc-rs` command.

fn main() -> std::process::ExitCode {
    // SAFETY: the process has just begun.
    unsafe { brcc::cli::main() }
}
