//! Says which row sets are worked (`task.rs`), and which column sets count for each (`layer.rs`).

mod layer;
mod task;

pub(super) use layer::Layer;
pub(super) use task::Tasks;
