//! The `queens` command.

use std::process::ExitCode;

// Clippy checks the command's code here, outside the library, which proves that it uses only the
// public API. A build takes the library's copy, which the Python wheel shares.
#[cfg(clippy)]
mod cli;
#[cfg(not(clippy))]
use queens::cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> ExitCode {
    ExitCode::from(cli::run(std::env::args_os().collect()))
}
