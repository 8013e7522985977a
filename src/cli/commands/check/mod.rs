//! `queens check`.

mod grading;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use queens::{Board, Reader, Result, Sheet};
use serde::Serialize;

use grading::{Grade, Tally};

use crate::cli::options::boards::{BoardOptions, Boards};
use crate::cli::options::{Hardware, Quiet, values};
use crate::cli::output::files::input_name;
use crate::cli::output::human::grouped;
use crate::cli::output::results::{Format, Results};
use crate::cli::output::solutions::require_room_on_sheet;
use crate::cli::output::streams::{print, print_line};
use crate::cli::process::{Exit, refuse};
use crate::cli::session::Session;

const MOST_FAULTS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum CheckFormat {
    Text,
    Json,
    Csv,
    /// A picture, with the queens that attack each other joined in red
    Svg,
}

#[derive(clap::Args)]
pub struct Args {
    /// The column of each row's queen (2 4 1 3), the squares (b4 d3 a2 c1), or a file of boards (-
    /// is standard input). N may stand before squares or a file
    #[arg(value_name = "QUEEN", allow_negative_numbers = true)]
    placement: Vec<String>,
    /// Exit 0 only if the boards are every solution, each exactly once
    #[arg(long)]
    all: bool,
    /// The file that sets the problem, such as an instance of CSPLib: its size, its given queens and its
    /// blocked squares are conditions to meet
    #[arg(long, value_name = "FILE")]
    instance: Option<PathBuf>,
    #[command(flatten)]
    board: BoardOptions,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: CheckFormat,
    #[command(flatten)]
    quiet: Quiet,
}

#[derive(Serialize)]
struct Verdict {
    board: usize,
    solution: bool,
    /// The first few of them.
    faults: Vec<String>,
    fault_count: u64,
    /// The first board with the same queens, if this is a solution and that is an earlier one.
    repeats: Option<usize>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let instance = args.instance()?;
    let (size, read) = args.placements(instance.as_ref())?;
    let Boards { boards, source, first_number, flaws, totals } = read;
    // `--queens` and `--blocked` are conditions to meet. One that is off a board is refused at once.
    let mut conditions = HashMap::new();
    for n in boards.iter().map(Board::size).chain(size) {
        if let Entry::Vacant(of_size) = conditions.entry(n) {
            of_size.insert(args.board.apply_to(instance.clone().unwrap_or(Board::new(n)?))?);
        }
    }
    let puzzle = args.all.then(|| grading::puzzle(&boards, &conditions)).transpose()?;
    let mut results = match args.format {
        CheckFormat::Text => Some(Results::buffered(Format::Text)),
        CheckFormat::Json => Some(Results::buffered(Format::Json)),
        CheckFormat::Csv => Some(Results::buffered(Format::Csv)),
        CheckFormat::Svg => draw(&boards, first_number).map(|()| None)?,
    };
    let mut flaws = flaws.into_iter().peekable();
    let mut tally = Tally::default();
    for (index, board) in boards.iter().enumerate() {
        let flaw = flaws.next_if(|(of_board, _)| *of_board == index).map(|(_, flaw)| flaw);
        let mut verdict = judge(index + 1, board, flaw, &conditions[&board.size()], first_number);
        verdict.repeats = tally.add(verdict.solution.then_some(board.queens()));
        let is_told = !args.all || !verdict.solution;
        if let Some(results) = &mut results {
            let text =
                if is_told { verdict.text(args.all || boards.len() > 1) } else { String::new() };
            results.print(text, &verdict);
        }
    }
    drop(results);
    let session = Session::new(Hardware::default(), args.quiet);
    let solutions = boards.len() - tally.illegal;
    let summary = match (solutions, boards.len()) {
        (0, 0) => "no solution is shown".into(),
        (0, 1) => "not a solution".into(),
        (1, 1) => "a solution".into(),
        (_, all) => {
            format!("{solutions} of {all} boards are solutions, {} distinct", tally.distinct())
        }
    };
    let Some(puzzle) = puzzle else {
        session.say_verdict(tally.illegal == 0, format_args!("{summary}{source}"));
        return Ok(Exit::done_if(tally.illegal == 0));
    };
    session.say(format_args!("{summary}{source}"));
    let grade = Grade::of(&puzzle, &tally, &totals, first_number, &session)?;
    match args.format {
        CheckFormat::Text => print_line(grade.text(std::io::stdout().is_terminal())),
        CheckFormat::Json => Results::new(Format::Json).print("", &grade),
        // A table or a picture has no place for it.
        CheckFormat::Csv | CheckFormat::Svg => session.warn(grade.text(false)),
    }
    Ok(Exit::done_if(grade.passed))
}

