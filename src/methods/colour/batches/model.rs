//! The time that a join takes. It chooses keys and tallies, sizes batches, and feeds the ETA.
//!
//! Times are in cycles of a Zen 1 with AVX2; what concerns AVX-512 and the second cache was fitted
//! on an Ice Lake. Only the ratios matter, but for the limit on a batch's length.

use super::odds::{Odds, choose};
use crate::methods::colour::join::{MOST_VECTORS, Style};
use crate::methods::colour::tables::code::{
    FEW_TAILS, MANY_TAILS, MOST_ENTRIES, MOST_KEY_BITS, Shape,
};
use crate::simd::Isa;

/// A member's pass, besides its vectors.
const PER_MEMBER: f64 = 3.0;
/// Getting to a run, and finding its end.
const PER_RUN: f64 = 140.0;
const PER_FIT: f64 = 18.0;
const PER_SURVIVOR: f64 = 2.5;
/// For each key, and each column set of the partners.
const PER_LANE: f64 = 5.0;

/// The bytes of cells that stay in the second cache, and the time to fetch one of the others.
const CACHED: f64 = 700e3;
const PER_MISSED_BYTE: f64 = 0.07;

/// In vector operations.
const PER_ENTRY: f64 = 5.0;
const PER_PLANE: f64 = 22.0;

/// Finding a placement, and making a member of it.
pub(super) const PER_PARTNER: f64 = 14.0;
pub(super) const PER_TABLED: f64 = 36.0;
/// Clearing two cells, and multiplying them.
pub(super) const PER_CELL: f64 = 1.8;

/// How much of a colour is joined at once.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) tasks: f64,
    /// The column sets of the members, and of the partners.
    pub(super) rows: f64,
    pub(super) lanes: f64,
}

/// One way to join a colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tactic {
    pub(super) shape: Shape,
    pub(super) style: Style,
    pub(super) per_set: [f64; 2],
    fit: f64,
    /// In one lane, and for one key.
    survivors: f64,
    entries: f64,
    planes: f64,
    /// The bytes of a vector, and whether one instruction counts their ones.
    vectors: (usize, bool),
}

impl Tactic {
    /// The fastest for joins of this size.
    pub(super) fn best(odds: &Odds, isa: Isa, size: Size) -> Tactic {
        let cycles = Tactic::all(odds, isa).map(|tactic| (tactic.cycles(size), tactic));
        cycles.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the longest key leaves short tails").1
    }

    /// Every tactic that may be worth taking.
    pub(super) fn all(odds: &Odds, isa: Isa) -> impl Iterator<Item = Tactic> {
        let key_bits = 0..=MOST_KEY_BITS.min(odds.diagonals.len() as u32);
        let shapes = key_bits
            .flat_map(|key_bits| [FEW_TAILS, MANY_TAILS].map(|tails| Shape { key_bits, tails }));
        shapes
            .filter_map(move |shape| Tactic::by_bytes(odds, shape, isa))
            .flat_map(Tactic::in_each_style)
    }

    /// Nothing if a tail would have too many entries.
    fn by_bytes(odds: &Odds, shape: Shape, isa: Isa) -> Option<Tactic> {
        let (lens, used) =
            (shape.tail_lens(&odds.diagonals), odds.outside(shape.key_bits) / shape.tails as f64);
        let subsets = |len: u32, share: &dyn Fn(f64) -> f64| {
            (0..=odds.queens.min(len))
                .map(|size| choose(len, size) * share(size.into()))
                .sum::<f64>()
        };
        if lens.iter().any(|&len| subsets(len, &|_| 1.0).round() > MOST_ENTRIES as f64) {
            return None;
        }
        // A key's members reach to subsets a good deal larger than their average one.
        let entries = lens
            .iter()
            .map(|&len| subsets(len, &|size| ((used + 3.0 - size) / 2.0).clamp(0.0, 1.0)))
            .sum();
        Some(Tactic {
            shape,
            style: Style::Bytes,
            per_set: odds.per_set,
            fit: odds.fit,
            survivors: odds.survivors(shape.key_bits),
            entries,
            planes: f64::from(lens.iter().sum::<u32>().next_multiple_of(16)),
            vectors: isa.vectors(),
        })
    }

