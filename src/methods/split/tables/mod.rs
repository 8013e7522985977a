//! Finds the members and the partners, and writes them down as the join needs them.
//!
//! The join cares only for the diagonals that a placement uses, so a placement is kept as a 64-bit
//! **word** with a bit for each diagonal (`code.rs`). `placements.rs` lists the words of some rows,
//! column set by column set. Partners are used in that form.
//!
//! Members serve many joins, so they are worth more preparation. Most clashes happen on the long
//! diagonals through the middle of the board, and those of them that a member uses are its **key**.
//! A **table** has members sorted by key (`table.rs`). The threads share their tables (`cache.rs`).

mod cache;
pub(crate) mod code;
mod placements;
mod table;
#[cfg(feature = "replay")]
pub(crate) mod trace;

pub(crate) use cache::{Cache, TableName};
pub(crate) use placements::{Finder, Placements, Quadrant, SLACK};
pub(crate) use table::{LiveMembers, Table};
