//! The way in to the join. A method says which rows and which columns, and this file knows how.

use std::sync::Arc;

use super::join::{Cells, Joiner, Members, Tally};
use super::lines::{Colour, LineSet};
use super::open::Open;
use super::tables::code::Code;
use super::tables::{Finder, Placements, Quadrant, Table};
use crate::engine::{Stop, Stoppable};
use crate::simd::Isa;

/// A finder lists placements, and is quicker on column sets that it has seen before. A method asks for up to so many
/// lists of column sets in turn, so a finder is kept for each.
const MOST_FINDERS: usize = 8;

/// What all the joins of one colour in one layer have in common.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub(crate) isa: Isa,
    pub(crate) open: &'a Open,
    pub(crate) colour: Colour,
    pub(crate) code: &'a Code,
    pub(crate) tally: Tally,
    pub(crate) tasks_per_table: usize,
    pub(crate) stop: &'a Stop,
}

impl<'a> Setup<'a> {
    /// The members of some tables, on the first so many of their column sets.
    pub(crate) fn members(&self, tables: Vec<Arc<Table>>, column_sets: usize) -> Members<'a> {
        Members::new(self.code, tables, self.tasks_per_table, column_sets)
    }

    /// This colour's squares on the even or the odd rows of a task.
    fn quadrant(
        &self,
        black_rows: LineSet,
        parity: usize,
        column_sets: &'a [LineSet],
        wanted: usize,
    ) -> Quadrant<'a> {
        let rows = self.open.rows(self.colour, black_rows, parity);
        Quadrant { code: self.code, open: &self.open.squares, rows, column_sets, wanted }
    }
}

/// One thread's space for joins.
#[derive(Default)]
pub(crate) struct Space {
    /// The one that was used last comes first.
    finders: Vec<Finder>,
    /// The members of each task of a table that is being built.
    members: Vec<Placements>,
    /// The partners of the next join, and the number of column sets that each of their row sets has.
    partners: Placements,
    sets_of_partners: Vec<usize>,
    more_partners: Placements,
    spare: Placements,
    joiner: Joiner,
}

impl Space {
    /// Builds the table of some tasks, which are given by black's rows.
    pub(crate) fn table(
        &mut self,
        setup: Setup,
        tasks: &[LineSet],
        column_sets: &[LineSet],
    ) -> Stoppable<Table> {
        let finder = finder_for(&mut self.finders, column_sets);
        self.members.resize_with(self.members.len().max(tasks.len()), Placements::default);
        for (&rows, members) in tasks.iter().zip(&mut self.members) {
            let quadrant = setup.quadrant(rows, 0, column_sets, column_sets.len());
            finder.find(setup.isa, &quadrant, members, &mut self.spare, setup.stop)?;
        }
        Ok(Table::new(setup.isa, setup.code, &self.members[..tasks.len()], setup.tasks_per_table))
    }

    /// Finds the partners of the joins to come. They may be those of several sets of odd rows, which fill the vectors
    /// of a join better than one does. For each, `pool` has black's rows, and how many of the column sets it needs.
    pub(crate) fn find_partners(
        &mut self,
        setup: Setup,
        pool: &[(LineSet, usize)],
        column_sets: &[LineSet],
    ) -> Stoppable<()> {
        let finder = finder_for(&mut self.finders, column_sets);
        self.sets_of_partners.clear();
        for (number, &(rows, wanted)) in pool.iter().enumerate() {
            let quadrant = setup.quadrant(rows, 1, column_sets, wanted);
            let found = if number == 0 { &mut self.partners } else { &mut self.more_partners };
            finder.find(setup.isa, &quadrant, found, &mut self.spare, setup.stop)?;
            if number > 0 {
                self.partners.append(&self.more_partners);
            }
            self.sets_of_partners.push(wanted);
        }
        Ok(())
    }

    /// Fills the cells of some members with the partners that were last found.
    pub(crate) fn join(
        &mut self,
        setup: Setup,
        members: &Members,
        cells: &mut Cells,
    ) -> Stoppable<()> {
        let partners = (&self.partners, &self.sets_of_partners[..]);
        self.joiner.join(setup.isa, members, partners, setup.tally, cells, setup.stop)
    }
}

/// The finder that remembers these column sets, or else the one that has rested longest.
fn finder_for<'a>(finders: &'a mut Vec<Finder>, column_sets: &[LineSet]) -> &'a mut Finder {
    let remembering = finders.iter().position(|finder| finder.remembers(column_sets));
    if remembering.is_none() && finders.len() < MOST_FINDERS {
        finders.push(Finder::default());
    }
    let chosen = remembering.unwrap_or(finders.len() - 1);
    finders[..=chosen].rotate_right(1);
    &mut finders[0]
}
