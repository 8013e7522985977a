//! The `queens` command.

use std::process::ExitCode;

mod cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    ExitCode::from(cli::run(wild::args_os().collect()))
}
