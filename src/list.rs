//! Lists solutions in lexicographic order.
//!
//! A board of up to 32 columns is listed in two halves. `methods/tightest/list.rs` goes through the ways to
//! fill its first rows, which are the **beginnings**. `methods/rows/endings.rs` fills the last rows of several
//! beginnings at once, on vectors. That takes nearly all the time, and is what the threads share out.

use crate::board::Board;
use crate::counter::Counter;
use crate::engine::{Clock, Progress, Stop, Stream};
use crate::error::Result;
use crate::machine::memory::MIB;
use crate::methods::Method;
use crate::methods::rows::endings::{
    Beginning, Beginnings, Completions, Endings, Scratch, SplitUp,
};
use crate::methods::symmetric::SymmetricLister;
use crate::methods::tightest::Lister;
use crate::plan::check_method;
use crate::problem::{Problem, Turn};
use crate::simd::{Isa, Kernel};

/// A list that is shorter than this starts no thread.
const SOLUTIONS_BEFORE_THREADS: u64 = 20_000;

/// The beginnings of one search have some ten thousand solutions. This much memory holds them as grids.
const BYTES_OF_COMPLETIONS: u64 = 8 * MIB;

/// It is told the steps of a search now and then, and an error stops the search.
type OnSteps<'a> = &'a mut dyn FnMut(u64) -> Result<()>;

impl Board {
    /// The solutions in lexicographic order, each as the column of each row's queen. Memory does
    /// not grow as they are listed. The board may have up to 10,000 rows without a given queen.
    /// [`Counter::next_solution`](crate::Counter::next_solution) adds progress and a way to stop.
    ///
    /// ```
    /// let solutions: Vec<_> = queens::Board::new(4)?.solutions()?.collect();
    /// assert_eq!(solutions, [[1, 3, 0, 2], [2, 0, 3, 1]]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solutions(&self) -> Result<Solutions> {
        self.solutions_by(Isa::select(Kernel::Auto)?)
    }

    fn solutions_by(&self, isa: Isa) -> Result<Solutions> {
        let source = match Endings::of(self, isa) {
            None => Source::Plain(Lister::new(self, 0)?.into()),
            Some(endings) => Source::InHalves(InHalves::new(self, endings)?.into()),
        };
        Ok(Solutions::new(source, (!self.is_plain()).then(|| self.clone())))
    }
}

impl Turn {
    /// The same for the solutions that this turn keeps, on the empty board of size `n`.
    ///
    /// ```
    /// assert_eq!(queens::Turn::Quarter.solutions(12)?.count(), 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solutions(self, n: usize) -> Result<Solutions> {
        check_method(&Problem::Symmetric(n, self), Method::Images)?;
        Ok(Solutions::new(Source::Symmetric(SymmetricLister::new(n, self)), None))
    }
}

/// The iterator of [`Board::solutions`] and of [`Turn::solutions`].
#[derive(Clone)]
pub struct Solutions {
    source: Source,
    pub(crate) listed: u64,
    pub(crate) clock: Clock,
    /// The board, until it is known whether it has a solution.
    pub(crate) unproven: Option<Board>,
}

#[derive(Clone)]
enum Source {
    Plain(Box<Lister>),
    InHalves(Box<InHalves>),
    Symmetric(SymmetricLister),
    Ended,
}

#[derive(Clone)]
struct InHalves {
    first_rows: FirstRows,
    endings: Endings,
    scratch: Scratch,
    /// The beginnings that were split up, and are still to be searched. The next are the last.
    waiting: Vec<Beginnings>,
    /// The solutions of the latest search, of which so many have been taken.
    found: Completions,
    taken: usize,
}

#[derive(Clone)]
struct FirstRows {
    lister: Lister,
    rows_left: usize,
    /// It starts at 1 and doubles, so that the first solutions come at once.
    at_once: usize,
}

impl FirstRows {
    /// The beginnings of the next search. After an error, the next call goes on where this one was.
    fn next(&mut self, on_steps: OnSteps) -> Result<Option<Beginnings>> {
        let beginning = |columns: &[usize]| -> Beginning {
            std::array::from_fn(|row| columns.get(row).map_or(0, |&it| it as u8))
        };
        let Some(first) = self.lister.next(on_steps)?.map(beginning) else { return Ok(None) };
        let mut all = vec![first];
        while all.len() < self.at_once
            && let Some(columns) = self.lister.next_if_near()
        {
            all.push(beginning(columns));
        }
        self.at_once = Beginnings::MOST.min(2 * self.at_once);
        Ok(Some(Beginnings { all, rows_left: self.rows_left }))
    }
}

