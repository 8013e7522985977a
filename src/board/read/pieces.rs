//! Lets decoration group cells into pieces.
//!
//! Separators are tried from the strongest down. One that has a single cell between each two of its
//! kind only parts the cells of one piece; otherwise it parts pieces.

use super::found::error_at;
use super::row::{self, Fields, Row};
use super::tokens::{Kind, Token, cells};
use crate::Result;
use crate::text::excerpt;

pub(super) struct Piece<'a> {
    pub(super) line: u32,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// Two or more, and whether a frame stands round them.
    Numbers(Vec<i32>, bool),
    /// A number alone: a size, one column of a list that runs downwards, or digits run together.
    Single(Token<'a>),
    Row(Row),
    Fen(&'a str),
    /// A name or a fact.
    Square(Token<'a>),
    /// `[]`: the one placement of no queens.
    Nothing,
}

/// Such as `0100`, which no number is written as.
fn is_matrix_row(token: &Token) -> bool {
    token.text.len() > 2 && token.text.starts_with('0') && token.is_bits()
}

/// Whether some tokens are more than one cell of a row or a list.
fn is_several(tokens: &[Token]) -> bool {
    let has_fields = || {
        let is_field_end = |token: &&Token| (Kind::Semicolon..=Kind::Comma).contains(&token.kind);
        cells(tokens).any(|token| token.kind == Kind::Signs)
            && tokens.iter().filter(is_field_end).count() > 2
            && tokens.iter().all(|token| token.kind >= Kind::Semicolon)
    };
    has_fields()
        || cells(tokens).nth(1).is_some()
        || cells(tokens).any(|token| token.width() > 1 || is_matrix_row(token))
}

/// Adds the pieces of a stretch of a line that holds no word.
pub(super) fn split<'a>(tokens: &[Token<'a>], pieces: &mut Vec<Piece<'a>>) -> Result<()> {
    split_from(0, tokens, pieces)
}

/// The strongest first. `Close` stands for either bracket.
const SEPARATORS: [Kind; 7] =
    [Kind::Close, Kind::Newline, Kind::Quote, Kind::Semicolon, Kind::Bar, Kind::Tab, Kind::Comma];

/// Splits at the separators from this rank on.
fn split_from<'a>(rank: usize, tokens: &[Token<'a>], pieces: &mut Vec<Piece<'a>>) -> Result<()> {
    let level_of = |token: &Token| token.kind.max(Kind::Close);
    let is_present = |&rank: &usize| tokens.iter().any(|token| level_of(token) == SEPARATORS[rank]);
    let Some(rank) = (rank..SEPARATORS.len()).find(is_present) else {
        return split_at_spaces(tokens, pieces);
    };
    let level = SEPARATORS[rank];
    let parts = || {
        let has_content = move |part: &&[Token]| {
            cells(part).next().is_some() || level <= Kind::Newline && is_empty_row(part)
        };
        tokens.split(move |token| level_of(token) == level).filter(has_content)
    };
    if !parts().any(|part| is_several(part) || is_empty_row(part)) {
        return add_piece(tokens, pieces);
    }
    let is_one_piece = match level {
        Kind::Close => false,
        Kind::Bar | Kind::Tab | Kind::Comma if is_numbered_row(parts()) => true,
        // Long lists are wrapped, and rows are not.
        Kind::Newline => parts().nth(1).is_some() && is_wrapped_list(parts()),
        Kind::Bar => {
            parts().nth(1).is_some()
                && !parts().all(is_several)
                && cells(tokens).any(|token| token.kind == Kind::Signs)
        }
        Kind::Comma => {
            !parts().all(is_several) && cells(tokens).all(|token| token.kind == Kind::Number)
        }
        _ => false,
    };
    if is_one_piece {
        return add_piece(tokens, pieces);
    }
    let first = pieces.len();
    parts().try_for_each(|part| split_from(rank + 1, part, pieces))?;
    for piece in &mut pieces[first..] {
        if let Content::Numbers(_, is_framed) = &mut piece.content {
            *is_framed |= level == Kind::Bar;
        }
    }
    Ok(())
}

/// Nothing but several separators of one kind, as a spreadsheet saves a row without a queen.
fn is_empty_row(tokens: &[Token]) -> bool {
    tokens.len() > 1
        && matches!(tokens[0].kind, Kind::Bar | Kind::Comma)
        && tokens.iter().all(|token| token.kind == tokens[0].kind)
}

