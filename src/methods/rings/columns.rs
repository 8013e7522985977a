//! Says which of a colour's cells are joined, and which of those each other cell copies.
//!
//! The column sets of the members are listed in the order of their walks, so a flip leads from each set to the next.
//! Take a cell, and undo that flip on all its columns. That gives a cell of the set before. The two are equal,
//! unless their colour has the edge that the flip keeps. So only these cells of a set must be joined:
//!
//! | the edge that its flip keeps | the sets of the partners that it is joined with |
//! |---|---|
//! | is a column of the set itself | all |
//! | has the parity of the set, but is not in it | none |
//! | has the parity of the partners | those that have that edge |
//!
//! The first set of a walk has none before it, and is joined with all.
//!
//! That leaves half of the cells. The first and the last row of the table each give a **rectangle**: some sets
//! of the members, each of which is joined with the same sets of the partners.

use std::ops::Range;

use super::ring::{Layer, Step, edge, flipped};
use crate::methods::split::lines::{Colour, LineSet, Lines, squeeze};

/// The numbers of the rectangle that has only the partners' sets with the edge, and of the one that has all.
pub(super) const WITH_EDGE: usize = 0;
pub(super) const WITH_ALL: usize = 1;

/// The column sets of one parity in some rings that follow each other.
pub(super) struct Tile {
    pub(super) rings: Range<usize>,
    /// The sets, ring after ring. Even sets are black's columns and odd sets are white's, as their members have them.
    steps: Vec<Step>,
    /// Where each ring begins among those, and where the last ends.
    ring_starts: Vec<usize>,
    /// For each set, the place of what the even flip makes of it, and the odd flip.
    flipped: Vec<[u16; 2]>,
    /// For each rectangle: the members' sets that are in it, and the other colour's partners' sets.
    pub(super) members: [Side; 2],
    pub(super) partners: [Side; 2],
}

/// The column sets along one side of a rectangle.
#[derive(Default)]
pub(super) struct Side {
    /// The columns that the rectangle's colour has.
    pub(super) sets: Vec<LineSet>,
    /// The place of each in its tile, ascending.
    places: Vec<usize>,
}

impl Side {
    fn push(&mut self, set: LineSet, place: usize) {
        self.sets.push(set);
        self.places.push(place);
    }

    /// The places of its sets that are among the first so many of the tile.
    fn live(&self, sets: usize) -> &[usize] {
        &self.places[..self.places.partition_point(|&place| place < sets)]
    }
}

impl Tile {
    pub(super) fn new(layer: &Layer, parity: usize, rings: Range<usize>) -> Tile {
        let lines = layer.lines;
        let mut steps = Vec::new();
        let mut ring_starts = vec![0];
        for ring in rings.clone() {
            steps.extend(layer.walks_of_columns(ring, parity));
            ring_starts.push(steps.len());
        }
        let mut members: [Side; 2] = Default::default();
        let mut partners: [Side; 2] = Default::default();
        for (place, &Step { set, flip }) in steps.iter().enumerate() {
            let has_edge = set & edge(lines, parity) != 0;
            let meets_all = flip.is_none() || flip == Some(parity) && has_edge;
            if meets_all {
                members[WITH_ALL].push(set, place);
            } else if flip != Some(parity) {
                members[WITH_EDGE].push(set, place);
            }
            let of_other_colour = set ^ lines.of_parity(parity);
            partners[WITH_ALL].push(of_other_colour, place);
            if !has_edge {
                partners[WITH_EDGE].push(of_other_colour, place);
            }
        }
        let flipped = places_when_flipped(lines, &steps);
        Tile { rings, steps, ring_starts, flipped, members, partners }
    }

    /// The places of the sets of one of its rings.
    fn of_ring(&self, ring: usize) -> Range<usize> {
        let own = ring - self.rings.start;
        self.ring_starts[own]..self.ring_starts[own + 1]
    }

    /// Its rings that are live on the walk of a ring of odd rows. There must be some.
    fn live_rings(&self, odd_ring: usize) -> Range<usize> {
        self.rings.start..self.rings.end.min(odd_ring + 1)
    }

    /// The number of sets in those.
    pub(super) fn live_sets(&self, odd_ring: usize) -> usize {
        self.ring_starts[self.live_rings(odd_ring).len()]
    }
}

