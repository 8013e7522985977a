//! The commands, and the help that surrounds them. Each command's file has its own options.

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use super::{audit, bench, check, count, estimate, info, list, merge, trace, verify};

const EXAMPLES: &str = "\
Examples:
  queens 18                        count the solutions for N = 18 (short for `queens count 18`)
  queens 18 --method rows          the same by the bitmask search of two-row subtrees
  queens 1..16                     a line for each N, as an OEIS b-file
  queens 23 --checkpoint q23.ckpt  a long count that can be stopped and resumed
  queens list 8 --queens b4,d5     complete Nauck's puzzle of 1850
  queens check 2 4 1 3             judge a placement
  queens bench --quick             benchmark this CPU
  queens help count                the options of a command

Exit codes:
  0 done; 1 the answer is no; 2 bad usage or input; 3 parts of a merge are missing;
  on SIGINT or SIGTERM it saves its work and dies of the signal (130 or 143 in a shell)";

/// Counts N-Queens solutions exactly and fast; lists, solves, completes and checks boards
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "queens <N> [OPTIONS]\n       queens <COMMAND> [OPTIONS]")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count solutions (the default command)
    Count(count::Args),
    /// Count every size up to N and compare with the published values
    Verify(verify::Args),
    /// Say how much time and memory a count would take, whole or in shards
    Estimate(estimate::Args),
    /// Add up checkpoint files, such as those of shards, or say how far they are
    Merge(merge::Args),
    /// Recompute a sample of a checkpoint's records
    Audit(audit::Args),
    /// Print the solutions in lexicographic order
    List(list::ListArgs),
    /// Print one solution
    Solve(list::SolveArgs),
    /// Judge a placement, and name the queens that attack each other
    Check(check::Args),
    /// Tell the backtracking search step by step, or draw its tree
    Trace(trace::Args),
    /// Benchmark this CPU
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

/// Exits for help, and on bad usage.
pub fn parse(mut words: Vec<OsString>) -> Command {
    put_command_first(&mut words);
    Cli::parse_from(words).command
}

/// `count` is the default command, and options may come before a command's name.
fn put_command_first(words: &mut Vec<OsString>) {
    let cli = Cli::command();
    let takes_value = |word: &str| {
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
        Some(word) if word == "help" || cli.find_subcommand(word).is_some() => {
            words[1..=at].rotate_right(1)
        }
        _ if words.len() <= 1 => words.push("--help".into()),
        _ => words.insert(1, "count".into()),
    }
}

/// One page, with a section for each command.
pub fn manual() -> String {
    let render = || -> std::io::Result<Vec<u8>> {
        let (mut page, mut cli) = (Vec::new(), Cli::command().disable_help_subcommand(true));
        cli.build();
        let top = clap_mangen::Man::new(cli.clone());
        top.render_title(&mut page)?;
        top.render_name_section(&mut page)?;
        page.extend(b".SH SYNOPSIS\n\\fBqueens\\fR \\fIN\\fR [\\fIOPTIONS\\fR]\n.br\n\\fBqueens\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n");
        for command in cli.get_subcommands() {
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
            let heading = format!(
                ".SH \"QUEENS {}\"\n{}",
                command.get_name().to_uppercase(),
                command.get_about().unwrap_or_default()
            );
            page.extend(String::from_utf8_lossy(&options).replace(".SH OPTIONS", &heading).bytes());
        }
        page.extend(format!(".SH NOTES\n.nf\n{}\n.fi\n", EXAMPLES.replace('-', "\\-")).bytes());
        Ok(page)
    };
    String::from_utf8_lossy(&render().expect("a Vec takes any write")).into_owned()
}
