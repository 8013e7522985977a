//! Reads the instance files of CSPLib (Essence), of PyCSP3 (JSON) and of the answer-set competition.
//! All three are a list of names with values:
//!
//! ```text
//! letting n = 8              {"n": 8,                 board(8).
//! letting blocks = [[1,2]]    "blocks": [[0,1]]}      block(1,2).
//! ```
//!
//! Any statement may change the problem, so one that is not known is an error.

use std::iter::Peekable;

use lazy_regex::{regex, regex_is_match};

use super::found::{Found, Written};
use super::leftovers::{Leftover, Leftovers};
use super::line::{Line, read_line};
use super::tokens::is_digits;
use super::{Form, error_at};
use crate::board::{Board, Square};
use crate::error::{Error, Result};
use crate::machine::memory::Room;
use crate::text::excerpt;

/// The keys that say nothing about the board. All but the first are those of our own JSON.
const HARMLESS_KEYS: &str =
    "name count method kernel threads seconds published matches second_method";

/// Whether some line gives a size or squares in the words of one of the three languages.
pub(super) fn is_instance(text: &str) -> bool {
    regex_is_match!(
        r#"(?mx-u) ^ [\ \t]* (?: letting \ + n \b | board \ * \( \ * \w+ \ * \) \ * \.
        | (?:blocks|init|diags) \ * = \ * \[ | (?: [{"] (?u:.)* )? "n" \ ? : )"#,
        text
    )
}

pub(super) fn read<'a>(text: &'a str, found: &mut Found) -> Result<Leftovers<'a>> {
    let mut leftovers = Leftovers::default();
    // Titles may stand above the first statement, if nothing in them could be one.
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let is_title = !regex_is_match!(r#"[(\[{="]|\.\s*$|letting "#, line);
        match read_line(line, false) {
            Line::Blank => {}
            Line::Comment => leftovers.skipped_lines += 1,
            Line::Remark => leftovers.add(Leftover::remark(number, line), found)?,
            Line::Prose(stray) if is_title && line.trim() != "torus" => {
                leftovers.add(Leftover::prose(number, line, stray), found)?
            }
            _ => break,
        }
        start += line.len();
    }
    let first_line = text[..start].lines().count();
    let words = words(&text[start..]).map(|(line, word)| (first_line + line, word)).peekable();
    let mut parser = Parser { words, line: first_line + 1, found, instance: Instance::default() };
    while let Some(word) = parser.next() {
        parser.statement(word)?;
    }
    parser.end_instance()?;
    Ok(leftovers)
}

/// Splits a text into words, numbers, strings and single signs, each with its line. Comments and
/// lines that only name the language are left out.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let word =
        regex!(r#"^language .*|^```.*|(?:[$%]|# |//).*|; *int\(\d*\.\.\d*\)|("[^"]*"?|\w+|\S)"#);
    (1..).zip(text.lines()).flat_map(move |(number, line)| {
        word.captures_iter(line).filter_map(move |found| Some((number, found.get(1)?.as_str())))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listed {
    /// Queens, or blocked squares, with the number of the first row and column.
    Queens(usize),
    Blocked(usize),
    /// CSPLib's excluded diagonals: `[d, 1]` is row + column = d, and `[d, 0]` is
    /// row − column + N − 1 = d, all from 0.
    Diagonals,
}

/// The statements about one board. Each value has its line.
#[derive(Default)]
struct Instance {
    size: Option<(usize, usize)>,
    diagonals: Option<(usize, usize)>,
    pairs: Vec<(usize, Listed, [usize; 2])>,
}

struct Parser<'a, I: Iterator<Item = (usize, &'a str)>> {
    words: Peekable<I>,
    line: usize,
    found: &'a mut Found,
    instance: Instance,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Parser<'a, I> {
    fn next(&mut self) -> Option<&'a str> {
        let word;
        (self.line, word) = self.words.next()?;
        Some(word)
    }

    fn skip(&mut self, wanted: &str) -> bool {
        self.words.peek().is_some_and(|(_, word)| *word == wanted) && self.next().is_some()
    }

    /// Takes the next word, which must pass a test. `what` names the words that would.
    fn expect(&mut self, what: &str, is_it: impl Fn(&str) -> bool) -> Result<&'a str> {
        let cause = match self.next() {
            Some(word) if is_it(word) => return Ok(word),
            Some(word) => format!("{} stands where {what} should", excerpt(word)),
            None => format!("the file ends where {what} should stand"),
        };
        Err(error_at(self.line, cause))
    }

    fn sign(&mut self, sign: &str) -> Result<()> {
        self.expect(&format!("`{sign}`"), |word| word == sign).map(drop)
    }

    fn number(&mut self) -> Result<usize> {
        Ok(self.expect("a number", is_digits)?.parse().unwrap_or(usize::MAX))
    }

    fn statement(&mut self, first: &'a str) -> Result<()> {
        let name = if first == "letting" { self.expect("a name", |_| true)? } else { first };
        let is_fact = ["board", "block", "queen"].contains(&name);
        let ends_line = self.words.peek().is_none_or(|next| next.0 > self.line);
        match name {
            "{" => return self.object(),
            "torus" if ends_line || self.skip(".") => self.found.is_torus = true,
            _ if is_fact => self.sign("(")?,
            "n" | "numdiags" | "blocks" | "init" | "diags" if self.skip("be") => {}
            "n" | "numdiags" | "blocks" | "init" | "diags" => self.sign("=")?,
            _ => return Err(self.unknown("statement", name)),
        }
        match name {
            "n" | "board" => self.size()?,
            "numdiags" => self.instance.diagonals = Some((self.line, self.number()?)),
            "blocks" => self.pairs(Listed::Blocked(1))?,
            "init" => self.pairs(Listed::Queens(0))?,
            "diags" => self.pairs(Listed::Diagonals)?,
            "block" => self.pair(Listed::Blocked(1))?,
            "queen" => self.pair(Listed::Queens(1))?,
            _ => {}
        }
        if is_fact {
            self.sign(")")?;
            self.sign(".")?;
        }
        self.skip(";");
        Ok(())
    }

    /// Reads a JSON object, which is a board by itself, after its opening brace.
    fn object(&mut self) -> Result<()> {
        self.end_instance()?;
        loop {
            let key = self.expect("a key", |word| word.starts_with('"'))?.trim_matches('"');
            self.sign(":")?;
            match key {
                "n" | "size" if self.instance.size.is_none() => self.size()?,
                "blocks" => self.pairs(Listed::Blocked(0))?,
                // Our own JSON names no squares, so it can stand only for the empty board.
                "counted" => self.sign("\"solutions\"")?,
                _ if HARMLESS_KEYS.split(' ').any(|it| it == key) => {
                    while self.words.next_if(|(_, word)| !",{}[]:".contains(word)).is_some() {}
                }
                _ => return Err(self.unknown("field", key)),
            }
            if !self.skip(",") {
                self.sign("}")?;
                return self.end_instance();
            }
        }
    }

    fn unknown(&self, kind: &str, name: &str) -> Error {
        let advice = "it could change the problem, so remove it if it does not";
        error_at(self.line, format!("unknown {kind} {}; {advice}", excerpt(name)))
    }

    /// A second size begins a second board.
    fn size(&mut self) -> Result<()> {
        if self.instance.size.is_some() {
            self.end_instance()?;
        }
        self.instance.size = Some((self.line, self.number()?));
        Ok(())
    }

    fn pairs(&mut self, listed: Listed) -> Result<()> {
        self.sign("[")?;
        while !self.skip("]") {
            self.sign("[")?;
            self.pair(listed)?;
            self.sign("]")?;
            if !self.skip(",") {
                return self.sign("]");
            }
        }
        Ok(())
    }

    fn pair(&mut self, listed: Listed) -> Result<()> {
        let first = self.number()?;
        self.sign(",")?;
        let pair = [first, self.number()?];
        self.instance.pairs.push((self.line, listed, pair));
        Ok(())
    }

    fn end_instance(&mut self) -> Result<()> {
        let Instance { size, diagonals, pairs } = std::mem::take(&mut self.instance);
        let Some((first_line, n)) = size else {
            let error = pairs.first().map(|it| error_at(it.0, "these squares have no size `n`"));
            return error.map_or(Ok(()), Err);
        };
        let board = Board::new(n)?;
        let excluded = pairs.iter().filter(|(_, listed, _)| *listed == Listed::Diagonals);
        let listed = excluded.clone().count();
        if let Some((line, stated)) = diagonals.filter(|&(_, stated)| stated != listed) {
            return Err(error_at(line, format!("numdiags is {stated}, but diags has {listed}")));
        }
        // A few words can name very many squares, so those are counted before they are listed.
        let length = |diagonal: usize| n.saturating_sub(diagonal.abs_diff(n.saturating_sub(1)));
        let lengths = excluded.map(|(.., [diagonal, _])| length(*diagonal));
        let on_diagonals = lengths.fold(0, usize::saturating_add);
        self.found.make_room(1, on_diagonals.saturating_add(pairs.len()))?;
        Room::now().require((on_diagonals * size_of::<Square>()) as u64)?;
        let mut queens = Vec::new();
        let mut blocked = Vec::with_capacity(on_diagonals);
        for &(line, listed, [a, b]) in &pairs {
            let off = || error_at(line, format!("[{a},{b}] is off the board of size {n}"));
            let square = |first: usize| match [a, b].map(|it| it.wrapping_sub(first)) {
                [row, column] if row < n && column < n => Ok(Square::new(row, column)),
                _ => Err(off()),
            };
            let column = |row: usize| if b == 1 { a - row } else { row + n - 1 - a };
            match listed {
                Listed::Queens(first) => queens.push(square(first)?),
                Listed::Blocked(first) => blocked.push(square(first)?),
                Listed::Diagonals if b > 1 || length(a) == 0 => return Err(off()),
                Listed::Diagonals => {
                    let rows = a.saturating_sub(n - 1)..n.min(a + 1);
                    blocked.extend(rows.map(|row| Square::new(row, column(row))));
                }
            }
        }
        let board = board.with_queens(queens).and_then(|board| board.with_blocked(blocked));
        let board = board.map_err(|cause| error_at(self.line, cause))?;
        self.found.add(first_line, Form::Instance, Written::Board(board))
    }
}
