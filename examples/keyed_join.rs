//! Counts N-Queens solutions by the colour split, and fills its cells without a search.
//!
//! ```text
//! cargo run --release --example keyed_join 16
//! ```
//!
//! This is the last of the three programs of `docs/tour.md`; `colour_split.rs` explains tasks and cells.
//!
//! A colour splits once more. Its queens on even rows stand on columns of one parity, and those on odd
//! rows on columns of the other, so the two halves can clash only on diagonals. A way to place the first
//! half is a **member**, and a way to place the second is a **partner**. They **fit** if they have no
//! diagonal in common. So a cell is a number of pairs that fit, and counting those is the **join**.
//!
//! Testing the pairs one by one would be slow. Two ideas spare that.
//!
//! 1. Most clashes happen on the long diagonals through the middle. Those of them that a member uses are
//!    its **key**. The members with one key need only the partners that avoid it, the **survivors**.
//! 2. Each of 64 survivors gets one bit of a `u64`, its **slot**. The other diagonals are cut into a few
//!    short **tails**. For each subset of a tail, an **entry** marks the slots that avoid that subset.
//!    The AND of one entry from each tail then marks all the survivors that a member fits.
//!
//! Say that the tails are the diagonals {a, b} and {c, d}, and that a member uses a and d:
//!
//! ```text
//! the diagonals of four survivors     ac   b   bd   d
//! the entry of {a}                     0   1    1   1
//! the entry of {d}                     1   1    0   0
//! their AND                            0   1    0   0     the member fits only the second
//! ```

use rayon::prelude::*;

/// A set of rows or of columns, with bit i for line i.
type Lines = u32;

const EVEN_LINES: Lines = 0x5555_5555;
const ODD_LINES: Lines = !EVEN_LINES;

/// The colour of a square is the parity of its row plus its column.
pub const BLACK: u32 = 0;
pub const WHITE: u32 = 1;

/// A set of one colour's diagonals. The lowest bits are the key, and the tails follow them.
type Diagonals = u64;

const KEY_BITS: usize = 4;
const TAIL_BITS: usize = 6;
/// That makes 40 bits, and a colour has no more diagonals on a board of size 20.
const TAILS: usize = 6;

/// A set of up to 64 survivors, with a bit for each.
type Slots = u64;

/// A member or a partner. Nothing else about its queens matters.
#[derive(Clone, Copy)]
struct Placement {
    columns: Lines,
    diagonals: Diagonals,
}

impl Placement {
    fn key(&self) -> Diagonals {
        self.diagonals % (1 << KEY_BITS)
    }

    /// The subset of a tail that it uses.
    fn subset(&self, tail: usize) -> usize {
        let from_tail_on = self.diagonals >> first_bit(tail);
        from_tail_on as usize % (1 << TAIL_BITS)
    }
}

fn first_bit(tail: usize) -> usize {
    KEY_BITS + tail * TAIL_BITS
}

/// The numbers of the bits that are set, ascending.
fn bits_of(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let bit = set.trailing_zeros();
        set ^= 1 << bit;
        Some(bit as usize)
    })
}

/// The two diagonals of a square. The nearer one is to the middle of the board, the lower is its bit.
fn diagonals_of(n: u32, row: u32, column: u32) -> Diagonals {
    // One colour has every second diagonal, so two at the same distance can take neighbouring numbers.
    let number = |a: u32, b: u32| if a > b { a - b - 1 } else { b - a };
    let falling = number(row, column);
    let rising = number(row + column, n - 1);
    1 << (2 * falling) | 1 << (2 * rising + 1)
}

