//! Gathers the tasks of some intervals into batches, which are the engine's units.

use std::iter::zip;
use std::ops::Range;

use super::forecast::Forecast;
use super::layout::Extent;
use super::stage::{Placed, Stage, even_order};
use super::sum::{Batch, Scratch, TableName};
use crate::engine::{Interval, Units, Worker, cut};
use crate::error::Error;
use crate::methods::colour::lines::LineSet;
use crate::methods::colour::tables::Cache;
use crate::methods::colour::tasks::Tasks;
use crate::simd::{Isa, dispatch};

/// A batch is saved when it ends, so it is to take a minute or two at most. A single task that
/// takes longer, from about N = 30 on, keeps drafts.
const MOST_CYCLES: f64 = 2e11;

/// With several threads, batches are small enough for each to get so many.
const BATCHES_PER_THREAD: f64 = 6.0;

pub(super) struct Unit {
    stage: usize,
    tasks: Range<usize>,
    cycles: f64,
    pub(super) keeps_drafts: bool,
}

pub(crate) struct Batches<'a> {
    isa: Isa,
    /// The intervals without any task, which are unit 0.
    idle: Vec<Interval>,
    pub(super) stages: Vec<Stage<'a>>,
    pub(super) units: Vec<Unit>,
    pub(super) cache: Cache<TableName>,
}

impl<'a> Batches<'a> {
    pub(crate) fn new(
        tasks: &'a Tasks,
        forecast: &Forecast,
        todo: &[Interval],
        threads: usize,
    ) -> Self {
        let (by_layer, idle) = place(tasks, todo);
        let usual = |placed: &[Placed]| {
            placed.iter().map(|it| forecast.cycles(tasks, it.task.rows)).sum::<f64>()
        };
        let layers: Vec<_> = by_layer
            .into_iter()
            .filter(|placed| !placed.is_empty())
            .map(|placed| (usual(&placed), placed))
            .collect();
        let share =
            layers.iter().map(|layer| layer.0).sum::<f64>() / (BATCHES_PER_THREAD * threads as f64);
        let most_cycles = if threads > 1 { share.min(MOST_CYCLES) } else { MOST_CYCLES };
        let stages = layers.into_iter().map(|(cycles, placed)| {
            let most_tasks = (most_cycles * placed.len() as f64 / cycles) as usize;
            Stage::new(
                &tasks.open,
                tasks.layer(placed[0].task.rows),
                placed,
                forecast.isa,
                most_tasks.max(1),
            )
        });
        // The costliest tasks come first, so that no thread is left with one of them at the end.
        let mut stages: Vec<Stage> = stages.collect();
        let widest =
            |stage: &Stage| stage.layout.cycles(Extent { tasks: 1, live: stage.live }, 0.0);
        stages.sort_by(|a, b| widest(b).total_cmp(&widest(a)));
        let units = stages
            .iter()
            .enumerate()
            .flat_map(|(index, stage)| cut_into_units(index, stage, most_cycles))
            .collect();
        Batches {
            isa: forecast.isa,
            idle,
            stages,
            units,
            cache: Cache::new(forecast.cache_bytes(tasks, threads)),
        }
    }

    fn unit(&self, number: u64) -> Option<&Unit> {
        Some(&self.units[number.checked_sub(1)? as usize])
    }
}

/// The tasks by layer, and the intervals that hold none. No record spans two chunks.
fn place(tasks: &Tasks, todo: &[Interval]) -> (Vec<Vec<Placed>>, Vec<Interval>) {
    let (mut by_layer, mut idle) =
        (Vec::from_iter((0..tasks.layers()).map(|_| Vec::new())), Vec::new());
    for stretch in todo.iter().flat_map(|interval| cut(interval.clone(), tasks.chunk_width())) {
        let mut found = stretch
            .clone()
            .filter_map(|position| Some((position, tasks.at(position as u32)?)))
            .peekable();
        let mut start = stretch.start;
        while let Some((_, task)) = found.next() {
            let end = found.peek().map_or(stretch.end, |&(next, _)| next);
            by_layer[tasks.layer_number(task.rows)].push(Placed { task, positions: start..end });
            start = end;
        }
        idle.extend((start < stretch.end).then_some(stretch));
    }
    (by_layer, idle)
}

/// Batches with the same even rows follow each other, so that few tables are needed at a time.
fn cut_into_units(index: usize, stage: &Stage, most_cycles: f64) -> Vec<Unit> {
    let (mut units, mut first) = (Vec::new(), 0);
    for family in stage.families() {
        let (live, len) = (stage.layer.live(family[0].task.rows), family.len());
        let cycles = |tasks: usize| stage.layout.cycles(Extent { tasks, live }, stage.new_tables);
        let tasks = stage.layout.most_tasks(live).min(len);
        let pieces =
            len.div_ceil(((most_cycles / cycles(tasks) * tasks as f64) as usize).clamp(1, tasks));
        units.extend((0..pieces).map(|piece| {
            let tasks = first + len * piece / pieces..first + len * (piece + 1) / pieces;
            let cycles = cycles(tasks.len());
            Unit {
                stage: index,
                cycles,
                keeps_drafts: tasks.len() == 1 && cycles > MOST_CYCLES,
                tasks,
            }
        }));
        first += len;
    }
    units.sort_by_cached_key(|unit| {
        even_order(stage.layer, stage.tasks[unit.tasks.start.midpoint(unit.tasks.end)].task.rows)
    });
    units
}

impl Units for Batches<'_> {
    fn len(&self) -> u64 {
        1 + self.units.len() as u64
    }

    fn effort(&self, unit: u64) -> f64 {
        self.unit(unit).map_or(0.0, |unit| unit.cycles)
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        Box::new(move |unit, drafts, stop| {
            let Some(unit) = self.unit(unit) else {
                return Ok(self.idle.iter().map(|interval| (interval.clone(), 0)).collect());
            };
            let stage = &self.stages[unit.stage];
            let placed = &stage.tasks[unit.tasks.clone()];
            let rows: Vec<LineSet> = placed.iter().map(|it| it.task.rows).collect();
            let batch = Batch { stage, cache: &self.cache, rows: &rows, stop };
            let sums = match unit.keeps_drafts {
                true => vec![
                    dispatch!(self.isa, simd => batch.drafted_sum(simd, drafts, &mut scratch))?,
                ],
                false => dispatch!(self.isa, simd => batch.sums(simd, &mut scratch))?,
            };
            let weighted = |(it, sum): (&Placed, u128)| {
                Ok((
                    it.positions.clone(),
                    sum.checked_mul(it.task.weight.into()).ok_or_else(Error::overflow)?,
                ))
            };
            zip(placed, sums).map(weighted).collect()
        })
    }
}
