//! Works a **leg**: some steps of one walk, on one pair of tiles.
//!
//! Each set of even rows in the block has a place in the stores. It keeps that place while it flips, so
//! whatever a flip leaves unchanged is still there. The cells that it does change become **stale**. They are
//! joined anew only if their task has room for its queens, since otherwise it adds nothing.

use std::ops::Range;
use std::sync::Arc;

use super::columns::{Lookup, Side, Tile, WITH_ALL, WITH_EDGE};
use super::ring::{Step, edge, flipped};
use super::stage::Stage;
use super::store::{self, PLACES_PER_SUM, Store, Target, add_products};
use crate::engine::{Stop, Stoppable};
use crate::methods::split::join::{Cells, Joiner, Members};
use crate::methods::split::lines::{Colour, LineSet, squeeze};
use crate::methods::split::tables::{Cache, Finder, Placements, Quadrant, Table, TableName};

/// Tells apart the tables of one ring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableOf {
    colour: Colour,
    group: usize,
    tile: usize,
    rectangle: usize,
    first_set: usize,
}

/// One thread's space for legs.
#[derive(Default)]
pub(super) struct Scratch {
    lookup: Lookup,
    /// For black and for white, a store for each vector of places.
    stores: [Vec<Store>; 2],
    joins: JoinScratch,
}

#[derive(Default)]
struct JoinScratch {
    /// Each finder remembers its column sets, so there is one for each colour and each rectangle.
    member_finders: [[Finder; 2]; 2],
    partner_finders: [[Finder; 2]; 2],
    /// The members of each task of a table that is being built.
    members: Vec<Placements>,
    partners: Placements,
    spare: Placements,
    joiner: Joiner,
    cells: Cells,
}

/// A task of the block, in its place.
struct Task {
    /// Black's even rows at this step.
    rows: LineSet,
    /// For black and for white.
    is_stale: [bool; 2],
    place: usize,
}

/// The sets of even rows of one table.
#[derive(Clone)]
struct Group {
    ring: usize,
    /// Its number among the groups of that ring.
    number: usize,
    rows: Vec<LineSet>,
}

/// One join's share of a rectangle.
struct Part<'a> {
    colour: Colour,
    rectangle: usize,
    /// Which of the sets on the members' side it has, and on the partners' side. They are all live.
    members: Range<usize>,
    partners: Range<usize>,
    groups: &'a [Group],
}

/// Where a leg is worked.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) odd_ring: usize,
    /// The rings of even rows.
    pub(super) block: &'a [usize],
    /// The number of the tile of even columns, and of odd ones.
    pub(super) tiles: [usize; 2],
    pub(super) cache: &'a Cache<TableOf>,
    pub(super) stop: &'a Stop,
}

pub(super) struct Leg<'a> {
    route: Route<'a>,
    scratch: &'a mut Scratch,
    tasks: Vec<Task>,
    /// The places of each ring of the block. No sum of products has places of two rings.
    places_of_rings: Vec<Range<usize>>,
    /// The number of places, which fill whole vectors.
    places: usize,
    /// For each squeezed set of even rows in the block, which of the tasks has it at this step.
    task_with: Vec<u16>,
    /// For black and for white.
    groups: [Vec<Group>; 2],
}

impl<'a> Leg<'a> {
    /// Its first step may be any of the walk.
    pub(super) fn new(route: Route<'a>, scratch: &'a mut Scratch) -> Self {
        let Route { stage, odd_ring, block, .. } = route;
        let mut tasks = Vec::new();
        let mut places_of_rings = Vec::new();
        let mut places = 0;
        for &ring in block {
            let sets = &stage.layer.rings[ring].sets;
            let task = |(place, &rows)| Task { rows, is_stale: [true; 2], place };
            tasks.extend((places..).zip(sets).map(task));
            let end = places + sets.len().next_multiple_of(PLACES_PER_SUM);
            places_of_rings.push(places..end);
            places = end;
        }
        let places = places.next_multiple_of(stage.isa.vector_bytes());
        scratch.lookup.fill([0, 1].map(|parity| route.tile(parity)), odd_ring);
        let vectors = places / stage.isa.vector_bytes();
        for (stores, colour) in scratch.stores.iter_mut().zip(Colour::BOTH) {
            stores.resize_with(stores.len().max(vectors), Store::default);
            for store in &mut stores[..vectors] {
                store.reset(stage.isa, scratch.lookup.cells(colour));
            }
        }
        let task_with = vec![0; squeeze(stage.layer.lines.even) + 1];
        let groups = Colour::BOTH.map(|colour| route.groups(colour));
        Leg { route, scratch, tasks, places_of_rings, places, task_with, groups }
    }

