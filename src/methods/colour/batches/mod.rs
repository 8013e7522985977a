//! Gathers the tasks of some intervals into batches, which are the engine's units.
//!
//! The tasks are first listed by layer (`listing.rs`). All the batches of a layer are worked with the same
//! settings, and share their tables (`layer_work.rs`).
//! `sum.rs` works one batch. It leaves multiplying the cells to `products.rs`, and weighing them to
//! `weights.rs`.

mod layer_work;
mod listing;
mod products;
mod sum;
#[cfg(test)]
mod tests;
mod weights;

use std::cmp::Reverse;
use std::iter::zip;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use layer_work::{LayerWork, Unit};
use listing::Task;
use sum::{Batch, Scratch, TableOf};

use super::tasks::Tasks;
use super::tuning::{Forecast, most_cycles};
use crate::engine::{
    Interval, Stop, Sums, UnitLog, Units, Worker, cut, end_with_the_shortest, width,
};
use crate::error::{Error, Result};
use crate::methods::split::tables::Cache;
use crate::methods::split::tuning::limits::BRIEF_CYCLES;

pub(crate) struct Batches<'a> {
    /// The intervals without any task. They are unit 0.
    idle: Vec<Interval>,
    chunk_width: u64,
    layers: Vec<LayerWork<'a>>,
    /// The other units, each with the number of its layer.
    units: Vec<(usize, Unit)>,
    /// The number of each layer's units that have ended, and the number that it has.
    ended: Vec<(AtomicUsize, usize)>,
    cache: Cache<TableOf>,
}

impl<'a> Batches<'a> {
    pub(crate) fn new(
        tasks: &'a Tasks,
        forecast: &Forecast,
        todo: &[Interval],
        threads: usize,
    ) -> Self {
        let (lists, idle) = listing::list(tasks, todo);
        let cycles = Vec::from_iter(
            lists.iter().map(|list| layer_work::forecast_cycles(tasks, forecast, list)),
        );
        let most_cycles = most_cycles(cycles.iter().sum(), threads);
        let mut groups = 0;
        let layers = zip(lists, cycles).map(|(list, cycles)| {
            let most_tasks = (most_cycles * list.tasks.len() as f64 / cycles) as usize;
            let layer_work = LayerWork::new(tasks, list, forecast.isa, most_tasks.max(1), groups);
            groups = layer_work.groups().end;
            layer_work
        });
        // The costliest tasks come first, so that no thread is left with one of them at the end.
        let mut layers: Vec<LayerWork> = layers.collect();
        layers.sort_by_cached_key(|layer_work| Reverse(layer_work.cycles_of_widest_task() as u64));
        let mut units = Vec::new();
        let mut ended = Vec::new();
        for (number, layer_work) in layers.iter().enumerate() {
            let of_layer = layer_work.units(most_cycles, threads);
            ended.push((0.into(), of_layer.len()));
            units.extend(of_layer.into_iter().map(|unit| (number, unit)));
        }
        end_with_the_shortest(&mut units, threads, |(_, unit)| (unit.cycles, 1));
        let cache = Cache::new(groups, forecast.table_bytes(tasks, threads));
        Batches { idle, chunk_width: tasks.chunk_width(), layers, units, ended, cache }
    }

    fn batch<'b>(&'b self, (layer_work, unit): &'b (usize, Unit), stop: &'b Stop) -> Batch<'b> {
        let layer_work = &self.layers[*layer_work];
        let families = unit.families.iter().map(|tasks| &layer_work.list.tasks[tasks.clone()]);
        Batch::new(layer_work, families.collect(), &self.cache, stop)
    }

    /// No record spans two chunks, so that the sum of each chunk can be read from the records.
    fn zeros(&self) -> Sums {
        let mut zeros =
            Sums::with_capacity(self.idle.len() + (width(&self.idle) / self.chunk_width) as usize);
        for interval in &self.idle {
            zeros.extend(cut(interval.clone(), self.chunk_width).map(|segment| (segment, 0)));
        }
        zeros
    }

    fn work(
        &self,
        unit: &(usize, Unit),
        log: &UnitLog,
        stop: &Stop,
        scratch: &mut Scratch,
    ) -> Result<Sums> {
        let batch = self.batch(unit, stop);
        let (ended, all) = &self.ended[unit.0];
        let sums = match unit.1.saves_drafts {
            true => vec![batch.drafted_sum(log, scratch)?],
            false => batch.sums(scratch)?,
        };
        // The thread that ends a layer frees its tables, so that the next layer can use their memory.
        if ended.fetch_add(1, Relaxed) + 1 == *all {
            self.cache.drop_oldest(batch.layer_work.groups(), 0);
        }
        let weighted = |(task, sum): (&Task, u128)| {
            let weight = batch.layer_work.layer.lines.orbit_size(task.rows) as u128;
            Ok((task.interval(), sum.checked_mul(weight).ok_or_else(Error::overflow)?))
        };
        zip(batch.families.iter().copied().flatten(), sums).map(weighted).collect()
    }
}

impl Units for Batches<'_> {
    fn len(&self) -> u64 {
        1 + self.units.len() as u64
    }

    fn effort(&self, unit: u64) -> f64 {
        unit.checked_sub(1).map_or(0.0, |unit| self.units[unit as usize].1.cycles)
    }

    fn are_brief(&self) -> bool {
        self.units.iter().map(|(_, unit)| unit.cycles).sum::<f64>() < BRIEF_CYCLES
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        Box::new(move |unit, log, stop| match unit.checked_sub(1) {
            None => Ok(self.zeros()),
            Some(unit) => self.work(&self.units[unit as usize], log, stop, &mut scratch),
        })
    }
}
