//! Goes through the lines, and stacks up the pieces that belong together.
//!
//! A stack holds pieces of one kind: numbers by themselves, lists, rows or squares. A piece of another
//! kind ends it, and so does a blank line, a rule or a title. It is then turned into boards.

use super::found::Found;
use super::leftovers::Leftovers;
use super::line::{Line, continuation, read_line};
use super::pieces::{Name, Piece, Row};
use super::tokens::{is_signs, number};
use super::{Form, Reader, Reading, error_at, grid, lists, squares};
use crate::error::{Error, Result};
use crate::text::excerpt;

/// A piece, with the number and the text of its line.
pub(super) struct Placed<'a, T> {
    pub(super) line: usize,
    pub(super) text: &'a str,
    pub(super) piece: T,
}

#[derive(Default)]
enum Stack<'a> {
    #[default]
    Empty,
    Numbers(Vec<Placed<'a, &'a str>>),
    Lists(Vec<Placed<'a, lists::List>>),
    Rows(Vec<Placed<'a, Row>>),
    /// The squares of each line, or of each pair of brackets around several.
    Squares(Vec<Placed<'a, Vec<Name>>>),
}

struct Stacker<'a> {
    reader: Reader,
    stack: Stack<'a>,
    found: Found,
    /// The number of lines with pieces since the last blank line.
    lines_since_blank: usize,
    /// Whether the next square joins the last group of the stack.
    are_squares_open: bool,
}

pub(super) fn read(text: &str, reader: Reader) -> Result<Reading> {
    let (found, mut leftovers) = (Found::new(reader), Leftovers::default());
    let mut stacker = Stacker {
        reader,
        stack: Stack::Empty,
        found,
        lines_since_blank: 0,
        are_squares_open: false,
    };
    for (line, text) in logical_lines(text) {
        match read_line(text, reader.form.is_some()) {
            Line::Blank => stacker.add_blank_line()?,
            Line::Frame => {}
            Line::Rule => stacker.end_stack()?,
            _ if text.trim() == "torus" => stacker.found.is_torus = true,
            Line::Prose(stray) if reader.form.is_some() => {
                return Err(not_of_form(line, stray, reader));
            }
            Line::Prose(stray) => {
                stacker.end_stack().map_err(|error| cut_short_by(error, line, stray))?;
                stacker.found.note_stated_size(line, text);
                leftovers.add_prose(line, text, stray);
            }
            Line::Comment => {
                stacker.found.note_stated_size(line, text);
                leftovers.add_comment(line, text);
            }
            Line::Pieces { label, pieces, comment } => {
                stacker.found.note_stated_size(line, label);
                leftovers.add_beside_board(line, label, comment);
                stacker.add_line(line, text, pieces)?;
            }
        }
    }
    stacker.end_stack()?;
    stacker.found.finish(leftovers)
}

/// The lines with their numbers. A list that is wrapped over several lines counts as one.
fn logical_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut next_number) = (text, 1);
    std::iter::from_fn(move || {
        let mut lines = rest.split_inclusive('\n');
        let len_of = |lines| rest.split_inclusive('\n').take(lines).map(str::len).sum::<usize>();
        let wrapped = 1 + continuation(lines.next()?, lines);
        let is_list = || matches!(read_line(&rest[..len_of(wrapped)], false), Line::Pieces { .. });
        let lines_taken = if wrapped > 1 && is_list() { wrapped } else { 1 };
        let len = len_of(lines_taken);
        let (line, number) = (rest[..len].trim_end_matches('\n'), next_number);
        (rest, next_number) = (&rest[len..], next_number + lines_taken);
        Some((number, line))
    })
}

impl<'a> Stacker<'a> {
    fn add_line(&mut self, line: usize, text: &'a str, pieces: Vec<Piece<'a>>) -> Result<()> {
        self.are_squares_open = false;
        let has_several = pieces.len() > 1;
        for piece in pieces {
            // Two numbers are a square, unless they can only be meant as a row, or a board of size 2.
            let is_in_matrix =
                matches!(&self.stack, Stack::Lists(rows) if rows[rows.len() - 1].piece.is_binary());
            let may_be_pair = self.reader.size != Some(2)
                && !is_in_matrix
                && self.reader.form.is_none_or(|it| it == Form::Squares);
            match piece {
                Piece::List(numbers, is_in_brackets) if numbers.len() == 2 && may_be_pair => {
                    self.add(line, text, Piece::Square(Name::Pair([numbers[0], numbers[1]])))?;
                    self.are_squares_open &= is_in_brackets || has_several;
                }
                piece => self.add(line, text, piece)?,
            }
        }
        self.lines_since_blank += 1;
        Ok(())
    }

