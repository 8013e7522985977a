//! Sets of rows or columns: their symmetries, ranks and spread.

/// A set of rows or columns, with bit i for line i.
pub(super) type LineSet = u32;

/// The lines of a set, ascending.
#[inline(always)]
pub(super) fn lines_of(mut set: LineSet) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(line)
    })
}

/// A set of even lines, or of odd ones, with the gaps squeezed out: line i becomes bit i / 2.
#[inline(always)]
pub(super) fn squeeze(half: LineSet) -> usize {
    let mut bits = (half | half >> 1) & 0x5555_5555;
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0F0F_0F0F;
    bits = (bits | bits >> 4) & 0x00FF_00FF;
    ((bits | bits >> 8) & 0xFFFF) as usize
}

/// k times the sum of the squared deviations of a set's k lines.
pub(super) fn spread(set: LineSet) -> u32 {
    let (sum, squares) = lines_of(set).fold((0, 0), |(sum, squares), i| (sum + i, squares + i * i));
    set.count_ones() * squares - sum * sum
}

/// A square is black if its row and column add up to an even number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Colour {
    Black = 0,
    White = 1,
}

impl Colour {
    pub(super) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    pub(super) fn other(self) -> Colour {
        [Colour::White, Colour::Black][self as usize]
    }
}

/// Two numbers, compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    #[inline(always)]
    pub(super) fn new(first: u32, second: u32) -> Rank {
        Rank(u64::from(first) << 32 | u64::from(second))
    }

    #[inline(always)]
    pub(super) fn first_half(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The lines of a board of size `n`.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) n: u32,
    pub(super) all: LineSet,
    pub(super) even: LineSet,
    pub(super) odd: LineSet,
}

impl Lines {
    pub(super) fn new(n: u32) -> Self {
        let all = ((1u64 << n) - 1) as u32;
        Lines { n, all, even: all & 0x5555_5555, odd: all & 0xAAAA_AAAA }
    }

    pub(super) fn is_odd(&self) -> bool {
        self.n % 2 == 1
    }

    pub(super) fn of_parity(&self, parity: usize) -> LineSet {
        if parity == 0 { self.even } else { self.odd }
    }

    /// A colour's lines of one parity, if black has the lines `black`.
    pub(super) fn of_colour(&self, colour: Colour, black: LineSet, parity: usize) -> LineSet {
        self.of_parity(parity) & if colour == Colour::Black { black } else { !black }
    }

    pub(super) fn reverse(&self, set: LineSet) -> LineSet {
        (u64::from(set.reverse_bits()) >> (32 - self.n)) as u32
    }

    /// The row sets whose sums equal this one's. One may be listed more than once.
    pub(super) fn orbit(&self, set: LineSet) -> [LineSet; 4] {
        let (mirrored, flip) = (self.reverse(set), if self.is_odd() { 0 } else { self.all });
        [set, mirrored, set ^ flip, mirrored ^ flip]
    }

    /// The least that the first half of a rank can be, given the odd half.
    pub(super) fn odd_rank(&self, half: LineSet) -> u32 {
        half.min(if self.is_odd() { self.reverse(half) } else { self.odd ^ half })
    }

    /// The same for the even half, which on an odd board has no say in it.
    pub(super) fn even_rank(&self, half: LineSet) -> u32 {
        if self.is_odd() { u32::MAX } else { self.odd_rank(self.reverse(half)) }
    }

    /// Constant on orbits, and the order that decides which of two transposed cells counts.
    pub(super) fn rank(&self, set: LineSet) -> Rank {
        let (even, odd) = (set & self.even, set & self.odd);
        if self.is_odd() {
            return Rank::new(odd, even).min(Rank::new(self.reverse(odd), self.reverse(even)));
        }
        let (of_even, of_odd) = (self.even_rank(even), self.odd_rank(odd));
        Rank::new(of_even.min(of_odd), of_even.max(of_odd))
    }

    /// The least spread that rows must have for `k` queens of one colour to fit on them. The
    /// queens lie on k diagonals each way, two apart, which takes a spread of k²(k² − 1)/3 from
    /// rows and columns together.
    pub(super) fn least_row_spread(&self, k: u32) -> u32 {
        (k * k * (k * k).saturating_sub(1) / 3).saturating_sub(self.widest_spread(k))
    }

    /// Lines are spread most widely when they hug the two edges.
    pub(super) fn widest_spread(&self, k: u32) -> u32 {
        let first = |count: u32| ((1u64 << count) - 1) as u32;
        (0..=k).map(|left| spread(first(left) | self.reverse(first(k - left)))).max().unwrap_or(0)
    }
}
