//! Boards side by side.

use super::svg::{self, INK, RED};
use crate::{Board, Error, Result, Square};

/// More would hide the board.
const MOST_ATTACKS: usize = 2000;

/// A picture of some boards, with coordinates. It is shown as SVG.
///
/// ```
/// let board = queens::Board::new(4)?;
/// let mut sheet = queens::Sheet::new();
/// for columns in board.solutions()? {
///     sheet.add_solution(&board, &columns)?;
/// }
/// assert!(sheet.to_string().starts_with("<svg"));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    /// The size of each, and what stands on it.
    boards: Vec<(usize, String)>,
}

impl Sheet {
    /// The widest board that can be drawn.
    pub const MAX_SIZE: usize = 1000;

    /// A sheet without boards.
    ///
    /// ```
    /// assert!(!queens::Sheet::new().to_string().contains("#squares"));
    /// ```
    pub fn new() -> Sheet {
        Sheet::default()
    }

    /// Adds a board with a queen in these columns of its first rows. Given queens are blue.
    ///
    /// ```
    /// queens::Sheet::new().add_solution(&queens::Board::new(4)?, &[1, 3, 0, 2])?;
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn add_solution(&mut self, board: &Board, columns: &[usize]) -> Result<()> {
        if columns.len() > board.size() || columns.iter().any(|&column| column >= board.size()) {
            return Err(Error::Invalid(format!(
                "a queen is off the board of size {}",
                board.size()
            )));
        }
        self.add(board, || svg::found(board, columns) + &svg::given(board))
    }

    /// Adds a board with its given queens. Those that attack each other are red, and joined by a line.
    ///
    /// ```
    /// let mut sheet = queens::Sheet::new();
    /// sheet.add_placement(&queens::Board::parse(b"3 1 2 4", None)?[0])?;
    /// assert_eq!(sheet.to_string().matches("class=\"attack\"").count(), 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn add_placement(&mut self, board: &Board) -> Result<()> {
        self.add(board, || {
            let pairs = board.attacking_pairs(MOST_ATTACKS);
            let mut attacked: Vec<Square> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
            attacked.sort_unstable();
            let queens = board.queens().iter().map(|queen| {
                svg::queen(*queen, if attacked.binary_search(queen).is_ok() { RED } else { INK })
            });
            pairs.iter().map(attack).chain(queens).collect()
        })
    }

    fn add(&mut self, board: &Board, queens: impl FnOnce() -> String) -> Result<()> {
        Sheet::check_size(board)?;
        self.boards.push((board.size(), svg::blocked(board) + &queens()));
        Ok(())
    }

    pub(crate) fn check_size(board: &Board) -> Result<()> {
        match board.size() {
            ..=Sheet::MAX_SIZE => Ok(()),
            n => Err(Error::Limit(format!(
                "a picture shows boards up to {} wide, not {n}",
                Sheet::MAX_SIZE
            ))),
        }
    }
}

fn attack((a, b): &(Square, Square)) -> String {
    format!(
        "<line class=\"attack\" x1=\"{}.5\" y1=\"{}.5\" x2=\"{}.5\" y2=\"{}.5\" stroke=\"{RED}\" \
         stroke-width=\".1\"><title>{a} attacks {b}</title></line>",
        a.column, a.row, b.column, b.row
    )
}

impl std::fmt::Display for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const MARGIN: f64 = 30.0;
        let (len, widest) =
            (self.boards.len(), self.boards.iter().map(|&(n, _)| n).max().unwrap_or(1));
        let side = (widest * (400 / widest.max(1)).clamp(4, 24)).max(24) as f64;
        let across = len.min(4).max((len as f64).sqrt().ceil() as usize).max(1);
        let span = |places: usize| places as f64 * (side + 2.0 * MARGIN);
        let mut body = String::new();
        for (index, (n, content)) in self.boards.iter().enumerate() {
            let corner = [index % across, index / across].map(|before| span(before) + MARGIN);
            body += &svg::board(*n, corner, side, content);
            body += &svg::frame(corner, side, "#8a6f4a", 1.0);
            body += &svg::coordinates(*n, corner, side);
        }
        let size = [across, len.div_ceil(across).max(1)].map(span);
        f.write_str(&svg::document(size, "N-Queens boards", &body))
    }
}
