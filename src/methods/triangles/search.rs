//! Finds the solutions that hold the triangle of one kind, and none of an earlier kind.
//!
//! A board is kept as the free squares of all its rows, which fill a few vectors. The next queen goes to the
//! row with the fewest, and a board is given up once some row, column or diagonal has none. A square that
//! would make an earlier kind with two of the queens is **banned**, and is then no longer free.
//!
//! The CPU could not foresee which boards live on. So each depth has a list of boards, as in
//! `rows/vector.rs`: all are written there, and the list grows only by those that live.

use super::classes::{Classes, Columns};
use super::kinds::Kinds;
use super::torus::{Square, Torus};
use crate::engine::{Stop, Stoppable};
use crate::simd::{Isa, Lanes, dispatch, vectorized};

/// So many boards of one depth are made at a time.
const BOARDS_AT_ONCE: usize = 64;
const MOST_MOVES: usize = 32 * BOARDS_AT_ONCE;

/// Few boards have more choices than this, so a loop over so many mostly runs once.
const USUAL_CHOICES: usize = 3;

/// A row has this bit until it gets its queen. No torus that is searched has 32 columns.
const OPEN: u32 = 1 << 31;

/// A bit for each square of each row. On a board those are the free squares and the queens.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rows([u32; 32]);

impl Rows {
    const NONE: Rows = Rows([0; _]);

    /// The rows of the squares that pass a test, all of which are open.
    fn of(torus: Torus, is_free: impl Fn(Square) -> bool) -> Rows {
        let mut rows = Rows::NONE;
        for square in torus.squares() {
            rows.0[square.row as usize] |= OPEN | u32::from(is_free(square)) << square.column;
        }
        rows
    }

    #[inline(always)]
    pub(super) fn squares_in(&self, row: u32) -> u32 {
        self.0[row as usize % 32] & !OPEN
    }

    /// A bit for each row that has its queen.
    #[inline(always)]
    fn filled(&self, torus: Torus) -> u32 {
        let mut open = 0;
        for row in 0..32 {
            open |= self.0[row] >> 31 << row;
        }
        !open & ((1 << torus.n) - 1)
    }

    #[inline(always)]
    fn queen_in(&self, row: u32) -> Square {
        Square { row, column: self.squares_in(row).trailing_zeros() }
    }

    /// The open row with the fewest free squares.
    #[inline(always)]
    pub(super) fn tightest_row(&self) -> u32 {
        let mut least = u32::MAX;
        for row in 0..32 {
            let is_filled = !self.0[row as usize] & OPEN;
            least = least.min(is_filled | self.0[row as usize].count_ones() << 5 | row);
        }
        least % 32
    }

    /// Whether every column and every diagonal has a queen or a free square.
    #[inline(always)]
    fn covers_all_lines(&self, torus: Torus) -> bool {
        let mut columns = 0;
        let mut rising = 0;
        let mut falling = 0;
        for row in 0..32 {
            let squares = self.squares_in(row);
            // Turning each row by its number lines up the squares of a diagonal.
            let back = torus.n.saturating_sub(row) % 32;
            columns |= squares;
            rising |= squares << row | squares >> back;
            falling |= squares >> row | squares << back;
        }
        let all = (1 << torus.n) - 1;
        columns & rising & falling & all == all
    }
}

/// For each square, what a queen there leaves of a board.
pub(super) struct Spared(Box<[Rows; Square::INDICES]>);

impl Spared {
    pub(super) fn new(torus: Torus) -> Spared {
        let mut table = table_of_rows();
        for queen in torus.squares() {
            let mut rows = Rows::of(torus, |square| !torus.share_a_line(queen, square));
            rows.0[queen.row as usize] = 1 << queen.column;
            table[queen.index()] = rows;
        }
        Spared(table)
    }
}

