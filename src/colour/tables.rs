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
use super::sliced::Sliced;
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

/// One colour of a task, on one tile of column sets.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) layer: &'a Layer,
    /// 0 for black, 1 for white.
    pub(super) colour: u32,
    /// This colour's rows.
    pub(super) rows: LineSet,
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

    /// The quadrant with even rows, for the whole tile.
    pub(super) fn streamed<S: Planes>(
        &self,
        simd: S,
        wanted: Wanted,
        finder: &mut Finder,
        stop: &Stop,
    ) -> Stoppable<Arc<Streamed>> {
        let (key, tiles) = self.key(wanted, 0);
        self.streamed.get(key, tiles, || {
            let sets = wanted.layer.whole_tile(wanted.colour as usize, wanted.tile);
            let request = self.request(wanted, Side::Streamed, sets);
            let table = Streamed::new(&request, finder.find(simd, &request, stop)?);
            let bytes = table.bytes();
            Ok((table, bytes))
        })
    }

    /// The quadrant with odd rows, for `sets`: those of the tile that its tasks need.
    pub(super) fn sliced<S: Planes>(
        &self,
        simd: S,
        wanted: Wanted,
        sets: Range<usize>,
        rival: &Streamed,
        finder: &mut Finder,
        stop: &Stop,
    ) -> Stoppable<Arc<Sliced>> {
        let (key, tiles) = self.key(wanted, 1);
        self.sliced.get(key, tiles, || {
            let request = self.request(wanted, Side::Sliced, sets);

            let join = self
                .limits
                .join
                .unwrap_or_else(|| Join::choose(self.lines.n, wanted.rows.count_ones()));
            let table = Sliced::new(
                simd,
                &request,
                finder.find(simd, &request, stop)?,
                rival.claims(),
                join,
                stop,
            )?;
            let bytes = table.bytes();
            Ok((table, bytes))
        })
    }

    /// The key of a quadrant's table, and the number of tiles that the quadrant has.
    fn key(&self, wanted: Wanted, row_parity: u32) -> (Key, usize) {
        let index =
            2 * squeeze(wanted.rows & self.lines.of_parity(row_parity)) + wanted.colour as usize;
        let axis = &wanted.layer.axes[(row_parity ^ wanted.colour) as usize];
        (Key { index, tile: wanted.tile }, wanted.layer.tiles(axis.sets.len()).size_hint().0)
    }

    fn request(&self, wanted: Wanted, side: Side, sets: Range<usize>) -> Request {
        let Wanted { layer, colour, rows, .. } = wanted;
        let row_parity = u32::from(side == Side::Sliced);
        let parity = row_parity ^ colour;
        let flip = if colour == 0 { 0 } else { self.lines.of_parity(parity) };

        Request {
            quadrant: Quadrant::new(self.lines, rows & self.lines.of_parity(row_parity), parity),
            sets: layer.axes[parity as usize].sets[sets]
                .iter()
                .map(|&set| squeeze(set ^ flip))
                .collect(),

            side,
        }
    }
}
