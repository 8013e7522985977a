//! One layer's share of the work, and how it is cut into batches.
//!
//! The tasks with the same odd rows are a **family**, and a batch is a stretch of a family. All
//! families list their even row sets in the same order, and a table holds a **group** of sets that
//! follow each other in that order. So different families need the same tables.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use crate::engine::{Interval, spread_over};
use crate::machine;
use crate::methods::colour::lines::{Colour, LineSet, ODD_LINES, squeeze};
use crate::methods::colour::open::Open;
use crate::methods::colour::tables::code::Code;
use crate::methods::colour::tasks::{Layer, Task, Tasks};
use crate::methods::colour::tuning::{self, BatchSize, Forecast, MOST_CYCLES, Settings};
use crate::simd::Isa;

/// So many tasks, and about so many families, are looked at to choose the settings.
const SAMPLE: u64 = 16;

/// A task, and the positions that its record covers: its own, and some around it that hold none.
#[derive(Clone)]
pub(super) struct PlacedTask {
    pub(super) task: Task,
    pub(super) positions: Interval,
}

/// A batch, before it is worked.
pub(super) struct Unit {
    /// Which of its stage's tasks it has.
    pub(super) tasks: Range<usize>,
    pub(super) cycles: f64,
    pub(super) saves_drafts: bool,
}

pub(super) struct Stage<'a> {
    pub(super) open: &'a Open,
    pub(super) layer: &'a Layer,
    pub(super) settings: Settings,
    /// Family by family.
    pub(super) tasks: Vec<PlacedTask>,
    /// The numbers of even and of odd column sets that are live in some batch.
    pub(super) live: [usize; 2],
    even_rows: EvenRows,
    pub(super) tasks_per_table: usize,
    /// Groups are numbered through all the stages.
    pub(super) first_group: usize,
    /// The number of even row sets for each task, which is the share of its members that are new.
    new_tables: f64,
    /// For each colour. The first thread that needs one makes it.
    codes: [OnceLock<Code>; 2],
}

/// The sets of even rows that black has in a stage.
struct EvenRows {
    in_order: Vec<LineSet>,
    /// For each squeezed set, its place in that order.
    places: Vec<u16>,
}

impl EvenRows {
    /// When a whole board is counted, the tasks of any family are the first so many in this order, but
    /// for a few that cannot be solved.
    fn of(layer: &Layer, tasks: &[PlacedTask]) -> EvenRows {
        let (even, mut in_order) = (layer.lines.even, Vec::new());
        let mut places = vec![u16::MAX; squeeze(even) + 1];
        for rows in tasks.iter().map(|placed| placed.task.rows & even) {
            in_order.extend((std::mem::take(&mut places[squeeze(rows)]) != 0).then_some(rows));
        }
        in_order.sort_by_cached_key(|&rows| (Reverse(layer.lines.even_rank(rows)), rows));
        // Sixteen rows have at most 12,870 subsets of one size.
        (0..).zip(&in_order).for_each(|(place, &rows)| places[squeeze(rows)] = place);
        EvenRows { in_order, places }
    }

    fn place(&self, placed: &PlacedTask) -> usize {
        self.places[squeeze(placed.task.rows & !ODD_LINES)].into()
    }
}

/// Sorts the tasks of a layer by family, and within that in the order of their even rows.
pub(super) fn sort(tasks: &Tasks, placed: &mut Vec<PlacedTask>) {
    let Some(first) = placed.first() else { return };
    let even_rows = EvenRows::of(tasks.layer(first.task.rows), placed);
    // This runs before any thread does, and plain numbers are much the quickest to sort.
    let key = |(at, it): (u64, &PlacedTask)| {
        (squeeze(it.task.rows & ODD_LINES) as u64) << 48 | (even_rows.place(it) as u64) << 32 | at
    };
    let mut keys = Vec::from_iter((0..).zip(&*placed).map(key));
    keys.sort_unstable();
    *placed = keys.into_iter().map(|key| placed[key as u32 as usize].clone()).collect();
}

fn families(tasks: &[PlacedTask]) -> impl Iterator<Item = &[PlacedTask]> {
    tasks.chunk_by(|a, b| (a.task.rows ^ b.task.rows) & ODD_LINES == 0)
}

/// A guess at the time of some sorted tasks.
pub(super) fn forecast_cycles(tasks: &Tasks, forecast: &Forecast, placed: &[PlacedTask]) -> f64 {
    families(placed).map(|it| it.len() as f64 * forecast.cycles(tasks, it[0].task.rows)).sum()
}

