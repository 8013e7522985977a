//! Problems whose answer is worked out from several counts. Checkpoints and shards rely on the
//! terms and their order, so neither may ever change.

use crate::board::Board;
use crate::error::{Error, Result, add};
use crate::methods::Method;
use crate::problem::{Problem, Turn};

/// Each blocked square doubles the number of terms. With more, the blocked board itself is as quick.
const MOST_EXCLUDED: usize = 2;

/// The answer to a problem.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    pub(crate) value: u128,
    /// For a count of classes: how many have 8, 4, 2 and 1 solutions.
    pub(crate) classes: Option<[u128; 4]>,
}

#[derive(Clone, Copy)]
pub(super) enum Formula {
    /// The problem is its only term.
    Single,
    /// The empty board, less its solutions with a queen on a blocked square, by inclusion and
    /// exclusion. That pays for the colour split, since the empty board has all the symmetry and a
    /// given queen spares most of the work. Bit i of a term's number puts a queen on square i.
    Exclusion,
    /// The classes of the board of size `n`, from all its solutions, those that a half turn keeps,
    /// and those that a quarter turn keeps. No reflection keeps any, except on boards 0 and 1.
    Classes { n: usize },
}

impl Formula {
    pub(super) fn of(problem: &Problem, method: Method) -> Formula {
        match *problem {
            Problem::Classes(n) => Formula::Classes { n },
            _ if is_nearly_empty(problem) && method.is_split() => Formula::Exclusion,
            _ => Formula::Single,
        }
    }

    /// Whether the colour split would count the empty, flat board as a term of the problem.
    pub(super) fn needs_empty_board(problem: &Problem) -> bool {
        match problem {
            Problem::Classes(_) => true,
            Problem::Solutions(board) => {
                !board.is_torus() && (board.is_empty() || is_nearly_empty(problem))
            }
            _ => false,
        }
    }

    pub(super) fn terms(self, problem: &Problem) -> Result<Vec<Problem>> {
        let [_, blocked] = problem.squares();
        let with_queens = |term: usize| {
            let chosen = blocked.iter().enumerate().filter(|(i, _)| term >> i & 1 == 1);
            let board = Board::new(problem.size())?.with_queens(chosen.map(|(_, &square)| square));
            board.map(Problem::Solutions)
        };
        Ok(match self {
            Formula::Single => vec![problem.clone()],
            Formula::Exclusion => {
                (0..1 << blocked.len()).map(with_queens).collect::<Result<_>>()?
            }
            Formula::Classes { n } => vec![
                with_queens(0)?,
                Problem::Symmetric(n, Turn::Half),
                Problem::Symmetric(n, Turn::Quarter),
            ],
        })
    }

    /// `sums` has the count of each term.
    pub(super) fn total(self, sums: &[u128]) -> Result<Total> {
        let by_size = match self {
            Formula::Single => return Ok(Total { value: sums[0], classes: None }),
            Formula::Exclusion => {
                let mut by_sign = [0, 0];
                for (term, &sum) in sums.iter().enumerate() {
                    let side = &mut by_sign[term.count_ones() as usize % 2];
                    *side = add(*side, sum)?;
                }
                return Ok(Total { value: difference(by_sign[0], by_sign[1], 1)?, classes: None });
            }
            Formula::Classes { n: 0 | 1 } => [0, 0, 0, sums[0]],
            Formula::Classes { .. } => {
                let all = sums[0];
                let half = sums[1];
                let quarter = sums[2];
                let of_eight = difference(all, half, 8)?;
                [of_eight, difference(half, quarter, 4)?, difference(quarter, 0, 2)?, 0]
            }
        };
        // There are no more classes than solutions, so this sum cannot wrap.
        Ok(Total { value: by_size.iter().sum(), classes: Some(by_size) })
    }
}

fn is_nearly_empty(problem: &Problem) -> bool {
    let [queens, blocked] = problem.squares();
    queens.is_empty() && (1..=MOST_EXCLUDED).contains(&blocked.len())
}

/// Returns (a − b) / divisor, which right counts make a whole number that is not negative.
fn difference(a: u128, b: u128, divisor: u128) -> Result<u128> {
    match a.checked_sub(b) {
        Some(difference) if difference % divisor == 0 => Ok(difference / divisor),
        _ => Err(Error::Mismatch(format!(
            "the terms of the count do not fit together: {a} − {b} must be {divisor} times a count"
        ))),
    }
}
