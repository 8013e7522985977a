//! The options that describe boards.

use std::path::{Path, PathBuf};

use queens::{Board, Error, Fault, Form, Reader, Reading, Remedy, Result, Square, Total};

use super::{Quiet, in_terms_of_options, values};
use crate::cli::output::files::{input_name, read_bytes};
use crate::cli::output::human::plural;
use crate::cli::process::refuse;

#[derive(clap::Args)]
pub struct BoardOptions {
    /// Read boards from a file (- for standard input): grids, lists, FEN, instance files and more
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Guess nothing: every line that is no comment must be of this form. With N, columns and squares
    /// are taken as they come, whatever the layout
    #[arg(long, value_enum)]
    form: Option<Form>,
    /// The signs of a queen and of a free square in the file's grids, such as XO
    #[arg(long, value_name = "QF", value_parser = values::signs, allow_hyphen_values = true)]
    signs: Option<[char; 2]>,
    /// Queens that must stay: chess names (b4,d5; rank 1 at the bottom) or row:column (5:2,4:4)
    #[arg(long, value_name = "SQUARES")]
    queens: Vec<String>,
    /// Squares that take no queen, named the same way; `diagonals` is both main diagonals
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<String>,
    /// Let the diagonals wrap around the edges
    #[arg(long)]
    pub torus: bool,
    /// The number of the first column and row, in what is read or printed [default: 1]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    from: Option<u8>,
}

impl BoardOptions {
    pub fn first_number(&self) -> usize {
        self.from.unwrap_or(1).into()
    }

    pub fn reader(&self, size: Option<usize>) -> Reader {
        let mut reader = Reader::new().size(size).torus(self.torus);
        if let Some(first) = self.from {
            reader = reader.first_number(first);
        }
        if let Some(form) = self.form {
            reader = reader.form(form);
        }
        if let Some([queen, free]) = self.signs {
            reader = reader.signs(queen, free);
        }
        reader
    }

    /// Returns one board or more, of size `n` if that is given.
    pub fn boards(&self, n: Option<usize>) -> Result<Boards> {
        let read = match (&self.board, n) {
            (Some(path), _) => Boards::read(path, self.reader(n))?,
            (None, _) if self.form.is_some() || self.signs.is_some() => {
                return refuse("--form and --signs apply to the file of --board");
            }
            (None, Some(n)) => Boards::of(vec![Board::new(n)?]),
            (None, None) => return refuse("give the size N, such as 8, or --board FILE"),
        };
        let boards = read.boards.into_iter().map(|board| self.apply_to(board));
        Ok(Boards { boards: boards.collect::<Result<_>>()?, ..read })
    }

    /// Adds `--queens`, `--blocked` and `--torus` to a board.
    pub fn apply_to(&self, board: Board) -> Result<Board> {
        let n = board.size();
        let is_torus = board.is_torus() || self.torus;
        board
            .with_torus(is_torus)
            .with_queens(squares(&self.queens, n)?)?
            .with_blocked(squares(&self.blocked, n)?)
    }

    /// Given queens that attack each other are no error, but they explain why nothing is found.
    pub fn explain_attack(&self, board: &Board, quiet: Quiet) {
        if !board.queens().is_empty()
            && let [attack @ Fault::Attack(..)] = board.faults(1)[..]
        {
            let attack = attack.numbered_from(self.first_number());
            quiet.say(format_args!("the given queens leave no solution: {attack}"));
        }
    }
}

fn squares(lists: &[String], n: usize) -> Result<Vec<Square>> {
    let mut squares = Vec::new();
    for name in lists.iter().flat_map(|list| list.split([',', ';', ' ', '\t', '\n'])) {
        match name {
            "" => {}
            "diagonals" => squares.extend(Square::main_diagonals(n)),
            _ => squares.push(Square::parse(name, n)?),
        }
    }
    Ok(squares)
}

pub struct Boards {
    pub boards: Vec<Board>,
    /// What was read, as the end of a summary line. It is empty if no file was read.
    pub source: String,
    /// The number that the file gives the first column.
    pub first_number: usize,
    /// As in [`Reading`].
    pub flaws: Vec<(usize, String)>,
    pub totals: Vec<Total>,
}

impl Boards {
    /// Boards that come from no file.
    pub fn of(boards: Vec<Board>) -> Boards {
        Boards {
            boards,
            source: String::new(),
            first_number: 1,
            flaws: Vec::new(),
            totals: Vec::new(),
        }
    }

    pub fn read(path: &Path, reader: Reader) -> Result<Boards> {
        let explain = |error: Error| {
            let message = in_terms_of_options(&error, "before the file");
            refuse(format!("{}: {message}", input_name(path)))
        };
        reader.read(&read_bytes(path, Reader::MAX_BYTES)?).map(Boards::of_reading).or_else(explain)
    }

    /// Boards that were typed on the command line, where nothing needs to be cut out.
    pub fn typed(text: &str, reader: Reader) -> Result<Boards> {
        let explain = |mut error: Error| {
            if let Error::Unclear { remedies, .. } = &mut error {
                remedies.retain(|it| !matches!(it, Remedy::Comment | Remedy::CutOut));
            }
            refuse(in_terms_of_options(&error, "before the placement").replace("line 1: ", ""))
        };
        reader.read(text.as_bytes()).map(Boards::of_reading).or_else(explain)
    }

    fn of_reading(reading: Reading) -> Boards {
        let Reading { boards, flaws, totals, forms, skipped_lines, first_number, .. } = reading;
        let sizes = || boards.iter().map(Board::size);
        let size = match (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0)) {
            (least, most) if least == most => format!("size {least}"),
            (least, most) => format!("sizes {least} to {most}"),
        };
        let forms: Vec<String> = forms.iter().map(Form::to_string).collect();
        let numbering = if first_number == 0 { ", numbered from 0" } else { "" };
        let read = match boards.len() {
            0 => "no board".into(),
            len => {
                format!("{} of {size} as {}{numbering}", plural(len, "board"), forms.join(" and "))
            }
        };
        let source = format!("; read {read}, {} skipped", plural(skipped_lines, "line"));
        Boards { boards, source, first_number: first_number.into(), flaws, totals }
    }
}
