//! Takes labels and prose off a line, and leaves its pieces.

use super::found::error_at;
use super::pieces::{self, Content, Piece};
use super::stretch::{Stretch, drop_numbering};
use super::tokens::{Kind, Token, sign};
use crate::Result;
use crate::text::excerpt;

/// What a line is, besides its pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Remarks<'a> {
    /// Whether it names a board of its own, which is then not the rest of an earlier one.
    pub(super) has_title: bool,
    /// A number after a label, such as 2413, that is a count or a board.
    pub(super) doubtful: Option<Token<'a>>,
}

/// Whether a line only draws a rule or a frame. One that could also be a row is left to the grid.
pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "-=+~_*:|`>^—–".contains(c) || ('─'..='╿').contains(&c);
    let strokes = line.trim().trim_matches(['"', ',', ';']);
    let could_be_row = || strokes.chars().all(|c| sign(c).is_some() || "| \t│┃║".contains(c));
    let is_dashes = |field: &&str| field.len() > 1 && field.chars().all(|c| c == '-' || c == '_');
    let is_table_rule = || strokes.split('|').map(str::trim).filter(is_dashes).nth(1).is_some();
    strokes.chars().all(|c| is_stroke(c) || c.is_whitespace())
        && (!could_be_row() || is_table_rule())
}

/// Whether a line has only the letters of a board's files: `a b c d`.
pub(super) fn is_file_letters(line: &str) -> bool {
    let letters = || line.chars().filter(|c| c.is_alphanumeric());
    letters().nth(1).is_some()
        && letters().zip('a'..).all(|(letter, file)| letter.to_ascii_lowercase() == file)
}

/// Adds the pieces of a line. If it has none, it is prose.
pub(super) fn read<'a>(
    tokens: &mut [Token<'a>],
    pieces: &mut Vec<Piece<'a>>,
) -> Result<Remarks<'a>> {
    let mut remarks = Remarks::default();
    if let Some(pairs) = mapping(tokens) {
        pieces.extend(pairs);
        return Ok(remarks);
    }
    if let [row @ Token { text: "1.", .. }] = tokens {
        row.kind = Kind::Signs;
    }
    if is_heading(tokens) {
        tokens.iter_mut().for_each(|token| *token = Token { kind: Kind::Word, text: "", ..*token });
    }
    let tokens = without_bullet(tokens);
    mark_punctuation(tokens);
    if !tokens.iter().any(Token::is_break) {
        pieces::split(tokens, pieces)?;
        remarks.has_title = drop_numbering(pieces)?;
        return Ok(remarks);
    }
    mark_lone_letters(tokens);
    let mut is_open_ended = false;
    for stretch in Stretch::all_of(tokens) {
        remarks.doubtful = remarks.doubtful.or(stretch.doubtful_number());
        if stretch.is_data() {
            remarks.has_title |= pieces.is_empty() && stretch.has_label();
            stretch.add_pieces(pieces)?;
            is_open_ended = stretch.is_open_ended();
        } else if let Some(stray) = stretch.stray().filter(|_| is_open_ended) {
            let cause = format!("{} follows a board, but is no part of it", excerpt(stray.text));
            return Err(error_at(stray.line, cause));
        }
    }
    if pieces.is_empty() {
        refuse_slip(tokens)?;
    }
    Ok(remarks)
}

/// `{1: 2, 2: 4, …}`: rows with their columns.
fn mapping<'a>(tokens: &[Token<'a>]) -> Option<Vec<Piece<'a>>> {
    let mut parts = tokens.iter().filter(|token| token.kind >= Kind::Colon).peekable();
    let mut pairs = Vec::new();
    while let Some(row) = parts.next() {
        let (colon, column) = (parts.next()?, parts.next()?);
        let is_numbered_board = column.text.len() > 3 && pairs.is_empty() && parts.peek().is_none();
        if [row.kind, colon.kind, column.kind] != [Kind::Number, Kind::Colon, Kind::Number]
            || is_numbered_board
        {
            return None;
        }
        let content = Content::Numbers(vec![row.value(), column.value()], false);
        pairs.push(Piece { line: row.line, content });
    }
    (!pairs.is_empty()).then_some(pairs)
}

