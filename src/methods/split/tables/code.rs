//! How the diagonals of a placement are written down.
//!
//! The most central diagonals make the key. The others are dealt into four or six small groups,
//! which we call **tails**. A word has them in this order:
//!
//! ```text
//! 63            64 − key bits                                  0
//! | key: the most central |   unused   | last tail | … | tail 0 |
//! ```
//!
//! A tail is so short that its subsets can be numbered, and the join prepares an answer for each of
//! them, called an **entry**. So a member need only say which entry it has in each tail.

use std::array::from_fn;

use crate::methods::split::lines::{Colour, choose, lines_of};
use crate::methods::split::open::Open;
use crate::simd::MAX_BYTES;

/// The fewest and the most tails that a code may have.
pub(crate) const FEW_TAILS: usize = 4;
pub(crate) const MANY_TAILS: usize = 6;

pub(crate) const MOST_KEY_BITS: u32 = 16;

/// No tail has more entries than this.
pub(crate) const MOST_ENTRIES: usize = 512;

/// Entries lie so many bytes apart.
pub(crate) const ENTRY_BYTES: usize = MAX_BYTES;

/// For each tail, the number of the last entry that some members need.
pub(crate) type Reach = [u16; MANY_TAILS];

/// A member, ready to be tested.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Member {
    /// The number of its entry in each tail. With few tails, the first two have two bytes each. They
    /// may then be longer, and are stored times [`ENTRY_BYTES`], which spares the join two shifts.
    entries: [u8; MANY_TAILS],
    /// Where its cells are; see [`Table`](super::Table).
    pub(super) strip: u16,
}

/// Whether a tail has two bytes of a [`Member`].
const fn is_wide(tails: usize, tail: usize) -> bool {
    tails == FEW_TAILS && tail < MANY_TAILS - FEW_TAILS
}

impl Member {
    /// Ends a list. No strip has so high a number.
    pub(super) const END: Member = Member { entries: [0; _], strip: u16::MAX };

    /// The last entry of each tail that any of these members has.
    #[inline(always)]
    pub(super) fn reach<const TAILS: usize>(members: &[Member]) -> Reach {
        let mut most = Reach::default();
        for member in members {
            (0..TAILS)
                .for_each(|tail| most[tail] = most[tail].max(member.entry_offset::<TAILS>(tail)));
        }
        most.map(|offset| offset / ENTRY_BYTES as u16)
    }

    #[inline(always)]
    pub(crate) fn strip(&self) -> usize {
        self.strip.into()
    }

    /// The number of its entry in a tail, times [`ENTRY_BYTES`].
    #[inline(always)]
    pub(crate) fn entry_offset<const TAILS: usize>(&self, tail: usize) -> u16 {
        // SAFETY: both are reads within the member, and the first is of an even place in it. They
        // are volatile, or the compiler would read the whole member and take it apart, which is slower.
        unsafe {
            match is_wide(TAILS, tail) {
                true => self.entries[2 * tail..][..2].as_ptr().cast::<u16>().read_volatile(),
                false => {
                    let byte = &self.entries[MANY_TAILS - TAILS + tail];
                    u16::from(std::ptr::read_volatile(byte)) * ENTRY_BYTES as u16
                }
            }
        }
    }
}

/// How an entry is made: from an earlier one, and one more bit of the word.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    earlier: u16,
    bit: u16,
}

impl Recipe {
    /// The number of the earlier entry. It is below [`MOST_ENTRIES`].
    #[inline(always)]
    pub(crate) fn earlier(self) -> usize {
        self.earlier.into()
    }

    /// The bit of the word. It is below 64.
    #[inline(always)]
    pub(crate) fn bit(self) -> usize {
        self.bit.into()
    }
}

/// Each subset that a member can use has an entry. Entry 0 is the empty subset, and the likeliest
/// come next, so that the later ones often need not be made.
pub(crate) struct Tail {
    first_bit: u32,
    /// For each subset, its entry as a [`Member`] stores it.
    stored: Vec<u16>,
    /// For entry 1 and all later ones.
    pub(crate) recipes: Vec<Recipe>,
}

