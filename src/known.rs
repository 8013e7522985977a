//! Published values, from the On-Line Encyclopedia of Integer Sequences unless noted. Results are
//! compared with them; they are never returned as a result.
//! [`Problem::published`](crate::Problem::published) looks up the value for any problem.

/// A value that others have published.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Published {
    /// The value.
    pub value: u128,
    /// Who published it.
    pub source: &'static str,
}

/// The number of solutions of the empty board, known to N = 29.
///
/// ```
/// assert_eq!(queens::known::solutions(8).unwrap().value, 92);
/// ```
pub fn solutions(n: usize) -> Option<Published> {
    let (value, source) = match n {
        28 => (2564269152506723832, "ColorSplit and pnqueens, 2026"),
        29 => (28898919943828158328, "pnqueens alone, 2026, unconfirmed"),
        _ => return SOLUTIONS.at(n),
    };
    Some(Published { value, source })
}

/// Published terms of a sequence.
pub(crate) struct Sequence {
    source: &'static str,
    /// The size that the first of the `values` is for.
    first: usize,
    values: &'static [u64],
    /// Terms that come after a gap, each with its size.
    later: &'static [(usize, u64)],
}

impl Sequence {
    pub(crate) fn at(&self, n: usize) -> Option<Published> {
        let mut terms = (self.first..).zip(self.values.iter().copied()).chain(self.later.to_vec());
        let (_, value) = terms.find(|&(size, _)| size == n)?;
        Some(Published { value: value.into(), source: self.source })
    }
}

/// All solutions.
#[rustfmt::skip]
const SOLUTIONS: Sequence = Sequence { source: "OEIS A000170", first: 0, values: &[
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440,
    227514171973736, 2207893435808352, 22317699616364044, 234907967154122528,
], later: &[] };

/// Their classes under rotation and reflection.
#[rustfmt::skip]
pub(crate) const CLASSES: Sequence = Sequence { source: "OEIS A002562", first: 1, values: &[
    1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591,
    621012754, 4878666808, 39333324973, 336376244042, 3029242658210, 28439272956934,
    275986683743434, 2789712466510289, 29363495934315694,
], later: &[] };

/// The solutions on the torus.
#[rustfmt::skip]
pub(crate) const TORUS: Sequence = Sequence { source: "OEIS A051906", first: 1, values: &[
    1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140692, 0, 820496, 0, 0, 0, 128850048, 0,
    1957725000, 0, 0, 0, 605917055356, 0, 13404947681712, 0, 0, 0,
], later: &[] };

/// The nodes of the row-by-row search tree.
#[rustfmt::skip]
pub(crate) const NODES: Sequence = Sequence { source: "OEIS A319283", first: 0, values: &[
    1, 2, 3, 6, 17, 54, 153, 552, 2057, 8394, 35539, 166926, 856189, 4674890, 27358553, 171129072,
    1141190303, 8017021932, 59365844491, 461939618824,
], later: &[] };

/// The solutions with no queen on either main diagonal.
#[rustfmt::skip]
pub(crate) const OFF_DIAGONALS: Sequence = Sequence { source: "OEIS A225740", first: 1, values: &[
    0, 0, 0, 2, 0, 4, 0, 12, 8, 12, 64, 760, 2080, 11524, 77672, 454376, 2972720, 19274208,
    160500016, 1150812148, 9797154696, 79646705916, 771589104392,
], later: &[] };

/// The solutions that a half turn keeps.
#[rustfmt::skip]
pub(crate) const HALF_TURN: Sequence = Sequence { source: "OEIS A032522", first: 1, values: &[
    1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
    375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088,
    14589438024, 43266334696, 181254386312,
], later: &[] };

/// The solutions that a quarter turn keeps.
#[rustfmt::skip]
pub(crate) const QUARTER_TURN: Sequence = Sequence { source: "OEIS A033148", first: 0, values: &[
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0,
    32896, 43776, 0, 0, 406784, 667904, 0, 0, 5845504, 8650752, 0, 0, 77184000, 101492736, 0, 0,
    1261588480, 1795233792, 0, 0, 21517426688, 35028172800, 0, 0, 406875119616, 652044443648, 0, 0,
    8613581094912, 12530550128640, 0, 0, 194409626533888, 291826098503680, 0, 0,
], later: &[(69, 186616671467470848)] };
