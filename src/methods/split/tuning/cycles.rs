//! The time that a join takes, in cycles of a Zen 3 core with AVX2. It sizes the units of work, and feeds
//! estimates and the progress bar. Only the ratios matter, but for the limits on the length of a unit.

use super::expected::Expected;
use super::tactic::{JoinSize, Tactic};
use crate::methods::split::join::Tally;

/// Finding a member, and sorting it into its table.
pub(crate) const PER_NEW_MEMBER: f64 = 81.0;

/// Loading one vector of one entry.
const PER_LOAD: f64 = 0.83;
/// Adding to one vector of a strip.
const PER_ADDITION: f64 = 2.5;
/// Looking through one vector for single fits, and adding one of them.
const PER_SEARCHED_VECTOR: f64 = 2.6;
const PER_SINGLE_FIT: f64 = 4.0;
/// Finding the survivors of a key, and making their entries.
const PER_KEY_AND_SET: f64 = 64.0;
const PER_SURVIVOR: f64 = 4.5;

/// The time of one colour's join on one pair of tiles.
pub(crate) fn of_join(
    expected: &Expected,
    tactic: Tactic,
    size: JoinSize,
    vector_bytes: usize,
) -> f64 {
    let members = size.tasks * size.member_sets * expected.per_set[0];
    let sets = size.partner_sets;
    let survivors = expected.survivors(tactic.shape.key_bits);
    let slots = 8.0 * vector_bytes as f64;
    let (vectors, of_tally) = match tactic.tally {
        Tally::Singly { .. } => {
            let vectors = (sets * survivors / slots).max(0.5) + 0.5;
            (
                vectors,
                PER_SEARCHED_VECTOR * vectors
                    + PER_SINGLE_FIT * sets * expected.per_set[1] * expected.fit,
            )
        }
        Tally::Bytes | Tally::Pairs => {
            let additions = (sets / vector_bytes as f64).ceil();
            let in_fullest_set = 1.3 * survivors + 2.2 * survivors.sqrt();
            (additions * (in_fullest_set / 8.0 + 0.25), PER_ADDITION * additions)
        }
    };
    let keys = members.min(f64::from(1 << tactic.shape.key_bits));
    members * (PER_LOAD * vectors * tactic.shape.tails as f64 + of_tally)
        + keys * sets * (PER_KEY_AND_SET + PER_SURVIVOR * survivors)
}
