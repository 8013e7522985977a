//! A program may show each solution twice, as a list and then as a grid. That is one board.

use super::Form;
use super::found::Notation;
use crate::board::{Board, Square};

/// A placement as it was shown.
pub(super) struct Shown {
    pub(super) board: Board,
    pub(super) notation: Notation,
    /// Why it does not fit its size, if it does not.
    pub(super) flaw: Option<String>,
}

/// Keeps one of each run of equal boards in different notations.
pub(super) fn drop_second_showings(all: &mut Vec<Shown>) {
    if is_each_list_drawn_turned(all) {
        return all.retain(is_drawn);
    }
    let mut notations = Vec::new();
    all.dedup_by(|next, kept| {
        let is_equal = next.board == kept.board && next.flaw.is_none() && kept.flaw.is_none();
        let is_new_notation = next.notation != kept.notation && !notations.contains(&next.notation);
        if is_equal && is_new_notation {
            notations.push(next.notation);
        } else {
            notations.clear();
        }
        is_equal && is_new_notation
    });
}

fn is_drawn(shown: &Shown) -> bool {
    matches!(shown.notation.form, Form::Grid | Form::Matrix)
}

/// Many programs list the row of each column's queen, or count the rows from the bottom. Each list is then the
/// same turn or mirror image of the grid beside it, and the grid tells which board was meant. One such
/// pair shows nothing, since it may as well be two solutions.
fn is_each_list_drawn_turned(all: &[Shown]) -> bool {
    let (pairs, rest) = all.as_chunks::<2>();
    let is_list_and_grid =
        |[a, b]: &[Shown; 2]| is_drawn(a) != is_drawn(b) && a.flaw.is_none() && b.flaw.is_none();
    let is_image = |symmetry: u8, [a, b]: &[Shown; 2]| {
        let last = a.board.size().saturating_sub(1);
        let image = |queen: &Square| {
            let row = if symmetry & 1 == 0 { queen.row } else { last - queen.row };
            let column = if symmetry & 2 == 0 { queen.column } else { last - queen.column };
            if symmetry & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
        };
        a.board.queens().len() == b.board.queens().len()
            && a.board.queens().iter().all(|queen| b.board.has_queen(image(queen)))
    };
    pairs.len() >= 2
        && rest.is_empty()
        && pairs.iter().all(is_list_and_grid)
        && (1..8).any(|symmetry| pairs.iter().all(|pair| is_image(symmetry, pair)))
}
