//! Counts that are worked out from several others. The terms and their order are part of
//! checkpoint format 2.

use super::{Job, Way};
use crate::engine::add;
use crate::{Board, Error, Problem, Result};

/// Each blocked square doubles the terms; past this, the blocked board itself is as quick.
const MOST_EXCLUDED: usize = 2;

/// The answer to a problem.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    pub(crate) value: u128,
    /// Of 8, 4, 2 and 1 solutions.
    pub(crate) classes: Option<[u128; 4]>,
}

#[derive(Clone, Copy)]
pub(super) enum Terms {
    One,
    /// The empty board, less its solutions with a queen on a blocked square (inclusion and
    /// exclusion). The empty board has all the symmetry, and a given queen spares most of the work.
    Exclusion,
    /// All solutions, those that a half turn keeps, and those that a quarter turn keeps (Burnside's
    /// lemma). No reflection keeps any, but on boards 0 and 1.
    Classes {
        n: usize,
    },
}

impl Terms {
    pub(super) fn of(job: &Job) -> Terms {
        match job.problem {
            Problem::Solutions(ref board) if job.way == Way::Colour => Terms::of_colour(board),
            Problem::Classes(n) => Terms::Classes { n },
            _ => Terms::One,
        }
    }

    pub(super) fn of_colour(board: &Board) -> Terms {
        let is_nearly_empty =
            board.queens().is_empty() && (1..=MOST_EXCLUDED).contains(&board.blocked().len());
        if is_nearly_empty { Terms::Exclusion } else { Terms::One }
    }

    /// The boards whose solutions are the terms. Bit i of a term's number stands for square i.
    pub(super) fn boards(self, board: &Board) -> Result<Vec<Board>> {
        let Terms::Exclusion = self else { return Ok(vec![board.clone()]) };
        let with_queens = |term: usize| {
            let chosen = board.blocked().iter().enumerate().filter(|(i, _)| term >> i & 1 == 1);
            Board::new(board.size())?.with_queens(chosen.map(|(_, &square)| square))
        };
        (0..1 << board.blocked().len()).map(with_queens).collect()
    }

    pub(super) fn conclude(self, sums: &[u128]) -> Result<Total> {
        let Terms::Classes { n } = self else {
            let mut by_sign = [0, 0];
            for (term, &sum) in sums.iter().enumerate() {
                let side = &mut by_sign[term.count_ones() as usize % 2];
                *side = add(*side, sum)?;
            }
            return Ok(Total { value: classes(by_sign[0], by_sign[1], 1)?, classes: None });
        };
        let (all, half, quarter) = (sums[0], sums[1], sums[2]);
        let by_size = match n {
            0 | 1 => [0, 0, 0, all],
            _ => [classes(all, half, 8)?, classes(half, quarter, 4)?, classes(quarter, 0, 2)?, 0],
        };
        // They are no more than all the solutions.
        Ok(Total { value: by_size.iter().sum(), classes: Some(by_size) })
    }
}

/// The classes of `size` that the solutions `with`, less those `without`, fall into.
fn classes(with: u128, without: u128, size: u128) -> Result<u128> {
    match with.checked_sub(without) {
        Some(solutions) if solutions % size == 0 => Ok(solutions / size),
        _ => Err(Error::Mismatch(format!(
            "the parts of the count do not fit together: {with} − {without} must be {size} times a count"
        ))),
    }
}
