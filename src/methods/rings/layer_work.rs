//! What all the walks of one layer share: their settings, their tiles and their tables.
//!
//! The tasks of one table are a **group**. Here those are a few sets of even rows of one ring. They all have
//! row 0, or they all lack it, since that decides which colour an even flip changes.

use std::ops::Range;
use std::sync::OnceLock;

use super::columns::Tile;
use super::numbering::{Numbering, RingPair};
use super::ring::Layer;
use super::tuning::Settings;
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::open::Open;
use crate::methods::split::room::{RoomForQueens, spread};
use crate::methods::split::tables::code::Code;
use crate::simd::Isa;

pub(super) struct LayerWork<'a> {
    pub(super) isa: Isa,
    pub(super) layer: &'a Layer,
    pub(super) open: Open,
    pub(super) room: &'a RoomForQueens,
    pub(super) settings: Settings,
    /// The rings from this one on are live in none of its walks.
    live_rings: usize,
    /// The cache has a shelf for each ring of each layer. This is the shelf of its ring 0.
    first_shelf: usize,
    /// The first thread that needs one of these makes it. Tiles are by number and then by parity, and
    /// codes by colour and then by rectangle.
    tiles: Vec<[OnceLock<Tile>; 2]>,
    codes: [[OnceLock<Code>; 2]; 2],
}

impl<'a> LayerWork<'a> {
    /// `pairs` are its positions, ascending, and `before` is the layer that is worked before it.
    pub(super) fn new(
        isa: Isa,
        numbering: &'a Numbering,
        pairs: &[RingPair],
        settings: Settings,
        before: Option<&LayerWork>,
    ) -> Self {
        let last = pairs[pairs.len() - 1];
        let layer = &numbering.layers[last.layer];
        let room = &numbering.room;
        let live_rings = last.odd_ring + 1;
        let first_shelf = before.map_or(0, |before| before.shelves().end);
        let open = Open::empty(layer.lines.n);
        let tiles = live_rings.div_ceil(settings.sizes.rings_in_tile);
        let tiles = (0..tiles).map(|_| Default::default()).collect();
        let codes = Default::default();
        LayerWork { isa, layer, open, room, settings, live_rings, first_shelf, tiles, codes }
    }

    /// The shelves that the cache has for its rings.
    pub(super) fn shelves(&self) -> Range<usize> {
        self.first_shelf..self.first_shelf + self.live_rings
    }

    /// The number of tiles of each parity that are live on the walk of a ring of odd rows.
    pub(super) fn live_tiles(&self, odd_ring: usize) -> usize {
        odd_ring / self.settings.sizes.rings_in_tile + 1
    }

    pub(super) fn tile(&self, number: usize, parity: usize) -> &Tile {
        let first = number * self.settings.sizes.rings_in_tile;
        let end = self.live_rings.min(first + self.settings.sizes.rings_in_tile);
        self.tiles[number][parity].get_or_init(|| Tile::new(self.layer, parity, first..end))
    }

    pub(super) fn code(&self, colour: Colour, rectangle: usize) -> &Code {
        let [queens, _] = self.open.queens(self.layer.number, colour);
        let shape = self.settings.tactics[colour as usize][rectangle].shape;
        self.codes[colour as usize][rectangle]
            .get_or_init(|| Code::new(&self.open, colour, queens, shape))
    }

    /// Black's even rows in each of a colour's groups of one ring. Rows that lie close together often leave
    /// the queens no room, so they share a group, which can then be skipped.
    pub(super) fn groups(&self, colour: Colour, ring: usize) -> Vec<Vec<LineSet>> {
        let mut sets = self.layer.rings[ring].sets.clone();
        sets.sort_by_cached_key(|&set| (set & 1, spread(set)));
        let per_table = self.settings.tasks_per_table[colour as usize];
        let alike = sets.chunk_by(|a, b| a & 1 == b & 1);
        alike.flat_map(|sets| sets.chunks(per_table)).map(Vec::from).collect()
    }
}
