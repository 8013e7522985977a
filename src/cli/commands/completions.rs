//! `queens completions` and `queens man`, which describe the other commands.

use clap_complete::Shell;

/// The generators know no default command, so each script is told that a size stands for `count`.
pub fn script(cli: clap::Command, shell: Shell) -> String {
    let mut built = cli.clone().disable_help_flag(true);
    built.build();
    let count = built.find_subcommand("count").into_iter().flat_map(clap::Command::get_arguments);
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

/// One page, with a section for each command.
pub fn manual_page(cli: clap::Command, notes: &str) -> String {
    let render = || -> std::io::Result<Vec<u8>> {
        let mut page = Vec::new();
        let mut cli = cli.disable_help_subcommand(true);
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
        page.extend(format!(".SH NOTES\n.nf\n{}\n.fi\n", notes.replace('-', "\\-")).bytes());
        Ok(page)
    };
    String::from_utf8_lossy(&render().expect("a Vec takes any write")).into_owned()
}
