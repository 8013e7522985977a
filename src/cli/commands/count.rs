//! `queens count`.

use std::path::{Path, PathBuf};

use queens::{Checkpoint, Counter, Error, Method, Problem, Result, Shard};
use serde::Serialize;

use crate::cli::counted::{Counted, command, how, summarise};
use crate::cli::options::problems::ProblemOptions;
use crate::cli::options::values::{self, Chunks};
use crate::cli::options::{Hardware, Report};
use crate::cli::output::human::{grouped, plural, ranges, time};
use crate::cli::output::results::{Results, Text};
use crate::cli::output::streams::CLOSED;
use crate::cli::process::{Exit, refuse, signals};
use crate::cli::session::{AutosaveOption, SAVE_AFTER, Session, rough_seconds};

const EXAMPLES: &str = "\
Examples:
  queens 18 --method rows -j 4
  queens 4..12 --unique --format csv
  queens 8 --queens b4,d5
  queens 1..24 --symmetry half-turn
  queens 23 --shard 2/8 --checkpoint part2.ckpt
  queens 25 --chunks 0,4,16-19";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// Count by two independent methods, and exit 1 if they differ
    #[arg(long, conflicts_with_all = ["shard", "chunks"])]
    double_check: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    /// Record finished work in this file, which stays; the same call resumes [default: a file in
    /// the user's state folder, from 20 seconds on until the count ends]
    #[arg(long, value_name = "FILE", conflicts_with = "no_checkpoint")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    autosave: AutosaveOption,
    /// Count only the i-th of k parts; `queens merge` adds their checkpoints up
    #[arg(long, value_name = "i/k", requires = "checkpoint", conflicts_with = "chunks")]
    shard: Option<Shard>,
    /// Print the sums of some of the colour method's 4096 chunks: `all`, a list such as 0,16-19,
    /// or a file that holds one
    #[arg(long, value_name = "LIST", value_parser = values::chunks)]
    chunks: Option<Chunks>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize)]
pub struct ChunkFields {
    n: usize,
    chunk: usize,
    sum: Text<u128>,
    counted: &'static str,
}

pub fn print_chunk(results: &mut Results, n: usize, chunk: usize, sum: u128) {
    let fields = ChunkFields { n, chunk, sum: Text(sum), counted: "solutions" };
    results.print(format_args!("{chunk} {sum}"), &fields);
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(args.hardware, args.report.quiet);
    let (problems, source) = args.problem.problems()?;
    let is_one = problems.len() == 1 && !args.problem.is_range();
    if !is_one && (args.checkpoint.is_some() || args.chunks.is_some()) {
        return refuse(
            "--checkpoint, --shard and --chunks apply to one count: not to a range or to several boards",
        );
    }
    let exit = match (&args.chunks, args.shard) {
        (Some(chunks), _) => args.count_chunks(&problems[0], chunks, &session),
        (None, Some(shard)) => args.count_shard(&problems[0], shard, &session),
        (None, None) => args.count_each(&problems, &source, &session),
    };
    match &args.checkpoint {
        Some(file) => {
            exit.map_err(|error| args.with_way_to_resume(error, &problems[0], file, &session))
        }
        None => session.tell_if_stopped(exit),
    }
}

impl Args {
    fn checkpoint(&self, session: &Session) -> Checkpoint {
        self.checkpoint
            .as_ref()
            .map_or_else(|| session.automatic_checkpoint(&self.autosave), Into::into)
    }

    fn count(
        &self,
        counter: Counter,
        problem: &Problem,
        checkpoint: Checkpoint,
    ) -> Result<Counted> {
        let mut counter = counter.method(self.method);
        let count = match self.double_check {
            true => counter.double_check(problem, checkpoint)?,
            false => counter.count_recorded(problem, None, checkpoint)?,
        };
        Ok(Counted::new(problem.clone(), count))
    }

    fn count_each(&self, problems: &[Problem], source: &str, session: &Session) -> Result<Exit> {
        let open_rows = |problem: &&Problem| match problem {
            Problem::Solutions(board) => board.size().saturating_sub(board.queens().len()),
            _ => problem.size(),
        };
        if let Some(largest) = problems.iter().max_by_key(open_rows).filter(|_| problems.len() > 1)
        {
            session.rehearse(|counter| self.count(counter, largest, Checkpoint::Off))?;
        }
        let (mut results, mut all) = (Results::new(self.report.format), Vec::new());
        for problem in problems.iter().take_while(|_| !CLOSED.is_cancelled()) {
            if let Problem::Solutions(board) = problem {
                self.problem.board.explain_attack(board, session.quiet);
            }
            self.announce_long_count(problem, session);
            let counted = self.count(session.counter(), problem, self.checkpoint(session))?;
            let (asked, used) = (self.method, counted.count.method);
            if asked == Method::Colour && used != asked {
                session.say(format_args!(
                    "this board is so crowded that the colour method gave way to the {used} method"
                ));
            }
            let size = if self.problem.is_range() {
                format!("{} ", problem.size())
            } else {
                String::new()
            };
            results.print(format_args!("{size}{}", counted.count.value), &counted.fields());
            all.push(counted);
        }
        Ok(summarise(&all, source, session))
    }

