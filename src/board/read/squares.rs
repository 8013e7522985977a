//! Lists of squares. Squares do not say how large their board is, nor where one board ends and the
//! next begins, unless they are a full placement: N squares that reach as far as row or column N.

use super::figures::figures;
use super::found::{Fitted, Found, Written};
use super::pieces::{Name, Placed};
use super::{Form, Reader, doubt_at, error_at, lists};
use crate::board::{Board, Square};
use crate::error::{Remedy, Result};

/// The size of the smallest board that has all these squares.
fn least_size(names: &[Name], reader: Reader) -> usize {
    let first = i64::from(reader.first_number.unwrap_or(1));
    let reach = |name: &Name| match *name {
        Name::Chess { file, rank } => file.max(rank).into(),
        Name::Pair([row, column]) => i64::from(row.max(column)) + 1 - first,
    };
    names.iter().map(reach).max().unwrap_or(0).max(0) as usize
}

/// Whether the pairs of a file are placements that are numbered from 0. As with lists, that is so if some of them
/// make sense from 0 and none from 1, or if all have a 0 and none an N.
pub(super) fn are_from_zero(boards: &[&[Name]], reader: Reader) -> bool {
    let axis = |names: &[Name], axis: usize| -> Vec<i32> {
        names
            .iter()
            .filter_map(|it| if let Name::Pair(pair) = it { Some(pair[axis]) } else { None })
            .collect()
    };
    let is_full_from = |first: i32, names: &[Name]| {
        [0, 1].iter().all(|&it| lists::is_permutation(&axis(names, it), first))
    };
    let is_below_size = |names: &&[Name]| {
        let numbers = [axis(names, 0), axis(names, 1)].concat();
        numbers.contains(&0) && !numbers.contains(&(names.len() as i32))
    };
    // Pairs in the order of their second numbers may be an x and a y. That would be one guess too many, if
    // even the size is not given.
    let is_by_second = |names: &&[Name]| axis(names, 1).is_sorted() && !axis(names, 0).is_sorted();
    if reader.size.is_none() && reader.form.is_none() && boards.iter().all(is_by_second) {
        return false;
    }
    let any_from = |first: i32| boards.iter().any(|names| is_full_from(first, names));
    !boards.is_empty() && (any_from(0) && !any_from(1) || boards.iter().all(is_below_size))
}

/// Whether they are squares, and too few for a full placement.
pub(super) fn are_loose(written: &Written, reader: Reader) -> bool {
    let Written::Squares(names) = written else { return false };
    names.len() < reader.size.unwrap_or(least_size(names, reader))
}

