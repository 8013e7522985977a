//! The options that several commands share.

pub mod boards;
pub mod problems;
pub mod values;

use std::fmt::Display;

use queens::{Error, Kernel, Remedy};

use super::output::human::printable;
use super::output::results::Format;
use super::output::streams::{CLOSED, fitted_to_terminal, note};

#[derive(Clone, Copy, clap::Args)]
pub struct Quiet {
    /// Print no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl Quiet {
    /// Writes a line on standard error, unless asked not to.
    pub fn say(self, text: impl Display) {
        if !self.quiet && !CLOSED.is_cancelled() {
            note(fitted_to_terminal(&text.to_string()));
        }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Report {
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub quiet: Quiet,
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct ThreadsOption {
    /// Threads [default: RAYON_NUM_THREADS, or the CPUs that this process may use]
    #[arg(short = 'j', long, value_name = "K", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Seed {
    /// Repeats a run exactly, on any number of threads [default: a random seed, which is reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Seed {
    /// A seed that is drawn is short enough to be copied by hand.
    pub fn given_or_drawn(self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000))
    }
}

// A doc comment here would replace the description of each command that has these options.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Hardware {
    #[command(flatten)]
    pub threads: ThreadsOption,
    /// The instruction set; `queens info` lists those of this CPU
    #[arg(long, value_enum, default_value = "auto")]
    pub kernel: Kernel,
}

/// An error's message, with its remedies as options. Commands take the size in different ways, and
/// `to_give_size` says how.
pub fn in_terms_of_options(error: &Error, to_give_size: &str) -> String {
    let Error::Unclear { cause, remedies, .. } = error else { return error.to_string() };
    let as_option = |remedy: &Remedy| match remedy {
        Remedy::GiveSize => format!("give N {to_give_size}"),
        Remedy::NumberFromZero => "add --from 0".into(),
        Remedy::NumberFromOne => "add --from 1".into(),
        Remedy::GiveForm { form, size: Some(size) } => {
            format!("give N = {size} and add --form {form}")
        }
        Remedy::GiveForm { form, size: None } => format!("add --form {form}"),
        Remedy::GiveSigns(signs) => {
            let signs = printable(&String::from_iter(signs));
            format!("add --signs={}", shlex::try_quote(&signs).unwrap_or_default())
        }
        Remedy::Torus => "add --torus".into(),
        Remedy::NameTable => "add --table chunks, or --table parts".into(),
        Remedy::AllowBias => "add --allow-bias, if that does no harm".into(),
        #[allow(unreachable_patterns)]
        other => other.to_string(),
    };
    match &remedies.iter().map(as_option).collect::<Vec<_>>()[..] {
        [] => cause.clone(),
        options => format!("{cause}; {}", options.join(", or ")),
    }
}

/// The same as an error, for the commands that read no file of boards.
pub fn with_options(error: Error) -> Error {
    match error {
        Error::Unclear { .. } => Error::Invalid(in_terms_of_options(&error, "with --size")),
        other => other,
    }
}
