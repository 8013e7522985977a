//! Lists of columns, and numbers that stand alone.

use super::found::{Draft, Found, Hint, error_at};
use super::grid::{self, Gap};
use super::row::Row;
use super::tokens::{Token, sign};
use crate::{Result, Square};

/// Takes the column of each row's queen.
fn add_columns(found: &mut Found, line: u32, columns: &[i32]) -> Result<()> {
    let (n, first) = (columns.len(), found.options.first());
    let mut queens = Vec::with_capacity(n);
    for (row, &number) in columns.iter().enumerate() {
        match i64::from(number) - i64::from(first) {
            -1 => {}
            ..-1 => {
                let cause = format!(
                    "`{number}` is not a column; they run from {first}, with {} for an open row",
                    first - 1
                );
                return Err(error_at(line, cause));
            }
            column if column as usize >= n => {
                let number = if number == i32::MAX {
                    "the column".into()
                } else {
                    format!("column {number}")
                };
                let cause = format!(
                    "{number} of row {} is off the board: {n} number(s) make a board of size {n}",
                    row + 1
                );
                return Err(error_at(line, cause));
            }
            column => queens.push(Square::new(row, column as usize)),
        }
    }
    if first == 1
        && queens.len() + 1 == n
        && n > 1
        && queens.iter().all(|queen| queen.column + 1 < n)
    {
        found.hint(Hint::FromZero);
    }
    found.add(line, "columns", n, Draft { queens, blocked: Vec::new() })
}

/// The same for a list that may begin with its size.
pub(super) fn add_list(found: &mut Found, line: u32, list: &[i32]) -> Result<()> {
    let (options, rest) = (found.options, list.len().saturating_sub(1));
    let leads = !options.lists_have_no_size
        && found.heading_size.is_none()
        && rest > 0
        && list[0] as usize == rest
        && list[1..].iter().all(|&column| column < rest as i32 + options.first());
    match options.size {
        Some(size) if leads && size == rest => add_columns(found, line, &list[1..]),
        // From 0, a whole solution that begins in the last column looks just so.
        None if leads && !options.is_from_zero => {
            let from_zero = if list.iter().filter(|&&column| column == 0).count() == 1 {
                ", or its columns are numbered from 0"
            } else {
                ""
            };
            Err(Found::needs_size(
                line,
                format!(
                    "this is a board of size {rest} after its size, or one of size {}{from_zero}",
                    rest + 1
                ),
            ))
        }
        _ => add_columns(found, line, list),
    }
}

/// The columns of `84136275`, if that is a placement with a queen in each row.
fn digits(found: &Found, text: &str) -> Option<Vec<i32>> {
    let columns: Vec<i32> = text.bytes().map(|digit| i32::from(digit) - i32::from(b'0')).collect();
    let on_board = found.options.first()..columns.len() as i32 + found.options.first();
    let is_from_zero = (0..columns.len() as i32).all(|column| columns.contains(&column));
    ((3..=10).contains(&columns.len())
        && (is_from_zero || columns.iter().all(|column| on_board.contains(column))))
    .then_some(columns)
}

type Single<'a> = (Token<'a>, Gap);

/// Takes numbers that each stand alone, with nothing else between them. The last may be the size of
/// what follows, if anything does.
pub(super) fn add_singles(found: &mut Found, singles: &[Single], is_followed: bool) -> Result<()> {
    if runs_downwards(found, singles, is_followed) {
        return add_downwards(found, singles);
    }
    let mut rest = singles;
    while let [(token, _), after @ ..] = rest {
        rest = match begins_matrix(rest) {
            true => &rest[add_matrix(found, rest)?..],
            false => {
                add_single(found, token, after.is_empty().then_some(is_followed))?;
                after
            }
        };
    }
    Ok(())
}

fn begins_matrix(singles: &[Single]) -> bool {
    let [(a, _), (b, _), ..] = singles else { return false };
    a.is_bits() && b.is_bits() && (a.text.len() == b.text.len() || a.text.starts_with('0'))
}

/// Rows such as `0100`. Gives their number.
fn add_matrix(found: &mut Found, singles: &[Single]) -> Result<usize> {
    let rows = singles.iter().take(singles[0].0.text.len()).take_while(|(row, _)| row.is_bits());
    let line = |&(Token { line, text, .. }, gap): &Single| {
        let signs = text.chars().filter_map(sign).collect();
        grid::Line { line, gap, row: Row { signs, ..Row::default() } }
    };
    let lines: Vec<_> = rows.map(line).collect();
    let len = lines.len();
    grid::add(found, lines, "matrix").map(|()| len)
}

fn fits(list: &[Single]) -> bool {
    list.iter().all(|(token, _)| i64::from(token.value()) <= list.len() as i64)
}

/// Whether they are the columns of a list, a line each, and not sizes, counts or whole boards.
fn runs_downwards(found: &Found, singles: &[Single], is_followed: bool) -> bool {
    let is_no_board = |(token, _): &Single| !token.is_bits() && digits(found, token.text).is_none();
    let is_first = found.reading.boards.is_empty();
    let is_long_enough = match singles.len() {
        1 => is_first && !is_followed && fits(singles),
        2 => is_first,
        _ => true,
    };
    is_long_enough
        && (fits(singles) || !is_followed && singles.iter().all(is_no_board))
        && !begins_matrix(singles)
        && !begins_matrix(&singles[1..])
}

/// Empty lines part the lists, if that leaves each of them full.
fn add_downwards(found: &mut Found, singles: &[Single]) -> Result<()> {
    let paragraphs = || singles.chunk_by(|_, &(_, gap)| gap < Gap::Blank);
    let is_full = |list: &[Single]| {
        let noughts = list.iter().filter(|(token, _)| token.value() == 0).count();
        list.len() > 1 && fits(list) && noughts < 2
    };
    let lists: Vec<_> =
        if paragraphs().all(is_full) { paragraphs().collect() } else { vec![singles] };
    lists.into_iter().try_for_each(|list| {
        let columns: Vec<i32> = list.iter().map(|(token, _)| token.value()).collect();
        add_list(found, list[0].0.line, &columns)
    })
}

/// For the last of its block, `is_followed` says whether anything else comes after it.
fn add_single(found: &mut Found, token: &Token, is_followed: Option<bool>) -> Result<()> {
    let (value, boards) = (token.value(), found.reading.boards.len());
    let is_more_like_size =
        is_followed == Some(true) && found.heading_size.is_none() && token.text.len() < 4;
    if let Some(columns) = digits(found, token.text).filter(|_| !is_more_like_size) {
        return add_columns(found, token.line, &columns);
    }
    match found.heading_size {
        Some((_, 1)) if value <= 1 => return add_columns(found, token.line, &[value]),
        Some((line, size)) => return Err(no_board(line, size)),
        None => {}
    }
    match is_followed {
        Some(false) if boards == 0 => return add_columns(found, token.line, &[value]),
        // Judges end their input with a 0, and programs their output with the number of boards.
        Some(false) if [0, boards].contains(&(value as usize)) => found.reading.skipped_lines += 1,
        _ if value < 0 => return Err(super::pieces::not_a_column(token)),
        _ => found.heading_size = Some((token.line, value as usize)),
    }
    Ok(())
}

pub(super) fn no_board(line: u32, size: usize) -> crate::Error {
    error_at(line, format!("no board follows the size {size}"))
}
