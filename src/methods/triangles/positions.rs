//! The method as the rest of the library sees it.
//!
//! A position is a kind, together with the columns of the first rows that its triangle leaves open. The first
//! kinds hold nearly all the work, so their positions name more rows. None takes more than a few seconds.

use super::kinds::Kinds;
use super::search::{Rows, Rules, Search, Spared};
use super::torus::{Square, Torus};
use crate::board::Board;
use crate::engine::{Interval, Stop, Stoppable};
use crate::error::Result;
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::methods::{Layout, MAX_COUNT_SIZE};
use crate::random::Random;
use crate::simd::Isa;

/// A position of one of the first so many kinds names so many rows, and one of a later kind the fewer.
const FIRST_KINDS: usize = 4;
const ROWS_OF_FIRST_KINDS: u32 = 4;
const ROWS_OF_LATER_KINDS: u32 = 2;

/// Up to this size a part takes less than a minute, so it is cut only if a thread would get too few parts.
const LARGEST_WITH_SHORT_PARTS: u32 = 29;
const LEAST_PARTS_PER_THREAD: u64 = 32;

/// Whether the method can count a board. The other empty tori up to N = 32 need no search worth the name.
pub(crate) fn suits(board: &Board) -> bool {
    board.is_torus()
        && board.is_empty()
        && !board.is_hopeless()
        && (5..=MAX_COUNT_SIZE).contains(&board.size())
}

pub(crate) struct Triangles {
    kinds: Kinds,
    spared: Spared,
    isa: Isa,
}

/// The positions of one kind. Each is a number in base N, with a digit for each of the `rows`.
struct Numbering {
    kind: usize,
    positions: Interval,
    rows: Vec<u32>,
}

impl Triangles {
    /// The method must suit a torus of this size.
    pub(crate) fn new(n: usize, isa: Isa) -> Triangles {
        let torus = Torus { n: n as u32 };
        Triangles { kinds: Kinds::new(torus), spared: Spared::new(torus), isa }
    }

    fn n(&self) -> u32 {
        self.kinds.torus.n
    }

    fn rows_named(&self, kind: usize) -> u32 {
        let rows = if kind < FIRST_KINDS { ROWS_OF_FIRST_KINDS } else { ROWS_OF_LATER_KINDS };
        rows.min(self.n() - 3)
    }

    fn positions_of(&self, kind: usize) -> u64 {
        u64::from(self.n()).pow(self.rows_named(kind))
    }

    fn first_position(&self, kind: usize) -> u64 {
        let first_kinds = kind.min(FIRST_KINDS) as u64;
        let later_kinds = kind as u64 - first_kinds;
        first_kinds * self.positions_of(0) + later_kinds * self.positions_of(FIRST_KINDS)
    }

    fn numbering_at(&self, position: u64) -> Numbering {
        let kind = match position.checked_sub(self.first_position(FIRST_KINDS)) {
            None => (position / self.positions_of(0)) as usize,
            Some(later) => FIRST_KINDS + (later / self.positions_of(FIRST_KINDS)) as usize,
        };
        let is_open =
            |&row: &u32| self.kinds.triangles[kind].iter().all(|corner| corner.row != row);
        let rows = (1..self.n()).filter(is_open).take(self.rows_named(kind) as usize).collect();
        Numbering {
            kind,
            positions: self.first_position(kind)..self.first_position(kind + 1),
            rows,
        }
    }

    /// Whether the first so many queens that a position names attack neither each other nor the triangle.
    fn can_place(&self, position: u64, queens: usize) -> bool {
        let Numbering { kind, positions, rows } = self.numbering_at(position);
        let mut placed = vec![Square::ORIGIN];
        placed.extend(self.kinds.triangles[kind]);
        let mut span = positions.end - positions.start;
        for &row in rows.iter().take(queens) {
            span /= u64::from(self.n());
            let column = (position - positions.start) / span % u64::from(self.n());
            let queen = Square { row, column: column as u32 };
            if placed.iter().any(|&other| self.kinds.torus.share_a_line(queen, other)) {
                return false;
            }
            placed.push(queen);
        }
        true
    }
}

/// One thread's way through the positions of a unit.
struct UnitSearch<'a> {
    n: u32,
    rules: Rules<'a>,
    search: Search,
}

