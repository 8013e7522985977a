//! Turns a stack of numbers into boards. A list gives the column of each row's queen, but lists of
//! only 0 and 1 are the rows of a matrix.

use super::found::{Draft, Found};
use super::pieces::Row;
use super::stack::Placed;
use super::tokens::{is_digits, number};
use super::{Form, Reader, doubt_at, error_at, form_doubt, grid};
use crate::board::{Board, Square};
use crate::error::{Error, Remedy, Result};

/// A shorter run of digits is always a number: no smaller board has a solution.
const FEWEST_DIGITS: usize = 4;

pub(super) struct List {
    pub(super) numbers: Vec<i32>,
    pub(super) is_in_brackets: bool,
}

impl List {
    pub(super) fn is_binary(&self) -> bool {
        is_binary(&self.numbers)
    }
}

fn is_binary(numbers: &[i32]) -> bool {
    numbers.iter().all(|number| (0..=1).contains(number))
}

/// Adds numbers that each stand on a line by themselves.
pub(super) fn add_numbers(numbers: &[Placed<&str>], found: &mut Found) -> Result<()> {
    let value = |it: &Placed<&str>| number(it.piece).unwrap_or_default();
    let is_padded = |it: &Placed<&str>| it.piece.len() > 1 && it.piece.starts_with('0');
    let runs_down = numbers.len() > 2
        && found.reader.form.is_none()
        && numbers.iter().all(|it| value(it) <= numbers.len() as i32 && !is_padded(it))
        && numbers.iter().any(|it| it.piece.len() < FEWEST_DIGITS);
    if runs_down {
        let piece = List { numbers: numbers.iter().map(value).collect(), is_in_brackets: false };
        return add_lists(vec![Placed { line: numbers[0].line, text: "", piece }], found);
    }
    let mut lists = Vec::new();
    for it @ &Placed { line, text, piece } in numbers {
        let digits = || piece.bytes().map(|digit| i32::from(digit) - i32::from(b'0'));
        let is_board = is_digits(piece)
            && (is_padded(it) || piece.len() >= FEWEST_DIGITS || found.reader.form.is_some())
            && digits().all(|digit| digit <= piece.len() as i32)
            && (found.reader.form.is_some()
                || found.last_size().is_none_or(|size| size <= piece.len()));
        if is_board {
            let piece = List { numbers: digits().collect(), is_in_brackets: true };
            lists.push(Placed { line, text, piece });
        } else if let Some(form) = found.reader.form {
            return Err(error_at(line, format!("{piece} is not of the form {form}")));
        } else {
            add_lists(std::mem::take(&mut lists), found)?;
            found.add_lone_number(line, value(it))?;
        }
    }
    add_lists(lists, found)
}

pub(super) fn add_lists(lists: Vec<Placed<List>>, found: &mut Found) -> Result<()> {
    let (Some(first), reader) = (lists.first(), found.reader) else { return Ok(()) };
    let are_binary = |lists: &[Placed<List>]| lists.iter().all(|list| list.piece.is_binary());
    if reader.form == Some(Form::Matrix)
        || reader.form.is_none() && lists.len() > 1 && are_binary(&lists)
    {
        return add_matrices(lists, found);
    }
    let mut has_size = false;
    if reader.form.is_none() {
        if lists.len() > 2 && are_binary(&lists[1..]) {
            refuse_heading(first, lists.len() - 1)?;
        }
        refuse_numbered_lines(&lists, reader)?;
        has_size = begin_with_size(&lists, reader)?;
    }
    for Placed { line, text, piece: List { mut numbers, .. } } in lists {
        // A matrix may have its brackets only around the whole.
        let on_first_line = text.split_once('\n').map_or(0, |(first, _)| {
            first.split([' ', ',']).filter(|it| it.ends_with(|c: char| c.is_ascii_digit())).count()
        });
        let is_short = |len: usize| {
            len >= FEWEST_DIGITS
                && len < numbers.len()
                && numbers.iter().all(|&it| it <= len as i32)
        };
        if reader.form.is_none() && is_short(on_first_line) {
            let cause = "this may be one list on several lines, or a list on each";
            return Err(form_doubt(line, cause));
        }
        numbers.drain(..usize::from(has_size));
        found.add(line, Form::Columns, Draft::Columns(numbers))?;
    }
    Ok(())
}

fn add_matrices(lists: Vec<Placed<List>>, found: &mut Found) -> Result<()> {
    let mut rows = Vec::new();
    for Placed { line, text, piece } in lists {
        if !piece.is_binary() {
            return Err(error_at(line, "a matrix holds only 0 and 1"));
        }
        let queens = piece.numbers.iter().enumerate().filter(|(_, number)| **number == 1);
        let marks = queens.map(|(column, _)| (column, 'Q')).collect();
        let piece = Row { width: piece.numbers.len(), marks, free: None };
        rows.push(Placed { line, text, piece });
    }
    let grids = grid::part(&rows, |_| false).map_err(|error| match found.reader.form {
        Some(_) => error,
        None => Error::unclear(format!("{error}, if this is a matrix"), &[Remedy::GiveForm]),
    })?;
    grid::add_grids(grids, Form::Matrix, found)
}

