//! The `queens` command.

mod cli;
// Shared with the library, whose public API should not grow for it.
#[allow(dead_code)]
mod text;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(cli::run())
}
