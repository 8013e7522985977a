//! Works a **leg**: some steps of one walk, on one pair of tiles.
//!
//! Each set of even rows in the walk has a place in the stores. It keeps that place while it flips, so
//! whatever a flip leaves unchanged is still there. The cells that it does change become **stale**. They are
//! joined anew only if their task has room for its queens, since otherwise it adds nothing.

use std::ops::Range;

use super::columns::{Lookup, WITH_ALL, WITH_EDGE};
use super::joins::{Group, Join, Site};
use super::products::{PLACES_PER_SUM, add_products};
use super::ring::{Step, edge, flipped};
use super::store::{self, Store, Target};
use crate::engine::Stoppable;
use crate::methods::split::join::Cells;
use crate::methods::split::lines::{Colour, LineSet, squeeze};
use crate::methods::split::space::Space;

/// One thread's space for legs.
#[derive(Default)]
pub(super) struct Scratch {
    lookup: Lookup,
    /// For black and for white, a store for each vector of places.
    stores: [Vec<Store>; 2],
    space: Space,
    cells: Cells,
}

/// A task of the walk, in its place.
struct Task {
    /// Black's even rows at this step.
    rows: LineSet,
    /// For black and for white.
    is_stale: [bool; 2],
    place: usize,
}

pub(super) struct Leg<'a> {
    site: Site<'a>,
    scratch: &'a mut Scratch,
    tasks: Vec<Task>,
    /// The places of each ring of even rows. No sum of products has places of two rings.
    places_of_rings: Vec<Range<usize>>,
    /// The number of places, which fill whole vectors.
    places: usize,
    /// For each squeezed set of even rows in the walk, which of the tasks has it at this step.
    task_with: Vec<u16>,
    /// For black and for white.
    groups: [Vec<Group>; 2],
}

impl<'a> Leg<'a> {
    /// Its first step may be any of the walk.
    pub(super) fn new(site: Site<'a>, scratch: &'a mut Scratch) -> Self {
        let Site { layer_work, odd_ring, even_rings, .. } = site;
        let mut tasks = Vec::new();
        let mut places_of_rings = Vec::new();
        let mut places = 0;
        for &ring in even_rings {
            let sets = &layer_work.layer.rings[ring].sets;
            let task = |(place, &rows)| Task { rows, is_stale: [true; 2], place };
            tasks.extend((places..).zip(sets).map(task));
            let end = places + sets.len().next_multiple_of(PLACES_PER_SUM);
            places_of_rings.push(places..end);
            places = end;
        }
        let places = places.next_multiple_of(layer_work.isa.vector_bytes());
        scratch.lookup.fill([0, 1].map(|parity| site.tile(parity)), odd_ring);
        let vectors = places / layer_work.isa.vector_bytes();
        for (stores, colour) in scratch.stores.iter_mut().zip(Colour::BOTH) {
            stores.resize_with(stores.len().max(vectors), Store::default);
            for store in &mut stores[..vectors] {
                store.reset(layer_work.isa, scratch.lookup.cells(colour));
            }
        }
        let task_with = vec![0; squeeze(layer_work.layer.lines.even) + 1];
        let groups = Colour::BOTH.map(|colour| site.groups(colour));
        Leg { site, scratch, tasks, places_of_rings, places, task_with, groups }
    }

    /// Takes the next step of the odd rows, and adds its weighted products to the sum of each ring of
    /// even rows. A sum counts distinct solutions at most eight times each, and 8 · 32! is below 2^121.
    pub(super) fn step(&mut self, step: Step, sums: &mut [u128]) -> Stoppable<()> {
        self.flip(step);
        let mut has_room = vec![false; self.places];
        for task in &self.tasks {
            has_room[task.place] = self.site.layer_work.room.is_on(task.rows | step.set);
        }
        for colour in Colour::BOTH {
            self.refresh(colour, step.set, &has_room)?;
        }
        let Site { layer_work, odd_ring, even_rings, .. } = self.site;
        for (ties, pairs) in self.scratch.lookup.pairs.iter().enumerate() {
            let mut products = vec![0; self.places / PLACES_PER_SUM];
            let bytes = layer_work.isa.vector_bytes();
            let vectors = has_room.chunks(bytes).zip(products.chunks_mut(bytes / PLACES_PER_SUM));
            let [black, white] = &self.scratch.stores;
            for ((black, white), (has_room, products)) in black.iter().zip(white).zip(vectors) {
                if has_room.contains(&true) {
                    add_products(layer_work.isa, [black, white], pairs, has_room, products);
                }
            }
            for ((sum, &ring), places) in sums.iter_mut().zip(even_rings).zip(&self.places_of_rings)
            {
                let of_ring = &products[places.start / PLACES_PER_SUM..places.end / PLACES_PER_SUM];
                *sum +=
                    layer_work.layer.weight(ring == odd_ring, ties) * of_ring.iter().sum::<u128>();
            }
        }
        Ok(())
    }

    /// Flips the even rows as the odd ones were, which changes the cells of the colour that owns the edge.
    fn flip(&mut self, step: Step) {
        let lines = self.site.layer_work.layer.lines;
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
        let settings = &self.site.layer_work.settings;
        let most_sets = settings.sizes.most_sets;
        let most_strips = settings.sizes.most_strips[colour as usize];
        let tasks = groups.len() * settings.tasks_per_table[colour as usize];
        let live = self.scratch.lookup.rectangles[colour as usize][rectangle];
        for partners in ranges(live.partner_sets, most_sets) {
            self.site.find_partners(
                colour,
                rectangle,
                &partners,
                odd_rows,
                &mut self.scratch.space,
            )?;
            for members in ranges(live.member_sets, most_sets) {
                let joins = (tasks * members.len()).div_ceil(most_strips);
                for groups in groups.chunks(groups.len().div_ceil(joins)) {
                    let join = Join {
                        colour,
                        rectangle,
                        members: members.clone(),
                        partners: partners.clone(),
                        groups,
                    };
                    self.site.join(&join, &mut self.scratch.space, &mut self.scratch.cells)?;
                    self.store_cells(&join);
                }
            }
        }
        Ok(())
    }

    /// Moves the cells of the latest join to the places of their tasks.
    fn store_cells(&mut self, join: &Join) {
        let colour = join.colour as usize;
        let layer_work = self.site.layer_work;
        let mut number_in_join = vec![None; self.places];
        for (table, group) in join.groups.iter().enumerate() {
            let first = table * layer_work.settings.tasks_per_table[colour];
            for (number, &rows) in (first..).zip(&group.rows) {
                let place = self.tasks[self.task_with(rows)].place;
                number_in_join[place] = Some(number);
            }
        }
        let live = self.scratch.lookup.rectangles[colour][join.rectangle];
        let target = Target {
            tasks: &number_in_join,
            first_cell: live.first_cell
                + join.members.start * live.partner_sets
                + join.partners.start,
            cells_per_member_set: live.partner_sets,
        };
        store::take(
            layer_work.isa,
            &mut self.scratch.stores[colour],
            &mut self.scratch.cells,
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
