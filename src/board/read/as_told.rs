//! Reads a file whose form the user has named, so that nothing need be guessed.

use lazy_regex::regex;

use super::found::{Found, Written};
use super::line::is_comment;
use super::pieces::{CONSTRUCTORS, Name, names};
use super::tokens::{ends_field, is_digits, number};
use super::{Form, error_at, not_of_form};
use crate::error::Result;

/// Takes the numbers or the squares of a text as they come, `n` to a board, whatever stands between
/// them. Returns the number of comments.
pub(super) fn read_numbers(text: &str, form: Form, n: usize, found: &mut Found) -> Result<usize> {
    let mut numbers = Vec::new();
    let mut squares = Vec::new();
    let mut first_line = 0;
    let mut comments = 0;
    // Loose squares are a board too, but not for a checker. A blank line ends them.
    let takes_loose_squares = !found.reader.wants_placements;
    for (line, text) in (1..).zip(text.lines().chain([""])) {
        if is_comment(text) {
            comments += 1;
            continue;
        }
        let has_whole_squares = !squares.is_empty() && numbers.is_empty();
        if text.trim().is_empty() && takes_loose_squares && has_whole_squares {
            found.add(first_line, form, Written::Squares(std::mem::take(&mut squares)))?;
        }
        for word in words(text, n) {
            if numbers.is_empty() && squares.is_empty() {
                first_line = line;
            }
            match (number(word), names(word)) {
                (Some(number), _) => numbers.push(number),
                (None, Some(names)) if form == Form::Squares => squares.extend(names),
                _ => return Err(not_of_form(line, word, form)),
            }
            if let (Form::Squares, &[row, column]) = (form, &numbers[..]) {
                squares.push(Name::Pair([row, column]));
                numbers.clear();
            }
            while squares.len() >= n {
                found.add(first_line, form, Written::Squares(squares.drain(..n).collect()))?;
            }
            if form == Form::Columns && numbers.len() == n {
                found.add(first_line, form, Written::Columns(std::mem::take(&mut numbers)))?;
            }
        }
    }
    if numbers.is_empty() && squares.is_empty() {
        return Ok(comments);
    }
    Err(error_at(first_line, format!("the numbers from here on are too few for the size {n}")))
}

/// The numbers and the words of a line. A board of size `n` in digits comes digit by digit.
fn words(text: &str, n: usize) -> impl Iterator<Item = &str> {
    let words = regex!(r"\B-1\b|[0-9]+\.0+\b|[\pL0-9]+").find_iter(text).map(|it| it.as_str());
    let words = words.filter(|word| !CONSTRUCTORS.contains(word));
    words.flat_map(move |word| word.split_inclusive(move |_| word.len() == n && is_digits(word)))
}

/// Writes `Q` and `.` in place of the user's two signs, in every field that has no other character.
pub(super) fn with_usual_signs(text: &str, signs: [char; 2]) -> String {
    let is_of_signs = |field: &str| field.chars().all(|c| signs.contains(&c));
    let mut usual = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let fields = || line.split(ends_field).filter(|field| !field.is_empty());
        // The signs may be digits or `#`, which must not turn a count or a comment into a row.
        let is_row = fields().all(|field| is_of_signs(field) || !is_comment(line))
            && (fields().filter(|it| is_of_signs(it)).flat_map(str::chars).count() > 2
                || !signs.iter().any(char::is_ascii_digit));
        for field_and_end in line.split_inclusive(ends_field) {
            let is_of_row = is_row && is_of_signs(field_and_end.trim_end_matches(ends_field));
            usual.extend(field_and_end.chars().map(|c| match c {
                _ if !is_of_row || ends_field(c) => c,
                _ if c == signs[0] => 'Q',
                _ => '.',
            }));
        }
    }
    usual
}
