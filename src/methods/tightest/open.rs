//! A board of any width on which queens can be placed and taken back. It keeps count of the free
//! squares in each open row and column, so the tightest line is quick to find.

use crate::board::{Board, Square};
use crate::error::{Error, Result};

/// The time and the memory of a search grow with the square of the number of open rows.
pub(super) const MOST_OPEN_ROWS: usize = 10_000;

/// The index of a line that is not open.
const CLOSED: u32 = u32::MAX;

/// The bytes that a search may need: a bit for each cell, and two bytes for half of them in a stack
/// that grows by an eighth.
pub(super) fn search_bytes(open_rows: usize) -> u64 {
    (open_rows * (open_rows + 1)) as u64 * 10 / 8
}

pub(super) fn out_of_memory(open_rows: usize) -> Error {
    let needed = search_bytes(open_rows).div_ceil(1 << 20);
    Error::Limit(format!("this search needs up to {needed} MiB of memory, and cannot get it"))
}

/// A square, as indices into the rows and the columns that were open at the start.
pub(super) type Cell = [usize; 2];

/// An open row (axis 0) or column (axis 1).
#[derive(Clone, Copy)]
pub(super) struct OpenLine {
    pub(super) axis: usize,
    pub(super) index: usize,
}

impl OpenLine {
    /// Where it crosses a line of the other axis.
    pub(super) fn cell(self, other: usize) -> Cell {
        if self.axis == 0 { [self.index, other] } else { [other, self.index] }
    }
}

#[derive(Clone)]
pub(super) struct OpenBoard {
    pub(super) n: usize,
    pub(super) torus: bool,
    /// For each axis, where on the board each line lies.
    pub(super) places: [Vec<usize>; 2],
    /// For each column of the board, its index while it is open.
    column_at: Vec<u32>,
    /// For each axis, the lines; those still open come first.
    order: [Vec<usize>; 2],
    open: usize,
    /// For each axis, the free squares of each line. A closed line keeps its last number.
    free: [Vec<i32>; 2],
    /// The diagonals that have a queen, as [`Board::lines`] numbers them.
    taken: [Vec<bool>; 2],
    /// A bit for each cell.
    blocked: Vec<u64>,
    /// The queens placed, in order.
    placed: Vec<Cell>,
}

impl OpenBoard {
    /// Returns `None` if the board is known to have no solution.
    pub(super) fn new(board: &Board) -> Result<Option<Self>> {
        if board.is_hopeless() {
            return Ok(None);
        }
        let n = board.size();
        let places = [board.open_rows(), board.open_columns()];
        let open = places[0].len();
        if open > MOST_OPEN_ROWS {
            return Err(Error::Limit(format!(
                "this board has {open} open rows; a search takes at most {MOST_OPEN_ROWS}"
            )));
        }
        let mut column_at = vec![CLOSED; n];
        for (&column, index) in places[1].iter().zip(0..) {
            column_at[column] = index;
        }
        let mut taken = [vec![false; 2 * n], vec![false; 2 * n]];
        for [_, _, sum, difference] in board.queens().iter().map(|&queen| board.lines(queen)) {
            taken[0][sum] = true;
            taken[1][difference] = true;
        }
        let mut blocked = Vec::new();
        blocked.try_reserve_exact((open * open).div_ceil(64)).map_err(|_| out_of_memory(open))?;
        blocked.resize((open * open).div_ceil(64), 0);
        for square in board.blocked().iter().filter(|square| column_at[square.column] != CLOSED) {
            if let Ok(row) = places[0].binary_search(&square.row) {
                let bit = row * open + column_at[square.column] as usize;
                blocked[bit / 64] |= 1 << (bit % 64);
            }
        }
        let order = [(); 2].map(|()| (0..open).collect());
        let free = [vec![0; open], vec![0; open]];
        let mut board = OpenBoard {
            n,
            torus: board.is_torus(),
            places,
            column_at,
            order,
            open,
            free,
            taken,
            blocked,
            placed: Vec::new(),
        };
        for row in 0..open {
            for column in 0..open {
                board.change_free([row, column], 1);
            }
        }
        Ok(Some(board))
    }

