//! The tokens between two words or colons of a line: are they board data, or part of its prose?

use super::found::error_at;
use super::pieces::{self, Content, Piece};
use super::tokens::{Kind, Sign, Token, sign};
use crate::Result;
use crate::text::excerpt;

pub(super) struct Stretch<'a, 'b> {
    tokens: &'b [Token<'a>],
    /// The few tokens before it.
    label: &'b [Token<'a>],
    after: Option<&'b Token<'a>>,
}

fn has_digit(token: &Token) -> bool {
    token.text.contains(|c: char| c.is_ascii_digit())
}

fn has_queen(token: &Token) -> bool {
    token.text.chars().any(|c| c != '1' && sign(c) == Some(Sign::Queen))
        || token.text.eq_ignore_ascii_case("true")
}

/// Such as 2413: no digit is larger than their number.
fn could_be_columns(token: &Token) -> bool {
    let len = token.text.len();
    (4..=9).contains(&len) && token.text.bytes().all(|it| (b'0'..=b'0' + len as u8).contains(&it))
}

impl<'a, 'b> Stretch<'a, 'b> {
    pub(super) fn all_of(line: &'b [Token<'a>]) -> impl Iterator<Item = Self> {
        let ends = (0..=line.len()).filter(|&end| line.get(end).is_none_or(Token::is_break));
        ends.scan(0, |next: &mut usize, end| {
            let start = std::mem::replace(next, end + 1);
            let label = &line[start.saturating_sub(4)..start];
            Some(Stretch { tokens: &line[start..end], label, after: line.get(end) })
        })
    }

    fn cells(&self) -> impl Iterator<Item = &'b Token<'a>> {
        self.tokens.iter().filter(|token| token.is_cell())
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'b Token<'a>> {
        self.tokens.iter().filter(move |token| token.kind == kind)
    }

    pub(super) fn has_label(&self) -> bool {
        !self.label.is_empty()
    }

    fn follows(&self, kind: Kind) -> bool {
        self.label.last().is_some_and(|before| before.kind == kind)
    }

    /// Whether it is all that a label gives: `q = …`.
    fn is_whole_value(&self) -> bool {
        self.follows(Kind::Colon) && self.after.is_none()
    }

    /// Whether no bracket or quote closes it, so that a number further on might belong to it.
    pub(super) fn is_open_ended(&self) -> bool {
        self.tokens.last().is_some_and(|last| matches!(last.kind, Kind::Number | Kind::Signs))
    }

    /// The cells in its first pair of brackets.
    fn bracketed_cells(&self) -> Option<usize> {
        let inside = &self.tokens[self.tokens.iter().position(|it| it.kind == Kind::Open)?..];
        let close = inside.iter().position(|token| token.kind == Kind::Close)?;
        Some(inside[..close].iter().filter(|token| token.is_cell()).count())
    }

    fn labelled_number(&self) -> Option<&'b Token<'a>> {
        let first = self.cells().next().filter(|first| first.kind == Kind::Number)?;
        (self.follows(Kind::Colon) && self.cells().nth(1).is_none()).then_some(first)
    }

    /// `Solutions: 2413` is a count, or a board. `Solution 1: 2413` is a board.
    pub(super) fn doubtful_number(&self) -> Option<Token<'a>> {
        let number = self.labelled_number().filter(|number| could_be_columns(number))?;
        (!self.label.iter().any(has_digit)).then_some(*number)
    }

    /// Whether it could be a board, or part of one.
    pub(super) fn is_data(&self) -> bool {
        if let Some(number) = self.labelled_number() {
            let is_run_together =
                could_be_columns(number) || number.text.len() > 2 && number.is_bits();
            return is_run_together && self.is_whole_value() && self.label.iter().any(has_digit)
                || number.text == "1" && self.bracketed_cells() == Some(1);
        }
        self.has_list() || self.has_row() || self.has_fen() || self.has_squares()
    }

    fn has_list(&self) -> bool {
        match self.of_kind(Kind::Number).count() {
            ..2 => false,
            2 if self.bracketed_cells() == Some(2) => true,
            2 => self.is_whole_value() && self.cells().all(|token| token.value() <= 2),
            _ => true,
        }
    }

    fn has_row(&self) -> bool {
        let squares: usize = self.of_kind(Kind::Signs).map(Token::width).sum();
        let has_dots = || self.of_kind(Kind::Signs).any(|token| token.text.contains('.'));
        match self.of_kind(Kind::Signs).any(has_queen) {
            true => squares > 2 || squares == 2 && self.is_whole_value(),
            false => squares > 3 && self.is_whole_value() && has_dots(),
        }
    }

    /// Without a queen, a short one is more likely a date.
    fn has_fen(&self) -> bool {
        self.of_kind(Kind::Fen)
            .any(|fen| has_queen(fen) || fen.text.matches('/').count() > 2 && self.is_whole_value())
    }

    fn has_squares(&self) -> bool {
        let is_on_small_board =
            |name: &Token| name.text.len() <= 3 && name.text.ends_with(['1', '2']);
        match self.of_kind(Kind::Name).count() {
            3.. => true,
            2 if self.is_whole_value() && self.cells().all(is_on_small_board) => true,
            _ => self.of_kind(Kind::Fact).next().is_some(),
        }
    }

    pub(super) fn add_pieces(&self, pieces: &mut Vec<Piece<'a>>) -> Result<()> {
        let mut own = Vec::new();
        pieces::split(self.without_remark(), &mut own)?;
        // The next board's label: `[2, 4, 1, 3] 2: [3, 1, 4, 2]`.
        if own.len() > 1 && self.after.is_some() {
            own.pop_if(|last| matches!(last.content, Content::Single(_)));
        }
        let is_numbered = drop_numbering(&mut own)?;
        let word = self.label.iter().rfind(|token| token.kind == Kind::Word);
        if let Some((word, first)) = word.zip(own.first()) {
            let name = excerpt(word.text);
            if word.text.to_ascii_lowercase().starts_with("block") {
                let cause = format!("{name} would be read as queens; draw blocked squares as *");
                return Err(error_at(first.line, cause));
            }
            let is_bare = self.follows(Kind::Word) && self.tokens[0].is_cell();
            if is_bare && !is_numbered && !has_digit(word) && may_begin_with_label(first) {
                let cause = format!(
                    "the first number belongs to {name}, or is a column; put a colon after the label"
                );
                return Err(error_at(first.line, cause));
            }
        }
        pieces.append(&mut own);
        Ok(())
    }

    /// What a bracket opens here and a word goes on with is a remark: `2 4 1 3 (12 ms)`.
    fn without_remark(&self) -> &'b [Token<'a>] {
        let is_remark = |&open: &usize| {
            let held =
                self.tokens[open..].iter().filter(|it| it.is_cell() || it.kind == Kind::Close);
            self.after.is_some() && held.count() <= 1
        };
        let open = self.tokens.iter().rposition(|token| token.kind == Kind::Open);
        &self.tokens[..open.filter(is_remark).unwrap_or(self.tokens.len())]
    }

    /// A number or a square that is no label, no field's value and no remark in brackets.
    pub(super) fn stray(&self) -> Option<&'b Token<'a>> {
        let is_label = self.after.is_some_and(|after| after.kind == Kind::Colon);
        let is_remark = self.follows(Kind::Colon)
            || self.tokens.iter().any(|token| matches!(token.kind, Kind::Open | Kind::Close));
        let is_quantity = self.after.is_some() && self.cells().nth(1).is_none();
        self.cells()
            .find(|token| token.kind == Kind::Number || [".", "Q"].contains(&token.text))
            .filter(|_| !is_label && !is_remark && !is_quantity)
    }
}

