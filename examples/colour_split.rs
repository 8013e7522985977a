//! Counts N-Queens solutions without visiting any: it counts each colour alone, and multiplies.
//!
//! ```text
//! cargo run --release --example colour_split 14
//! ```
//!
//! This is the second of the three programs of `docs/tour.md`. A diagonal has squares of one colour
//! only, so a queen on a black square can attack one on a white square only along a row or a column.
//! So give black some rows and as many columns, and give white all the others. Then any way to place
//! black's queens makes a solution with any way to place white's.
//!
//! One choice of black's rows is a **task**. The number of ways to place one colour's queens, on its
//! rows and on one set of columns, is a **cell**.

use std::collections::HashMap;

use rayon::prelude::*;

/// A set of rows or of columns, with bit i for line i.
type Lines = u32;

const EVEN_LINES: Lines = 0x5555_5555;

/// The colour of a square is the parity of its row plus its column.
pub const BLACK: u32 = 0;
pub const WHITE: u32 = 1;

/// The textbook search, on the squares of one colour.
struct Search {
    colour: u32,
    /// The columns that it may use.
    columns: Lines,
    /// For each set of columns, the placements that were found on exactly that set.
    cells: HashMap<Lines, u64>,
}

impl Search {
    /// Goes on from `row`. Bit 0 of `rows_left` is for that row, bit 1 for the next, and so on.
    fn place(&mut self, row: u32, rows_left: Lines, taken: Lines, left: Lines, right: Lines) {
        if rows_left == 0 {
            *self.cells.entry(taken).or_default() += 1;
            return;
        }
        let rows_below = rows_left >> 1;
        if rows_left & 1 == 0 {
            // This row is the other colour's, but the diagonals run on through it.
            self.place(row + 1, rows_below, taken, left >> 1, right << 1);
            return;
        }
        let of_colour = EVEN_LINES << ((row + self.colour) % 2);
        let mut free = self.columns & of_colour & !(taken | left | right);
        while free != 0 {
            let queen = 1 << free.trailing_zeros();
            free ^= queen;
            let left = (left | queen) >> 1;
            let right = (right | queen) << 1;
            self.place(row + 1, rows_below, taken | queen, left, right);
        }
    }
}

/// The cells of a colour that has these rows, for the subsets of `columns`. Those of 0 are left out.
pub fn cells(colour: u32, rows: Lines, columns: Lines) -> HashMap<Lines, u64> {
    let mut search = Search { colour, columns, cells: HashMap::new() };
    search.place(0, rows, 0, 0, 0);
    search.cells
}

/// The number of solutions whose queens on black squares stand in exactly these rows.
fn task_sum(all: Lines, black_rows: Lines) -> u64 {
    let black = cells(BLACK, black_rows, all);
    let white = cells(WHITE, all ^ black_rows, all);
    let mut sum = 0;
    for (black_columns, black_cell) in black {
        let white_cell = white.get(&(all ^ black_columns)).unwrap_or(&0);
        sum += black_cell * white_cell;
    }
    sum
}

/// N is at most 20. The count is then below 20!, which fits 64 bits.
pub fn count(n: u32) -> u64 {
    let all = (1 << n) - 1;
    (0..=all).into_par_iter().map(|black_rows| task_sum(all, black_rows)).sum()
}

fn main() -> Result<(), &'static str> {
    let n = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let n = n.filter(|&n| n <= 20).ok_or("give a size from 0 to 20")?;
    println!("{}", count(n));
    Ok(())
}
