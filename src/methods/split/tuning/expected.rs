//! What to expect of the placements of one colour in one layer.

use crate::methods::split::lines::{Colour, LineSet, Lines, choose, lines_of};
use crate::methods::split::open::Open;
use crate::methods::split::tables::shape::Diagonal;

pub(crate) struct Expected {
    /// The queens of a member, and of a partner.
    pub(crate) queens: [u32; 2],
    /// The members on one column set, and the partners.
    pub(crate) per_set: [f64; 2],
    /// The share of their pairs that fit.
    pub(crate) fit: f64,
    pub(crate) diagonals: Vec<Diagonal>,
}

impl Expected {
    /// For tasks like those whose black rows are in `sample`, or for average ones if it is empty.
    pub(crate) fn new(open: &Open, layer: u32, colour: Colour, sample: &[LineSet]) -> Expected {
        let queens = open.queens(layer, colour);
        let n = f64::from(open.lines.n.max(4));
        // Rows that lie close together lower a chance as more pairs of queens would.
        let on_sampled_rows = |chance: f64, parities: [usize; 2]| {
            let rows = |black: LineSet| parities.map(|parity| open.rows(colour, black, parity));
            let chances =
                sample.iter().map(|&black| chance.powf(closeness(open.lines, rows(black))));
            if sample.is_empty() { chance } else { chances.sum::<f64>() / sample.len() as f64 }
        };
        // A placement is a permutation whose squares are all open, and whose queens do not meet.
        let per_set = [0, 1].map(|parity| {
            let k = queens[parity];
            let density = open.density(colour, parity);
            let apart = (1.0 - (2.72 + 0.05 * f64::from(k)) / n).powf(choose(k, 2));
            (1..=k).map(|ways| f64::from(ways) * density).product::<f64>()
                * on_sampled_rows(apart, [parity; 2])
        });
        // Queens fit as if they chose at random among three quarters of the diagonals of each direction.
        let is_free = |queen: u32| {
            (1.0 - f64::from(queens[0]) / (0.75 * n - f64::from(queen)).max(1.0)).max(0.05)
        };
        let fit = on_sampled_rows((0..queens[1]).map(is_free).product::<f64>().powi(2), [0, 1]);
        Expected { queens, per_set, fit, diagonals: Diagonal::all(open, colour) }
    }

    /// The partners of one column set that survive the key of an average member.
    pub(crate) fn survivors(&self, key_bits: u32) -> f64 {
        let both_use_one = 11.0 * f64::from(self.queens[0] * self.queens[1])
            / (self.diagonals.len().max(1) as f64).powi(2);
        self.per_set[1] * (1.0 - both_use_one).max(0.25).powi(key_bits as i32)
    }
}

/// How often queens on these rows share a diagonal, against the average over all pairs of rows. The
/// nearer two rows are, the more of their diagonals they have in common.
fn closeness(lines: Lines, [a, b]: [LineSet; 2]) -> f64 {
    let distances = lines_of(a)
        .flat_map(|a| lines_of(b).map(move |b| a.abs_diff(b)))
        .filter(|&apart| apart > 0);
    let (pairs, common) =
        distances.fold((0, 0), |(pairs, common), apart| (pairs + 1, common + lines.n - apart));
    let usual = (2 * lines.n).saturating_sub(if a == b { 2 } else { 0 }) * pairs;
    if usual == 0 { 1.0 } else { f64::from(3 * common) / f64::from(usual) }
}
