//! CSPLib's parameter files: `blocks` from 1 (problem 080), and `init` and `diags` from 0 (problem
//! 079).

use std::iter::Peekable;

use super::found::{Draft, Found, error_at};
use crate::text::excerpt;
use crate::{Board, Result, Square};

const NAMES: [&str; 5] = ["n", "numdiags", "blocks", "init", "diags"];

/// Where the statements begin, or the end of the text if it has none. Without `letting`, only a
/// list of pairs under one of their names makes it theirs.
pub(super) fn start(text: &str) -> usize {
    let is_letting = |words: &[&str]| matches!(words, [first, _, "=" | "be", ..] if first.eq_ignore_ascii_case("letting"));
    let (mut at, mut first) = (0, None);
    for line in text.split_inclusive('\n') {
        let is_candidate = line.trim_start().starts_with(['l', 'L', 'n', 'b', 'i', 'd']);
        let words: Vec<&str> =
            if is_candidate { line_tokens(line).take(4).collect() } else { Vec::new() };
        match words[..] {
            ["blocks" | "init" | "diags", "=", "[", "[" | "]"] => return first.unwrap_or(at),
            [_, name, ..]
                if is_letting(&words) && NAMES.iter().any(|it| it.eq_ignore_ascii_case(name)) =>
            {
                return first.unwrap_or(at);
            }
            _ if is_letting(&words) => first = first.or(Some(at)),
            ["n" | "numdiags", "=", ..] => first = first.or(Some(at)),
            _ if line_tokens(line).next().is_some() => first = None,
            _ => {}
        }
        at += line.len();
    }
    at
}

/// Words, numbers and single signs, up to a comment. Commas only part them.
fn line_tokens(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let first = rest.chars().next().filter(|&c| !"$#%`".contains(c))?;
        let word =
            rest.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        Some(token)
    })
}

/// Each with its line.
type Pairs = Vec<(u32, [usize; 2])>;

struct Tokens<I: Iterator> {
    tokens: Peekable<I>,
    line: u32,
}

impl<'a, I: Iterator<Item = (u32, &'a str)>> Tokens<I> {
    fn next(&mut self) -> Result<&'a str> {
        let (line, token) = self
            .tokens
            .next()
            .ok_or_else(|| error_at(self.line, "the file ends inside a statement"))?;
        self.line = line;
        Ok(token)
    }

    fn skip(&mut self, word: &str) -> bool {
        self.tokens.next_if(|(_, token)| token.eq_ignore_ascii_case(word)).is_some()
    }

    /// Which of these comes next.
    fn expect(&mut self, wanted: &[&str]) -> Result<usize> {
        let token = self.next()?;
        wanted.iter().position(|wanted| wanted.eq_ignore_ascii_case(token)).ok_or_else(|| {
            error_at(
                self.line,
                format!("expected `{}`, found {}", wanted.join("` or `"), excerpt(token)),
            )
        })
    }

    fn number(&mut self) -> Result<usize> {
        let (token, most) = (self.next()?, 2 * Board::MAX_SIZE);
        let number = token.parse().ok().filter(|&number| number <= most);
        number.ok_or_else(|| {
            error_at(
                self.line,
                format!("{} is not a whole number from 0 to {most}", excerpt(token)),
            )
        })
    }

    /// A matrix may end in its index domain, such as `; int(1..2)`, which says nothing new.
    fn is_closed(&mut self) -> Result<bool> {
        if self.skip(";") {
            self.expect(&["int"])?;
            self.expect(&["("])?;
            while !self.skip(")") {
                self.next()?;
            }
            return self.expect(&["]"]).map(|_| true);
        }
        Ok(self.skip("]"))
    }

    fn pairs(&mut self) -> Result<Pairs> {
        let mut pairs = Vec::new();
        self.expect(&["["])?;
        while !self.is_closed()? {
            self.expect(&["["])?;
            let pair = [self.number()?, self.number()?];
            pairs.push((self.line, pair));
            if !self.is_closed()? {
                self.expect(&["]"])?;
            }
        }
        Ok(pairs)
    }
}

