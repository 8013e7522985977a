//! A faster form of the search for boards of up to 64 columns, where the free squares of a row fit
//! one `u64`.
//!
//! Many rows and columns are usually tied for the fewest free squares, and the choice among them
//! matters. It takes the line whose queens would take most squares from other tight lines, since
//! that finds dead ends soonest.

use super::open::{Cell, OpenBoard, OpenLine};
use super::pulse::Pulse;
use crate::board::Square;
use crate::engine::{Stop, Stoppable};
use crate::error::Result;
use crate::methods::tree_search::guess_level_widths;
use crate::random::Random;

pub(super) const WIDEST: usize = 64;

/// An unlucky early choice can hide easy solutions for ages. So after every so many branchings of
/// the full search, a short search, which we call a probe, starts from the top in a random order.
const PROBE_EVERY: u64 = 4096;
const PROBE_LENGTH: u64 = 256;

/// What it is worth to take a square from a line that has so many free squares. It falls with the
/// cube of that number, which did best on CSPLib's instances.
static WEIGHTS: [u32; 256] = {
    let mut weights = [0; 256];
    let mut size = 1;
    while size < 256 {
        weights[size] = 1 + 8000 / (size * size * size) as u32;
        size += 1;
    }
    weights
};

#[derive(Clone)]
pub(super) struct Narrow {
    n: u32,
    torus: bool,
    /// The number of each row, and its free squares. The first `open` of them have no queen yet.
    rows: [u8; WIDEST],
    free: [u64; WIDEST],
    open: usize,
    open_columns: u64,
    /// The column of each queen that was placed, by row.
    columns: [u8; WIDEST],
}

/// A row's place in the lists, and a column.
type Choice = (usize, u32);

enum Outlook {
    Dead,
    Forced(Choice),
    Open,
}

impl Narrow {
    /// What is still open on a board, if that is narrow enough.
    pub(super) fn of(board: &OpenBoard) -> Option<Narrow> {
        if board.n > WIDEST {
            return None;
        }
        let bit = |column: usize| 1u64 << board.places[1][column];
        let mut narrow = Narrow {
            n: board.n as u32,
            torus: board.torus,
            rows: [0; _],
            free: [0; _],
            open: board.open(),
            open_columns: board.lines(1).iter().map(|&column| bit(column)).sum(),
            columns: [0; _],
        };
        for (at, &index) in board.lines(0).iter().enumerate() {
            narrow.rows[at] = board.places[0][index] as u8;
            narrow.free[at] =
                board.cells(OpenLine { axis: 0, index }).map(|[_, column]| bit(column)).sum();
        }
        Some(narrow)
    }

    /// Returns the new queens of some completion.
    pub(super) fn complete(&self, pulse: &mut Pulse) -> Result<Option<Vec<Square>>> {
        let random = Random::new(0);
        let mut search = NarrowSearch { top: self, branchings: 0, random, probe_left: None };
        Ok(search.solve(self.clone(), pulse)?.map(|full| {
            let queen = |&row: &u8| Square::new(row.into(), full.columns[usize::from(row)].into());
            self.rows[..self.open].iter().map(queen).collect()
        }))
    }

    /// Counts the completions. It takes a step for each, so the count cannot reach 2^128.
    pub(super) fn count(mut self, stop: &Stop) -> Stoppable<u128> {
        stop.check()?;
        if !self.place_forced() || self.open == 0 {
            return Ok((self.open == 0).into());
        }
        let mut found = 0;
        for (_, choice) in self.choices() {
            found += self.with(choice).count(stop)?;
        }
        Ok(found)
    }

    /// A guess at the number of boards that [`Narrow::count`] looks at.
    pub(super) fn guess_nodes(self) -> f64 {
        let widths = guess_level_widths(self, 16, |mut board, _, children| {
            if board.place_forced() && board.open > 0 {
                children.extend(board.choices().into_iter().map(|(_, choice)| board.with(choice)));
            }
        });
        widths.iter().sum()
    }

    /// The number of rows that have no queen yet.
    pub(super) fn open(&self) -> usize {
        self.open
    }

