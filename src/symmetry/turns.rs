//! Counts the solutions that a turn of the board keeps.

use crate::engine::{Search, Searcher, Stop, Stoppable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Half,
    Quarter,
}

/// Counts the solutions that a turn keeps, on a board of size 2 to 32. Queens are placed with their
/// images, from the middle rows outwards. A position is the columns of the first two; the first is
/// in the left half, and its mirror image is counted with it.
pub(crate) struct TurnPlan {
    pub(crate) n: u32,
    pub(crate) turn: Turn,
}

/// The lines in use. Both kinds of diagonal are numbered so that they rise with the column.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    sums: u64,
    differences: u64,
}

impl TurnPlan {
    #[inline(always)]
    fn free(&self, taken: Taken, row: u32) -> u64 {
        !(taken.columns | taken.sums >> row | taken.differences >> (self.n - 1 - row))
            & ((1 << self.n) - 1)
    }

    #[inline(always)]
    fn with_queen(&self, taken: Taken, row: u32, column: u32) -> Option<Taken> {
        let is_free = taken.rows >> row & 1 == 0 && self.free(taken, row) >> column & 1 == 1;
        is_free.then(|| Taken {
            rows: taken.rows | 1 << row,
            columns: taken.columns | 1 << column,
            sums: taken.sums | 1 << (row + column),
            differences: taken.differences | 1 << (self.n - 1 - row + column),
        })
    }

    #[inline(always)]
    fn with_images(&self, taken: Taken, row: u32, column: u32) -> Option<Taken> {
        let last = self.n - 1;
        let taken =
            self.with_queen(self.with_queen(taken, row, column)?, last - row, last - column)?;
        match self.turn {
            Turn::Half => Some(taken),
            Turn::Quarter => {
                self.with_queen(self.with_queen(taken, column, last - row)?, last - column, row)
            }
        }
    }

    /// The open row nearest above the middle.
    fn next_row(&self, taken: Taken) -> Option<u32> {
        (!taken.rows & ((1 << (self.n / 2)) - 1)).checked_ilog2()
    }

    /// There are at most 32 · 30 · … · 2 ways, below 2^61. `only` restricts the next row's columns.
    fn complete(&self, taken: Taken, only: u64, stop: &Stop) -> Stoppable<u64> {
        // A board that is already full belongs to the position whose second column is 0.
        let Some(row) = self.next_row(taken) else { return Ok(only & 1) };
        stop.check()?;
        let (mut free, mut ways) = (self.free(taken, row) & only, 0);
        while free != 0 {
            if let Some(next) = self.with_images(taken, row, free.trailing_zeros()) {
                ways += self.complete(next, u64::MAX, stop)?;
            }
            free &= free - 1;
        }
        Ok(ways)
    }
}

impl Search for TurnPlan {
    fn shape(&self) -> (u64, u64) {
        (u64::from(self.n / 2 * self.n), 1)
    }

    fn searcher(&self) -> Searcher<'_> {
        let (n, middle) = (self.n, self.n / 2);
        // The middle row of an odd board is its own image, so its queen stands in the centre.
        let start = if n % 2 == 1 {
            self.with_queen(Taken::default(), middle, middle)
        } else {
            Some(Taken::default())
        };
        Box::new(move |unit, stop| {
            let (first, second) = (unit.start as u32 / n, unit.start as u32 % n);
            match start.and_then(|taken| self.with_images(taken, middle - 1, first)) {
                Some(taken) => Ok(2 * u128::from(self.complete(taken, 1 << second, stop)?)),
                None => Ok(0),
            }
        })
    }
}
