//! Gathers the tokens of a line into pieces of boards.
//!
//! ```text
//! line   = phrase, phrase, …    with any brackets and separators between them
//! phrase = field, field, …      all numbers, all signs of a grid, all squares, or all FEN
//! ```
//!
//! Brackets end a phrase. So does a separator that is stronger than the one between the fields:
//! a space is the weakest, and a semicolon the strongest. Anything else is a **stray**, and the
//! whole line is then not understood.

use lazy_regex::{regex, regex_captures, regex_is_match};

use super::Form;
use super::tokens::{Sign, Token, is_digits, is_signs, number, sign, tokens};
use crate::board::Board;

pub(super) enum Piece<'a> {
    /// A number by itself. It may be a size, a count, a board in digits, or part of a list that
    /// runs down the page.
    Number(&'a str),
    /// Two or more numbers, and whether they stood in brackets.
    List(Vec<i32>, bool),
    Row(Row),
    /// The rows of a whole grid that stood on one line.
    Grid(Vec<Row>, Form),
    Square(Name),
    /// Brackets around some squares have closed.
    EndOfSquares,
}

/// A piece, with the number and the text of its line.
pub(super) struct Placed<'a, T> {
    pub(super) line: usize,
    pub(super) text: &'a str,
    pub(super) piece: T,
}

/// One row of a grid.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) width: usize,
    /// The columns that are not free, each with its character.
    pub(super) marks: Vec<(usize, char)>,
    /// The character of its free squares, or `None` if they are empty fields or there is none.
    pub(super) free: Option<char>,
}

/// A square as it was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    /// `b4`. Both are numbered from 1, and rank 1 is the bottom row.
    Chess { file: i32, rank: i32 },
    /// `(5, 2)` or `5:2`: a row and a column.
    Pair([i32; 2]),
}

/// What keeps a line from being understood. It is empty for an empty field.
pub(super) type Stray<'a> = &'a str;

/// These words may stand before an opening bracket, and add nothing to it.
pub(super) const CONSTRUCTORS: [&str; 4] = ["queen", "q", "array", "FEN"];

/// A line seldom has more tokens than this between two brackets.
const USUAL_TOKENS: usize = 64;

pub(super) fn pieces(text: &str) -> Result<Vec<Piece<'_>>, Stray<'_>> {
    let mut pieces = Vec::new();
    let mut enclosed = Vec::with_capacity(text.len().min(USUAL_TOKENS));
    let mut before = None;
    // `enclosed` gathers the tokens between two brackets, or between a bracket and an end of the line.
    for token in tokens(text).map(Some).chain([None]) {
        if let Some(token @ (Token::Field(_) | Token::Separator(_))) = token {
            if enclosed.len() > 2 * Board::MAX_SIZE {
                return Err(text);
            }
            enclosed.push(token);
            continue;
        }
        if let (Some(Token::Open), Some(Token::Field(word))) = (token, enclosed.last())
            && CONSTRUCTORS.contains(word)
        {
            enclosed.pop();
        }
        match (before, &enclosed[..], token) {
            (Some(Token::Open), _, Some(Token::Close)) => {
                add_phrases(&enclosed, true, &mut pieces)?
            }
            (None, _, None) => add_phrases(&enclosed, false, &mut pieces)?,
            // The brackets around a grid may open on its first row, and close on its last.
            (Some(Token::Open), [Token::Field(row), Token::Separator(',')], None)
            | (None, [Token::Field(row)], Some(Token::Close))
                if is_signs(row) =>
            {
                add_phrases(&enclosed, false, &mut pieces)?
            }
            (Some(Token::Close), [], Some(Token::Close)) => pieces.push(Piece::EndOfSquares),
            (Some(Token::Open), [], None) if !pieces.is_empty() => return Err(""),
            (_, [], _) | (Some(Token::Close), [Token::Field(".")], None | Some(Token::Open)) => {}
            (Some(Token::Close), [Token::Separator(_)], None | Some(Token::Open)) => {}
            (None, tabs, _) if tabs.iter().all(|&it| it == Token::Separator('\t')) => {}
            _ => return Err(fields(&enclosed).next().unwrap_or("")),
        }
        enclosed.clear();
        before = token;
    }
    let beside = || pieces.iter().filter(|piece| !matches!(piece, Piece::EndOfSquares));
    for piece in beside() {
        let is_one_line_board = match piece {
            Piece::Number(number) if beside().nth(1).is_some() => return Err(number),
            Piece::List(numbers, is_in_brackets) => {
                numbers.iter().any(|&it| it > 1) && (!is_in_brackets || numbers.len() == 2)
            }
            _ => matches!(piece, Piece::Square(_)),
        };
        if is_one_line_board {
            return loose_end(text).map_or(Ok(pieces), Err);
        }
    }
    Ok(pieces)
}

