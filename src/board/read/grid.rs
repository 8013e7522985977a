//! Turns a stack of rows into grids.

use super::found::{Found, Written};
use super::pieces::{Placed, Row};
use super::tokens::{Sign, sign};
use super::{Form, Reader, error_at};
use crate::board::{Board, Square};
use crate::error::Result;

/// Grids narrower than this must be parted by something, or the rows of one wide grid that was
/// misread could pass for several of them.
const NARROWEST_UNPARTED: usize = 4;

/// Whether a row is of one sign with which people also draw a line, or has only empty fields, or could
/// be a comment.
pub(super) fn may_be_rule(row: &Placed<Row>) -> bool {
    let is_all = |signs: &str| row.text.chars().all(|c| c.is_whitespace() || signs.contains(c));
    ["-", "_", "*", "#", ",;\""].into_iter().any(is_all)
        || row.text.starts_with('#') && is_all("#-_*.")
}

pub(super) fn add_rows(mut rows: Vec<Placed<Row>>, form: Form, found: &mut Found) -> Result<()> {
    // A spreadsheet, or a shell, may drop the empty fields at the end of each line.
    let is_ragged = rows.iter().any(|it| it.piece.width != rows[0].piece.width)
        && rows.iter().all(|it| it.piece.free.is_none() && it.piece.width <= rows.len())
        && rows.iter().any(|it| it.text.starts_with('\t'));
    if is_ragged {
        let width = rows.len();
        for row in rows.iter_mut() {
            row.piece.width = width;
        }
    }
    if has_separator_after_each_row(&rows, found.reader) {
        for row in rows.iter_mut() {
            row.piece.width -= 1;
        }
    }
    if let Some(row) = rows.iter().find(|row| row.piece.width == 1 && row.text.starts_with(' ')) {
        return Err(error_at(row.line, "spaces do not count as squares; write . for a free one"));
    }
    // A placement that lacks its last row is a wrong one, if its size is known.
    let n = rows.len() + 1;
    let lacks_a_row = rows.iter().all(|row| row.piece.width == n && !may_be_rule(row));
    if found.reader.is_grading() && found.reader.size == Some(n) && lacks_a_row {
        rows.push(Placed { piece: Row { width: n, ..Row::default() }, ..rows[0] });
    }
    let parted = match found.reader.form {
        Some(_) => part(&rows, |_| false)?,
        None if rows.len() == 1 && may_be_rule(&rows[0]) => Vec::new(),
        // A line that could be a rule or a row is a row, unless only a rule makes the grids square.
        None => {
            let model = rows.iter().find(|row| !may_be_rule(row)).unwrap_or(&rows[0]);
            let is_unlike = |row: &Placed<Row>| {
                let is_other_sign =
                    row.piece.free.is_some_and(|sign| Some(sign) != model.piece.free);
                may_be_rule(row) && (row.piece.width != model.piece.width || is_other_sign)
            };
            part(&rows, is_unlike)
                .or_else(|error| part(&rows, |_| false).map_err(|_| error))
                .or_else(|error| part(&rows, may_be_rule).map_err(|_| error))?
        }
    };
    parted.iter().try_for_each(|rows| add_grid(rows, form, found))
}

/// Where a free square is an empty field, a separator at the end of a row looks like one more square. A
/// placement shows that it is none, by having no queen there and no row for it.
fn has_separator_after_each_row(rows: &[Placed<Row>], reader: Reader) -> bool {
    let n = rows[0].piece.width.saturating_sub(1);
    let ends_empty = |row: &Row| {
        row.width == n + 1 && row.free.is_none() && row.marks.iter().all(|&(column, _)| column < n)
    };
    reader.size.map_or(reader.wants_placements, |size| size == n)
        && n >= NARROWEST_UNPARTED
        && rows.len().is_multiple_of(n)
        && rows.iter().all(|row| ends_empty(&row.piece))
}

type Grids<'a> = Vec<Vec<&'a Placed<'a, Row>>>;

/// Parts some rows into grids, if `is_rule` tells which of them lie between grids.
fn part<'a>(rows: &'a [Placed<Row>], is_rule: impl Fn(&Placed<Row>) -> bool) -> Result<Grids<'a>> {
    // Between rows that have bars at their sides, a rule is a part of the frame.
    let is_framed = rows.iter().any(|row| row.text.trim_start().starts_with('|'));
    let rows: Vec<&Placed<Row>> = rows.iter().filter(|row| !is_framed || !is_rule(row)).collect();
    let between_rules = rows.split(|row| is_rule(row)).filter(|rows| !rows.is_empty());
    let grids = between_rules.flat_map(|rows| {
        let width = rows[0].piece.width;
        let is_several = width >= NARROWEST_UNPARTED && rows.len().is_multiple_of(width);
        rows.chunks(if is_several { width } else { rows.len() })
    });
    grids.map(|rows| require_square(rows).map(|()| rows.into())).collect()
}

fn require_square(rows: &[&Placed<Row>]) -> Result<()> {
    // Most rows are sound, so the width is that of the middle one.
    let mut widths: Vec<usize> = rows.iter().map(|row| row.piece.width).collect();
    widths.sort_unstable();
    let width = widths[widths.len() / 2];
    if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.piece.width != width) {
        let cause =
            format!("row {number} has {} squares, but others have {width}", row.piece.width);
        return Err(error_at(row.line, cause));
    }
    if rows.len() != width {
        let cause = format!("the board is {width} wide but has {} row(s)", rows.len());
        return Err(error_at(rows[rows.len() - 1].line, cause));
    }
    Ok(())
}

pub(super) fn add_grid(rows: &[&Placed<Row>], form: Form, found: &mut Found) -> Result<()> {
    require_square(rows)?;
    let reader = found.reader;
    let width = rows.len();
    let line = rows[0].line;
    let marked = |is_wanted: fn(char) -> bool| {
        let marks =
            (0..width).flat_map(|row| rows[row].piece.marks.iter().map(move |it| (row, it)));
        marks.filter(move |(_, mark)| is_wanted(mark.1)).map(|(row, mark)| Square::new(row, mark.0))
    };
    let board = Board::new(width)?.with_queens(marked(|c| sign(c) == Some(Sign::Queen)))?;
    if board.queens().is_empty() && reader.form.is_none() {
        let stars = Board::new(width)?.with_queens(marked(|c| c == '*'))?;
        if !stars.is_empty() && (reader.wants_placements || stars.faults(1).is_empty()) {
            let cause = "these * may be queens or blocked squares; \
                         write Q for a queen and # for a blocked square";
            return Err(error_at(line, cause));
        }
    }
    let board = board.with_blocked(marked(|c| sign(c) == Some(Sign::Blocked)))?;
    if reader.signs.is_some() && !board.blocked().is_empty() {
        return Err(error_at(line, "this grid has other signs than the two that were named"));
    }
    found.add(line, form, Written::Board(board))
}
