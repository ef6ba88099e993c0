//! The `brcc-rs` command.

fn main() -> std::process::ExitCode {
    brcc::cli::main()
}
