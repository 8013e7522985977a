//! The squares of a board that can take a queen, which we call **open**, and what follows from them.
//!
//! The split holds for any set of open squares. If a row has open squares of only one colour, that colour must
//! get the row, which halves the number of tasks. The same goes for columns.
//!
//! The number of black's even rows is the number of a layer. From it follows how many queens each colour has on
//! even rows and on odd rows.

use super::lines::{Colour, LineSet, Lines, Symmetry, lines_of, subsets};
use crate::board::{Board, Square};

/// The indices of the arrays below that are for rows and for columns.
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// For each row, a bit for each column.
type SquareSet = [LineSet; 32];

/// The open squares of a board. The board is first turned or mirrored to the side on which it is counted fastest.
/// The positions in a checkpoint depend on that side, so the choice must never change.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub(crate) lines: Lines,
    /// The squares of the given queens are not among these.
    pub(crate) squares: SquareSet,
    /// The lines that have a given queen. The first index is `ROWS` or `COLUMNS`, and the second is her colour.
    given: [[LineSet; 2]; 2],
    /// The lines that a colour must get, since the other has no square on them. The indices are the same.
    forced: [[LineSet; 2]; 2],
}

impl Open {
    pub(crate) fn empty(n: u32) -> Open {
        let lines = Lines::new(n);
        Open { lines, squares: [lines.all; 32], given: [[0; 2]; 2], forced: [[0; 2]; 2] }
    }

    /// The board is flat, and at most 32 wide.
    pub(crate) fn of(board: &Board) -> Open {
        let n = board.size();
        if board.is_empty() {
            return Open::empty(n as u32);
        }
        let all = (0..n * n).map(|at| Square::new(at / n, at % n));
        let free: Vec<Square> = all.filter(|&square| board.is_free(square)).collect();
        let (free, given) =
            if board.is_hopeless() { (&[][..], &[][..]) } else { (&free[..], board.queens()) };
        let turned = |turn: u32| {
            let [free, given] = [free, given].map(|squares| mask(n, squares, turn));
            Open::new(Lines::new(n as u32), free, given)
        };
        // Symmetry spares the most work. After that it pays to have given queens on even rows, which leaves fewer members.
        let gain = |open: &Open| {
            let given = open.given[ROWS][0] | open.given[ROWS][1];
            (open.lines.symmetry.gain(), (given & open.lines.even).count_ones())
        };
        (0..8).rev().map(turned).max_by_key(gain).expect("there are eight")
    }

    fn new(lines: Lines, squares: SquareSet, given: SquareSet) -> Open {
        let all: SquareSet = std::array::from_fn(|row| squares[row] | given[row]);
        let [held, usable] = [given, all].map(|squares| lines_with_each_colour(&squares));
        let forced = usable.map(|[black, white]| [lines.all & !white, lines.all & !black]);
        let lines = Lines { symmetry: symmetry(lines, &all), ..lines };
        Open { lines, squares, given: held, forced }
    }

    /// The rows that may go to either colour. Each is a bit of a position.
    pub(crate) fn choice_rows(&self) -> LineSet {
        self.lines.all & !(self.forced[ROWS][0] | self.forced[ROWS][1])
    }

    /// Black's rows at a position.
    #[inline]
    pub(crate) fn rows_at(&self, position: u32) -> LineSet {
        let insert = |set: LineSet, row: u32| set + (set >> row << row);
        lines_of(self.lines.all ^ self.choice_rows()).fold(position, insert) | self.forced[ROWS][0]
    }

    /// The sets of rows, or of columns, of one parity that black can have in a layer. Returns `None` if
    /// there is no such set.
    fn choice(&self, axis: usize, layer: u32, parity: usize) -> Option<LineChoice> {
        let [black, white] = self.forced[axis];
        let lines = self.lines.of_parity(parity);
        let fixed = black & lines;
        let among = lines & !(black | white);
        let count = layer.checked_sub(parity as u32 * (self.lines.n % 2) + fixed.count_ones())?;
        (black & white == 0 && count <= among.count_ones()).then_some(LineChoice {
            fixed,
            among,
            count,
        })
    }

    pub(crate) fn row_choice(&self, layer: u32, parity: usize) -> Option<LineChoice> {
        self.choice(ROWS, layer, parity)
    }