/// The statements of one board, in the order of [`NAMES`].
#[derive(Default)]
struct Instance {
    line: Option<u32>,
    numbers: [Option<usize>; 2],
    lists: [Option<Pairs>; 3],
}

/// Reads the text from `start` on.
pub(super) fn read(found: &mut Found, text: &str, start: usize) -> Result<()> {
    let line = 1 + text[..start].matches('\n').count() as u32;
    let lines = (line..)
        .zip(text[start..].lines())
        .filter(|(_, line)| line_tokens(line).next() != Some("language"));
    let tokens =
        lines.flat_map(|(number, line)| line_tokens(line).map(move |token| (number, token)));
    let (mut tokens, mut instance) =
        (Tokens { tokens: tokens.peekable(), line }, Instance::default());
    while tokens.tokens.peek().is_some() {
        if !tokens.skip("letting")
            && tokens.tokens.peek().is_some_and(|(_, it)| !NAMES.contains(it))
        {
            tokens.expect(&["letting"])?;
        }
        let name = tokens.expect(&NAMES)?;
        tokens.expect(&["=", "be"])?;
        if instance
            .numbers
            .get(name)
            .map_or_else(|| instance.lists[name - 2].is_some(), Option::is_some)
        {
            std::mem::take(&mut instance).finish(found)?;
        }
        instance.line.get_or_insert(tokens.line);
        match instance.numbers.get_mut(name) {
            Some(number) => *number = Some(tokens.number()?),
            None => instance.lists[name - 2] = Some(tokens.pairs()?),
        }
        tokens.skip(";");
    }
    instance.finish(found)
}

impl Instance {
    fn finish(self, found: &mut Found) -> Result<()> {
        let Instance { line: Some(start), numbers: [size, stated], lists } = self else {
            return Ok(());
        };
        let [blocks, init, diagonals] = lists.map(Option::unwrap_or_default);
        let n = size
            .or(found.options.size)
            .ok_or_else(|| error_at(start, "the size is missing; add `letting n = 8`"))?;
        if let Some(stated) = stated.filter(|&stated| stated != diagonals.len()) {
            return Err(error_at(
                start,
                format!("numdiags is {stated}, but diags has {}", diagonals.len()),
            ));
        }
        let squares = |pairs: &Pairs, first: usize| {
            let square = |&(line, [row, column]): &(u32, [usize; 2])| {
                if [row, column].iter().all(|index| (first..first + n).contains(index)) {
                    return Ok(Square::new(row - first, column - first));
                }
                Err(error_at(
                    line,
                    format!(
                        "[{row},{column}] is off the board of size {n}; this list is numbered from {first}"
                    ),
                ))
            };
            pairs.iter().map(square).collect::<Result<Vec<_>>>()
        };
        let (queens, mut blocked) = (squares(&init, 0)?, squares(&blocks, 1)?);
        for &(line, [diagonal, direction]) in &diagonals {
            if direction > 1 || diagonal + 1 >= 2 * n {
                return Err(error_at(
                    line,
                    format!("[{diagonal},{direction}] is no diagonal of a board of size {n}"),
                ));
            }
            let rows = (diagonal + 1).saturating_sub(n)..n.min(diagonal + 1);
            found.has_room_for(blocked.len() + rows.len())?;
            blocked.extend(
                rows.map(|row| {
                    Square::new(row, [row + n - 1 - diagonal, diagonal - row][direction])
                }),
            );
        }
        blocked.sort_unstable();
        if let Some((square, &(line, _))) =
            queens.iter().zip(&init).find(|(queen, _)| blocked.binary_search(queen).is_ok())
        {
            return Err(error_at(
                line,
                format!("square {square} has a queen and is blocked; drop one of the two"),
            ));
        }
        found.add(start, "CSPLib", n, Draft { queens, blocked })
    }
}