fn counts_up(mut numbers: impl Iterator<Item = i32>, step: i32) -> bool {
    numbers.next().is_some_and(|first| {
        numbers.zip(1..).all(|(it, at)| i64::from(it) == i64::from(first) + i64::from(step) * at)
    })
}

/// Refuses a list just above a grid of this width that could be the numbers of its columns.
pub(super) fn refuse_heading(list: &Placed<List>, width: usize) -> Result<()> {
    let numbers = &list.piece.numbers;
    if numbers.len() == width && counts_up(numbers.iter().copied(), 1) {
        let cause = "these numbers head the grid below, or are a board; \
                     remove them, or put a blank line after them";
        return Err(error_at(list.line, cause));
    }
    Ok(())
}

/// Refuses lists whose first numbers count the lines, if the rest would make boards without them.
fn refuse_numbered_lines(lists: &[Placed<List>], reader: Reader) -> Result<()> {
    let (width, firsts) =
        (lists[0].piece.numbers.len() - 1, || lists.iter().map(|it| it.piece.numbers[0]));
    let rests = || lists.iter().map(|list| &list.piece.numbers[1..]);
    let first = reader.first_number.unwrap_or(1).into();
    let are_placements = rests().all(|rest| {
        rest.len() == width && rest.iter().all(|it| (first..first + width as i32).contains(it))
    });
    let is_matrix =
        lists.len() >= width && rests().all(is_binary) && rests().all(|rest| rest.contains(&1));
    let are_numbered = are_placements && counts_up(firsts(), 1) || is_matrix;
    if lists.len() > 1 && reader.size != Some(width + 1) && are_numbered {
        let cause = "the first number of each line may be a column, or may only count the lines; \
                     in that case remove it";
        return Err(form_doubt(lists[1].line, cause));
    }
    Ok(())
}

/// Whether each list begins with the size of its board, as in `4 2 4 1 3`.
fn begin_with_size(lists: &[Placed<List>], reader: Reader) -> Result<bool> {
    let first = reader.first_number.unwrap_or(1).into();
    let could = |list: &Placed<List>| {
        let (size, rest) = (list.piece.numbers[0], &list.piece.numbers[1..]);
        !list.piece.is_in_brackets
            && size as usize == rest.len()
            && rest.iter().all(|&it| it < first + size)
    };
    if !lists.iter().all(could) {
        return Ok(false);
    }
    let (line, numbers) = (lists[0].line, &lists[0].piece.numbers);
    let is_solution = |numbers: &[i32], first: i32| {
        board(numbers, first, line).is_ok_and(|it| it.faults(1).is_empty())
    };
    let is_plainly_whole = is_solution(numbers, first)
        || reader.first_number.is_none() && has_each_once(numbers)
        || reader.wants_placements
            && (reader.first_number.is_none() && numbers.contains(&0)
                || !is_solution(&numbers[1..], first));
    match reader.size {
        Some(size) => Ok(size == numbers.len() - 1),
        None if is_plainly_whole => Ok(false),
        None => {
            let cause = format!(
                "this is a board of size {} after its size, or one of size {}",
                numbers.len() - 1,
                numbers.len()
            );
            Err(doubt_at(line, cause, &[Remedy::GiveSize, Remedy::GiveForm]))
        }
    }
}

fn has_each_once(list: &[i32]) -> bool {
    let mut is_seen = vec![false; list.len()];
    list.iter().all(|&number| {
        let place = usize::try_from(number).ok().and_then(|number| is_seen.get_mut(number));
        place.is_some_and(|is_seen| !std::mem::replace(is_seen, true))
    })
}

/// Decides whether the lists of a file, each with its line, are numbered from 0 or from 1.
pub(super) fn first_number<'a>(
    mut lists: impl Iterator<Item = (usize, &'a [i32])> + Clone,
    reader: Reader,
) -> Result<u8> {
    if let Some(first) = reader.first_number {
        return Ok(first);
    }
    let is_below_size = |list: &[i32]| list.contains(&0) && !list.contains(&(list.len() as i32));
    if reader.wants_placements
        && lists.clone().next().is_some()
        && lists.clone().all(|(_, list)| is_below_size(list))
    {
        return Ok(0);
    }
    match lists.find(|(_, list)| is_below_size(list) && has_each_once(list)) {
        None => Ok(1),
        Some((line, _)) => Err(doubt_at(
            line,
            "this is a full placement numbered from 0, or one from 1 in which 0 is an open row",
            &[Remedy::NumberFromZero, Remedy::NumberFromOne],
        )),
    }
}

/// The board of a list. One less than the `first` number is a row without a queen.
pub(super) fn board(columns: &[i32], first: i32, line: usize) -> Result<Board> {
    let n = columns.len();
    let is_off = |column: i32| column < first - 1 || i64::from(column - first) >= n as i64;
    if let Some((row, &column)) = (first..).zip(columns).find(|(_, column)| is_off(**column)) {
        let cause = format!("column {column} of row {row} is off the board of size {n}");
        return Err(match column {
            -1 => doubt_at(line, cause, &[Remedy::NumberFromZero]),
            _ => error_at(line, cause),
        });
    }
    let queens = columns.iter().enumerate().filter(|(_, column)| **column >= first);
    Board::new(n)?
        .with_queens(queens.map(|(row, column)| Square::new(row, (column - first) as usize)))
}
