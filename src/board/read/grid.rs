//! Cuts rows that follow each other into square grids.

use super::found::{Draft, Found, Hint, error_at};
use super::row::Row;
use super::tokens::Sign;
use crate::{Result, Square};

pub(super) const BARE_SPACES: &str = "spaces do not count as squares; write . for each free square, or part the boards with empty lines";

/// Squares that also draw rules.
const STROKES: &str = "-_*#";

/// It bounds the memory that short lines can ask for.
const WIDEST_TRIMMED: usize = 1000;

/// What lies between a piece and the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    SameLine,
    Newline,
    /// A rule with joints, as the rows of a table have between them.
    Frame,
    Blank,
    /// A plain rule, or a comment.
    Rule,
    /// Prose, or the start of the text.
    #[default]
    Title,
}

pub(super) struct Line {
    pub(super) line: u32,
    pub(super) gap: Gap,
    pub(super) row: Row,
}

impl Line {
    /// Its character, if it may be a rule: `------`.
    fn stroke(&self) -> Option<char> {
        let Row {
            signs,
            ends: [None, None],
            drawn_with: [Some(c), None] | [None, Some(c)],
            has_empty_fields: false,
            ..
        } = &self.row
        else {
            return None;
        };
        (STROKES.contains(*c) && !signs.contains(&Sign::Queen) && self.gap != Gap::SameLine)
            .then_some(*c)
    }

    fn is_padding(&self) -> bool {
        self.row.has_empty_fields
            && self.row.ends == [None; 2]
            && self.row.signs.iter().all(|&sign| sign == Sign::Free)
    }
}

/// Whether the rows are numbered, as a chessboard's ranks are.
pub(super) fn has_labels(lines: &[Line], end: usize) -> bool {
    let mut labels = lines
        .iter()
        .filter(|line| line.stroke().is_none() && !line.is_padding())
        .map(|line| line.row.ends[end]);
    labels.clone().all(|label| label.is_some()) && labels.any(|label| label > Some(1))
}

/// Whether the last paragraph of some rows is as high as it is wide.
pub(super) fn ends_in_whole_grid(lines: &[Line]) -> bool {
    let last = lines.chunk_by(|_, next| next.gap < Gap::Blank).next_back().unwrap_or_default();
    let width = |Line { row, .. }: &Line| row.signs.len() + row.ends.iter().flatten().count();
    last.len() > 1 && last.iter().all(|line| width(line) == last.len())
}

/// Adds the grids of some rows that have no title between them.
pub(super) fn add(found: &mut Found, mut lines: Vec<Line>, form: &'static str) -> Result<()> {
    // Empty fields alone are a row only among rows that leave their free squares empty, and only if
    // the others make no whole grids without it.
    let filled = || lines.iter().filter(|line| !line.is_padding());
    let is_whole =
        |width: usize| filled().count().is_multiple_of(width) && !lines.len().is_multiple_of(width);
    if filled()
        .find(|line| line.row.has_empty_fields)
        .is_none_or(|line| is_whole(line.row.signs.len().max(1)))
    {
        lines.retain(|line| !line.is_padding());
    }
    let labelled = [0, 1].map(|end| has_labels(&lines, end));
    for line in &mut lines {
        settle_ends(line, labelled)?;
    }
    lines.chunk_by_mut(|_, next| next.gap < Gap::Blank).for_each(restore_fields);
    cut_at_rules(found, &lines)?.iter().try_for_each(|grid| add_grid(found, grid, form))
}

/// A line such as `----` is a rule or a row without a queen, whichever leaves whole grids.
fn cut_at_rules<'a>(found: &Found, lines: &'a [Line]) -> Result<Vec<Grid<'a>>> {
    let as_rows = cut(found, &lines.iter().map(|line| (line, line.gap)).collect::<Vec<_>>());
    let (mut others, mut gap) = (Vec::new(), Gap::SameLine);
    for line in lines {
        gap = gap.max(line.gap);
        match line.stroke() {
            Some(_) => gap = gap.max(Gap::Rule),
            None => others.push((line, std::mem::replace(&mut gap, Gap::SameLine))),
        }
    }
    if others.len() == lines.len() {
        return as_rows;
    }
    if others.is_empty() {
        let is_expected = found.heading_size.is_some() || found.reading.boards.is_empty();
        let are_rows = match as_rows {
            Ok(_) => lines.len() > 1 || is_expected && lines[0].row.drawn_with[0].is_some(),
            Err(_) => lines.len() > 2 || lines.len() > 1 && found.heading_size.is_some(),
        };
        return if are_rows { as_rows } else { Ok(Vec::new()) };
    }
    let is_in_use = |&c: &char| others.iter().any(|(it, _)| it.row.drawn_with.contains(&Some(c)));
    let in_use: Vec<char> = STROKES.chars().filter(is_in_use).collect();
    let like_a_row = lines.iter().find(|line| line.stroke().is_some_and(|c| in_use.contains(&c)));
    let is_unmixed = |grid: &Grid| grid.iter().all(|it| it.stroke() == grid[0].stroke());
    match (as_rows, cut(found, &others), like_a_row) {
        (Ok(grids), Ok(_), Some(_)) if grids.iter().all(is_unmixed) => Ok(grids),
        (Ok(_), Ok(_), Some(line)) => Err(error_at(
            line.line,
            "this is a rule between boards, or a row; part the boards with empty lines",
        )),
        (Ok(grids), Err(_), _) | (_, Ok(grids), _) => Ok(grids),
        (Err(error), Err(_), Some(_)) | (Err(_), Err(error), None) => Err(error),
    }
}

