//! Finished work on file: checkpoints, shards and merging. `docs/checkpoint-format.md` has the format.

mod checkpoint;
mod colorsplit;
mod contents;
mod coverage;
mod deal;
mod files;
mod format;
mod journal;
mod merge;
mod shard;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use coverage::{Coverage, Record};
pub(crate) use deal::Deal;
pub(crate) use files::Files;
pub use merge::{Merged, Missing, merge};
pub use shard::Shard;
