//! `queens count`.

use super::advice::Advice;
use super::counted::{Counted, summarise};
use super::input::explain_attack;
use super::long_run::{self, LongRunOptions};
use super::output::{CLOSED, Results};
use super::problems::{ProblemOptions, Problems};
use super::session::{Session, Settings, rehearse};
use super::values::MethodName;
use super::{Answer, refuse};
use crate::job::Job;
use crate::{Error, Method, Problem, Result};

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
    method: MethodName,
    /// Count by two independent methods, and exit 1 if they differ
    #[arg(long)]
    double_check: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    long_run: LongRunOptions,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let (session, quiet) = (Session::new(&args.settings), args.settings.report.quiet);
    let Problems { problems, is_range, source } = args.problem.problems(quiet)?;
    if args.long_run.is_asked() {
        return match &problems[..] {
            [problem] if !is_range && !args.double_check => {
                long_run::run(&args.long_run, problem, args.method.into(), &session)
            }
            _ => refuse(
                "--checkpoint, --shard and --chunks apply to one count: not to a range, several boards or --double-check",
            ),
        };
    }
    if problems.len() > 1 || args.double_check {
        args.rehearse(&problems)?;
    }
    let (mut results, mut all) = (Results::new(args.settings.report.format), Vec::new());
    for problem in problems {
        if let Problem::Solutions(board) = &problem {
            explain_attack(board, quiet);
        }
        let counted = args.count_and_check(problem, &session).inspect_err(|error| {
            if matches!(error, Error::Cancelled) {
                session.say("stopped");
            }
        })?;
        let size =
            if is_range { format!("{} ", counted.outcome.problem.size()) } else { String::new() };
        results.print(format_args!("{size}{}", counted.count.value), &counted.fields());
        all.push(counted);
        if CLOSED.is_cancelled() {
            break;
        }
    }
    Ok(summarise(&all, &source, &session))
}

impl Args {
    /// Meets any refusal of the largest count before the first one starts.
    fn rehearse(&self, problems: &[Problem]) -> Result<()> {
        let open_rows =
            |problem: &&Problem| problem.size().saturating_sub(problem.squares()[0].len());
        let Some(largest) = problems.iter().max_by_key(open_rows) else { return Ok(()) };
        let rehearse = |method: Method| {
            rehearse(self.settings.counter().method(method), |counter| {
                counter.count_problem(largest)
            })
        };
        rehearse(self.method.into())?;
        if self.double_check {
            let first = Job::new(largest, self.method.into())?.way.method();
            second_method(largest, first)
                .and_then(rehearse)
                .or_else(|error| refuse(format!("cannot double-check this board: {error}")))?;
        }
        Ok(())
    }

    fn count_and_check(&self, problem: Problem, session: &Session) -> Result<Counted> {
        let advice = Advice::new(session, &problem, self.method.into())?;
        let watch = |progress| {
            advice.on_progress(progress);
            session.show(progress);
        };
        let first = session.counter(self.method).on_progress(watch).count_problem(&problem)?;
        if self.method == MethodName::Colour && first.method != Method::Colour {
            session
                .say("this board is so crowded that the colour method gave way to the rows method");
        }
        let mut counted = Counted::new(problem, first);
        if self.double_check {
            let problem = &counted.outcome.problem;
            let second =
                session.counter(second_method(problem, first.method)?).count_problem(problem)?;
            if first.value != second.value {
                return Err(Error::Mismatch(format!(
                    "{} is {} by the {} method, but {} by the {} method",
                    counted.outcome.name(),
                    first.value,
                    first.method,
                    second.value,
                    second.method
                )));
            }
            counted.count.elapsed += second.elapsed;
            counted.confirmed_by = Some(second.method);
        }
        Ok(counted)
    }
}

/// The fastest other method that would really run.
fn second_method(problem: &Problem, first: Method) -> Result<Method> {
    let runs =
        |method: Method| Job::new(problem, method).is_ok_and(|job| job.way.method() == method);
    let mut others = [Method::Rows, Method::Colour, Method::Array].into_iter();
    others
        .find(|&method| method != first && runs(method))
        .map_or_else(|| refuse("only one method counts it"), Ok)
}
