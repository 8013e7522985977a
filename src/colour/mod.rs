//! The colour split. Queens on black and on white squares share no diagonal, so each colour is
//! counted alone for every set of rows and columns, and the counts are multiplied.
//! `docs/algorithms.md` defines the terms.

mod cache;
mod cells;
mod claims;
mod cost;
mod dense;
mod exact;
mod join;
mod layer;
mod limits;
mod lines;
mod pairs;
mod placements;
mod plan;
mod quadrant;
mod sliced;
mod sparse;
mod stream;
mod tables;
mod task;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

pub(crate) use plan::ColourPlan;
