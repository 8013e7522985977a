//! The ways to write a board down. The reader of boards knows them, and so do the remedies of an error.

use std::fmt;

/// A way to write a board down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Form {
    /// The column of each row's queen: 2 4 1 3.
    Columns,
    /// Rows of . and Q, with * or # for a blocked square.
    Grid,
    /// Rows of 0 and 1.
    Matrix,
    /// Chess names such as b4, or pairs of a row and a column.
    Squares,
    /// Forsyth-Edwards notation: 1Q2/3Q/Q3/2Q1.
    Fen,
    /// An instance file in Essence, in JSON, or as answer-set facts.
    #[cfg_attr(feature = "cli", value(skip))]
    Instance,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Form::Columns => "columns",
            Form::Grid => "grid",
            Form::Matrix => "matrix",
            Form::Squares => "squares",
            Form::Fen => "FEN",
            Form::Instance => "instance",
        })
    }
}