fn places_when_flipped(lines: Lines, steps: &[Step]) -> Vec<[u16; 2]> {
    let mut place_of = vec![0; squeeze(lines.even) + 1];
    // Sixteen columns have at most 12,870 subsets of one size.
    for (place, step) in (0..).zip(steps) {
        place_of[squeeze(step.set)] = place;
    }
    let places = |step: &Step| [0, 1].map(|flip| place_of[squeeze(flipped(lines, flip, step.set))]);
    steps.iter().map(places).collect()
}

/// The live sets of a rectangle. Its cells are numbered member set by member set, from `first_cell` on.
#[derive(Clone, Copy, Default)]
pub(super) struct Rectangle {
    pub(super) first_cell: usize,
    pub(super) member_sets: usize,
    pub(super) partner_sets: usize,
}

impl Rectangle {
    pub(super) fn end(self) -> usize {
        self.first_cell + self.member_sets * self.partner_sets
    }
}

/// Says which joined cells are to be multiplied, for the live column sets of a pair of tiles.
#[derive(Default)]
pub(super) struct Lookup {
    /// For black and for white.
    pub(super) rectangles: [[Rectangle; 2]; 2],
    /// For each set of columns, the number of its joined black cell and of its white one. There are lists
    /// for the columns of which no half, one half and both halves tie with the odd rows.
    pub(super) pairs: [Vec<[u32; 2]>; 3],
    /// For each colour, the joined cell that each cell equals, member set by member set.
    joined: [Vec<u32>; 2],
}

impl Lookup {
    /// `tiles` has the even columns and the odd ones.
    pub(super) fn fill(&mut self, tiles: [&Tile; 2], odd_ring: usize) {
        for colour in Colour::BOTH {
            let members = tiles[colour as usize];
            let partners = tiles[colour.other() as usize];
            let joined = &mut self.joined[colour as usize];
            self.rectangles[colour as usize] = number_cells(members, partners, odd_ring, joined);
        }
        let [evens, odds] = tiles;
        let [even_sets, odd_sets] = tiles.map(|tile| tile.live_sets(odd_ring));
        let [black, white] = &self.joined;
        for pairs in &mut self.pairs {
            pairs.clear();
        }
        // A cell copies one of the same two rings, so in this order it is still in the cache.
        for of_evens in evens.live_rings(odd_ring) {
            for of_odds in odds.live_rings(odd_ring) {
                let ties = usize::from(of_evens == odd_ring) + usize::from(of_odds == odd_ring);
                for even in evens.of_ring(of_evens) {
                    let pair =
                        |odd: usize| [black[even * odd_sets + odd], white[odd * even_sets + even]];
                    self.pairs[ties].extend(odds.of_ring(of_odds).map(pair));
                }
            }
        }
    }

    /// The number of a colour's joined cells.
    pub(super) fn cells(&self, colour: Colour) -> usize {
        self.rectangles[colour as usize][1].end()
    }
}

/// Numbers the joined cells of a colour, and notes for every live cell which of them it equals.
fn number_cells(
    members: &Tile,
    partners: &Tile,
    odd_ring: usize,
    joined: &mut Vec<u32>,
) -> [Rectangle; 2] {
    const COPY: u32 = u32::MAX;
    let member_sets = members.live_sets(odd_ring);
    let partner_sets = partners.live_sets(odd_ring);
    assert!(member_sets * partner_sets < COPY as usize);
    joined.clear();
    joined.resize(member_sets * partner_sets, COPY);

    let mut cell = 0;
    let rectangles = [0, 1].map(|rectangle| {
        let members = members.members[rectangle].live(member_sets);
        let partners = partners.partners[rectangle].live(partner_sets);
        let first_cell = cell as usize;
        for member in members {
            for partner in partners {
                joined[member * partner_sets + partner] = cell;
                cell += 1;
            }
        }
        Rectangle { first_cell, member_sets: members.len(), partner_sets: partners.len() }
    });

    for (member, step) in members.steps[..member_sets].iter().enumerate() {
        let Some(flip) = step.flip else { continue };
        let (before, own) = joined[(member - 1) * partner_sets..].split_at_mut(partner_sets);
        for (cell, flipped) in own[..partner_sets].iter_mut().zip(&partners.flipped) {
            if *cell == COPY {
                *cell = before[usize::from(flipped[flip])];
            }
        }
    }
    rectangles
}
