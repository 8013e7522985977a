//! Sets of rows or of columns, and the two colours.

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

/// All the subsets of a set, descending.
pub(crate) fn subsets(of: LineSet) -> impl Iterator<Item = LineSet> {
    std::iter::successors(Some(of), move |&set| (set != 0).then(|| (set - 1) & of))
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
}