impl Args {
    fn instance(&self) -> Result<Option<Board>> {
        let Some(path) = &self.instance else { return Ok(None) };
        let boards_are_piped =
            self.board.board.as_ref() == Some(path) || self.placement.contains(&"-".into());
        if path == "-" && boards_are_piped {
            return refuse("standard input can hold the instance or the boards, but not both");
        }
        match <[Board; 1]>::try_from(
            Boards::read(path, Reader::new().torus(self.board.torus))?.boards,
        ) {
            Ok([board]) => Ok(Some(board)),
            Err(boards) => refuse(format!(
                "{} has {} boards, and an instance is one",
                input_name(path),
                boards.len()
            )),
        }
    }

    /// Returns N, if the user or the instance gave it, and the boards.
    fn placements(&self, instance: Option<&Board>) -> Result<(Option<usize>, Boards)> {
        let is_number = |word: &str| {
            word.chars().all(|c| c.is_ascii_digit() || "-, ".contains(c)) && word != "-"
        };
        let (size, words) = match &self.placement[..] {
            [n] if self.board.board.is_some() => (Some(n), &[][..]),
            [n, rest @ ..]
                if n.parse::<usize>().is_ok() && rest.first().is_some_and(|it| !is_number(it)) =>
            {
                (Some(n), rest)
            }
            words => (None, words),
        };
        let size = size.map(|n| {
            values::board_size(n).or_else(|cause| refuse(format!("N is not valid: {cause}")))
        });
        let size = match (size.transpose()?, instance.map(Board::size)) {
            (Some(n), Some(its_size)) if n != its_size => {
                return refuse(format!("the instance has the size {its_size}, but N is {n}"));
            }
            (n, its_size) => n.or(its_size),
        };
        let is_torus = self.board.torus || instance.is_some_and(Board::is_torus);
        let reader = self.board.reader(size).torus(is_torus).placements();
        // A solver that prints no board is right about a problem without solutions.
        let read = |path: &Path| {
            Boards::read(path, if self.all { reader.allow_no_board() } else { reader })
        };
        let typed = || Boards::typed(&words.join(" "), reader);
        let is_file = |word: &String| word == "-" || Path::new(word).exists();
        let boards = match (&self.board.board, words) {
            (Some(path), []) => read(path),
            (Some(_), _) => refuse("give a placement or --board, not both"),
            (None, []) => refuse("give a placement, such as `queens check 2 4 1 3`, or a file"),
            (None, [word]) if is_file(word) => match typed() {
                Ok(_) => refuse(format!(
                    "{word} is a placement and the name of a file; write ./{word} for the file"
                )),
                Err(_) => read(word.as_ref()),
            },
            (None, [word]) => typed()
                .or_else(|cause| refuse(format!("there is no file {word}, and as a placement: {cause}"))),
            (None, _) => typed().or_else(|error| match words.iter().any(|it| is_file(it) || has_extension(it)) {
                true => refuse(
                    "check takes one file, with any N before it; join several with cat, and name \
                     the file of a problem with --instance",
                ),
                false => Err(error),
            }),
        };
        Ok((size, boards?))
    }
}

fn has_extension(word: &str) -> bool {
    let extension = Path::new(word).extension().and_then(|it| it.to_str());
    extension.is_some_and(|it| it.len() > 1 && it.chars().all(|c| c.is_ascii_lowercase()))
}

fn draw(boards: &[Board], first_number: usize) -> Result<()> {
    require_room_on_sheet(boards.len())?;
    let mut sheet = Sheet::new(first_number);
    for board in boards.iter() {
        sheet.add_placement(board)?;
    }
    print(sheet);
    Ok(())
}

/// The placement must have the queens of `conditions`, and none on its blocked squares. `flaw` says
/// why it does not fit its size, if it does not.
fn judge(
    number: usize,
    board: &Board,
    flaw: Option<String>,
    conditions: &Board,
    first_number: usize,
) -> Verdict {
    let mut faults: Vec<String> =
        board.faults(MOST_FAULTS).iter().map(|it| it.numbered_from(first_number)).collect();
    let unlisted = if faults.len() < MOST_FAULTS {
        0
    } else {
        board.fault_count() as u64 - MOST_FAULTS as u64
    };
    faults.extend(board.faults_against(conditions).map(|it| it.numbered_from(first_number)));
    if let Some(flaw) = flaw {
        faults.insert(0, flaw);
    }
    let fault_count = faults.len() as u64 + unlisted;
    faults.truncate(MOST_FAULTS);
    Verdict { board: number, solution: faults.is_empty(), faults, fault_count, repeats: None }
}

impl Verdict {
    fn text(&self, is_numbered: bool) -> String {
        let more = match self.fault_count > self.faults.len() as u64 {
            true => format!(
                " (the first {} of {} faults)",
                self.faults.len(),
                grouped(self.fault_count.into())
            ),
            false => String::new(),
        };
        match is_numbered {
            false => self.faults.join("\n") + &more,
            _ if self.solution => format!("board {}: a solution", self.board),
            _ => format!("board {}: {}{more}", self.board, self.faults.join("; ")),
        }
    }
}
