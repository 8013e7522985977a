//! The squares of a torus, and its symmetries.

/// A square, or the way from one square to another. Both numbers are below the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square {
    pub(super) row: u32,
    pub(super) column: u32,
}

impl Square {
    pub(super) const ORIGIN: Square = Square { row: 0, column: 0 };

    /// A table with an entry for each square has this length.
    pub(super) const INDICES: usize = 32 * 32;

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        (32 * self.row + self.column) as usize % Square::INDICES
    }
}

/// A symmetry that keeps the origin, as a matrix. Every other symmetry is one of these and then a shift.
#[derive(Clone, Copy)]
pub(super) struct Map([[u32; 2]; 2]);

/// The size is 5 to 31, and shares no factor with 6.
#[derive(Clone, Copy)]
pub(super) struct Torus {
    pub(super) n: u32,
}

impl Torus {
    pub(super) fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.n).flat_map(move |row| (0..self.n).map(move |column| Square { row, column }))
    }

    /// The way that leads from one square to another.
    #[inline(always)]
    pub(super) fn way(self, from: Square, to: Square) -> Square {
        let less = |a: u32, b: u32| if a >= b { a - b } else { a + self.n - b };
        Square { row: less(to.row, from.row), column: less(to.column, from.column) }
    }

    pub(super) fn shifted(self, square: Square, way: Square) -> Square {
        let plus = |a: u32, b: u32| if a + b < self.n { a + b } else { a + b - self.n };
        Square { row: plus(square.row, way.row), column: plus(square.column, way.column) }
    }

    /// Whether two squares share a row, a column or a diagonal. A square shares them with itself.
    pub(super) fn share_a_line(self, a: Square, b: Square) -> bool {
        let Square { row, column } = self.way(a, b);
        row == 0 || column == 0 || row == column || row + column == self.n
    }

    pub(super) fn image(self, Map(matrix): Map, square: Square) -> Square {
        let [row, column] = matrix.map(|[a, b]| (a * square.row + b * square.column) % self.n);
        Square { row, column }
    }

    /// All the maps that take lines of attack to lines of attack. Each is a multiple of one of eight.
    pub(super) fn maps(self) -> Vec<Map> {
        let mut maps = Vec::new();
        for u in (1..self.n).filter(|&u| self.reciprocal(u).is_some()) {
            let minus_u = self.n - u;
            // The first four keep the diagonals, and the others turn them into rows and columns.
            let matrices = [
                [[u, 0], [0, u]],
                [[u, 0], [0, minus_u]],
                [[0, u], [u, 0]],
                [[0, u], [minus_u, 0]],
                [[u, u], [u, minus_u]],
                [[u, u], [minus_u, u]],
                [[u, minus_u], [u, u]],
                [[minus_u, u], [u, u]],
            ];
            maps.extend(matrices.map(Map));
        }
        maps
    }

    /// The map that undoes another.
    pub(super) fn inverse(self, Map([[a, b], [c, d]]): Map) -> Map {
        let n = self.n;
        let determinant = (a * d + (n - b) * c) % n;
        let scale = self.reciprocal(determinant).expect("2 and u share no factor with the size");
        Map([[d, n - b], [n - c, a]].map(|row| row.map(|entry| entry * scale % n)))
    }

    fn reciprocal(self, number: u32) -> Option<u32> {
        (1..self.n).find(|other| number * other % self.n == 1)
    }
}