    fn in_each_style(self) -> [Tactic; 3] {
        // Enough column sets to fill two passes, and no more, so that their cells stay in the cache.
        let groups =
            ((2 * MOST_VECTORS * 8) as f64 / self.survivors).ceil().clamp(1.0, 64.0) as usize;
        let fits_in_a_pass = self.fit * self.per_set[1] / self.survivors
            * (MOST_VECTORS * 8 * self.vectors.0) as f64;
        let singly = Style::Singly { groups, is_rare: fits_in_a_pass < 1.0 };
        [Style::Bytes, Style::Pairs, singly].map(|style| Tactic { style, ..self })
    }

    pub(super) fn fits_per_cell(&self) -> f64 {
        self.per_set[0] * self.per_set[1] * self.fit
    }

    /// The time of the join, once its placements are found.
    pub(super) fn cycles(&self, size: Size) -> f64 {
        let bytes = self.vectors.0 as f64;
        let (width, last) = match self.style {
            Style::Bytes => (bytes, Style::Bytes),
            Style::Pairs if size.lanes % (2.0 * bytes) <= bytes => (2.0 * bytes, Style::Bytes),
            Style::Pairs => (2.0 * bytes, Style::Pairs),
            Style::Singly { groups, .. } => (groups as f64 * bytes, self.style),
        };
        let (whole, rest) = ((size.lanes / width).floor(), size.lanes % width);
        let of_rest =
            if rest > 0.0 { self.of_lanes(last, Size { lanes: rest, ..size }) } else { 0.0 };
        whole * self.of_lanes(self.style, Size { lanes: width, ..size }) + of_rest
    }

    /// The same for lanes that are narrowed together.
    fn of_lanes(&self, style: Style, Size { tasks, rows, lanes }: Size) -> f64 {
        let (bytes, counts_ones) = self.vectors;
        // An operation on a vector of 16, 32 or 64 bytes.
        let operation = [0.5, 0.65, 0.5][bytes.ilog2() as usize - 4];
        let (members, keys) = (tasks * rows * self.per_set[0], f64::from(1 << self.shape.key_bits));
        // The survivors in the fullest lane of a vector, and in its fullest pair of lanes.
        let fullest = 1.3 * self.survivors + 2.2 * self.survivors.sqrt();
        let fullest_pair = 2.1 * self.survivors + 3.4 * self.survivors.sqrt();
        let packed = lanes * self.survivors / (8 * bytes) as f64 + 0.5;
        let fits = members * lanes * self.per_set[1] * self.fit;
        // The vectors of a key; the operations on each, besides its loads; and those for each pass.
        let (vectors, tally, per_pass, of_fits) = match style {
            Style::Bytes => (fullest / 8.0 + 0.45, if counts_ones { 1.0 } else { 6.0 }, 4.0, 0.0),
            Style::Pairs if counts_ones => (fullest_pair / 8.0 + 0.5, 4.0, 7.0, 0.0),
            Style::Pairs => (fullest / 4.0 + 0.5, 6.0, 7.0, 0.0),
            Style::Singly { is_rare: false, .. } => (packed, 9.0, 1.0, fits * PER_FIT),
            Style::Singly { is_rare: true, .. } => (packed, 1.0, 2.0, fits * 2.0 * PER_FIT),
        };
        let (vectors, tails) = (vectors.max(1.0), self.shape.tails as f64);
        let passes = (vectors / MOST_VECTORS as f64 + 0.3).max(1.0);
        // Many entries no longer fit the first cache.
        let load = 1.1 + self.entries * bytes.min(32) as f64 / 40e3;
        let row = match style {
            Style::Bytes => bytes as f64,
            Style::Pairs => 2.0 * bytes as f64,
            Style::Singly { .. } => 0.0,
        };
        let missed = (row - CACHED / (tasks * rows)).max(0.0);
        let of_member = operation * (vectors * (tails * load + tally) + passes * per_pass)
            + passes * (PER_MEMBER + tails / 4.0 + missed * PER_MISSED_BYTE);
        let of_key = operation * vectors * (self.entries * PER_ENTRY + self.planes * PER_PLANE)
            + lanes * (self.survivors * PER_SURVIVOR + PER_LANE)
            + passes * tasks * PER_RUN;
        members * of_member + keys.min(members) * of_key + of_fits
    }
}
