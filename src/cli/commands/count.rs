//! `queens count`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use queens::{Board, Checkpoint, Counter, Error, Method, Problem, Result, Shard};
use serde::Serialize;

use crate::cli::counted::{Counted, arguments, command, how, summarise};
use crate::cli::job::{self, AutosaveOption};
use crate::cli::options::problems::ProblemOptions;
use crate::cli::options::values::{self, Chunks};
use crate::cli::options::{Hardware, Report};
use crate::cli::output::human::{grouped, plural, ranges, time};
use crate::cli::output::results::{Results, Text};
use crate::cli::output::streams::CLOSED;
use crate::cli::process::{Exit, refuse, signals};
use crate::cli::session::{Session, rough_seconds};

/// Of any four sizes in a row, at least one is a torus that has to be searched.
const LARGEST_TRIED: usize = 4;

/// So many small boards in a row are shared out among the threads. Fewer are counted one by one.
const MANY_SMALL_BOARDS: usize = 32;

/// With so many open rows or fewer, even the slowest second method takes seconds.
const LARGEST_QUICK_CHECK: usize = 13;
const SECONDS_WORTH_TELLING: f64 = 2.0;

const EXAMPLES: &str = "\
Examples:
  queens 18 --method rows -j 4
  queens 4..12 --unique --format csv
  queens 8 --queens b4,d5
  queens 1..24 --symmetry half-turn
  queens 23 --shard 2/8 --checkpoint shard2.ckpt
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
    /// Count only the i-th of k shards; `queens merge` adds their checkpoints up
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
    let count = |checkpoint: &Checkpoint| match args.scope() {
        Scope::Chunks(chunks) => args.count_chunks(&problems[0], chunks, checkpoint, &session),
        Scope::Shard(shard) => args.count_shard(&problems[0], shard, checkpoint, &session),
        Scope::Whole => args.count_each(&problems, &source, checkpoint, &session),
    };
    let name = args.job_name(&problems);
    match &args.checkpoint {
        Some(file) => job::run_job_in_file(&name, file, count)
            .map_err(|error| args.with_way_to_resume(error, &problems[0], file, &session)),
        None => args.autosave.run_job(&name, &session, count),
    }
}

/// How much of a problem is to be counted.
enum Scope<'a> {
    Whole,
    Shard(Shard),
    Chunks(&'a Chunks),
}

