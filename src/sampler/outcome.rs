//! What the guided and the unguided swarms have in common.

use crate::board::Square;
use crate::engine::Stoppable;
use crate::random::Random;

/// One kind of swarm, set up for a board.
pub(super) trait Swarms: Sync {
    /// The number of paths that is tried first.
    fn first_size(&self) -> usize;

    /// A bound on the number of different paths.
    fn most_paths(&self) -> f64;

    /// The most memory that a swarm needs for each path of its size.
    fn bytes_per_path(&self) -> usize;

    /// Runs one swarm. `go_on` is asked many times a second whether to.
    fn swarm(
        &self,
        size: usize,
        random: &mut Random,
        go_on: &dyn Fn() -> Stoppable<()>,
    ) -> Stoppable<SwarmOutcome>;
}

/// What one swarm found.
pub(super) struct SwarmOutcome {
    /// The logarithm of its estimate. That is minus infinity if every path died.
    pub(super) log_estimate: f64,
    /// The new queens of one solution, which was drawn by weight.
    pub(super) drawn: Vec<Square>,
    /// Roughly the nanoseconds that it took. They are worked out from what it did and not read from a
    /// clock, so that a seed repeats.
    pub(super) work: f64,
}

/// The queens of all the paths of a swarm. Copies of one path share its queens, so each queen points
/// to the one before it.
#[derive(Default)]
pub(super) struct History(Vec<Queen>);

struct Queen {
    row: u16,
    column: u16,
    before: u32,
}

impl History {
    /// The last queen of a path that has none.
    pub(super) const NO_QUEEN: u32 = u32::MAX;
    pub(super) const BYTES_PER_QUEEN: usize = size_of::<Queen>();

    /// Adds a queen to the path that ends with `before`, and returns her place.
    pub(super) fn add(&mut self, before: u32, square: Square) -> u32 {
        self.0.push(Queen { row: square.row as u16, column: square.column as u16, before });
        // The limit on memory keeps the number of queens far below 2^32.
        self.0.len() as u32 - 1
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn path_to(&self, mut last: u32) -> Vec<Square> {
        let mut queens = Vec::new();
        while last != History::NO_QUEEN {
            let Queen { row, column, before } = self.0[last as usize];
            queens.push(Square::new(row.into(), column.into()));
            last = before;
        }
        queens
    }
}
