//! Judges the text that was not read as a board: prose, labels, and comments behind boards.
//!
//! It does not ask what form that text is in. It asks only whether there is enough in it to be a
//! board of the size that was found, or to change what the boards mean.

use std::collections::{BTreeMap, BTreeSet};

use lazy_regex::{regex, regex_is_match};

use super::figures::{Figures, figures, has_word, speaks_of_several, wording};
use super::found::Found;
use super::line::complaint;
use super::pieces::Stray;
use super::tokens::{Sign, is_signs, sign};
use super::{doubt_at, error_at, suspect};
use crate::error::{Error, Remedy, Result};
use crate::text::excerpt;

/// No smaller board has a solution to hide, and at such sizes every title would look like one.
const SMALLEST_JUDGED: usize = 4;

/// What is left over of one line.
pub(super) struct Leftover<'a> {
    pub(super) line: usize,
    /// Its prose, or its label.
    pub(super) words: &'a str,
    pub(super) comment: &'a str,
    /// For prose, the first token that was not understood.
    pub(super) stray: Option<Stray<'a>>,
}

impl<'a> Leftover<'a> {
    pub(super) fn prose(line: usize, words: &'a str, stray: Stray<'a>) -> Leftover<'a> {
        Leftover { line, words, comment: "", stray: Some(stray) }
    }

    pub(super) fn remark(line: usize, comment: &'a str) -> Leftover<'a> {
        Leftover { line, words: "", comment, stray: Some("") }
    }

    /// Refuses prose that is a broken board, whatever the size of the others.
    pub(super) fn refuse_if_broken(&self, found: &Found) -> Result<()> {
        let is_broken_list = match &figures(self.words).free[..] {
            _ if has_word(self.words) => false,
            [] => false,
            // A title such as `--- 2 ---` numbers the boards.
            [number] if !self.words.contains(['[', '(', '{']) => {
                number.parse().is_ok_and(|it: usize| it > found.lines_with_boards + 1)
            }
            _ => true,
        };
        if is_broken_list || has_queen_among_signs(self.words) {
            return Err(self.refusal("could be a board"));
        }
        Ok(())
    }

    fn text(&self) -> String {
        format!("{} {}", self.words, self.comment)
    }

    fn refusal(&self, what: &str) -> Error {
        let why = self.stray.map(|stray| format!(", but {}", complaint(stray))).unwrap_or_default();
        let cause = format!("{} {what}{why}", excerpt(self.text().trim()));
        match self.stray {
            Some(_) => suspect(self.line, cause),
            None => error_at(self.line, cause),
        }
    }
}

#[derive(Default)]
pub(super) struct Leftovers<'a> {
    pub(super) all: Vec<Leftover<'a>>,
    pub(super) skipped_lines: usize,
}

impl<'a> Leftovers<'a> {
    /// Adds what is left over of a line. What it states is noted in `found`.
    pub(super) fn add(&mut self, leftover: Leftover<'a>, found: &mut Found) -> Result<()> {
        let Leftover { line, words, comment, stray } = leftover;
        if words.trim().is_empty() && comment.is_empty() {
            return Ok(());
        }
        self.skipped_lines += usize::from(stray.is_some());
        if !found.reader.is_torus && regex_is_match!(r"(?i)torus|toroid", words) {
            let cause = format!("{} speaks of a torus", excerpt(words.trim()));
            return Err(doubt_at(line, cause, &[Remedy::Torus, Remedy::Comment]));
        }
        for size in figures(words).sizes {
            found.sizes.push(found.stated(line, size));
        }
        self.all.push(leftover);
        Ok(())
    }

    /// The error for a file without any board. It names the first of the lines that look most like one.
    pub(super) fn why_no_board(&self) -> Error {
        let is_telling =
            |&c: &char| c.is_ascii_digit() || sign(c).is_some() || "[\u{FFFD}".contains(c);
        let likeness = |it: &&Leftover| it.words.chars().filter(is_telling).count();
        let Some(likest) = self.all.iter().rev().max_by_key(likeness).filter(|it| likeness(it) > 0)
        else {
            let what = "a board is rows of . Q and *, or the column of each row's queen";
            return Error::Invalid(format!("no board found; {what}"));
        };
        let its_wording = wording(likest.words);
        let first = self.all.iter().find(|it| wording(it.words) == its_wording).unwrap_or(likest);
        let why = complaint(first.stray.unwrap_or(first.words));
        error_at(first.line, format!("no board found, since {why}"))
    }

