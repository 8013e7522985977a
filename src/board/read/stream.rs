//! Goes through a text line by line, and gathers pieces that belong together.

use super::found::{Found, error_at};
use super::grid::{self, Gap};
use super::lexer::Lexer;
use super::pieces::{Content, Piece};
use super::row::Row;
use super::squares::{self, Item, Mark};
use super::suspects::Suspects;
use super::tokens::{Kind, Sign, Token};
use super::{fen, json, line, numbers};
use crate::Result;

/// Past so many, rows become boards at the next chance, since boards take far less memory.
const ROWS_HELD: usize = 1 << 12;

/// Pieces of one kind that follow each other.
#[derive(Default)]
enum Block<'a> {
    #[default]
    Empty,
    Rows(Vec<grid::Line>),
    /// Lists of noughts and ones, and whether all were framed.
    Bits(Vec<grid::Line>, bool),
    Singles(Vec<(Token<'a>, Gap)>),
    Squares(Vec<Item<'a>>),
}

struct Stream<'a, 'f> {
    found: &'f mut Found,
    block: Block<'a>,
    /// Since the last piece.
    gap: Gap,
    /// A list that counts up, with its line: a board, or the heading of a grid's columns.
    counting: Option<(u32, Vec<i32>)>,
    suspects: Suspects<'a>,
}

pub(super) fn read(found: &mut Found, text: &str) -> Result<()> {
    let mut stream = Stream {
        found,
        block: Block::Empty,
        gap: Gap::Title,
        counting: None,
        suspects: Suspects::default(),
    };
    let (mut lexer, mut tokens, mut pieces) =
        (Lexer { rest: text, line: 1 }, Vec::new(), Vec::new());
    while !lexer.rest.is_empty() {
        let (number, text) = (lexer.line, lexer.peek_line());
        if let Some(instances) = json::instances(lexer.rest, number)? {
            stream.flush(true)?;
            lexer.take(instances.add(stream.found)?);
            stream.gap = Gap::Title;
        } else if line::is_rule(text) || line::is_file_letters(text) {
            let has_joints = text.contains(|c: char| !c.is_whitespace() && !"-=_*~—`".contains(c));
            stream.gap = stream.gap.max(if has_joints { Gap::Frame } else { Gap::Rule });
            lexer.take(text.len());
        } else {
            lexer.read_line(&mut tokens)?;
            let remarks = line::read(&mut tokens, &mut pieces)?;
            remarks.doubtful.into_iter().for_each(|it| stream.suspects.see_labelled_number(it));
            if pieces.is_empty() {
                stream.skip(text, &tokens)?;
                continue;
            }
            stream.suspects.see_data(text, &tokens)?;
            for piece in pieces.drain(..) {
                stream.add(piece, remarks.has_title)?;
            }
            stream.gap = Gap::Newline;
        }
    }
    stream.finish()
}

impl<'a> Stream<'a, '_> {
    fn skip(&mut self, text: &str, tokens: &[Token]) -> Result<()> {
        let is_prose = tokens.iter().any(|token| token.kind >= Kind::Word);
        let is_comment = tokens.is_empty() && !text.trim().is_empty();
        self.found.reading.skipped_lines += usize::from(is_prose || is_comment);
        self.gap = self.gap.max(if is_prose {
            Gap::Title
        } else if is_comment {
            Gap::Rule
        } else {
            Gap::Blank
        });
        self.suspects.see_prose(tokens)
    }

    fn add(&mut self, Piece { line, content }: Piece<'a>, has_title: bool) -> Result<()> {
        let mut gap = std::mem::replace(&mut self.gap, Gap::SameLine);
        let is_adjacent = gap <= Gap::Frame;
        // A label stands before each row of a grid, or each square, as well as before a board.
        if has_title && gap > Gap::SameLine {
            gap = gap.max(Gap::Blank);
        }
        let row = |row: Row| grid::Line { line, gap, row };
        let item = |mark: Mark<'a>, is_pair: bool| Item { line, gap, mark, is_pair };
        let is_bits = |list: &[i32]| list.iter().all(|bit| (0..=1).contains(bit));
        let is_in_matrix = matches!(self.block, Block::Bits(..));
        if let Content::Numbers(list, _) = &content {
            self.suspects.see_list(line, list)?;
        }
        let new = match content {
            Content::Row(signs) => Block::Rows(vec![row(signs)]),
            Content::Single(token) => Block::Singles(vec![(token, gap)]),
            Content::Square(token) => Block::Squares(vec![item(Mark::of(token), false)]),
            Content::Numbers(pair, _) if pair.len() == 2 && !(is_in_matrix && is_bits(&pair)) => {
                Block::Squares(vec![item(Mark::Queen([pair[0], pair[1]]), true)])
            }
            Content::Numbers(list, is_framed) if is_bits(&list) => {
                Block::Bits(vec![row(Row::of_bits(&list))], is_framed)
            }
            Content::Numbers(list, _) => return self.add_list(line, gap, list),
            Content::Fen(text) => {
                return self.flush(true).and_then(|()| fen::add(self.found, line, text));
            }
            Content::Nothing => {
                return self.flush(true).and_then(|()| numbers::add_list(self.found, line, &[]));
            }
        };
        self.gather(new, gap, is_adjacent)
    }

    /// Adds a block of one piece to the block before it, or begins anew with it.
    fn gather(&mut self, new: Block<'a>, gap: Gap, is_adjacent: bool) -> Result<()> {
        if let Block::Rows(lines) | Block::Bits(lines, _) = &self.block
            && gap >= Gap::Blank
            && lines.len() > ROWS_HELD
            && grid::ends_in_whole_grid(lines)
        {
            self.flush(true)?;
        }
        let is_drawn = |row: &Row| row.drawn_with != [None; 2] || row.has_empty_fields;
        match (&mut self.block, new) {
            (Block::Rows(lines), Block::Rows(new) | Block::Bits(new, _))
                if gap < Gap::Blank || gap < Gap::Title && is_drawn(&new[0].row) =>
            {
                lines.extend(new)
            }
            (Block::Bits(lines, all_framed), Block::Bits(new, is_framed)) if gap < Gap::Title => {
                lines.extend(new);
                *all_framed &= is_framed;
            }
            (Block::Singles(singles), Block::Singles(new)) if gap < Gap::Title => {
                singles.extend(new)
            }
            (Block::Squares(items), Block::Squares(new)) if gap < Gap::Title => items.extend(new),
            (_, new) => {
                let heads = is_adjacent
                    && matches!(new, Block::Rows(_) | Block::Bits(..))
                    && matches!(self.block, Block::Empty);
                let heading = self.counting.take_if(|_| heads);
                self.flush(true)?;
                (self.block, self.counting) = (new, heading);
            }
        }
        Ok(())
    }

    fn add_list(&mut self, line: u32, gap: Gap, list: Vec<i32>) -> Result<()> {
        let counts_up =
            list[0] <= 1 && list.iter().zip(list[0]..).all(|(&number, next)| number == next);
        if counts_up
            && gap <= Gap::Frame
            && let Block::Rows(lines) = &self.block
            && self.is_heading(line, list.len(), lines)?
        {
            return Ok(());
        }
        self.flush(true)?;
        match counts_up {
            true => self.counting = Some((line, list)),
            false => numbers::add_list(self.found, line, &list)?,
        }
        Ok(())
    }

    /// Whether numbers that count up beside a grid label its columns. Only if its rows are numbered
    /// too is that sure; otherwise they are as likely to be a board.
    fn is_heading(&self, line: u32, len: usize, lines: &[grid::Line]) -> Result<bool> {
        let width =
            |line: &grid::Line| line.row.signs.len() + line.row.ends.iter().flatten().count();
        if (0..2).any(|end| grid::has_labels(lines, end)) {
            return Ok(lines
                .iter()
                .any(|line| (0..=2).contains(&(width(line) as i64 - len as i64))));
        }
        match lines.iter().any(|line| width(line) == len) {
            true => Err(error_at(
                line,
                "these numbers head the columns of the grid beside them, or are a board themselves; remove them, or set them apart with an empty line",
            )),
            false => Ok(false),
        }
    }

    /// Makes boards of what has been gathered. `is_followed` is false at the end of the text.
    fn flush(&mut self, is_followed: bool) -> Result<()> {
        let block = std::mem::take(&mut self.block);
        if let Some((line, list)) = self.counting.take() {
            let heads = match &block {
                Block::Rows(lines) | Block::Bits(lines, _) => {
                    self.is_heading(line, list.len(), lines)?
                }
                _ => false,
            };
            if !heads {
                numbers::add_list(self.found, line, &list)?;
            }
        }
        match block {
            Block::Empty => Ok(()),
            Block::Rows(lines) => grid::add(self.found, lines, "grid"),
            Block::Bits(lines, is_framed) => self.add_bits(lines, is_framed),
            Block::Singles(singles) => numbers::add_singles(self.found, &singles, is_followed),
            Block::Squares(items) => self.add_squares(&items),
        }
    }

    /// A lone line of noughts and ones is a list of columns, and so are several with rules between.
    fn add_bits(&mut self, lines: Vec<grid::Line>, is_framed: bool) -> Result<()> {
        if lines.len() > 1 && (is_framed || lines[1..].iter().any(|line| line.gap < Gap::Rule)) {
            return grid::add(self.found, lines, "matrix");
        }
        lines.iter().try_for_each(|line| {
            let list: Vec<i32> =
                line.row.signs.iter().map(|&sign| i32::from(sign == Sign::Queen)).collect();
            numbers::add_list(self.found, line.line, &list)
        })
    }

    /// Pairs that would all fit a board of size 2 are such boards, or the rows of their matrices.
    fn add_squares(&mut self, items: &[Item]) -> Result<()> {
        let last = self.found.options.first() + 1;
        let small = |item: &Item| match item.mark {
            Mark::Queen(pair) if item.is_pair && pair.iter().all(|it| (0..=last).contains(it)) => {
                Some(pair)
            }
            _ => None,
        };
        let pairs: Option<Vec<[i32; 2]>> = items.iter().map(small).collect();
        let Some(pairs) = pairs.filter(|_| self.found.size().is_none_or(|size| size == 2)) else {
            return squares::add(self.found, items);
        };
        if pairs.as_flattened().contains(&2) {
            return items
                .iter()
                .zip(pairs)
                .try_for_each(|(item, pair)| numbers::add_list(self.found, item.line, &pair));
        }
        let lines = items.iter().zip(pairs).map(|(&Item { line, gap, .. }, pair)| grid::Line {
            line,
            gap,
            row: Row::of_bits(&pair),
        });
        self.add_bits(lines.collect(), false)
    }

    fn finish(mut self) -> Result<()> {
        self.flush(false)?;
        if let Some((line, size)) = self.found.heading_size {
            return Err(numbers::no_board(line, size));
        }
        self.suspects.finish(&self.found.reading.boards)
    }
}
