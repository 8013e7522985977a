//! Tasks: the orbits of row sets that can hold a solution.

use super::lines::{LineSet, Lines, spread};

/// One orbit, through the member that suits the tables best.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    /// Black's rows. Their odd half gives the first part of the key, so a sliced table with odd
    /// rows serves all its tasks with the same column sets.
    pub(super) rows: LineSet,
    /// The size of the orbit.
    pub(super) weight: u32,
}

pub(super) struct Tasks {
    pub(super) lines: Lines,
    /// For each number of queens of one colour.
    least_spread: Vec<u32>,
}

impl Tasks {
    pub(super) fn new(lines: Lines) -> Self {
        Tasks { lines, least_spread: (0..=lines.n).map(|k| lines.least_row_spread(k)).collect() }
    }

    /// Whether some set of rows is spread widely enough for so many queens of one colour.
    pub(super) fn has_room_for(&self, queens: u32) -> bool {
        queens <= self.lines.n
            && self.lines.widest_spread(queens) >= self.least_spread[queens as usize]
    }

    /// The task of the orbit whose smallest member is `set`, unless its sum is surely zero.
    pub(super) fn at(&self, set: LineSet) -> Option<Task> {
        let lines = self.lines;
        if (set & lines.even).count_ones() != (set & lines.odd).count_ones() + lines.n % 2 {
            return None;
        }
        let orbit = lines.orbit(set);
        let has_room =
            |rows: LineSet| spread(rows) >= self.least_spread[rows.count_ones() as usize];
        if orbit.iter().any(|&member| member < set) || !has_room(set) || !has_room(lines.all ^ set)
        {
            return None;
        }
        // Of those that have the smaller class in their odd half, one with the most rows.
        let rank = |&rows: &LineSet| {
            let odd = rows & lines.odd;
            (lines.odd_class(odd), rows.count_zeros(), odd, rows)
        };
        let rows = orbit.into_iter().min_by_key(rank)?;
        let repeats = orbit.iter().filter(|&&member| member == set).count() as u32;
        Some(Task { rows, weight: 4 / repeats })
    }
}