impl UnitSearch<'_> {
    /// A unit's share of the `positions` below a board. Those name the columns of the `rows`.
    fn share_of_unit(
        &mut self,
        unit: &Interval,
        board: &Rows,
        positions: Interval,
        rows: &[u32],
        stop: &Stop,
    ) -> Stoppable<u128> {
        if positions.end <= unit.start || unit.end <= positions.start {
            return Ok(0);
        }
        if unit.start <= positions.start && positions.end <= unit.end {
            return self.search.sum(&self.rules, board, stop);
        }
        let row = rows[0];
        let span = (positions.end - positions.start) / u64::from(self.n);
        let mut sum = 0;
        for column in (0..self.n).filter(|column| board.squares_in(row) >> column & 1 == 1) {
            let first = positions.start + u64::from(column) * span;
            let next = self.rules.with_queen(board, Square { row, column });
            sum += self.share_of_unit(unit, &next, first..first + span, &rows[1..], stop)?;
        }
        Ok(sum)
    }
}

impl TreeSearch for Triangles {
    fn layout(&self) -> Layout {
        let part_width = self.positions_of(FIRST_KINDS);
        let positions = self.first_position(self.kinds.triangles.len());
        Layout { parts: positions / part_width, part_width, radix: self.n().into() }
    }

    /// The k-th kind takes about 1 / k³ of the time of the first. A position of a later kind names two rows fewer,
    /// and so holds some 128 times as many subtrees.
    fn effort(&self, position: u64) -> f64 {
        let kind = self.numbering_at(position).kind;
        let subtrees = if kind < FIRST_KINDS { 1.0 } else { 128.0 };
        let number = kind as f64 + 1.0;
        let effort = 1e6 * subtrees / (number * number * number);
        if self.can_place(position, usize::MAX) { effort } else { 0.0 }
    }

    fn has_work(&self, part: u64) -> bool {
        let position = part * self.layout().part_width;
        let rows_of_part = self.numbering_at(position).rows.len() - ROWS_OF_LATER_KINDS as usize;
        self.can_place(position, rows_of_part)
    }

    /// Wide units are faster, since the search then chooses more of its rows itself.
    fn unit_width(&self, positions_per_thread: u64) -> u64 {
        let part_width = self.layout().part_width;
        let are_plenty = positions_per_thread / part_width >= LEAST_PARTS_PER_THREAD;
        if are_plenty && self.n() <= LARGEST_WITH_SHORT_PARTS {
            part_width
        } else {
            self.n().into()
        }
    }

    fn thread_bytes(&self) -> u64 {
        1 << 20
    }

    fn searcher(&self) -> Searcher<'_> {
        let rules = Rules::new(&self.kinds, &self.spared);
        let mut worker = UnitSearch { n: self.n(), rules, search: Search::new(self.isa) };
        Box::new(move |unit, _, stop| {
            let Numbering { kind, positions, rows } = self.numbering_at(unit.start);
            worker.rules.turn_to(kind);
            let board = worker.rules.first_board();
            Ok(worker.share_of_unit(&unit, &board, positions, &rows, stop)?)
        })
    }

    fn depth(&self) -> usize {
        self.n() as usize - 3
    }

    /// Only the first kinds are sampled, each half as often as the one before. All the others together take
    /// about a hundredth of the time.
    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        let sampled = FIRST_KINDS.min(self.kinds.triangles.len());
        let lots = (1 << sampled) - 1;
        let lots_of_kind = 1 << (1 + random.below(lots)).ilog2();
        let mut rules = Rules::new(&self.kinds, &self.spared);
        rules.turn_to(sampled - 1 - u64::ilog2(lots_of_kind) as usize);

        let mut subtrees = lots as f64 / lots_of_kind as f64;
        let mut board = rules.first_board();
        for _ in 0..depth {
            let row = board.tightest_row();
            let columns = Vec::from_iter((0..32).filter(|it| board.squares_in(row) >> it & 1 == 1));
            if columns.is_empty() {
                return Ok(0.0);
            }
            subtrees *= columns.len() as f64;
            board = rules
                .with_queen(&board, Square { row, column: columns[random.index(columns.len())] });
        }
        Search::new(self.isa).sum(&rules, &board, stop)?;
        Ok(subtrees)
    }
}
