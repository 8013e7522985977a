//! One layer's share of a wave: its batches, and how they are joined.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::layout::{Extent, Layout};
use crate::engine::{Interval, spread_over};
use crate::methods::colour::lines::{Colour, LineSet};
use crate::methods::colour::open::Open;
use crate::methods::colour::tables::code::Code;
use crate::methods::colour::tasks::{Layer, Task};
use crate::simd::Isa;

/// The tasks whose rows are looked at to choose a layout.
const SAMPLE: u64 = 24;

/// A task, and the positions that its record covers: its own, and some around it that hold none.
pub(super) struct Placed {
    pub(super) task: Task,
    pub(super) positions: Interval,
}

pub(super) struct Stage<'a> {
    pub(super) open: &'a Open,
    pub(super) layer: &'a Layer,
    pub(super) layout: Layout,
    /// By odd rows, and then in the order of [`even_order`].
    pub(super) tasks: Vec<Placed>,
    /// The column sets of each axis that are live in some batch.
    pub(super) live: [usize; 2],
    /// The tables that there are for each task, if each is built once.
    pub(super) new_tables: f64,
    /// By colour. The first thread that needs one makes it.
    codes: [OnceLock<Code>; 2],
}

/// The tasks of any odd rows are a prefix of this order, so batches cut from the front of it have
/// the same even rows, and with them the same tables.
pub(super) fn even_order(layer: &Layer, rows: LineSet) -> impl Ord + use<> {
    let even = rows & layer.lines.even;
    (Reverse(layer.lines.even_rank(even)), even)
}

impl<'a> Stage<'a> {
    /// There is at least one task. Batches are not expected to have more than `most_tasks`.
    pub(super) fn new(
        open: &'a Open,
        layer: &'a Layer,
        mut tasks: Vec<Placed>,
        isa: Isa,
        most_tasks: usize,
    ) -> Self {
        let (even, odd) = (layer.lines.even, layer.lines.odd);
        tasks.sort_by_cached_key(|it| (it.task.rows & odd, even_order(layer, it.task.rows)));
        let (mut cells, mut sums, mut live) = (0.0, [0.0; 3], [0; 2]);
        for family in tasks.chunk_by(|a, b| a.task.rows & odd == b.task.rows & odd) {
            let [evens, odds] = layer.live(family[0].task.rows);
            let weight = (family.len() * evens * odds) as f64 + 1.0;
            cells += weight;
            for (sum, value) in sums.iter_mut().zip([family.len().min(most_tasks), evens, odds]) {
                *sum += weight * value as f64;
            }
            live = [live[0].max(evens), live[1].max(odds)];
        }
        let [usual_tasks, evens, odds] = sums.map(|sum| (sum / cells).round() as usize);
        let usual = Extent { tasks: usual_tasks, live: [evens, odds] };
        let mut even_rows: Vec<LineSet> = tasks.iter().map(|it| it.task.rows & even).collect();
        even_rows.sort_unstable();
        even_rows.dedup();
        let sample =
            spread_over(0..tasks.len() as u64, SAMPLE).map(|(at, _)| tasks[at as usize].task.rows);
        let sample: Vec<LineSet> = sample.collect();
        Stage {
            open,
            layer,
            layout: Layout::new(open, layer.number, isa, usual, live, &sample),
            live,
            new_tables: even_rows.len() as f64 / tasks.len() as f64,
            tasks,
            codes: Default::default(),
        }
    }

    /// The tasks with the same odd rows, which may share a batch.
    pub(super) fn families(&self) -> impl Iterator<Item = &[Placed]> {
        let odd = self.layer.lines.odd;
        self.tasks.chunk_by(move |a, b| a.task.rows & odd == b.task.rows & odd)
    }

    pub(super) fn code(&self, colour: Colour) -> &Code {
        let Layer { lines, number, .. } = *self.layer;
        let shape = self.layout.tactics[colour as usize].shape;
        self.codes[colour as usize]
            .get_or_init(|| Code::new(lines, colour, self.open.queens(number, colour)[0], shape))
    }
}