/// Each phrase is the squares of one line, or of one pair of brackets around several.
pub(super) fn add_phrases(phrases: Vec<Placed<Vec<Name>>>, found: &mut Found) -> Result<()> {
    let reader = found.reader;
    let size_of = |names: &[Name]| reader.size.unwrap_or_else(|| least_size(names, reader));
    let is_full =
        |it: &&Placed<Vec<Name>>| it.piece.len() > 1 && it.piece.len() >= size_of(&it.piece);
    let is_time = |it: &Placed<Vec<Name>>| {
        it.piece.len() == 1
            && figures(it.text).free.len() < 2
            && matches!(it.piece[0], Name::Pair(_))
    };
    let others = phrases.iter().filter(|it| !is_time(it));
    let full = others.clone().filter(is_full).count();
    // Among placements of a known size, one that is too short is a wrong one.
    if full == others.count() || full > 0 && reader.is_grading() {
        for phrase in phrases {
            match is_time(&phrase) {
                true => found.squares_or_times.push((phrase.line, phrase.piece[0])),
                false => found.add(phrase.line, Form::Squares, Written::Squares(phrase.piece))?,
            }
        }
        return Ok(());
    }
    let all: Vec<Name> = phrases.iter().flat_map(|phrase| phrase.piece.iter().copied()).collect();
    let line = phrases[0].line;
    let is_bare = !phrases[0].text.contains(['(', '[', '{', '<', ':']);
    let is_untold = reader.form.is_none() && reader.size.is_none();
    if let ([Name::Pair(numbers)], true) = (&all[..], is_bare && is_untold) {
        return found.add(line, Form::Columns, Written::Columns(numbers.to_vec()));
    }
    if reader.form.is_none() && all.len() != size_of(&all) && phrases.len() > 1 {
        if let Some(phrase) = phrases.iter().find(|it| it.piece.len() > 1) {
            if let Some(short) = phrases.iter().find(|it| !is_full(it)).filter(|_| full > 0) {
                let cause = "these squares are too few for a board like those beside them";
                return Err(doubt_at(short.line, cause, &[Remedy::GiveSize]));
            }
            let cause = "these squares may be one board with those beside them, or a board of their \
                         own; put a blank line between boards, or all of one board on one line";
            return Err(error_at(phrase.line, cause));
        }
        // Online judges begin with the size, and then the size again or the number of squares.
        if let (Name::Pair([size, second]), true) = (all[0], is_bare)
            && reader.size.unwrap_or(all.len() - 1) == size as usize
            && [size, all.len() as i32 - 1].contains(&second)
        {
            let as_squares = Remedy::GiveForm { form: Form::Squares, size: Some(size as usize) };
            let cause = "this may be a square, or a heading with the size";
            return Err(doubt_at(line, cause, &[as_squares, Remedy::Comment]));
        }
    }
    found.add(line, Form::Squares, Written::Squares(all))
}

/// The board with queens on those of these squares that lie on it, and why any do not. Unless its `size`
/// is known, they must be a full placement.
pub(super) fn board(
    names: &[Name],
    size: Option<usize>,
    reader: Reader,
    line: usize,
) -> Result<Fitted> {
    let least = least_size(names, reader);
    // A checker's placement may have one square off the board.
    let is_full = least == names.len() || reader.wants_placements && least <= names.len() + 1;
    let Some(n) = size.or(is_full.then_some(least.min(names.len()))) else {
        let cause = "these squares do not tell the size of their board";
        return Err(doubt_at(line, cause, &[Remedy::GiveSize]));
    };
    let has_zero =
        |axis: usize| names.iter().any(|it| matches!(it, Name::Pair(pair) if pair[axis] == 0));
    let has_zeros = has_zero(0) && has_zero(1);
    let first = i64::from(reader.first_number.unwrap_or(1));
    let mut pairs = Vec::new();
    let mut queens = Vec::new();
    for &name in names {
        let lines = match name {
            Name::Chess { file, rank } => [n as i64 - i64::from(rank), i64::from(file) - 1],
            Name::Pair(pair) => {
                pairs.push(pair);
                pair.map(|it| i64::from(it) - first)
            }
        };
        if lines.iter().all(|line| (0..n as i64).contains(line)) {
            queens.push(Square::new(lines[0] as usize, lines[1] as usize));
        }
    }
    let is_off = queens.len() < names.len();
    if is_off && reader.form.is_none() && has_zero(0) != has_zero(1) && lists::is_solution(&pairs) {
        let cause = "a square is off the board, unless rows and columns are numbered from different \
                     starts; in that case number them alike";
        let as_written = Remedy::GiveForm { form: Form::Squares, size: Some(names.len()) };
        return Err(doubt_at(line, cause, &[as_written]));
    }
    if is_off && reader.first_number.is_none() && reader.form.is_none() && has_zeros {
        return Err(doubt_at(line, "there is no row or column 0", &[Remedy::NumberFromZero]));
    }
    let board = Board::new(n)?.with_queens(queens)?;
    let flaw =
        if is_off { format!("is off the board of size {n}") } else { "is named twice".into() };
    let flaw = (board.queens().len() < names.len()).then(|| format!("a square {flaw}"));
    Ok((board, flaw))
}
