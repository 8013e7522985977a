//! The row search: the classic backtracker, with bitmasks in place of a board.
//!
//! It places a queen in each row from the top. Three bitmasks say which squares of the next row are
//! attacked along columns and along the two kinds of diagonal. Going down a row, the diagonals'
//! masks shift by one. `docs/four-queens.md` shows this on a small board.
//!
//! | file | its job |
//! |---|---|
//! | `open_rows.rs` | a board as the search sees it, and the three masks |
//! | `positions.rs` | splits the tree into work for the engine, and skips its mirrored half |
//! | `scalar.rs` | searches a subtree by plain recursion |
//! | `vector.rs` | searches a subtree with a vector of boards at a time |
//! | `endings.rs` | lists the solutions of the last rows by that search |

pub(crate) mod endings;
mod open_rows;
mod positions;
mod scalar;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use positions::RowSearch;
