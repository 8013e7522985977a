//! The `queens` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(queens::cli::run(std::env::args_os().collect()))
}
