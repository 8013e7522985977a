//! The classic backtracking search, told step by step.

use crate::board::{Board, Square};
use crate::error::{Error, Result};

/// The tree of 8 queens has 2057 nodes, and is about the largest that anyone reads.
const MOST_NODES: usize = 2500;
const WIDEST: usize = 64;

/// One step of the row-by-row search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A queen is placed. In a row with a given queen, only her square is tried.
    Place(Square),
    /// The first square is passed over, since the queen on the second attacks it.
    Attacked(Square, Square),
    /// A square is passed over, since it is blocked.
    Blocked(Square),
    /// Every row has a queen.
    Solution,
    /// The latest queen is taken back.
    BackUp(Square),
}

impl Board {
    /// Every step of the search on a flat board. A tree of more than 2500 nodes is refused.
    ///
    /// ```
    /// use queens::{Board, Square, Step};
    ///
    /// assert_eq!(Board::new(4)?.trace()?[0], Step::Place(Square::new(0, 0)));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn trace(&self) -> Result<Vec<Step>> {
        self.traced(false)
    }

    /// The same, up to the first solution.
    ///
    /// ```
    /// assert_eq!(queens::Board::new(12)?.trace_to_first()?.last(), Some(&queens::Step::Solution));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn trace_to_first(&self) -> Result<Vec<Step>> {
        self.traced(true)
    }

    fn traced(&self, ends_at_first: bool) -> Result<Vec<Step>> {
        if self.is_torus() {
            return Err(Error::Invalid("only a flat board can be traced, not a torus".into()));
        }
        let placed = Vec::new();
        let steps = Vec::new();
        let mut tracer = Tracer { board: self, ends_at_first, placed, steps, nodes: 0 };
        tracer.fill_next_row()?;
        Ok(tracer.steps)
    }
}

struct Tracer<'a> {
    board: &'a Board,
    ends_at_first: bool,
    placed: Vec<Square>,
    steps: Vec<Step>,
    nodes: usize,
}

impl Tracer<'_> {
    fn fill_next_row(&mut self) -> Result<()> {
        let board = self.board;
        let row = self.placed.len();
        self.nodes += 1;
        if self.nodes > MOST_NODES || board.size() > WIDEST {
            return Err(Error::Limit(format!(
                "this search is too large to read: a trace has at most {MOST_NODES} nodes and {WIDEST} columns. Try N up to 8, or give more queens"
            )));
        }
        if row == board.size() {
            self.steps.push(Step::Solution);
            return Ok(());
        }
        let given = board.queens().iter().find(|queen| queen.row == row);
        let squares = (0..board.size()).map(|column| Square { row, column });
        for square in squares.filter(|square| given.is_none_or(|given| given == square)) {
            let mut others =
                self.placed.iter().chain(board.queens()).filter(|&&queen| queen != square);
            if board.is_blocked(square) {
                self.steps.push(Step::Blocked(square));
            } else if let Some(&queen) = others.find(|&&queen| board.attacks(queen, square)) {
                self.steps.push(Step::Attacked(square, queen));
            } else {
                self.steps.push(Step::Place(square));
                self.placed.push(square);
                self.fill_next_row()?;
                if self.ends_at_first && self.steps.last() == Some(&Step::Solution) {
                    break;
                }
                self.placed.pop();
                self.steps.push(Step::BackUp(square));
            }
        }
        Ok(())
    }
}
