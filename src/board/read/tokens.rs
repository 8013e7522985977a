//! Splits a line into brackets, separators, and the fields between them.

use lazy_regex::{regex_captures, regex_find};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// An opening bracket of any kind, or the quote before several fields.
    Open,
    Close,
    /// A comma, a semicolon, a tab, or `|` for any upright bar. Spaces part fields too, but they are
    /// no token, since their number means nothing.
    Separator(char),
    Field(&'a str),
}

const OPENING: [char; 4] = ['(', '[', '{', '<'];
const CLOSING: [char; 4] = [')', ']', '}', '>'];
const QUOTES: [char; 2] = ['"', '\''];

const SEPARATORS: [char; 3] = [',', ';', '\t'];
const BARS: [char; 4] = ['|', '│', '┃', '║'];

pub(super) fn ends_field(c: char) -> bool {
    let signs = [&OPENING[..], &CLOSING, &QUOTES, &SEPARATORS, &BARS, &['\\']];
    !c.is_ascii_alphanumeric() && (c.is_whitespace() || signs.iter().any(|it| it.contains(&c)))
}

pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    let mut is_quoted = false;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\t');
            let first = rest.chars().next()?;
            let (token, len) = match first {
                _ if OPENING.contains(&first) => (Some(Token::Open), 1),
                _ if CLOSING.contains(&first) => (Some(Token::Close), 1),
                // Essence ends a list with the range of its indices.
                ';' if index_range(rest).is_some() => (None, index_range(rest)?.len()),
                // A string that a program printed may have its line ends escaped.
                '\\' if rest.starts_with("\\n") => (Some(Token::Separator(';')), 2),
                '\\' => (Some(Token::Field("\\")), 1),
                _ if QUOTES.contains(&first) => match quoted_field(rest).filter(|_| !is_quoted) {
                    Some((field, len)) => ((!field.is_empty()).then_some(Token::Field(field)), len),
                    None => {
                        is_quoted = !is_quoted;
                        (Some(if is_quoted { Token::Open } else { Token::Close }), 1)
                    }
                },
                _ if SEPARATORS.contains(&first) => (Some(Token::Separator(first)), 1),
                _ if BARS.contains(&first) => (Some(Token::Separator('|')), first.len_utf8()),
                _ => {
                    let len = rest.find(ends_field).unwrap_or(rest.len());
                    (Some(Token::Field(&rest[..len])), len)
                }
            };
            rest = &rest[len..];
            if token.is_some() {
                return token;
            }
        }
    })
}

/// Quotes around one field, or around none, mean nothing. Returns that field, and the length of all.
fn quoted_field(text: &str) -> Option<(&str, usize)> {
    let (all, field) = regex_captures!(r#"^["'] *([^\s,;|│┃║(\[{<)\]}>"'\\]*) *["']"#, text)?;
    Some((field, all.len()))
}

/// A `; int(1..8)` at the start of a text.
fn index_range(text: &str) -> Option<&str> {
    regex_find!(r"^; *int\([0-9]*\.\.[0-9]*\)", text)
}

/// The value of a whole number, which NumPy may write as `3.` or `3.0`. One that is too large for
/// any board becomes the largest `i32`.
pub(super) fn number(field: &str) -> Option<i32> {
    let (whole, fraction) = field.split_once('.').unwrap_or((field, ""));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    (is_digits(digits) && fraction.bytes().all(|digit| digit == b'0'))
        .then(|| whole.parse().unwrap_or(i32::MAX))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Free,
    Queen,
    Blocked,
}

/// What a character of a grid stands for.
pub(super) fn sign(c: char) -> Option<Sign> {
    match c {
        '.' | '·' | '_' | '-' => Some(Sign::Free),
        'Q' | 'q' | '♛' | '♕' => Some(Sign::Queen),
        '*' | '#' => Some(Sign::Blocked),
        _ => None,
    }
}

pub(super) fn is_signs(field: &str) -> bool {
    field.chars().all(|c| sign(c).is_some())
}
