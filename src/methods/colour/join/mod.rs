//! Step 3: the keyed join.

mod cells;
mod dot;
mod entries;
mod joiner;
mod lanes;
mod members;
mod narrow;
mod pass;
mod singly;
#[cfg(test)]
mod tests;
mod weights;

pub(super) use entries::MOST_VECTORS;
pub(super) use joiner::{Joiner, Side, Style};
pub(super) use members::Members;
pub(super) use weights::Weights;
