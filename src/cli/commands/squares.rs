//! `queens squares`.

use std::time::Instant;

use queens::{Board, Checkpoint, Problem, Result, SquareCounts};
use serde::Serialize;

use crate::cli::counted::{Answer, AnswerFields, arguments};
use crate::cli::job::AutosaveOption;
use crate::cli::options::boards::{BoardOptions, Boards};
use crate::cli::options::{Hardware, Quiet, values};
use crate::cli::output::human::time;
use crate::cli::output::results::{Format, Results, Text};
use crate::cli::output::streams::{CLOSED, print, print_line};
use crate::cli::process::{Exit, refuse};
use crate::cli::session::Session;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TableFormat {
    /// N lines of N numbers
    Text,
    /// The same with commas
    Csv,
    /// An object whose `squares` has the rows
    Json,
    /// A heat map
    Svg,
}

#[derive(clap::Args)]
pub struct Args {
    /// The size of the board
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    board: BoardOptions,
    /// The form of the table
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    #[command(flatten)]
    autosave: AutosaveOption,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    quiet: Quiet,
}

#[derive(Serialize)]
struct Fields {
    n: usize,
    squares: Vec<Vec<Text<u128>>>,
    count: Text<u128>,
    seconds: f64,
    #[serde(flatten)]
    answer: AnswerFields,
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(args.hardware, args.quiet);
    let Boards { boards, source, .. } = args.board.boards(args.n)?;
    if args.format == TableFormat::Svg && boards.len() > 1 {
        return refuse(format!("a heat map shows one board, and there are {}", boards.len()));
    }
    let problems = boards.iter().map(|board| arguments(&Problem::Solutions(board.clone())));
    let job = format!("squares: {}", problems.collect::<Vec<_>>().join("; "));
    args.autosave.run_job(&job, &session, |checkpoint| {
        let mut are_all_right = true;
        for (index, board) in boards.iter().enumerate().take_while(|_| !CLOSED.is_cancelled()) {
            if index > 0 && args.format != TableFormat::Json {
                print_line("");
            }
            are_all_right &= args.count(board, &source, checkpoint, &session)?;
        }
        Ok(Exit::done_if(are_all_right))
    })
}

impl Args {
    /// Returns false if the total is not the published one.
    fn count(
        &self,
        board: &Board,
        source: &str,
        checkpoint: &Checkpoint,
        session: &Session,
    ) -> Result<bool> {
        self.board.explain_attack(board, self.quiet);
        let start = Instant::now();
        let counts = session.counter().squares(board, checkpoint.clone())?;
        let problem = Problem::Solutions(board.clone());
        let answer = Answer { problem, value: Some(counts.total), classes: None };
        let seconds = start.elapsed().as_secs_f64();
        self.print(&counts, &answer, seconds);
        let summary = format!(
            "every row and column adds up to the same total; {}; {}{source}",
            answer.describe(),
            time(seconds)
        );
        match answer.matches() {
            Some(false) => session.warn(format_args!("error: {summary}")),
            _ => session.say(summary),
        }
        Ok(answer.matches() != Some(false))
    }

    fn print(&self, counts: &SquareCounts, answer: &Answer, seconds: f64) {
        let table = |separator: &str| {
            let line =
                |row: &Vec<u128>| Vec::from_iter(row.iter().map(u128::to_string)).join(separator);
            counts.rows.iter().map(|row| line(row) + "\n").collect::<String>()
        };
        match self.format {
            TableFormat::Text => print(table(" ")),
            TableFormat::Csv => print(table(",")),
            TableFormat::Svg => print(counts.heat_map(self.board.first_number())),
            TableFormat::Json => {
                let as_text = |row: &Vec<u128>| row.iter().copied().map(Text).collect();
                let fields = Fields {
                    n: counts.rows.len(),
                    squares: counts.rows.iter().map(as_text).collect(),
                    count: Text(counts.total),
                    seconds,
                    answer: answer.fields(),
                };
                Results::new(Format::Json).print("", &fields);
            }
        }
    }
}
