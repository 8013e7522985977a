//! The search that fills the tightest row or column first. It solves and lists boards of any width,
//! and counts those that are too wide or too crowded for the other methods.

mod list;
mod narrow;
mod open;
mod pulse;
mod solve;
mod tail;
mod untried;
mod wide;

pub use list::Solutions;
pub(crate) use wide::{WidePlan, guess_nodes};
