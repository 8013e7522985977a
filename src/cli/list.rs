//! `queens list` and `queens solve`.

use std::time::Instant;

use queens::{Board, Result, is_first_of_class};

use super::draw::{BoardFormat, Printer, SHEET_BOARDS};
use super::human::{plural, time};
use super::input::{BoardOptions, explain_attack};
use super::session::Quiet;
use super::{Answer, refuse, values};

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
    /// Taken so that a script can pass it to every command; the search has one thread.
    #[arg(short = 'j', long, value_parser = values::threads, hide = true)]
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

impl SolveArgs {
    fn open(&self) -> Result<(Vec<Board>, Printer)> {
        let boards = self.board.boards(self.n)?;
        let printer = Printer::new(self.format, &boards)?;
        Ok((boards, printer))
    }
}

pub fn list(ListArgs { common: args, limit, unique }: &ListArgs) -> Result<Answer> {
    let ((boards, mut printer), start) = (args.open()?, Instant::now());
    if *unique && boards.iter().any(|board| !board.is_empty() || board.is_torus()) {
        return refuse("--unique is defined only for the empty, flat board");
    }
    let mut listed = 0;
    for (index, board) in boards.iter().enumerate() {
        explain_attack(board, args.quiet);
        if index > 0 {
            printer.part_lists();
        }
        // The first of a class has its top queen in the left half.
        let solutions = board.solutions()?.take_while(|columns| {
            !unique || columns.first().is_none_or(|&top| 2 * top < board.size())
        });
        for columns in solutions
            .filter(|columns| !unique || is_first_of_class(columns))
            .take(limit.unwrap_or(usize::MAX))
        {
            if printer.is_full() {
                args.quiet
                    .say(format_args!("the sheet holds only the first {SHEET_BOARDS} solutions"));
                break;
            }
            printer.print(board, &columns);
            listed += 1;
        }
    }
    printer.finish();
    args.quiet.say(format_args!(
        "{} listed; {}",
        plural(listed, "solution"),
        time(start.elapsed().as_secs_f64())
    ));
    Ok(Answer::Done)
}

pub fn solve(args: &SolveArgs) -> Result<Answer> {
    let ((boards, mut printer), start) = (args.open()?, Instant::now());
    if args.format == BoardFormat::Svg && boards.len() > SHEET_BOARDS {
        return refuse(format!(
            "a sheet holds {SHEET_BOARDS} boards, and there are {}; choose another format",
            boards.len()
        ));
    }
    let mut solved = 0;
    for board in &boards {
        explain_attack(board, args.quiet);
        match board.solve()? {
            Some(columns) => {
                printer.print(board, &columns);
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
    args.quiet.say(format_args!("{outcome}; {}", time(start.elapsed().as_secs_f64())));
    Ok(Answer::done_if(solved == boards.len()))
}
