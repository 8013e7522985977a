//! Turns what was found into boards, once the whole file has been seen, and holds them against the
//! sizes and the totals that the file states.

use super::found::{Found, Stated, Written};
use super::leftovers::Leftovers;
use super::repeats::{Shown, drop_second_showings};
use super::totals::{self, Total};
use super::{Form, Reader, Reading, doubt_at, error_at, lists, squares, suspect};
use crate::error::{Remedy, Result};

pub(super) fn finish(mut found: Found, leftovers: &Leftovers) -> Result<Reading> {
    if let Some(n) =
        found.reader.size.filter(|_| found.reader.allows_no_board && has_no_board(&found))
    {
        return without_boards(&found, leftovers, n);
    }
    settle_lone_numbers_and_squares(&mut found, leftovers)?;
    let are_squares_loose = refuse_stray_squares(&found)?;
    let (sizes, mut totals) = stated_numbers(&found)?;
    let numbering = Numbering::of(&found)?;
    let board_lines: Vec<usize> = found.boards.iter().map(|&(line, _)| line).collect();
    let mut forms = Vec::new();
    for notation in &found.notations {
        if !forms.contains(&notation.form) {
            forms.push(notation.form);
        }
    }
    let reader = found.reader;
    let mut all = into_boards(found, sizes, numbering)?;
    if are_squares_loose {
        leftovers.refuse_words_on_squares()?;
    }
    let sizes = || all.iter().map(|shown| shown.board.size());
    let n = sizes().min().unwrap_or(0);
    leftovers.refuse_hidden_boards(n, sizes().max().unwrap_or(0))?;
    if reader.wants_placements {
        drop_second_showings(&mut all);
        totals.extend(totals::stated_in(&leftovers.all, &board_lines, n));
    }
    let flaws = all.iter_mut().enumerate().filter_map(|(at, it)| Some((at, it.flaw.take()?)));
    Ok(Reading {
        flaws: flaws.collect(),
        boards: all.into_iter().map(|shown| shown.board).collect(),
        totals,
        forms,
        skipped_lines: leftovers.skipped_lines,
        first_number: numbering.of_lists.or(numbering.of_pairs).unwrap_or(1),
    })
}

/// For N = 1, a number by itself is a board.
fn has_no_board(found: &Found) -> bool {
    found.boards.is_empty() && (found.reader.size != Some(1) || found.lone_numbers.is_empty())
}

/// The reading of a text that says that the size `n` has no solution.
fn without_boards(found: &Found, leftovers: &Leftovers, n: usize) -> Result<Reading> {
    leftovers.refuse_any_board(n)?;
    if let Some(Stated { line, value, .. }) = found.sizes.iter().find(|it| it.value != n) {
        return Err(suspect(*line, format!("the size is given as {value}, but N is {n}")));
    }
    if let Some(&(line, _)) = found.squares_or_times.get(1) {
        return Err(suspect(line, "this may be a square, or a time"));
    }
    let mut totals = totals::stated_in(&leftovers.all, &[], n);
    match found.lone_numbers[..] {
        [] => {}
        [Stated { line, value, .. }] => totals.push(Total { line, value, is_sure: value != n }),
        // A program may echo its size.
        [size, Stated { line, value: 0, .. }] if size.value == n => {
            totals.push(Total { line, value: 0, is_sure: true })
        }
        [Stated { line, .. }, ..] => return Err(error_at(line, "a number by itself is no board")),
    }
    Ok(Reading {
        boards: Vec::new(),
        flaws: Vec::new(),
        totals,
        forms: Vec::new(),
        skipped_lines: leftovers.skipped_lines,
        first_number: found.reader.first_number.unwrap_or(1),
    })
}

/// The number of the first column. It is `None` for a notation that the file does not have, and for pairs
/// about which nothing is known.
#[derive(Clone, Copy)]
struct Numbering {
    of_lists: Option<u8>,
    of_pairs: Option<u8>,
}

