//! Collects the boards of a file, and checks them against the numbers that the file states.
//!
//! Some things can be decided only when the whole file has been seen, such as whether its lists are
//! numbered from 0. Until then a board is kept as it was written, which we call a draft.

use super::leftovers::Leftovers;
use super::pieces::Name;
use super::{Form, Reader, Reading, doubt_at, error_at, form_doubt, lists, past_limit, squares};
use crate::board::Board;
use crate::error::{Remedy, Result};

const MOST_BOARDS: usize = 3_000_000;
const MOST_SQUARES: usize = 50_000_000;

pub(super) enum Draft {
    Board(Board),
    Columns(Vec<i32>),
    Squares(Vec<Name>),
}

impl Draft {
    /// Squares do not tell the size of their board.
    fn size(&self) -> Option<usize> {
        match self {
            Draft::Board(board) => Some(board.size()),
            Draft::Columns(columns) => Some(columns.len()),
            Draft::Squares(_) => None,
        }
    }
}

/// A number that the file gives outside its boards.
struct Stated {
    line: usize,
    value: usize,
    boards_before: usize,
}

pub(super) struct Found {
    pub(super) reader: Reader,
    pub(super) is_torus: bool,
    /// Each draft with its first line.
    drafts: Vec<(usize, Draft)>,
    forms: Vec<Form>,
    squares: usize,
    /// Numbers on a line by themselves.
    lone_numbers: Vec<Stated>,
    /// Numbers that follow `N =` or `size:`.
    sizes: Vec<Stated>,
}

impl Found {
    pub(super) fn new(reader: Reader) -> Found {
        let (drafts, forms, lone_numbers, sizes) = Default::default();
        Found { reader, is_torus: false, drafts, forms, squares: 0, lone_numbers, sizes }
    }