/// A sign that stands alone at one end of a line may have taken the place of the first or the last
/// field, and the rest would then pass for a smaller board.
fn loose_end(text: &str) -> Option<Stray<'_>> {
    let mut words = text.split_whitespace();
    let ends = [words.next()?, words.next_back()?];
    match ends.map(|word| word.contains(char::is_alphanumeric)) {
        _ if ends[0].starts_with(['[', '{']) && ends[0].len() > 1 => None,
        [false, true] => Some(ends[0]),
        // It is the separator of the fields, if it stands before the last one too.
        [true, false]
            if [",", ";", "|"].contains(&ends[1]) && words.nth_back(1) == Some(ends[1]) =>
        {
            None
        }
        [true, false] => Some(ends[1]),
        _ => None,
    }
}

fn fields<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|it| if let Token::Field(text) = it { Some(*text) } else { None })
}

fn add_phrases<'a>(
    enclosed: &[Token<'a>],
    is_in_brackets: bool,
    pieces: &mut Vec<Piece<'a>>,
) -> Result<(), Stray<'a>> {
    if enclosed.is_empty() {
        return if is_in_brackets { Err("[]") } else { Ok(()) };
    }
    // Many programs print a separator after each number or square, and so after the last one too.
    let enclosed = match enclosed {
        [.., Token::Field(last), Token::Separator(_)] if is_signs(last) => enclosed,
        [.., Token::Field(_), Token::Separator(',')] => &enclosed[..enclosed.len() - 1],
        [Token::Field(_), .., between, Token::Field(_), last @ Token::Separator(_)]
            if between == last =>
        {
            &enclosed[..enclosed.len() - 1]
        }
        _ => enclosed,
    };
    if fields(enclosed).next().is_some_and(|first| names(first).is_some()) {
        return add_squares(enclosed, pieces);
    }
    let enclosed = match enclosed {
        [Token::Field(number), Token::Field(cell), ..] if is_digits(number) && is_signs(cell) => {
            &enclosed[1..]
        }
        _ => enclosed,
    };
    let has_spaces = enclosed.windows(2).any(|it| matches!(it, [Token::Field(_), Token::Field(_)]));
    let inner = match enclosed {
        [Token::Separator(';'), inner @ ..] | [inner @ .., Token::Separator(';')] => inner,
        _ => enclosed,
    };
    let weakest =
        ['\t', ',', '|', ';'].into_iter().find(|&it| inner.contains(&Token::Separator(it)));
    let separator = weakest.filter(|_| !has_spaces);
    let is_stronger = |it: &Token| matches!(it, Token::Separator(c) if Some(*c) != separator);
    let first = pieces.len();
    let mut rows = Vec::new();
    for phrase in enclosed.split(is_stronger).filter(|phrase| !phrase.is_empty()) {
        add_phrase(&split_fields(phrase, separator), is_in_brackets, pieces, &mut rows)?;
    }
    // Several rows on a line could as well be one row each of several grids side by side.
    match rows.len() {
        0 => {}
        1 => pieces.push(Piece::Row(rows.remove(0))),
        _ if is_in_brackets || separator == Some(',') => pieces.push(Piece::Grid(rows, Form::Grid)),
        _ => return Err(fields(enclosed).nth(1).unwrap_or("")),
    }
    // A number that a bar or a tab sets apart from a row is that row's coordinate.
    if let [Piece::Number(_), .., Piece::Row(_)] = pieces[first..] {
        let is_last = pieces.len() - 1;
        pieces.drain(first..is_last.min(first + 2));
    }
    Ok(())
}

/// The fields of a phrase, with the empty ones, and without a frame of bars around it.
fn split_fields<'a>(phrase: &[Token<'a>], separator: Option<char>) -> Vec<&'a str> {
    if separator.is_none() {
        let mut all = Vec::with_capacity(phrase.len());
        all.extend(fields(phrase));
        return all;
    }
    let between = phrase.split(|token| matches!(token, Token::Separator(_)));
    let all: Vec<&str> = between.map(|field| fields(field).next().unwrap_or("")).collect();
    let has_signs =
        all.iter().all(|field| is_signs(field)) || all[1..].iter().any(|it| is_signs(it));
    let is_outside = |field: &str| field.is_empty() || has_signs && is_digits(field);
    let is_framed = all.len() > 2 && is_outside(all[0]) && is_outside(all[all.len() - 1]);
    if separator == Some('|') && is_framed { all[1..all.len() - 1].to_vec() } else { all }
}

fn add_phrase<'a>(
    fields: &[&'a str],
    is_in_brackets: bool,
    pieces: &mut Vec<Piece<'a>>,
    rows: &mut Vec<Row>,
) -> Result<(), Stray<'a>> {
    if let Some(numbers) = fields.iter().map(|it| number(it)).collect::<Option<Vec<i32>>>() {
        // "1. 2 4 1 3" is a numbered list.
        if fields.len() > 1 && fields[0].ends_with('.') && !fields[1].contains('.') {
            return Err(fields[0]);
        }
        pieces.push(match fields {
            [number] => Piece::Number(number),
            _ => Piece::List(numbers, is_in_brackets),
        });
        return Ok(());
    }
    if fields[0].contains('/') {
        // A chess program adds the side to move, castling, en passant and two counters.
        let is_of_game =
            matches!(fields, [_, "w" | "b", "-", "-"] | [_, "w" | "b", "-", "-", _, _]);
        for field in &fields[..if is_of_game { 1 } else { fields.len() }] {
            pieces.push(Piece::Grid(fen_rows(field).ok_or(*field)?, Form::Fen));
        }
        return Ok(());
    }
    add_row(fields, rows)
}

