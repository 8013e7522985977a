//! The searches as textbooks give them, for learners: slow, and easy to follow.

mod array;
mod permutations;
mod trace;

pub(crate) use array::ArrayPlan;
pub(crate) use permutations::PermutationsPlan;
pub use trace::Step;