/// What is free to choose in a code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) key_bits: u32,
    pub(crate) tails: usize,
}

/// Says which bit of a word stands for which diagonal.
pub(crate) struct Code {
    /// The lower and the upper half of the word of a lone queen, by row and column.
    squares: Box<[[[u32; 2]; 32]; 32]>,
    pub(crate) key_bits: u32,
    pub(crate) tails: Vec<Tail>,
    /// The bits of all the tails together.
    pub(crate) tail_bits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Diagonal {
    /// How far it lies from the middle.
    offset: i32,
    direction: usize,
}

impl Diagonal {
    /// Those of one colour on which two queens could meet, the most central first.
    pub(crate) fn all(open: &Open, colour: Colour) -> Vec<Diagonal> {
        let n = open.lines.n as i32;
        let both = |offset| [0, 1].map(|direction| Diagonal { offset, direction });
        let has_colour =
            |it: &Diagonal| (it.offset + [n - 1, 0][it.direction]).rem_euclid(2) == colour as i32;
        let is_open = |&(row, column): &(usize, usize)| open.squares[row] >> column & 1 == 1;
        let is_shared = |it: &Diagonal| it.squares(n).filter(is_open).nth(1).is_some();
        let mut all =
            Vec::from_iter((2 - n..n - 1).flat_map(both).filter(has_colour).filter(is_shared));
        all.sort_by_cached_key(|it| u64::from(it.offset.unsigned_abs()));
        all
    }

    /// The row and the column of each of its squares, on a board of size `n`.
    fn squares(self, n: i32) -> impl Iterator<Item = (usize, usize)> {
        let column = move |row: i32| [self.offset + n - 1 - row, row - self.offset][self.direction];
        let rows = (0..n).filter(move |&row| (0..n).contains(&column(row)));
        rows.map(move |row| (row as usize, column(row) as usize))
    }
}

impl Shape {
    /// The diagonals of each tail. A tail has one direction, so a member uses no more of it than it
    /// has queens. The diagonals are dealt in turn, so that all tails are about equally busy.
    fn deal(self, diagonals: &[Diagonal]) -> Vec<Vec<Diagonal>> {
        let mut tails = vec![Vec::new(); self.tails];
        let mut dealt = [0; 2];
        for &diagonal in &diagonals[self.key_bits as usize..] {
            let turn = dealt[diagonal.direction] % (self.tails / 2);
            tails[2 * turn + diagonal.direction].push(diagonal);
            dealt[diagonal.direction] += 1;
        }
        tails
    }

    /// The entries of all the tails together, for members with so many queens. Returns `None` if some
    /// tail would have more than a member can name.
    pub(crate) fn entries(self, diagonals: &[Diagonal], queens: u32) -> Option<usize> {
        let of_tail = |(tail, diagonals): (usize, &Vec<Diagonal>)| {
            let len = diagonals.len() as u32;
            let entries = (0..=queens.min(len)).map(|size| choose(len, size)).sum::<f64>().round();
            let most = if is_wide(self.tails, tail) { MOST_ENTRIES } else { 1 << u8::BITS };
            (entries as usize <= most).then_some(entries as usize)
        };
        self.deal(diagonals).iter().enumerate().map(of_tail).sum()
    }
}

impl Code {
    /// For members with so many queens. The shape must allow that; see [`Shape::entries`].
    pub(crate) fn new(open: &Open, colour: Colour, queens: u32, shape: Shape) -> Code {
        let n = open.lines.n as i32;
        let diagonals = Diagonal::all(open, colour);
        assert!(shape.key_bits <= MOST_KEY_BITS && [FEW_TAILS, MANY_TAILS].contains(&shape.tails));
        assert!(shape.entries(&diagonals, queens).is_some());
        let dealt = shape.deal(&diagonals);
        let mut tails = Vec::new();
        let mut tail_bits = 0;
        for diagonals in &dealt {
            let is_wide = is_wide(shape.tails, tails.len());
            tails.push(Tail::new(n, diagonals, queens, tail_bits, is_wide));
            tail_bits += diagonals.len() as u32;
        }
        let in_key = (0..64).rev().zip(&diagonals[..shape.key_bits as usize]);
        let mut squares = Box::new([[[0; 2]; 32]; 32]);
        for (bit, diagonal) in in_key.chain((0..).zip(dealt.iter().flatten())) {
            for (row, column) in diagonal.squares(n) {
                squares[row][column][bit / 32] |= 1 << (bit % 32);
            }
        }
        Code { squares, key_bits: shape.key_bits, tails, tail_bits }
    }