/// Adds the row of a grid that has a sign in each field, or one row for each field of several signs.
fn add_row<'a>(fields: &[&'a str], rows: &mut Vec<Row>) -> Result<(), Stray<'a>> {
    // A row may have its number before and after it.
    let mut cells = &fields[usize::from(is_digits(fields[0]))..];
    cells = &cells[..cells.len() - usize::from(cells.last().is_some_and(|it| is_digits(it)))];
    let is_only_numbers = cells.len() < fields.len() && cells.iter().all(|cell| cell.is_empty());
    if is_only_numbers || !cells.iter().all(|cell| is_signs(cell)) {
        // The stray is the first field that is unlike the others.
        let is_list = fields.iter().filter(|it| is_digits(it)).count() > 1;
        let belongs = |field: &str| if is_list { number(field).is_some() } else { is_signs(field) };
        return Err(fields.iter().copied().find(|field| !belongs(field)).unwrap_or(""));
    }
    if cells.iter().any(|cell| cell.chars().nth(1).is_some()) {
        rows.extend(cells.iter().filter(|it| !it.is_empty()).map(|it| row(it.chars().map(Some))));
        return Ok(());
    }
    // Where free squares have a sign, empty fields are a spreadsheet's padding, and only at the ends.
    if cells.iter().any(|cell| cell.chars().next().and_then(sign) == Some(Sign::Free)) {
        while let ["", rest @ ..] | [rest @ .., ""] = cells {
            cells = rest;
        }
        if cells.contains(&"") {
            return Err("");
        }
    }
    rows.push(row(cells.iter().map(|cell| cell.chars().next())));
    Ok(())
}

/// `None` is an empty field.
fn row(cells: impl Iterator<Item = Option<char>>) -> Row {
    let mut row = Row::default();
    for cell in cells {
        match cell {
            Some(c) if sign(c) != Some(Sign::Free) => row.marks.push((row.width, c)),
            _ => row.free = cell,
        }
        row.width += 1;
    }
    row
}

/// Returns `None` unless the text has a queen, or is plainly an empty board and no date or fraction.
fn fen_rows(text: &str) -> Option<Vec<Row>> {
    let read_row = |text: &str| {
        let mut row = Row::default();
        for free in text.split(['Q', 'q']) {
            let free = if free.is_empty() { 0 } else { free.parse::<u32>().ok()? as usize };
            row.marks.push((row.width + free, 'Q'));
            row.width += free + 1;
        }
        // No queen follows the last run of free squares.
        row.marks.pop();
        row.width -= 1;
        Some(row)
    };
    let rows: Vec<Row> = text.split('/').map(read_row).collect::<Option<_>>()?;
    let is_square = rows.len() > 2 && rows.iter().all(|row| row.width == rows.len());
    (is_square || text.contains(['Q', 'q']) && rows.len() > 1).then_some(rows)
}

fn add_squares<'a>(enclosed: &[Token<'a>], pieces: &mut Vec<Piece<'a>>) -> Result<(), Stray<'a>> {
    const TAB: Token = Token::Separator('\t');
    const SEMICOLON: Token = Token::Separator(';');
    for field in fields(enclosed) {
        pieces.extend(names(field).ok_or(field)?.into_iter().map(Piece::Square));
    }
    let is_empty_field = |it: &[Token]| matches!(it, [Token::Separator(_), Token::Separator(_)]);
    match enclosed {
        _ if enclosed.windows(2).any(is_empty_field) => Err(""),
        [Token::Separator(',' | ';'), ..] | [.., Token::Separator(',')] => Err(""),
        [TAB, _, TAB, ..] | [.., TAB, _, TAB] | [.., SEMICOLON, _, SEMICOLON] => Err(""),
        _ => Ok(()),
    }
}

/// The squares in a field such as `5:2`, `b4`, `Qb4` or `a4b7c5`. The files after `z` are `aa`, `ab` and
/// so on; a longer run of letters is a word.
pub(super) fn names(field: &str) -> Option<Vec<Name>> {
    if is_digits(field) {
        return None;
    }
    if let Some((_, row, column)) = regex_captures!(r"^([0-9]+):([0-9]+)$", field) {
        return Some(vec![Name::Pair([number(row)?, number(column)?])]);
    }
    let name = |found: lazy_regex::Captures| {
        let letters = found.get(1).or(found.get(2))?.as_str().to_ascii_lowercase();
        let file = letters.bytes().fold(0, |file, next| 26 * file + i32::from(next - b'a') + 1);
        Some(Name::Chess { file, rank: number(&found[3])? })
    };
    let names = regex!(r"(?:Q([a-z])|([a-zA-Z]+))([0-9]+)").captures_iter(field).map(name);
    regex_is_match!(r"^([a-zA-Z]{1,2}[0-9]+)+$", field).then(|| names.collect())?
}
