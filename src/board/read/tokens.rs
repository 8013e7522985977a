//! The words, numbers and signs of a text, and what each may be.

/// The signs that part things come first, the strongest at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Open,
    Close,
    /// Inside brackets, or written as `\n`.
    Newline,
    Quote,
    Semicolon,
    Bar,
    Tab,
    Comma,
    /// What ends a label: `:`, `=` or an arrow.
    Colon,
    Word,
    /// A whole number, perhaps written as `3.0`.
    Number,
    /// Any other number.
    Fraction,
    /// Squares of a grid, or signs that stand among them.
    Signs,
    Fen,
    /// A square by name.
    Name,
    /// Such as `queen(1,2)`.
    Fact,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) line: u32,
    pub(super) text: &'a str,
}

impl Token<'_> {
    pub(super) fn is_cell(&self) -> bool {
        self.kind > Kind::Word
    }

    pub(super) fn is_break(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Colon)
    }

    pub(super) fn is_truth(&self) -> bool {
        is_truth(self.text)
    }

    /// Whether it is several noughts and ones, run together.
    pub(super) fn is_bits(&self) -> bool {
        self.text.len() > 1 && self.text.bytes().all(|byte| b"01".contains(&byte))
    }

    /// The squares or numbers that it stands for.
    pub(super) fn width(&self) -> usize {
        match self.kind {
            Kind::Signs if !self.is_truth() => self.text.chars().count(),
            _ => usize::from(self.is_cell()),
        }
    }

    /// The bytes between it and a later token of its line.
    pub(super) fn spaces_to(&self, next: &Token) -> usize {
        next.text.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr() + self.text.len())
    }

    /// Of a [`Kind::Number`]. One that is too large to hold is past every limit.
    pub(super) fn value(&self) -> i32 {
        let text = self.text.trim_end_matches('.');
        text.parse().unwrap_or_else(|_| text.parse().map_or(i32::MAX, |value: f64| value as i32))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Free,
    Queen,
    Blocked,
}

pub(super) fn sign(c: char) -> Option<Sign> {
    match c {
        '.' | '_' | '-' | '0' | '·' | '⋅' | '∙' | '□' | '▢' | '⬜' => Some(Sign::Free),
        'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Some(Sign::Queen),
        '*' | '#' => Some(Sign::Blocked),
        _ => None,
    }
}

/// X is refused, but must be seen as a square to be refused as one.
pub(super) fn is_sign(c: char) -> bool {
    sign(c).is_some() || c == 'X' || c == 'x'
}

/// Some keyboards put a variation selector after ♛.
pub(super) fn is_space(c: char) -> bool {
    c != '\t'
        && c != '\n'
        && (c.is_whitespace() || matches!(c, '\u{FE0E}' | '\u{FE0F}' | '\u{200B}'))
}

pub(super) fn separator(c: char) -> Option<Kind> {
    Some(match c {
        '(' | '[' | '{' | '<' | '⟨' => Kind::Open,
        ')' | ']' | '}' | '>' | '⟩' => Kind::Close,
        '\n' | '\\' => Kind::Newline,
        '"' | '\'' | '`' | '“' | '”' | '‘' | '’' => Kind::Quote,
        ';' | '；' => Kind::Semicolon,
        '|' | '│' | '┃' | '║' | '&' => Kind::Bar,
        '\t' => Kind::Tab,
        ',' | '，' | '、' => Kind::Comma,
        ':' | '：' | '=' | '→' => Kind::Colon,
        _ => return None,
    })
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Two letters in a row, which are not both squares.
pub(super) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic())
        .any(|word| word.chars().nth(1).is_some() && !word.chars().all(is_sign))
}

fn is_truth(text: &str) -> bool {
    ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub(super) fn is_fen_row(row: &str) -> bool {
    let is_square = |c: char| c.is_ascii_digit() || is_sign(c) || "KRBNPkrbnp".contains(c);
    !row.is_empty() && row.chars().all(is_square)
}

/// `-1` and `1.` are numbers, but `-1--` and `1...` are rows.
fn decimal(text: &str) -> Option<f64> {
    let has_digit_first = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let value = text.strip_suffix('.').unwrap_or(text).parse().ok();
    value.filter(|_| has_digit_first && !text.ends_with(".."))
}

/// `b4`, `Qb4` or `5:2`.
fn is_name(text: &str) -> bool {
    let name = text.trim_end_matches('.');
    let is_letter = |c: char| c.is_alphabetic() || sign(c) == Some(Sign::Queen) && c != '1';
    let rank = name.trim_start_matches(is_letter);
    let letters = name.chars().count() - rank.chars().count();
    (1..=3).contains(&letters) && is_digits(rank)
        || text.split_once(':').is_some_and(|(row, column)| is_digits(row) && is_digits(column))
}

/// `ooQo`: a row, though its free squares are not drawn as ours.
fn is_queen_among_letters(text: &str) -> bool {
    let mut others = text.chars().filter(|&c| c != 'Q');
    let filler = others.next();
    text.len() > 3 && text.matches('Q').count() == 1 && others.all(|c| Some(c) == filler)
}

pub(super) fn classify(text: &str) -> Kind {
    if is_digits(text) {
        return Kind::Number;
    }
    if text == "." || text == "Q" {
        return Kind::Signs;
    }
    if let Some(value) = decimal(text) {
        return if value.fract() == 0.0 { Kind::Number } else { Kind::Fraction };
    }
    match text {
        "1-" => Kind::Word,
        "q1" | "x1" => Kind::Name,
        _ if text.strip_prefix('#').is_some_and(is_digits) => Kind::Word,
        _ if text.chars().all(is_sign) || is_truth(text) => Kind::Signs,
        _ if text.contains('/') && text.split('/').all(is_fen_row) => Kind::Fen,
        _ if is_name(text) => Kind::Name,
        _ if is_queen_among_letters(text) => Kind::Signs,
        _ if has_word(text) || text.contains(|c: char| ('2'..='9').contains(&c)) => Kind::Word,
        _ => Kind::Signs,
    }
}

pub(super) fn cells<'a, 'b>(tokens: &'b [Token<'a>]) -> impl Iterator<Item = &'b Token<'a>> {
    tokens.iter().filter(|token| token.is_cell())
}
