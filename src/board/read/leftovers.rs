//! Judges the text that was not read as a board: prose, labels and comments.
//!
//! It does not ask what form that text is in. It asks only whether there is enough in it to be a
//! board of about the size that was found, however that might be written. The tests are blunt on
//! purpose: a needless refusal costs the user one `grep`, and a board that is dropped costs a wrong
//! verdict.

use super::pieces::{Name, names};
use super::stack::complaint;
use super::tokens::{Sign, is_digits, sign};
use super::{error_at, form_doubt};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::text::excerpt;

/// No smaller board has a solution to hide, and at such sizes every title would look like one.
const SMALLEST_JUDGED: usize = 4;

/// What is left over of one line.
struct Leftover<'a> {
    line: usize,
    /// Its prose, or its label.
    words: &'a str,
    comment: &'a str,
    /// For prose, the first token that was not understood.
    stray: Option<&'a str>,
    /// The number of lines with boards above it, or `None` if it shares its line with a board.
    gap: Option<usize>,
}

impl Leftover<'_> {
    fn text(&self) -> String {
        format!("{} {}", self.words, self.comment)
    }

    fn refusal(&self, what: &str) -> Error {
        let why = self.stray.map(|stray| format!(", but {}", complaint(stray))).unwrap_or_default();
        form_doubt(
            self.line,
            format!("{} {what}{why}; mend or remove it", excerpt(self.text().trim())),
        )
    }
}

#[derive(Default)]
pub(super) struct Leftovers<'a> {
    all: Vec<Leftover<'a>>,
    lines_with_boards: usize,
    /// The lines and the values of the numbers after the last board.
    totals: Vec<(usize, usize)>,
}

impl<'a> Leftovers<'a> {
    pub(super) fn add_prose(&mut self, line: usize, words: &'a str, stray: &'a str) {
        let gap = Some(self.lines_with_boards);
        self.all.push(Leftover { line, words, comment: "", stray: Some(stray), gap });
    }

    pub(super) fn add_comment(&mut self, line: usize, comment: &'a str) {
        let gap = Some(self.lines_with_boards);
        self.all.push(Leftover { line, words: "", comment, stray: None, gap });
    }

    pub(super) fn add_beside_board(&mut self, line: usize, words: &'a str, comment: &'a str) {
        self.lines_with_boards += 1;
        if !words.trim().is_empty() || !comment.is_empty() {
            self.all.push(Leftover { line, words, comment, stray: None, gap: None });
        }
    }

    pub(super) fn add_total(&mut self, line: usize, value: usize) {
        self.totals.push((line, value));
    }

    pub(super) fn skipped_lines(&self) -> usize {
        self.all.iter().filter(|it| it.gap.is_some()).count()
    }

    /// The error for a file without any board. It names the line that looks most like one.
    pub(super) fn why_no_board(&self) -> Error {
        let is_telling =
            |&c: &char| c.is_ascii_digit() || sign(c).is_some() || "[\u{FFFD}".contains(c);
        let likeness = |it: &&Leftover| it.words.chars().filter(is_telling).count();
        match self.all.iter().rev().max_by_key(likeness).filter(|it| likeness(it) > 0) {
            Some(it) => error_at(it.line, complaint(it.stray.unwrap_or(it.words))),
            None => Error::Invalid(
                "no board found; write rows of . Q and *, or the column of each row's queen".into(),
            ),
        }
    }

    /// Fails if what is left over could be another board like these, or could change their meaning.
    pub(super) fn judge(
        &self,
        boards: &[Board],
        are_squares: bool,
        are_partial: bool,
    ) -> Result<()> {
        let sizes = || boards.iter().map(|board| board.size().max(SMALLEST_JUDGED));
        let [n, largest] = [sizes().min(), sizes().max()].map(|it| it.unwrap_or(SMALLEST_JUDGED));
        let long_total = self.totals.iter().find(|(_, total)| total.to_string().len() >= n);
        if let Some(&(line, _)) = self.totals.get(2).or(long_total) {
            return Err(form_doubt(line, "this may be a total, or part of a board; remove it"));
        }
        for it in &self.all {
            if are_partial && !it.words.trim().is_empty() && !is_harmless(it.words) {
                let words = excerpt(it.words.trim());
                let cause = "could change what the squares mean; remove it, or begin it with #";
                return Err(error_at(it.line, format!("{words} {cause}")));
            }
            let text = it.text();
            let has_list = small_numbers(&text, largest) >= n - 1;
            if has_list || digit_runs(&text).any(|run| run.len() >= n) || has_grid(&text, n) {
                return Err(it.refusal("could be a board"));
            }
            if are_squares && names_square(&text, largest + 1) {
                return Err(it.refusal("names a square"));
            }
        }
        for between_boards in self.all.chunk_by(|a, b| a.gap.is_some() && a.gap == b.gap) {
            let lines = Vec::from_iter(between_boards.iter().filter(|it| !is_harmless(it.words)));
            let numbers = |it: &&Leftover| small_numbers(&it.text(), largest);
            let mut lists = lines.split(|it| numbers(it) == 0).filter(|run| run.len() > 1);
            let mut grids = lines.chunk_by(|a, b| could_be_rows(&a.text(), &b.text(), n));
            if let Some(run) = lists.find(|run| run.iter().map(numbers).sum::<usize>() >= n) {
                return Err(run[0].refusal("and the lines below it could be a board"));
            }
            if let Some(run) = grids.find(|run| run.len() >= n - 1) {
                return Err(run[0].refusal("and the lines below it could be a grid"));
            }
        }
        // Labels and comments beside boards are always alike, so only the signs of a grid count there.
        let mut grids = self.all.split(|it| it.gap.is_some() || grid_signs(&it.text()) < n);
        match grids.find(|run| run.len() >= n - 1 && run.iter().all(|it| it.text().contains('Q'))) {
            Some(run) => Err(run[0].refusal("and the lines below it could be a grid")),
            None => Ok(()),
        }
    }
}