impl Args {
    fn scope(&self) -> Scope<'_> {
        match (&self.chunks, self.shard) {
            (Some(chunks), _) => Scope::Chunks(chunks),
            (None, Some(shard)) => Scope::Shard(shard),
            (None, None) => Scope::Whole,
        }
    }

    /// The options that say which work is done on a board of size `n`, each after a space.
    fn options_of_work(&self, n: usize) -> String {
        match self.scope() {
            Scope::Chunks(chunks) => format!(" --chunks {}", ranges(&chunks.of_size(n))),
            Scope::Shard(shard) => format!(" --shard {shard}"),
            Scope::Whole if self.double_check => " --double-check".into(),
            Scope::Whole => String::new(),
        }
    }

    /// Threads, kernels and the form of the output are left out, since they may change on resuming.
    fn job_name(&self, problems: &[Problem]) -> String {
        let options = self.options_of_work(problems[0].size());
        let is_too_many = problems.len() > MANY_SMALL_BOARDS;
        let named = problems.iter().filter(|it| !is_too_many || self.as_small_board(it).is_none());
        let problems: Vec<String> = named.map(arguments).collect();
        format!("count --method {}{options}: {}", self.method, problems.join("; "))
    }

    fn count(
        &self,
        counter: Counter,
        problem: &Problem,
        checkpoint: &Checkpoint,
    ) -> Result<Counted> {
        let mut counter = counter.method(self.method);
        let count = match self.double_check {
            true => counter.double_check(problem, checkpoint.clone())?,
            false => counter.count_recorded(problem, None, checkpoint.clone())?,
        };
        Ok(Counted::new(problem.clone(), count))
    }

    fn count_each(
        &self,
        problems: &[Problem],
        source: &str,
        checkpoint: &Checkpoint,
        session: &Session,
    ) -> Result<Exit> {
        self.refuse_early(problems, session)?;
        let mut all = Vec::new();
        let are_alike = |a: &Problem, b: &Problem| {
            self.as_small_board(a).is_some() == self.as_small_board(b).is_some()
        };
        let mut results = Results::new(self.report.format);
        for run in problems.chunk_by(are_alike) {
            let small: Vec<&Board> = run.iter().filter_map(|it| self.as_small_board(it)).collect();
            if small.len() >= MANY_SMALL_BOARDS {
                self.count_small_boards(&small, &mut results, &mut all, session)?;
                continue;
            }
            for problem in run.iter().take_while(|_| !CLOSED.is_cancelled()) {
                let counted = self.count_and_tell(problem, checkpoint, session)?;
                self.print(&counted, &mut results);
                all.push(counted);
            }
        }
        Ok(summarise(&all, source, session))
    }

    fn as_small_board<'a>(&self, problem: &'a Problem) -> Option<&'a Board> {
        let Problem::Solutions(board) = problem else { return None };
        (self.method == Method::Auto && !self.double_check && board.is_small()).then_some(board)
    }

    /// Such counts are not saved, since they are made again as fast as they could be read.
    fn count_small_boards(
        &self,
        boards: &[&Board],
        results: &mut Results,
        all: &mut Vec<Counted>,
        session: &Session,
    ) -> Result<()> {
        let mut next_board = boards.iter();
        results.buffered_while(|results| {
            session.counter().count_small_boards(boards, |count| {
                let &board = next_board.next().expect("each count has its board");
                if count.value == 0 {
                    self.problem.board.explain_attack(board, session.quiet);
                }
                let counted = Counted::new(Problem::Solutions(board.clone()), count);
                session.clear_progress();
                self.print(&counted, results);
                all.push(counted);
                if CLOSED.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
            })
        })
    }

    /// Makes one count, and says on standard error what the user should know of it.
    fn count_and_tell(
        &self,
        problem: &Problem,
        checkpoint: &Checkpoint,
        session: &Session,
    ) -> Result<Counted> {
        if let Problem::Solutions(board) = problem {
            self.problem.board.explain_attack(board, session.quiet);
        }
        if !session.quiet.quiet {
            self.announce_long_count(problem, session)?;
            self.announce_long_check(problem, session);
        }
        let counted = self.count(session.counter(), problem, checkpoint)?;
        let used = counted.count.method;
        if self.method == Method::Colour && used != Method::Colour {
            session.say(format_args!(
                "this board is so crowded that the colour method gave way to the {used} method"
            ));
        }
        Ok(counted)
    }

    fn print(&self, counted: &Counted, results: &mut Results) {
        let value = counted.count.value;
        match self.problem.is_range() {
            true => results.print(
                format_args!("{} {value}", counted.answer.problem.size()),
                &counted.fields(),
            ),
            false => results.print(value, &counted.fields()),
        }
    }

    /// Tries the largest of several problems, so that a refusal does not come after hours of work.
    fn refuse_early(&self, problems: &[Problem], session: &Session) -> Result<()> {
        if problems.len() == 1 {
            return Ok(());
        }
        let mut by_size: Vec<&Problem> = problems.iter().collect();
        by_size.sort_by_key(|problem| Reverse(open_rows(problem)));
        for problem in by_size.into_iter().take(LARGEST_TRIED) {
            session.rehearse(|counter| self.count(counter, problem, &Checkpoint::Off))?;
        }
        Ok(())
    }

    /// On a large, empty board the first seconds say little about the rest, so the whole is sampled.
    fn announce_long_count(&self, problem: &Problem, session: &Session) -> Result<()> {
        let least_size = match problem {
            Problem::Solutions(board) if board.is_torus() && board.is_empty() => 29,
            _ if !problem.is_plain() && !matches!(problem, Problem::Classes(_)) => return Ok(()),
            _ if self.method == Method::Rows => 21,
            _ => 23,
        };
        if problem.size() < least_size || self.checkpoint.is_some() {
            return Ok(());
        }
        let sampled = rough_seconds(&mut session.counter().method(self.method), problem);
        // Whatever keeps the sample from running is reported by the count itself.
        let Ok(seconds @ SECONDS_WORTH_TELLING..) = sampled else { return Ok(()) };
        let fate = match self.autosave.no_checkpoint {
            true => "A stop loses it".into(),
            false => format!(
                "After {} seconds it saves itself, and the same command resumes; --checkpoint FILE names another place",
                job::delay()?.as_secs()
            ),
        };
        session.say(format_args!("This count will take roughly {} in all. {fate}.", time(seconds)));
        session.expect_seconds(seconds);
        Ok(())
    }

    /// The second method of a double check is often hundreds of times as slow as the first.
    fn announce_long_check(&self, problem: &Problem, session: &Session) {
        if !self.double_check || open_rows(problem) <= LARGEST_QUICK_CHECK {
            return;
        }
        let Ok(counts) = session.counter().method(self.method).second_counts(problem) else {
            return;
        };
        let (second, method) = &counts[0];
        if let Ok(seconds) = rough_seconds(&mut session.counter().method(*method), second)
            && seconds >= SECONDS_WORTH_TELLING
        {
            let seconds = time(seconds);
            session.say(format_args!(
                "The double check, by the {method} method, will take roughly {seconds} more."
            ));
        }
    }

    fn count_shard(
        &self,
        problem: &Problem,
        shard: Shard,
        checkpoint: &Checkpoint,
        session: &Session,
    ) -> Result<Exit> {
        let mut counter = session.counter().method(self.method);
        let count = counter.count_recorded(problem, Some(shard), checkpoint.clone())?;
        let how = how(&count, count.elapsed.as_secs_f64());
        session.say(format_args!(
            "shard {shard} of {problem} is finished, and `queens merge` adds the shards up; {how}"
        ));
        Ok(Exit::Done)
    }

    fn count_chunks(
        &self,
        problem: &Problem,
        chunks: &Chunks,
        checkpoint: &Checkpoint,
        session: &Session,
    ) -> Result<Exit> {
        if !problem.is_plain() {
            return refuse(
                "--chunks applies only to the plain count of one empty board; use --shard",
            );
        }
        let n = problem.size();
        let chunks = chunks.of_size(n);
        let mut results = Results::new(self.report.format);
        let mut counter = session.counter().method(self.method);
        let count = counter.count_chunks(n, &chunks, checkpoint.clone(), |chunk, sum| {
            session.clear_progress();
            print_chunk(&mut results, n, chunk, sum);
            if CLOSED.is_cancelled() && self.checkpoint.is_none() {
                signals::cancel().cancel();
            }
        })?;
        if chunks == Chunks::All.of_size(n) {
            return Ok(summarise(&[Counted::new(problem.clone(), count)], "", session));
        }
        let how = how(&count, count.elapsed.as_secs_f64());
        let sum = grouped(count.value);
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
        let options = self.options_of_work(problem.size());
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

fn open_rows(problem: &Problem) -> usize {
    match problem {
        Problem::Solutions(board) => board.size().saturating_sub(board.queens().len()),
        _ => problem.size(),
    }
}
