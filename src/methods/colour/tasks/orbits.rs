//! What the symmetries of the board do to sets of rows or of columns.
//!
//! Mirroring the board turns a row set into others with the same sum, which are its **orbit**.
//! Transposing the board swaps rows and columns, so of the cells (R, C) and (C, R) only one need be
//! counted. To say which, every orbit has a **rank**, and a cell counts if its C ranks no lower than
//! its R. These ranks are ColorSplit's, so that the sums of its chunks can be reproduced.

use crate::methods::split::lines::{LineSet, Lines, Symmetry};

/// A rank is two numbers, and the first half is compared first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

impl Rank {
    #[inline(always)]
    pub(crate) fn new(first: u32, second: u32) -> Rank {
        Rank(u64::from(first) << 32 | u64::from(second))
    }

    #[inline(always)]
    pub(crate) fn first_half(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl Lines {
    /// The row sets whose sums equal this one's. One may be listed more than once.
    pub(crate) fn orbit(&self, set: LineSet) -> [LineSet; 4] {
        let [reversed, complement, both] = match self.symmetry {
            Symmetry::All => [true, !self.is_odd(), !self.is_odd()],
            Symmetry::Transpose => [false; 3],
            Symmetry::Rows(maps) => maps,
        };
        let mirrored = self.reverse(set);
        let or_self = |is_kept: bool, image| if is_kept { image } else { set };
        [
            set,
            or_self(reversed, mirrored),
            or_self(complement, set ^ self.all),
            or_self(both, mirrored ^ self.all),
        ]
    }

    /// The number of different sets in an orbit.
    pub(crate) fn orbit_size(&self, set: LineSet) -> usize {
        let orbit = self.orbit(set);
        (0..orbit.len()).filter(|&at| !orbit[..at].contains(&orbit[at])).count()
    }

    /// Whether a cell stands for its transpose too.
    pub(crate) fn transposes(&self) -> bool {
        !matches!(self.symmetry, Symmetry::Rows(_))
    }

    /// Whether it stands for its left-right mirror image too, which has the same rows.
    pub(crate) fn mirrors_columns(&self) -> bool {
        self.symmetry == Symmetry::All && self.is_odd()
    }

    /// Whether an orbit swaps the even and the odd half of its row sets.
    pub(crate) fn swaps_halves(&self) -> bool {
        self.symmetry == Symmetry::All && !self.is_odd()
    }

    /// The least that the first half of a rank can be, given the odd half.
    pub(crate) fn odd_rank(&self, half: LineSet) -> u32 {
        match self.symmetry {
            Symmetry::All if self.is_odd() => half.min(self.reverse(half)),
            Symmetry::All => half.min(self.odd ^ half),
            Symmetry::Transpose => half,
            Symmetry::Rows(_) => 0,
        }
    }

    /// The same for the even half, which has a say in it only if the halves can be swapped.
    pub(crate) fn even_rank(&self, half: LineSet) -> u32 {
        if self.swaps_halves() { self.odd_rank(self.reverse(half)) } else { u32::MAX }
    }

    /// All the sets of an orbit have the same rank.
    pub(crate) fn rank(&self, set: LineSet) -> Rank {
        let even = set & self.even;
        let odd = set & self.odd;
        match self.symmetry {
            Symmetry::All if self.is_odd() => {
                Rank::new(odd, even).min(Rank::new(self.reverse(odd), self.reverse(even)))
            }
            Symmetry::All => {
                let of_even = self.even_rank(even);
                let of_odd = self.odd_rank(odd);
                Rank::new(of_even.min(of_odd), of_even.max(of_odd))
            }
            Symmetry::Transpose => Rank::new(odd, even),
            Symmetry::Rows(_) => Rank::new(0, 0),
        }
    }
}
