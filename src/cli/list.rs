//! `queens list` and `queens solve`.

use std::cell::{Cell, RefCell};
use std::io::IsTerminal;
use std::time::Instant;

use super::human::{plural, time};
use super::input::{BoardOptions, Boards, explain_attack};
use super::output::CLOSED;
use super::printer::{BoardFormat, Printer, SHEET_BOARDS, require_room_on_sheet};
use super::progress::Display;
use super::session::Quiet;
use super::{Answer, refuse, values};
use crate::{Board, Counter, Progress, Result, is_first_of_class};

#[derive(clap::Args)]
pub struct SolveArgs {
    /// The size of the board
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    board: BoardOptions,
    /// The form of a solution
    #[arg(long, value_enum, default_value = "columns")]
    format: BoardFormat,
    #[command(flatten)]
    quiet: Quiet,
    /// Threads for the count that shows that a hard board has no solution [default: all]
    #[arg(short = 'j', long, value_name = "K", value_parser = values::threads)]
    threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    common: SolveArgs,
    /// Stop after so many solutions of a board
    #[arg(long, value_name = "K")]
    limit: Option<usize>,
    /// Only the first solution of each class under rotation and reflection
    #[arg(long)]
    unique: bool,
}

/// The progress of a search, between the solutions that it prints.
struct Watch {
    display: RefCell<Display>,
    quiet: Quiet,
    shares_terminal: bool,
    has_printed: Cell<bool>,
    start: Instant,
}

impl Watch {
    fn show(&self, progress: Progress) {
        if !self.quiet.quiet && !self.has_printed.take() {
            self.display.borrow_mut().show(progress);
        }
    }

    fn make_way(&self) {
        if self.shares_terminal {
            self.display.borrow_mut().clear();
            self.has_printed.set(true);
        }
    }

    fn summarise(&self, outcome: &str, source: &str) {
        self.display.borrow_mut().clear();
        self.quiet
            .say(format_args!("{outcome}; {}{source}", time(self.start.elapsed().as_secs_f64())));
    }
}

impl SolveArgs {
    fn open(&self) -> Result<(Boards, Printer, Watch)> {
        let boards = self.board.boards(self.n, self.quiet)?;
        let printer = Printer::new(self.format, self.board.from.into(), &boards.boards)?;
        let watch = Watch {
            display: RefCell::new(Display::new()),
            quiet: self.quiet,
            shares_terminal: std::io::stdout().is_terminal(),
            has_printed: Cell::new(false),
            start: Instant::now(),
        };
        Ok((boards, printer, watch))
    }

    /// There is nothing to save, so a signal ends the program at once.
    fn counter<'a>(&self, watch: &'a Watch) -> Counter<'a> {
        let counter = Counter::new().on_progress(|progress| watch.show(progress));
        self.threads.into_iter().fold(counter, Counter::threads)
    }
}

pub fn list(args: &ListArgs) -> Result<Answer> {
    let (Boards { boards, source }, mut printer, watch) = args.common.open()?;
    if args.unique && !boards.iter().all(Board::is_plain) {
        return refuse("--unique is defined only for the empty, flat board");
    }
    let (mut counter, mut listed) = (args.common.counter(&watch).cancel_on(&CLOSED), 0);
    for (index, board) in boards.iter().enumerate() {
        explain_attack(board, watch.quiet);
        if index > 0 {
            printer.part_lists();
        }
        let (mut solutions, mut left) = (board.solutions()?, args.limit.unwrap_or(usize::MAX));
        // The first of a class has its top queen in the left half.
        let may_be_first =
            |columns: &[usize]| columns.first().is_none_or(|&top| 2 * top < board.size());
        while left > 0
            && let Some(columns) = counter.next_solution(&mut solutions)?
            && (!args.unique || may_be_first(&columns))
        {
            if args.unique && !is_first_of_class(&columns) {
                continue;
            }
            watch.make_way();
            if printer.is_full() {
                watch
                    .quiet
                    .say(format_args!("the sheet holds only the first {SHEET_BOARDS} solutions"));
                break;
            }
            printer.print(board, &columns)?;
            (listed, left) = (listed + 1, left - 1);
        }
    }
    printer.finish();
    watch.summarise(&format!("{} listed", plural(listed, "solution")), &source);
    Ok(Answer::Done)
}

pub fn solve(args: &SolveArgs) -> Result<Answer> {
    let (Boards { boards, source }, mut printer, watch) = args.open()?;
    if args.format == BoardFormat::Svg {
        require_room_on_sheet(boards.len())?;
    }
    let (mut counter, mut solved) = (args.counter(&watch), 0);
    for board in &boards {
        explain_attack(board, args.quiet);
        let solution = counter.solve(board)?;
        watch.make_way();
        match solution {
            Some(columns) => {
                printer.print(board, &columns)?;
                solved += 1;
            }
            None if boards.len() > 1 => printer.print_none(),
            None => {}
        }
    }
    if solved > 0 {
        printer.finish();
    }
    let outcome = match (solved, boards.len()) {
        (0, 1) => "no solution".into(),
        (1, 1) => "solved".into(),
        (_, all) => format!("{solved} of {all} boards solved"),
    };
    watch.summarise(&outcome, &source);
    Ok(Answer::done_if(solved == boards.len()))
}
