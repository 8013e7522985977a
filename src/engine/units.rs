//! The units of a run, numbered without being listed: a large board has hundreds of millions.

use super::{Demand, Interval, Plan};

/// An interval inside one part, cut at the multiples of `width`.
struct Stretch {
    interval: Interval,
    width: u64,
    first_unit: u64,
}

pub(crate) struct Units {
    stretches: Vec<Stretch>,
    len: u64,
}

impl Units {
    /// Cuts `todo` as finely as the plan wants it for so many threads.
    pub(crate) fn new(plan: &dyn Plan, todo: &[Interval], threads: usize, recorded: bool) -> Self {
        let part_width = plan.part_width();
        let pieces = || todo.iter().flat_map(|interval| cut(interval.clone(), part_width));
        let has_work = |piece: &Interval| plan.has_work(piece.start / part_width);
        let positions: u64 = pieces().filter(has_work).map(|piece| piece.end - piece.start).sum();
        let unit_width =
            plan.unit_width(Demand { positions_per_thread: positions / threads as u64, recorded });
        let mut len = 0;
        let stretches = pieces().map(|interval| {
            let width = if has_work(&interval) { unit_width } else { part_width };
            let first_unit = len;
            len += interval.end.div_ceil(width) - interval.start / width;
            Stretch { interval, width, first_unit }
        });
        Units { stretches: stretches.collect(), len }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn get(&self, unit: u64) -> Interval {
        let index = self.stretches.partition_point(|stretch| stretch.first_unit <= unit) - 1;
        let Stretch { interval, width, first_unit } = &self.stretches[index];
        let start = (interval.start / width + unit - first_unit) * width;
        start.max(interval.start)..interval.end.min(start + width)
    }

    /// The intervals of the run, each inside one part.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = &Interval> {
        self.stretches.iter().map(|stretch| &stretch.interval)
    }
}

/// The pieces of an interval between the multiples of `width`.
fn cut(interval: Interval, width: u64) -> impl Iterator<Item = Interval> {
    let cells = interval.start / width..interval.end.div_ceil(width);
    let pieces =
        cells.map(move |i| interval.start.max(i * width)..interval.end.min((i + 1) * width));
    pieces.filter(|piece| !piece.is_empty())
}
