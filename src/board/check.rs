//! Finds what keeps a placement from being a solution.

use std::fmt;

use super::{Board, Square};

/// Why a placement is not a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The queens on these squares attack each other.
    Attack(Square, Square),
    /// This row has no queen.
    EmptyRow(usize),
    /// The puzzle has a queen on this square, and the placement has none.
    Missing(Square),
    /// The placement has a queen on this square, which the puzzle blocks.
    Blocked(Square),
}

impl Fault {
    /// Tells the fault with rows and columns numbered from `first`. `Display` numbers them from 1.
    ///
    /// ```
    /// assert_eq!(queens::Fault::EmptyRow(2).numbered_from(0), "row 2 has no queen");
    /// ```
    pub fn numbered_from(self, first: usize) -> String {
        let (a, b) = match self {
            Fault::EmptyRow(row) => return format!("row {} has no queen", row + first),
            Fault::Missing(square) => {
                return format!("the given queen on {} is missing", square.numbered_from(first));
            }
            Fault::Blocked(square) => {
                return format!(
                    "the queen on {} stands on a blocked square",
                    square.numbered_from(first)
                );
            }
            Fault::Attack(a, b) => (a, b),
        };
        let [row_a, row_b] = [a.row + first, b.row + first];
        let squares = format!("{} and {}", a.numbered_from(first), b.numbered_from(first));
        let line = if a.column == b.column { "column" } else { "diagonal" };
        match row_a == row_b {
            true => format!("row {row_a} has two queens, on {squares}"),
            false => {
                format!("rows {row_a} and {row_b} attack each other: {squares} share a {line}")
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.numbered_from(1))
    }
}

impl Board {
    /// Up to `most` reasons why the given queens are not a solution, attacks first. There is none
    /// if they are one.
    ///
    /// ```
    /// use queens::{Board, Fault, Square};
    ///
    /// let board = Board::new(2)?.with_queens([Square::new(0, 0), Square::new(1, 1)])?;
    /// assert_eq!(board.faults(5), [Fault::Attack(Square::new(0, 0), Square::new(1, 1))]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn faults(&self, most: usize) -> Vec<Fault> {
        let attacks = self.attacking_pairs(most).into_iter().map(|(a, b)| Fault::Attack(a, b));
        attacks.chain(self.open_rows().into_iter().map(Fault::EmptyRow)).take(most).collect()
    }

    /// The ways in which the given queens do not meet the conditions of a puzzle.
    ///
    /// ```
    /// use queens::{Board, Fault, Square};
    ///
    /// let puzzle = Board::new(4)?.with_blocked([Square::new(0, 1)])?;
    /// let placement: Board = "2 4 1 3".parse()?;
    /// assert!(placement.faults_against(&puzzle).eq([Fault::Blocked(Square::new(0, 1))]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn faults_against(&self, puzzle: &Board) -> impl Iterator<Item = Fault> {
        let missing = puzzle.queens.iter().filter(|&&square| !self.has_queen(square));
        let blocked = self.queens.iter().filter(|&&square| puzzle.is_blocked(square));
        missing.copied().map(Fault::Missing).chain(blocked.copied().map(Fault::Blocked))
    }

    /// The number of all its faults. That can be far too many to list, but this does not list them.
    ///
    /// ```
    /// assert_eq!("1 1 1 0".parse::<queens::Board>()?.fault_count(), 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn fault_count(&self) -> u128 {
        let pairs_alike = |mut lines: Vec<[usize; 2]>| {
            lines.sort_unstable();
            let pairs = |len: u128| len * (len - 1) / 2;
            lines.chunk_by(|a, b| a == b).map(|alike| pairs(alike.len() as u128)).sum::<u128>()
        };
        let sharing = |first: usize, second: usize| {
            let lines = self.queens.iter().map(|&queen| self.lines(queen));
            pairs_alike(lines.map(|lines| [lines[first], lines[second]]).collect())
        };
        // On a torus of even size, two queens can share both their diagonals.
        let attacks = (0..4).map(|line| sharing(line, line)).sum::<u128>() - sharing(2, 3);
        attacks + self.open_rows().len() as u128
    }

    /// Most boards that are checked are small and legal, and this tells so without any list.
    fn has_attack_on_narrow_board(&self) -> bool {
        let mut taken = [0u128; 4];
        for &queen in &self.queens {
            for (taken, line) in taken.iter_mut().zip(self.lines(queen)) {
                *taken |= 1 << line;
            }
        }
        taken.iter().any(|lines| (lines.count_ones() as usize) < self.queens.len())
    }

    /// Up to `most` pairs of given queens that attack each other, in reading order.
    pub(crate) fn attacking_pairs(&self, most: usize) -> Vec<(Square, Square)> {
        let mut pairs = Vec::new();
        if self.queens.len() < 2 || self.size <= 64 && !self.has_attack_on_narrow_board() {
            return pairs;
        }
        for direction in 0..4 {
            // Each line keeps a chain of its queens, which are numbered from 1 here.
            let mut latest = vec![0; 2 * self.size];
            let mut before = Vec::with_capacity(self.queens.len());
            let enough = pairs.len().saturating_add(most);
            for (number, &queen) in (1..).zip(&self.queens) {
                let mut other: usize =
                    std::mem::replace(&mut latest[self.lines(queen)[direction]], number);
                before.push(other);
                while other != 0 && pairs.len() < enough {
                    pairs.push((self.queens[other - 1], queen));
                    other = before[other - 1];
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.truncate(most);
        pairs
    }
}
