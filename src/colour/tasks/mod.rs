//! Step 1: which row sets are worked, and which cells count for each.

mod layer;
mod shard_cost;
mod task;

pub(super) use layer::{Layer, Standing};
pub(super) use shard_cost::shard_cost;
pub(super) use task::{Task, Tasks};
