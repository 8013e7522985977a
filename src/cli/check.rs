//! `queens check`.

use queens::{Board, Result};

use super::input::{BoardOptions, read_boards};
use super::output::Results;
use super::session::Report;
use super::{Answer, refuse, values};

const MOST_FAULTS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The column of each row's queen, from 1; - reads them from standard input. With --board: N
    #[arg(value_name = "COLUMN", allow_negative_numbers = true)]
    placement: Vec<String>,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Answer> {
    let boards = args.placements()?;
    let (mut results, mut solutions) = (Results::new(args.report.format), 0);
    let (count, mut judged) = (boards.len(), Vec::new());
    for board in boards {
        judged.push(faults(board, &args.board)?);
    }
    for (number, faults) in (1..).zip(judged) {
        let text = match count {
            1 => faults.join("\n"),
            _ if faults.is_empty() => format!("board {number}: a solution"),
            _ => format!("board {number}: {}", faults.join("; ")),
        };
        solutions += usize::from(faults.is_empty());
        results.print(
            text,
            &vec![
                ("board", number.into()),
                ("solution", faults.is_empty().into()),
                ("faults", faults.into()),
            ],
        );
    }
    args.report.quiet.say(match (solutions, count) {
        (0, 1) => "not a solution".into(),
        (1, 1) => "a solution".into(),
        _ => format!("{solutions} of {count} boards are solutions"),
    });
    Ok(Answer::done_if(solutions == count))
}

impl Args {
    fn placements(&self) -> Result<Vec<Board>> {
        match (&self.board.board, &self.placement[..]) {
            (None, []) => {
                refuse("give a placement, such as `queens check 2 4 1 3`, or - or --board FILE")
            }
            (None, [dash]) if dash == "-" => read_boards("-".as_ref(), Board::parse_placements),
            (None, words) => Board::parse_placements(words.join(" ").as_bytes())
                .or_else(|error| refuse(error.to_string().trim_start_matches("line 1: "))),
            (Some(path), []) => read_boards(path, |bytes| Board::parse(bytes, None)),
            (Some(path), [n]) => {
                let n = values::board_size(n)
                    .or_else(|cause| refuse(format!("N is not valid: {cause}")))?;
                read_boards(path, |bytes| Board::parse(bytes, Some(n)))
            }
            (Some(_), _) => refuse("give a placement or --board, not both"),
        }
    }
}

/// `--queens` and `--blocked` are conditions that the placement must meet.
fn faults(board: Board, options: &BoardOptions) -> Result<Vec<String>> {
    let board = board.with_torus(options.torus);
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