    /// Refuses a file that would be past a limit with so many more boards and squares.
    pub(super) fn make_room(&self, boards: usize, squares: usize) -> Result<()> {
        if self.drafts.len() + boards > MOST_BOARDS {
            return Err(past_limit(MOST_BOARDS, "boards"));
        }
        if self.squares.saturating_add(squares) > MOST_SQUARES {
            return Err(past_limit(MOST_SQUARES, "queens and blocked squares"));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, line: usize, form: Form, draft: Draft) -> Result<()> {
        let squares = match &draft {
            Draft::Board(board) => board.queens().len() + board.blocked().len(),
            Draft::Columns(columns) => columns.len(),
            Draft::Squares(names) => names.len(),
        };
        self.make_room(1, squares)?;
        self.squares += squares;
        self.drafts.push((line, draft));
        self.forms.extend((!self.forms.contains(&form)).then_some(form));
        Ok(())
    }

    pub(super) fn last_size(&self) -> Option<usize> {
        let (_, last) = self.drafts.last()?;
        Some(match last {
            Draft::Squares(names) => names.len(),
            _ => last.size()?,
        })
    }

    pub(super) fn add_lone_number(&mut self, line: usize, value: i32) -> Result<()> {
        let value = value.try_into().map_err(|_| error_at(line, format!("{value} is no size")))?;
        self.lone_numbers.push(Stated { line, value, boards_before: self.drafts.len() });
        Ok(())
    }

    /// Looks for `N = 8` or `"size": 8` in text that is left over.
    pub(super) fn note_stated_size(&mut self, line: usize, text: &str) {
        for (at, _) in text.match_indices([':', '=']) {
            let before = text[..at].trim_end_matches([' ', '"', '\'']);
            let name = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
            let after = text[at + 1..].trim_start_matches(' ');
            let digits = &after
                [..after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len()];
            if ["n", "size"].iter().any(|it| name.eq_ignore_ascii_case(it)) && !digits.is_empty() {
                let value = digits.parse().unwrap_or(usize::MAX);
                self.sizes.push(Stated { line, value, boards_before: self.drafts.len() });
            }
        }
    }

    pub(super) fn finish(mut self, mut leftovers: Leftovers) -> Result<Reading> {
        // The only solution of size 1 is written like any other number.
        if let ([], [Stated { line, value: value @ (0 | 1), .. }]) =
            (&self.drafts[..], &self.lone_numbers[..])
        {
            let (line, column) = (*line, *value as i32);
            self.lone_numbers.clear();
            self.add(line, Form::Columns, Draft::Columns(vec![column]))?;
        }
        if self.drafts.is_empty() {
            return Err(match self.lone_numbers.first() {
                Some(number) => error_at(number.line, "a number by itself is no board"),
                None => leftovers.why_no_board(),
            });
        }
        let (sizes, reader) = (self.stated_sizes(&mut leftovers)?, self.reader);
        let columns = self.drafts.iter().filter_map(|(line, draft)| match draft {
            Draft::Columns(columns) => Some((*line, &columns[..])),
            _ => None,
        });
        let first_number = lists::first_number(columns, reader)?;
        let (mut boards, mut are_squares_partial) = (Vec::new(), false);
        for ((line, draft), stated) in self.drafts.into_iter().zip(sizes) {
            let board = match draft {
                Draft::Board(board) => board,
                Draft::Columns(columns) => lists::board(&columns, first_number.into(), line)?,
                Draft::Squares(names) => {
                    let least = squares::least_size(&names, reader);
                    let by_itself = reader.wants_placements || names.len() == least;
                    let n = reader.size.or(stated).or(by_itself.then_some(least));
                    if n.is_none_or(|n| names.len() < n) {
                        are_squares_partial = true;
                        if self.forms.len() > 1 {
                            let cause = "this may be a few squares, or a title among other boards";
                            return Err(form_doubt(line, cause));
                        }
                    }
                    let cause = "these squares do not tell the size of their board";
                    let n = n.ok_or_else(|| doubt_at(line, cause, &[Remedy::GiveSize]))?;
                    squares::board(&names, n, reader, line)?
                }
            };
            for (size, source) in [(reader.size, "N is"), (stated, "the file gives the size")] {
                if let Some(size) = size.filter(|&size| size != board.size()) {
                    let cause =
                        format!("this board has the size {}, but {source} {size}", board.size());
                    return Err(error_at(line, cause));
                }
            }
            boards.push(board.with_torus(self.is_torus));
        }
        leftovers.judge(&boards, self.forms.contains(&Form::Squares), are_squares_partial)?;
        let skipped_lines = leftovers.skipped_lines();
        Ok(Reading { boards, forms: self.forms, skipped_lines, first_number })
    }

    /// The size that the file states for each board, if it states one.
    fn stated_sizes(&self, leftovers: &mut Leftovers) -> Result<Vec<Option<usize>>> {
        let mut sizes = vec![None; self.drafts.len()];
        // A size holds for the boards up to the next one. After the last board it is about that board.
        let ends = self.sizes.iter().skip(1).map(|next| next.boards_before).chain([sizes.len()]);
        for (stated, end) in self.sizes.iter().zip(ends) {
            sizes[stated.boards_before.min(self.drafts.len() - 1)..end].fill(Some(stated.value));
        }
        let mut places: Vec<usize> = self.lone_numbers.iter().map(|it| it.boards_before).collect();
        places.dedup();
        for &Stated { line, value, boards_before: here } in &self.lone_numbers {
            let Some((_, next)) = self.drafts.get(here) else {
                leftovers.add_total(line, value);
                continue;
            };
            let index = places.partition_point(|&place| place < here);
            let boards_after = places.get(index + 1).unwrap_or(&self.drafts.len()) - here;
            let boards_before = here - index.checked_sub(1).map_or(0, |index| places[index]);
            let is_count = value == boards_after || here > 0 && value == boards_before;
            match next {
                Draft::Squares(names) if value == names.len() || is_count => {}
                _ if next.size() != Some(value) && is_count => {}
                _ if sizes[here].is_none_or(|size| size == value)
                    && next.size().is_none_or(|size| size == value) =>
                {
                    sizes[here] = Some(value)
                }
                _ => {
                    let cause = format!(
                        "{value} is neither the size nor the number of the boards below it"
                    );
                    return Err(form_doubt(line, cause));
                }
            }
        }
        Ok(sizes)
    }
}
