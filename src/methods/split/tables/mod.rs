//! Finds the members and the partners, and writes them down as the join needs them.
//!
//! The join cares only for the diagonals that a placement uses, so a placement is kept as a 64-bit
//! **word** with a bit for each diagonal. Partners are used in that form.
//!
//! Members serve many joins, so they are worth more preparation. A **table** has the members of a few tasks on one
//! tile, sorted by key.
//!
//! | file | its job |
//! |---|---|
//! | `member.rs` | a member as a table has it |
//! | `shape.rs`, `code.rs` | deal the diagonals to the key and the tails, and give each its bit of a word |
//! | `placements.rs`, `finder.rs` | a list of words, and the search that fills it |
//! | `table.rs` | sorts members by key |
//! | `cache.rs` | lets the threads share their tables |

mod cache;
pub(crate) mod code;
mod finder;
pub(crate) mod member;
mod placements;
pub(crate) mod shape;
mod table;
#[cfg(feature = "replay")]
pub(crate) mod trace;

pub(crate) use cache::{Cache, TableName};
pub(crate) use finder::{Finder, Quadrant};
pub(crate) use placements::{Placements, SLACK};
pub(crate) use table::{LiveMembers, Table};
