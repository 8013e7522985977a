//! The ways to count.
//!
//! The two fastest, [`colour`] and [`rings`], visit no solution; both are built on [`split`]. The others
//! walk a search tree, and [`tree_search`] turns any such walk into work for the engine. A search shares
//! no counting code with the split, so it can check those two.

pub(crate) mod colour;
mod depth_first;
pub(crate) mod rings;
pub(crate) mod rows;
mod split;
pub(crate) mod symmetric;
pub(crate) mod teaching;
pub(crate) mod tightest;
pub(crate) mod tree_search;
pub(crate) mod triangles;

use std::fmt;

#[cfg(feature = "replay")]
pub(crate) use split::tables::trace::TRACE;

/// The largest empty board that can be counted.
pub const MAX_COUNT_SIZE: usize = 32;

/// How solutions are counted. Every method gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// The fastest that applies.
    #[default]
    Auto,
    /// The bitmask search, row by row. On a wide or crowded board it gives way to `tightest`.
    Rows,
    /// Black and white squares counted apart: far faster, for flat boards up to N = 32.
    #[cfg_attr(feature = "cli", value(alias = "color"))]
    Colour,
    /// The same with a quarter of the joins: the fastest for large empty boards of even N.
    Rings,
    /// The search that fills the row or column with the fewest free squares first.
    Tightest,
    /// For symmetric solutions only: places each queen together with her images under the turn.
    Images,
    /// The classic backtracker, for learners.
    Array,
    /// All N! permutations, for learners.
    Permutations,
    /// For an empty torus only: finds one solution of each class under all its symmetries.
    Triangles,
}

impl Method {
    /// Every method but `Auto`.
    pub(crate) const ALL: [Method; 8] = [
        Method::Rows,
        Method::Colour,
        Method::Rings,
        Method::Tightest,
        Method::Images,
        Method::Array,
        Method::Permutations,
        Method::Triangles,
    ];

    /// Whether it counts by the colour split.
    pub(crate) fn is_split(self) -> bool {
        matches!(self, Method::Colour | Method::Rings)
    }
}

/// Checkpoints store these names.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Rows => "rows",
            Method::Colour => "colour",
            Method::Rings => "rings",
            Method::Tightest => "tightest",
            Method::Images => "images",
            Method::Array => "array",
            Method::Permutations => "permutations",
            Method::Triangles => "triangles",
        })
    }
}

/// How a method numbers its work. Checkpoints and shards rely on it, so it must never change.
///
/// The positions come in equal **parts**, such as the subtrees below the first two rows. No record
/// of a checkpoint spans two parts.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) parts: u64,
    /// The number of positions in a part.
    pub(crate) part_width: u64,
    /// A position is a number whose digits are choices, and this is its base.
    pub(crate) radix: u64,
}

impl Layout {
    /// So many parts, each of which is one position.
    pub(crate) fn flat(parts: usize) -> Layout {
        Layout { parts: parts.max(1) as u64, part_width: 1, radix: 2 }
    }

    pub(crate) fn positions(self) -> u64 {
        self.parts * self.part_width
    }
}
