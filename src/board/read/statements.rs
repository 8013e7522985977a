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

use super::found::{Draft, Found};
use super::leftovers::Leftovers;
use super::line::{Line, read_line};
use super::tokens::{index_range_len, is_digits};
use super::{Form, Reader, Reading, error_at};
use crate::board::{Board, Square};
use crate::error::{Error, Result};
use crate::machine::memory::Room;
use crate::text::excerpt;

/// The keys that say nothing about the board. All but the first are those of our own JSON.
const HARMLESS_KEYS: &str =
    "name count method kernel threads seconds published matches second_method";

/// Whether some line gives a size or squares in the words of one of the three languages.
pub(super) fn is_instance(text: &str) -> bool {
    let is_statement = |line: &str| {
        let mut words = words(line).map(|(_, word)| word).skip_while(|&word| word == "{");
        match [(); 5].map(|()| words.next().unwrap_or_default()) {
            ["letting", "n", ..] | ["board", "(", _, ")", "."] => true,
            [name, "=", "[", ..] => ["blocks", "init", "diags"].contains(&name),
            [first, ":", ..] => {
                first.starts_with('"') && ["\"n\":", "\"n\" :"].iter().any(|key| line.contains(key))
            }
            _ => false,
        }
    };
    text.lines().any(|line| {
        line.trim_start().starts_with(['l', 'b', 'i', 'd', '{', '"']) && is_statement(line)
    })
}

pub(super) fn read(text: &str, reader: Reader) -> Result<Reading> {
    let mut leftovers = Leftovers::default();
    // Titles may stand above the first statement, if nothing in them could be one.
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let is_title = !line.contains(['(', '[', '{', '=', '"'])
            && !line.trim_end().ends_with('.')
            && !line.contains("letting ");
        match read_line(line, false) {
            Line::Blank => {}
            Line::Comment => leftovers.add_comment(number, line),
            Line::Prose(stray) if is_title && line.trim() != "torus" => {
                leftovers.add_prose(number, line, stray)
            }
            _ => break,
        }
        start += line.len();
    }
    let first_line = text[..start].lines().count();
    let words = words(&text[start..]).map(|(line, word)| (first_line + line, word)).peekable();
    let mut parser = Parser {
        words,
        line: first_line + 1,
        found: Found::new(reader),
        instance: Instance::default(),
    };
    while let Some(word) = parser.next() {
        parser.statement(word)?;
    }
    parser.end_instance()?;
    parser.found.finish(leftovers)
}

/// Splits a text into words, numbers, strings and single signs, each with its line. Comments and
/// lines that only name the language are left out.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let has_statements =
        |(_, line): &(usize, &str)| !line.starts_with("language ") && !line.starts_with("```");
    (1..).zip(text.lines()).filter(has_statements).flat_map(|(number, mut rest)| {
        std::iter::from_fn(move || {
            rest = rest.trim_start();
            rest = rest[index_range_len(rest).unwrap_or(0)..].trim_start();
            let is_comment =
                rest.starts_with(['$', '%']) || rest.starts_with("# ") || rest.starts_with("//");
            let first = rest.chars().next().filter(|_| !is_comment)?;
            let len = match first {
                '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                _ if first.is_alphanumeric() => {
                    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
                }
                _ => first.len_utf8(),
            };
            let word;
            (word, rest) = rest.split_at(len);
            Some((number, word))
        })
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
    found: Found,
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
        match self.next() {
            Some(word) if is_it(word) => Ok(word),
            Some(word) => {
                Err(error_at(self.line, format!("{} stands where {what} should", excerpt(word))))
            }
            None => Err(error_at(self.line, format!("the file ends where {what} should stand"))),
        }
    }

    fn sign(&mut self, sign: &str) -> Result<()> {
        self.expect(&format!("`{sign}`"), |word| word == sign).map(drop)
    }

    fn number(&mut self) -> Result<usize> {
        Ok(self.expect("a number", is_digits)?.parse().unwrap_or(usize::MAX))
    }

    fn statement(&mut self, first: &'a str) -> Result<()> {
        let name = if first == "letting" { self.expect("a name", |_| true)? } else { first };
        match name {
            "{" => return self.object(),
            "torus"
                if self.skip(".") || self.words.peek().is_none_or(|next| next.0 > self.line) =>
            {
                self.found.is_torus = true;
                return Ok(());
            }
            "board" | "block" | "queen" => self.sign("(")?,
            "n" | "numdiags" | "blocks" | "init" | "diags" => {
                self.expect("`=`", |it| it == "=" || it == "be").map(|_| ())?
            }
            _ => return Err(self.unknown("statement", name)),
        }
        match name {
            "n" | "board" => self.size()?,
            "numdiags" => self.instance.diagonals = Some((self.line, self.number()?)),
            "blocks" => self.pairs(Listed::Blocked(1))?,
            "init" => self.pairs(Listed::Queens(0))?,
            "diags" => self.pairs(Listed::Diagonals)?,
            "block" => self.pair(Listed::Blocked(1))?,
            _ => self.pair(Listed::Queens(1))?,
        }
        if ["board", "block", "queen"].contains(&name) {
            self.sign(")")?;
            return self.sign(".");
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
            return pairs
                .first()
                .map_or(Ok(()), |it| Err(error_at(it.0, "these squares have no size `n`")));
        };
        let board = Board::new(n)?;
        let excluded = || pairs.iter().filter(|(_, listed, _)| *listed == Listed::Diagonals);
        if let Some((line, stated)) = diagonals.filter(|&(_, stated)| stated != excluded().count())
        {
            let cause = format!("numdiags is {stated}, but diags has {}", excluded().count());
            return Err(error_at(line, cause));
        }
        // A few words can name very many squares, so those are counted before they are listed.
        let length = |diagonal: usize| n.saturating_sub(diagonal.abs_diff(n.saturating_sub(1)));
        let on_diagonals =
            excluded().map(|(.., [diagonal, _])| length(*diagonal)).fold(0, usize::saturating_add);
        self.found.make_room(1, on_diagonals.saturating_add(pairs.len()))?;
        Room::now().require((on_diagonals * size_of::<Square>()) as u64)?;
        let (mut queens, mut blocked) = (Vec::new(), Vec::with_capacity(on_diagonals));
        for &(line, listed, [a, b]) in &pairs {
            let off = || error_at(line, format!("[{a},{b}] is off the board of size {n}"));
            let square = |first: usize| {
                let on_board =
                    |line: usize| line.checked_sub(first).filter(|&line| line < n).ok_or_else(off);
                Result::Ok(Square::new(on_board(a)?, on_board(b)?))
            };
            match listed {
                Listed::Queens(first) => queens.push(square(first)?),
                Listed::Blocked(first) => blocked.push(square(first)?),
                Listed::Diagonals if b > 1 || length(a) == 0 => return Err(off()),
                Listed::Diagonals => {
                    let rows = a.saturating_sub(n - 1)..n.min(a + 1);
                    blocked.extend(rows.map(|row| {
                        Square::new(row, if b == 1 { a - row } else { row + n - 1 - a })
                    }));
                }
            }
        }
        let board = board.with_queens(queens).and_then(|board| board.with_blocked(blocked));
        let board = board.map_err(|cause| error_at(self.line, cause))?;
        self.found.add(first_line, Form::Instance, Draft::Board(board))
    }
}
