//! Sums the tasks of one batch, tile by tile.

use std::ops::Range;

use super::layer_work::LayerWork;
use super::listing::Task;
use super::weights::Weights;
use crate::engine::{Interval, Stop, Stoppable, UnitLog, width};
use crate::error::{Result, add};
use crate::methods::colour::tasks::Rank;
use crate::methods::split::join::{Cells, Members};
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::space::{Setup, Space};
use crate::methods::split::tables::{Cache, Table, TableName};

/// Tells apart the tables of one group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableOf {
    colour: Colour,
    /// The first column set of its tile.
    first_set: usize,
}

/// One thread's space for batches.
#[derive(Default)]
pub(super) struct Scratch {
    space: Space,
    /// Black's cells and white's.
    cells: [Cells; 2],
}

pub(super) struct Batch<'a> {
    pub(super) layer_work: &'a LayerWork<'a>,
    /// Its tasks, family by family.
    pub(super) families: Vec<&'a [Task]>,
    /// The tables that they are in, by their numbers.
    groups: Vec<usize>,
    /// For each task, its number among all the tasks of those tables, and its rank.
    numbered: Vec<(usize, Rank)>,
    cache: &'a Cache<TableOf>,
    stop: &'a Stop,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        layer_work: &'a LayerWork,
        families: Vec<&'a [Task]>,
        cache: &'a Cache<TableOf>,
        stop: &'a Stop,
    ) -> Self {
        let tasks = || families.iter().copied().flatten();
        let mut groups: Vec<usize> = tasks().map(|task| layer_work.group_of(task).0).collect();
        groups.sort_unstable();
        groups.dedup();
        let number_and_rank = |task: &Task| {
            let (group, place) = layer_work.group_of(task);
            let table = groups.partition_point(|&other| other < group);
            (table * layer_work.tasks_per_table + place, layer_work.layer.lines.rank(task.rows))
        };
        let numbered = tasks().map(number_and_rank).collect();
        Batch { layer_work, families, groups, numbered, cache, stop }
    }

    /// Returns for each task the weighted sum over all its live cells.
    pub(super) fn sums(&self, scratch: &mut Scratch) -> Stoppable<Vec<u128>> {
        let outer = self.layer_work.settings.fuller();
        let mut sums = vec![0; self.numbered.len()];
        for tile in self.tiles(outer, self.live(outer)) {
            self.add_tile(tile, &mut sums, scratch)?;
        }
        Ok(sums)
    }

    /// The same for a lone task that takes too long to be lost. A slice of its drafts is one column set
    /// with all its cells. It has the number `2^15 · rows + 2^14 · parity + set`, as
    /// `docs/checkpoint-format.md` promises.
    pub(super) fn drafted_sum(&self, log: &UnitLog, scratch: &mut Scratch) -> Result<u128> {
        let outer = self.layer_work.settings.fuller();
        let first = u64::from(self.families[0][0].rows) << 15 | (outer as u64) << 14;
        let (mut total, gaps) = log.drafts_within(first..first + self.live(outer).end as u64)?;
        let sets = |gap: &Interval| (gap.start - first) as usize..(gap.end - first) as usize;
        let mut sets_done = 0;
        for tile in gaps.iter().flat_map(|gap| self.tiles(outer, sets(gap))) {
            let mut sum = [0];
            self.add_tile(tile.clone(), &mut sum, scratch)?;
            log.keep_draft(first + tile.start as u64..first + tile.end as u64, sum[0])?;
            total = add(total, sum[0])?;
            sets_done += tile.len();
            log.report(sets_done as f64 / width(&gaps) as f64);
        }
        Ok(total)
    }

    /// The live column sets of a colour's members. They are those of the other colour's partners too.
    pub(super) fn live(&self, colour: Colour) -> Range<usize> {
        let of_family =
            |family: &&[Task]| self.layer_work.layer.live(family[0].rows)[colour as usize];
        0..self.families.iter().map(of_family).max().unwrap_or(0)
    }

    pub(super) fn tiles(
        &self,
        colour: Colour,
        sets: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let len = self.layer_work.settings.tile[colour as usize];
        sets.clone().step_by(len).map(move |first| first..sets.end.min(first + len))
    }

    /// Adds the cells of one tile of the fuller colour's members, with every tile of the other's.
    fn add_tile(
        &self,
        outer_tile: Range<usize>,
        sums: &mut [u128],
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let outer = self.layer_work.settings.fuller();
        let inner = outer.other();
        let outer_members = self.members(outer, &outer_tile, scratch)?;
        for inner_tile in self.tiles(inner, self.live(inner)) {
            let inner_members = self.members(inner, &inner_tile, scratch)?;
            self.join(outer, &outer_members, &inner_tile, scratch)?;
            self.join(inner, &inner_members, &outer_tile, scratch)?;
            let mut firsts = [outer_tile.start; 2];
            firsts[inner as usize] = inner_tile.start;
            let mut first_task = 0;
            for (family, tasks) in self.families.iter().enumerate() {
                let own = first_task..first_task + tasks.len();
                first_task = own.end;
                let tasks = &self.numbered[own.clone()];
                let weights = Weights { layer: self.layer_work.layer, firsts, family, tasks };
                weights.add_products(self.layer_work.isa, &scratch.cells, &mut sums[own]);
            }
        }
        Ok(())
    }

    fn setup(&self, colour: Colour) -> Setup<'a> {
        let &LayerWork { isa, open, tasks_per_table, .. } = self.layer_work;
        let tally = self.layer_work.settings.tactics[colour as usize].tally;
        Setup {
            isa,
            open,
            colour,
            code: self.layer_work.code(colour),
            tally,
            tasks_per_table,
            stop: self.stop,
        }
    }

    fn members(
        &self,
        colour: Colour,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<Members<'a>> {
        let names = self.table_names(colour, tile);
        let tables = self.cache.get(&names, &mut |name| self.build(name, &mut scratch.space))?;
        Ok(self.setup(colour).members(tables, tile.len()))
    }

    pub(super) fn table_names(
        &self,
        colour: Colour,
        tile: &Range<usize>,
    ) -> Vec<TableName<TableOf>> {
        self.groups
            .iter()
            .map(|&group| TableName {
                shelf: group,
                which: TableOf { colour, first_set: tile.start },
            })
            .collect()
    }

    /// Other batches may need more of the tile than this one does, so a table has all of it.
    fn build(&self, name: TableName<TableOf>, space: &mut Space) -> Stoppable<Table> {
        let TableOf { colour, first_set } = name.which;
        let column_sets = self.whole_tile(colour, colour as usize, first_set);
        space.table(self.setup(colour), self.layer_work.rows_of_group(name.shelf), &column_sets)
    }

    /// Joins a colour's members with the partners of all the families on one tile.
    fn join(
        &self,
        colour: Colour,
        members: &Members,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let parity = colour.other() as usize;
        let rows_and_sets = |family: &&[Task]| {
            let live = self.layer_work.layer.live(family[0].rows)[parity];
            (family[0].rows, live.clamp(tile.start, tile.end) - tile.start)
        };
        let pool: Vec<(LineSet, usize)> = self.families.iter().map(rows_and_sets).collect();
        let setup = self.setup(colour);
        scratch.space.find_partners(setup, &pool, &self.whole_tile(colour, parity, tile.start))?;
        scratch.space.join(setup, members, &mut scratch.cells[colour as usize])
    }

    /// The column sets of a tile that are live in any batch, as a colour has them.
    fn whole_tile(&self, colour: Colour, parity: usize, first_set: usize) -> Vec<LineSet> {
        let LayerWork { open, layer, settings, live, .. } = self.layer_work;
        let sets = first_set..live[parity].min(first_set + settings.tile[parity]);
        layer.column_sets[parity].sets[sets]
            .iter()
            .map(|&set| open.columns(colour, set, parity))
            .collect()
    }
}