    /// Fails if a file in which no board of size `n` was found may have one all the same. Beside no other
    /// board, even the smallest would change the verdict.
    pub(super) fn refuse_any_board(&self, n: usize) -> Result<()> {
        self.refuse_hidden_boards(n, n)?;
        for leftover in &self.all {
            let text = leftover.text();
            let small = figures(&text)
                .free
                .into_iter()
                .filter(|it| it.parse().is_ok_and(|it: usize| it <= n));
            let is_total = speaks_of_several(&text) && !text.contains(['[', '{']);
            if small.count() >= n.max(2) && !is_total || text.contains('\u{FFFD}') {
                return Err(leftover.refusal("could be a board"));
            }
        }
        let is_short_row = |it: &Leftover| {
            symbols(it.words).values().sum::<usize>() == n && !has_long_word(it.words)
        };
        match self.all.windows(2).find(|pair| pair.iter().all(is_short_row)) {
            Some(pair) => Err(pair[0].refusal("and the lines below it could be a grid")),
            None => Ok(()),
        }
    }

    /// Fails if what is left over could be another board, of a size from `least` to `largest`.
    pub(super) fn refuse_hidden_boards(&self, least: usize, largest: usize) -> Result<()> {
        let n = least.max(SMALLEST_JUDGED);
        let largest = largest.max(n);
        let is_small = |digits: &str| digits.parse().is_ok_and(|value: usize| value <= largest);
        let is_in_digits =
            |digits: &String| digits.len() == n && (0..n).all(|at| is_small(&digits[at..=at]));
        for leftover in &self.all {
            let text = leftover.text();
            let Figures { free, sizes } = figures(&text);
            // Only the last size of a line is held against the boards, so others count as numbers.
            let wrong_sizes = sizes.iter().filter(|&&it| it != n).count();
            // One number of a list may be damaged, so N − 1 are enough.
            let has_list = free.iter().filter(|it| is_small(it)).count() + wrong_sizes >= n - 1;
            if has_list || free.iter().any(is_in_digits) || is_grid_on_one_line(&text, n) {
                return Err(leftover.refusal("could be a board"));
            }
        }
        let are_rows = |a: &Leftover, b: &Leftover| {
            a.stray.is_some() && b.line <= a.line + 2 && could_be_rows(&a.text(), &b.text(), n)
        };
        match self.all.chunk_by(are_rows).find(|run| run.len() >= n - 1) {
            Some(run) => Err(run[0].refusal("and the lines below it could be a grid")),
            None => Ok(()),
        }
    }

    /// Fails if what is left over could be another of some loose squares, or
    /// could change their meaning, as the word `blocked` would.
    pub(super) fn refuse_words_on_squares(&self) -> Result<()> {
        // A size may be stated, `solve` prints `none` or `null`, and Markdown fences its code.
        let harmless = regex!(r"(?i)^(\W|n|x|size|board|queens|none|null|```\w*|\d)*$");
        let square = regex!(r"(?i)\b[a-z]\d\d?\b|\d ?[,:] ?\d");
        match self.all.iter().find(|it| !harmless.is_match(it.words) || square.is_match(&it.text()))
        {
            Some(leftover) => Err(leftover.refusal("could change the squares or their meaning")),
            None => Ok(()),
        }
    }
}

fn has_long_word(text: &str) -> bool {
    regex_is_match!(r"\pL{4}", text)
}

/// Whether a text has a queen that is no part of a word, and enough other signs for a row.
fn has_queen_among_signs(text: &str) -> bool {
    let runs = text.split(|c: char| !c.is_alphanumeric() && sign(c).is_none());
    let signs = Vec::from_iter(runs.filter(|run| is_signs(run)).flat_map(str::chars).map(sign));
    signs.len() >= SMALLEST_JUDGED && signs.contains(&Some(Sign::Queen))
}

/// How often each symbol comes in a text. A symbol is a word, or any other visible character but a
/// digit, or a `Q`. A word of only two different letters, such as `XOOO`, is taken letter by letter.
fn symbols(text: &str) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for found in regex!(r"[\pL--Q]+|[^\s\d]").find_iter(text).map(|it| it.as_str()) {
        let is_word = BTreeSet::from_iter(found.chars()).len() > 2;
        for it in found.split_inclusive(|_| !is_word) {
            *counts.entry(it).or_default() += 1;
        }
    }
    counts
}

/// In a row of a grid, the symbol of a free square comes again and again. The lines of a log repeat a sign
/// up to six times too, so rows that short must also have the same symbols, but for a missing queen.
fn could_be_rows(a: &str, b: &str, n: usize) -> bool {
    let [a, b] = [a, b].map(symbols);
    let is_shared = |symbol: &&str| a.contains_key(symbol) && b.contains_key(symbol);
    let unshared = a.keys().chain(b.keys()).filter(|it| !is_shared(it)).count();
    (unshared <= 1 || n - 1 > 6) && a.values().chain(b.values()).any(|&count| count >= n - 1)
}

/// A whole grid has one symbol for nearly all its squares, in many runs, and another for its queens.
fn is_grid_on_one_line(text: &str, n: usize) -> bool {
    let runs = |free: &str| text.split(free).filter(|between| !between.is_empty()).count();
    symbols(text).into_iter().any(|(free, count)| count / (n - 1) >= n - 1 && runs(free) >= n - 1)
}