/// `--- 2 ---`, `8 x 8`, or a table's `r1,r2,r3,r4`, whose letter is no file of so small a board.
fn is_heading(tokens: &[Token]) -> bool {
    if let [left, Token { text: "x" | "×", .. }, right] = tokens {
        return left.kind == Kind::Number && left.text == right.text && left.value() > 1;
    }
    if let [left, number, right] = tokens
        && left.text.starts_with(['-', '*'])
    {
        return number.kind == Kind::Number && left.width() > 1 && left.text == right.text;
    }
    let cells = || tokens.iter().filter(|token| token.kind >= Kind::Word);
    let Some(first) = cells().next().filter(|first| first.kind == Kind::Name) else { return false };
    let letters = first.text.trim_end_matches(['0', '1']);
    let numbers = cells().map(|token| token.text.strip_prefix(letters)?.parse().ok());
    crate::Square::least_size(&format!("{letters}1")) > cells().count()
        && cells().count() > 2
        && numbers.zip(usize::from(first.text.ends_with('1'))..).all(|(it, next)| it == Some(next))
}

/// Takes off `- ` before a list or a quotation; makes a label of `1.` before what is no list of
/// decimals, and of a number that stands far from the list after it.
fn without_bullet<'a, 'b>(tokens: &'b mut [Token<'a>]) -> &'b mut [Token<'a>] {
    let [first, second, ..] = *tokens else { return tokens };
    let cells = || tokens[1..].iter().filter(|token| token.is_cell());
    let is_list = || {
        cells().all(|token| token.kind != Kind::Signs)
            && cells().any(|token| !["0", "1"].contains(&token.text))
    };
    let is_dash = ["-", "*", "+", "•"].contains(&first.text)
        && (matches!(second.kind, Kind::Open | Kind::Quote) || is_list());
    let is_ordinal = first.text.ends_with('.')
        && cells().next().is_some_and(|next| next.kind != Kind::Number || !next.text.contains('.'));
    let is_set_apart = || {
        tokens.len() > 4
            && first.spaces_to(&second) > 3
            && tokens[1..].windows(2).all(|pair| pair[0].spaces_to(&pair[1]) == 1)
    };
    if first.kind == Kind::Number && (is_ordinal || is_set_apart()) {
        tokens[0].kind = Kind::Colon;
    }
    &mut tokens[usize::from(is_dash)..]
}

/// Beside a list, a full stop, a dash or a tick is no square: `Try 2 - [2, 4, 1, 3] ✓`.
fn mark_punctuation(tokens: &mut [Token]) {
    let count = |kind: Kind| tokens.iter().filter(|token| token.kind == kind).count();
    if count(Kind::Number) < 3 || !(1..=2).contains(&count(Kind::Signs)) {
        return;
    }
    for at in 0..tokens.len() {
        let (token, is_last) = (tokens[at], at + 1 == tokens.len());
        let back = |steps: usize| at.checked_sub(steps).map(|other| tokens[other].kind);
        let is_beside_word = back(1) == Some(Kind::Word)
            || tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Word);
        let is_verdict = token.is_truth() || token.text.starts_with(['✓', '✔', '✅', '✗', '❌']);
        tokens[at].kind = match token.text {
            _ if token.kind != Kind::Signs => continue,
            _ if is_verdict && is_last => Kind::Word,
            "." if is_last && back(1) == Some(Kind::Close) => Kind::Word,
            "-" | "--" | "–" | "—" if back(2) == Some(Kind::Word) => Kind::Colon,
            "-" | "--" | "–" | "—" if is_beside_word => Kind::Word,
            _ => continue,
        };
    }
}

/// Among words, a letter alone is one more, and so is any lone sign before a colon.
fn mark_lone_letters(tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let kind = |other: usize| tokens.get(other).map(|token| token.kind);
        let is_lone = kind(at) == Some(Kind::Signs)
            && tokens[at].width() == 1
            && ![kind(at.wrapping_sub(1)), kind(at + 1)].contains(&Some(Kind::Signs));
        let is_letter = || tokens[at].text.chars().all(|c| c.is_alphabetic() && sign(c).is_none());
        if is_lone && (kind(at + 1) == Some(Kind::Colon) || is_letter()) {
            tokens[at].kind = Kind::Word;
        }
    }
}

/// A list or a row with a slip in it must be reported, and not skipped as prose.
fn refuse_slip(tokens: &[Token]) -> Result<()> {
    let body = tokens.rsplit(|token| token.kind == Kind::Colon).next().unwrap_or(tokens);
    let items = || body.iter().filter(|token| token.kind >= Kind::Word);
    let is_plain = |token: &&Token| {
        token.kind == Kind::Number
            || token.kind == Kind::Signs && [".", "_", "Q", "q"].contains(&token.text)
    };
    let is_mostly_plain = items().next().is_some_and(|first| is_plain(&first))
        && 3 * items().filter(is_plain).count() > 2 * items().count();
    let Some(slip) = items().find(|token| token.kind == Kind::Word && is_mostly_plain) else {
        return Ok(());
    };
    let cause = "stands in a list or a row, but is no number and no square";
    Err(error_at(slip.line, format!("{} {cause}", excerpt(slip.text))))
}
