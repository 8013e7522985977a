//! Lists the tasks of some intervals in the order in which they are worked.
//!
//! The tasks with the same odd rows are a **family**. All the families of a layer list their sets of
//! even rows in the same order. This runs before any thread does, so it is written to be quick, and to
//! touch little memory.

use std::cmp::Reverse;

use crate::engine::{Interval, width};
use crate::methods::colour::tasks::Tasks;
use crate::methods::split::lines::{LineSet, Lines, ODD_LINES, squeeze};

pub(super) struct Task {
    /// Black's rows.
    pub(super) rows: LineSet,
    /// Its odd rows, squeezed.
    family: u16,
    /// The place of its even rows in [`LayerTasks::even_rows`].
    pub(super) place: u16,
    first_position: u32,
    positions: u32,
}

impl Task {
    /// The positions that its record covers: its own, and some around it in the same chunk that
    /// hold no task.
    pub(super) fn interval(&self) -> Interval {
        let first = u64::from(self.first_position);
        first..first + u64::from(self.positions)
    }
}

/// The tasks of one layer. There is at least one.
pub(super) struct LayerTasks {
    /// Family by family, and within a family by place.
    pub(super) tasks: Vec<Task>,
    /// The sets of even rows that the tasks have. When a whole board is counted, those of any family
    /// are the first so many, but for a few that cannot be solved.
    pub(super) even_rows: Vec<LineSet>,
}

impl LayerTasks {
    fn new(lines: Lines, mut tasks: Vec<Task>) -> Self {
        // For each squeezed set of even rows: first whether it is unseen, and then its place.
        let mut places = vec![u16::MAX; squeeze(lines.even) + 1];
        let mut even_rows = Vec::new();
        for rows in tasks.iter().map(|task| task.rows & lines.even) {
            let is_new = places[squeeze(rows)] != 0;
            places[squeeze(rows)] = 0;
            if is_new {
                even_rows.push(rows);
            }
        }
        even_rows.sort_by_cached_key(|&rows| (Reverse(lines.even_rank(rows)), rows));
        // Sixteen rows have at most 12,870 subsets of one size.
        for (place, &rows) in (0..).zip(&even_rows) {
            places[squeeze(rows)] = place;
        }
        for task in tasks.iter_mut() {
            task.place = places[squeeze(task.rows & lines.even)];
        }
        tasks.sort_unstable_by_key(|task| u32::from(task.family) << 16 | u32::from(task.place));
        LayerTasks { tasks, even_rows }
    }

    pub(super) fn families(&self) -> impl Iterator<Item = &[Task]> {
        self.tasks.chunk_by(|a, b| a.family == b.family)
    }
}

/// Returns the tasks of each layer that has any, and the intervals that no task covers.
pub(super) fn list(all: &Tasks, todo: &[Interval]) -> (Vec<LayerTasks>, Vec<Interval>) {
    // Few layers have a task for more than one position in 16, so the lists seldom have to move.
    let room = (width(todo) as usize / 16).min(1 << 16);
    let mut layers = Vec::from_iter((0..all.layers()).map(|_| Vec::<Task>::new()));
    let chunk_width = all.chunk_width();
    let mut idle = Vec::new();
    for interval in todo {
        // A task covers the rest of its chunk, until another is found there.
        let mut covered = interval.start;
        let mut last_layer = 0;
        all.within(interval.clone()).for_each(|(position, rows)| {
            let chunk = position >> chunk_width.ilog2() << chunk_width.ilog2();
            let start = if position < covered { position } else { chunk.max(covered) };
            if start < covered {
                let last = layers[last_layer].last_mut().expect("a task has covered it");
                last.positions -= (covered - start) as u32;
            }
            if covered < start {
                idle.push(covered..start);
            }
            covered = interval.end.min(chunk + chunk_width);
            last_layer = all.layer_number(rows);
            let list = &mut layers[last_layer];
            list.reserve(room.saturating_sub(list.len()));
            list.push(Task {
                rows,
                family: squeeze(rows & ODD_LINES) as u16,
                place: 0,
                first_position: start as u32,
                positions: (covered - start) as u32,
            });
        });
        if covered < interval.end {
            idle.push(covered..interval.end);
        }
    }
    let lists = layers.into_iter().filter(|list| !list.is_empty());
    (lists.map(|list| LayerTasks::new(all.lines, list)).collect(), idle)
}
