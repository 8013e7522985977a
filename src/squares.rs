//! The number of solutions that have a queen on each square.
//!
//! Each is an ordinary count, of the board with one more given queen. Squares that a symmetry of
//! the board exchanges have the same number, so only one of them is counted.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use crate::board::{Board, Square};
use crate::checkpoint::{Checkpoint, Storage};
use crate::count::plan_next_count;
use crate::counter::Counter;
use crate::draw::{Sheet, heat_map};
use crate::engine::{Engine, Progress};
use crate::error::{Error, Result, add_all};
use crate::notice::Notice;
use crate::plan::check_size;
use crate::problem::Problem;

/// The result of [`Counter::squares`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SquareCounts {
    /// By row and column, the solutions with a queen on that square.
    pub rows: Vec<Vec<u128>>,
    /// All the solutions. Every row and every column adds up to this.
    pub total: u128,
    board: Board,
}

impl SquareCounts {
    /// Draws the table as a heat map in SVG. Its rows and columns are numbered from `first_number`.
    ///
    /// ```
    /// let counts = queens::Counter::new().squares(&queens::Board::new(8)?, queens::Checkpoint::Off)?;
    /// assert!(counts.heat_map(1).contains("<title>1:4 is in 18 of 92 solutions</title>"));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn heat_map(&self, first_number: usize) -> String {
        heat_map(&self.board, &self.rows, self.total, first_number)
    }
}

impl Counter<'_> {
    /// Counts, for each square, the solutions that have a queen on it. It takes the boards of
    /// [`Counter::count_board`], up to a size of 1000.
    ///
    /// ```
    /// let counts = queens::Counter::new().squares(&queens::Board::new(8)?, queens::Checkpoint::Off)?;
    /// assert_eq!((&counts.rows[0][..], counts.total), (&[4, 8, 16, 18, 18, 16, 8, 4][..], 92));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn squares(
        &mut self,
        board: &Board,
        checkpoint: impl Into<Checkpoint>,
    ) -> Result<SquareCounts> {
        let n = board.size();
        let most = Sheet::MAX_SIZE;
        if n > most {
            return Err(Error::Limit(format!("a table of squares may be {most} wide, not {n}")));
        }
        check_size(&Problem::Solutions(board.clone()))?;
        let sets = sets_of_equal_squares(board);
        let counts = self.count_with_queen_on(board, &sets, Storage::new(checkpoint.into()))?;
        let mut rows = vec![vec![0; n]; n];
        for (set, count) in sets.iter().zip(counts) {
            for square in set.iter() {
                rows[square.row][square.column] = count;
            }
        }
        Ok(SquareCounts { total: common_total(&rows)?, rows, board: board.clone() })
    }

    /// Counts one square of each set, and reports that as one job.
    fn count_with_queen_on(
        &mut self,
        board: &Board,
        sets: &[Vec<Square>],
        mut storage: Storage,
    ) -> Result<Vec<u128>> {
        let start = Instant::now();
        let threads = self.thread_count()?;
        let total = sets.len() as u64;
        let tracker = RefCell::new(Tracker { total, ..Tracker::default() });
        let notices = RefCell::new(&mut self.notices);
        let mut on_notice = |notice| match notice {
            Notice::Resumed { records, damaged_lines, fraction } => {
                tracker.borrow_mut().add_resumed(records, damaged_lines, fraction);
            }
            other => notices.borrow_mut()(other),
        };
        let mut on_progress = |of_one: Progress| {
            let (notice, progress) = tracker.borrow_mut().report(of_one, start.elapsed());
            if let Some(notice) = notice {
                notices.borrow_mut()(notice);
            }
            (self.progress)(progress);
        };
        let mut engine = Engine::new(threads, &self.cancel, &mut on_progress, &mut on_notice);
        let mut counts = Vec::new();
        for set in sets {
            // The solutions of an empty torus are spread evenly over a row, and are far quicker to count whole.
            let (counted, squares) = match board.is_torus() && board.is_empty() {
                true => (board.clone(), board.size() as u128),
                false => (board.clone().with_queens([set[0]])?, 1),
            };
            let problem = Problem::Solutions(counted);
            let plan = plan_next_count(&problem, None, &storage, self.method, self.kernel)?;
            counts.push(plan.total(&storage.run_whole(&mut engine, &plan)?)?.value / squares);
        }
        Ok(counts)
    }
}

/// Turns the reports of many counts, one after the other, into those of one job.
#[derive(Default)]
struct Tracker {
    done: u64,
    total: u64,
    /// The share of all the counts that their checkpoints held.
    resumed: f64,
    /// The records and damaged lines of those checkpoints, until the user has heard of them.
    untold: Option<(usize, usize)>,
}

