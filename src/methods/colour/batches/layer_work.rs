//! One layer's share of the work, and how it is cut into batches.
//!
//! A batch has some neighbouring tasks of a family. On a small board, the partners of one family leave the
//! vectors of a join half empty. So a few families are **pooled**, and a batch has the same even rows of each.
//!
//! The tasks of one table are a **group**. All the families list their even rows in the same order, and a
//! group is some neighbours in that list, so different families need the same tables.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use super::listing::{LayerTasks, Task};
use crate::engine::{equal_shares, spread_over};
use crate::machine;
use crate::methods::colour::tasks::{Layer, Tasks};
use crate::methods::colour::tuning::{self, BatchSize, Circumstances, Forecast, Settings};
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::open::Open;
use crate::methods::split::tables::code::Code;
use crate::methods::split::tuning::limits::MOST_CYCLES;
use crate::simd::Isa;

/// So many tasks, and about so many families, are looked at to choose the settings.
const SAMPLE: u64 = 16;

/// Families are pooled if each has this share of the sets of even rows up to its last.
const LEAST_SHARE_TO_POOL: f64 = 0.85;

/// A batch, before it is worked.
pub(super) struct Unit {
    /// For each of its families, which of the layer's tasks it has.
    pub(super) families: Vec<Range<usize>>,
    pub(super) cycles: f64,
    pub(super) saves_drafts: bool,
}

pub(super) struct LayerWork<'a> {
    pub(super) isa: Isa,
    pub(super) open: &'a Open,
    pub(super) layer: &'a Layer,
    pub(super) settings: Settings,
    pub(super) list: LayerTasks,
    /// The numbers of even and of odd column sets that are live in some batch.
    pub(super) live: [usize; 2],
    pub(super) tasks_per_table: usize,
    /// Groups are numbered through all the layers.
    pub(super) first_group: usize,
    /// For each colour. The first thread that needs one makes it.
    codes: [OnceLock<Code>; 2],
}

/// A guess at the time of a layer's tasks.
pub(super) fn forecast_cycles(all: &Tasks, forecast: &Forecast, list: &LayerTasks) -> f64 {
    list.families().map(|it| it.len() as f64 * forecast.cycles(all, it[0].rows)).sum()
}

/// The tasks of a family, and the numbers of even and of odd column sets that are live for them.
struct Family<'a> {
    tasks: &'a [Task],
    /// The place of the first among all the tasks of the layer.
    first: usize,
    live: [usize; 2],
}

impl<'a> Family<'a> {
    /// All the families of a layer.
    fn all(list: &'a LayerTasks, layer: &Layer) -> Vec<Self> {
        let mut end = 0;
        let family = |tasks: &'a [Task]| {
            end += tasks.len();
            Family { tasks, first: end - tasks.len(), live: layer.live(tasks[0].rows) }
        };
        list.families().map(family).collect()
    }

    /// The share of work that is added if whole groups of so many tasks are joined. The layer has
    /// `row_sets` sets of even rows.
    fn waste(&self, per_table: usize, row_sets: usize) -> f64 {
        let group = |task: &Task| usize::from(task.place) / per_table;
        let mut joined = 0;
        for of_group in self.tasks.chunk_by(|a, b| group(a) == group(b)) {
            joined += per_table.min(row_sets - group(&of_group[0]) * per_table);
        }
        joined as f64 / self.tasks.len() as f64 - 1.0
    }
}

/// The mean of a value over some families, in which each counts by its number of cells.
fn mean<'a>(
    families: impl IntoIterator<Item = &'a Family<'a>>,
    value: impl Fn(&Family) -> f64,
) -> f64 {
    let mut weights = 0.0;
    let mut sum = 0.0;
    for family in families {
        let weight = (family.tasks.len() * family.live[0] * family.live[1] + 1) as f64;
        weights += weight;
        sum += weight * value(family);
    }
    sum / weights
}

/// A pool joins the members of all its families with the partners of each. That wastes little only if they
/// have about the same even rows, as they do when a whole board is counted, and not in a shard.
fn are_alike(families: &[Family]) -> bool {
    let share_of_places = |family: &Family| {
        let last = &family.tasks[family.tasks.len() - 1];
        family.tasks.len() as f64 / (f64::from(last.place) + 1.0)
    };
    mean(families, share_of_places) >= LEAST_SHARE_TO_POOL
}

fn usual_batch(families: &[Family], most_tasks: usize) -> BatchSize {
    // Each batch pays for its keys however few tasks it has, so a few large ones must not hide
    // many small ones.
    let batches_per_task = mean(families, |it| 1.0 / it.tasks.len().min(most_tasks) as f64);
    let live = [0, 1].map(|parity| mean(families, |it| it.live[parity] as f64).round() as usize);
    BatchSize { tasks: batches_per_task.recip().round() as usize, live }
}

