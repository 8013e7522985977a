//! Published values, from the On-Line Encyclopedia of Integer Sequences unless noted. Results are
//! compared with them; they are never returned as a result.

use crate::Turn;

/// A value that others have published.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Published {
    /// The value.
    pub value: u128,
    /// Who published it.
    pub source: &'static str,
}

/// The number of solutions, known to N = 29.
///
/// ```
/// assert_eq!(queens::known::solutions(8).unwrap().value, 92);
/// ```
pub fn solutions(n: usize) -> Option<Published> {
    let (value, source) = match n {
        28 => (2564269152506723832, "ColorSplit and pnqueens, 2026"),
        29 => (28898919943828158328, "pnqueens alone, 2026, unconfirmed"),
        _ => return look_up(&SOLUTIONS, n, "OEIS A000170"),
    };
    Some(Published { value, source })
}

/// The number of classes under rotation and reflection, known from N = 1 to 27.
///
/// ```
/// assert_eq!(queens::known::classes(8).unwrap().value, 12);
/// ```
pub fn classes(n: usize) -> Option<Published> {
    look_up(&CLASSES, n.checked_sub(1)?, "OEIS A002562")
}

/// The number of solutions on the torus, known from N = 1 to 34.
///
/// ```
/// assert_eq!(queens::known::torus_solutions(7).unwrap().value, 28);
/// ```
pub fn torus_solutions(n: usize) -> Option<Published> {
    look_up(&TORUS_SOLUTIONS, n.checked_sub(1)?, "OEIS A051906")
}

/// The size of the row-by-row search tree, known to N = 19.
///
/// ```
/// assert_eq!(queens::known::nodes(4).unwrap().value, 17);
/// ```
pub fn nodes(n: usize) -> Option<Published> {
    look_up(&NODES, n, "OEIS A319283")
}

/// The number of solutions that a turn keeps, known to N = 32 for a half and 55 for a quarter.
pub(crate) fn symmetric_solutions(n: usize, turn: Turn) -> Option<Published> {
    match turn {
        Turn::Half => look_up(&HALF_TURN, n.checked_sub(1)?, "OEIS A032522"),
        Turn::Quarter => look_up(&QUARTER_TURN, n, "OEIS A033148"),
    }
}

fn look_up(values: &[u64], index: usize, source: &'static str) -> Option<Published> {
    values.get(index).map(|&value| Published { value: value.into(), source })
}

#[rustfmt::skip]
const SOLUTIONS: [u64; 28] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440,
    227514171973736, 2207893435808352, 22317699616364044, 234907967154122528,
];

#[rustfmt::skip]
const CLASSES: [u64; 27] = [
    1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591,
    621012754, 4878666808, 39333324973, 336376244042, 3029242658210, 28439272956934,
    275986683743434, 2789712466510289, 29363495934315694,
];

#[rustfmt::skip]
const TORUS_SOLUTIONS: [u64; 34] = [
    1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140692, 0, 820496, 0, 0, 0, 128850048, 0,
    1957725000, 0, 0, 0, 605917055356, 0, 13404947681712, 0, 0, 0,
];

#[rustfmt::skip]
const NODES: [u64; 20] = [
    1, 2, 3, 6, 17, 54, 153, 552, 2057, 8394, 35539, 166926, 856189, 4674890, 27358553, 171129072,
    1141190303, 8017021932, 59365844491, 461939618824,
];

#[rustfmt::skip]
const HALF_TURN: [u64; 32] = [
    1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
    375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088,
    14589438024, 43266334696, 181254386312,
];

#[rustfmt::skip]
const QUARTER_TURN: [u64; 56] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0,
    32896, 43776, 0, 0, 406784, 667904, 0, 0, 5845504, 8650752, 0, 0, 77184000, 101492736, 0, 0,
    1261588480, 1795233792, 0, 0, 21517426688, 35028172800, 0, 0, 406875119616, 652044443648, 0, 0,
];
