//! Cuts text into tokens, a line at a time. Comments are left out.

use super::found::{error_at, past};
use super::tokens::{Kind, Token, classify, has_word, is_digits, is_sign, is_space, separator};
use crate::{Board, Result};

/// Enough for the widest list with a comma after each column.
const MOST_TOKENS: usize = 2 * Board::MAX_SIZE + 1024;

/// The length of a fact that this reader knows, if the text begins with one.
fn fact_len(text: &str) -> Option<usize> {
    let name = text.bytes().position(|byte| !byte.is_ascii_alphabetic())?;
    let inside = text[name..].strip_prefix('(')?;
    let arguments = match &text[..name].to_ascii_lowercase()[..] {
        "q" | "queen" | "queens" | "block" | "blocked" => 2,
        "board" | "size" => 1,
        _ => return None,
    };
    let end = inside.find(|c: char| !c.is_ascii_digit() && c != ',' && c != ' ')?;
    let numbers = || inside[..end].split(',').map(str::trim);
    let rest = inside[end..]
        .strip_prefix(')')
        .filter(|_| numbers().all(is_digits) && numbers().count() == arguments)?;
    Some(text.len() - rest.strip_prefix('.').unwrap_or(rest).len())
}

/// Where a line's comment begins. `#` is also a blocked square, so it begins one only if what
/// follows is not drawn, or what comes before it is a list.
fn comment(line: &str) -> Option<usize> {
    let begins_token = |at: usize| {
        let is_address = line[at..].starts_with('/') && line[..at].ends_with(':');
        let before = line[..at].chars().next_back();
        !is_address && before.is_none_or(|c| c.is_whitespace() || separator(c).is_some())
    };
    if !line.bytes().any(|byte| b"%/$#".contains(&byte)) {
        return None;
    }
    let plain = ["%", "//", "/*", "$"]
        .into_iter()
        .filter_map(|mark| line.match_indices(mark).map(|(at, _)| at).find(|&at| begins_token(at)))
        .min();
    let line = &line[..plain.unwrap_or(line.len())];
    let Some(first) = line.find('#') else { return plain };
    let is_drawn = |c: char| {
        is_sign(c) || c.is_whitespace() || separator(c).is_some_and(|kind| kind != Kind::Colon)
    };
    let before = line[..first].trim_matches(|c: char| c.is_whitespace() || separator(c).is_some());
    let is_list = before.ends_with(|c: char| c.is_ascii_digit())
        && before.matches(|c: char| !is_drawn(c)).nth(1).is_some();
    let end = if is_list {
        Some(first + 1)
    } else {
        line[first..].find(|c| !is_drawn(c)).map(|at| first + at)
    };
    // `#2` is a label, and `#(` opens a vector.
    let is_mark =
        |&at: &usize| !line[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '(');
    let Some(last) = end.and_then(|end| line[..end].rfind('#')).filter(is_mark) else {
        return line
            .match_indices(" # ")
            .map(|(at, _)| at + 1)
            .find(|&at| has_word(&line[at..]))
            .or(plain);
    };
    // Headings have several marks.
    Some(if line[..last].trim_matches(['#', ' ']).is_empty() { 0 } else { last })
}

/// Reads tokens from a text, and knows how far it has come.
pub(super) struct Lexer<'a> {
    pub(super) rest: &'a str,
    pub(super) line: u32,
}

impl<'a> Lexer<'a> {
    pub(super) fn take(&mut self, len: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        self.line += taken.matches('\n').count() as u32;
        taken
    }

    pub(super) fn peek_line(&self) -> &'a str {
        self.rest.split_inclusive('\n').next().unwrap_or_default()
    }

    /// The tokens of the next line, and of those after it while a bracket is open.
    pub(super) fn read_line(&mut self, tokens: &mut Vec<Token<'a>>) -> Result<()> {
        let (first, mut depth) = (self.line, 0usize);
        tokens.clear();
        loop {
            let (line, start) = (self.line, tokens.len());
            let text = self.take(self.peek_line().len()).trim_end_matches('\n');
            cut(&text[..comment(text).unwrap_or(text.len())], line, tokens)?;
            let is_inside = depth > 0;
            for token in &tokens[start..] {
                match token.kind {
                    Kind::Open if token.text != "<" => depth += 1,
                    Kind::Close if token.text != ">" => depth = depth.saturating_sub(1),
                    // A bracket that is left open in prose ties no lines together.
                    Kind::Word if !is_inside => depth = 0,
                    _ => {}
                }
            }
            if depth == 0 {
                return Ok(());
            }
            if self.rest.is_empty() {
                return Err(error_at(
                    first,
                    "a bracket is opened and never closed; is the file cut short?",
                ));
            }
            tokens.push(Token { kind: Kind::Newline, line, text: "\n" });
        }
    }
}

fn cut<'a>(mut rest: &'a str, line: u32, tokens: &mut Vec<Token<'a>>) -> Result<()> {
    loop {
        rest = rest.trim_start_matches(is_space);
        let Some(first) = rest.chars().next() else { return Ok(()) };
        if let Some(after) = after_colour(rest) {
            rest = after;
            continue;
        }
        if tokens.len() == MOST_TOKENS {
            return Err(past(MOST_TOKENS, "numbers and signs in one line or bracket"));
        }
        let (kind, len) = match separator(first) {
            _ if rest.starts_with("->") || rest.starts_with("=>") => (Kind::Colon, 2),
            _ if rest.starts_with("#(") => (Kind::Open, 2),
            _ if rest.starts_with("\\n") || rest.starts_with("\\r") => (Kind::Newline, 2),
            _ if rest.starts_with("\\t") => (Kind::Tab, 2),
            Some(kind) => (kind, first.len_utf8()),
            None => fact_len(rest).map_or_else(|| lexeme(rest), |len| (Kind::Fact, len)),
        };
        let text;
        (text, rest) = rest.split_at(len);
        if kind == Kind::Word && text.split('-').nth(3).is_some() && text.split('-').all(is_digits)
        {
            tokens.extend(text.split('-').map(|text| Token { kind: Kind::Number, line, text }));
            continue;
        }
        tokens.push(Token { kind, line, text });
        if kind == Kind::Fen {
            rest = after_fen_fields(rest);
        }
    }
}

/// Programs that colour their queens do so in a pipe too.
fn after_colour(text: &str) -> Option<&str> {
    let code = text.strip_prefix("\x1B[")?;
    code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')
}

fn lexeme(text: &str) -> (Kind, usize) {
    let mut after_digit = false;
    let mut ends = text.char_indices().filter(|&(at, c)| {
        let is_joined =
            c == ':' && after_digit && text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        after_digit = c.is_ascii_digit();
        !is_joined
            && (is_space(c)
                || separator(c).is_some()
                || text[at..].starts_with("->")
                || at > 0 && c == '\x1B')
    });
    let len = ends.next().map_or(text.len(), |(at, _)| at);
    (classify(&text[..len]), len)
}

/// The side to move, castling, en passant and the two counters say nothing about queens.
fn after_fen_fields(text: &str) -> &str {
    let Some(mut rest) = text.strip_prefix(" w").or(text.strip_prefix(" b")) else { return text };
    if rest.starts_with(char::is_alphanumeric) {
        return text;
    }
    for _ in 0..4 {
        let field = rest.strip_prefix(' ').unwrap_or_default();
        let len =
            field.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(field.len());
        if len == 0 || field[len..].starts_with('/') {
            break;
        }
        rest = &field[len..];
    }
    rest
}
