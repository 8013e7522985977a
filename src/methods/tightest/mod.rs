//! The tightest-line search. It solves and lists boards of any width, and counts those that are too
//! wide or too crowded for the other methods.
//!
//! A row or a column is a **line**. It is **open** while it has no queen, and the **tightest** open
//! line is the one with the fewest free squares. Every open line must get a queen, so the search may
//! branch on any of them, and the tightest gives the smallest tree. A line without a free square is
//! a dead end, which this search sees at once, and a row-by-row search only when it gets there.
//!
//! | file | its job |
//! |---|---|
//! | `open.rs`, `untried.rs` | the board and the stack of the search, for any width |
//! | `narrow.rs` | the same search with bitmasks, for up to 64 columns |
//! | `solve.rs` | finds one solution |
//! | `list.rs`, `last_rows.rs` | list all solutions in order |
//! | `count.rs`, `trees.rs` | count them |
//! | `short_list.rs` | finds them all, if they are few |
//! | `pulse.rs` | progress and stopping for `solve.rs` and `list.rs` |

mod count;
mod last_rows;
mod list;
mod narrow;
mod open;
mod pulse;
mod short_list;
mod solve;
mod trees;
mod untried;

pub(crate) use count::{TightestSearch, guess_nodes};
pub(crate) use list::Lister;
pub(crate) use short_list::ShortList;
