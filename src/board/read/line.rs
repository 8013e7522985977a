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

use super::figures::is_inside_time;
use super::pieces::{Piece, Stray, pieces};
use super::tokens::{is_signs, number};
use crate::text::excerpt;
use lazy_regex::{regex, regex_find, regex_is_match};

pub(super) enum Line<'a> {
    Blank,
    /// A line of a drawn frame, such as `+---+---+`. It means nothing.
    Frame,
    /// A line of one sign, such as `=====`, that cannot be a row. It parts boards.
    Rule,
    /// A line that begins with `#`. It means nothing, whatever it holds.
    Comment,
    /// A line that begins with `%` or `//`. It does not part boards either, but it is left over.
    Remark,
    /// Anything that is not understood. It parts boards, as a title does.
    Prose(Stray<'a>),
    Pieces {
        label: &'a str,
        pieces: Vec<Piece<'a>>,
        comment: &'a str,
    },
}

/// Whether a line is a comment, if it is no row of a grid. But `#2:` is the label of a board. Excel
/// names its separator in a first line.
pub(super) fn is_comment(text: &str) -> bool {
    text.trim_start().starts_with('#') && !regex_is_match!(r"^\s*#\d+:", text)
        || text.starts_with("sep=")
}

/// With `is_strict`, there are no labels, and no comments behind a board.
pub(super) fn read_line(text: &str, is_strict: bool) -> Line<'_> {
    let trimmed = text.trim();
    if trimmed.is_empty() && !text.contains('\t') {
        return Line::Blank;
    }
    if !trimmed.starts_with(char::is_alphanumeric) && is_frame(trimmed) {
        return Line::Frame;
    }
    // A count such as 1,234,567 looks like a list, but no board of so few rows has such columns.
    if !is_strict
        && text.contains(',')
        && !is_comment(text)
        && regex_is_match!(r"^[^,\[(]*\b\d{1,3}(,\d{3}){2,9}\s*$", text)
    {
        return Line::Prose(trimmed);
    }
    let mut stray = match pieces(text) {
        Ok(pieces) if pieces.is_empty() => return Line::Frame,
        Ok(pieces) => return Line::Pieces { label: "", pieces, comment: "" },
        Err(_) if is_comment(text) && is_strict => return Line::Comment,
        Err(stray) if is_strict => return Line::Prose(stray),
        Err(stray) => stray,
    };
    if trimmed.chars().all(|c| trimmed.starts_with(c) && c.is_ascii_punctuation()) {
        return Line::Rule;
    }
    let is_remark = trimmed.starts_with('%') || trimmed.starts_with("//");
    for end in [Some(text.len())].into_iter().chain(comment_starts(text)).flatten() {
        let (front, comment) = text.split_at(end);
        let label_ends = label_ends(front).into_iter().filter(|_| !is_remark && !is_comment(text));
        for start in (end < text.len()).then_some(0).into_iter().chain(label_ends.flatten()) {
            let (label, body) = front.split_at(start);
            let read = pieces(body);
            match read.as_deref() {
                // "Answer: 1" and "Status: -" are prose, and so is what is left of a comment.
                Ok([] | [Piece::EndOfSquares, ..]) => {}
                Ok([Piece::Number(_), ..]) if !label.is_empty() => {}
                Ok([Piece::Row(row), ..]) if row.width < 2 => {}
                Ok([first, ..]) if is_comment(text) && !matches!(first, Piece::Row(_)) => {}
                Ok(_) => return Line::Pieces { label, pieces: read.unwrap_or_default(), comment },
                Err(&after_label) if label.ends_with([':', '=']) => stray = after_label,
                Err(_) => {}
            }
        }
    }
    match is_remark {
        _ if is_comment(text) => Line::Comment,
        true => Line::Remark,
        false => Line::Prose(stray),
    }
}

/// Says why a stray is not understood.
pub(super) fn complaint(stray: &str) -> String {
    let is_word = regex_is_match!(r"^\pL{3,}$", stray);
    match stray {
        "" => "a field is empty, or a bracket is not closed".into(),
        "[]" => "an empty list is no board".into(),
        _ if stray.contains('\u{FFFD}') => {
            "the text is not in UTF-8 or UTF-16; save it in one of these encodings".into()
        }
        _ if stray.contains(['X', 'x']) && is_signs(&stray.replace(['X', 'x'], "")) => {
            "X is a queen to some and a blocked square to others; write Q or *".into()
        }
        _ if is_signs(stray) || number(stray).is_some() => {
            format!("{} is out of place", excerpt(stray))
        }
        _ if is_word => format!("{} is no number, nor a label with a colon", excerpt(stray)),
        _ => format!("{} is no number and no square", excerpt(stray)),
    }
}

/// A frame has a corner, unless it is the line under the heading of a table in Markdown.
fn is_frame(text: &str) -> bool {
    let is_markdown = text.starts_with('|') && text.contains("--") && !text.contains(" - ");
    regex_is_match!(r"^[-=|: +─-╿]*$", text)
        && (is_markdown || regex_is_match!(r"[+─-╿--│┃║]", text))
}

/// A comment begins with a mark after a space, or is words in parentheses at the end of the line. A mark
/// with nothing behind it, or only a number, may stand in place of a field.
fn comment_starts(text: &str) -> [Option<usize>; 3] {
    let marks = || regex!(r"[ \t](#|%|//)([ \t]+\S|\pL)").find_iter(text);
    let remark = regex!(r" \([^(]*\pL[^(]*\)\s*$").find(text);
    [marks().last(), marks().next(), remark].map(|found| Some(found?.start()))
}

/// A label is a number with `.` or `)`, ends in `:` or `=`, or is whatever stands before a bracket.
fn label_ends(text: &str) -> [Option<usize>; 4] {
    let ordinal = regex_find!(r"^\s*[0-9]+[.)]\s", text).map(str::len);
    let after = |mark: Option<usize>| Some(mark? + 1).filter(|&end| !is_inside_time(text, end));
    let [first, last] = [text.find([':', '=']), text.rfind([':', '='])].map(after);
    [ordinal, first, last, text.find(['(', '[', '{', '<', '"'])]
}

/// The first line of a text. A list in brackets that is wrapped over several lines counts as one.
pub(super) fn first_line(text: &str) -> Option<&str> {
    let first = text.split_inclusive('\n').next()?;
    if !first.bytes().any(|byte| b"[({".contains(&byte)) {
        return Some(first);
    }
    let wrapped = regex_find!(r"^.*[\[({][-0-9,;. \t]*\n[-0-9,;.\s]*[\])}].*\n?", text);
    let is_list =
        |it: &&str| matches!(read_line(it, false), Line::Pieces { .. }) && !is_comment(it);
    wrapped.filter(is_list).or(Some(first))
}
