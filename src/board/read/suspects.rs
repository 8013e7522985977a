//! Watches what is skipped, or read one way, for signs of a board in a form that is not read. Each
//! sign is an error: a board that is dropped could be the illegal one.

use super::found::error_at;
use super::tokens::{Kind, Token, has_word, is_fen_row};
use crate::text::excerpt;
use crate::{Board, Result};

const WRITE_A_LIST: &str = "write the column of each row's queen in one list, such as 2 4 1 3";

#[derive(Default)]
pub(super) struct Suspects<'a> {
    indexed: Indexed,
    /// The latest lines of prose, if each has a lone Q.
    lines_with_queen: usize,
    /// That of the last line with a piece, if it had a single square.
    lone_indent: Option<usize>,
    /// The labelled numbers that may be boards, the first of each length.
    doubtful: Vec<Token<'a>>,
    /// The first number of the last list if the rest was whole without it, and how many counted so.
    numbering: Option<(i32, usize)>,
}

impl<'a> Suspects<'a> {
    pub(super) fn see_prose(&mut self, tokens: &[Token]) -> Result<()> {
        let Some(&Token { line, .. }) = tokens.first() else { return Ok(()) };
        let has_queen = tokens.iter().any(|token| token.kind == Kind::Signs && token.text == "Q");
        self.lines_with_queen = if has_queen { self.lines_with_queen + 1 } else { 0 };
        if self.lines_with_queen > 3 || hides_list(tokens) || tokens.iter().any(hides_fen) {
            return Err(error_at(line, format!("this seems to be a board; {WRITE_A_LIST}")));
        }
        tokens.iter().try_for_each(|token| self.indexed.see(token))
    }

    /// Lone queens that are indented unevenly are the rows of a board that is drawn with spaces.
    pub(super) fn see_data(&mut self, text: &str, tokens: &[Token]) -> Result<()> {
        self.lines_with_queen = 0;
        self.indexed.end()?;
        let is_lone = matches!(tokens, [only] if only.kind == Kind::Signs && only.width() == 1);
        let indent = is_lone.then(|| text.len() - text.trim_start().len());
        match std::mem::replace(&mut self.lone_indent, indent).zip(indent) {
            Some((before, now)) if before != now => {
                Err(error_at(tokens[0].line, super::grid::BARE_SPACES))
            }
            _ => Ok(()),
        }
    }

    /// Lists whose first numbers count them, before a whole placement or a matrix's row each.
    pub(super) fn see_list(&mut self, line: u32, list: &[i32]) -> Result<()> {
        let (first, rest) = (list[0], &list[1..]);
        let is_row = rest.iter().map(|&bit| i64::from(bit).abs()).sum::<i64>() == 1;
        let is_whole = || {
            let mut sorted = rest.to_vec();
            sorted.sort_unstable();
            sorted.into_iter().eq(1..=rest.len() as i32)
        };
        let counted = self
            .numbering
            .filter(|(last, _)| last.abs_diff(first) == 1)
            .map_or(1, |(_, len)| len + 1);
        let may_count = rest.len() > 3 && (is_row || first as usize == counted && is_whole());
        self.numbering = may_count.then_some((first, counted));
        match self.numbering {
            Some((_, len)) if len > 1 + 2 * usize::from(is_row) => Err(error_at(
                line,
                "the first number of each line is a column, or counts the lines; remove it, or put a colon after it",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn see_labelled_number(&mut self, number: Token<'a>) {
        if self.doubtful.iter().all(|old| old.text.len() != number.text.len()) {
            self.doubtful.push(number);
        }
    }

    pub(super) fn finish(mut self, boards: &[Board]) -> Result<()> {
        self.indexed.end()?;
        let is_like_them = |number: &&Token| boards.iter().any(|it| it.size() == number.text.len());
        let Some(number) = self.doubtful.iter().find(is_like_them) else { return Ok(()) };
        let cause = "is a number, or the columns of a board; put spaces between columns";
        Err(error_at(number.line, format!("{} {cause}", excerpt(number.text))))
    }
}

/// Four small numbers or more with no word between them, such as `1/2, 2/4, …` or `a3b1c4d2`.
fn hides_list(tokens: &[Token]) -> bool {
    tokens.split(|token| token.kind == Kind::Word && has_word(token.text)).any(|stretch| {
        let numbers = || {
            let runs = stretch.iter().flat_map(|it| it.text.split(|c: char| !c.is_ascii_digit()));
            runs.filter(|digits| !digits.is_empty())
        };
        let count = numbers().count();
        let is_small = |digits: &str| {
            (digits == "0" || !digits.starts_with('0'))
                && digits.parse().is_ok_and(|number: usize| number <= count)
        };
        count > 3 && numbers().all(is_small) && numbers().filter(|&it| it == "0").count() < 2
    })
}

/// A FEN inside a longer word, such as an address.
fn hides_fen(token: &Token) -> bool {
    token.text.split('/').filter(|row| is_fen_row(row) && row.contains('Q')).nth(2).is_some()
}

/// A board that is told a queen at a time: `x1 = 2, x2 = 4, …`.
#[derive(Default)]
struct Indexed {
    line: u32,
    /// The last index, and whether its value is still to come.
    index: Option<(i64, bool)>,
    values: i64,
    largest: i64,
}

impl Indexed {
    fn see(&mut self, token: &Token) -> Result<()> {
        let digits = token.text.trim_start_matches(|c: char| c.is_alphabetic() || "#_".contains(c));
        let Ok(number) = digits.trim_end_matches('.').parse::<i32>().map(i64::from) else {
            return Ok(());
        };
        let is_on_line_of_last = i64::from(token.line) + 1 == i64::from(self.line) + self.values;
        match self.index {
            Some((index, true)) => {
                self.index = Some((index, false));
                self.values += 1;
                self.largest = self.largest.max(number);
            }
            Some((index, false)) if number == index + 1 => self.index = Some((number, true)),
            // `Queen 2: row 2, column 4` gives its index twice.
            Some((1.., false)) if number <= 64 && is_on_line_of_last => {
                self.largest = self.largest.max(number)
            }
            _ => {
                self.end()?;
                self.line = token.line;
                self.index = (0..=1).contains(&number).then_some((number, true));
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let Indexed { line, values, largest, .. } = std::mem::take(self);
        if values < 3 || largest > values {
            return Ok(());
        }
        Err(error_at(
            line,
            format!("this seems to give a board one queen at a time; {WRITE_A_LIST}"),
        ))
    }
}
