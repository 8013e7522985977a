//! The options that say what is counted.

use queens::{Board, Problem, Result, Turn};

use super::boards::{BoardOptions, Boards};
use super::values::{self, Sizes};
use crate::cli::process::refuse;

#[derive(clap::Args)]
pub struct ProblemOptions {
    /// The size of the board, or a range such as 4..12; an empty board may be up to 32 wide
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    /// Count classes under rotation and reflection (OEIS A002562)
    #[arg(long)]
    unique: bool,
    /// Count the nodes of the plain row-by-row search tree (OEIS A319283)
    #[arg(long)]
    nodes: bool,
    /// Count the solutions that a turn leaves unchanged; N may be up to 128
    #[arg(long, value_enum, value_name = "TURN")]
    symmetry: Option<Turn>,
    #[command(flatten)]
    pub board: BoardOptions,
}

impl ProblemOptions {
    pub fn is_range(&self) -> bool {
        matches!(self.sizes, Some(Sizes::Range(_)))
    }

    /// Returns the problems, and what was read as the end of a summary line.
    pub fn problems(&self) -> Result<(Vec<Problem>, String)> {
        let Boards { boards, source, .. } = boards_of_sizes(&self.board, self.sizes.as_ref())?;
        Ok((boards.into_iter().map(|board| self.problem(board)).collect::<Result<_>>()?, source))
    }

    fn problem(&self, board: Board) -> Result<Problem> {
        let problem = match (self.unique, self.nodes, self.symmetry) {
            (false, false, None) => return Ok(Problem::Solutions(board)),
            (true, false, None) => Problem::Classes(board.size()),
            (false, true, None) => Problem::Nodes(board.size()),
            (false, false, Some(turn)) => Problem::Symmetric(board.size(), turn),
            _ => {
                return refuse(
                    "--unique, --nodes and --symmetry each go with neither of the others",
                );
            }
        };
        require_plain(&board, "--unique, --nodes and --symmetry").map(|()| problem)
    }
}

pub fn require_plain(board: &Board, options: &str) -> Result<()> {
    match board.is_empty() && !board.is_torus() {
        true => Ok(()),
        false => refuse(format!("{options} are defined only for the empty, flat board")),
    }
}

/// The boards of one size, of each size in a range, or of a file.
pub fn boards_of_sizes(options: &BoardOptions, sizes: Option<&Sizes>) -> Result<Boards> {
    match sizes {
        None => options.boards(None),
        Some(Sizes::One(n)) => options.boards(Some(*n)),
        Some(Sizes::Range(_)) if options.board.is_some() => {
            refuse("a range of sizes does not go with --board, whose boards have their own")
        }
        Some(Sizes::Range(range)) => {
            let boards = range.clone().map(|n| Ok(options.boards(Some(n))?.boards.remove(0)));
            Ok(Boards::of(boards.collect::<Result<_>>()?))
        }
    }
}
