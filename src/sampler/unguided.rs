//! Swarms that have no guide, and so cannot be misled by one.
//!
//! Each path branches on its **tightest** line: the row with the fewest free squares, or a column that
//! has only one. The swarm takes every free square of that line, for all its paths. If that gives more
//! paths than it has room for, it keeps a random share of them, and each path has the same chance to
//! be kept. So every solution is about equally likely to be met, whatever it looks like. These swarms
//! vary far more than guided ones on an open board, but they are good on a crowded one.

use super::lines::{LineNumbering, ones};
use super::outcome::{History, SwarmOutcome, Swarms};
use super::{OpenRow, bits_of};
use crate::board::Square;
use crate::engine::Stoppable;
use crate::random::Random;

const FIRST_SIZE: usize = 32;

/// The work of finding one word of a row's free squares.
const WORK_PER_WORD: f64 = 4.0;

pub(super) struct Unguided {
    lines: LineNumbering,
    /// The rows without a given queen, each with a bit for each square that the board leaves open.
    rows: Vec<(usize, Vec<u64>)>,
}

/// The paths that have the same number of queens.
#[derive(Default)]
struct Paths {
    /// The last queen of each, as a place in the history.
    last_queens: Vec<u32>,
    /// For each in turn: the lines that it has taken, and then a bit for each row that it has filled.
    bits: Vec<u64>,
}

/// Where the next queen of a path may stand: in one row, on so many squares.
#[derive(Clone, Copy)]
struct Branching {
    /// A place in [`Unguided::rows`].
    row: usize,
    /// The only column, if it is the column that is tight.
    column: Option<usize>,
    choices: usize,
}

impl Unguided {
    pub(super) fn new(lines: LineNumbering, rows: &[OpenRow]) -> Unguided {
        let rows = rows.iter().map(|(row, columns)| (*row, bits_of(lines, columns))).collect();
        Unguided { lines, rows }
    }

    fn words_per_path(&self) -> usize {
        self.lines.words() + self.lines.row_words
    }

    fn unfilled_rows(&self, path: &[u64]) -> impl Iterator<Item = usize> {
        let filled = &path[self.lines.words()..];
        (0..self.rows.len()).filter(|row| filled[row / 64] >> (row % 64) & 1 == 0)
    }

    /// One word of the free squares of a row.
    fn free(&self, path: &[u64], row: usize, word: usize) -> u64 {
        let (on_board, open) = &self.rows[row];
        open[word] & self.lines.unattacked(path, *on_board, word)
    }

    fn free_columns(&self, path: &[u64], row: usize) -> impl Iterator<Item = usize> {
        let in_word = move |word| ones(self.free(path, row, word)).map(move |bit| 64 * word + bit);
        (0..self.lines.row_words).flat_map(in_word)
    }

    /// `seen` is scratch space, with two words for each word of a row.
    fn branching(&self, path: &[u64], seen: &mut [[u64; 2]]) -> Branching {
        seen.fill([0; 2]);
        let mut tightest = Branching { row: 0, column: None, choices: usize::MAX };
        let mut rows_left = 0;
        for row in self.unfilled_rows(path) {
            let mut choices = 0;
            for (word, [once, twice]) in seen.iter_mut().enumerate() {
                let free = self.free(path, row, word);
                *twice |= *once & free;
                *once |= free;
                choices += free.count_ones() as usize;
            }
            if choices < tightest.choices {
                tightest = Branching { row, column: None, choices };
            }
            rows_left += 1;
        }
        let reachable_columns: u32 = seen.iter().map(|[once, _]| once.count_ones()).sum();
        if reachable_columns < rows_left {
            return Branching { choices: 0, ..tightest };
        }
        let tight_word = seen.iter().position(|[once, twice]| once != twice);
        let Some(word) = tight_word.filter(|_| tightest.choices > 1) else { return tightest };
        let [once, twice] = seen[word];
        let bit = (once & !twice).trailing_zeros() as usize;
        let row = self.unfilled_rows(path).find(|&row| self.free(path, row, word) >> bit & 1 == 1);
        Branching { row: row.expect("a row has it"), column: Some(64 * word + bit), choices: 1 }
    }
}

impl Swarms for Unguided {
    fn first_size(&self) -> usize {
        FIRST_SIZE
    }

    fn most_paths(&self) -> f64 {
        let open = |bits: &[u64]| bits.iter().map(|word| f64::from(word.count_ones())).sum::<f64>();
        self.rows.iter().map(|(_, bits)| open(bits)).fold(1.0, |all, it| (all * it).min(1e18))
    }

    fn bytes_per_path(&self) -> usize {
        let in_one_row = 8 * self.words_per_path() + size_of::<Branching>();
        // The paths of two rows are held at once, and a vector that grows may have twice the room it needs.
        2 * (2 * in_one_row + History::BYTES_PER_QUEEN * self.rows.len())
    }

    fn swarm(
        &self,
        size: usize,
        random: &mut Random,
        go_on: &dyn Fn() -> Stoppable<()>,
    ) -> Stoppable<SwarmOutcome> {
        let words = self.words_per_path();
        let mut paths = Paths { last_queens: vec![History::NO_QUEEN], bits: vec![0; words] };
        let mut history = History::default();
        let mut seen = vec![[0; 2]; self.lines.row_words];
        // All the paths have the same weight.
        let mut log_weight = 0.0;
        let mut work = 0.0;
        for rows_left in (1..=self.rows.len()).rev() {
            go_on()?;
            let branchings: Vec<Branching> =
                paths.bits.chunks_exact(words).map(|it| self.branching(it, &mut seen)).collect();
            let words_read = branchings.len() * (rows_left * self.lines.row_words + words);
            work += WORK_PER_WORD * words_read as f64;
            let children: usize = branchings.iter().map(|it| it.choices).sum();
            // One child is kept from each interval of this length.
            let stride = (children as f64 / size as f64).max(1.0);
            log_weight += stride.ln();
            let mut next_kept = stride * random.fraction();
            let mut first_child = 0;
            let mut kept = Paths::default();
            for (index, branching) in branchings.into_iter().enumerate() {
                let path = &paths.bits[index * words..][..words];
                while (next_kept as usize) < first_child + branching.choices {
                    let child = next_kept as usize - first_child;
                    let column = branching
                        .column
                        .or_else(|| self.free_columns(path, branching.row).nth(child));
                    let queen =
                        Square::new(self.rows[branching.row].0, column.expect("it is free"));
                    kept.last_queens.push(history.add(paths.last_queens[index], queen));
                    let start = kept.bits.len();
                    kept.bits.extend_from_slice(path);
                    let (taken, filled) = kept.bits[start..].split_at_mut(self.lines.words());
                    self.lines.take(taken, queen.row, queen.column);
                    filled[branching.row / 64] |= 1 << (branching.row % 64);
                    next_kept += stride;
                }
                first_child += branching.choices;
            }
            paths = kept;
        }
        let solutions = paths.last_queens.len();
        let drawn = paths.last_queens.get(random.index(solutions));
        Ok(SwarmOutcome {
            log_estimate: log_weight + (solutions as f64).ln(),
            drawn: drawn.map(|&last| history.path_to(last)).unwrap_or_default(),
            work,
        })
    }
}
