//! `queens completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;

/// The generators know no default command, so each script is told that a size stands for `count`.
pub fn script(shell: Shell) -> String {
    let cli = Cli::command();
    let count = cli.find_subcommand("count").into_iter().flat_map(clap::Command::get_arguments);
    let options: Vec<clap::Arg> = count.filter(|it| !it.is_positional()).cloned().collect();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli.args(options), "queens", &mut script);
    let script = String::from_utf8_lossy(&script);
    let (plain, with_sizes) = match shell {
        Shell::Zsh => ("(count)\n", "(count|[0-9]*)\n"),
        Shell::Fish => {
            ("contains -- $cmd[1]", "contains -- (string replace -r '^[0-9].*' count -- $cmd[1])")
        }
        Shell::Elvish => (
            "set command = $command';'$word",
            "set command = $command';'(if (str:contains-any $word 0123456789) { put count } else { put $word })",
        ),
        // The others pass over a number, and offer the options that were added above.
        _ => return script.into(),
    };
    script.replacen(plain, with_sizes, 1)
}