impl<'a> LayerWork<'a> {
    /// To keep the threads busy, batches are expected to have no more than `most_tasks`.
    pub(super) fn new(
        all: &'a Tasks,
        list: LayerTasks,
        isa: Isa,
        most_tasks: usize,
        first_group: usize,
    ) -> Self {
        let open = &all.open;
        let layer = all.layer(list.tasks[0].rows);
        let families = Family::all(&list, layer);
        let most_live = |parity: usize| families.iter().map(|it| it.live[parity]).max();
        let live = [0, 1].map(|parity| most_live(parity).unwrap_or(0));

        let usual = usual_batch(&families, most_tasks);
        let drawn = spread_over(0..list.tasks.len() as u64, SAMPLE);
        let sample: Vec<LineSet> = drawn.map(|(at, _)| list.tasks[at as usize].rows).collect();
        let cache_bytes = machine::second_cache_bytes();
        let most_families = match are_alike(&families) {
            true => most_tasks / usual.tasks.max(1),
            false => 1,
        };
        let circumstances =
            Circumstances { isa, cache_bytes, usual, widest: live, most_families, sample: &sample };
        let settings = Settings::new(open, layer.number, circumstances);

        let stride = families.len().div_ceil(SAMPLE as usize);
        let waste = |per_table: usize| {
            let some = families.iter().skip(stride / 2).step_by(stride);
            mean(some, |family| family.waste(per_table, list.even_rows.len()))
        };
        let cut = BatchSize { tasks: usual.tasks.min(settings.most_tasks(live)), ..usual };
        let tasks_per_table = settings.tasks_per_table(cut, waste);
        let codes = Default::default();
        LayerWork { isa, open, layer, settings, list, live, tasks_per_table, first_group, codes }
    }

    pub(super) fn groups(&self) -> Range<usize> {
        self.first_group
            ..self.first_group + self.list.even_rows.len().div_ceil(self.tasks_per_table)
    }

    /// The group of a task, and its place in that group.
    pub(super) fn group_of(&self, task: &Task) -> (usize, usize) {
        let place = usize::from(task.place);
        (self.first_group + place / self.tasks_per_table, place % self.tasks_per_table)
    }

    /// Black's even rows for each task of a group.
    pub(super) fn rows_of_group(&self, group: usize) -> &[LineSet] {
        let mut groups = self.list.even_rows.chunks(self.tasks_per_table);
        groups.nth(group - self.first_group).expect("the group is of this layer")
    }

    pub(super) fn code(&self, colour: Colour) -> &Code {
        let queens = self.open.queens(self.layer.number, colour);
        let shape = self.settings.tactics[colour as usize].shape;
        self.codes[colour as usize].get_or_init(|| Code::new(self.open, colour, queens[0], shape))
    }

    pub(super) fn cycles_of_widest_task(&self) -> f64 {
        self.settings.cycles(BatchSize { tasks: 1, live: self.live }, 0.0)
    }

    /// Cuts the tasks into batches. Those with about the same even rows follow each other, so that few tables
    /// are needed at a time.
    pub(super) fn units(&self, most_cycles: f64, threads: usize) -> Vec<Unit> {
        let mut families = Family::all(&self.list, self.layer);
        if self.settings.families > 1 {
            // Families with about equally many live sets have about the same even rows too.
            families.sort_by_key(|family| Reverse(family.live));
        }
        let mut units = Vec::new();
        for pool in families.chunks(self.settings.families) {
            self.cut_pool(pool, most_cycles, &mut units);
        }
        let middle = |unit: &Unit| {
            let Range { start, end } = unit.families[0];
            u64::from(self.list.tasks[start.midpoint(end)].place)
        };
        let tasks_of_family = self.list.tasks.len() / units.len() / self.settings.families;
        let alike = tuning::even_rows_at_once(tasks_of_family, threads);
        units.sort_by_cached_key(|unit| middle(unit) / alike as u64);
        units
    }

    /// Cuts some families into about equal batches of whole groups.
    fn cut_pool(&self, pool: &[Family], most_cycles: f64, units: &mut Vec<Unit>) {
        let per_table = self.tasks_per_table;
        let group = |task: &Task| usize::from(task.place) / per_table;
        let mut groups = Vec::new();
        for family in pool {
            groups
                .extend(family.tasks.chunk_by(|a, b| group(a) == group(b)).map(|it| group(&it[0])));
        }
        groups.sort_unstable();
        groups.dedup();

        let live = [0, 1].map(|parity| pool.iter().map(|it| it.live[parity]).fold(0, usize::max));
        // The share of a task's members that no earlier task has needed.
        let new_tables = self.list.even_rows.len() as f64 / self.list.tasks.len() as f64;
        let cycles = |tasks: usize| self.settings.cycles(BatchSize { tasks, live }, new_tables);
        let fitting = self.settings.most_tasks(live);
        let tried = fitting.min(pool[0].tasks.len());
        let in_time = most_cycles / cycles(tried) * tried as f64 / pool.len() as f64;
        let most_tasks = fitting.min(in_time as usize);
        let batches = groups.len().div_ceil(((most_tasks + per_table / 2) / per_table).max(1));
        for own in equal_shares(&groups, batches) {
            let tasks_in_own = |family: &Family| {
                let start = family.tasks.partition_point(|task| group(task) < own[0]);
                let end = family.tasks.partition_point(|task| group(task) <= own[own.len() - 1]);
                family.first + start..family.first + end
            };
            let families =
                Vec::from_iter(pool.iter().map(tasks_in_own).filter(|it| !it.is_empty()));
            let tasks: usize = families.iter().map(Range::len).sum();
            let cycles = cycles(tasks);
            units.push(Unit { families, cycles, saves_drafts: tasks == 1 && cycles > MOST_CYCLES });
        }
    }
}
