//! The `queens` command. Nothing outside this module prints or exits, and nothing inside it uses
//! more of the library than any other program can.
//!
//! Each row of this table imports only from those below it.
//!
//! | file or folder | its job |
//! |---|---|
//! | `commands/` | one file for each command, with its options |
//! | `counted.rs` | how a count is reported, and the command line that gives a problem |
//! | `job.rs` | saves the counts of a command that names no checkpoint |
//! | `session.rs` | a `Counter` with a progress bar, notices and Ctrl-C |
//! | `options/` | the options that several commands share |
//! | `output/` | standard output and standard error: formats, tables, charts, progress |
//! | `process/` | signals, and running out of memory |

mod commands;
mod counted;
mod job;
mod options;
mod output;
mod process;
mod session;

pub use process::allocator::Allocator;
use queens::Error;

use output::streams::note;
use process::{Exit, signals};

/// Runs the command that the arguments name, and returns the exit code.
pub fn run(arguments: Vec<std::ffi::OsString>) -> u8 {
    process::allocator::exit_when_memory_runs_out();
    signals::install();
    let exit = commands::run(arguments).unwrap_or_else(|error| {
        // Unless it was by a signal, the work was stopped because its output had no reader.
        if let Error::Cancelled = error {
            return Exit::Done;
        }
        note(format_args!("error: {error}"));
        if let Error::Mismatch(_) = error { Exit::No } else { Exit::BadInput }
    });
    signals::die_if_signalled();
    exit as u8
}
