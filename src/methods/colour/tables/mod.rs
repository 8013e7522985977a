//! Step 2: lists a quadrant's placements, and writes them down for the join.

mod cache;
pub(super) mod code;
mod members;
mod placements;

pub(super) use cache::Cache;
pub(super) use members::Table;
pub(super) use placements::{Finder, Placements, Quadrant, SLACK};