/// `solve` prints these for a board without a solution, and Markdown fences its code.
fn is_harmless(text: &str) -> bool {
    ["none", "null"].contains(&text.trim())
        || text.trim().strip_prefix("```").is_some_and(|it| it.chars().all(char::is_alphabetic))
}

/// The runs of digits in a text, but for those of a short time such as 0.004.
fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    let decimals = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let is_time = |it: &str| it.strip_prefix("0.0").is_some_and(is_digits);
    decimals
        .filter(move |it| !is_time(it))
        .flat_map(|it| it.split('.'))
        .filter(|run| !run.is_empty())
}

/// How many numbers from 0 to `n` a text holds, whatever stands between them.
fn small_numbers(text: &str, n: usize) -> usize {
    digit_runs(text).filter(|run| run.parse().is_ok_and(|value: usize| value <= n)).count()
}

fn grid_signs(text: &str) -> usize {
    text.chars().filter(|&c| sign(c).is_some()).count()
}

/// Whether two texts could be rows of one grid: both have plenty of the signs that we know, or they
/// are alike in length and made of the same few signs.
fn could_be_rows(a: &str, b: &str, n: usize) -> bool {
    let signs = |text: &str| {
        let mut signs = sorted(text);
        signs.dedup();
        signs.retain(|c| !c.is_whitespace() && !c.is_ascii_digit());
        signs
    };
    let [len_a, len_b] = [a, b].map(|text| text.trim().chars().count());
    let (shorter, longer) = (len_a.min(len_b), len_a.max(len_b));
    let is_alike = || {
        let (of_a, of_b) = (signs(a), signs(b));
        let common = of_a.iter().filter(|sign| of_b.binary_search(sign).is_ok()).count();
        let all = of_a.len() + of_b.len() - common;
        // In a row, the sign of a free square comes again and again.
        let repeats = |text: &str| of_a.iter().take(32).any(|&c| text.matches(c).count() >= n - 2);
        2 * common >= all
            && (all - common <= 1 || 4 * common >= 3 * all)
            && repeats(a)
            && repeats(b)
    };
    [a, b].iter().all(|text| grid_signs(text) >= n)
        || shorter >= n - 1 && 3 * shorter >= 2 * longer && is_alike()
}

fn sorted(text: &str) -> Vec<char> {
    let mut signs: Vec<char> = text.chars().collect();
    signs.sort_unstable();
    signs
}

/// Whether one line could hold a whole grid: as like groups of signs, or as a few signs or words
/// of which one comes once for each free square.
fn has_grid(text: &str, n: usize) -> bool {
    let queens = text.chars().filter(|&c| sign(c) == Some(Sign::Queen)).count();
    let groups: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || ",;/|\"'[](){}<>&".contains(c))
        .filter(|it| !it.is_empty())
        .collect();
    let mut kinds: Vec<Vec<char>> = groups.iter().map(|group| sorted(group)).collect();
    kinds.sort_unstable();
    let has_repeats = |signs: &[char]| {
        signs.chunk_by(|a, b| a == b).any(|same| same.len() >= n - 1)
            && signs[0] != signs[signs.len() - 1]
    };
    let are_rows =
        kinds.chunk_by(|a, b| a == b).any(|same| same.len() >= n - 1 && has_repeats(&same[0]));
    let free_squares = (n - 1).saturating_mul(n - 1);
    let are_cells = kinds.len() / n >= n
        && kinds.chunk_by(|a, b| a == b).any(|same| same.len() >= free_squares)
        && kinds[0] != kinds[kinds.len() - 1];
    are_rows || are_cells || queens >= n - 1 && grid_signs(text) >= free_squares
}

/// Whether a text has a chess name, a `row:column` or a `row,column` that lies on a board of size `n`.
fn names_square(text: &str, n: usize) -> bool {
    let text = text.replace(", ", ",").replace(',', ":");
    let fields = text.split(|c: char| !c.is_ascii_alphanumeric() && c != ':');
    let is_on_board = |name: &Name| {
        let (Name::Chess { file: a, rank: b } | Name::Pair([a, b])) = *name;
        a.max(b) as usize <= n
    };
    let mut candidates = fields.flat_map(|field| field.split(':').chain([field.trim_matches(':')]));
    candidates.any(|field| names(field).is_some_and(|names| names.iter().any(is_on_board)))
}
