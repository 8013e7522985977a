//! Lists of numbers. A list gives the column of each row's queen, but lists of only 0 and 1 are the
//! rows of a matrix.

use super::found::{Fitted, Found, Written};
use super::pieces::{Placed, Row};
use super::{Form, Reader, doubt_at, error_at, grid};
use crate::board::{Board, Square};
use crate::error::{Remedy, Result};

/// The smallest board with a solution, but for the trivial ones. A shorter run of digits is always a
/// number, and a shorter list is never suspected of being something else.
const SMALLEST_SOLVED: usize = 4;

pub(super) fn is_binary(numbers: &[i32]) -> bool {
    numbers.iter().all(|number| (0..=1).contains(number))
}

/// The list that a number on a line by itself is in digits, as `2413` is. `last` is the size of the board
/// before it. A number of another length, or of ten digits, is a count or a time if it repeats a digit.
pub(super) fn in_digits(number: &str, last: usize, reader: Reader) -> Option<Vec<i32>> {
    let len = number.len();
    let is_long = len >= SMALLEST_SOLVED.max(last) || len > 1 && number.starts_with('0');
    let digit = |c: char| c.to_digit(10).filter(|&it| it as usize <= len).map(|it| it as i32);
    let list: Vec<i32> = number.chars().map(digit).collect::<Option<_>>()?;
    let fits = len == last || last == 0 && len < 10 || is_permutation(&list, *list.iter().min()?);
    (is_long && (fits || is_binary(&list)) || reader.form.is_some()).then_some(list)
}

pub(super) fn add_lists(mut lists: Vec<Placed<Vec<i32>>>, found: &mut Found) -> Result<()> {
    // No solution is a list of only 0 and 1, so among placements a square of such lists is a matrix.
    let runs = || lists.chunk_by(|a, b| is_binary(&a.piece) == is_binary(&b.piece));
    let is_whole = |run: &[Placed<Vec<i32>>]| {
        let width = run[0].piece.len();
        !is_binary(&run[0].piece) || width >= SMALLEST_SOLVED && run.len().is_multiple_of(width)
    };
    if !found.reader.wants_placements || found.reader.form.is_some() || !runs().all(is_whole) {
        return add_run(lists, found);
    }
    let lengths: Vec<usize> = runs().map(<[_]>::len).collect();
    let mut lists = lists.drain(..);
    lengths.into_iter().try_for_each(|len| add_run(lists.by_ref().take(len).collect(), found))
}

/// Adds lists that are all boards, or all rows of matrices.
fn add_run(lists: Vec<Placed<Vec<i32>>>, found: &mut Found) -> Result<()> {
    let is_matrix = match found.reader.form {
        Some(form) => form == Form::Matrix,
        None => lists.len() > 1 && lists.iter().all(|list| is_binary(&list.piece)),
    };
    if !is_matrix {
        let add =
            |it: Placed<Vec<i32>>| found.add(it.line, Form::Columns, Written::Columns(it.piece));
        return lists.into_iter().try_for_each(add);
    }
    let mut rows = Vec::new();
    for Placed { line, text, piece } in lists {
        if !is_binary(&piece) {
            return Err(error_at(line, "a matrix holds only 0 and 1"));
        }
        let marks = (0..piece.len()).filter(|&it| piece[it] == 1).map(|it| (it, 'Q')).collect();
        rows.push(Placed { line, text, piece: Row { width: piece.len(), marks, free: None } });
    }
    grid::add_rows(rows, Form::Matrix, found)
}

/// Whether a list has each of N numbers once, counted from `first`.
pub(super) fn is_permutation(list: &[i32], first: i32) -> bool {
    let mut is_seen = vec![false; list.len()];
    list.iter().all(|&number| {
        let place = usize::try_from(i64::from(number) - i64::from(first));
        let place = place.ok().and_then(|place| is_seen.get_mut(place));
        place.is_some_and(|is_seen| !std::mem::replace(is_seen, true))
    })
}

/// A list after the number of its line.
type Listed<'a> = (usize, &'a [i32]);

