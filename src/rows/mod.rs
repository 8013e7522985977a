//! The row search: bitmasks of the attacked squares, one row after another.

mod plan;
mod scalar;
mod shape;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use plan::RowsPlan;
pub(crate) use shape::guess_nodes;
