//! Step 1: which row sets are worked, and which cells count for each.

mod layer;
mod task;

pub(super) use layer::{Layer, Standing};
pub(super) use task::{Task, Tasks};