fn table_of_rows() -> Box<[Rows; Square::INDICES]> {
    let Ok(table) = vec![Rows::NONE; Square::INDICES].try_into() else {
        unreachable!("it is that long")
    };
    table
}

/// A queen to be put on one of the boards of a list.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
struct Move {
    board: u16,
    row: u8,
    column: u8,
}

/// The boards of one depth, and the moves that lead on from them.
#[derive(Clone)]
struct Level {
    boards: [Rows; BOARDS_AT_ONCE],
    moves: [Move; MOST_MOVES],
}

/// What may be placed in the search of one kind.
pub(super) struct Rules<'a> {
    kinds: &'a Kinds,
    spared: &'a Spared,
    kind: usize,
    /// The squares that a queen on the origin bans, by the index of a second queen.
    banned: Box<[Rows; Square::INDICES]>,
    classes: Classes,
}

impl<'a> Rules<'a> {
    /// The rules of the first kind.
    pub(super) fn new(kinds: &'a Kinds, spared: &'a Spared) -> Self {
        let classes = Classes::new(kinds, kinds.triangles[0]);
        Rules { kinds, spared, kind: 0, banned: table_of_rows(), classes }
    }

    /// Kinds mostly come in order, so the bans of the one before are kept.
    pub(super) fn turn_to(&mut self, kind: usize) {
        if kind == self.kind {
            return;
        }
        if kind < self.kind {
            self.banned.fill(Rows::NONE);
            self.kind = 0;
        }
        for &earlier in &self.kinds.triangles[self.kind..kind] {
            for [second, third] in self.kinds.like(earlier) {
                self.banned[second.index()].0[third.row as usize] |= 1 << third.column;
            }
        }
        self.kind = kind;
        self.classes = Classes::new(self.kinds, self.kinds.triangles[kind]);
    }

    /// The board that has only the triangle.
    pub(super) fn first_board(&self) -> Rows {
        let mut board = self.spared.0[Square::ORIGIN.index()];
        for corner in self.kinds.triangles[self.kind] {
            board = self.with_queen(&board, corner);
        }
        board
    }

    #[inline(always)]
    pub(super) fn with_queen(&self, board: &Rows, queen: Square) -> Rows {
        let spared = &self.spared.0[queen.index()];
        let mut next = *board;
        for row in 0..32 {
            next.0[row] &= spared.0[row];
        }
        if self.kind > 0 {
            self.ban(&mut next, board, queen);
        }
        next
    }

    /// Takes from `next` the squares that a new queen bans together with those of `board`.
    #[inline(always)]
    fn ban(&self, next: &mut Rows, board: &Rows, queen: Square) {
        let torus = self.kinds.torus;
        let mut around_origin = [0; 32];
        let mut filled = board.filled(torus);
        while filled != 0 {
            let other = board.queen_in(filled.trailing_zeros());
            let banned = &self.banned[torus.way(queen, other).index()];
            for (all, more) in around_origin.iter_mut().zip(banned.0) {
                *all |= more;
            }
            filled &= filled - 1;
        }
        // The rows are written twice, so that a slice of them is shifted around the torus.
        let n = torus.n as usize;
        let mut twice = [0; 64];
        twice[..32].copy_from_slice(&around_origin);
        twice[n..][..32].copy_from_slice(&around_origin);
        let shifted = &twice[n - queen.row as usize..][..32];
        for (squares, banned) in next.0.iter_mut().zip(shifted) {
            *squares &= OPEN | !(banned << queen.column | banned >> (torus.n - queen.column));
        }
    }

    fn weight(&self, solution: &Rows) -> u64 {
        let mut columns: Columns = [0; _];
        for row in 0..self.kinds.torus.n {
            columns[row as usize] = solution.queen_in(row).column as u8;
        }
        self.classes.weight(&columns)
    }

