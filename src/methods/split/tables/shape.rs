//! Deals a colour's diagonals to the key and to the tails.

use super::member::{MOST_ENTRIES, is_wide};
use crate::methods::split::lines::{Colour, choose};
use crate::methods::split::open::Open;

pub(crate) const MOST_KEY_BITS: u32 = 16;

/// The number of diagonals in the key, and the number of tails.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) key_bits: u32,
    pub(crate) tails: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Diagonal {
    /// How far it lies from the middle.
    pub(super) offset: i32,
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
    pub(super) fn squares(self, n: i32) -> impl Iterator<Item = (usize, usize)> {
        let column = move |row: i32| [self.offset + n - 1 - row, row - self.offset][self.direction];
        let rows = (0..n).filter(move |&row| (0..n).contains(&column(row)));
        rows.map(move |row| (row as usize, column(row) as usize))
    }
}

impl Shape {
    /// The diagonals of each tail. A tail has one direction, so a member uses no more of it than it
    /// has queens. The diagonals are dealt in turn, so that all tails are about equally busy.
    pub(super) fn deal(self, diagonals: &[Diagonal]) -> Vec<Vec<Diagonal>> {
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
