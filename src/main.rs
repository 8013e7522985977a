//! The `queens` command.

use std::process::ExitCode;

mod cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> ExitCode {
    ExitCode::from(cli::run(std::env::args_os().collect()))
}
