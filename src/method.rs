//! The ways to count.

use std::fmt;

/// How solutions are counted. Every method gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest that applies.
    #[default]
    Auto,
    /// The bitmask search, row by row; on a wide or crowded board, the tightest line first. It counts
    /// any problem.
    Rows,
    /// The colour split: far faster, for flat boards up to N = 32. It gives way to `Rows` on a board
    /// so crowded that it would take seconds, and a thousand times as long.
    Colour,
    /// The classic backtracker, which checks each earlier queen. For learners.
    Array,
    /// Every permutation of the columns, checked for diagonals. For learners.
    Permutations,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Rows => "rows",
            Method::Colour => "colour",
            Method::Array => "array",
            Method::Permutations => "permutations",
        })
    }
}
