//! `queens count`.

use std::cell::Cell;

use crate::{Board, Counter, Error, Method, Result, known};

use super::advice::Advice;
use super::counted::{Counted, summarise};
use super::input::{BoardOptions, Boards, explain_attack};
use super::long_run::{self, LongRunOptions};
use super::output::{CLOSED, Results};
use super::session::{Session, Settings, rehearse};
use super::values::{self, MethodName, Sizes};
use super::{Answer, refuse};

const EXAMPLES: &str = "\
Examples:
  queens 18 --method rows -j 4
  queens 4..12 --unique --format csv
  queens 8 --queens b4,d5
  queens 23 --shard 2/8 --checkpoint part2.ckpt
  queens 25 --chunks 0,4,16-19";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The size of the board, or a range such as 4..12; an empty board may be up to 32 wide
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,
    /// Count by two independent methods, and exit 1 if they differ
    #[arg(long)]
    double_check: bool,
    /// Count classes under rotation and reflection (OEIS A002562)
    #[arg(long)]
    unique: bool,
    /// Count the nodes of the plain row-by-row search tree (OEIS A319283)
    #[arg(long)]
    nodes: bool,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    long_run: LongRunOptions,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let session = Session::new(&args.settings);
    if args.long_run.is_asked() {
        return match args.sizes {
            Some(Sizes::One(n))
                if args.board.is_plain() && !(args.unique || args.nodes || args.double_check) =>
            {
                long_run::run(&args.long_run, n, args.method, &session)
            }
            _ => refuse(
                "--checkpoint, --shard and --chunks apply only to the plain count of one empty board",
            ),
        };
    }
    let Boards { boards, source } = args.boards()?;
    if boards.len() > 1 || args.double_check {
        args.rehearse(&boards)?;
    }
    let (mut results, mut all) = (Results::new(args.settings.report.format), Vec::new());
    for board in &boards {
        explain_attack(board, args.settings.report.quiet);
        let counted = args.count_and_check(board, &session).inspect_err(|error| {
            if matches!(error, Error::Cancelled) {
                session.say("stopped");
            }
        })?;
        let size = if matches!(args.sizes, Some(Sizes::Range(_))) {
            format!("{} ", counted.n)
        } else {
            String::new()
        };
        results.print(format_args!("{size}{}", counted.count.value), &counted.fields());
        all.push(counted);
        if CLOSED.is_cancelled() {
            break;
        }
    }
    Ok(summarise(&all, &source, &session))
}

impl Args {
    fn boards(&self) -> Result<Boards> {
        let of_size = |n: Option<usize>| self.board.boards(n, self.settings.report.quiet);
        let Boards { boards, source } = match &self.sizes {
            None => of_size(None)?,
            Some(Sizes::One(n)) => of_size(Some(*n))?,
            Some(Sizes::Range(_)) if self.board.board.is_some() => {
                return refuse(
                    "a range of sizes does not go with --board, whose boards have their own",
                );
            }
            Some(Sizes::Range(range)) => {
                let boards = range.clone().map(|n| Ok(of_size(Some(n))?.boards.remove(0)));
                Boards { boards: boards.collect::<Result<_>>()?, source: String::new() }
            }
        };
        if self.nodes && (self.unique || self.double_check) {
            return refuse(
                "--nodes counts the tree of one method, so it goes with neither --unique nor --double-check",
            );
        }
        if (self.unique || self.nodes)
            && boards.iter().any(|board| !board.is_empty() || board.is_torus())
        {
            return refuse("--unique and --nodes are defined only for the empty, flat board");
        }
        Ok(Boards { boards, source })
    }

    /// Meets any refusal of the largest count before the first one starts.
    fn rehearse(&self, boards: &[Board]) -> Result<()> {
        let Some(board) =
            boards.iter().max_by_key(|board| board.size().saturating_sub(board.queens().len()))
        else {
            return Ok(());
        };
        let rehearse = |method: Method| {
            rehearse(self.settings.counter().method(method), |counter| self.count(board, counter))
        };
        rehearse(self.method.into())?;
        if self.double_check {
            let first = if board.is_empty() && !board.is_torus() || self.method != MethodName::Auto
            {
                self.method.into()
            } else {
                Method::Rows
            };
            rehearse(second_method(first, board))
                .or_else(|error| refuse(format!("cannot double-check this board: {error}")))?;
        }
        Ok(())
    }

    fn count_and_check(&self, board: &Board, session: &Session) -> Result<Counted> {
        let is_resumable = self.board.is_plain()
            && !(self.unique || self.nodes)
            && matches!(self.method, MethodName::Auto | MethodName::Rows | MethodName::Colour);
        let advice = Advice {
            session,
            n: board.size(),
            method: self.method,
            is_due: Cell::new(is_resumable && !self.settings.report.quiet.quiet),
        };
        advice.before_start()?;
        let mut counter = session.counter(self.method).on_progress(|progress| {
            advice.on_progress(progress);
            session.show(progress);
        });
        let mut counted = self.count(board, &mut counter)?;
        if self.double_check {
            let first = counted.count;
            let second =
                self.count(board, &mut session.counter(second_method(first.method, board)))?.count;
            if first.value != second.value {
                return Err(Error::Mismatch(format!(
                    "{} is {} by the {} method, but {} by the {} method",
                    counted.name, first.value, first.method, second.value, second.method
                )));
            }
            counted.count.elapsed += second.elapsed;
            counted.confirmed_by = Some(second.method);
        }
        Ok(counted)
    }

    fn count(&self, board: &Board, counter: &mut Counter) -> Result<Counted> {
        let n = board.size();
        if self.unique {
            let classes = counter.count_classes(n)?;
            return Ok(Counted {
                classes: Some(classes),
                ..Counted::new("unique", n, classes.count, known::classes(n))
            });
        }
        if self.nodes {
            return Ok(Counted::new("nodes", n, counter.count_nodes(n)?, known::nodes(n)));
        }
        let count = counter.count_board(board)?;
        Ok(match (board.is_empty(), board.is_torus()) {
            (true, false) => Counted::plain(n, count),
            (true, true) => Counted::new("torus", n, count, known::torus_solutions(n)),
            (false, _) => Counted::new("completions", n, count, None),
        })
    }
}

fn second_method(first: Method, board: &Board) -> Method {
    match first {
        Method::Rows if board.is_empty() && !board.is_torus() => Method::Colour,
        Method::Rows => Method::Array,
        _ => Method::Rows,
    }
}
