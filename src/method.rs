//! The ways to count, and the plan of each.

use std::fmt;

use crate::colour::ColourPlan;
use crate::engine::Plan;
use crate::rows::RowsPlan;
use crate::search::WidePlan;
use crate::simd::Isa;
use crate::teaching::{ArrayPlan, PermutationsPlan};
use crate::{Board, Error, Kernel, MAX_COUNT_SIZE, Result, Square};

/// Below this size the colour split spends longer on its tables than the row search takes.
const COLOUR_WINS_FROM: usize = 14;

/// How solutions are counted. Every method gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest that applies.
    #[default]
    Auto,
    /// The bitmask search, row by row. It counts any board.
    Rows,
    /// The colour split: far faster, for the empty, flat board only.
    Colour,
    /// The classic backtracker, which checks each earlier queen. For learners.
    Array,
    /// Every permutation of the columns, checked for diagonals. For learners.
    Permutations,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Rows => "rows",
            Method::Colour => "colour",
            Method::Array => "array",
            Method::Permutations => "permutations",
        })
    }
}

impl Method {
    /// This method, or the one that `Auto` stands for on this board.
    pub(crate) fn on(self, board: &Board) -> Method {
        match self {
            Method::Auto if board.is_plain() && board.size() >= COLOUR_WINS_FROM => Method::Colour,
            Method::Auto => Method::Rows,
            chosen => chosen,
        }
    }

    /// Whether the method counts this board with a vector kernel.
    pub(crate) fn has_vectors(self, board: &Board) -> bool {
        let fits = board.size() <= MAX_COUNT_SIZE;
        fits && matches!(self.on(board), Method::Rows | Method::Colour)
            && !(self == Method::Auto && is_crowded(board))
    }

    /// The fastest plan whose total is 0 only if the board has no solution.
    pub(crate) fn plan_until_first(board: &Board, kernel: Kernel) -> Result<Box<dyn Plan>> {
        match Method::Auto.has_vectors(board) {
            true => Method::Auto.plan(board, Isa::select(kernel)?),
            false => Ok(Box::new(WidePlan::new(board)?.until_first())),
        }
    }

    pub(crate) fn plan(self, board: &Board, isa: Isa) -> Result<Box<dyn Plan>> {
        let n = board.size();
        if board.is_empty() {
            countable(n)?;
        }
        Ok(match self.on(board) {
            Method::Colour if !board.is_torus() && n <= 32 => Box::new(ColourPlan::new(board, isa)),
            Method::Colour => {
                return Err(Error::Invalid(
                    "the colour method counts only the empty, flat board; use the rows method"
                        .into(),
                ));
            }
            Method::Array => Box::new(ArrayPlan::new(board)?),
            Method::Permutations => Box::new(PermutationsPlan::new(board)?),
            Method::Auto | Method::Rows if self.has_vectors(board) => {
                Box::new(RowsPlan::solutions(board, isa))
            }
            Method::Auto | Method::Rows => Box::new(WidePlan::new(board)?),
        })
    }
}

/// Whether many rows are open, with few free squares each. Going row by row then meets dead ends so
/// late that taking the tightest line first wins, though its steps are far slower.
fn is_crowded(board: &Board) -> bool {
    let rows = board.open_rows();
    let squares =
        rows.iter().flat_map(|&row| (0..board.size()).map(move |column| Square { row, column }));
    rows.len() >= 20 && squares.filter(|&square| board.is_free(square)).count() <= 9 * rows.len()
}

/// The empty board of size `n`, if it may be counted.
pub(crate) fn countable(n: usize) -> Result<Board> {
    if n > MAX_COUNT_SIZE {
        return Err(Error::Limit(format!(
            "an empty board of size {n} is too large to count; N may be 0 to {MAX_COUNT_SIZE}"
        )));
    }
    Board::new(n)
}
