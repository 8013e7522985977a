//! Forsyth-Edwards notation, in which a number is a run of free squares.

use super::found::{Draft, Found, error_at};
use super::row::not_a_square;
use super::tokens::{Sign, sign};
use crate::{Result, Square};

pub(super) fn add(found: &mut Found, line: u32, fen: &str) -> Result<()> {
    let (n, mut draft) = (fen.split('/').count(), Draft::default());
    for (row, mut rest) in fen.split('/').enumerate() {
        let mut column: usize = 0;
        while let Some(c) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let square = Square { row, column };
            match sign(c) {
                _ if digits > 0 => {}
                Some(Sign::Free) => {}
                Some(Sign::Queen) => draft.queens.push(square),
                Some(Sign::Blocked) => draft.blocked.push(square),
                None => return Err(error_at(line, not_a_square(c))),
            }
            let squares = if digits > 0 { rest[..digits].parse().unwrap_or(usize::MAX) } else { 1 };
            (column, rest) = (column.saturating_add(squares), &rest[digits.max(c.len_utf8())..]);
            found.has_room_for(draft.len())?;
        }
        if column != n {
            return Err(error_at(
                line,
                format!(
                    "row {} of the FEN has {column} squares, but the board has {n} rows",
                    row + 1
                ),
            ));
        }
    }
    found.add(line, "FEN", n, draft)
}
