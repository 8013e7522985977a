//! `queens check`.

use super::input::{BoardOptions, Boards};
use super::output::{Format, Results, print};
use super::printer::require_room_on_sheet;
use super::session::Quiet;
use super::{Answer, refuse, values};
use crate::{Board, Result, Sheet};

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
    /// The column of each row's queen (2 4 1 3), or the squares (b4 d3 a2 c1); - reads standard
    /// input. With --board: N
    #[arg(value_name = "QUEEN", allow_negative_numbers = true)]
    placement: Vec<String>,
    #[command(flatten)]
    board: BoardOptions,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: CheckFormat,
    #[command(flatten)]
    quiet: Quiet,
}

pub fn run(args: &Args) -> Result<Answer> {
    let Boards { boards, source } = args.placements()?;
    let boards: Vec<Board> = boards.into_iter().map(|it| it.with_torus(args.board.torus)).collect();
    // A square that is off one of the boards is refused before any verdict.
    boards.iter().try_for_each(|board| args.board.squares(board.size()).map(drop))?;
    let mut results = match args.format {
        CheckFormat::Text => Some(Results::in_blocks(Format::Text)),
        CheckFormat::Json => Some(Results::in_blocks(Format::Json)),
        CheckFormat::Csv => Some(Results::in_blocks(Format::Csv)),
        CheckFormat::Svg => draw(&boards).map(|()| None)?,
    };
    let mut solutions = 0;
    for (number, board) in (1..).zip(&boards) {
        let faults = faults(board, &args.board)?;
        solutions += usize::from(faults.is_empty());
        let text = match boards.len() {
            1 => faults.join("\n"),
            _ if faults.is_empty() => format!("board {number}: a solution"),
            _ => format!("board {number}: {}", faults.join("; ")),
        };
        let fields = vec![
            ("board", number.into()),
            ("solution", faults.is_empty().into()),
            ("faults", faults.into()),
        ];
        results.iter_mut().for_each(|results| results.print(&text, &fields));
    }
    drop(results);
    args.quiet.say(match (solutions, boards.len()) {
        (0, 1) => format!("not a solution{source}"),
        (1, 1) => format!("a solution{source}"),
        (_, all) => format!("{solutions} of {all} boards are solutions{source}"),
    });
    Ok(Answer::done_if(solutions == boards.len()))
}

impl Args {
    fn placements(&self) -> Result<Boards> {
        let (reader, quiet) = (self.board.reader(), self.quiet);
        match (&self.board.board, &self.placement[..]) {
            (None, []) => {
                refuse("give a placement, such as `queens check 2 4 1 3`, or - or --board FILE")
            }
            (None, [dash]) if dash == "-" => {
                Boards::read(dash.as_ref(), reader.placements(), quiet)
            }
            (None, words) => Boards::of_words(words, reader.placements(), quiet),
            (Some(path), []) => Boards::read(path, reader.sized_by_squares(), quiet),
            (Some(path), [n]) => {
                let n = values::board_size(n)
                    .or_else(|cause| refuse(format!("N is not valid: {cause}")))?;
                Boards::read(path, reader.size(Some(n)), quiet)
            }
            (Some(_), _) => refuse("give a placement or --board, not both"),
        }
    }
}

fn draw(boards: &[Board]) -> Result<()> {
    require_room_on_sheet(boards.len())?;
    let mut sheet = Sheet::new();
    boards.iter().try_for_each(|board| sheet.add_placement(board))?;
    print(sheet);
    Ok(())
}

/// `--queens` and `--blocked` are conditions that the placement must meet.
fn faults(board: &Board, options: &BoardOptions) -> Result<Vec<String>> {
    let (given, blocked) = options.squares(board.size())?;
    let has_queen = |square: &_| board.queens().binary_search(square).is_ok();
    let attacks = board.faults(MOST_FAULTS).into_iter().map(|fault| fault.to_string());
    let absent = given
        .iter()
        .filter(|square| !has_queen(square))
        .map(|square| format!("the given queen on {square} is missing"));
    let misplaced = blocked
        .iter()
        .filter(|square| has_queen(square))
        .map(|square| format!("the queen on {square} stands on a blocked square"));
    Ok(attacks.chain(absent).chain(misplaced).take(MOST_FAULTS).collect())
}
