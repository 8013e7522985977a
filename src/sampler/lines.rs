//! The columns and diagonals of a board as one list of lines, and sets of them as bits.
//!
//! The list holds the columns, then the diagonals of one direction, then those of the other. Each
//! kind starts on a new word. Along a row, the lines of each kind have consecutive numbers, so the
//! free squares of a row come from three shifted runs of bits.

#[derive(Clone, Copy)]
pub(super) struct LineNumbering {
    pub(super) n: usize,
    /// The number of words that hold a bit for each square of a row.
    pub(super) row_words: usize,
}

impl LineNumbering {
    pub(super) fn new(n: usize) -> LineNumbering {
        LineNumbering { n, row_words: n.div_ceil(64).max(1) }
    }

    /// The number of words that hold a bit for each line.
    pub(super) fn words(self) -> usize {
        5 * self.row_words
    }

    pub(super) fn len(self) -> usize {
        64 * self.words()
    }

    /// The column and the two diagonals through a square.
    pub(super) fn through(self, row: usize, column: usize) -> [usize; 3] {
        let width = 64 * self.row_words;
        [column, width + row + column, 3 * width + (self.n - 1 - row) + column]
    }

    pub(super) fn take(self, taken: &mut [u64], row: usize, column: usize) {
        for line in self.through(row, column) {
            taken[line / 64] |= 1 << (line % 64);
        }
    }

    /// One word of the squares in a row that lie on no taken line.
    #[inline]
    pub(super) fn unattacked(self, taken: &[u64], row: usize, word: usize) -> u64 {
        let [_, rising, falling] = self.through(row, 64 * word);
        let from = |line: usize| {
            let pair = u128::from(taken[line / 64]) | u128::from(taken[line / 64 + 1]) << 64;
            (pair >> (line % 64)) as u64
        };
        !(taken[word] | from(rising) | from(falling))
    }
}

/// The positions of the bits that are set, in ascending order.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Adds up the values that a set of bits selects, with one lookup for every four bits.
pub(super) struct SubsetSums(Vec<[[f32; 16]; 16]>);

impl SubsetSums {
    /// There must be 64 values for each word.
    pub(super) fn new(values: &[f32]) -> SubsetSums {
        let of_four = |four: &[f32]| {
            std::array::from_fn(|set| ones(set as u64).map(|bit| four[bit]).sum::<f32>())
        };
        let of_word = |word: &[f32]| std::array::from_fn(|at| of_four(&word[4 * at..]));
        SubsetSums(values.chunks(64).map(of_word).collect())
    }

    #[inline]
    pub(super) fn of_word(&self, word: usize, bits: u64) -> f32 {
        let table = &self.0[word];
        let mut sums = [0.0; 4];
        for at in 0..16 {
            sums[at % 4] += table[at][(bits >> (4 * at)) as usize % 16];
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    pub(super) fn of(&self, words: &[u64]) -> f32 {
        words.iter().enumerate().map(|(word, &bits)| self.of_word(word, bits)).sum()
    }
}