/// Decides whether the lists of a file are numbered from 0 or from 1.
pub(super) fn first_number(lists: &[Listed], reader: Reader) -> Result<u8> {
    if let Some(first) = reader.first_number {
        return Ok(first);
    }
    let from = |first: i32| lists.iter().filter(move |(_, list)| is_permutation(list, first));
    let are_below_size =
        lists.iter().all(|(_, it)| it.contains(&0) && !it.contains(&(it.len() as i32)));
    let cause = "this is a full placement numbered from 0, or one from 1 in which 0 is an open row";
    match from(0).next() {
        None => Ok(u8::from(!reader.wants_placements || lists.is_empty() || !are_below_size)),
        Some(_) if reader.wants_placements && from(1).next().is_none() => Ok(0),
        Some(&(line, _)) => {
            Err(doubt_at(line, cause, &[Remedy::NumberFromZero, Remedy::NumberFromOne]))
        }
    }
}

/// Whether some squares are a solution, when their rows and their columns each begin with the least.
pub(super) fn is_solution(squares: &[[i32; 2]]) -> bool {
    let least = [0, 1].map(|axis| squares.iter().map(|it| it[axis]).min().unwrap_or(0));
    let line = |it: &[i32; 2], axis: usize| it[axis].abs_diff(least[axis]) as usize;
    let queens = squares.iter().map(|it| Square::new(line(it, 0), line(it, 1)));
    let board = Board::new(squares.len()).and_then(|board| board.with_queens(queens));
    squares.len() >= SMALLEST_SOLVED && board.is_ok_and(|board| board.faults(1).is_empty())
}

/// A no must not rest on a guess. So this refuses lists that do better in another form than as columns.
pub(super) fn refuse_rivals(lists: &[Listed], first: i32, size: Option<usize>) -> Result<()> {
    let has_no_attack = |list: &[i32]| {
        board(list, first, list.len()).is_ok_and(|it| it.1.is_none() && !it.0.is_hopeless())
    };
    let is_sound = |list: &[i32]| {
        size.map_or_else(|| is_permutation(list, first) || has_no_attack(list), |n| list.len() == n)
    };
    let Some(&(line, unsound)) = lists.iter().find(|it| !is_sound(it.1)) else { return Ok(()) };
    let count = |is_so: &dyn Fn(&[i32]) -> bool| lists.iter().filter(|it| is_so(it.1)).count();
    let sound = count(&is_sound);
    let solves =
        |list: &[i32]| is_solution(&Vec::from_iter((0..).zip(list).map(|(row, &it)| [row, it])));
    let all: Vec<i32> = lists.iter().flat_map(|(_, list)| list.iter().copied()).collect();
    let largest = all.iter().max().map_or(0, |&it| it.max(0) as usize) + usize::from(first == 0);
    let are_pairs = |list: &[i32]| list.len().is_multiple_of(2) && is_solution(list.as_chunks().0);
    let is_numbered =
        |it: &[i32]| solves(&it[1..]) || lists.len() > 2 && is_row_of_matrix(&it[1..]);
    let rival = if count(&are_pairs) > sound {
        "pairs of a row and a column"
    } else if count(&is_numbered) > sound {
        "a board after a number that is no part of it"
    } else if all.chunks(size.unwrap_or(largest).max(1)).filter(|it| solves(it)).count() > sound {
        "part of a run of boards whose ends are not those of the lines"
    } else {
        return Ok(());
    };
    let cause = format!("these {} numbers fail as columns, but may be {rival}", unsound.len());
    Err(doubt_at(
        line,
        cause,
        &[Remedy::GiveForm { form: Form::Columns, size: Some(unsound.len()) }],
    ))
}

fn is_row_of_matrix(numbers: &[i32]) -> bool {
    numbers.len() >= SMALLEST_SOLVED && is_binary(numbers) && numbers.iter().sum::<i32>() == 1
}

/// The board of size `n` with the queens of a list that lie on it, and why any do not. One less than
/// the `first` number is a row without a queen.
pub(super) fn board(columns: &[i32], first: i32, n: usize) -> Result<Fitted> {
    let from_zero = |column: i32| i64::from(column) - i64::from(first);
    let on_board = columns.iter().take(n).map(|&it| from_zero(it)).enumerate();
    let queens = on_board.filter(|(_, column)| (0..n as i64).contains(column));
    let mut squares = Vec::with_capacity(columns.len().min(n));
    squares.extend(queens.map(|(row, column)| Square::new(row, column as usize)));
    let board = Board::new(n)?.with_queens(squares)?;
    let off = (first..).zip(columns).find(|(_, it)| !(-1..n as i64).contains(&from_zero(**it)));
    let off = off.map(|(row, it)| format!("column {it} of row {row} is off the board of size {n}"));
    let len = columns.len();
    let flaw = (len != n).then(|| format!("this board has the size {len}, but N is {n}")).or(off);
    Ok((board, flaw))
}
