//! Boards: given queens, blocked squares, and who attacks whom.

mod check;
mod read;
mod square;
mod text_form;

pub use check::Fault;
pub use read::{Reader, Reading, Total};
pub use square::Square;

use crate::error::{Error, Result};

/// A square board, flat or a torus, perhaps with given queens and blocked squares.
///
/// A solution has a queen in every row, none attacking another. It includes the given queens, and
/// has none on a blocked square. A blocked square does not stop an attack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    torus: bool,
    /// Both lists are sorted, and have no repeats.
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

impl Board {
    /// The widest board.
    pub const MAX_SIZE: usize = 20_000_000;

    /// An empty, flat board.
    ///
    /// ```
    /// assert_eq!(queens::Board::new(8)?.solutions()?.count(), 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new(size: usize) -> Result<Board> {
        if size > Board::MAX_SIZE {
            return Err(Error::Limit(format!(
                "a board of size {size} is too wide; the most is {}",
                Board::MAX_SIZE
            )));
        }
        Ok(Board { size, torus: false, queens: Vec::new(), blocked: Vec::new() })
    }

    /// Adds given queens. They may attack each other, which leaves no solution.
    ///
    /// ```
    /// let board = queens::Board::new(8)?.with_queens([queens::Square::new(0, 0)])?;
    /// assert_eq!(board.solutions()?.count(), 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn with_queens(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Board> {
        append(&mut self.queens, squares);
        self.tidied()
    }

    /// Adds blocked squares.
    ///
    /// ```
    /// let board = queens::Board::new(8)?.with_blocked([queens::Square::new(0, 0)])?;
    /// assert_eq!(board.solutions()?.count(), 88);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn with_blocked(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Board> {
        append(&mut self.blocked, squares);
        self.tidied()
    }

    /// Makes the diagonals wrap around the edges, or not.
    ///
    /// ```
    /// assert_eq!(queens::Board::new(7)?.with_torus(true).solutions()?.count(), 28);
    /// # Ok::<(), queens::Error>(())
    /// ```
    #[must_use]
    pub fn with_torus(self, torus: bool) -> Board {
        Board { torus, ..self }
    }

    /// The number of rows, and of columns.
    ///
    /// ```
    /// assert_eq!(queens::Board::new(8)?.size(), 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether the diagonals wrap around.
    ///
    /// ```
    /// assert!(!queens::Board::new(8)?.is_torus());
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn is_torus(&self) -> bool {
        self.torus
    }

    /// The given queens, in reading order.
    ///
    /// ```
    /// let board: queens::Board = "2 0 0 0".parse()?;
    /// assert_eq!(board.queens(), [queens::Square::new(0, 1)]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, in reading order.
    ///
    /// ```
    /// let corner = queens::Square::new(0, 0);
    /// assert_eq!(queens::Board::new(4)?.with_blocked([corner, corner])?.blocked(), [corner]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// Whether it has no given queen and no blocked square.
    ///
    /// ```
    /// assert!(queens::Board::new(8)?.is_empty());
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocked.is_empty()
    }

    /// Whether it is empty and flat: the board of the classic problem.
    pub(crate) fn is_plain(&self) -> bool {
        self.is_empty() && !self.torus
    }

    /// Whether it is flat, has no given queen, and has just its two main diagonals blocked.
    pub(crate) fn has_only_diagonals_blocked(&self) -> bool {
        // A board may be too wide for its diagonals to be listed, so the length is compared first.
        self.blocked.len() >= self.size
            && self.blocked == Square::main_diagonals(self.size)
            && self.queens.is_empty()
            && !self.torus
    }

    pub(crate) fn has_queen(&self, square: Square) -> bool {
        self.queens.binary_search(&square).is_ok()
    }

    pub(crate) fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
    }

    /// Whether a square is neither blocked nor attacked by a given queen.
    pub(crate) fn is_free(&self, square: Square) -> bool {
        !self.is_blocked(square) && !self.queens.iter().any(|&queen| self.attacks(queen, square))
    }

    /// The column of each row's given queen, and 0 for a row without one.
    pub(crate) fn given_columns(&self) -> Vec<usize> {
        let mut columns = vec![0; self.size];
        for queen in &self.queens {
            columns[queen.row] = queen.column;
        }
        columns
    }

    /// The rows without a given queen.
    pub(crate) fn open_rows(&self) -> Vec<usize> {
        self.without_queen(|queen| queen.row)
    }

    pub(crate) fn open_columns(&self) -> Vec<usize> {
        self.without_queen(|queen| queen.column)
    }

    fn without_queen(&self, line: impl Fn(&Square) -> usize) -> Vec<usize> {
        let mut open = vec![true; self.size];
        for queen in self.queens.iter() {
            open[line(queen)] = false;
        }
        (0..self.size).filter(|&i| open[i]).collect()
    }

    /// Whether it has no solution for a reason that takes no search: given queens attack each
    /// other, or it is a torus whose size shares a factor with 6 (Pólya, 1918).
    pub(crate) fn is_hopeless(&self) -> bool {
        let shares_factor = self.size.is_multiple_of(2) || self.size.is_multiple_of(3);
        self.torus && self.size > 0 && shares_factor || !self.attacking_pairs(1).is_empty()
    }

    /// A square's row, column and two diagonals, each as a number below twice the size.
    #[inline]
    pub(crate) fn lines(&self, square: Square) -> [usize; 4] {
        let [sum, difference] = square.diagonals(self.size, self.torus);
        [square.row, square.column, sum, difference]
    }

    pub(crate) fn attacks(&self, a: Square, b: Square) -> bool {
        self.lines(a).into_iter().zip(self.lines(b)).any(|(a, b)| a == b)
    }

    fn tidied(mut self) -> Result<Board> {
        let n = self.size;
        for squares in [&mut self.queens, &mut self.blocked] {
            if let Some(square) =
                squares.iter().find(|square| square.row >= n || square.column >= n)
            {
                return Err(Error::Invalid(format!(
                    "square {square} is off the board of size {n}"
                )));
            }
            squares.sort_unstable();
            squares.dedup();
        }
        match self.queens.iter().find(|&&queen| self.is_blocked(queen)) {
            Some(square) => Err(Error::Invalid(format!(
                "square {square} has a queen and is blocked; drop one of the two"
            ))),
            None => Ok(self),
        }
    }
}

/// A first list is taken over as it is, since a copy of a long one would double the memory.
fn append(list: &mut Vec<Square>, squares: impl IntoIterator<Item = Square>) {
    match list.is_empty() {
        true => *list = squares.into_iter().collect(),
        false => list.extend(squares),
    }
}
