//! Chooses the key, the tails and the tally for one colour, by three plain rules. Each choice is
//! forgiving: a key that is one diagonal longer or shorter costs a few per cent.

use super::expected::Expected;
use crate::methods::split::join::{Tally, USUAL_VECTORS};
use crate::methods::split::tables::member::{FEW_TAILS, MANY_TAILS};
use crate::methods::split::tables::shape::{MOST_KEY_BITS, Shape};
use crate::simd::Isa;

/// A longer key leaves fewer survivors, but fewer members to share the making of its entries. The two
/// balance where members · √(partners of a column set) / keys is about this.
const BALANCE: f64 = 12_400.0;

/// Longer keys would cost every table more memory than they gain.
const LONGEST_USUAL_KEY: f64 = 14.0;

/// Few tails pay as long as a key has no more than so many of their entries for each member.
const ENTRIES_PER_MEMBER: f64 = 1.6;

/// One way to join a colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tactic {
    pub(crate) shape: Shape,
    pub(crate) tally: Tally,
}

/// How much of a colour is joined at once.
#[derive(Clone, Copy)]
pub(crate) struct JoinSize {
    pub(crate) tasks: f64,
    pub(crate) member_sets: f64,
    pub(crate) partner_sets: f64,
}

impl Tactic {
    /// The cache holds the strips of a band if they take no more than `cached_bytes`.
    pub(crate) fn new(expected: &Expected, isa: Isa, size: JoinSize, cached_bytes: f64) -> Tactic {
        let strips = size.tasks * size.member_sets;
        let partners = expected.per_set[1];
        let members = strips * expected.per_set[0];
        let bytes = isa.vector_bytes();
        let key_bits = (members * partners.sqrt() / BALANCE).log2();
        let usual = shape(expected, members, key_bits);

        // Adding singly costs by the fit, and adding strips by the column set. The threshold is the
        // fits of one member with 64 column sets at which they cost the same.
        let threshold = match (bytes, isa.counts_ones()) {
            (64, _) => 0.3,
            (32, _) | (_, true) => 0.7,
            _ => 1.3,
        };
        // More tails make each vector dearer, and adding singly takes fewer vectors.
        let threshold = if usual.tails == FEW_TAILS { threshold } else { 2.0 * threshold };
        let fits_per_set = partners * expected.fit;
        if 64.0 * fits_per_set >= threshold {
            // Pairs spare the most slots where survivors are few, but double the bytes of a strip.
            let is_too_wide = bytes == 64
                && 128.0 * strips > cached_bytes
                && expected.survivors(usual.key_bits) > 7.0;
            let is_paired = size.partner_sets > bytes as f64 && !is_too_wide;
            return Tactic {
                shape: usual,
                tally: if is_paired { Tally::Pairs } else { Tally::Bytes },
            };
        }
        // With no slot left empty, there is no gain from a key that leaves less than a vector full.
        let fills_vector =
            |&bits: &u32| size.partner_sets * expected.survivors(bits) >= 6.0 * bytes as f64;
        let longest = (0..=usual.key_bits).rfind(fills_vector).unwrap_or(0);
        let shape = shape(expected, members, key_bits.min(longest.into()));
        let sets_per_pass = (USUAL_VECTORS * 8 * bytes) as f64 / expected.survivors(shape.key_bits);
        // It takes enough bands to fill four passes and no more, so that their cells stay in the cache.
        let bands = (4.0 * sets_per_pass / bytes as f64).ceil().clamp(1.0, 64.0) as usize;
        Tactic { shape, tally: Tally::Singly { bands } }
    }
}

/// The shape with about so long a key. Few tails make each test quicker, but have many more entries,
/// so they are taken only if a key has enough members to share those.
fn shape(expected: &Expected, members: f64, key_bits: f64) -> Shape {
    let most = MOST_KEY_BITS.min(expected.diagonals.len() as u32);
    let wanted = (key_bits.round().clamp(0.0, LONGEST_USUAL_KEY) as u32).min(most);
    let is_good = |shape: &Shape| {
        shape.entries(&expected.diagonals, expected.queens[0]).is_some_and(|entries| {
            shape.tails == MANY_TAILS
                || (entries << shape.key_bits) as f64 <= ENTRIES_PER_MEMBER * members
        })
    };
    let mut shapes = (wanted..=most)
        .flat_map(|key_bits| [FEW_TAILS, MANY_TAILS].map(|tails| Shape { key_bits, tails }));
    shapes.find(is_good).expect("the longest key leaves short tails")
}
