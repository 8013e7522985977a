//! Lists solutions one at a time, in lexicographic order.

use crate::board::Board;
use crate::engine::Clock;
use crate::error::Result;
use crate::methods::Method;
use crate::methods::symmetric::SymmetricLister;
use crate::methods::tightest::Lister;
use crate::plan::check_method;
use crate::problem::{Problem, Turn};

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
        let unproven = (!self.is_plain()).then(|| self.clone());
        Ok(Solutions::new(Source::Board(Lister::new(self)?.into()), unproven))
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
    Board(Box<Lister>),
    Symmetric(SymmetricLister),
    Ended,
}

impl Solutions {
    fn new(source: Source, unproven: Option<Board>) -> Solutions {
        Solutions { source, listed: 0, clock: Clock::new(), unproven }
    }

    /// It calls `on_steps` now and then with the steps of the search, and an error there stops it.
    pub(crate) fn try_next(
        &mut self,
        on_steps: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        let next = match &mut self.source {
            Source::Board(lister) => lister.next(on_steps)?,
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