impl<'a> Stage<'a> {
    /// There is at least one task, and they are sorted. To keep the threads busy, batches are expected
    /// to have no more than `most_tasks`.
    pub(super) fn new(
        all: &'a Tasks,
        tasks: Vec<PlacedTask>,
        isa: Isa,
        most_tasks: usize,
        first_group: usize,
    ) -> Self {
        let (open, layer) = (&all.open, all.layer(tasks[0].task.rows));
        let even_rows = EvenRows::of(layer, &tasks);
        let families = Vec::from_iter(families(&tasks).map(|it| (it, layer.live(it[0].task.rows))));
        let live =
            [0, 1].map(|parity| families.iter().map(|(_, live)| live[parity]).max().unwrap_or(0));
        // In these means, each family counts by its number of cells.
        let mean = |step: usize, of: &dyn Fn(&[PlacedTask], [usize; 2]) -> f64| {
            let weighted = families.iter().skip(step / 2).step_by(step).map(|&(family, live)| {
                ((family.len() * live[0] * live[1] + 1) as f64, of(family, live))
            });
            let (weights, sum) = weighted
                .fold((0.0, 0.0), |sums, (weight, it)| (sums.0 + weight, sums.1 + weight * it));
            sum / weights
        };
        let usual = BatchSize {
            tasks: mean(1, &|family, _| family.len().min(most_tasks) as f64).round() as usize,
            live: [0, 1].map(|parity| mean(1, &|_, live| live[parity] as f64).round() as usize),
        };
        let sample = Vec::from_iter(
            spread_over(0..tasks.len() as u64, SAMPLE).map(|(at, _)| tasks[at as usize].task.rows),
        );
        let settings = Settings::new(
            (open, layer.number),
            (isa, machine::second_cache_bytes()),
            usual,
            live,
            &sample,
        );

        let waste = |per_table: usize| {
            mean(families.len().div_ceil(SAMPLE as usize), &|family, _| {
                let group = |placed: &PlacedTask| even_rows.place(placed) / per_table;
                let len = |of_group: &[PlacedTask]| {
                    per_table.min(even_rows.in_order.len() - group(&of_group[0]) * per_table)
                };
                let joined: usize = family.chunk_by(|a, b| group(a) == group(b)).map(len).sum();
                joined as f64 / family.len() as f64 - 1.0
            })
        };
        let tasks_per_table =
            tuning::tasks_per_table(usual.tasks.min(settings.most_tasks(live)), waste);
        let (new_tables, codes) =
            (even_rows.in_order.len() as f64 / tasks.len() as f64, Default::default());
        Stage {
            open,
            layer,
            settings,
            tasks,
            live,
            even_rows,
            tasks_per_table,
            first_group,
            new_tables,
            codes,
        }
    }

    pub(super) fn groups(&self) -> Range<usize> {
        self.first_group
            ..self.first_group + self.even_rows.in_order.len().div_ceil(self.tasks_per_table)
    }

    /// The group of a task, and its place in that group.
    pub(super) fn group_of(&self, task: &PlacedTask) -> (usize, usize) {
        let place = self.even_rows.place(task);
        (self.first_group + place / self.tasks_per_table, place % self.tasks_per_table)
    }

    /// Black's even rows for each task of a group.
    pub(super) fn rows_of_group(&self, group: usize) -> &[LineSet] {
        let mut groups = self.even_rows.in_order.chunks(self.tasks_per_table);
        groups.nth(group - self.first_group).expect("the group is of this stage")
    }

    pub(super) fn code(&self, colour: Colour) -> &Code {
        let (queens, shape) = (
            self.open.queens(self.layer.number, colour),
            self.settings.tactics[colour as usize].shape,
        );
        self.codes[colour as usize].get_or_init(|| Code::new(self.open, colour, queens[0], shape))
    }

    pub(super) fn cycles_of_widest_task(&self) -> f64 {
        self.settings.cycles(BatchSize { tasks: 1, live: self.live }, 0.0)
    }

    /// Cuts each family into about equal batches of whole groups. Batches with the same even rows
    /// follow each other, so that few tables are needed at a time.
    pub(super) fn units(&self, most_cycles: f64) -> Vec<Unit> {
        let (mut units, mut first) = (Vec::new(), 0);
        for family in families(&self.tasks) {
            let live = self.layer.live(family[0].task.rows);
            let cycles =
                |tasks: usize| self.settings.cycles(BatchSize { tasks, live }, self.new_tables);
            let fitting = self.settings.most_tasks(live);
            let tried = fitting.min(family.len());
            let most_tasks = fitting.min((most_cycles / cycles(tried) * tried as f64) as usize);
            let groups = Vec::from_iter(
                family.chunk_by(|a, b| self.group_of(a).0 == self.group_of(b).0).map(<[_]>::len),
            );
            let batches = groups
                .len()
                .div_ceil(((most_tasks + self.tasks_per_table / 2) / self.tasks_per_table).max(1));
            for batch in 0..batches {
                let len: usize = groups
                    [groups.len() * batch / batches..groups.len() * (batch + 1) / batches]
                    .iter()
                    .sum();
                let (tasks, cycles) = (first..first + len, cycles(len));
                units.push(Unit { tasks, cycles, saves_drafts: len == 1 && cycles > MOST_CYCLES });
                first += len;
            }
        }
        units.sort_by_key(|unit| {
            self.even_rows.place(&self.tasks[unit.tasks.start.midpoint(unit.tasks.end)])
        });
        units
    }
}