impl InHalves {
    fn new(board: &Board, endings: Endings) -> Result<InHalves> {
        let rows_left = endings.usual_rows;
        Ok(InHalves {
            first_rows: FirstRows { lister: Lister::new(board, rows_left)?, rows_left, at_once: 1 },
            endings,
            scratch: Scratch::default(),
            waiting: Vec::new(),
            found: Completions::default(),
            taken: 0,
        })
    }

    fn next(&mut self, on_steps: OnSteps) -> Result<Option<Vec<usize>>> {
        while self.taken == self.found.len() {
            on_steps(self.first_rows.lister.steps())?;
            let next = match self.waiting.pop() {
                None => self.first_rows.next(on_steps)?,
                waiting => waiting,
            };
            let Some(beginnings) = next else { return Ok(None) };
            match self.endings.complete(beginnings, &mut self.scratch) {
                Ok(found) => (self.found, self.taken) = (found, 0),
                Err(SplitUp(lots)) => self.waiting.extend(lots),
            }
        }
        let mut columns = self.endings.given_columns();
        self.endings.write(&self.found, self.taken, &mut columns);
        self.taken += 1;
        Ok(Some(columns))
    }

    fn is_between_searches(&self) -> bool {
        self.taken == self.found.len() && self.waiting.is_empty()
    }
}

impl Solutions {
    fn new(source: Source, unproven: Option<Board>) -> Solutions {
        Solutions { source, listed: 0, clock: Clock::new(), unproven }
    }

    pub(crate) fn try_next(&mut self, on_steps: OnSteps) -> Result<Option<Vec<usize>>> {
        let next = match &mut self.source {
            Source::Plain(lister) => lister.next(on_steps)?.map(Vec::from),
            Source::InHalves(halves) => halves.next(on_steps)?,
            Source::Symmetric(lister) => lister.next(on_steps)?,
            Source::Ended => None,
        };
        self.listed = self.listed.saturating_add(next.is_some().into());
        Ok(next)
    }

