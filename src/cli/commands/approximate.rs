//! `queens approximate`.

use std::time::Duration;

use queens::{Approximation, Board, Problem, Result};
use serde::Serialize;

use crate::cli::options::boards::{BoardOptions, Boards};
use crate::cli::options::problems::boards_of_sizes;
use crate::cli::options::values::{self, Sizes};
use crate::cli::options::{Hardware, Report, Seed, ThreadsOption};
use crate::cli::output::human::{grouped, plural, time};
use crate::cli::output::results::{Results, Text};
use crate::cli::output::streams::CLOSED;
use crate::cli::process::{Exit, signals};
use crate::cli::session::Session;

#[derive(clap::Args)]
#[command(mut_arg("torus", |torus| torus.hide(true)))]
pub struct Args {
    /// The size of the board, up to 1000, or a range such as 28..40
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    /// Stop when the standard error is down to this share of the estimate
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = values::percent, allow_negative_numbers = true)]
    precision: f64,
    /// Stop after this time for each board, such as 90 or 10m, whatever the error
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = values::seconds, allow_negative_numbers = true)]
    seconds: Duration,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize)]
struct Fields {
    n: usize,
    estimate: Option<String>,
    log10: Option<f64>,
    relative_error: Option<f64>,
    swarms: u64,
    seed: u64,
    seconds: f64,
    published: Option<Text<u128>>,
    exact: bool,
    at_least: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let hardware = Hardware { threads: args.threads, ..Hardware::default() };
    let session = Session::new(hardware, args.report.quiet);
    let seed = args.seed.given_or_drawn();
    let Boards { boards, source, .. } = boards_of_sizes(&args.board, args.sizes.as_ref())?;
    for board in &boards {
        session.rehearse(|mut counter| {
            counter.approximate(board, args.precision, args.seconds, seed)
        })?;
    }
    let mut results = Results::new(args.report.format);
    let mut has_met_all = true;
    for board in &boards {
        if CLOSED.is_cancelled() || signals::cancel().is_cancelled() {
            break;
        }
        let about = session.counter().approximate(board, args.precision, args.seconds, seed);
        let about = session.tell_if_stopped(about)?;
        let text = match (&args.sizes, about.estimate()) {
            (Some(Sizes::Range(_)), _) => format!("{} {about}", board.size()),
            (_, None) if boards.len() == 1 => String::new(),
            _ => about.to_string(),
        };
        results.print(text, &fields(board, &about, seed));
        args.summarise(board, &about, &format!("--seed {seed}{source}"), &session);
        has_met_all &= about.log10.is_some();
    }
    Ok(Exit::done_if(has_met_all))
}

fn fields(board: &Board, about: &Approximation, seed: u64) -> Fields {
    let Approximation { log10, relative_error, swarms, elapsed, .. } = *about;
    let published = Problem::Solutions(board.clone()).published().map(|it| Text(it.value));
    let n = board.size();
    let estimate = about.estimate();
    let seconds = elapsed.as_secs_f64();
    Fields {
        n,
        estimate,
        log10,
        relative_error,
        swarms,
        seed,
        seconds,
        published,
        exact: about.exact.is_some(),
        at_least: about.at_least,
    }
}

impl Args {
    /// What keeps a result from being used as it stands is said even with `--quiet`.
    fn summarise(&self, board: &Board, about: &Approximation, ending: &str, session: &Session) {
        let problem = Problem::Solutions(board.clone());
        let swarms = plural(about.swarms as usize, "swarm");
        let took = time(about.elapsed.as_secs_f64());
        if let Some(count) = about.exact {
            let count = grouped(count);
            return session.say(format_args!(
                "{problem} was quick to count, so its count of {count} is exact; {took}, {ending}"
            ));
        }
        let how = format!("{swarms}, {took}, {ending}");
        if about.at_least && about.log10.is_some() {
            return session.say(format_args!(
                "{problem} has {about} solutions, and may have far more: many of its lines are mostly blocked or attacked, which can mislead any sampler; {how}"
            ));
        }
        let (Some(log10), Some(error)) = (about.log10, about.relative_error) else {
            return session.warn(match (about.swarms, about.log10) {
                (0, _) => format!("{problem}: the time ran out before one swarm had ended; give it more --seconds"),
                (_, None) => format!(
                    "{problem}: the sampler met no solution, but it can miss rare ones; `queens solve` settles whether there is one; {how}"
                ),
                _ if about.ways_disagree => format!(
                    "warning: {problem}: the error is unknown, since guided and unguided swarms disagree. This is the higher of their estimates, and it may still be too low; `queens count` gives the exact count; {how}"
                ),
                _ => format!( "warning: {problem}: the error is unknown, and the estimate may be far off. It ended while about {:.0} of its swarms carried all the weight, which is too few to tell; give it more --seconds; {how}",
                    about.effective_swarms
                ),
            });
        };
        let mut line =
            format!("{problem} has about {about} solutions (an estimate and its standard error)");
        if error > self.precision {
            line += "; it ended before it reached the precision";
        }
        if let Some(published) = problem.published() {
            let off = 1.0 - published.value as f64 / 10f64.powf(log10);
            let exact = grouped(published.value);
            let errors = off.abs() / error;
            line += &format!(
                "; the exact count is {exact} ({}), {errors:.1} standard errors away",
                published.source
            );
        }
        session.say(format_args!("{line}; {how}"));
    }
}