    /// Takes the next step of the odd rows, and adds its weighted products to the sum of each ring of the
    /// block. A sum counts distinct solutions at most eight times each, and 8 · 32! is below 2^121.
    pub(super) fn step(&mut self, step: Step, sums: &mut [u128]) -> Stoppable<()> {
        self.flip(step);
        let mut has_room = vec![false; self.places];
        for task in &self.tasks {
            has_room[task.place] = self.route.stage.room.is_on(task.rows | step.set);
        }
        for colour in Colour::BOTH {
            self.refresh(colour, step.set, &has_room)?;
        }
        let Route { stage, odd_ring, block, .. } = self.route;
        for (ties, pairs) in self.scratch.lookup.pairs.iter().enumerate() {
            let mut products = vec![0; self.places / PLACES_PER_SUM];
            let bytes = stage.isa.vector_bytes();
            let vectors = has_room.chunks(bytes).zip(products.chunks_mut(bytes / PLACES_PER_SUM));
            let [black, white] = &self.scratch.stores;
            for ((black, white), (has_room, products)) in black.iter().zip(white).zip(vectors) {
                if has_room.contains(&true) {
                    add_products(stage.isa, [black, white], pairs, has_room, products);
                }
            }
            for ((sum, &ring), places) in sums.iter_mut().zip(block).zip(&self.places_of_rings) {
                let of_ring = &products[places.start / PLACES_PER_SUM..places.end / PLACES_PER_SUM];
                *sum += stage.layer.weight(ring == odd_ring, ties) * of_ring.iter().sum::<u128>();
            }
        }
        Ok(())
    }

    /// Flips the even rows as the odd ones were, which changes the cells of the colour that owns the edge.
    fn flip(&mut self, step: Step) {
        let lines = self.route.stage.layer.lines;
        // Sixteen rows have at most 12,870 subsets of one size.
        for (number, task) in (0..).zip(&mut self.tasks) {
            if let Some(flip) = step.flip {
                task.rows = flipped(lines, flip, task.rows);
                let is_black = (task.rows | step.set) & edge(lines, flip) != 0;
                let owner = if is_black { Colour::Black } else { Colour::White };
                task.is_stale[owner as usize] = true;
            } else {
                task.is_stale = [true; 2];
            }
            self.task_with[squeeze(task.rows)] = number;
        }
    }

    /// Joins each group of a colour in which some task needs new cells.
    fn refresh(&mut self, colour: Colour, odd_rows: LineSet, has_room: &[bool]) -> Stoppable<()> {
        let is_due = |rows: &LineSet| {
            let task = &self.tasks[self.task_with(*rows)];
            task.is_stale[colour as usize] && has_room[task.place]
        };
        let all_groups = self.groups[colour as usize].iter();
        let groups: Vec<Group> =
            all_groups.filter(|group| group.rows.iter().any(is_due)).cloned().collect();
        if groups.is_empty() {
            return Ok(());
        }
        for rectangle in [WITH_EDGE, WITH_ALL] {
            self.refresh_rectangle(colour, rectangle, odd_rows, &groups)?;
        }
        for &rows in groups.iter().flat_map(|group| &group.rows) {
            let task = self.task_with(rows);
            self.tasks[task].is_stale[colour as usize] = false;
        }
        Ok(())
    }

    /// Cuts a rectangle into joins that fit the caches, and stores the cells of each.
    fn refresh_rectangle(
        &mut self,
        colour: Colour,
        rectangle: usize,
        odd_rows: LineSet,
        groups: &[Group],
    ) -> Stoppable<()> {
        let settings = &self.route.stage.settings;
        let most_sets = settings.sizes.most_sets;
        let most_strips = settings.sizes.most_strips[colour as usize];
        let tasks = groups.len() * settings.tasks_per_table[colour as usize];
        let live = self.scratch.lookup.rectangles[colour as usize][rectangle];
        for partners in ranges(live.partner_sets, most_sets) {
            self.route.find_partners(
                colour,
                rectangle,
                &partners,
                odd_rows,
                &mut self.scratch.joins,
            )?;
            for members in ranges(live.member_sets, most_sets) {
                let joins = (tasks * members.len()).div_ceil(most_strips);
                for groups in groups.chunks(groups.len().div_ceil(joins)) {
                    let part = Part {
                        colour,
                        rectangle,
                        members: members.clone(),
                        partners: partners.clone(),
                        groups,
                    };
                    self.route.join(&part, &mut self.scratch.joins)?;
                    self.store_cells(&part);
                }
            }
        }
        Ok(())
    }

    /// Moves the cells of the part that was last joined to the places of their tasks.
    fn store_cells(&mut self, part: &Part) {
        let colour = part.colour as usize;
        let stage = self.route.stage;
        let mut number_in_join = vec![None; self.places];
        for (table, group) in part.groups.iter().enumerate() {
            let first = table * stage.settings.tasks_per_table[colour];
            for (number, &rows) in (first..).zip(&group.rows) {
                let place = self.tasks[self.task_with(rows)].place;
                number_in_join[place] = Some(number);
            }
        }
        let live = self.scratch.lookup.rectangles[colour][part.rectangle];
        let target = Target {
            tasks: &number_in_join,
            first_cell: live.first_cell
                + part.members.start * live.partner_sets
                + part.partners.start,
            cells_per_member_set: live.partner_sets,
        };
        store::take(
            stage.isa,
            &mut self.scratch.stores[colour],
            &mut self.scratch.joins.cells,
            target,
        );
    }

