//! Lists the ways to fill the last rows of a board, by the vector search.
//!
//! The queens of the rows above those are a **beginning**. Several beginnings are searched at once, so that they
//! fill the vectors. The search finds their solutions in any order, and they are sorted afterwards. So they must
//! all be held, and beginnings that turn out to have too many are split up.

use super::RowSearch;
use super::open_rows::{Attacks, OpenRows, UnfilledRow};
use super::vector::{
    self, BITS_PER_COLUMN, BoardList, MOST_LISTED_BOARDS, MOST_LISTED_ROWS,
    MOST_ROWS_OF_SHORT_PATH, Path, WITH_LONG_PATH, WITH_SHORT_PATH,
};
use crate::board::Board;
use crate::engine::Stoppable;
use crate::methods::MAX_COUNT_SIZE;
use crate::simd::{Isa, dispatch};

/// A beginning leaves as many rows as give about so many nodes on average.
const USUAL_NODES: f64 = 20_000.0;

/// A beginning has at least so many rows, so that the first solutions of a small board come at once.
const LEAST_ROWS_OF_BEGINNING: usize = 3;

/// A board with fewer open rows is listed sooner by a plain search.
const LEAST_OPEN_ROWS: usize = 10;

/// The column of each row's queen. Those of the rows that are not filled mean nothing.
pub(crate) type Beginning = [u8; MAX_COUNT_SIZE];

/// Some beginnings, in order.
#[derive(Clone, Default)]
pub(crate) struct Beginnings {
    pub(crate) all: Vec<Beginning>,
    /// The number of rows that each leaves open.
    pub(crate) rows_left: usize,
}

impl Beginnings {
    pub(crate) const MOST: usize = MOST_LISTED_BOARDS;
}

/// The solutions of some beginnings, in order.
#[derive(Clone, Default)]
pub(crate) struct Completions {
    beginnings: Beginnings,
    paths: Vec<Path>,
}

impl Completions {
    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }
}

/// Beginnings that were too much for one search, in smaller lots. The first lot comes last, as on a stack.
pub(crate) struct SplitUp(pub(crate) Vec<Beginnings>);

/// One thread's space for the search.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    short: Vec<BoardList<WITH_SHORT_PATH>>,
    long: Vec<BoardList<WITH_LONG_PATH>>,
}

#[derive(Clone)]
pub(crate) struct Endings {
    isa: Isa,
    n: u32,
    torus: bool,
    /// The rows without a given queen, and their numbers on the board.
    rows: Vec<UnfilledRow>,
    numbers: Vec<usize>,
    given_columns: Vec<usize>,
    /// The number of rows that a beginning should leave open.
    pub(crate) usual_rows: usize,
}

impl Endings {
    /// Returns `None` where the vector search cannot list the board, or would not pay.
    pub(crate) fn of(board: &Board, isa: Isa) -> Option<Endings> {
        if board.size() > MAX_COUNT_SIZE || matches!(isa, Isa::Scalar(_)) {
            return None;
        }
        let numbers = board.open_rows();
        if numbers.len() < LEAST_OPEN_ROWS || board.is_hopeless() {
            return None;
        }
        let widths = RowSearch::solutions(board, isa).guess_widths();
        let is_small_below = |depth: usize| match widths.get(depth..) {
            Some(below @ [boards, ..]) => below.iter().sum::<f64>() / boards <= USUAL_NODES,
            _ => true,
        };
        let least_depth =
            LEAST_ROWS_OF_BEGINNING.max(numbers.len().saturating_sub(MOST_LISTED_ROWS));
        let depth = (least_depth..numbers.len()).find(|&depth| is_small_below(depth))?;
        Some(Endings {
            isa,
            n: board.size() as u32,
            torus: board.is_torus(),
            rows: OpenRows::of(board).rows,
            usual_rows: numbers.len() - depth,
            numbers,
            given_columns: board.given_columns(),
        })
    }

    pub(crate) fn complete(
        &self,
        beginnings: Beginnings,
        scratch: &mut Scratch,
    ) -> Result<Completions, SplitUp> {
        let depth = self.rows.len() - beginnings.rows_left;
        let boards: Vec<Attacks> =
            beginnings.all.iter().map(|it| self.attacks_below(it, depth)).collect();
        let rows = &self.rows[depth..];
        let paths = match rows.len() {
            ..=MOST_ROWS_OF_SHORT_PATH => self.search(rows, &boards, &mut scratch.short),
            _ => self.search(rows, &boards, &mut scratch.long),
        };
        let mut paths = paths.map_err(|_| self.split_up(&beginnings))?;
        paths.sort_unstable();
        Ok(Completions { beginnings, paths })
    }

    fn search<const FIELDS: usize>(
        &self,
        rows: &[UnfilledRow],
        boards: &[Attacks],
        lists: &mut Vec<BoardList<FIELDS>>,
    ) -> Stoppable<Vec<Path>> {
        dispatch!(self.isa, simd => match self.torus {
            true => vector::list::<_, true, FIELDS>(simd, self.n, rows, boards, lists),
            false => vector::list::<_, false, FIELDS>(simd, self.n, rows, boards, lists),
        })
    }

    /// Each new lot has the ways to add one queen to one of the beginnings.
    fn split_up(&self, Beginnings { all, rows_left }: &Beginnings) -> SplitUp {
        let depth = self.rows.len() - rows_left;
        let longer = |beginning: &Beginning| {
            let free = self.attacks_below(beginning, depth).free(self.rows[depth]);
            let with_queen = |column: u8| {
                let mut longer = *beginning;
                longer[self.numbers[depth]] = column;
                longer
            };
            let all = (0..32).filter(|column| free >> column & 1 == 1).map(with_queen).collect();
            Beginnings { all, rows_left: rows_left - 1 }
        };
        SplitUp(all.iter().rev().map(longer).collect())
    }

    /// The attacks on the open row at some depth.
    fn attacks_below(&self, beginning: &Beginning, depth: usize) -> Attacks {
        let mut attacks = Attacks::default();
        for (&row, &number) in self.rows.iter().zip(&self.numbers).take(depth) {
            attacks = attacks.after_on(self.torus, self.n, row, 1 << beginning[number]);
        }
        attacks
    }

    /// The columns of the given queens, among which [`Endings::write`] puts the others.
    pub(crate) fn given_columns(&self) -> Vec<usize> {
        self.given_columns.clone()
    }

    /// Writes the columns of the open rows of one of the solutions.
    #[inline]
    pub(crate) fn write(&self, completions: &Completions, solution: usize, columns: &mut [usize]) {
        let Beginnings { all, rows_left } = &completions.beginnings;
        let mut path = completions.paths[solution];
        let beginning = &all[(path >> (BITS_PER_COLUMN * rows_left)) as usize];
        let (first_rows, last_rows) = self.numbers.split_at(self.numbers.len() - rows_left);
        for &row in first_rows {
            columns[row] = beginning[row].into();
        }
        for &row in last_rows.iter().rev() {
            columns[row] = path as usize % (1 << BITS_PER_COLUMN);
            path >>= BITS_PER_COLUMN;
        }
    }
}