    /// Makes moves on some boards, and returns the weight of all the solutions that follow. `levels` has one
    /// for each open row of those boards.
    fn sum_after<S: Lanes>(
        &self,
        simd: S,
        boards: &[Rows],
        moves: &[Move],
        levels: &mut [Level],
        stop: &Stop,
    ) -> Stoppable<u128> {
        let (level, deeper) =
            levels.split_first_mut().expect("a board with a move has an open row");
        let mut sum = 0;
        for moves in moves.chunks(BOARDS_AT_ONCE) {
            stop.check()?;
            let next_moves = self.make_moves(simd, boards, moves, level);
            if deeper.is_empty() {
                // A free square in the last row completes a solution.
                let solutions = &level.boards[..moves.len()];
                sum += solutions.iter().map(|it| u128::from(self.weight(it))).sum::<u128>();
            } else if next_moves > 0 {
                sum +=
                    self.sum_after(simd, &level.boards, &level.moves[..next_moves], deeper, stop)?;
            }
        }
        Ok(sum)
    }

    /// Fills a level with the boards that some moves make, and returns the number of moves that lead on.
    fn make_moves<S: Lanes>(
        &self,
        simd: S,
        boards: &[Rows],
        moves: &[Move],
        level: &mut Level,
    ) -> usize {
        let torus = self.kinds.torus;
        vectorized!(simd as S, {
            let mut covering = [0u8; BOARDS_AT_ONCE];
            let mut boards_covering = 0;
            for (number, (&Move { board, row, column }, next)) in
                (0..).zip(moves.iter().zip(&mut level.boards))
            {
                let queen = Square { row: row.into(), column: column.into() };
                *next = self.with_queen(&boards[usize::from(board)], queen);
                covering[boards_covering % BOARDS_AT_ONCE] = number;
                boards_covering += usize::from(next.covers_all_lines(torus));
            }
            let covering = &covering[..boards_covering];
            let mut rows = [0u8; BOARDS_AT_ONCE];
            for (row, &board) in rows.iter_mut().zip(covering) {
                *row = level.boards[usize::from(board)].tightest_row() as u8;
            }
            let mut len = 0;
            for (&board, &row) in covering.iter().zip(&rows) {
                let mut untried = level.boards[usize::from(board)].squares_in(row.into());
                loop {
                    for _ in 0..USUAL_CHOICES {
                        let column = untried.trailing_zeros() as u8;
                        level.moves[len % MOST_MOVES] = Move { board: board.into(), row, column };
                        len += usize::from(untried != 0);
                        untried &= untried.wrapping_sub(1);
                    }
                    if untried == 0 {
                        break;
                    }
                }
            }
            len
        })
    }
}

/// One thread's space for searches.
pub(super) struct Search {
    isa: Isa,
    levels: Vec<Level>,
}

impl Search {
    pub(super) fn new(isa: Isa) -> Search {
        Search { isa, levels: Vec::new() }
    }

    /// The weight of all the solutions that complete a board. No two of them stand for the same solution,
    /// so it is at most 31!, which is below 2^113.
    pub(super) fn sum(&mut self, rules: &Rules, board: &Rows, stop: &Stop) -> Stoppable<u128> {
        let torus = rules.kinds.torus;
        let open_rows = (torus.n - board.filled(torus).count_ones()) as usize;
        if open_rows == 0 {
            return Ok(rules.weight(board).into());
        }
        if self.levels.len() < open_rows {
            let no_move = Move { board: 0, row: 0, column: 0 };
            self.levels.resize(open_rows, Level { boards: [Rows::NONE; _], moves: [no_move; _] });
        }
        let row = board.tightest_row();
        let columns = (0..32).filter(|column| board.squares_in(row) >> column & 1 == 1);
        let moves: Vec<Move> =
            columns.map(|column| Move { board: 0, row: row as u8, column }).collect();
        let levels = &mut self.levels[..open_rows];
        dispatch!(self.isa, simd => rules.sum_after(simd, &[*board], &moves, levels, stop))
    }
}
