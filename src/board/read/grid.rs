//! Turns a stack of rows into grids.

use super::found::{Draft, Found};
use super::pieces::Row;
use super::stack::Placed;
use super::tokens::{Sign, sign};
use super::{Form, Reader, error_at, form_doubt};
use crate::board::{Board, Square};
use crate::error::Result;

/// Grids narrower than this must be parted by something, or the rows of one wide grid that was
/// misread could pass for several of them.
const NARROWEST_UNPARTED: usize = 4;

/// Whether a row is of one sign with which people also draw a line, or has only empty fields.
pub(super) fn may_be_rule(row: &Placed<Row>) -> bool {
    let is_all = |signs: &str| row.text.chars().all(|c| c.is_whitespace() || signs.contains(c));
    ["-", "_", "*", "#", ",;\""].into_iter().any(is_all)
}

pub(super) fn add_rows(mut rows: Vec<Placed<Row>>, found: &mut Found) -> Result<()> {
    // A spreadsheet, or a shell, may drop the empty fields at the end of each line.
    let is_ragged = rows.iter().any(|it| it.piece.width != rows[0].piece.width)
        && rows.iter().all(|it| it.piece.free.is_none() && it.piece.width <= rows.len())
        && rows.iter().any(|it| it.text.starts_with('\t'));
    if is_ragged {
        let width = rows.len();
        rows.iter_mut().for_each(|row| row.piece.width = width);
    }
    if let Some(row) = rows.iter().find(|row| row.piece.width == 1 && row.text.starts_with(' ')) {
        return Err(error_at(row.line, "spaces do not count as squares; write . for a free one"));
    }
    let is_lone_mark = matches!(&rows[..], [row] if row.piece.width == 1 && may_be_rule(row));
    let parted = match found.reader.form {
        Some(_) => part(&rows, |_| false)?,
        None if is_lone_mark => Vec::new(),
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
    add_grids(parted, Form::Grid, found)
}

/// Rows that make a square.
pub(super) struct Grid<'a>(Vec<&'a Placed<'a, Row>>);

/// Parts some rows into grids, if `is_rule` tells which of them lie between grids.
pub(super) fn part<'a>(
    rows: &'a [Placed<Row>],
    is_rule: impl Fn(&Placed<Row>) -> bool,
) -> Result<Vec<Grid<'a>>> {
    // Between rows that have bars at their sides, a rule is a part of the frame.
    let is_framed = rows.iter().any(|row| row.text.trim_start().starts_with('|'));
    let rows: Vec<&Placed<Row>> = rows.iter().filter(|row| !is_framed || !is_rule(row)).collect();
    let between_rules = rows.split(|row| is_rule(row)).filter(|rows| !rows.is_empty());
    let grids = between_rules.flat_map(|rows| {
        let width = rows[0].piece.width;
        let is_several = width >= NARROWEST_UNPARTED && rows.len().is_multiple_of(width);
        rows.chunks(if is_several { width } else { rows.len() })
    });
    grids.map(|rows| square(rows.into())).collect()
}

pub(super) fn square<'a>(rows: Vec<&'a Placed<Row>>) -> Result<Grid<'a>> {
    let width = rows[0].piece.width;
    if let Some((number, row)) = (1..).zip(&rows).find(|(_, row)| row.piece.width != width) {
        let cause = format!("row {number} has {} squares, but row 1 has {width}", row.piece.width);
        return Err(error_at(row.line, cause));
    }
    if rows.len() != width {
        let cause = format!("the board is {width} wide but has {} row(s)", rows.len());
        return Err(error_at(rows[rows.len() - 1].line, cause));
    }
    Ok(Grid(rows))
}

pub(super) fn add_grids(grids: Vec<Grid>, form: Form, found: &mut Found) -> Result<()> {
    for Grid(rows) in grids {
        found.add(rows[0].line, form, Draft::Board(board(&rows, found.reader)?))?;
    }
    Ok(())
}

fn board(rows: &[&Placed<Row>], reader: Reader) -> Result<Board> {
    let (width, line) = (rows.len(), rows[0].line);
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
            return Err(form_doubt(line, cause));
        }
    }
    board.with_blocked(marked(|c| sign(c) == Some(Sign::Blocked)))
}