    /// The column of the queen that was placed in a row.
    pub(super) fn column_in(&self, row: usize) -> usize {
        self.columns[row].into()
    }

    /// The board with its forced queens, or `None` if they lead to a dead end.
    pub(super) fn settled(mut self) -> Option<Narrow> {
        self.place_forced().then_some(self)
    }

    /// The line to branch on. The board must be settled, and not full. Here and below, lines are
    /// numbered as on the board.
    pub(super) fn best_line(&self) -> OpenLine {
        match self.choices()[..] {
            [(_, (at, _)), (_, (other, _)), ..] if at == other => {
                OpenLine { axis: 0, index: self.rows[at].into() }
            }
            [(_, (_, column)), ..] => OpenLine { axis: 1, index: column as usize },
            [] => unreachable!("every line of a settled board has two free squares or more"),
        }
    }

    /// The free squares of a line.
    pub(super) fn free_on(&self, line: OpenLine) -> impl Iterator<Item = Cell> {
        let open_rows = self.rows[..self.open].iter().zip(&self.free);
        open_rows.flat_map(move |(&row, &free)| {
            let mut on_line = match line.axis {
                0 if usize::from(row) == line.index => free,
                0 => 0,
                _ => free & 1 << line.index,
            };
            std::iter::from_fn(move || {
                let column = (on_line != 0).then(|| on_line.trailing_zeros())?;
                on_line &= on_line - 1;
                Some([row.into(), column as usize])
            })
        })
    }

    /// The square must be free.
    pub(super) fn with_queen_on(&self, [row, column]: Cell) -> Narrow {
        let at = self.rows[..self.open].iter().position(|&other| usize::from(other) == row);
        self.with((at.expect("the row is open"), column as u32))
    }

    fn with(&self, choice: Choice) -> Narrow {
        let mut board = self.clone();
        board.place(choice);
        board
    }

    fn place(&mut self, (at, column): Choice) {
        let row = self.rows[at];
        let queen = 1u64 << column;
        self.columns[usize::from(row)] = column as u8;
        self.open_columns ^= queen;
        self.open -= 1;
        self.rows[at] = self.rows[self.open];
        self.free[at] = self.free[self.open];
        for (free, other) in self.free[..self.open].iter_mut().zip(&self.rows) {
            let distance = u32::from(other.abs_diff(row));
            let wrapped = if self.torus { self.n - distance } else { distance };
            *free &= !(queen
                | queen << distance
                | queen >> distance
                | queen << wrapped
                | queen >> wrapped);
        }
    }

    fn state(&self) -> Outlook {
        let free = &self.free[..self.open];
        let mut once = 0;
        let mut twice = 0;
        let mut tight = None;
        for (at, &squares) in free.iter().enumerate() {
            twice |= once & squares;
            once |= squares;
            tight = if squares & squares.wrapping_sub(1) == 0 { Some(at) } else { tight };
        }
        match tight {
            _ if once != self.open_columns => Outlook::Dead,
            Some(at) if free[at] == 0 => Outlook::Dead,
            Some(at) => Outlook::Forced((at, free[at].trailing_zeros())),
            None => {
                let column = (once & !twice).trailing_zeros();
                let at = (once != twice)
                    .then(|| free.iter().position(|squares| squares >> column & 1 == 1));
                at.flatten().map_or(Outlook::Open, |at| Outlook::Forced((at, column)))
            }
        }
    }

    /// Fills the lines that have one free square. False if a line is left with none.
    fn place_forced(&mut self) -> bool {
        loop {
            match self.state() {
                Outlook::Dead => return false,
                Outlook::Forced(choice) => self.place(choice),
                Outlook::Open => return true,
            }
        }
    }

