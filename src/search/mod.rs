//! Searches that visit solutions one by one: listing, solving, tracing, and the teaching methods.

mod array;
mod list;
mod narrow;
mod open;
mod permutations;
mod solve;
mod symmetric;
mod tail;
mod trace;
mod wide;

pub(crate) use array::ArrayPlan;
pub use list::Solutions;
pub(crate) use permutations::PermutationsPlan;
pub use symmetric::is_first_of_class;
pub(crate) use symmetric::{Turn, TurnPlan};
pub use trace::Step;
pub(crate) use wide::WidePlan;
