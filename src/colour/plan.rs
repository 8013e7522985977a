//! The colour split as a plan. A position is a row set, which stands for its orbit if it is the
//! smallest member; a part is a chunk.

use super::cost;
use super::limits::Limits;
use super::lines::Lines;
use super::tables::Tables;
use super::task::Tasks;
use super::worker::Scratch;
use crate::engine::{Demand, Interval, Plan, Stop, Worker};
use crate::simd::{Isa, Planes, dispatch};
use crate::{Error, Result};

pub(crate) struct ColourPlan {
    lines: Lines,
    isa: Isa,
    tasks: Tasks,
    limits: Limits,
    tables: Tables,
}

impl ColourPlan {
    /// `n` is at most 32.
    pub(crate) fn new(n: u32, isa: Isa, threads: usize) -> Self {
        Self::with_limits(n, isa, Limits::new(&Tasks::new(Lines::new(n)), threads))
    }

    pub(super) fn with_limits(n: u32, isa: Isa, limits: Limits) -> Self {
        let lines = Lines::new(n);
        ColourPlan {
            lines,
            isa,
            tasks: Tasks::new(lines),
            limits,
            tables: Tables::new(lines, limits),
        }
    }

    fn count<S: Planes>(
        &self,
        simd: S,
        unit: Interval,
        scratch: &mut Scratch,
        stop: &Stop,
    ) -> Result<u128> {
        let mut total: u128 = 0;
        for task in unit.filter_map(|position| self.tasks.at(position as u32)) {
            let sum = scratch.sum(simd, self.lines, &self.tables, task.rows, stop)?;
            total = total.checked_add(sum * u128::from(task.weight)).ok_or_else(Error::overflow)?;
        }
        Ok(total)
    }
}

impl Plan for ColourPlan {
    fn parts(&self) -> u64 {
        1 << self.lines.n.min(12)
    }

    fn part_width(&self) -> u64 {
        1 << self.lines.n.saturating_sub(12)
    }

    /// On an even board an orbit holds each set's complement, so its smallest lacks the last row.
    fn has_work(&self, part: u64) -> bool {
        self.lines.is_odd() || 2 * part < self.parts()
    }

    fn unit_width(&self, demand: Demand) -> u64 {
        let n = self.lines.n;
        let units_per_thread = if demand.recorded { 1 << 11 } else { 1 << 15 };
        // One position in ten is a task. Up to N = 22 a single task is not worth handing out; from
        // there on each row makes it some four times longer, and a unit is to last minutes at most.
        let narrowest = if n <= 22 { 16 } else { 1 };
        let widest = 1 << 59u32.saturating_sub(2 * n).min(12);
        let width = (demand.positions_per_thread / units_per_thread).clamp(narrowest, widest);
        self.part_width().min(1 << width.ilog2())
    }

    fn cost(&self, position: u64) -> f64 {
        let task = self.tasks.at(position as u32);
        task.map_or(0.0, |task| cost::of_task(self.lines, self.tables.layer(task.rows), task.rows))
    }

    fn memory(&self, threads: usize) -> u64 {
        // Tables come and go, which leaves the allocator with holes of up to 70% of their size.
        self.limits.cache_bytes as u64 / 10 * 17 + threads as u64 * self.limits.thread_bytes as u64
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        Box::new(
            move |unit, stop| dispatch!(self.isa, simd => self.count(simd, unit, &mut scratch, stop)),
        )
    }
}