/// Whether a list is a full placement without its first number, and no solution with it.
fn may_begin_with_label(piece: &Piece) -> bool {
    let Content::Numbers(list, _) = &piece.content else { return false };
    let len = list.len() as i32;
    list[0] != len
        && list.iter().any(|&column| column > 1)
        && list[1..].iter().all(|column| (1..len).contains(column))
}

/// A number that is set apart before the pieces of a line numbers them, as in `3) 2 4 1 3`. Returns
/// whether there was one. A number anywhere else would be lost.
pub(super) fn drop_numbering(pieces: &mut Vec<Piece>) -> Result<bool> {
    // A longer number may be a board by itself.
    fn short<'a>(piece: &Piece<'a>) -> Option<Token<'a>> {
        let Content::Single(token) = piece.content else { return None };
        (token.text.len() <= 3).then_some(token)
    }
    let is_numbered = pieces.first().and_then(short).is_some();
    let is_labelled_board = is_numbered && pieces.len() == 2 && short(&pieces[1]).is_none();
    if !is_labelled_board && pieces.iter().all(|piece| matches!(piece.content, Content::Single(_)))
    {
        return Ok(false);
    }
    if is_numbered {
        pieces.remove(0);
    }
    let Some(stray) = pieces.iter().find_map(short) else { return Ok(is_numbered) };
    let cause = format!("{} stands beside a board, but is no part of it", excerpt(stray.text));
    Err(error_at(stray.line, cause))
}
