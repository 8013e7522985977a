//! The problems that the options describe, and the options that describe a problem.

use clap::ValueEnum;

use super::input::{BoardOptions, Boards};
use super::refuse;
use super::session::Quiet;
use super::values::{self, Sizes};
use crate::{Board, Problem, Result, Square, Turn};

#[derive(Clone, Copy, ValueEnum)]
enum Symmetry {
    /// By 180 degrees (OEIS A032522)
    HalfTurn,
    /// By 90 degrees (OEIS A033148)
    QuarterTurn,
}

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
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    board: BoardOptions,
}

pub struct Problems {
    pub problems: Vec<Problem>,
    pub is_range: bool,
    /// What was read, as the end of a summary line.
    pub source: String,
}

impl ProblemOptions {
    pub fn problems(&self, quiet: Quiet) -> Result<Problems> {
        let of_size = |n: Option<usize>| self.board.boards(n, quiet);
        let Boards { boards, source } = match &self.sizes {
            None => of_size(None)?,
            Some(Sizes::One(n)) => of_size(Some(*n))?,
            Some(Sizes::Range(_)) if self.board.board.is_some() => {
                return refuse(
                    "a range of sizes does not go with --board, whose boards have their own",
                );
            }
            Some(Sizes::Range(range)) => {
                let boards = range.clone().map(|n| Ok(of_size(Some(n))?.boards.remove(0)));
                Boards { boards: boards.collect::<Result<_>>()?, source: String::new() }
            }
        };
        let problems =
            boards.into_iter().map(|board| self.problem(board)).collect::<Result<_>>()?;
        Ok(Problems { problems, is_range: matches!(self.sizes, Some(Sizes::Range(_))), source })
    }

    fn problem(&self, board: Board) -> Result<Problem> {
        let n = board.size();
        let problem = match (self.unique, self.nodes, self.symmetry) {
            (false, false, None) => return Ok(Problem::Solutions(board)),
            (true, false, None) => Problem::Classes(n),
            (false, true, None) => Problem::Nodes(n),
            (false, false, Some(Symmetry::HalfTurn)) => Problem::Symmetric(n, Turn::Half),
            (false, false, Some(Symmetry::QuarterTurn)) => Problem::Symmetric(n, Turn::Quarter),
            _ => {
                return refuse(
                    "--unique, --nodes and --symmetry each go with neither of the others",
                );
            }
        };
        if !board.is_plain() {
            return refuse(
                "--unique, --nodes and --symmetry are defined only for the empty, flat board",
            );
        }
        Ok(problem)
    }
}

/// The arguments that give a problem. None needs quoting.
pub fn arguments(problem: &Problem) -> String {
    let kind = match problem {
        Problem::Solutions(board) if board.is_torus() => " --torus".into(),
        Problem::Solutions(_) => String::new(),
        Problem::Classes(_) | Problem::Nodes(_) => format!(" --{}", problem.kind()),
        Problem::Symmetric(..) => format!(" --symmetry {}", problem.kind()),
    };
    let lists = ["queens", "blocked"].into_iter().zip(problem.squares());
    let lists = lists.filter(|(_, squares)| !squares.is_empty());
    let lists = lists.map(|(name, squares)| format!(" --{name} {}", Square::list(squares)));
    format!("{}{kind}{}", problem.size(), lists.collect::<String>())
}

/// The beginning of a name for its checkpoints.
pub fn file_stem(problem: &Problem) -> String {
    match problem.is_plain() {
        true => format!("q{}", problem.size()),
        false => format!("q{}-{}", problem.size(), problem.kind()),
    }
}