    /// On a large, empty board the first seconds say little about the rest, so the whole is sampled.
    fn announce_long_count(&self, problem: &Problem, session: &Session) {
        let is_large = problem.size() >= if self.method == Method::Rows { 21 } else { 23 };
        let is_empty = matches!(problem.kind(), "solutions" | "unique");
        if !is_large || !is_empty || session.quiet.quiet || self.checkpoint.is_some() {
            return;
        }
        let sampled = rough_seconds(&mut session.counter().method(self.method), problem);
        // Whatever keeps the sample from running is reported by the count itself.
        let Ok(seconds) = sampled else { return };
        let fate = match self.autosave.no_checkpoint {
            true => "A stop loses it".into(),
            false => format!(
                "After {} seconds it saves itself, and the same command resumes; --checkpoint FILE names another place",
                SAVE_AFTER.as_secs()
            ),
        };
        let in_all = time(seconds);
        session.say(format_args!("This count will take roughly {in_all} in all. {fate}."));
    }

    fn count_shard(&self, problem: &Problem, shard: Shard, session: &Session) -> Result<Exit> {
        let mut counter = session.counter().method(self.method);
        let count = counter.count_recorded(problem, Some(shard), self.checkpoint(session))?;
        let how = how(&count, count.elapsed.as_secs_f64());
        session.say(format_args!(
            "shard {shard} of {problem} is finished, and `queens merge` adds the shards up; {how}"
        ));
        Ok(Exit::Done)
    }

    fn count_chunks(&self, problem: &Problem, chunks: &Chunks, session: &Session) -> Result<Exit> {
        if problem.kind() != "solutions" {
            return refuse(
                "--chunks applies only to the plain count of one empty board; use --shard",
            );
        }
        let (n, mut results) = (problem.size(), Results::new(self.report.format));
        let (chunks, mut counter) = (chunks.of_size(n), session.counter().method(self.method));
        let count = counter.count_chunks(n, &chunks, self.checkpoint(session), |chunk, sum| {
            session.clear_progress();
            print_chunk(&mut results, n, chunk, sum);
            if CLOSED.is_cancelled() && self.checkpoint.is_none() {
                signals::cancel().cancel();
            }
        })?;
        if chunks == Chunks::All.of_size(n) {
            return Ok(summarise(&[Counted::new(problem.clone(), count)], "", session));
        }
        let (how, sum) = (how(&count, count.elapsed.as_secs_f64()), grouped(count.value));
        session.say(format_args!(
            "{} of N = {n}, together {sum}; {how}",
            plural(chunks.len(), "chunk")
        ));
        Ok(Exit::Done)
    }

    /// Tells the user which call resumes a count that ended early with its work on file.
    fn with_way_to_resume(
        &self,
        error: Error,
        problem: &Problem,
        file: &Path,
        session: &Session,
    ) -> Error {
        let options = match (&self.chunks, self.shard) {
            (Some(chunks), _) => format!(" --chunks {}", ranges(&chunks.of_size(problem.size()))),
            (None, Some(shard)) => format!(" --shard {shard}"),
            (None, None) => if self.double_check { " --double-check" } else { "" }.into(),
        };
        let resume = |file: &Path| command(problem, self.method, &options, file);
        session.clear_progress();
        match &error {
            Error::Cancelled => {
                session.warn(format_args!(
                    "stopped; the finished work is saved. To resume: {}",
                    resume(file)
                ));
                error
            }
            Error::CheckpointLost { path, rescued: Some(copy), .. } if path == file => {
                Error::Invalid(format!("{error}\nTo resume: {}", resume(copy)))
            }
            Error::File { .. } if file.metadata().is_ok_and(|file| file.len() > 0) => {
                Error::Invalid(format!(
                    "{error}\nThe work that is on file is safe. Mend that, then resume: {}",
                    resume(file)
                ))
            }
            _ => error,
        }
    }
}
