//! What to expect of random placements. The constants are fitted to samples from N = 16 to 28.

use crate::methods::colour::lines::{Colour, LineSet, Lines, lines_of};
use crate::methods::colour::open::Open;
use crate::methods::colour::tables::code::Diagonal;

/// The number of ways to choose `k` of `n`.
pub(super) fn choose(n: u32, k: u32) -> f64 {
    (0..k).map(|i| f64::from(n.saturating_sub(i)) / f64::from(i + 1)).product()
}

/// One colour of a layer.
pub(super) struct Odds {
    /// A member's.
    pub(super) queens: u32,
    /// The members, and the partners, on one column set.
    pub(super) per_set: [f64; 2],
    /// The share of the pairs that fit.
    pub(super) fit: f64,
    /// The most central first.
    pub(super) diagonals: Vec<Diagonal>,
    /// For each of those, the share of the members that use it, and of the partners.
    used: Vec<[f64; 2]>,
    /// How often a member and a partner meet, against the average over all rows.
    closeness: f64,
}

impl Odds {
    /// For tasks like those with the black rows in `sample`, or for average ones if it is empty.
    pub(super) fn new(open: &Open, layer: u32, colour: Colour, sample: &[LineSet]) -> Odds {
        let lines = open.lines;
        let (queens, n) = (open.queens(layer, colour), f64::from(lines.n.max(4)));
        let diagonals = Diagonal::all(lines, colour);
        let appeal: Vec<f64> = diagonals.iter().map(|it| it.length(lines).powf(0.75)).collect();
        let all: f64 = appeal.iter().sum();
        let used = appeal
            .iter()
            .map(|appeal| queens.map(|k| (2.0 * f64::from(k) * appeal / all).min(0.95)));

        // Rows change a chance as if there were more pairs of queens, or fewer.
        let on_rows = |chance: f64, parities: [usize; 2]| {
            let rows = |black: LineSet| parities.map(|parity| open.rows(colour, black, parity));
            let chances = sample.iter().map(|&black| chance.powf(closeness(lines, rows(black))));
            if sample.is_empty() { chance } else { chances.sum::<f64>() / sample.len() as f64 }
        };
        // The permutations, times the chances that all squares are open and that no two queens meet.
        let per_set = [0, 1].map(|parity| {
            let k = queens[parity];
            let apart = (1.0 - (2.72 + 0.05 * f64::from(k)) / n).powf(choose(k, 2));
            let density = open.density(colour, parity);
            (1..=k).map(|ways| f64::from(ways) * density).product::<f64>()
                * on_rows(apart, [parity; 2])
        });
        // Queens fit as if three in four diagonals were all equally likely.
        let free =
            |i: u32| (1.0 - f64::from(queens[0]) / (0.75 * n - f64::from(i)).max(1.0)).max(0.05);
        let fit = on_rows((0..queens[1]).map(free).product::<f64>().powi(2), [0, 1]);
        let closeness = on_rows(0.5, [0, 1]).ln() / 0.5f64.ln();
        Odds { queens: queens[0], per_set, fit, used: used.collect(), diagonals, closeness }
    }

    /// The partners of one column set that survive the average member's key.
    pub(super) fn survivors(&self, key_bits: u32) -> f64 {
        let spared = self.used[..key_bits as usize]
            .iter()
            .map(|[members, partners]| 1.0 - members * partners);
        self.per_set[1] * spared.product::<f64>().powf(1.15 * self.closeness.sqrt())
    }

    /// How many of the diagonals outside the key a member uses.
    pub(super) fn outside(&self, key_bits: u32) -> f64 {
        self.used[key_bits as usize..].iter().map(|used| used[0]).sum()
    }
}

/// How often queens on these rows share a diagonal, against the average over all pairs of rows. The
/// nearer two rows are, the more of their diagonals they have in common.
fn closeness(lines: Lines, [a, b]: [LineSet; 2]) -> f64 {
    let pairs = lines_of(a)
        .flat_map(|a| lines_of(b).map(move |b| a.abs_diff(b)))
        .filter(|&apart| apart > 0);
    let (pairs, common) =
        pairs.fold((0, 0), |(pairs, common), apart| (pairs + 1, common + lines.n - apart));
    let usual = (2 * lines.n - if a == b { 2 } else { 0 }.min(2 * lines.n)) * pairs;
    if usual == 0 { 1.0 } else { f64::from(3 * common) / f64::from(usual) }
}
