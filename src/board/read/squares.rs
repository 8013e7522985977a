//! Boards that are lists of squares: pairs, chess names and facts.

use super::found::{Draft, Found, error_at};
use super::grid::Gap;
use super::tokens::{Kind, Token};
use crate::error::Remedy;
use crate::text::excerpt;
use crate::{Board, Result, Square};

#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    /// A row and a column.
    Queen([i32; 2]),
    Blocked([i32; 2]),
    Named(&'a str),
    Size(i32),
}

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) line: u32,
    pub(super) gap: Gap,
    pub(super) mark: Mark<'a>,
    /// Whether it was two bare numbers, which might also be a list or a row.
    pub(super) is_pair: bool,
}

impl<'a> Mark<'a> {
    /// Of a name or a fact.
    pub(super) fn of(token: Token<'a>) -> Mark<'a> {
        if token.kind == Kind::Name {
            // `Qb4` is a queen on b4.
            let name = token.text.trim_end_matches('.');
            let bare = name
                .strip_prefix(['Q', '♛', '♕'])
                .filter(|bare| bare.starts_with(|c: char| c.is_ascii_lowercase()));
            return Mark::Named(bare.unwrap_or(name));
        }
        let digits =
            token.text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        match digits.map(|digits| digits.parse().unwrap_or(i32::MAX)).collect::<Vec<_>>()[..] {
            [row, column] if token.text.starts_with(['b', 'B']) => Mark::Blocked([row, column]),
            [row, column] => Mark::Queen([row, column]),
            ref size => Mark::Size(size[0]),
        }
    }

    /// The least size of a board that has its square.
    fn reach(self, first: i32) -> usize {
        match self {
            Mark::Queen(pair) | Mark::Blocked(pair) => {
                (i64::from(pair[0].max(pair[1])) + 1 - i64::from(first)).max(0) as usize
            }
            Mark::Named(name) => Square::least_size(name),
            Mark::Size(_) => 0,
        }
    }
}

fn stated_size(items: &[Item]) -> Option<usize> {
    items
        .iter()
        .find_map(|item| if let Mark::Size(size) = item.mark { Some(size as usize) } else { None })
}

/// The queens of some items, and the least size that holds their squares.
fn extent(found: &Found, items: &[Item]) -> (usize, usize) {
    let queens = items.iter().filter(|item| matches!(item.mark, Mark::Queen(_) | Mark::Named(_)));
    (
        queens.count(),
        items.iter().map(|item| item.mark.reach(found.options.first())).max().unwrap_or(0),
    )
}

/// Adds the boards of squares that have no title between them. Each line is a board if all lines
/// are whole by themselves, or else each paragraph, or else all of them together are one.
pub(super) fn add(found: &mut Found, items: &[Item]) -> Result<()> {
    let is_whole = |items: &[Item]| match (extent(found, items), found.options.size) {
        _ if stated_size(items).is_some() => items.len() > 1,
        ((queens, _), Some(size)) => queens == size,
        ((queens, reach), None) => queens > 1 && reach <= queens && 2 * reach > queens,
    };
    let parted_by = |least: Gap| items.chunk_by(move |_, next| next.gap < least);
    let sizes = items.iter().filter(|item| matches!(item.mark, Mark::Size(_))).count();
    let boards: Vec<&[Item]> =
        match [Gap::Newline, Gap::Blank].into_iter().find(|&gap| parted_by(gap).all(is_whole)) {
            Some(gap) => parted_by(gap).collect(),
            None if sizes > 1 => {
                items.chunk_by(|_, next| !matches!(next.mark, Mark::Size(_))).collect()
            }
            None if sizes == 1 => vec![items],
            None => parted_by(Gap::Rule).collect(),
        };
    boards.into_iter().try_for_each(|items| add_board(found, items))
}

fn add_board(found: &mut Found, items: &[Item]) -> Result<()> {
    let (line, first, (queens, reach)) =
        (items[0].line, found.options.first(), extent(found, items));
    let is_pair_with = |item: &&Item, number: i32| matches!(item.mark, Mark::Queen(pair) | Mark::Blocked(pair) if pair.contains(&number));
    if let Some(item) = items.iter().find(|item| first == 1 && is_pair_with(item, 0)) {
        return Err(Remedy::NumberFromZero
            .for_cause(format!("line {}: there is no row or column 0", item.line)));
    }
    let size = match stated_size(items).or(found.size()) {
        Some(size) => size,
        None if queens == items.len()
            && (reach == queens || found.options.squares_tell_size && 2 * reach > queens) =>
        {
            reach.max(queens)
        }
        None => {
            return Err(Found::needs_size(
                line,
                format!("these {} square(s) do not tell the size of their board", items.len()),
            ));
        }
    };
    Board::new(size)?;
    let mut draft = Draft::default();
    for &Item { line, mark, .. } in items {
        let square = |pair: [i32; 2]| match pair.map(|number| {
            usize::try_from(number.saturating_sub(first)).ok().filter(|&index| index < size)
        }) {
            [Some(row), Some(column)] => Ok(Square { row, column }),
            _ => Err(error_at(
                line,
                format!(
                    "{} is off the board of size {size}",
                    excerpt(&format!("({}, {})", pair[0], pair[1]))
                ),
            )),
        };
        match mark {
            Mark::Queen(pair) => draft.queens.push(square(pair)?),
            Mark::Blocked(pair) => draft.blocked.push(square(pair)?),
            Mark::Named(name) => {
                draft.queens.push(Square::parse(name, size).map_err(|cause| error_at(line, cause))?)
            }
            Mark::Size(other) if other as usize != size => {
                return Err(error_at(line, format!("the board has size {size}, and also {other}")));
            }
            Mark::Size(_) => {}
        }
    }
    found.add(line, "squares", size, draft)
}