/// Gives rows the empty fields at their ends back. Bars there are no frame if some row lacks them;
/// and editors trim tabs, but the widest row still shows the size.
fn restore_fields(lines: &mut [Line]) {
    if lines.iter().any(|line| line.row.is_framed == Some(false)) {
        for Line { row, .. } in lines.iter_mut().filter(|line| line.row.is_framed == Some(true)) {
            row.signs = [&[Sign::Free], &row.signs[..], &[Sign::Free]].concat();
        }
    }
    let size = lines.len();
    let is_framed = lines.iter().any(|line| line.row.is_framed.is_some());
    let is_of_fields = lines.iter().any(|line| line.row.has_empty_fields)
        && lines.iter().all(|line| line.row.drawn_with[0].is_none());
    if is_of_fields
        && !is_framed
        && lines.iter().map(|line| line.row.signs.len()).max() == Some(size)
        && size <= WIDEST_TRIMMED
    {
        lines.iter_mut().for_each(|line| line.row.signs.resize(size, Sign::Free));
    }
}

/// Makes squares of the numbers at a row's ends, unless they are labels.
fn settle_ends(line: &mut Line, labelled: [bool; 2]) -> Result<()> {
    for end in (0..2).filter(|&end| !labelled[end]) {
        let sign = match line.row.ends[end].take() {
            None => continue,
            Some(0) => Sign::Free,
            Some(1) => Sign::Queen,
            Some(number) => {
                return Err(error_at(
                    line.line,
                    format!("`{number}` is not a square, and the other rows have no numbers"),
                ));
            }
        };
        line.row.signs.insert(end * line.row.signs.len(), sign);
    }
    Ok(())
}

type Grid<'a> = Vec<&'a Line>;

/// Each grid takes as many rows as it is wide.
fn cut<'a>(found: &Found, lines: &[(&'a Line, Gap)]) -> Result<Vec<Grid<'a>>> {
    let (mut grids, mut rest) = (Vec::new(), lines);
    while let [(first, _), ..] = rest {
        let said = found.heading_size.map(|(_, size)| size).filter(|_| grids.is_empty());
        // A spreadsheet may end each row with a separator.
        let is_padded = |(line, _): &(&Line, Gap)| {
            line.row.has_empty_fields
                && line.row.signs.len() == lines.len() + 1
                && line.row.signs.last() == Some(&Sign::Free)
        };
        let padding = usize::from(grids.is_empty() && lines.iter().all(is_padded));
        let size = said.unwrap_or(first.row.signs.len() - padding).max(1);
        let (rows, after) = rest.split_at(size.min(rest.len()));
        if let Some((row, (line, _))) =
            (1..).zip(rows).find(|(_, (line, _))| line.row.signs.len() - padding != size)
        {
            let width = line.row.signs.len();
            return Err(error_at(
                line.line,
                format!("row {row} has {width} squares, but the board is {size} wide"),
            ));
        }
        // Among several grids, an empty line or a rule lies between two of them or between all rows.
        let mut breaks = rows[1..].iter().map(|&(_, gap)| gap >= Gap::Blank);
        let is_even = rows.len() == lines.len() || breaks.clone().all(|is_break| is_break);
        let height = breaks
            .position(|is_break| is_break)
            .filter(|_| !is_even)
            .map_or(rows.len(), |at| at + 1);
        if height != size {
            return Err(error_at(
                rows[height - 1].0.line,
                format!("the board is {size} wide but has {height} row(s); it must be square"),
            ));
        }
        // Queens among spaces alone would each pass for a board of one square.
        let is_close = |(_, gap): &&(&Line, Gap)| (Gap::Newline..Gap::Blank).contains(gap);
        let mut neighbours =
            after.first().into_iter().chain(rows.first().filter(|_| !grids.is_empty()));
        if let Some((line, _)) = neighbours.find(is_close).filter(|_| size == 1 && said.is_none()) {
            return Err(error_at(line.line, BARE_SPACES));
        }
        let is_step = |pair: &[(&Line, Gap)], end: usize| {
            pair[0].0.row.ends[end]
                .zip(pair[1].0.row.ends[end])
                .is_none_or(|(a, b)| a.abs_diff(b) == 1)
        };
        if let Some(pair) = rows.windows(2).find(|pair| !is_step(pair, 0) || !is_step(pair, 1)) {
            return Err(error_at(
                pair[1].0.line,
                "the numbers beside the rows do not count them, and are no squares",
            ));
        }
        grids.push(rows.iter().map(|&(line, _)| line).collect());
        rest = after;
    }
    Ok(grids)
}

fn add_grid(found: &mut Found, grid: &Grid, form: &'static str) -> Result<()> {
    let mut draft = Draft::default();
    for (row, line) in grid.iter().enumerate() {
        for (column, sign) in line.row.signs.iter().enumerate() {
            match sign {
                Sign::Free => {}
                Sign::Queen => draft.queens.push(Square { row, column }),
                Sign::Blocked => draft.blocked.push(Square { row, column }),
            }
        }
        found.has_room_for(draft.len())?;
    }
    let has_one_star_a_row = draft.blocked.iter().map(|square| square.row).eq(0..grid.len());
    if draft.queens.is_empty() && has_one_star_a_row && grid[0].row.drawn_with[1] == Some('*') {
        found.hint(Hint::StarsAsQueens);
    }
    found.add(grid[0].line, form, grid.len(), draft)
}
