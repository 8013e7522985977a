//! Solutions that look the same after a half or a quarter turn of the board. There are few of them,
//! so they can be searched for directly on boards far too large to count.
//!
//! Two searches count them, so that one can check the other. `distances.rs` is the fast one, which
//! the `rows` method uses. `images.rs` is the obvious one.

mod classes;
mod distances;
mod images;

pub use classes::is_first_of_class;
pub(crate) use distances::DistanceSearch;
pub(crate) use images::{ImageSearch, SymmetricLister};
