//! The searches as textbooks give them, for learners: slow, and easy to follow.

mod array;
mod permutations;
mod trace;

pub(crate) use array::ArraySearch;
pub(crate) use permutations::PermutationSearch;
pub use trace::Step;
