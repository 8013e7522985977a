//! Lists the ways to fill the last open rows of a board, in lexicographic order, with bitmasks
//! over the open columns alone.

use super::open::OpenBoard;
use super::pulse::Pulse;
use crate::board::Square;
use crate::error::Result;

pub(super) const LAST_ROWS: usize = 16;

/// Backing up into one of the first rows counts as a step. Below them, subtrees take microseconds.
const STEP_ROWS: usize = 8;

/// For each row, a bit for each column.
type Masks = [u16; LAST_ROWS];

#[derive(Clone)]
pub(super) struct LastRows {
    /// The number of rows that it fills.
    len: usize,
    squares: [[Square; LAST_ROWS]; LAST_ROWS],
    /// The squares in later rows that a queen on each square leaves free.
    spared: [[Masks; LAST_ROWS]; LAST_ROWS],
    /// At each depth, the free squares.
    free: [Masks; LAST_ROWS + 1],
    /// For each row down to the current one, the squares still to try.
    untried: Masks,
    chosen: [usize; LAST_ROWS],
    depth: usize,
}

impl LastRows {
    /// The board has at most [`LAST_ROWS`] open rows. So many of the last are `left` open, but not all.
    pub(super) fn new(board: &OpenBoard, left: usize) -> Box<Self> {
        let [mut rows, mut columns] = [0, 1].map(|axis| board.lines(axis).to_vec());
        rows.sort_unstable();
        columns.sort_unstable();
        assert!(left == 0 || left < rows.len());
        let len = rows.len() - left;
        // Rows past the end always have a free square, so that none of them looks like a dead end.
        let mut last = Box::new(LastRows {
            len,
            squares: [[Square::new(0, 0); _]; _],
            spared: [[[u16::MAX; _]; _]; _],
            free: [[1; _]; _],
            untried: [0; _],
            chosen: [0; _],
            depth: 0,
        });
        let mut free = Vec::new();
        for (i, &row) in rows.iter().enumerate() {
            last.free[0][i] = 0;
            for (j, &column) in
                columns.iter().enumerate().filter(|&(_, &column)| board.is_free([row, column]))
            {
                last.squares[i][j] = board.square([row, column]);
                last.free[0][i] |= 1 << j;
                free.push((i, j, board.diagonals([row, column])));
            }
        }
        for (at, &(i, j, [sum, difference])) in free.iter().enumerate() {
            for &(row, column, diagonals) in &free[at..] {
                let is_attacked = (row > i)
                    & ((column == j) | (diagonals[0] == sum) | (diagonals[1] == difference));
                last.spared[i][j][row] &= !(u16::from(is_attacked) << column);
            }
        }
        last.untried[0] = last.free[0][0];
        last
    }

    /// Writes the next completion into `columns`, if there is one.
    pub(super) fn fill_next(&mut self, columns: &mut [usize], pulse: &mut Pulse) -> Result<bool> {
        if self.len == 0 {
            return Ok(std::mem::take(&mut self.untried[0]) == 1);
        }
        let mut depth = self.depth;
        let mut untried = self.untried[self.depth];
        loop {
            if untried == 0 {
                if depth == 0 {
                    self.depth = 0;
                    self.untried[0] = 0;
                    return Ok(false);
                }
                depth -= 1;
                untried = self.untried[depth];
                if depth < STEP_ROWS {
                    self.depth = depth;
                    pulse.step()?;
                }
                continue;
            }
            let column = untried.trailing_zeros() as usize;
            untried &= untried - 1;
            self.chosen[depth] = column;
            self.untried[depth] = untried;
            if depth + 1 == self.len {
                for (squares, &column) in self.squares[..self.len].iter().zip(&self.chosen) {
                    columns[squares[column].row] = squares[column].column;
                }
                self.depth = depth;
                return Ok(true);
            }
            let free = &self.free[depth];
            let spared = &self.spared[depth][column];
            let next: Masks = std::array::from_fn(|row| free[row] & spared[row]);
            if !next.iter().fold(false, |dead, &row| dead | (row == 0)) {
                depth += 1;
                untried = free[depth] & spared[depth];
                self.free[depth] = next;
            }
        }
    }
}
