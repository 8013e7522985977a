//! The list of commands, and the help that surrounds them. Each command's file has its own options.

mod approximate;
mod audit;
mod bench;
mod check;
mod completions;
mod count;
mod estimate;
mod info;
mod list;
mod merge;
mod random;
mod squares;
mod trace;
mod verify;

use std::ffi::OsString;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};
use queens::Result;

use super::output::streams::print;
use super::process::Exit;

const EXAMPLES: &str = "\
Examples:
  queens 18                        count the solutions for N = 18 (short for `queens count 18`)
  queens 18 --method rows          the same by the bitmask search of two-row subtrees
  queens 1..16                     a line for each N, as an OEIS b-file
  queens 23                        a long count saves itself, and the same command resumes
  queens approximate 100           about how many solutions a large board has
  queens list 8 --queens b4,d5     complete Nauck's puzzle of 1850
  queens check 2 4 1 3             judge a placement
  queens bench --quick             benchmark this CPU
  queens help count                the options of a command

Exit codes:
  0 done; 1 the answer is no; 2 bad usage or input; 3 work is missing from a merge;
  on SIGINT or SIGTERM it dies of the signal (130 or 143 in a shell). A count that has run
  for 20 seconds, or has a --checkpoint, saves its work first";

/// Counts N-Queens solutions exactly and fast; lists, solves, completes and checks boards
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "queens <N> [OPTIONS]\n       queens <COMMAND> [OPTIONS]")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Setting up the options of every command would take a tenth of the time of a small count.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count solutions (the default command)
    Count(count::Args),
    /// Count every size up to N and compare with the published values
    Verify(verify::Args),
    /// Say how much time and memory a count would take, whole or in shards
    Estimate(estimate::Args),
    /// Add up checkpoint files, such as those of shards, or say how far they are
    Merge(merge::Args),
    /// Count again a sample of a checkpoint's records
    Audit(audit::Args),
    /// Estimate the number of solutions, with its error, for N up to 1000
    Approximate(approximate::Args),
    /// Count the solutions that have a queen on each square, or draw them as a heat map
    Squares(squares::Args),
    /// Print the solutions in lexicographic order
    List(list::ListArgs),
    /// Print one solution
    Solve(list::SolveArgs),
    /// Print random solutions
    Random(random::Args),
    /// Judge placements, and name the queens that attack each other
    Check(check::Args),
    /// Tell the backtracking search step by step, or draw its tree
    Trace(trace::Args),
    /// Benchmark this CPU, burn it in, or rank saved results
    Bench(bench::Args),
    /// Describe this CPU and the kernels that it can run
    Info(info::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// Exits at once for help, and on bad usage.
pub fn run(mut words: Vec<OsString>) -> Result<Exit> {
    put_command_first(&mut words);
    let text = match Cli::parse_from(words).command {
        Command::Count(args) => return count::run(&args),
        Command::Verify(args) => return verify::run(&args),
        Command::Estimate(args) => return estimate::run(&args),
        Command::Merge(args) => return merge::run(&args),
        Command::Audit(args) => return audit::run(&args),
        Command::Approximate(args) => return approximate::run(&args),
        Command::Squares(args) => return squares::run(&args),
        Command::Random(args) => return random::run(&args),
        Command::List(args) => return list::list(&args),
        Command::Solve(args) => return list::solve(&args),
        Command::Check(args) => return check::run(&args),
        Command::Trace(args) => return trace::run(&args),
        Command::Bench(args) => return bench::run(&args),
        Command::Info(args) => return info::run(&args),
        Command::Completions { shell } => completions::script(Cli::command(), shell),
        Command::Man => completions::manual_page(Cli::command(), EXAMPLES),
    };
    print(text);
    Ok(Exit::Done)
}

/// `count` is the default command, and options may come before a command's name.
fn put_command_first(words: &mut Vec<OsString>) {
    let takes_value = |word: &str| {
        let mut cli = Cli::command();
        cli.build();
        let mut options = cli
            .get_subcommands()
            .flat_map(clap::Command::get_arguments)
            .filter(|option| option.get_action().takes_values());
        options.any(|option| {
            option.get_long().is_some_and(|long| word == format!("--{long}"))
                || option.get_short().is_some_and(|short| word == format!("-{short}"))
        })
    };
    let mut at = 1;
    while let Some(option) =
        words.get(at).and_then(|word| word.to_str()).filter(|word| word.starts_with('-'))
    {
        if at == 1 && ["-h", "--help", "-V", "--version"].contains(&option) {
            return;
        }
        at += 1 + usize::from(takes_value(option));
    }
    match words.get(at) {
        Some(word) if word.to_str().is_some_and(is_command) => words[1..=at].rotate_right(1),
        _ if words.len() <= 1 => words.push("--help".into()),
        _ => words.insert(1, "count".into()),
    }
}

/// Whether a word names a command, or is so like one that clap will suggest it.
fn is_command(word: &str) -> bool {
    let is_slip = || {
        let error = Cli::try_parse_from(["queens", word]).err();
        error.is_some_and(|error| error.get(ContextKind::SuggestedSubcommand).is_some())
    };
    word == "help"
        || Command::has_subcommand(word)
        || word.chars().all(char::is_alphabetic) && is_slip()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Options are set up late, and a doc comment on their struct would then replace the description.
    #[test]
    fn each_command_keeps_its_description() {
        let descriptions = |cli: &clap::Command| {
            Vec::from_iter(cli.get_subcommands().map(|it| it.get_about().map(ToString::to_string)))
        };
        let mut built = Cli::command().disable_help_subcommand(true);
        built.build();
        assert_eq!(descriptions(&built), descriptions(&Cli::command()));
    }
}
