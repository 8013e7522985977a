//! The command line. Nothing outside this module prints or exits.

mod advice;
mod args;
mod audit;
mod bench;
mod check;
mod completions;
mod count;
mod counted;
mod estimate;
mod human;
mod info;
mod input;
mod list;
mod long_run;
mod merge;
mod output;
mod printer;
mod problems;
mod progress;
mod session;
mod signals;
mod table;
mod trace;
mod values;
mod verify;

use crate::{Error, Result};
use args::Command;
use output::{note, print};

/// How a command ended, if it did. Each value is its exit code.
#[derive(Clone, Copy)]
enum Answer {
    Done = 0,
    No = 1,
    Incomplete = 3,
}

impl Answer {
    fn done_if(is_yes: bool) -> Answer {
        if is_yes { Answer::Done } else { Answer::No }
    }
}

const BAD_INPUT: u8 = 2;

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(reason.into()))
}

/// Runs the command that the arguments name, and gives the exit code.
pub fn run(arguments: Vec<std::ffi::OsString>) -> u8 {
    signals::install();
    let code = match dispatch(args::parse(arguments)) {
        Ok(answer) => answer as u8,
        // Unless by a signal, it was stopped since its output had no reader.
        Err(Error::Cancelled) => Answer::Done as u8,
        Err(error) => {
            note(format_args!("error: {error}"));
            if matches!(error, Error::Mismatch(_)) { Answer::No as u8 } else { BAD_INPUT }
        }
    };
    signals::die_if_signalled();
    code
}

fn dispatch(command: Command) -> Result<Answer> {
    match command {
        Command::Count(args) => count::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Estimate(args) => estimate::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::List(args) => list::list(&args),
        Command::Solve(args) => list::solve(&args),
        Command::Check(args) => check::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Completions { shell } => {
            print(completions::script(shell));
            Ok(Answer::Done)
        }
        Command::Man => {
            print(args::manual());
            Ok(Answer::Done)
        }
    }
}
