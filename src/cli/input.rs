//! The boards that the options describe.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Board, Error, Fault, Hint, Reader, Reading, Remedy, Result, Square};

use super::human::plural;
use super::refuse;
use super::session::Quiet;

#[derive(clap::Args)]
pub struct BoardOptions {
    /// Read boards from a file (- for standard input): grids, lists, FEN, instance files and more
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Queens that must stay: chess names (b4,d5; rank 1 at the bottom) or row:column (5:2,4:4)
    #[arg(long, value_name = "SQUARES")]
    queens: Vec<String>,
    /// Squares that take no queen, named the same way
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<String>,
    /// Let the diagonals wrap around the edges
    #[arg(long)]
    pub torus: bool,
    /// The number of the first column and row, in lists that are read or printed
    #[arg(long, value_name = "0|1", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    pub from: u8,
}

impl BoardOptions {
    pub fn reader(&self) -> Reader {
        Reader::new().first_number(self.from)
    }

    /// One board or more, of size `n` if that is given.
    pub fn boards(&self, n: Option<usize>, quiet: Quiet) -> Result<Boards> {
        let Boards { boards, source } = match (&self.board, n) {
            (Some(path), _) => Boards::read(path, self.reader().size(n), quiet)?,
            (None, Some(n)) => Boards { boards: vec![Board::new(n)?], source: String::new() },
            (None, None) => return refuse("give the size N, such as 8, or --board FILE"),
        };
        let dressed = boards.into_iter().map(|board| {
            let (queens, blocked) = self.squares(board.size())?;
            board.with_torus(self.torus).with_queens(queens)?.with_blocked(blocked)
        });
        Ok(Boards { boards: dressed.collect::<Result<_>>()?, source })
    }

    /// The squares of `--queens` and of `--blocked`.
    pub fn squares(&self, n: usize) -> Result<(Vec<Square>, Vec<Square>)> {
        let parse = |lists: &[String]| {
            let names = lists.iter().flat_map(|list| list.split([',', ';', ' ', '\t', '\n']));
            names
                .filter(|name| !name.is_empty())
                .map(|name| Square::parse(name, n))
                .collect::<Result<Vec<_>>>()
        };
        Ok((parse(&self.queens)?, parse(&self.blocked)?))
    }
}

pub struct Boards {
    pub boards: Vec<Board>,
    /// What was read, as the end of a summary line. Empty if no file was.
    pub source: String,
}

impl Boards {
    pub fn read(path: &Path, reader: Reader, quiet: Quiet) -> Result<Boards> {
        let reading = reader.read(&read_file(path, Board::MAX_TEXT_BYTES)?);
        let reading =
            reading.or_else(|error| refuse(format!("{}: {}", name(path), with_flag(&error))))?;
        Ok(Boards::of(reading, quiet))
    }

    pub fn of_words(words: &[String], reader: Reader, quiet: Quiet) -> Result<Boards> {
        let reading = reader.read(words.join(" ").as_bytes());
        let reading =
            reading.or_else(|error| refuse(with_flag(&error).trim_start_matches("line 1: ")))?;
        Ok(Boards::of(reading, quiet))
    }

    fn of(Reading { boards, forms, skipped_lines, hints }: Reading, quiet: Quiet) -> Boards {
        for hint in hints {
            let flag = if hint == Hint::FromZero { "; if so, add --from 0" } else { "" };
            quiet.say(format_args!("hint: {hint}{flag}"));
        }
        let sizes = || boards.iter().map(Board::size);
        let size = match (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0)) {
            (least, most) if least == most => format!("size {least}"),
            (least, most) => format!("sizes {least} to {most}"),
        };
        let source = format!(
            "; read {} of {size} as {}, {} skipped",
            plural(boards.len(), "board"),
            forms.join(" and "),
            plural(skipped_lines, "line")
        );
        Boards { boards, source }
    }
}

fn with_flag(error: &Error) -> String {
    match error.remedy() {
        Some(Remedy::GiveSize) if error.to_string().contains("from 0") => {
            format!("{error} beside --board, or add --from 0")
        }
        Some(Remedy::GiveSize) => format!("{error} beside --board"),
        Some(Remedy::NumberFromZero) => format!("{error}, with --from 0"),
        None => error.to_string(),
    }
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// A file, or standard input for `-`, of at most `most` bytes.
pub fn read_file(path: &Path, most: usize) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), most as u64 + 1);
    let is_too_long = path.metadata().is_ok_and(|metadata| metadata.len() >= limit);
    let read = match () {
        () if path == "-" => io::stdin().take(limit).read_to_end(&mut bytes),
        () if is_too_long => Ok(usize::MAX),
        () => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    match read {
        Ok(len) if len <= most => Ok(bytes),
        Ok(_) => Err(Error::Limit(format!(
            "{} is larger than {} MiB, the most that is read",
            name(path),
            most >> 20
        ))),
        Err(error) => refuse(format!("cannot read {}: {error}", name(path))),
    }
}

/// Given queens that attack each other are no error, but they explain why nothing is found.
pub fn explain_attack(board: &Board, quiet: Quiet) {
    if !board.queens().is_empty()
        && let [attack @ Fault::Attack(..)] = board.faults(1)[..]
    {
        quiet.say(format_args!("the given queens leave no solution: {attack}"));
    }
}

/// For the commands that read checkpoints.
pub fn with_size_flag(error: Error) -> Error {
    match error.remedy() {
        Some(Remedy::GiveSize) => Error::Invalid(format!("{error} with --size")),
        _ => error,
    }
}