/// `4 .,Q,.,.`: the number shares the first field.
fn is_numbered_row<'a: 'b, 'b>(mut fields: impl Iterator<Item = &'b [Token<'a>]>) -> bool {
    let is_square = |token: &Token| token.kind == Kind::Signs && token.width() == 1;
    matches!(fields.next(), Some([label, first]) if label.kind == Kind::Number && is_square(first))
        && fields.all(|field| !is_several(field))
}

fn is_wrapped_list<'a: 'b, 'b>(mut lines: impl Iterator<Item = &'b [Token<'a>]>) -> bool {
    let mut len = None;
    lines.any(|line| {
        let count = cells(line).count();
        let is_numbers = cells(line).all(|token| token.kind == Kind::Number);
        is_numbers
            && (*len.get_or_insert(count) != count
                || count > 2 && cells(line).any(|token| token.value() > count as i32))
    })
}

/// Spaces part the rows of whole grids, as in `.Q.. ...Q Q... ..Q.`, and otherwise only cells.
fn split_at_spaces<'a>(tokens: &[Token<'a>], pieces: &mut Vec<Piece<'a>>) -> Result<()> {
    let len = tokens.first().map_or(0, Token::width);
    if len > 2
        && tokens.len().is_multiple_of(len)
        && tokens.iter().all(|token| token.width() == len)
    {
        return tokens.chunks(1).try_for_each(|row| add_piece(row, pieces));
    }
    add_piece(tokens, pieces)
}

/// The tokens hold cells of one list or row, or things that each stand alone.
fn add_piece<'a>(tokens: &[Token<'a>], pieces: &mut Vec<Piece<'a>>) -> Result<()> {
    let Some(line) = cells(tokens).next().or(tokens.first()).map(|token| token.line) else {
        return Ok(());
    };
    let has = |kinds: &[Kind]| cells(tokens).any(|token| kinds.contains(&token.kind));
    // Columns of four digits would need a list of a thousand.
    let is_run_together = |token: &Token| {
        token.kind == Kind::Number && token.text.len() > 3 && !token.text.contains('.')
    };
    let has_bits = cells(tokens).count() == 2 && cells(tokens).any(is_matrix_row);
    let are_boards = has_bits
        || (2..1000).contains(&cells(tokens).count()) && cells(tokens).all(is_run_together);
    if are_boards || has(&[Kind::Fen, Kind::Name, Kind::Fact]) {
        for token in cells(tokens) {
            let content = match token.kind {
                Kind::Fen => Content::Fen(token.text),
                Kind::Name | Kind::Fact => Content::Square(*token),
                Kind::Number => Content::Single(*token),
                _ if token.text == "-" || token.text == "." => continue,
                _ => {
                    return Err(error_at(
                        token.line,
                        format!("{} is no square and no FEN", excerpt(token.text)),
                    ));
                }
            };
            pieces.push(Piece { line: token.line, content });
        }
        return Ok(());
    }
    if let Some(token) = cells(tokens).find(|token| token.kind == Kind::Fraction) {
        return Err(not_a_column(token));
    }
    let fields = Fields::of(tokens);
    let is_ones = tokens.len() > 2 && cells(tokens).all(|token| token.text == "1");
    let content = match cells(tokens).count() {
        0 if matches!(tokens, [_, close] if close.text == "]") => Content::Nothing,
        0 if fields.is_none() => return Ok(()),
        count if count == 0 || has(&[Kind::Signs]) || fields.is_some() && is_ones => {
            Content::Row(row::read(tokens, fields)?)
        }
        1 => Content::Single(*cells(tokens).next().expect("one cell")),
        _ if fields.is_some_and(|fields| fields.has_gap(tokens)) => {
            return Err(error_at(line, "a field of this list is empty; write 0 for an open row"));
        }
        _ => Content::Numbers(
            cells(tokens).map(Token::value).collect(),
            tokens.iter().any(|token| token.kind == Kind::Bar),
        ),
    };
    pieces.push(Piece { line, content });
    Ok(())
}

pub(super) fn not_a_column(token: &Token) -> crate::Error {
    error_at(token.line, format!("{} is not a column", excerpt(token.text)))
}
