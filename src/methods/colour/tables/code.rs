//! How a placement's diagonals are written down. Both bit layouts of the join are stated here.
//!
//! A **word** has a bit for each diagonal of one colour that can be shared by two queens:
//!
//! ```text
//! 63            64 − key bits                                  0
//! | key: the most central |   unused   | last tail | … | tail 0 |
//! ```
//!
//! A [`Member`] has the number of its column set, and of one entry for each tail:
//!
//! ```text
//! 63        54          45                9         0
//! | column set | tail 5's entry | … | tail 1's | tail 0's |
//! ```

use std::array::from_fn;

use crate::methods::colour::lines::{Colour, Lines, lines_of};

/// The fewest and the most tails that a code may have.
pub(crate) const FEW_TAILS: usize = 4;
pub(crate) const MANY_TAILS: usize = 6;

pub(crate) const MOST_KEY_BITS: u32 = 16;

const ENTRY_BITS: u32 = 9;
pub(crate) const MOST_ENTRIES: usize = 1 << ENTRY_BITS;

const SET_SHIFT: u32 = ENTRY_BITS * MANY_TAILS as u32;

/// The most column sets in a tile. One more number is left for [`Member::END`].
pub(crate) const MOST_SETS: usize = (1 << (u64::BITS - SET_SHIFT)) - 1;

// Keys are read from a word's upper half alone, and the tails of the widest board have room.
const _: () = assert!(MOST_KEY_BITS <= 32 && 64 - MOST_KEY_BITS <= SET_SHIFT);

/// For each tail, the number of its last entry that is needed.
pub(crate) type Reach = [u16; MANY_TAILS];

/// A placement on even rows, ready to be tested.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member(u64);

impl Member {
    /// Ends a run: its column set is never live.
    pub(super) const END: Member = Member(u64::MAX);

    /// No member of this column set, or of a later one, is less.
    #[inline(always)]
    pub(crate) fn first_of(set: usize) -> Member {
        Member((set as u64) << SET_SHIFT)
    }

    #[inline(always)]
    pub(crate) fn set(self) -> usize {
        (self.0 >> SET_SHIFT) as usize
    }

    /// Its entry in a tail, times `2^SCALE`. That takes two instructions.
    #[inline(always)]
    pub(crate) fn entry<const SCALE: u32>(self, tail: usize) -> usize {
        let turned = self.0.rotate_right((ENTRY_BITS * tail as u32).wrapping_sub(SCALE));
        turned as usize & (MOST_ENTRIES - 1) << SCALE
    }
}

/// How an entry is made: from an earlier one, and the plane of one more bit of the word.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub(crate) earlier: u16,
    pub(crate) bit: u16,
}

/// Some diagonals outside the key. Each subset that a member can use has an entry: first the empty
/// one, and then the likeliest.
pub(crate) struct Tail {
    first_bit: u32,
    /// By subset.
    entry_of: Vec<u16>,
    /// For entry 1 and all later ones.
    pub(crate) recipes: Vec<Recipe>,
}

/// What is free to choose in a code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) key_bits: u32,
    pub(crate) tails: usize,
}

pub(crate) struct Code {
    /// The word of a lone queen, by row and column.
    squares: Box<[[u64; 32]; 32]>,
    pub(crate) key_bits: u32,
    pub(crate) tails: Vec<Tail>,
    /// The bits of all the tails together.
    pub(crate) tail_bits: u32,
}

/// A diagonal: how far it lies from the middle, and which of the two directions it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Diagonal {
    offset: i32,
    direction: usize,
}

impl Diagonal {
    /// Those of one colour with two squares or more, the most central first.
    pub(crate) fn all(lines: Lines, colour: Colour) -> Vec<Diagonal> {
        let n = lines.n as i32;
        let both = (2 - n..n - 1)
            .flat_map(|offset| [0, 1].map(|direction| Diagonal { offset, direction }));
        let mut all: Vec<Diagonal> = both
            .filter(|it| (it.offset + [n - 1, 0][it.direction]).rem_euclid(2) == colour as i32)
            .collect();
        all.sort_by_key(|it| it.offset.abs());
        all
    }

    /// Its squares, as a share of those of the longest diagonal.
    pub(crate) fn length(self, lines: Lines) -> f64 {
        1.0 - f64::from(self.offset.abs()) / f64::from(lines.n)
    }

    /// The column where it crosses a row, which may be off the board.
    fn column(self, lines: Lines, row: i32) -> i32 {
        [self.offset + lines.n as i32 - 1 - row, row - self.offset][self.direction]
    }
}