    pub(crate) fn column_choice(&self, layer: u32, parity: usize) -> Option<LineChoice> {
        self.choice(COLUMNS, layer, parity)
    }

    /// Whether a layer has row sets and column sets at all.
    pub(crate) fn has_layer(&self, layer: u32) -> bool {
        (0..4).all(|which| self.choice(which / 2, layer, which % 2).is_some())
    }

    /// The queens to place for a colour on even rows, and on odd rows.
    pub(crate) fn queens(&self, layer: u32, colour: Colour) -> [u32; 2] {
        let all = match colour {
            Colour::Black => [layer, layer - self.lines.n % 2],
            Colour::White => [self.lines.even.count_ones() - layer; 2],
        };
        let given = self.given[ROWS][colour as usize];
        [0, 1].map(|parity| all[parity] - (given & self.lines.of_parity(parity)).count_ones())
    }

    /// A colour's rows of one parity that need a queen, if black has the rows `black`.
    pub(crate) fn rows(&self, colour: Colour, black: LineSet, parity: usize) -> LineSet {
        self.lines.of_colour(colour, black, parity) & !self.given[ROWS][colour as usize]
    }

    /// The same for columns.
    pub(crate) fn columns(&self, colour: Colour, black: LineSet, parity: usize) -> LineSet {
        self.lines.of_colour(colour, black, parity) & !self.given[COLUMNS][colour as usize]
    }

    /// Of the squares that a colour may use on its even rows, or on its odd rows, the share that is open.
    pub(crate) fn density(&self, colour: Colour, row_parity: usize) -> f64 {
        let may_have = |axis: usize, parity: usize| {
            let taken =
                self.given[axis][colour as usize] | self.forced[axis][colour.other() as usize];
            self.lines.of_parity(parity) & !taken
        };
        let [rows, columns] =
            [may_have(ROWS, row_parity), may_have(COLUMNS, row_parity ^ colour as usize)];
        let open: u32 =
            lines_of(rows).map(|row| (self.squares[row as usize] & columns).count_ones()).sum();
        f64::from(open.max(1)) / f64::from((rows.count_ones() * columns.count_ones()).max(1))
    }
}

/// Some sets of lines. Each has all the lines of `fixed`, and any `count` of the lines of `among`.
#[derive(Clone, Copy)]
pub(crate) struct LineChoice {
    fixed: LineSet,
    pub(crate) among: LineSet,
    pub(crate) count: u32,
}

impl LineChoice {
    pub(crate) fn sets(self) -> impl Iterator<Item = LineSet> {
        let chosen = subsets(self.among).filter(move |set| set.count_ones() == self.count);
        chosen.map(move |set| set | self.fixed)
    }
}

/// The squares after a `turn`, which is numbered as in [`Square::image`].
fn mask(n: usize, squares: &[Square], turn: u32) -> SquareSet {
    let mut mask = [0; 32];
    for Square { row, column } in squares.iter().map(|square| square.image(n, turn)) {
        mask[row] |= 1 << column;
    }
    mask
}

/// The rows, and the columns, that have one of the squares in each colour.
fn lines_with_each_colour(squares: &SquareSet) -> [[LineSet; 2]; 2] {
    let mut found = [[0; 2]; 2];
    for (row, &columns) in (0..).zip(squares) {
        for column in lines_of(columns) {
            let colour = ((row + column) % 2) as usize;
            found[ROWS][colour] |= 1 << row;
            found[COLUMNS][colour] |= 1 << column;
        }
    }
    found
}

fn symmetry(lines: Lines, squares: &SquareSet) -> Symmetry {
    let n = lines.n as usize;
    let on_row = |row: usize| lines_of(squares[row]).map(move |it| Square::new(row, it as usize));
    let list: Vec<Square> = (0..n).flat_map(on_row).collect();
    let [upside_down, mirrored, half_turn, transposed] =
        [1, 2, 3, 4].map(|turn| mask(n, &list, turn) == *squares);
    // On an even board a mirror swaps the colours.
    let of_rows = match lines.is_odd() {
        true => Symmetry::Rows([upside_down || half_turn, false, false]),
        false => Symmetry::Rows([half_turn, mirrored, upside_down]),
    };
    match transposed {
        true if mirrored => Symmetry::All,
        true => Symmetry::Transpose,
        false => of_rows,
    }
}
