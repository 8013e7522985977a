//! The four tables of a task, built when needed and kept for the tasks that follow.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cache::{Cache, Key};
use super::join::Join;
use super::layer::Layer;
use super::limits::Limits;
use super::lines::{LineSet, Lines, squeeze};
use super::placements::{Finder, Request, Side};
use super::quadrant::Quadrant;
use super::sliced::{Sliced, Slicer};
use super::stream::Streamed;
use crate::engine::{Stop, Stoppable};
use crate::simd::Planes;

pub(super) struct Tables {
    lines: Lines,
    limits: Limits,
    layers: Vec<OnceLock<Layer>>,
    streamed: Cache<Streamed>,
    sliced: Cache<Sliced>,
}

/// One thread's space for building tables.
#[derive(Default)]
pub(super) struct Builder {
    finder: Finder,
    slicer: Slicer,
}

/// One quadrant of a task, on one tile of column sets.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) layer: &'a Layer,
    /// 0 for black, 1 for white.
    pub(super) colour: u32,
    /// This colour's rows.
    pub(super) rows: LineSet,
    /// The parity of the quadrant's columns.
    pub(super) axis: usize,
    pub(super) tile: usize,
}

impl Tables {
    pub(super) fn new(lines: Lines, limits: Limits) -> Self {
        let half = lines.even.count_ones() as usize;
        Tables {
            lines,
            limits,
            layers: (0..=half).map(|_| OnceLock::new()).collect(),
            streamed: Cache::new(2 << half, limits.cache_bytes / 3 * 2),
            sliced: Cache::new(2 << half, limits.cache_bytes / 3),
        }
    }

    /// The layer of the task with these black rows.
    pub(super) fn layer(&self, rows: LineSet) -> &Layer {
        let queens = (rows & self.lines.even).count_ones();
        self.layers[queens as usize]
            .get_or_init(|| Layer::new(self.lines, queens, self.limits.tile_placements))
    }

    /// A streamed table, for the whole tile.
    pub(super) fn streamed<S: Planes>(
        &self,
        simd: S,
        wanted: Wanted,
        builder: &mut Builder,
        stop: &Stop,
    ) -> Stoppable<Arc<Streamed>> {
        let (key, tiles) = self.key(wanted);
        self.streamed.get(key, tiles, || {
            let sets = wanted.layer.whole_tile(wanted.axis, wanted.tile);
            let request = self.request(wanted, Side::Streamed, sets);
            let table = Streamed::new(&request, builder.finder.find(simd, &request, stop)?);
            let bytes = table.bytes();
            Ok((table, bytes))
        })
    }

    /// A sliced table, for `sets`: those of the tile that all its tasks need.
    pub(super) fn sliced<S: Planes>(
        &self,
        simd: S,
        wanted: Wanted,
        sets: Range<usize>,
        rival: &Streamed,
        builder: &mut Builder,
        stop: &Stop,
    ) -> Stoppable<Arc<Sliced>> {
        let (key, tiles) = self.key(wanted);
        self.sliced.get(key, tiles, || {
            let request = self.request(wanted, Side::Sliced, sets);
            let placements = builder.finder.find(simd, &request, stop)?;
            let join = self
                .limits
                .join
                .unwrap_or_else(|| Join::choose(self.lines.n, wanted.rows.count_ones()));
            let table =
                builder.slicer.slice(simd, &request, placements, rival.claims(), join, stop)?;
            let bytes = table.bytes();
            Ok((table, bytes))
        })
    }

    fn own_rows(&self, wanted: Wanted) -> LineSet {
        wanted.rows & self.lines.of_parity(wanted.axis as u32 ^ wanted.colour)
    }

    /// The key of a quadrant's table, and the number of tiles that the quadrant has. A cache holds
    /// only one quadrant of each colour.
    fn key(&self, wanted: Wanted) -> (Key, usize) {
        let index = 2 * squeeze(self.own_rows(wanted)) + wanted.colour as usize;
        let sets = wanted.layer.axes[wanted.axis].sets.len();
        (Key { index, tile: wanted.tile }, wanted.layer.tiles(sets).len())
    }

    fn request(&self, wanted: Wanted, side: Side, sets: Range<usize>) -> Request {
        let parity = wanted.axis as u32;
        let flip = if wanted.colour == 0 { 0 } else { self.lines.of_parity(parity) };
        let sets = wanted.layer.axes[wanted.axis].sets[sets].iter().map(|&set| squeeze(set ^ flip));
        Request {
            quadrant: Quadrant::new(self.lines, self.own_rows(wanted), parity),
            sets: sets.collect(),
            side,
        }
    }
}
