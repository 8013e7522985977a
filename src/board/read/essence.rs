//! CSPLib's parameter files: `blocks` from 1 (problem 080), and `init` from 0 (problem 079).

use std::iter::Peekable;

use super::{Draft, Numbered, Reader, error_at, line};
use crate::text::excerpt;
use crate::{Result, Square};

fn is_statement(line: &str) -> bool {
    let words: Vec<&str> = line_tokens(line).take(3).collect();
    matches!(words[..], [first, _, "=" | "be"] if first.eq_ignore_ascii_case("letting"))
}

pub(super) fn is_essence(text: &str) -> bool {
    text.lines().any(is_statement)
}

/// Words, numbers and single signs, up to a comment. Commas only part them.
fn line_tokens(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let first = rest.chars().next().filter(|&c| c != '$' && c != '#')?;
        let word =
            rest.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        Some(token)
    })
}

struct Tokens<I: Iterator> {
    tokens: Peekable<I>,
    line: usize,
}

impl<'a, I: Iterator<Item = Numbered<'a>>> Tokens<I> {
    fn next(&mut self) -> Result<&'a str> {
        let (line, token) = self
            .tokens
            .next()
            .ok_or_else(|| error_at(self.line, "the file ends inside a statement"))?;
        self.line = line;
        Ok(token)
    }

    fn expect(&mut self, wanted: &[&str]) -> Result<&'a str> {
        let token = self.next()?;
        if !wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(token)) {
            return Err(error_at(
                self.line,
                format!("expected `{}`, found {}", wanted.join("` or `"), excerpt(token)),
            ));
        }
        Ok(token)
    }

    fn number(&mut self) -> Result<usize> {
        let token = self.next()?;
        line::number(token).map_err(|_| {
            error_at(
                self.line,
                format!(
                    "{} is not a whole number from 0 to {}",
                    excerpt(token),
                    crate::Board::MAX_SIZE
                ),
            )
        })
    }

    /// A list of pairs, each with its line.
    fn pairs(&mut self) -> Result<Vec<(usize, [usize; 2])>> {
        let mut pairs = Vec::new();
        self.expect(&["["])?;
        while self.expect(&["[", "]"])? == "[" {
            let pair = [self.number()?, self.number()?];
            pairs.push((self.line, pair));
            self.expect(&["]"])?;
        }
        Ok(pairs)
    }
}

/// The statements of one board.
#[derive(Default)]
struct Instance {
    size: Option<usize>,
    blocks: Option<Vec<(usize, [usize; 2])>>,
    init: Option<Vec<(usize, [usize; 2])>>,
}

pub(super) fn read(reader: &mut Reader, text: &str) -> Result<()> {
    let lines = (1..).zip(text.lines()).skip_while(|(_, line)| !is_statement(line));
    let lines = lines.filter(|(_, line)| line_tokens(line).next() != Some("language"));
    let tokens =
        lines.flat_map(|(number, line)| line_tokens(line).map(move |token| (number, token)));
    let mut tokens = Tokens { tokens: tokens.peekable(), line: 1 };
    let (mut instance, mut start) = (Instance::default(), None);
    while tokens.tokens.peek().is_some() {
        tokens.expect(&["letting"])?;
        let name = tokens.expect(&["n", "blocks", "init"])?.to_ascii_lowercase();
        tokens.expect(&["=", "be"])?;
        let is_repeated = match &name[..] {
            "n" => instance.size.is_some(),
            "blocks" => instance.blocks.is_some(),
            _ => instance.init.is_some(),
        };
        if is_repeated {
            std::mem::take(&mut instance).finish(reader, start.take().unwrap_or(1))?;
        }
        start.get_or_insert(tokens.line);
        match &name[..] {
            "n" => instance.size = Some(tokens.number()?),
            "blocks" => instance.blocks = Some(tokens.pairs()?),
            _ => instance.init = Some(tokens.pairs()?),
        }
    }
    instance.finish(reader, start.unwrap_or(1))
}

impl Instance {
    fn finish(self, reader: &mut Reader, start: usize) -> Result<()> {
        let n = self
            .size
            .or(reader.size)
            .ok_or_else(|| error_at(start, "the size is missing; add `letting n = 8`"))?;
        let squares = |pairs: &Option<Vec<(usize, [usize; 2])>>, first: usize| {
            let square = |&(line, [row, column]): &(usize, [usize; 2])| {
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
            pairs.iter().flatten().map(square).collect::<Result<Vec<_>>>()
        };
        let (queens, mut blocked) = (squares(&self.init, 0)?, squares(&self.blocks, 1)?);
        blocked.sort_unstable();
        let mut placed = queens.iter().zip(self.init.iter().flatten());
        if let Some((square, &(line, _))) =
            placed.find(|(queen, _)| blocked.binary_search(queen).is_ok())
        {
            return Err(error_at(
                line,
                format!("square {square} has a queen and is blocked; drop one of the two"),
            ));
        }
        reader.add(start, n, Draft { queens, blocked })
    }
}