/// All the ways to put a queen on a square of one colour in each of some rows.
fn placements(n: u32, colour: u32, rows: Lines) -> Vec<Placement> {
    let mut found = vec![Placement { columns: 0, diagonals: 0 }];
    for row in (0..n).filter(|row| rows >> row & 1 == 1) {
        let on_rows_above = std::mem::take(&mut found);
        for column in (0..n).filter(|column| (row + column) % 2 == colour) {
            let columns = 1 << column;
            let diagonals = diagonals_of(n, row, column);
            for above in &on_rows_above {
                if above.columns & columns == 0 && above.diagonals & diagonals == 0 {
                    found.push(Placement {
                        columns: above.columns | columns,
                        diagonals: above.diagonals | diagonals,
                    });
                }
            }
        }
    }
    found
}

/// For each tail and each of its subsets, the slots whose survivors avoid that subset.
struct Entries([[Slots; 1 << TAIL_BITS]; TAILS]);

impl Entries {
    /// There are 1 to 64 survivors.
    fn new(survivors: &[Placement]) -> Entries {
        let mut users_of_diagonal: [Slots; 64] = [0; 64];
        for (slot, survivor) in survivors.iter().enumerate() {
            for diagonal in bits_of(survivor.diagonals) {
                users_of_diagonal[diagonal] |= 1 << slot;
            }
        }
        // Every survivor avoids the empty subset. Any other has one diagonal more than a smaller one.
        let all_slots = Slots::MAX >> (64 - survivors.len());
        let mut entries = [[all_slots; 1 << TAIL_BITS]; TAILS];
        for (tail, of_tail) in entries.iter_mut().enumerate() {
            for subset in 1..of_tail.len() {
                let bit = subset.trailing_zeros() as usize;
                let smaller = subset ^ 1 << bit;
                of_tail[subset] = of_tail[smaller] & !users_of_diagonal[first_bit(tail) + bit];
            }
        }
        Entries(entries)
    }

    /// The slots whose survivors fit a member.
    fn fits(&self, member: &Placement) -> Slots {
        let mut fits = Slots::MAX;
        for (tail, of_tail) in self.0.iter().enumerate() {
            fits &= of_tail[member.subset(tail)];
        }
        fits
    }
}

/// The join. Returns the cells of a colour that has these rows, with a set of columns as the index.
pub fn cells(n: u32, colour: u32, rows: Lines) -> Vec<u64> {
    let mut members = placements(n, colour, rows & EVEN_LINES);
    let partners = placements(n, colour, rows & ODD_LINES);
    members.sort_unstable_by_key(Placement::key);

    let mut cells = vec![0; 1 << n];
    for members_of_key in members.chunk_by(|a, b| a.key() == b.key()) {
        let key = members_of_key[0].key();
        let mut all_survivors = partners.clone();
        all_survivors.retain(|partner| partner.diagonals & key == 0);
        for survivors in all_survivors.chunks(64) {
            let entries = Entries::new(survivors);
            for member in members_of_key {
                for slot in bits_of(entries.fits(member)) {
                    let columns = member.columns | survivors[slot].columns;
                    cells[columns as usize] += 1;
                }
            }
        }
    }
    cells
}

/// The number of solutions whose queens on black squares stand in exactly these rows.
fn task_sum(n: u32, black_rows: Lines) -> u64 {
    let all = (1 << n) - 1;
    let white_rows = all ^ black_rows;
    // Black's queens on odd rows and white's on even rows must share the odd columns among them.
    let on_odd_columns = (black_rows & ODD_LINES) | (white_rows & EVEN_LINES);
    if on_odd_columns.count_ones() != n / 2 {
        return 0;
    }
    let black = cells(n, BLACK, black_rows);
    let white = cells(n, WHITE, white_rows);
    let mut sum = 0;
    for black_columns in 0..=all as usize {
        sum += black[black_columns] * white[all as usize ^ black_columns];
    }
    sum
}

/// N is at most 20. The count is then below 20!, which fits 64 bits.
pub fn count(n: u32) -> u64 {
    (0..1 << n).into_par_iter().map(|black_rows| task_sum(n, black_rows)).sum()
}

fn main() -> Result<(), &'static str> {
    let n = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let n = n.filter(|&n| n <= 20).ok_or("give a size from 0 to 20")?;
    println!("{}", count(n));
    Ok(())
}
