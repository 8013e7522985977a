//! `queens list` and `queens solve`.

use std::cell::Cell;
use std::io::IsTerminal;
use std::time::Instant;

use queens::{Board, Counter, Result, Solutions, Turn, is_first_of_class};

use crate::cli::options::boards::{BoardOptions, Boards};
use crate::cli::options::problems::require_plain;
use crate::cli::options::{Hardware, Quiet, ThreadsOption, values};
use crate::cli::output::human::{plural, time};
use crate::cli::output::solutions::{BoardFormat, Printer, SHEET_BOARDS, require_room_on_sheet};
use crate::cli::output::streams::CLOSED;
use crate::cli::process::Exit;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct SolveArgs {
    /// The size of the board
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    pub board: BoardOptions,
    /// The form of a solution
    #[arg(long, value_enum, default_value = "columns")]
    pub format: BoardFormat,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    threads: ThreadsOption,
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
    /// Only the solutions that a turn leaves unchanged; N may be up to 128
    #[arg(long, value_enum, value_name = "TURN")]
    symmetry: Option<Turn>,
}

/// Shows the progress of a search between the solutions that it prints.
pub struct SearchProgress {
    pub session: Session,
    shares_terminal: bool,
    has_printed: Cell<bool>,
    start: Instant,
}

impl SearchProgress {
    pub fn counter(&self) -> Counter<'_> {
        self.session.plain_counter().on_progress(|progress| {
            // While solutions scroll by, they show life well enough.
            if !self.has_printed.take() {
                self.session.show(progress);
            }
        })
    }

    pub fn make_way_for_solution(&self) {
        if self.shares_terminal {
            self.session.clear_progress();
            self.has_printed.set(true);
        }
    }

    pub fn summarise(&self, outcome: &str, source: &str) {
        self.session
            .say(format_args!("{outcome}; {}{source}", time(self.start.elapsed().as_secs_f64())));
    }
}

impl SolveArgs {
    pub fn open(&self) -> Result<(Boards, Printer, SearchProgress)> {
        let boards = self.board.boards(self.n)?;
        let printer = Printer::new(self.format, self.board.first_number(), &boards.boards)?;
        let search = SearchProgress {
            session: Session::new(
                Hardware { threads: self.threads, ..Hardware::default() },
                self.quiet,
            ),
            shares_terminal: std::io::stdout().is_terminal(),
            has_printed: Cell::new(false),
            start: Instant::now(),
        };
        Ok((boards, printer, search))
    }
}

/// Some solutions as text.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    /// Where each solution ends in the text.
    ends: Vec<usize>,
    /// Whether no later solution is wanted.
    is_last: bool,
}

impl ListArgs {
    fn is_wanted(&self, columns: &[usize]) -> bool {
        !self.unique || is_first_of_class(columns)
    }

    /// The first of a class has its top queen in the left half.
    fn is_past_all_wanted(&self, columns: &[usize]) -> bool {
        self.unique && columns.first().is_some_and(|&top| 2 * top >= columns.len())
    }

    /// Prints the solutions of a board, and returns their number.
    fn print(
        &self,
        board: &Board,
        counter: &mut Counter,
        printer: &mut Printer,
        search: &SearchProgress,
    ) -> Result<usize> {
        let writer = printer.writer;
        let add = |batch: &mut Batch, columns: &[usize]| {
            batch.is_last = self.is_past_all_wanted(columns);
            if self.is_wanted(columns) {
                writer.write(&mut batch.text, board, columns);
                batch.ends.push(batch.text.len());
            }
        };
        let limit = self.limit.unwrap_or(usize::MAX);
        let mut printed = 0;
        counter.list(self.solutions(board)?, add, |Batch { text, mut ends, is_last }| {
            ends.truncate(limit - printed);
            if let Some(&end) = ends.last() {
                search.make_way_for_solution();
                printer.print_written(&text[..end], ends.len());
                printed += ends.len();
            }
            Ok(printed < limit && !is_last)
        })?;
        Ok(printed)
    }

    /// The same for a sheet of pictures, which is soon full.
    fn draw(
        &self,
        board: &Board,
        counter: &mut Counter,
        printer: &mut Printer,
        search: &SearchProgress,
    ) -> Result<usize> {
        let mut solutions = self.solutions(board)?;
        let mut drawn = 0;
        while Some(drawn) != self.limit
            && let Some(columns) = counter.next_solution(&mut solutions)?
            && !self.is_past_all_wanted(&columns)
        {
            if !self.is_wanted(&columns) {
                continue;
            }
            if printer.is_full() {
                search
                    .session
                    .say(format_args!("the sheet holds only the first {SHEET_BOARDS} solutions"));
                break;
            }
            printer.print(board, &columns)?;
            drawn += 1;
        }
        Ok(drawn)
    }

    fn solutions(&self, board: &Board) -> Result<Solutions> {
        self.symmetry.map_or_else(|| board.solutions(), |turn| turn.solutions(board.size()))
    }
}

pub fn list(args: &ListArgs) -> Result<Exit> {
    let (Boards { boards, source, .. }, mut printer, search) = args.common.open()?;
    if args.unique || args.symmetry.is_some() {
        for board in boards.iter() {
            require_plain(board, "--unique and --symmetry")?;
        }
    }
    let mut counter = search.counter().cancel_on(&CLOSED);
    let mut listed = 0;
    for (index, board) in boards.iter().enumerate() {
        args.common.board.explain_attack(board, search.session.quiet);
        if index > 0 {
            printer.part_lists();
        }
        listed += match args.common.format {
            _ if args.limit == Some(0) => args.solutions(board).map(|_| 0)?,
            BoardFormat::Svg => args.draw(board, &mut counter, &mut printer, &search)?,
            _ => args.print(board, &mut counter, &mut printer, &search)?,
        };
    }
    printer.finish();
    search.summarise(&format!("{} listed", plural(listed, "solution")), &source);
    Ok(Exit::Done)
}

pub fn solve(args: &SolveArgs) -> Result<Exit> {
    let (Boards { boards, source, .. }, mut printer, search) = args.open()?;
    if args.format == BoardFormat::Svg {
        require_room_on_sheet(boards.len())?;
    }
    let mut counter = search.counter();
    let mut solved = 0;
    for board in &boards {
        args.board.explain_attack(board, args.quiet);
        let solution = counter.solve(board)?;
        search.make_way_for_solution();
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
    search.summarise(&outcome, &source);
    Ok(Exit::done_if(solved == boards.len()))
}
