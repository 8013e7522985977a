//! What one line of a board file is, and what it holds.

use super::{Draft, MOST_SQUARES};
use crate::text::excerpt;
use crate::{Board, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// A title or a comment.
    Words,
    Numbers,
    Fen,
    /// Anything else, so that a stray sign is reported as one in a row.
    Row,
}

/// Spreadsheets quote cells, and some keyboards put a variation selector after ♛.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|' | '\u{FE0E}' | '\u{FE0F}' | '\u{200B}')
}

fn parts_numbers(c: char) -> bool {
    is_separator(c) || "()[]".contains(c)
}

fn is_square(c: char) -> bool {
    "._-Qq♛♕*#Xx".contains(c)
}

pub(super) fn kind(line: &str) -> Kind {
    let line = line.trim_matches(is_separator);
    let is_drawn = || line.chars().all(|c| is_square(c) || is_separator(c));
    let has_word = || {
        line.split(|c: char| !c.is_alphabetic())
            .any(|word| word.chars().nth(1).is_some() && !word.chars().all(is_square))
    };
    // A list or a row with a slip in it must be reported, not skipped as a title.
    let is_cell = |token: &str| {
        token.parse::<Digits>().is_ok() || token.len() == 1 && "._Qq*".contains(token)
    };
    let is_slip = || {
        tokens(line).next().is_some_and(is_cell)
            && 3 * tokens(line).filter(|token| is_cell(token)).count() > 2 * tokens(line).count()
    };
    if line.is_empty() || line.starts_with("```") {
        Kind::Blank
    } else if tokens(line)
        .all(|token| token.strip_prefix('-').unwrap_or(token).parse::<Digits>().is_ok())
    {
        Kind::Numbers
    } else if fen_rows(line).nth(1).is_some()
        && fen_rows(line)
            .all(|row| !row.is_empty() && row.chars().all(|c| c.is_ascii_digit() || is_square(c)))
        && !line.starts_with("# ")
    {
        Kind::Fen
    } else if !is_drawn()
        && (line.starts_with(['#', '%', '$', '/'])
            || line.contains(['=', ':'])
            || has_word() && !is_slip())
    {
        Kind::Words
    } else {
        Kind::Row
    }
}

/// A run of decimal digits of any length. A number too large to hold is past every limit.
struct Digits(usize);

impl std::str::FromStr for Digits {
    type Err = ();

    fn from_str(token: &str) -> Result<Self, ()> {
        let is_number = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| Digits(token.parse().unwrap_or(usize::MAX))).ok_or(())
    }
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(parts_numbers).filter(|token| !token.is_empty())
}

pub(super) fn number(token: &str) -> Result<usize, String> {
    let digits = token.parse::<Digits>().map_err(|()| {
        format!("{} is not a column; they run from 1, with 0 for an open row", excerpt(token))
    })?;
    if digits.0 > Board::MAX_SIZE {
        return Err(format!("{} is past the widest board, {}", excerpt(token), Board::MAX_SIZE));
    }
    Ok(digits.0)
}

pub(super) fn numbers(line: &str) -> Result<Vec<usize>, String> {
    let numbers: Vec<usize> =
        tokens(line).take(Board::MAX_SIZE + 2).map(number).collect::<Result<_, _>>()?;
    if numbers.len() > Board::MAX_SIZE + 1 {
        return Err(format!("the list is longer than the widest board, {}", Board::MAX_SIZE));
    }
    Ok(numbers)
}

/// The width of a line that could be a row of a 0/1 matrix, with separators or without.
pub(super) fn matrix_width(line: &str) -> Option<usize> {
    let are_bits = tokens(line).all(|token| token.bytes().all(|byte| b"01".contains(&byte)));
    let is_even = tokens(line).nth(1).is_none() || tokens(line).all(|token| token.len() == 1);
    (are_bits && is_even).then(|| tokens(line).map(str::len).sum())
}

/// The rows of a FEN; the fields after the placement say nothing about queens.
pub(super) fn fen_rows(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).find(|field| !field.is_empty()).unwrap_or_default().split('/')
}

/// Adds a row of a grid or a 0/1 matrix to `draft`, and gives its width.
pub(super) fn read_row(text: &str, row: usize, draft: &mut Draft) -> Result<usize, String> {
    if text.trim_end_matches(is_separator).split([',', ';']).any(|cell| cell.trim().is_empty())
        && text.contains([',', ';'])
    {
        return Err("a cell is empty; write . for a free square".into());
    }
    let mut column = 0;
    for sign in text.chars().filter(|&c| !parts_numbers(c)) {
        let sign = match sign {
            '0' => '.',
            '1' => 'Q',
            other => other,
        };
        mark(sign, Square { row, column }, draft)?;
        column += 1;
    }
    Ok(column)
}

/// The same for a row of a FEN, where a number is a run of free squares.
pub(super) fn read_fen_row(mut text: &str, row: usize, draft: &mut Draft) -> Result<usize, String> {
    let mut column = 0;
    while let Some(sign) = text.chars().next() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            column += number(&text[..digits])?;
        } else {
            mark(sign, Square { row, column }, draft)?;
            column += 1;
        }
        text = &text[digits.max(sign.len_utf8())..];
    }
    Ok(column)
}

fn mark(sign: char, square: Square, draft: &mut Draft) -> Result<(), String> {
    const SIGNS: &str = "write Q for a queen, * for a blocked square and . for a free one";
    match sign {
        _ if square.column >= Board::MAX_SIZE
            || draft.queens.len() + draft.blocked.len() > MOST_SQUARES =>
        {
            return Err(format!(
                "the board is too large: the most is {} columns and {MOST_SQUARES} marked squares",
                Board::MAX_SIZE
            ));
        }
        '.' | '_' | '-' => {}
        'Q' | 'q' | '♛' | '♕' => draft.queens.push(square),
        '*' | '#' => draft.blocked.push(square),
        'X' | 'x' => {
            return Err(format!("X is a queen to some and a blocked square to others; {SIGNS}"));
        }
        _ => return Err(format!("{} is not a square; {SIGNS}", excerpt(&sign.to_string()))),
    }
    Ok(())
}
