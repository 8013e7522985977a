//! Counts boards that take less time than it would to plan a count and to start its threads.

use std::time::Instant;

use crate::board::Board;
use crate::count::Count;
use crate::counter::Counter;
use crate::engine::{Clock, Progress, Stop, Stream};
use crate::error::{Error, Result};
use crate::machine::memory::MIB;
use crate::methods::rows::RowSearch;
use crate::methods::{MAX_COUNT_SIZE, Method};
use crate::simd::{Isa, Kernel};

/// A board with so many open rows takes about a tenth of a millisecond.
const MOST_OPEN_ROWS: usize = 11;

/// With fewer open rows than this, setting up the vectors takes longer than they save.
const LEAST_ROWS_FOR_VECTORS: usize = 10;

/// A thread takes so many boards at a time.
const BOARDS_AT_ONCE: usize = 256;

impl Board {
    /// Whether it is counted in a fraction of a millisecond.
    ///
    /// ```
    /// assert!(queens::Board::new(8)?.is_small() && !queens::Board::new(14)?.is_small());
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn is_small(&self) -> bool {
        self.size() <= MAX_COUNT_SIZE && open_rows(self) <= MOST_OPEN_ROWS
    }
}

/// Given queens that share a row leave more rows open than this, but then there is nothing to search.
fn open_rows(board: &Board) -> usize {
    board.size().saturating_sub(board.queens().len())
}

/// Counts a small board on this thread.
fn count(board: &Board, kernel: Kernel) -> Result<Count> {
    let start = Instant::now();
    let is_plain_faster = kernel == Kernel::Auto && open_rows(board) < LEAST_ROWS_FOR_VECTORS;
    let isa = if is_plain_faster { Isa::SCALAR } else { Isa::select(kernel)? };
    Ok(Count {
        value: RowSearch::solutions(board, isa).total()?,
        classes: None,
        method: Method::Rows,
        second_method: None,
        kernel: isa.kernel(),
        threads: 1,
        elapsed: start.elapsed(),
    })
}

impl Counter<'_> {
    pub(crate) fn count_small_board(&mut self, board: &Board) -> Result<Count> {
        self.check_threads()?;
        Stop::new(&self.cancel).check()?;
        let count = count(board, self.kernel)?;
        (self.progress)(Progress::of_steps(1, 1, "boards", count.elapsed));
        Ok(count)
    }

    /// Counts many [small](Board::is_small) boards, which the threads share out. It calls `each` on this thread
    /// with the count of each board in turn, and an error there ends it.
    ///
    /// ```
    /// let boards = [queens::Board::new(6)?, queens::Board::new(8)?];
    /// let mut values = Vec::new();
    /// queens::Counter::new().count_small_boards(&[&boards[0], &boards[1]], |it| Ok(values.push(it.value)))?;
    /// assert_eq!(values, [4, 92]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_small_boards(
        &mut self,
        boards: &[&Board],
        mut each: impl FnMut(Count) -> Result<()>,
    ) -> Result<()> {
        if !boards.iter().all(|board| board.is_small()) {
            return Err(Error::Invalid("a board is not small; count it by itself".into()));
        }
        let kernel = self.kernel;
        let mut batches = boards.chunks(BOARDS_AT_ONCE);
        let threads = self.thread_count()?.min(batches.len().max(1));
        let next = |_: &Stop| Ok(batches.next());
        let count_batch =
            |batch: &[&Board]| Vec::from_iter(batch.iter().map(|board| count(board, kernel)));
        let mut clock = Clock::new();
        let mut done = 0;
        Stream { threads, item_bytes: MIB / 8, next, new_worker: || count_batch }.run(
            &mut *self.notices,
            |counts| {
                Stop::new(&self.cancel).check()?;
                for count in counts.into_iter().flatten() {
                    each(Count { threads, ..count? })?;
                    done += 1;
                }
                if let Some(elapsed) = clock.due() {
                    (self.progress)(Progress::of_steps(
                        done,
                        boards.len() as u64,
                        "boards",
                        elapsed,
                    ));
                }
                Ok(true)
            },
        )
    }
}
