//! Boards side by side.

use super::svg::{self, BLUE, INK, RED};
use crate::board::{Board, Square};
use crate::error::{Error, Result};

/// More red lines than this would hide the board.
const MOST_ATTACKS: usize = 2000;

/// A picture of some boards, with coordinates. It is shown as SVG.
///
/// ```
/// let board = queens::Board::new(4)?;
/// let mut sheet = queens::Sheet::new(1);
/// for columns in board.solutions()? {
///     sheet.add_solution(&board, &columns)?;
/// }
/// assert!(sheet.to_string().starts_with("<svg"));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// The size of each board, and the SVG of what stands on it.
    boards: Vec<(usize, String)>,
    first_number: usize,
}

impl Sheet {
    /// The widest board that can be drawn.
    pub const MAX_SIZE: usize = 1000;

    /// A sheet without boards, whose rows and columns will be numbered from `first_number`.
    pub fn new(first_number: usize) -> Sheet {
        Sheet { boards: Vec::new(), first_number }
    }

    /// Adds a board with a queen in these columns of its first rows. Its given queens are blue.
    /// Queens that attack each other are red, and joined by a line.
    ///
    /// ```
    /// let mut sheet = queens::Sheet::new(1);
    /// sheet.add_solution(&queens::Board::new(4)?, &[2, 0, 1, 3])?;
    /// assert_eq!(sheet.to_string().matches("class=\"attack\"").count(), 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn add_solution(&mut self, board: &Board, columns: &[usize]) -> Result<()> {
        let full = board.clone().with_queens(Square::in_columns(columns))?;
        self.add(&full, |&queen| board.has_queen(queen))
    }

    /// The same for a board whose given queens are the placement. None of them is blue.
    pub fn add_placement(&mut self, board: &Board) -> Result<()> {
        self.add(board, |_| false)
    }

    fn add(&mut self, board: &Board, is_blue: impl Fn(&Square) -> bool) -> Result<()> {
        if board.size() > Sheet::MAX_SIZE {
            let most = Sheet::MAX_SIZE;
            let n = board.size();
            return Err(Error::Limit(format!("a picture shows boards up to {most} wide, not {n}")));
        }
        let pairs = board.attacking_pairs(MOST_ATTACKS);
        let is_attacked = |queen: &Square| pairs.iter().any(|(a, b)| a == queen || b == queen);
        let colour = |queen: &Square| match (is_attacked(queen), is_blue(queen)) {
            (true, _) => RED,
            (false, true) => BLUE,
            (false, false) => INK,
        };
        let mut content = svg::blocked(board);
        content.extend(pairs.iter().map(|&(a, b)| self.attack(a, b, board.size())));
        content.extend(board.queens().iter().map(|queen| svg::queen(*queen, colour(queen))));
        self.boards.push((board.size(), content));
        Ok(())
    }

    /// The line from `a` down to `b`. On a torus it may leave by one side, and come back by the other.
    fn attack(&self, a: Square, b: Square, n: usize) -> String {
        let [[x, y], [to_x, to_y]] = [a, b].map(|it| [it.column as f64 + 0.5, it.row as f64 + 0.5]);
        let down = b.row - a.row;
        let across = a.column.abs_diff(b.column);
        let path = if down == 0 || across == 0 || down == across {
            format!("M{x} {y} {to_x} {to_y}")
        } else {
            let (leaves, returns) =
                if b.column < a.column { (n as f64, 0.0) } else { (0.0, n as f64) };
            let edge_y = y + (leaves - x).abs();
            format!("M{x} {y} {leaves} {edge_y}M{returns} {edge_y} {to_x} {to_y}")
        };
        let [a, b] = [a, b].map(|square| square.numbered_from(self.first_number));
        format!(
            "<path class=\"attack\" d=\"{path}\" stroke=\"{RED}\" stroke-width=\".1\">\
             <title>{a} attacks {b}</title></path>"
        )
    }
}

impl std::fmt::Display for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const MARGIN: f64 = 30.0;
        let len = self.boards.len();
        let widest = self.boards.iter().map(|&(n, _)| n).max().unwrap_or(1);
        let side = (widest * (400 / widest.max(1)).clamp(4, 24)).max(24) as f64;
        let across = len.min(4).max((len as f64).sqrt().ceil() as usize).max(1);
        let span = |places: usize| places as f64 * (side + 2.0 * MARGIN);
        let mut body = String::new();
        for (index, (n, content)) in self.boards.iter().enumerate() {
            let corner = [index % across, index / across].map(|before| span(before) + MARGIN);
            body += &svg::board(*n, corner, side, content);
            body += &svg::frame(corner, side, "#8a6f4a", 1.0);
            body += &svg::coordinates(*n, corner, side, self.first_number);
        }
        let size = [across, len.div_ceil(across).max(1)].map(span);
        f.write_str(&svg::document(size, "N-Queens boards", &body))
    }
}
