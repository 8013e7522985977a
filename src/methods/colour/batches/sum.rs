//! Sums the tasks of one batch, tile by tile.

use std::ops::Range;

use super::listing::Task;
use super::stage::Stage;
use super::weights::Weights;
use crate::engine::{Interval, Stop, Stoppable, UnitLog, width};
use crate::error::{Result, add};
use crate::methods::colour::tasks::Rank;
use crate::methods::split::join::{Cells, Joiner, Members};
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::tables::{Cache, Finder, Placements, Quadrant, Table, TableName};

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
    /// For each colour, one for members and one for partners, since each remembers its column sets.
    finders: [[Finder; 2]; 2],
    joiner: Joiner,
    /// Black's cells and white's.
    cells: [Cells; 2],
    /// The members of each task of a table that is being built.
    members: Vec<Placements>,
    partners: Placements,
    spare: Placements,
}

pub(super) struct Batch<'a> {
    pub(super) stage: &'a Stage<'a>,
    /// They all have the same odd rows.
    pub(super) tasks: &'a [Task],
    /// The groups that they are in.
    groups: Vec<usize>,
    /// For each task, its number among all the tasks of those groups, and its rank.
    numbered: Vec<(usize, Rank)>,
    cache: &'a Cache<TableOf>,
    stop: &'a Stop,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        stage: &'a Stage,
        tasks: &'a [Task],
        cache: &'a Cache<TableOf>,
        stop: &'a Stop,
    ) -> Self {
        let mut groups = Vec::new();
        let mut numbered = Vec::new();
        for task in tasks {
            let (group, place) = stage.group_of(task);
            if groups.last() != Some(&group) {
                groups.push(group);
            }
            let number = (groups.len() - 1) * stage.tasks_per_table + place;
            numbered.push((number, stage.layer.lines.rank(task.rows)));
        }
        Batch { stage, tasks, groups, numbered, cache, stop }
    }

    /// Returns for each task the weighted sum over all its live cells.
    pub(super) fn sums(&self, scratch: &mut Scratch) -> Stoppable<Vec<u128>> {
        let outer = self.stage.settings.fuller();
        let mut sums = vec![0; self.tasks.len()];
        for tile in self.tiles(outer, self.live(outer)) {
            self.add_tile(tile, &mut sums, scratch)?;
        }
        Ok(sums)
    }

    /// The same for a lone task that takes too long to be lost. A step of its drafts is one column set
    /// with all its cells. It has the number `2^15 · rows + 2^14 · parity + set`, as
    /// `docs/checkpoint-format.md` promises.
    pub(super) fn drafted_sum(&self, log: &UnitLog, scratch: &mut Scratch) -> Result<u128> {
        let outer = self.stage.settings.fuller();
        let first = u64::from(self.tasks[0].rows) << 15 | (outer as u64) << 14;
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
        0..self.stage.layer.live(self.tasks[0].rows)[colour as usize]
    }

    pub(super) fn tiles(
        &self,
        colour: Colour,
        sets: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let len = self.stage.settings.tile[colour as usize];
        sets.clone().step_by(len).map(move |first| first..sets.end.min(first + len))
    }

    /// Adds the cells of one tile of the fuller colour's members, with every tile of the other's.
    fn add_tile(
        &self,
        outer_tile: Range<usize>,
        sums: &mut [u128],
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let outer = self.stage.settings.fuller();
        let inner = outer.other();
        let outer_members = self.members(outer, &outer_tile, scratch)?;
        for inner_tile in self.tiles(inner, self.live(inner)) {
            let inner_members = self.members(inner, &inner_tile, scratch)?;
            self.join(outer, &outer_members, &inner_tile, scratch)?;
            self.join(inner, &inner_members, &outer_tile, scratch)?;
            let mut firsts = [outer_tile.start; 2];
            firsts[inner as usize] = inner_tile.start;
            let weights = Weights { layer: self.stage.layer, firsts, tasks: &self.numbered };
            weights.add_products(self.stage.isa, &scratch.cells, sums);
        }
        Ok(())
    }

    fn members(
        &self,
        colour: Colour,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<Members<'_>> {
        let tables = self
            .cache
            .get(&self.table_names(colour, tile), &mut |name| self.build(name, scratch))?;
        Ok(Members::new(self.stage.code(colour), tables, self.stage.tasks_per_table, tile.len()))
    }

    pub(super) fn table_names(
        &self,
        colour: Colour,
        tile: &Range<usize>,
    ) -> Vec<TableName<TableOf>> {
        self.groups
            .iter()
            .map(|&group| TableName { group, which: TableOf { colour, first_set: tile.start } })
            .collect()
    }

    pub(super) fn build(
        &self,
        name: TableName<TableOf>,
        scratch: &mut Scratch,
    ) -> Stoppable<Table> {
        let &Stage { open, isa, tasks_per_table, .. } = self.stage;
        let TableName { group, which: TableOf { colour, first_set } } = name;
        let code = self.stage.code(colour);
        let column_sets = &self.whole_tile(colour, colour as usize, first_set);
        let quadrant = |&rows: &LineSet| Quadrant {
            code,
            open: &open.squares,
            rows: open.rows(colour, rows, 0),
            column_sets,
            // Other batches may need more of the tile than this one does.
            wanted: column_sets.len(),
        };
        let quadrants: Vec<Quadrant> =
            self.stage.rows_of_group(group).iter().map(quadrant).collect();
        let finder = &mut scratch.finders[colour as usize][0];
        let Scratch { members, spare, .. } = scratch;
        let lists = finder.find_each(isa, &quadrants, members, spare, self.stop)?;
        Ok(Table::new(isa, code, lists, tasks_per_table))
    }

    /// Joins a colour's members with its partners on one tile.
    fn join(
        &self,
        colour: Colour,
        members: &Members,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let quadrant = Quadrant {
            code: self.stage.code(colour),
            open: &self.stage.open.squares,
            rows: self.stage.open.rows(colour, self.tasks[0].rows, 1),
            column_sets: &self.whole_tile(colour, colour.other() as usize, tile.start),
            wanted: tile.len(),
        };
        scratch.finders[colour as usize][1].find(
            self.stage.isa,
            &quadrant,
            &mut scratch.partners,
            &mut scratch.spare,
            self.stop,
        )?;
        let style = self.stage.settings.tactics[colour as usize].style;
        let cells = &mut scratch.cells[colour as usize];
        scratch.joiner.join(self.stage.isa, members, &scratch.partners, style, cells, self.stop)
    }

    /// The column sets of a tile that are live in any batch, as a colour has them.
    fn whole_tile(&self, colour: Colour, parity: usize, first_set: usize) -> Vec<LineSet> {
        let Stage { open, layer, settings, live, .. } = self.stage;
        let sets = first_set..live[parity].min(first_set + settings.tile[parity]);
        layer.column_sets[parity].sets[sets]
            .iter()
            .map(|&set| open.columns(colour, set, parity))
            .collect()
    }
}
