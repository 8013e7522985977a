//! Says which row sets have equal sums (`orbits.rs`), which of them are worked (`task.rs`), and which
//! column sets count for each (`layer.rs`).

mod layer;
mod orbits;
mod task;

pub(super) use layer::Layer;
pub(super) use orbits::Rank;
pub(super) use task::Tasks;
