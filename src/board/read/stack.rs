//! Goes through the lines, and stacks up the pieces that belong together.
//!
//! A stack holds pieces of one kind: lists, rows or squares. A piece of another
//! kind ends it, and so does a blank line, a rule or a title. It is then turned into boards.

use super::figures::{figures, has_word};
use super::found::Found;
use super::leftovers::{Leftover, Leftovers};
use super::line::{Line, complaint, first_line, read_line};
use super::pieces::{Name, Piece, Placed, Row};
use super::{Form, grid, lists, not_of_form, squares};
use crate::error::{Error, Result};

#[derive(Default)]
enum Stack<'a> {
    #[default]
    Empty,
    Lists(Vec<Placed<'a, Vec<i32>>>),
    Rows(Vec<Placed<'a, Row>>),
    /// The squares of each line, or of each pair of brackets around several.
    Squares(Vec<Placed<'a, Vec<Name>>>),
}

struct Stacker<'a, 'b> {
    stack: Stack<'a>,
    found: &'b mut Found,
    /// The number of lines with pieces since the last blank line.
    lines_since_blank: usize,
    /// Whether the next square joins the last phrase of the stack.
    are_squares_open: bool,
}

pub(super) fn read<'a>(text: &'a str, found: &mut Found) -> Result<Leftovers<'a>> {
    let mut leftovers = Leftovers::default();
    let form = found.reader.form;
    let mut stacker =
        Stacker { stack: Stack::Empty, found, lines_since_blank: 0, are_squares_open: false };
    let mut later = text;
    let mut next_line = 1;
    while let Some(text) = first_line(later) {
        let line = next_line;
        next_line += text.matches('\n').count();
        later = &later[text.len()..];
        let text = text.trim_end_matches('\n');
        if stacker.is_heading(text, later) {
            stacker.end_stack()?;
            continue;
        }
        match (read_line(text, form.is_some()), form) {
            (Line::Blank, _) => stacker.add_blank_line()?,
            (Line::Frame, _) => {}
            (Line::Rule, _) => stacker.end_stack()?,
            (Line::Comment, _) => leftovers.skipped_lines += 1,
            (Line::Remark, _) => leftovers.add(Leftover::remark(line, text), stacker.found)?,
            // This is how `Board` writes a torus.
            _ if text.trim() == "torus" => stacker.found.is_torus = true,
            (Line::Prose(_), Some(form)) => return Err(not_of_form(line, text.trim(), form)),
            (Line::Prose(stray), None) => {
                let prose = Leftover::prose(line, text, stray);
                prose.refuse_if_broken(stacker.found)?;
                stacker.end_stack().map_err(|error| cut_short_by(error, line, stray))?;
                leftovers.add(prose, stacker.found)?;
            }
            (Line::Pieces { label, pieces, comment }, _) => {
                // A size in a label is about the board behind it, so those above must be added first.
                if !figures(label).sizes.is_empty() {
                    stacker.end_stack()?;
                }
                let beside = Leftover { line, words: label, comment, stray: None };
                leftovers.add(beside, stacker.found)?;
                stacker.add_line(line, text, pieces)?;
            }
        }
    }
    stacker.end_stack()?;
    Ok(leftovers)
}