impl Tracker {
    fn add_resumed(&mut self, records: usize, damaged_lines: usize, of_one: f64) {
        let (earlier_records, earlier_damaged) = self.untold.unwrap_or_default();
        self.untold = Some((earlier_records + records, earlier_damaged + damaged_lines));
        self.resumed = (self.resumed + of_one / self.total as f64).min(1.0);
    }

    /// Counts that a checkpoint holds whole end at once. The notice waits for one that does not.
    fn report(&mut self, of_one: Progress, elapsed: Duration) -> (Option<Notice>, Progress) {
        let has_ended = of_one.fraction >= 1.0;
        let resumed = self.resumed;
        let so_far = self.done as f64 + of_one.overall();
        self.done += u64::from(has_ended);
        let done = self.done;
        let total = self.total;
        let of_rest = (so_far / total as f64 - resumed) / (1.0 - resumed);
        let fraction = if done == total { 1.0 } else { of_rest.max(0.0) };
        let untold = self.untold.take_if(|_| !has_ended || done == total);
        (
            untold.map(|(records, damaged_lines)| Notice::Resumed {
                records,
                damaged_lines,
                fraction: resumed,
            }),
            Progress { done, total, steps: Some("squares"), fraction, elapsed, resumed },
        )
    }
}

/// Sorts the squares that can hold a queen into sets, so that those of one set have the same number.
fn sets_of_equal_squares(board: &Board) -> Vec<Vec<Square>> {
    let n = board.size();
    let symmetries = symmetries(board);
    let mut sets = Vec::new();
    // A given queen is in every solution.
    if !board.queens().is_empty() {
        sets.push(board.queens().to_vec());
    }
    let mut is_seen = vec![vec![false; n]; n];
    let columns = board.open_columns();
    for row in board.open_rows() {
        for square in columns.iter().map(|&column| Square { row, column }) {
            let mut set = Vec::new();
            let mut to_visit = vec![square];
            while let Some(next) = to_visit.pop() {
                if !std::mem::replace(&mut is_seen[next.row][next.column], true) {
                    set.push(next);
                    to_visit.extend(symmetries.iter().map(|symmetry| symmetry(next)));
                }
            }
            if !set.is_empty() && board.is_free(square) {
                sets.push(set);
            }
        }
    }
    sets
}

type SquareMap = Box<dyn Fn(Square) -> Square>;

/// The turns and reflections that keep the board, and on a torus also such shifts by one square.
fn symmetries(board: &Board) -> Vec<SquareMap> {
    let n = board.size();
    let mut all = Vec::<SquareMap>::new();
    for symmetry in 1..8 {
        all.push(Box::new(move |square| square.image(n, symmetry)));
    }
    for (down, across) in [(0, 1), (1, 0), (1, 1)].into_iter().filter(|_| board.is_torus()) {
        all.push(Box::new(move |it| Square::new((it.row + down) % n, (it.column + across) % n)));
    }
    all.retain(|symmetry| {
        let keeps =
            |list: &[Square]| list.iter().all(|&it| list.binary_search(&symmetry(it)).is_ok());
        keeps(board.queens()) && keeps(board.blocked())
    });
    all
}

/// Every solution has one queen in each row and column, so all their sums must be the same.
fn common_total(rows: &[Vec<u128>]) -> Result<u128> {
    let column = |column: usize| rows.iter().map(|row| row[column]).collect();
    let lines = rows.iter().cloned().chain((0..rows.len()).map(column));
    let sums = lines.map(|line: Vec<u128>| add_all(&line)).collect::<Result<Vec<_>>>()?;
    match sums.iter().find(|&&sum| sum != sums[0]) {
        // The board of size 0 has one solution, with no queen.
        None => Ok(sums.first().copied().unwrap_or(1)),
        Some(other) => Err(Error::Mismatch(format!(
            "the counts of the squares do not fit together: one line adds up to {}, and another to {other}",
            sums[0]
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetry_spares_counts() {
        let sets = |board: Board| sets_of_equal_squares(&board).len();
        assert_eq!(sets(Board::new(18).unwrap()), 45);
        assert_eq!(sets(Board::new(13).unwrap().with_torus(true)), 1);
    }

    #[test]
    fn a_line_with_another_sum_is_a_mismatch() {
        assert_eq!(common_total(&[vec![1, 2], vec![2, 1]]).unwrap(), 3);
        assert!(matches!(common_total(&[vec![1, 2], vec![1, 2]]), Err(Error::Mismatch(_))));
    }
}
