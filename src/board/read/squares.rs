//! Turns a stack of squares into boards. Squares do not say how large their board is, nor where
//! one board ends and the next begins, unless they are a full placement: N squares that reach as
//! far as row or column N.

use super::found::{Draft, Found};
use super::pieces::Name;
use super::stack::Placed;
use super::{Form, Reader, doubt_at, error_at, form_doubt, lists};
use crate::board::{Board, Square};
use crate::error::{Remedy, Result};

/// The size of the smallest board that has all these squares.
pub(super) fn least_size(names: &[Name], reader: Reader) -> usize {
    let first = i64::from(reader.first_number.unwrap_or(1));
    let reach = |name: &Name| match *name {
        Name::Chess { file, rank } => file.max(rank).into(),
        Name::Pair([row, column]) => i64::from(row.max(column)) + 1 - first,
    };
    names.iter().map(reach).max().unwrap_or(0).max(0) as usize
}

pub(super) fn is_full(names: &[Name], reader: Reader) -> bool {
    names.len() >= reader.size.unwrap_or_else(|| least_size(names, reader))
}

/// Each group is the squares of one line, or of one pair of brackets around several.
pub(super) fn add_groups(groups: Vec<Placed<Vec<Name>>>, found: &mut Found) -> Result<()> {
    let reader = found.reader;
    let are_boards = groups.iter().all(|it| it.piece.len() > 1 && is_full(&it.piece, reader));
    // A separator after the last pair of a board shows that a pair is missing.
    let last_lines = if are_boards { &groups[..] } else { &groups[groups.len() - 1..] };
    let is_open = |group: &&Placed<Vec<Name>>| {
        let text = group.text.trim_end_matches(' ');
        let ends = ["),", ");", ")\t"].into_iter().filter(|end| text.ends_with(end));
        ends.map(|end| text.matches(end).count()).any(|it| it > 1 && it >= group.piece.len())
    };
    if let Some(group) = last_lines.iter().find(is_open) {
        return Err(error_at(group.line, "a field is empty"));
    }
    if are_boards {
        return groups
            .into_iter()
            .try_for_each(|it| found.add(it.line, Form::Squares, Draft::Squares(it.piece)));
    }
    let all: Vec<Name> = groups.iter().flat_map(|group| group.piece.iter().copied()).collect();
    let (line, is_bare) = (groups[0].line, !groups[0].text.contains(['(', '[', '{', '<', ':']));
    if let (&[Name::Pair(numbers)], true, None) = (&all[..], is_bare, reader.form)
        && reader.size.is_none()
    {
        let piece = lists::List { numbers: numbers.into(), is_in_brackets: true };
        return lists::add_lists(vec![Placed { line, text: "", piece }], found);
    }
    let is_one_placement = all.len() == reader.size.unwrap_or_else(|| least_size(&all, reader));
    if reader.form.is_none() && !is_one_placement {
        if groups.len() > 1 && groups.iter().any(|group| group.piece.len() > 1) {
            let cause = "these squares may be one board with those above, or a board of their own; \
                         put a blank line between boards";
            return Err(form_doubt(groups[1].line, cause));
        }
        // Online judges begin with the size, and then the size again or the number of squares.
        if let (Name::Pair([size, second]), true) = (all[0], is_bare && all.len() > 1)
            && reader.size == Some(size as usize)
            && [size, all.len() as i32 - 1].contains(&second)
        {
            let cause = "this may be a square, or a heading with the size; in that case remove it";
            return Err(form_doubt(line, cause));
        }
    }
    found.add(line, Form::Squares, Draft::Squares(all))
}

/// The board of size `n` with queens on these squares.
pub(super) fn board(names: &[Name], n: usize, reader: Reader, line: usize) -> Result<Board> {
    let first = i32::from(reader.first_number.unwrap_or(1));
    let square = |&name: &Name| {
        let (row, column) = match name {
            Name::Chess { file, rank } => (n as i64 - i64::from(rank), i64::from(file) - 1),
            Name::Pair([row, column]) => {
                (i64::from(row) - i64::from(first), i64::from(column) - i64::from(first))
            }
        };
        match name {
            _ if [row, column].iter().all(|line| (0..n as i64).contains(line)) => {
                Ok(Square::new(row as usize, column as usize))
            }
            Name::Pair(pair) if pair.contains(&0) && first == 1 => {
                Err(doubt_at(line, "there is no row or column 0", &[Remedy::NumberFromZero]))
            }
            _ => Err(error_at(line, format!("a square is off the board of size {n}"))),
        }
    };
    let board =
        Board::new(n)?.with_queens(names.iter().map(square).collect::<Result<Vec<_>>>()?)?;
    if board.queens().len() < names.len() {
        return Err(error_at(line, "a square is named twice"));
    }
    Ok(board)
}
