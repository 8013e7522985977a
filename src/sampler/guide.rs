//! The guide: a rough model of where the queens of a solution stand.
//!
//! It takes the chance of a queen on an open square to be a product of four factors, one for its row
//! and one for each of its three lines. The factors are scaled in turn until every row and column
//! expects one queen, and a diagonal's factor is its chance to stay empty. This is the finite form
//! of the limit shape in Simkin, *The number of n-queens configurations* (2021).
//!
//! A poor guide cannot bias the mean of very many swarms. But it can make some solutions so rare that
//! a run never meets them.

use std::cmp::Reverse;

use super::lines::{LineNumbering, SubsetSums, ones};
use super::{OpenRow, bits_of};
use crate::engine::{Stop, Stoppable};

const SCALING_ROUNDS: usize = 40;

/// On a crowded board the model can be far off. These limits keep it from all but ruling out a
/// square, since the solutions through it would then be met too rarely to show in the error.
const FACTOR_RANGE: f64 = 1e6;
const LEAST_CHANCE_UNTAKEN: f64 = 1e-3;
const LEAST_SHARE_OF_MEAN_CHANCE: f64 = 0.05;

/// The swarm is resampled whenever this share of the remaining rows has been filled.
const RESAMPLE_AFTER_ONE_IN: usize = 8;

/// A row, with what guides its filling.
pub(super) struct GuidedRow {
    pub(super) number: usize,
    /// A bit for each square that the board itself leaves open.
    pub(super) open: Vec<u64>,
    /// By column, how much a free square is favoured. It is 0 only for a square that is not open.
    pub(super) favour: Vec<f32>,
    pub(super) favour_sums: SubsetSums,
    /// By line, the logarithm of the factor by which a queen on it changes the number of ways to
    /// fill the rows after this one. Only the rows at which the swarm is resampled have it.
    pub(super) outlook: Option<SubsetSums>,
}

impl GuidedRow {
    /// One word of the squares that are open, and on none of the taken lines.
    #[inline]
    pub(super) fn free(&self, lines: LineNumbering, taken: &[u64], word: usize) -> u64 {
        self.open[word] & lines.unattacked(taken, self.number, word)
    }

    pub(super) fn free_columns(
        &self,
        lines: LineNumbering,
        taken: &[u64],
    ) -> impl Iterator<Item = usize> {
        let in_word =
            move |word| ones(self.free(lines, taken, word)).map(move |bit| 64 * word + bit);
        (0..lines.row_words).flat_map(in_word)
    }
}

pub(super) struct Guide {
    pub(super) lines: LineNumbering,
    /// The rows without a given queen, in the order in which they are filled.
    pub(super) rows: Vec<GuidedRow>,
}

impl Guide {
    pub(super) fn new(
        lines: LineNumbering,
        mut rows: Vec<OpenRow>,
        stop: &Stop,
    ) -> Stoppable<Guide> {
        // The middle rows lie on the longest diagonals, so they are the hardest to fill late. Only
        // a row with far fewer open squares than others is more urgent.
        let most_open = rows.iter().map(|(_, open)| open.len()).max().unwrap_or(0);
        rows.sort_unstable_by_key(|(row, open)| {
            let scarcity = (most_open / open.len().max(1)).checked_ilog2();
            (Reverse(scarcity), (2 * row + 1).abs_diff(lines.n), *row)
        });
        let factors = line_factors(lines, &rows, stop)?;
        // By line, the model's chance that none of the rows so far has put a queen on it.
        let mut untaken = vec![1.0; lines.len()];
        let mut guided = Vec::new();
        let mut next_resampling = 1;
        for (index, open_row @ (row, open)) in rows.iter().enumerate() {
            stop.check()?;
            let mut favour = vec![0.0; 64 * lines.row_words];
            for (&column, chance) in open.iter().zip(chances(lines, open_row, &factors)) {
                // A square that is often attacked by now must be picked the more often when free.
                let mut chance_if_free = chance.max(LEAST_SHARE_OF_MEAN_CHANCE / open.len() as f64);
                for line in lines.through(*row, column) {
                    chance_if_free /= untaken[line];
                    untaken[line] = f64::max(untaken[line] - chance, LEAST_CHANCE_UNTAKEN);
                }
                favour[column] = chance_if_free as f32;
            }
            let outlook = (index == next_resampling).then(|| {
                next_resampling += ((rows.len() - index) / RESAMPLE_AFTER_ONE_IN).max(1);
                let of_line = |(factor, untaken): (&f64, &f64)| (factor / untaken).ln() as f32;
                SubsetSums::new(&Vec::from_iter(factors.iter().zip(&untaken).map(of_line)))
            });
            let favour_sums = SubsetSums::new(&favour);
            let open = bits_of(lines, open);
            guided.push(GuidedRow { number: *row, open, favour, favour_sums, outlook });
        }
        Ok(Guide { lines, rows: guided })
    }
}

/// The chance of a queen on each open square of a row. They add up to 1.
fn chances(lines: LineNumbering, (row, open): &OpenRow, factors: &[f64]) -> Vec<f64> {
    let product =
        |&column: &usize| lines.through(*row, column).map(|line| factors[line]).iter().product();
    let mut chances: Vec<f64> = open.iter().map(product).collect();
    let scale = 1.0 / chances.iter().sum::<f64>();
    for chance in chances.iter_mut() {
        *chance *= scale;
    }
    chances
}

fn line_factors(lines: LineNumbering, rows: &[OpenRow], stop: &Stop) -> Stoppable<Vec<f64>> {
    let mut factors = vec![1.0; lines.len()];
    for kind in (0..3).cycle().take(3 * SCALING_ROUNDS) {
        stop.check()?;
        let mut queens = vec![0.0; lines.len()];
        for open_row @ (row, open) in rows {
            for (&column, chance) in open.iter().zip(chances(lines, open_row, &factors)) {
                queens[lines.through(*row, column)[kind]] += chance;
            }
        }
        // A column must hold a queen, but a diagonal may also stay empty.
        let may_stay_empty = if kind == 0 { 0.0 } else { 1.0 };
        for (factor, queens) in factors.iter_mut().zip(queens).filter(|(_, queens)| *queens > 0.0) {
            *factor =
                (1.0 / (queens / *factor + may_stay_empty)).clamp(1.0 / FACTOR_RANGE, FACTOR_RANGE);
        }
    }
    Ok(factors)
}
