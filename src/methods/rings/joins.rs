//! Makes the joins of a leg, and finds or builds the tables that they need.

use std::ops::Range;
use std::sync::Arc;

use super::columns::{Side, Tile};
use super::layer_work::LayerWork;
use crate::engine::{Stop, Stoppable};
use crate::methods::split::join::Cells;
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::space::{Setup, Space};
use crate::methods::split::tables::{Cache, Table, TableName};

/// Tells apart the tables of one ring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableOf {
    colour: Colour,
    group: usize,
    tile: usize,
    rectangle: usize,
    first_set: usize,
}

/// The sets of even rows of one table.
#[derive(Clone)]
pub(super) struct Group {
    ring: usize,
    /// Its number among the groups of that ring.
    number: usize,
    pub(super) rows: Vec<LineSet>,
}

/// One join's share of a rectangle.
pub(super) struct Join<'a> {
    pub(super) colour: Colour,
    pub(super) rectangle: usize,
    /// Which of the sets on the members' side it has, and on the partners' side. They are all live.
    pub(super) members: Range<usize>,
    pub(super) partners: Range<usize>,
    pub(super) groups: &'a [Group],
}

/// Where a leg is worked.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) layer_work: &'a LayerWork<'a>,
    pub(super) odd_ring: usize,
    /// The rings of even rows.
    pub(super) even_rings: &'a [usize],
    /// The number of the tile of even columns, and of odd ones.
    pub(super) tiles: [usize; 2],
    pub(super) cache: &'a Cache<TableOf>,
    pub(super) stop: &'a Stop,
}

impl<'a> Site<'a> {
    pub(super) fn tile(&self, parity: usize) -> &'a Tile {
        self.layer_work.tile(self.tiles[parity], parity)
    }

    pub(super) fn groups(&self, colour: Colour) -> Vec<Group> {
        let mut all = Vec::new();
        for &ring in self.even_rings {
            let groups = self.layer_work.groups(colour, ring).into_iter().enumerate();
            all.extend(groups.map(|(number, rows)| Group { ring, number, rows }));
        }
        all
    }

    fn setup(&self, colour: Colour, rectangle: usize) -> Setup<'a> {
        let LayerWork { isa, open, settings, .. } = self.layer_work;
        Setup {
            isa: *isa,
            open,
            colour,
            code: self.layer_work.code(colour, rectangle),
            tally: settings.tactics[colour as usize][rectangle].tally,
            tasks_per_table: settings.tasks_per_table[colour as usize],
            stop: self.stop,
        }
    }

    /// As many sets of a side as a join takes, from `first` on, whether they are live on this walk or not.
    fn sets_from<'b>(&self, side: &'b Side, first: usize) -> &'b [LineSet] {
        &side.sets[first..side.sets.len().min(first + self.layer_work.settings.sizes.most_sets)]
    }

    pub(super) fn find_partners(
        &self,
        colour: Colour,
        rectangle: usize,
        sets: &Range<usize>,
        odd_rows: LineSet,
        space: &mut Space,
    ) -> Stoppable<()> {
        let side = &self.tile(colour.other() as usize).partners[rectangle];
        let column_sets = self.sets_from(side, sets.start);
        space.find_partners(self.setup(colour, rectangle), &[(odd_rows, sets.len())], column_sets)
    }

    /// Joins some members with the partners that were last found.
    pub(super) fn join(&self, join: &Join, space: &mut Space, cells: &mut Cells) -> Stoppable<()> {
        let setup = self.setup(join.colour, join.rectangle);
        let members = setup.members(self.tables(join, space)?, join.members.len());
        space.join(setup, &members, cells)
    }

    /// The table of each group of a join.
    fn tables(&self, join: &Join, space: &mut Space) -> Stoppable<Vec<Arc<Table>>> {
        let &Join { colour, rectangle, groups, .. } = join;
        let first_set = join.members.start;
        // Other walks may need more of the sets than this one does.
        let column_sets = self.sets_from(&self.tile(colour as usize).members[rectangle], first_set);
        let mut build =
            |group: &Group| space.table(self.setup(colour, rectangle), &group.rows, column_sets);
        if !self.layer_work.settings.sizes.keeps_tables {
            return groups.iter().map(|group| build(group).map(Arc::new)).collect();
        }
        let tile = self.tiles[colour as usize];
        let name = |group: &Group| TableName {
            shelf: self.layer_work.shelves().start + group.ring,
            which: TableOf { colour, group: group.number, tile, rectangle, first_set },
        };
        let names: Vec<_> = groups.iter().map(name).collect();
        self.cache.get(&names, &mut |name| {
            let at = names.iter().position(|&it| it == name).expect("it was asked for");
            build(&groups[at])
        })
    }
}