    fn add(&mut self, line: usize, text: &'a str, piece: Piece<'a>) -> Result<()> {
        let is_allowed = match (self.reader.form, &piece) {
            (None, _) | (_, Piece::EndOfSquares) => true,
            (Some(form), Piece::Number(_) | Piece::List(..)) => {
                matches!(form, Form::Columns | Form::Matrix)
            }
            (Some(form), Piece::Row(_)) => form == Form::Grid,
            (Some(form), Piece::Grid(_, its_form)) => form == *its_form,
            (Some(form), Piece::Square(_)) => form == Form::Squares,
        };
        if !is_allowed {
            return Err(not_of_form(line, text.trim(), self.reader));
        }
        match (&mut self.stack, piece) {
            (_, Piece::EndOfSquares) => self.are_squares_open = false,
            (Stack::Numbers(all), Piece::Number(piece)) => all.push(Placed { line, text, piece }),
            (Stack::Rows(all), Piece::Row(piece)) => all.push(Placed { line, text, piece }),
            (Stack::Lists(all), Piece::List(numbers, is_in_brackets)) => {
                self.found.make_room(all.len(), 0)?;
                all.push(Placed { line, text, piece: lists::List { numbers, is_in_brackets } });
            }
            (Stack::Squares(all), Piece::Square(name)) => {
                match all.last_mut().filter(|_| self.are_squares_open) {
                    Some(group) => group.piece.push(name),
                    None => all.push(Placed { line, text, piece: vec![name] }),
                }
                self.are_squares_open = true;
            }
            (Stack::Empty, Piece::Grid(rows, form)) => {
                let rows =
                    Vec::from_iter(rows.into_iter().map(|piece| Placed { line, text, piece }));
                grid::add_grids(vec![grid::square(rows.iter().collect())?], form, &mut self.found)?;
            }
            (_, piece) => {
                if let (Stack::Lists(above), Piece::Row(row)) = (&self.stack, &piece) {
                    lists::refuse_heading(&above[above.len() - 1], row.width)?;
                }
                self.end_stack()?;
                self.stack = match piece {
                    Piece::Number(_) => Stack::Numbers(Vec::new()),
                    Piece::List(..) => Stack::Lists(Vec::new()),
                    Piece::Row(_) => Stack::Rows(Vec::new()),
                    Piece::Square(_) => Stack::Squares(Vec::new()),
                    Piece::Grid(..) | Piece::EndOfSquares => Stack::Empty,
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
                rows.len() < last.numbers.len()
                    && last.is_binary()
                    && self.reader.form != Some(Form::Columns)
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
            Stack::Numbers(numbers) => lists::add_numbers(&numbers, &mut self.found),
            Stack::Lists(all) => lists::add_lists(all, &mut self.found),
            Stack::Rows(rows) => grid::add_rows(rows, &mut self.found),
            Stack::Squares(groups) => squares::add_groups(groups, &mut self.found),
        }
    }
}

/// Says why a stray is not understood.
pub(super) fn complaint(stray: &str) -> String {
    match stray {
        "" => "a field is empty".into(),
        "[]" => "an empty list is no board".into(),
        _ if stray.contains('\u{FFFD}') => {
            "the text is not in UTF-8 or UTF-16; save it in one of these encodings".into()
        }
        _ if stray.contains(['X', 'x']) && is_signs(&stray.replace(['X', 'x'], "")) => {
            "X is a queen to some and a blocked square to others; write Q or *".into()
        }
        _ if is_signs(stray) || number(stray).is_some() => {
            format!("{} is out of place", excerpt(stray))
        }
        _ if stray.len() > 4 && stray.chars().all(char::is_alphabetic) => {
            format!("{} is no number and no square (put a colon after a label)", excerpt(stray))
        }
        _ => format!("{} is no number and no square", excerpt(stray)),
    }
}

fn not_of_form(line: usize, stray: &str, reader: Reader) -> Error {
    let form = reader.form.unwrap_or(Form::Columns);
    match stray {
        "" => error_at(line, complaint(stray)),
        _ => error_at(line, format!("{} is not of the form {form}", excerpt(stray))),
    }
}

/// A board that ends too early has most likely lost the line that ends it.
fn cut_short_by(error: Error, line: usize, stray: &str) -> Error {
    match error {
        Error::Invalid(cause) => {
            Error::Invalid(format!("{cause}; it ends before line {line}: {}", complaint(stray)))
        }
        other => other,
    }
}