impl Numbering {
    fn of(found: &Found) -> Result<Numbering> {
        let reader = found.reader;
        let mut all_lists = Vec::new();
        let mut all_pairs = Vec::new();
        for ((line, written), notation) in found.boards.iter().zip(&found.notation_of_each) {
            match written {
                Written::Columns(columns) => all_lists.push((*line, &columns[..])),
                Written::Squares(names) if notation.is_in_pairs => all_pairs.push(&names[..]),
                _ => {}
            }
        }
        let of_lists = lists::first_number(&all_lists, reader)?;
        if reader.form.is_none() {
            lists::refuse_rivals(&all_lists, of_lists.into(), reader.size)?;
        }
        let are_pairs_from_zero =
            reader.wants_placements && squares::are_from_zero(&all_pairs, reader);
        Ok(Numbering {
            of_lists: (!all_lists.is_empty()).then_some(of_lists),
            of_pairs: reader.first_number.or(are_pairs_from_zero.then_some(0)),
        })
    }
}

/// `sizes` has the size that the file states for each board.
fn into_boards(
    found: Found,
    sizes: Vec<Option<Stated>>,
    numbering: Numbering,
) -> Result<Vec<Shown>> {
    let reader = found.reader;
    let remedy_for_flaws =
        if reader.wants_placements { Remedy::GiveSize } else { Remedy::NumberFromZero };
    let mut all = Vec::with_capacity(found.boards.len());
    for (((line, written), notation), stated) in
        found.boards.into_iter().zip(found.notation_of_each).zip(sizes)
    {
        let (board, flaw) = match written {
            Written::Board(board) => (board, None),
            Written::Columns(columns) => {
                let first = numbering.of_lists.unwrap_or(1);
                lists::board(&columns, first.into(), reader.size.unwrap_or(columns.len()))?
            }
            Written::Squares(names) => {
                let n = reader.size.or(stated.map(|it| it.value));
                squares::board(
                    &names,
                    n,
                    Reader { first_number: numbering.of_pairs, ..reader },
                    line,
                )?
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
        let is_size_known = reader.size.is_some() || stated.is_some();
        let flaw = match flaw {
            Some(flaw) if reader.wants_placements && is_size_known => {
                Some(format!("line {line}: {flaw}"))
            }
            Some(flaw) => return Err(doubt_at(line, flaw, &[remedy_for_flaws])),
            None => None,
        };
        all.push(Shown {
            board: board.with_torus(found.is_torus || reader.is_torus),
            notation,
            flaw,
        });
    }
    Ok(all)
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

/// The size that the file states for each board, if it states one, and the totals that stand on a line by
/// themselves.
type StatedNumbers = (Vec<Option<Stated>>, Vec<Total>);

fn stated_numbers(found: &Found) -> Result<StatedNumbers> {
    let boards = found.boards.len();
    let mut sizes = vec![None; boards];
    // A size holds for the boards up to the next one. After the last board it is about that board.
    let ends = found.sizes.iter().skip(1).map(|next| next.boards_before).chain([boards]);
    for (&stated, end) in found.sizes.iter().zip(ends) {
        let start = stated.boards_before.min(boards - 1);
        sizes[start..end.max(start + 1)].fill(Some(stated));
    }
    let mut totals = Vec::new();
    let mut places: Vec<usize> = found.lone_numbers.iter().map(|it| it.boards_before).collect();
    places.dedup();
    for &stated @ Stated { line, value, boards_before: here } in &found.lone_numbers {
        let index = places.partition_point(|&place| place < here);
        let boards_after = places.get(index + 1).unwrap_or(&boards) - here;
        let boards_before = here - index.checked_sub(1).map_or(0, |index| places[index]);
        let is_count = value == boards_after || here > 0 && value == boards_before;
        let last_size = found.boards[boards - 1].1.size();
        // Some programs print only their first few boards, and some print each in several notations.
        // Online judges end their input with the size 0.
        let showings = value.saturating_mul(found.notations.len());
        let is_total = showings >= boards_before || value == last_size || value == 0 && index > 0;
        match found.boards.get(here).map(|(_, next)| next) {
            // A number of N digits could be a board.
            None if is_total && value.to_string().len() < last_size.max(4) => {
                totals.push(Total { line, value, is_sure: value != last_size && index == 0 });
            }
            Some(next) if places == [0] && is_count && value != next.size() => {
                totals.push(Total { line, value, is_sure: true });
            }
            Some(Written::Squares(names)) if value == names.len() || is_count => {}
            Some(Written::Squares(_)) if sizes[here].is_none() => sizes[here] = Some(stated),
            Some(next) if next.size() == value || is_count => {}
            _ => return Err(suspect(line, format!("{value} is no size or number of the boards"))),
        }
    }
    Ok((sizes, totals))
}