impl Shape {
    /// The diagonals outside the key, each with its tail. A tail has one direction, so a member uses
    /// no more of it than it has queens; and they are dealt in turn, so all are about as likely.
    fn deal(self, diagonals: &[Diagonal]) -> impl Iterator<Item = (usize, Diagonal)> {
        let mut turns = [0; 2];
        diagonals[self.key_bits as usize..].iter().map(move |&diagonal| {
            let turn = &mut turns[diagonal.direction];
            let tail = *turn + diagonal.direction;
            *turn = if *turn + 2 == self.tails { 0 } else { *turn + 2 };
            (tail, diagonal)
        })
    }

    /// How many diagonals each tail has.
    pub(crate) fn tail_lens(self, diagonals: &[Diagonal]) -> Vec<u32> {
        let mut lens = vec![0; self.tails];
        self.deal(diagonals).for_each(|(tail, _)| lens[tail] += 1);
        lens
    }
}

impl Code {
    /// For members with so many queens. No tail of the shape may have more than [`MOST_ENTRIES`].
    pub(crate) fn new(lines: Lines, colour: Colour, queens: u32, shape: Shape) -> Code {
        assert!(shape.key_bits <= MOST_KEY_BITS && [FEW_TAILS, MANY_TAILS].contains(&shape.tails));
        let diagonals = Diagonal::all(lines, colour);
        let mut dealt = vec![Vec::new(); shape.tails];
        shape.deal(&diagonals).for_each(|(tail, diagonal)| dealt[tail].push(diagonal));
        let (mut tails, mut tail_bits) = (Vec::new(), 0);
        for diagonals in &dealt {
            tails.push(Tail::new(lines, diagonals, queens, tail_bits));
            tail_bits += diagonals.len() as u32;
        }
        let in_key = (0..64).rev().zip(&diagonals[..shape.key_bits as usize]);
        let mut squares = Box::new([[0; 32]; 32]);
        for (bit, diagonal) in in_key.chain((0..).zip(dealt.iter().flatten())) {
            for (row, squares) in (0..).zip(&mut squares[..lines.n as usize]) {
                if let Ok(column @ ..32) = usize::try_from(diagonal.column(lines, row)) {
                    squares[column] |= 1u64 << bit;
                }
            }
        }
        Code { squares, key_bits: shape.key_bits, tails, tail_bits }
    }

    /// The lower and the upper half of the word of a lone queen.
    #[inline(always)]
    pub(super) fn square(&self, row: u32, column: u32) -> [u32; 2] {
        let word = self.squares[row as usize][column as usize];
        [word as u32, (word >> 32) as u32]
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

    /// Makes a member of a word's halves and a column set below [`MOST_SETS`]. `TAILS` is the number
    /// of tails.
    #[inline(always)]
    pub(super) fn encoder<const TAILS: usize>(&self) -> impl Fn([u32; 2], usize) -> Member {
        let tails: [_; TAILS] = from_fn(|tail| {
            let Tail { first_bit, entry_of, .. } = &self.tails[tail];
            (*first_bit, &entry_of[..=entry_of.len() - 1])
        });
        move |[low, high], set| {
            let (word, mut member) =
                (u64::from(high) << 32 | u64::from(low), (set as u64) << SET_SHIFT);
            for (at, (first_bit, entry_of)) in (0..).zip(tails) {
                let subset = (word >> first_bit) as usize & (entry_of.len() - 1);
                member |= u64::from(entry_of[subset]) << (ENTRY_BITS * at);
            }
            Member(member)
        }
    }
}

impl Tail {
    fn new(lines: Lines, diagonals: &[Diagonal], queens: u32, first_bit: u32) -> Tail {
        // Minus the logarithm of the odds that a diagonal is used, roughly. It is positive, so a
        // subset comes after all of its own subsets.
        let rarity = |it: &Diagonal| (1000.0 * (0.3 - 1.7 * it.length(lines).ln())) as u32;
        let rarities: Vec<u32> = diagonals.iter().map(rarity).collect();
        let mut subsets: Vec<u32> =
            (1u32..1 << diagonals.len()).filter(|subset| subset.count_ones() <= queens).collect();
        assert!(subsets.len() < MOST_ENTRIES);
        subsets.sort_by_cached_key(|&subset| {
            lines_of(subset).map(|i| rarities[i as usize]).sum::<u32>()
        });
        let mut entry_of = vec![0; 1 << diagonals.len()];
        let recipes = (1..).zip(subsets).map(|(entry, subset)| {
            entry_of[subset as usize] = entry;
            let earlier = entry_of[(subset & (subset - 1)) as usize];
            Recipe { earlier, bit: (first_bit + subset.trailing_zeros()) as u16 }
        });
        Tail { first_bit, recipes: recipes.collect(), entry_of }
    }
}