    /// The free squares of the line to branch on, each with the harm that a queen there does to
    /// the other lines, the mildest first.
    fn choices(&self) -> Vec<(u32, Choice)> {
        let mut squares = [(0u8, 0u8); WIDEST * WIDEST];
        let mut len = 0;
        // Rows are lines 0 to 63, by their place in the lists; columns are 64 to 127.
        let lines = |(at, column): (u8, u8)| {
            [usize::from(at) % WIDEST, WIDEST + usize::from(column) % WIDEST]
        };
        let mut sizes = [0u8; 2 * WIDEST];
        for (at, &free) in self.free[..self.open].iter().enumerate() {
            let mut rest = free;
            while rest != 0 {
                squares[len] = (at as u8, rest.trailing_zeros() as u8);
                for line in lines(squares[len]) {
                    sizes[line] += 1;
                }
                len += 1;
                rest = rest & (rest - 1);
            }
        }
        let diagonals = |(at, column): (u8, u8)| {
            let square = Square::new(self.rows[usize::from(at) % WIDEST].into(), column.into());
            square.diagonals(self.n as usize, self.torus).map(|line| line % (2 * WIDEST))
        };
        let mut by_line = [0; 2 * WIDEST];
        let mut by_diagonal = [[0; 2 * WIDEST]; 2];
        for &square in &squares[..len] {
            let [row, column] = lines(square);
            let [sum, difference] = diagonals(square);
            let [in_row, in_column] = [row, column].map(|line| WEIGHTS[usize::from(sizes[line])]);
            by_line[row] += in_column;
            by_line[column] += in_row;
            by_diagonal[0][sum] += in_row + in_column;
            by_diagonal[1][difference] += in_row + in_column;
        }
        let harm = |square: (u8, u8)| {
            let [row, column] = lines(square);
            let [sum, difference] = diagonals(square);
            let own = WEIGHTS[usize::from(sizes[row])] + WEIGHTS[usize::from(sizes[column])];
            by_line[row] + by_line[column] + by_diagonal[0][sum] + by_diagonal[1][difference]
                - 3 * own
        };
        let fewest =
            sizes.iter().map(|size| size.wrapping_sub(1)).min().unwrap_or(0).wrapping_add(1);
        // A queen that does more harm leaves a smaller tree, which gives a guess at each line's work.
        let mut work = [0f32; 2 * WIDEST];
        for &square in &squares[..len] {
            let [row, column] = lines(square);
            if sizes[row] == fewest || sizes[column] == fewest {
                let below = 1.0 / (harm(square) as f32 + 100.0);
                work[row] += below;
                work[column] += below;
            }
        }
        let tightest = (0..2 * WIDEST).filter(|&line| sizes[line] == fewest);
        let best = tightest.min_by(|&a, &b| work[a].total_cmp(&work[b])).unwrap_or(0);
        let chosen = squares[..len].iter().filter(|&&square| lines(square).contains(&best));
        let mut choices: Vec<_> =
            chosen.map(|&square| (harm(square), (square.0.into(), square.1.into()))).collect();
        choices.sort_unstable();
        choices
    }
}

struct NarrowSearch<'a> {
    top: &'a Narrow,
    branchings: u64,
    random: Random,
    /// During a probe, the branchings that it has left.
    probe_left: Option<u64>,
}

impl NarrowSearch<'_> {
    fn solve(&mut self, mut board: Narrow, pulse: &mut Pulse) -> Result<Option<Narrow>> {
        if !board.place_forced() || board.open == 0 {
            return Ok((board.open == 0).then_some(board));
        }
        pulse.step()?;
        let mut choices = board.choices();
        match &mut self.probe_left {
            Some(0) => return Ok(None),
            Some(left) => {
                *left -= 1;
                self.random.shuffle(&mut choices);
            }
            None => {
                self.branchings += 1;
                if self.branchings.is_multiple_of(PROBE_EVERY)
                    && let Some(full) = self.probe(pulse)?
                {
                    return Ok(Some(full));
                }
            }
        }
        let mut tries =
            choices.into_iter().map(|(_, choice)| self.solve(board.with(choice), pulse));
        tries.find_map(Result::transpose).transpose()
    }

    fn probe(&mut self, pulse: &mut Pulse) -> Result<Option<Narrow>> {
        self.probe_left = Some(PROBE_LENGTH);
        let found = self.solve(self.top.clone(), pulse);
        self.probe_left = None;
        found
    }
}
