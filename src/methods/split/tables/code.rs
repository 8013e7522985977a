//! A code says which bit of a word stands for which diagonal, and which number each entry has.
//!
//! The most central diagonals make the key, and the others are dealt into four or six tails. A word has them in
//! this order:
//!
//! ```text
//! 63            64 − key bits                                  0
//! | key: the most central |   unused   | last tail | … | tail 0 |
//! ```

use std::array::from_fn;

use super::member::{ENTRY_BYTES, FEW_TAILS, MANY_TAILS, MOST_ENTRIES, Member, is_wide};
use super::shape::{Diagonal, MOST_KEY_BITS, Shape};
use crate::methods::split::lines::{Colour, lines_of};
use crate::methods::split::open::Open;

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

pub(crate) struct Code {
    /// The lower and the upper half of the word of a lone queen, by row and column.
    squares: Box<[[[u32; 2]; 32]; 32]>,
    pub(crate) key_bits: u32,
    pub(crate) tails: Vec<Tail>,
    /// The bits of all the tails together.
    pub(crate) tail_bits: u32,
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