impl<'a> Stacker<'a, '_> {
    /// Whether a line numbers the columns of a grid that lies just below it, or just above.
    fn is_heading(&self, text: &str, later: &str) -> bool {
        let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        let counts_from =
            |first: usize| (first..).zip(numbers()).all(|(due, it)| it.parse() == Ok(due));
        if !counts_from(0) && !counts_from(1) || numbers().nth(2).is_none() || has_word(text) {
            return false;
        }
        let width = numbers().count();
        let width_of_row = |line: &str| match read_line(line, false) {
            Line::Pieces { .. } if line.trim().chars().all(|c| c == '-') => None,
            Line::Pieces { pieces, .. } => Some(match &pieces[0] {
                Piece::Row(row) => row.width,
                Piece::List(numbers, _) if lists::is_binary(numbers) => numbers.len(),
                _ => 0,
            }),
            other => matches!(other, Line::Prose(_)).then_some(0),
        };
        matches!(&self.stack, Stack::Rows(rows) if rows.len() == width && rows[0].piece.width == width)
            || later.lines().find_map(width_of_row) == Some(width)
    }

    fn add_line(&mut self, line: usize, text: &'a str, pieces: Vec<Piece<'a>>) -> Result<()> {
        self.are_squares_open = false;
        let has_several = pieces.len() > 1;
        for piece in pieces {
            // Two numbers are a square, unless they can only be meant as a row, or a board of size 2.
            let is_in_matrix = matches!(&self.stack, Stack::Lists(rows) if lists::is_binary(&rows[rows.len() - 1].piece));
            let may_be_pair = self.found.reader.size != Some(2)
                && !is_in_matrix
                && self.found.reader.form.is_none_or(|it| it == Form::Squares);
            match piece {
                Piece::List(numbers, is_in_brackets) if numbers.len() == 2 && may_be_pair => {
                    self.add(line, text, Piece::Square(Name::Pair([numbers[0], numbers[1]])))?;
                    self.are_squares_open &= is_in_brackets || has_several;
                }
                piece => self.add(line, text, piece)?,
            }
        }
        self.lines_since_blank += 1;
        self.found.lines_with_boards += 1;
        Ok(())
    }

    fn add(&mut self, line: usize, text: &'a str, piece: Piece<'a>) -> Result<()> {
        match (&mut self.stack, piece) {
            (_, Piece::EndOfSquares) => self.are_squares_open = false,
            (_, Piece::Number(digits)) => {
                let last = self.found.boards.last().map_or(0, |(_, board)| board.size());
                let last =
                    if let Stack::Lists(lists) = &self.stack { lists[0].piece.len() } else { last };
                match (lists::in_digits(digits, last, self.found.reader), self.found.reader.form) {
                    (Some(list), _) => self.add(line, text, Piece::List(list, true))?,
                    (None, Some(form)) => return Err(not_of_form(line, digits, form)),
                    (None, None) => {
                        self.end_stack()?;
                        let value = digits.parse().unwrap_or(usize::MAX);
                        self.found.lone_numbers.push(self.found.stated(line, value));
                    }
                }
            }
            (Stack::Rows(all), Piece::Row(piece)) => all.push(Placed { line, text, piece }),
            (Stack::Lists(all), Piece::List(piece, _)) => {
                self.found.make_room(all.len(), 0)?;
                all.push(Placed { line, text, piece });
            }
            (Stack::Squares(all), Piece::Square(name)) => {
                match all.last_mut().filter(|_| self.are_squares_open) {
                    Some(phrase) => phrase.piece.push(name),
                    None => all.push(Placed { line, text, piece: vec![name] }),
                }
                self.are_squares_open = true;
            }
            (Stack::Empty, Piece::Grid(rows, form)) => {
                let rows = rows.into_iter().map(|piece| Placed { line, text, piece });
                grid::add_grid(&Vec::from_iter(rows).iter().collect::<Vec<_>>(), form, self.found)?;
            }
            (_, piece) => {
                self.end_stack()?;
                self.stack = match piece {
                    Piece::List(..) => Stack::Lists(Vec::new()),
                    Piece::Row(_) => Stack::Rows(Vec::new()),
                    Piece::Square(_) => Stack::Squares(Vec::new()),
                    _ => Stack::Empty,
                };
                self.add(line, text, piece)?;
            }
        }
        Ok(())
    }

    /// A blank line ends the stack, unless a grid or a matrix has one after each of its rows.
    fn add_blank_line(&mut self) -> Result<()> {
        let is_unfinished = match &self.stack {
            Stack::Rows(rows) => rows.len() < rows[0].piece.width && !grid::may_be_rule(&rows[0]),
            Stack::Lists(rows) => {
                let last = &rows[rows.len() - 1].piece;
                rows.len() < last.len()
                    && lists::is_binary(last)
                    && self.found.reader.form != Some(Form::Columns)
            }
            _ => false,
        };
        match std::mem::take(&mut self.lines_since_blank) {
            0 | 1 if is_unfinished => Ok(()),
            _ => self.end_stack(),
        }
    }

    fn end_stack(&mut self) -> Result<()> {
        match std::mem::take(&mut self.stack) {
            Stack::Empty => Ok(()),
            Stack::Lists(all) => lists::add_lists(all, self.found),
            Stack::Rows(rows) => grid::add_rows(rows, Form::Grid, self.found),
            Stack::Squares(phrases) => squares::add_phrases(phrases, self.found),
        }
    }
}

/// A board that ends too early has most likely lost the line that ends it.
fn cut_short_by(error: Error, line: usize, stray: &str) -> Error {
    let Error::Invalid(cause) = error else { return error };
    Error::Invalid(format!("{cause}; it ends before line {line}: {}", complaint(stray)))
}
