//! Sets of rows or of columns, and what the symmetries of the board do to them.
//!
//! Mirroring the board turns a row set into others with the same sum, which are its **orbit**.
//! Transposing the board swaps rows and columns, so of the cells (R, C) and (C, R) only one need be
//! counted. To say which, every orbit has a **rank**, and a cell counts if its C ranks no lower than
//! its R. These ranks are ColorSplit's, so that the sums of its chunks can be reproduced.

/// A set of rows or columns, with bit i for line i.
pub(crate) type LineSet = u32;

pub(crate) const ODD_LINES: LineSet = 0xAAAA_AAAA;

/// The lines of a set, ascending.
#[inline(always)]
pub(crate) fn lines_of(mut set: LineSet) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(line)
    })
}

/// A set of even lines, or of odd ones, with the gaps squeezed out: line i becomes bit i / 2.
#[inline(always)]
pub(crate) fn squeeze(half: LineSet) -> usize {
    let mut bits = (half | half >> 1) & 0x5555_5555;
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0F0F_0F0F;
    bits = (bits | bits >> 4) & 0x00FF_00FF;
    ((bits | bits >> 8) & 0xFFFF) as usize
}

/// The number of ways to choose `k` of `n`.
pub(crate) fn choose(n: u32, k: u32) -> f64 {
    (0..k).map(|i| f64::from(n.saturating_sub(i)) / f64::from(i + 1)).product()
}

/// How widely the k lines of a set are spread: k times the sum of their squared distances from their mean.
pub(crate) fn spread(set: LineSet) -> u32 {
    /// For each byte: the number of its bits, the sum of their places, and the sum of their squares.
    const OF_BYTE: [[u8; 3]; 256] = {
        let (mut table, mut byte) = ([[0; 3]; 256], 1usize);
        while byte < 256 {
            let ([count, sum, squares], place) =
                (table[byte & (byte - 1)], byte.trailing_zeros() as u8);
            table[byte] = [count + 1, sum + place, squares + place * place];
            byte += 1;
        }
        table
    };
    let (mut k, mut sum, mut squares) = (0, 0, 0);
    for (first, byte) in (0..).step_by(8).zip(set.to_le_bytes()) {
        let [its_k, its_sum, its_squares] = OF_BYTE[usize::from(byte)].map(u32::from);
        k += its_k;
        sum += its_sum + first * its_k;
        squares += its_squares + 2 * first * its_sum + first * first * its_k;
    }
    k * squares - sum * sum
}

/// A square is black if its row and column add up to an even number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Colour {
    Black = 0,
    White = 1,
}

impl Colour {
    pub(crate) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    pub(crate) fn other(self) -> Colour {
        [Colour::White, Colour::Black][self as usize]
    }
}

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

/// As much of the symmetry of a board's open squares as the split makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    All,
    /// Rows and columns may be swapped, and nothing else.
    Transpose,
    /// Rows and columns may not be swapped. The flags say whether a row set keeps its sum when it is
    /// reversed, when it is complemented, and when it is both.
    Rows([bool; 3]),
}

impl Symmetry {
    /// By how much it divides the work.
    pub(crate) fn gain(self) -> usize {
        match self {
            Symmetry::All => 8,
            Symmetry::Transpose => 2,
            Symmetry::Rows(maps) => 1 + maps.iter().filter(|&&is_kept| is_kept).count(),
        }
    }
}

/// The lines of a board of size `n`.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub(crate) n: u32,
    pub(crate) all: LineSet,
    pub(crate) even: LineSet,
    pub(crate) odd: LineSet,
    pub(crate) symmetry: Symmetry,
}

impl Lines {
    pub(crate) fn new(n: u32) -> Self {
        let all = ((1u64 << n) - 1) as u32;
        Lines { n, all, even: all & !ODD_LINES, odd: all & ODD_LINES, symmetry: Symmetry::All }
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.n % 2 == 1
    }

    pub(crate) fn of_parity(&self, parity: usize) -> LineSet {
        if parity == 0 { self.even } else { self.odd }
    }

    /// A colour's lines of one parity, if black has the lines `black`.
    pub(crate) fn of_colour(&self, colour: Colour, black: LineSet, parity: usize) -> LineSet {
        self.of_parity(parity) & if colour == Colour::Black { black } else { !black }
    }

    pub(crate) fn reverse(&self, set: LineSet) -> LineSet {
        (u64::from(set.reverse_bits()) >> (32 - self.n)) as u32
    }

    /// The row sets whose sums equal this one's. One may be listed more than once.
    pub(crate) fn orbit(&self, set: LineSet) -> [LineSet; 4] {
        let [reversed, complement, both] = match self.symmetry {
            Symmetry::All => [true, !self.is_odd(), !self.is_odd()],
            Symmetry::Transpose => [false; 3],
            Symmetry::Rows(maps) => maps,
        };
        let (mirrored, or_self) =
            (self.reverse(set), |is_kept: bool, image| if is_kept { image } else { set });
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
        let (even, odd) = (set & self.even, set & self.odd);
        match self.symmetry {
            Symmetry::All if self.is_odd() => {
                Rank::new(odd, even).min(Rank::new(self.reverse(odd), self.reverse(even)))
            }
            Symmetry::All => {
                let (of_even, of_odd) = (self.even_rank(even), self.odd_rank(odd));
                Rank::new(of_even.min(of_odd), of_even.max(of_odd))
            }
            Symmetry::Transpose => Rank::new(odd, even),
            Symmetry::Rows(_) => Rank::new(0, 0),
        }
    }

    /// The least spread that rows must have to hold `k` queens of one colour. The queens lie on k
    /// diagonals of each direction, which are at least two apart. That takes a spread of k²(k² − 1)/3
    /// from the rows and the columns together.
    pub(crate) fn least_row_spread(&self, k: u32) -> u32 {
        (k * k * (k * k).saturating_sub(1) / 3).saturating_sub(self.widest_spread(k))
    }

    /// Lines are spread most widely when they hug the two edges.
    pub(crate) fn widest_spread(&self, k: u32) -> u32 {
        let first = |count: u32| ((1u64 << count) - 1) as u32;
        (0..=k).map(|left| spread(first(left) | self.reverse(first(k - left)))).max().unwrap_or(0)
    }
}
