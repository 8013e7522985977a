//! Tells what a line is. A line with pieces of boards may have a label in front and a comment
//! behind:
//!
//! ```text
//! Solution 2: [3, 1, 4, 2]   # found last
//! ```
//!
//! A few places where the label could end, and a few where the comment could begin, are tried in
//! turn. The first pair that leaves nothing but pieces between them is taken. Labels and comments
//! are left over like prose, so a wrong guess here cannot hide a board.

use super::pieces::{Piece, Stray, pieces};
use super::tokens::{is_digits, number};

pub(super) enum Line<'a> {
    Blank,
    /// A line of a drawn frame, such as `+---+---+`. It means nothing.
    Frame,
    /// A line of one sign, such as `=====`, that cannot be a row. It parts boards.
    Rule,
    /// It does not part boards.
    Comment,
    /// Anything that is not understood. It parts boards, as a title does.
    Prose(Stray<'a>),
    Pieces {
        label: &'a str,
        pieces: Vec<Piece<'a>>,
        comment: &'a str,
    },
}

const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// With `is_strict`, there are no labels and no comments.
pub(super) fn read_line(text: &str, is_strict: bool) -> Line<'_> {
    let trimmed = text.trim();
    if trimmed.is_empty() && !text.contains('\t') {
        return Line::Blank;
    }
    if is_frame(trimmed) {
        return Line::Frame;
    }
    let mut stray = match pieces(text) {
        Ok(pieces) if pieces.is_empty() => return Line::Frame,
        Ok(pieces) => return Line::Pieces { label: "", pieces, comment: "" },
        Err(stray) if is_strict => return Line::Prose(stray),
        Err(stray) => stray,
    };
    if trimmed.chars().all(|c| trimmed.starts_with(c) && c.is_ascii_punctuation()) {
        return Line::Rule;
    }
    let is_comment = COMMENT_MARKS.iter().any(|mark| trimmed.starts_with(mark));
    let ordinal = trimmed
        .strip_prefix('#')
        .and_then(|it| it.split_once(':'))
        .is_some_and(|it| is_digits(it.0));
    for end in [Some(text.len())].into_iter().chain(comment_starts(text)).flatten() {
        let (front, comment) = text.split_at(end);
        let label_ends = label_ends(front).into_iter().filter(|_| !is_comment || ordinal);
        for start in (end < text.len()).then_some(0).into_iter().chain(label_ends.flatten()) {
            let (label, body) = front.split_at(start);
            let read = pieces(body);
            match read.as_deref() {
                // "Answer: 1" and "Status: -" are prose, and so is what is left of a comment.
                Ok([] | [Piece::EndOfSquares, ..]) => {}
                Ok([Piece::Number(_), ..]) if !label.is_empty() => {}
                Ok([Piece::Row(row), ..]) if row.width < 2 => {}
                Ok(_) => return Line::Pieces { label, pieces: read.unwrap_or_default(), comment },
                Err(&after_label) if label.ends_with([':', '=']) => stray = after_label,
                Err(_) => {}
            }
        }
    }
    if is_comment { Line::Comment } else { Line::Prose(stray) }
}

fn is_frame(text: &str) -> bool {
    let is_corner = |c: char| c == '+' || ('─'..='╿').contains(&c) && !['│', '┃', '║'].contains(&c);
    let is_markdown = text.contains("--") && text.starts_with('|') && !text.contains(" - ");
    text.chars().all(|c| is_corner(c) || "-=|│┃║: ".contains(c))
        && (text.contains(is_corner) || is_markdown)
}

/// A comment begins with a mark after a space, or is words in parentheses at the end of the line.
fn comment_starts(text: &str) -> [Option<usize>; 3] {
    let is_mark = |&(at, _): &(usize, &str)| {
        let after = COMMENT_MARKS.iter().find_map(|mark| text[at + 1..].strip_prefix(mark));
        // A mark with nothing behind it, or only a number, may stand in place of a field.
        after.is_some_and(|after| {
            after.starts_with([' ', '\t']) && after.len() > 1
                || after.starts_with(char::is_alphabetic)
        })
    };
    let marks = || text.trim_end().match_indices([' ', '\t']).filter(is_mark).map(|(at, _)| at);
    let remark = text.trim_end().strip_suffix(')').and_then(|front| front.rfind(" ("));
    let remark = remark.filter(|&at| text[at..].contains(char::is_alphabetic));
    [marks().next_back(), marks().next(), remark]
        .map(|at| at.filter(|&at| text[at..].trim().len() > 2))
}

/// A label is a number with `.` or `)`, ends in `:` or `=`, or is whatever stands before a bracket.
fn label_ends(text: &str) -> [Option<usize>; 4] {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let is_ordinal = first_word.strip_suffix([')', '.']).and_then(number).is_some();
    let ordinal = is_ordinal.then(|| text.len() - text.trim_start().len() + first_word.len());
    let [first, last] = [text.find([':', '=']), text.rfind([':', '='])].map(|at| Some(at? + 1));
    [ordinal, first, last, text.find(['(', '[', '{', '<', '"'])]
}

/// How many of the lines that follow belong to a list that this line opens and does not close.
/// `later` must begin with the next line.
pub(super) fn continuation<'a>(line: &str, later: impl Iterator<Item = &'a str>) -> usize {
    const BRACKETS: [char; 6] = ['[', '(', '{', ']', ')', '}'];
    let is_in_list = |text: &str| {
        text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;.-".contains(c))
    };
    let Some(at) = line.rfind(BRACKETS) else { return 0 };
    if !line[at..].starts_with(&BRACKETS[..3]) || !is_in_list(&line[at + 1..]) {
        return 0;
    }
    for (taken, text) in (1..).zip(later) {
        let (inside, rest) = text.split_at(text.find(BRACKETS).unwrap_or(text.len()));
        if !is_in_list(inside) || !rest.is_empty() {
            return if is_in_list(inside) && rest.starts_with(&BRACKETS[3..]) { taken } else { 0 };
        }
    }
    0
}