    pub(crate) fn end(&mut self) {
        self.source = Source::Ended;
    }
}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solutions").field("listed", &self.listed).finish_non_exhaustive()
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    /// # Panics
    /// If the search runs out of memory.
    fn next(&mut self) -> Option<Vec<usize>> {
        self.try_next(&mut |_| Ok(())).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl std::iter::FusedIterator for Solutions {}

impl Counter<'_> {
    /// Goes through some solutions on all the threads. They come in batches: `add` puts each solution into its
    /// batch, on any thread, and `take` gets the batches in order on this one, until it returns false. Memory does
    /// not grow as they are listed.
    ///
    /// ```
    /// let mut lines = String::new();
    /// let add = |batch: &mut String, columns: &[usize]| *batch += &format!("{columns:?}\n");
    /// queens::Counter::new().list(queens::Board::new(4)?.solutions()?, add, |batch| {
    ///     lines += &batch;
    ///     Ok(true)
    /// })?;
    /// assert_eq!(lines, "[1, 3, 0, 2]\n[2, 0, 3, 1]\n");
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn list<Batch: Default + Send>(
        &mut self,
        mut solutions: Solutions,
        add: impl Fn(&mut Batch, &[usize]) + Sync,
        mut take: impl FnMut(Batch) -> Result<bool>,
    ) -> Result<()> {
        loop {
            if solutions.listed >= SOLUTIONS_BEFORE_THREADS
                && let Source::InHalves(halves) = &solutions.source
                && halves.is_between_searches()
            {
                return self.list_the_rest(solutions, &add, &mut take);
            }
            let Some(columns) = self.next_solution(&mut solutions)? else { return Ok(()) };
            let mut batch = Batch::default();
            add(&mut batch, &columns);
            if !take(batch)? {
                return Ok(());
            }
        }
    }

    /// Lists what follows the latest search, with a batch for each further search.
    fn list_the_rest<Batch: Default + Send>(
        &mut self,
        Solutions { source, mut listed, mut clock, .. }: Solutions,
        add: &(impl Fn(&mut Batch, &[usize]) + Sync),
        take: &mut dyn FnMut(Batch) -> Result<bool>,
    ) -> Result<()> {
        let Source::InHalves(halves) = source else {
            unreachable!("only such a list has searches")
        };
        let InHalves { mut first_rows, endings, mut scratch, .. } = *halves;
        let search = &|beginnings: Beginnings, scratch: &mut Scratch| {
            let found = endings.complete(beginnings, scratch)?;
            let mut batch = Batch::default();
            let mut columns = endings.given_columns();
            for solution in 0..found.len() {
                endings.write(&found, solution, &mut columns);
                add(&mut batch, &columns);
            }
            Ok((batch, found.len() as u64))
        };
        let new_worker = || {
            let mut scratch = Scratch::default();
            move |beginnings| search(beginnings, &mut scratch)
        };
        let next = |stop: &Stop| first_rows.next(&mut |_| Ok(stop.check()?));
        let stream = Stream {
            threads: self.thread_count()?,
            item_bytes: BYTES_OF_COMPLETIONS,
            next,
            new_worker,
        };
        stream.run(&mut *self.notices, |mut result| {
            // Beginnings are seldom split up, so this thread then searches them itself.
            let mut waiting = Vec::new();
            loop {
                if let Some(elapsed) = clock.due() {
                    (self.progress)(Progress::unbounded(listed, "solutions", elapsed));
                }
                Stop::new(&self.cancel).check()?;
                match result {
                    Some(Ok((batch, len))) => {
                        listed = listed.saturating_add(len);
                        if !take(batch)? {
                            return Ok(false);
                        }
                    }
                    Some(Err(SplitUp(lots))) => waiting.extend(lots),
                    None => return Ok(true),
                }
                result = waiting.pop().map(|beginnings| search(beginnings, &mut scratch));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;
    use crate::oracle::Puzzle;

    #[test]
    fn every_kernel_lists_as_the_plain_search_does() {
        let torus = Puzzle { n: 11, torus: true, ..Puzzle::default() };
        let solution = Board::new(32).unwrap().solve().unwrap().unwrap();
        let queens = solution.into_iter().enumerate().filter(|(row, _)| row % 5 > 1).collect();
        let widest = Puzzle { queens, ..Puzzle::empty(32) };
        let random = (0..).map(|seed| Puzzle::random(seed, 11)).filter(|it| it.n >= 10).take(6);
        for puzzle in random.chain([Puzzle::empty(10), torus, widest]) {
            let (expected, _) = puzzle.search();
            for isa in Isa::all() {
                assert_eq!(
                    Vec::from_iter(puzzle.board().solutions_by(isa).unwrap()),
                    expected,
                    "{puzzle:?}"
                );
            }
        }
    }

    #[test]
    fn large_searches_that_are_split_up_lose_no_solution() {
        let board = Board::new(15).unwrap();
        let expected: Vec<Vec<usize>> =
            board.solutions_by(Isa::SCALAR).unwrap().take(200_000).collect();
        for isa in Isa::all().into_iter().skip(1) {
            let mut endings = Endings::of(&board, isa).unwrap();
            endings.usual_rows = 14;
            let first = Beginnings { all: vec![[0; _]], rows_left: 14 };
            assert!(endings.complete(first, &mut Scratch::default()).is_err());
            let solutions = Solutions::new(
                Source::InHalves(InHalves::new(&board, endings).unwrap().into()),
                None,
            );
            assert!(solutions.clone().take(expected.len()).eq(expected.iter().cloned()));
            assert!(on_threads(solutions, 2, expected.len()).starts_with(&expected));
        }
    }

    fn on_threads(solutions: Solutions, threads: usize, least: usize) -> Vec<Vec<usize>> {
        let mut listed = Vec::new();
        let add = |batch: &mut Vec<Vec<usize>>, columns: &[usize]| batch.push(columns.into());
        let take = |batch| {
            listed.extend(batch);
            Ok(listed.len() < least)
        };
        Counter::new().threads(threads).list(solutions, add, take).unwrap();
        listed
    }

    #[test]
    fn large_lists_are_the_same_on_vectors_and_on_threads() {
        let flat = Board::new(13).unwrap();
        let mut random = fastrand::Rng::with_seed(4);
        let squares = (0..400).map(|at| Square::new(at / 20, at % 20));
        let crowded =
            Board::new(20).unwrap().with_blocked(squares.filter(|_| random.f32() < 0.48)).unwrap();
        let given =
            Board::new(17).unwrap().with_queens([Square::new(16, 0), Square::new(9, 4)]).unwrap();
        for board in [flat, given, crowded, Board::new(17).unwrap().with_torus(true)] {
            let expected: Vec<Vec<usize>> =
                board.solutions_by(Isa::all()[0]).unwrap().take(50_000).collect();
            for threads in [1, 5] {
                let listed = on_threads(board.solutions().unwrap(), threads, expected.len());
                assert!(expected.len() == 50_000 && listed.starts_with(&expected), "{board:?}");
            }
        }
    }
}
