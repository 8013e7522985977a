//! Finds the numbers of solutions that a file states.
//!
//! A line that speaks of solutions states a **total** with each of its free numbers, wherever it stands. The
//! size and the number of a board are no totals. A board's number is known by its company: `Solution 3` is one
//! of a **series** of lines that differ only in their digits.

use std::collections::HashMap;

use lazy_regex::{regex, regex_captures, regex_is_match};

use super::figures::{figures, speaks_of_several, wording};
use super::leftovers::Leftover;

/// A number that a text gives as the number of its solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The line that states it, from 1.
    pub line: usize,
    /// The number.
    pub value: usize,
    /// Whether it can mean nothing else. `Total: 92` is sure, and `12 unique solutions` is not.
    pub is_sure: bool,
}

/// `board_lines` has the first line of each board, and `n` is their size.
pub(super) fn stated_in(leftovers: &[Leftover], board_lines: &[usize], n: usize) -> Vec<Total> {
    let boards_before = |line: usize| board_lines.partition_point(|&first| first < line);
    let mut totals = Vec::new();
    let mut all_series = HashMap::<String, Vec<(usize, &str)>>::new();
    for leftover in leftovers {
        let line = leftover.line;
        for text in [leftover.words, leftover.comment] {
            if !regex_is_match!(r"(?i-u)sol|total|count|way|arrang|config|placem|answers", text) {
                continue;
            }
            if speaks_of_several(text) {
                totals.extend(totals_in(text, line, n));
            } else if let Some((_, all)) =
                regex_captures!(r"(?i)solution\W*\d+ ?(?:of|/) ?(\d+)", text)
            {
                totals.push(Total {
                    line,
                    value: all.parse().unwrap_or(usize::MAX),
                    is_sure: true,
                });
            } else if leftover.stray.is_some() {
                all_series.entry(wording(text)).or_default().push((line, text));
            }
        }
    }
    for series in all_series.values() {
        let (line, text) = series[series.len() - 1];
        let is_after_boards = |line: usize| boards_before(line) == board_lines.len();
        let is_total = match series[..] {
            [_] => is_after_boards(line) || !is_like_a_heading(text),
            // A series that is longer than the boards ends with a total.
            [(first, _), ..] => {
                let (before_last, _) = series[series.len() - 2];
                is_after_boards(line) && (boards_before(first) == 0 || is_after_boards(before_last))
            }
            [] => false,
        };
        if is_total {
            totals.extend(totals_in(text, line, n));
        }
    }
    totals.sort_by_key(|total| total.line);
    totals
}

/// Whether a line reads as `Solution #1` or `1st solution` does.
fn is_like_a_heading(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^\W*(found )?solution\W*(no|nr|number)?\W*\d|\d(st|nd|rd|th|\.|\)) *solution",
        text
    )
}

/// The numbers of the clauses that speak of solutions. If those have none, it is the numbers of all the line.
fn totals_in(text: &str, line: usize, n: usize) -> Vec<Total> {
    let clauses = regex!(r"[,;|] |[;|\t]| \(").split(text);
    let about_solutions = |clause: &&str| speaks_of_solutions(clause);
    let of_clause = |clause: &str| {
        let numbers = figures(clause).free;
        let is_plain = numbers.len() == 1 && has_only_plain_words(clause);
        let values = numbers.into_iter().map(|it| it.parse().unwrap_or(usize::MAX));
        // A number that equals the size is taken for the size, unless it stands where a total would.
        let is_placed_as_total =
            regex_is_match!(r"(?i)\d (\w+ )?sol|(sol\S*|found|total|count)\W+\d", clause);
        let values = values.filter(move |&value| value != n || is_placed_as_total);
        values.map(move |value| Total { line, value, is_sure: is_plain && value != n })
    };
    let totals: Vec<Total> = clauses.filter(about_solutions).flat_map(of_clause).collect();
    if totals.is_empty() && speaks_of_solutions(text) { of_clause(text).collect() } else { totals }
}

/// Other words than "solution" may be about anything, as in `Total nodes`, so they count only by themselves.
fn speaks_of_solutions(text: &str) -> bool {
    let has_other_word = regex_is_match!(
        r"(?i-u)total|count|ways|arrangements|configurations|placements|answers",
        text
    );
    regex_is_match!(r"(?i-u)solution", text)
        || speaks_of_several(text)
        || has_other_word && has_only_plain_words(text)
}

/// Whether a text speaks of nothing but the number of solutions, the size and the time.
fn has_only_plain_words(text: &str) -> bool {
    let is_plain = |word: &str| {
        regex_is_match!(
            r"(?ix-u) ^ (?: solutions? | ways | arrangements | configurations | placements | answers
            | total | count | number | of | found | there | are | were | ha(s|ve) | i[sn] | for | the | to | on
            | valid | possible | place | [anx] | queens | problem | board | m?s | seconds ) $",
            word
        )
    };
    regex!(r"\pL+").find_iter(text).all(|word| is_plain(word.as_str()))
}
