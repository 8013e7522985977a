//! Tells the boards on which a sampler's stated error cannot be trusted.
//!
//! Completing a board is NP-complete, so every sampler is misled by some board: most of the count lies
//! behind choices that look hopeless, all the swarms miss it, and their spread does not show that. Such
//! a trap is made of lines in which one queen forces the next. Take the rows and columns that have no given
//! queen, and call one **narrow** if fewer than half of its crossings with the others are open.
//!
//! The share is a half because dead squares can make a forced line look open. If some rows are confined to
//! as many columns, no other row can use its squares in those columns. But then either those rows or the
//! other columns are at most half open. A few narrow lines are no trap, since the unguided swarms fill the
//! tightest lines first, and so try those in all their combinations.

use super::open_rows;
use crate::board::Board;

/// With so many narrow lines, a board may hide most of its solutions.
const MANY: usize = 16;

pub(crate) fn has_many_narrow_lines(board: &Board) -> bool {
    if board.is_empty() {
        return false;
    }
    let rows = open_rows(board);
    let mut open_in_column = vec![0; board.size()];
    for &column in rows.iter().flat_map(|(_, columns)| columns) {
        open_in_column[column] += 1;
    }
    let of_rows = rows.iter().map(|(_, columns)| columns.len());
    let of_columns = board.open_columns().into_iter().map(|column| open_in_column[column]);
    of_rows.chain(of_columns).filter(|open| 2 * open < rows.len()).count() >= MANY
}