    /// The number of rows that are still open.
    pub(super) fn open(&self) -> usize {
        self.open
    }

    pub(super) fn placed(&self) -> &[Cell] {
        &self.placed
    }

    /// The open lines of an axis, in no particular order.
    pub(super) fn lines(&self, axis: usize) -> &[usize] {
        &self.order[axis][..self.open]
    }

    pub(super) fn free_squares(&self, line: OpenLine) -> u32 {
        self.free[line.axis][line.index] as u32
    }

    pub(super) fn square(&self, [row, column]: Cell) -> Square {
        Square::new(self.places[0][row], self.places[1][column])
    }

    /// The cell of a square in an open row and an open column.
    pub(super) fn cell(&self, square: Square) -> Cell {
        [
            self.places[0].partition_point(|&row| row < square.row),
            self.column_at[square.column] as usize,
        ]
    }

    /// Whether a cell on an open row and an open column can take a queen.
    #[inline]
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        let [sum, difference] = self.diagonals(cell);
        let bit = cell[0] * self.places[0].len() + cell[1];
        !(self.taken[0][sum]
            | self.taken[1][difference]
            | (self.blocked[bit / 64] >> (bit % 64) & 1 == 1))
    }

    /// The free cells of an open line.
    pub(super) fn cells(&self, line: OpenLine) -> impl Iterator<Item = Cell> {
        let cells = self.lines(1 - line.axis).iter().map(move |&other| line.cell(other));
        cells.filter(|&cell| self.is_free(cell))
    }

    /// The open line with the fewest free squares.
    pub(super) fn tightest(&self) -> Option<OpenLine> {
        let lines = (0..2)
            .flat_map(|axis| self.lines(axis).iter().map(move |&index| OpenLine { axis, index }));
        lines.min_by_key(|&line| self.free_squares(line))
    }

    /// `cell` must be free.
    pub(super) fn place(&mut self, cell: Cell) {
        self.open -= 1;
        for (order, line) in self.order.iter_mut().zip(cell) {
            let at = order.iter().position(|&other| other == line).expect("every line is listed");
            order.swap(at, self.open);
        }
        let column = self.square(cell).column;
        let [sum, difference] = self.diagonals(cell);
        self.column_at[column] = CLOSED;
        self.change_attacked(cell, -1);
        self.taken[0][sum] = true;
        self.taken[1][difference] = true;
        self.placed.push(cell);
    }

    /// Takes back queens until `keep` are left.
    pub(super) fn take_back(&mut self, keep: usize) {
        while self.placed.len() > keep
            && let Some(cell) = self.placed.pop()
        {
            let column = self.square(cell).column;
            let [sum, difference] = self.diagonals(cell);
            self.taken[0][sum] = false;
            self.taken[1][difference] = false;
            self.change_attacked(cell, 1);
            self.column_at[column] = cell[1] as u32;
            self.open += 1;
        }
    }

    #[inline]
    pub(super) fn diagonals(&self, cell: Cell) -> [usize; 2] {
        self.square(cell).diagonals(self.n, self.torus)
    }

    #[inline]
    fn change_free(&mut self, cell: Cell, change: i32) {
        let change = change * i32::from(self.is_free(cell));
        self.free[0][cell[0]] += change;
        self.free[1][cell[1]] += change;
    }

    /// Counts, in the lines that stay open, the free squares that a queen on `cell` attacks. Her
    /// diagonals cross nowhere else, since a torus with solutions has an odd size.
    fn change_attacked(&mut self, cell: Cell, change: i32) {
        let n = self.n;
        let queen = self.square(cell);
        for i in 0..self.open {
            let row = self.order[0][i];
            let column = self.order[1][i];
            self.free[0][row] += change * i32::from(self.is_free([row, cell[1]]));
            self.free[1][column] += change * i32::from(self.is_free([cell[0], column]));
            let distance = self.places[0][row].abs_diff(queen.row);
            for column in [queen.column + distance, queen.column.wrapping_sub(distance)] {
                let column = if self.torus { column.wrapping_add(n) % n } else { column };
                if let Some(&column) =
                    self.column_at.get(column).filter(|&&column| column != CLOSED)
                {
                    self.change_free([row, column as usize], change);
                }
            }
        }
    }
}
