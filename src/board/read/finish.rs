//! Turns what was found into boards, once the whole file has been seen, and holds them against the
//! sizes and the totals that the file states.

use super::found::{Found, Stated, Written};
use super::leftovers::Leftovers;
use super::{Form, Reading, doubt_at, error_at, lists, squares, suspect};
use crate::error::{Remedy, Result};

pub(super) fn finish(mut found: Found, leftovers: &Leftovers) -> Result<Reading> {
    settle_lone_numbers_and_squares(&mut found, leftovers)?;
    let are_squares_loose = refuse_stray_squares(&found)?;
    let (sizes, totals) = stated_numbers(&found)?;
    let reader = found.reader;
    let mut all_lists = Vec::new();
    for (line, written) in &found.boards {
        if let Written::Columns(columns) = written {
            all_lists.push((*line, &columns[..]));
        }
    }
    let first_number = lists::first_number(&all_lists, reader)?;
    if reader.form.is_none() {
        lists::refuse_rivals(&all_lists, first_number.into(), reader.size)?;
    }
    let remedy_for_flaws =
        if reader.wants_placements { Remedy::GiveSize } else { Remedy::NumberFromZero };
    let mut boards = Vec::new();
    let mut flaws = Vec::new();
    for ((line, written), stated) in found.boards.into_iter().zip(sizes) {
        let (board, flaw) = match written {
            Written::Board(board) => (board, None),
            Written::Columns(columns) => {
                lists::board(&columns, first_number.into(), reader.size.unwrap_or(columns.len()))?
            }
            Written::Squares(names) => {
                let n = reader.size.or(stated.map(|it| it.value));
                squares::board(&names, n, reader, line)?
            }
        };
        let n = board.size();
        if let Some(size) = reader.size.filter(|&size| size != n) {
            return Err(error_at(line, format!("this board has the size {n}, but N is {size}")));
        }
        if let Some(Stated { line: its_line, value, .. }) = stated.filter(|it| it.value != n) {
            let cause = format!("the size is given as {value}, but is {n} in line {line}");
            return Err(suspect(its_line, cause));
        }
        match flaw {
            Some(flaw) if reader.is_grading() || reader.wants_placements && stated.is_some() => {
                flaws.push((boards.len(), format!("line {line}: {flaw}")));
            }
            Some(flaw) => return Err(doubt_at(line, flaw, &[remedy_for_flaws])),
            None => {}
        }
        boards.push(board.with_torus(found.is_torus || reader.is_torus));
    }
    if are_squares_loose {
        leftovers.refuse_words_on_squares()?;
    }
    leftovers.refuse_hidden_boards(&boards)?;
    let skipped_lines = leftovers.skipped_lines;
    Ok(Reading { boards, flaws, totals, forms: found.forms, skipped_lines, first_number })
}

/// Without other boards, a lone square is a board, and a lone 0 or 1 is the solution of size 1.
fn settle_lone_numbers_and_squares(found: &mut Found, leftovers: &Leftovers) -> Result<()> {
    let times = std::mem::take(&mut found.squares_or_times);
    if let Some(&(line, _)) = times.first() {
        let has_loose = found.boards.iter().any(|(_, it)| squares::are_loose(it, found.reader));
        if found.boards.is_empty() {
            let names = times.iter().map(|it| it.1).collect();
            found.add(line, Form::Squares, Written::Squares(names))?;
        } else if has_loose && !found.reader.wants_placements {
            return Err(suspect(line, "this may be a square, or a time"));
        }
    }
    match found.lone_numbers[..] {
        _ if !found.boards.is_empty() => Ok(()),
        [Stated { line, value: value @ (0 | 1), .. }] => {
            found.lone_numbers.clear();
            found.add(line, Form::Columns, Written::Columns(vec![value as i32]))
        }
        [Stated { line, .. }, ..] => Err(error_at(line, "a number by itself is no board")),
        [] => Err(leftovers.why_no_board()),
    }
}

/// A program prints all its boards in one way, so a few squares beside boards of another form mean that
/// a line is damaged. Returns whether the file states a problem by some loose squares.
fn refuse_stray_squares(found: &Found) -> Result<bool> {
    let loose = found.boards.iter().filter(|(_, it)| squares::are_loose(it, found.reader));
    let others = found.boards.iter().filter(|(_, it)| !matches!(it, Written::Squares(_)));
    let Some((loose_line, _)) = loose.clone().next() else { return Ok(false) };
    let Some((other_line, _)) = others.clone().next() else {
        return Ok(!found.reader.wants_placements);
    };
    let loose_squares: usize = loose.map(|(_, it)| it.size()).sum();
    let other_boards = others.count();
    let are_usual = loose_squares > other_boards && found.lines_with_boards > 2 * other_boards;
    let [odd, usual] = if are_usual { [other_line, loose_line] } else { [loose_line, other_line] };
    Err(suspect(*odd, format!("this line is not of the same form as line {usual}")))
}

/// The size that the file states for each board, if it states one, and the totals after the last.
type StatedNumbers = (Vec<Option<Stated>>, Vec<(usize, usize)>);

fn stated_numbers(found: &Found) -> Result<StatedNumbers> {
    let boards = found.boards.len();
    let mut sizes = vec![None; boards];
    // A size holds for the boards up to the next one. After the last board it is about that board.
    let ends = found.sizes.iter().skip(1).map(|next| next.boards_before).chain([boards]);
    for (&stated, end) in found.sizes.iter().zip(ends) {
        let start = stated.boards_before.min(boards - 1);
        sizes[start..end.max(start + 1)].fill(Some(stated));
    }
    let mut totals: Vec<Stated> =
        found.totals.iter().copied().filter(|it| it.boards_before == boards).collect();
    let mut places: Vec<usize> = found.lone_numbers.iter().map(|it| it.boards_before).collect();
    places.dedup();
    for &stated @ Stated { line, value, boards_before: here } in &found.lone_numbers {
        let index = places.partition_point(|&place| place < here);
        let boards_after = places.get(index + 1).unwrap_or(&boards) - here;
        let boards_before = here - index.checked_sub(1).map_or(0, |index| places[index]);
        let is_count = value == boards_after || here > 0 && value == boards_before;
        let last_size = found.boards[boards - 1].1.size();
        // Some programs print only their first few boards. Online judges end their input with the size 0.
        let is_total = value >= boards_before || value == last_size || value == 0 && index > 0;
        match found.boards.get(here).map(|(_, next)| next) {
            // A number of N digits could be a board.
            None if is_total && value.to_string().len() < last_size.max(4) => totals.push(stated),
            Some(Written::Squares(names)) if value == names.len() || is_count => {}
            Some(Written::Squares(_)) if sizes[here].is_none() => sizes[here] = Some(stated),
            Some(next) if next.size() == value || is_count => {}
            _ => return Err(suspect(line, format!("{value} is no size or number of the boards"))),
        }
    }
    Ok((sizes, totals.iter().map(|it| (it.line, it.value)).collect()))
}