    /// The number of the task that has these even rows at this step.
    fn task_with(&self, rows: LineSet) -> usize {
        usize::from(self.task_with[squeeze(rows)])
    }
}

/// Cuts the numbers below `end` into ranges of up to `len`.
fn ranges(end: usize, len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..end).step_by(len).map(move |first| first..end.min(first + len))
}

impl<'a> Route<'a> {
    fn tile(&self, parity: usize) -> &'a Tile {
        self.stage.tile(self.tiles[parity], parity)
    }

    fn groups(&self, colour: Colour) -> Vec<Group> {
        let mut all = Vec::new();
        for &ring in self.block {
            let groups = self.stage.groups(colour, ring).into_iter().enumerate();
            all.extend(groups.map(|(number, rows)| Group { ring, number, rows }));
        }
        all
    }

    /// As many sets of a side as a join takes, from `first` on, whether they are live on this walk or not.
    fn sets_from<'b>(&self, side: &'b Side, first: usize) -> &'b [LineSet] {
        &side.sets[first..side.sets.len().min(first + self.stage.settings.sizes.most_sets)]
    }

    fn find_partners(
        &self,
        colour: Colour,
        rectangle: usize,
        sets: &Range<usize>,
        odd_rows: LineSet,
        scratch: &mut JoinScratch,
    ) -> Stoppable<()> {
        let side = &self.tile(colour.other() as usize).partners[rectangle];
        let quadrant = Quadrant {
            code: self.stage.code(colour, rectangle),
            open: &self.stage.open.squares,
            rows: self.stage.open.rows(colour, odd_rows, 1),
            column_sets: self.sets_from(side, sets.start),
            wanted: sets.len(),
        };
        let finder = &mut scratch.partner_finders[colour as usize][rectangle];
        finder.find(self.stage.isa, &quadrant, &mut scratch.partners, &mut scratch.spare, self.stop)
    }

    /// Joins the members of a part with the partners that were last found.
    fn join(&self, part: &Part, scratch: &mut JoinScratch) -> Stoppable<()> {
        let &Part { colour, rectangle, .. } = part;
        let tables = self.tables(part, scratch)?;
        let settings = &self.stage.settings;
        let per_table = settings.tasks_per_table[colour as usize];
        let members =
            Members::new(self.stage.code(colour, rectangle), tables, per_table, part.members.len());
        let style = settings.tactics[colour as usize][rectangle].style;
        let JoinScratch { joiner, partners, cells, .. } = scratch;
        joiner.join(self.stage.isa, &members, partners, style, cells, self.stop)
    }

    /// The table of each group of a part.
    fn tables(&self, part: &Part, scratch: &mut JoinScratch) -> Stoppable<Vec<Arc<Table>>> {
        let &Part { colour, rectangle, groups, .. } = part;
        if !self.stage.settings.sizes.keeps_tables {
            let build = |group| self.build(part, group, scratch).map(Arc::new);
            return groups.iter().map(build).collect();
        }
        let tile = self.tiles[colour as usize];
        let first_set = part.members.start;
        let name = |group: &Group| TableName {
            group: self.stage.in_cache().start + group.ring,
            which: TableOf { colour, group: group.number, tile, rectangle, first_set },
        };
        let names: Vec<_> = groups.iter().map(name).collect();
        self.cache.get(&names, &mut |name| {
            let at = names.iter().position(|&it| it == name).expect("it was asked for");
            self.build(part, &groups[at], scratch)
        })
    }

    fn build(&self, part: &Part, group: &Group, scratch: &mut JoinScratch) -> Stoppable<Table> {
        let &Part { colour, rectangle, .. } = part;
        let Stage { isa, open, settings, .. } = self.stage;
        let code = self.stage.code(colour, rectangle);
        // Other walks may need more of the sets than this one does.
        let side = &self.tile(colour as usize).members[rectangle];
        let column_sets = self.sets_from(side, part.members.start);
        let quadrant = |&rows: &LineSet| Quadrant {
            code,
            open: &open.squares,
            rows: open.rows(colour, rows, 0),
            column_sets,
            wanted: column_sets.len(),
        };
        let quadrants: Vec<Quadrant> = group.rows.iter().map(quadrant).collect();
        let finder = &mut scratch.member_finders[colour as usize][rectangle];
        let JoinScratch { members, spare, .. } = scratch;
        let lists = finder.find_each(*isa, &quadrants, members, spare, self.stop)?;
        Ok(Table::new(*isa, code, lists, settings.tasks_per_table[colour as usize]))
    }
}