    /// For each column, the halves of the word of a lone queen in this row.
    pub(super) fn row(&self, row: u32) -> &[[u32; 2]; 32] {
        &self.squares[row as usize]
    }

    /// The key of a word with this upper half.
    #[inline(always)]
    pub(super) fn key(&self, high: u32) -> usize {
        (u64::from(high) >> (32 - self.key_bits)) as usize
    }

    /// The upper half of a word that has only this key.
    pub(crate) fn high_half(&self, key: usize) -> u32 {
        ((key as u64) << (32 - self.key_bits)) as u32
    }

    /// Returns a function that makes a member of the halves of a word, and its strip. `TAILS` is the
    /// number of tails.
    #[inline(always)]
    pub(super) fn encoder<const TAILS: usize>(&self) -> impl Fn([u32; 2], u16) -> Member {
        let tails: [_; TAILS] = from_fn(|tail| {
            let Tail { first_bit, stored, .. } = &self.tails[tail];
            (*first_bit, &stored[..=stored.len() - 1])
        });
        move |[low, high], strip| {
            let word = u64::from(high) << 32 | u64::from(low);
            let mut entries = [0; _];
            for (tail, (first_bit, stored)) in tails.into_iter().enumerate() {
                let stored = stored[(word >> first_bit) as usize & (stored.len() - 1)];
                match is_wide(TAILS, tail) {
                    true => entries[2 * tail..][..2].copy_from_slice(&stored.to_ne_bytes()),
                    false => entries[MANY_TAILS - TAILS + tail] = stored as u8,
                }
            }
            Member { entries, strip }
        }
    }
}

impl Tail {
    fn new(n: i32, diagonals: &[Diagonal], queens: u32, first_bit: u32, is_wide: bool) -> Tail {
        assert!(first_bit as usize + diagonals.len() <= 64);
        // The shorter a diagonal is, the less often it is used. Every rarity is positive, so a
        // subset comes after all of its own subsets.
        let rarity = |it: &Diagonal| 1000 * (n + 2 * it.offset.abs()) / (2 * n - it.offset.abs());
        let rarities: Vec<i32> = diagonals.iter().map(rarity).collect();
        let mut subsets =
            Vec::from_iter((1u32..1 << diagonals.len()).filter(|it| it.count_ones() <= queens));
        assert!(subsets.len() < MOST_ENTRIES);
        subsets.sort_by_cached_key(|&subset| {
            lines_of(subset).map(|at| rarities[at as usize]).sum::<i32>() as u64
        });
        let mut entry_of = vec![0; 1 << diagonals.len()];
        let recipes = (1..).zip(subsets).map(|(entry, subset)| {
            entry_of[subset as usize] = entry;
            let earlier = entry_of[(subset & (subset - 1)) as usize];
            Recipe { earlier, bit: (first_bit + subset.trailing_zeros()) as u16 }
        });
        let recipes = recipes.collect();
        let unit = if is_wide { ENTRY_BYTES as u16 } else { 1 };
        Tail { first_bit, recipes, stored: entry_of.into_iter().map(|it| it * unit).collect() }
    }
}
