//! Cuts positions into units of work.
//!
//! The positions with the same odd rows are cut into **blocks** of a few rings of even rows, and each block is
//! one walk. A walk is cut into legs, by pairs of tiles and, if threads would otherwise be idle, by steps. The
//! legs are the engine's units, and the one that ends last returns the sums of the walk's positions.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::leg::{Leg, Route, Scratch, TableOf};
use super::numbering::RingPair;
use super::positions::Rings;
use super::ring::Step;
use super::stage::Stage;
use super::tuning::{MOST_RINGS_IN_TILE, Settings, WalkSize, knob};
use crate::engine::{Interval, Stop, Sums, UnitLog, Units, Worker, end_with_the_shortest, lock};
use crate::error::{Result, add};
use crate::machine;
use crate::methods::split::tables::Cache;
use crate::methods::split::tuning::limits::{BRIEF_CYCLES, MOST_CYCLES, most_cycles};

/// A leg that saves drafts does so at its end, and after any step that ends so long after its last draft.
const DRAFT_EVERY: Duration = Duration::from_secs(20);

pub(super) struct Schedule<'a> {
    rings: &'a Rings,
    /// The intervals without any work. They are unit 0.
    idle: Sums,
    pub(super) stages: Vec<Stage<'a>>,
    /// For each stage, the number of its walks that have not ended.
    walks_left: Vec<AtomicUsize>,
    pub(super) walks: Vec<Walk>,
    /// The unit of the first leg of each walk, and the unit after the last.
    first_units: Vec<u64>,
    pub(super) cache: Cache<TableOf>,
}

pub(super) struct Walk {
    pub(super) stage: usize,
    /// The position of the first ring of its block.
    first: RingPair,
    block: Vec<usize>,
    /// The number of live tiles of each parity.
    tiles: usize,
    /// The number of legs on each pair of tiles.
    pub(super) legs_per_pair: usize,
    cycles: f64,
    /// Whether it takes too long to be lost. It then has one ring, and one leg on each pair of tiles.
    pub(super) saves_drafts: bool,
    /// The number of its legs that have ended, and their sum for each ring.
    ended: Mutex<(u64, Vec<u128>)>,
}

impl Walk {
    fn legs(&self) -> u64 {
        (self.tiles * self.tiles * self.legs_per_pair) as u64
    }

    fn cycles_per_leg(&self) -> f64 {
        self.cycles / self.legs() as f64
    }
}

impl<'a> Schedule<'a> {
    pub(super) fn new(rings: &'a Rings, todo: &[Interval], threads: usize) -> Self {
        Self::with_settings(rings, todo, threads, &mut |_| ())
    }

    /// `adjust` may change the settings of each stage.
    pub(super) fn with_settings(
        rings: &'a Rings,
        todo: &[Interval],
        threads: usize,
        adjust: &mut dyn FnMut(&mut Settings),
    ) -> Self {
        let (pairs, idle) = list(rings, todo);
        let cycles_of = |pairs: &[RingPair]| pairs.iter().map(|&it| rings.cycles(it)).sum::<f64>();
        let most_cycles = most_cycles(cycles_of(&pairs), threads, knob("LEGS", 3.0));
        let mut stages = Vec::<Stage>::new();
        let mut walks = Vec::new();
        let mut walks_left = Vec::new();
        // The outer layers have the costliest tasks, so no thread is left with one of those at the end.
        for pairs in pairs.chunk_by(|a, b| a.layer == b.layer).rev() {
            let layer = &rings.numbering.layers[pairs[0].layer];
            let odd_rings = pairs.chunk_by(|a, b| a.odd_ring == b.odd_ring).count();
            let tasks: usize = pairs.iter().map(|it| layer.rings[it.even_ring].sets.len()).sum();
            let longest_walk = (most_cycles * knob("CUTS", 3.0)).min(MOST_CYCLES);
            let fitting = longest_walk / cycles_of(pairs) * tasks as f64;
            let usual_tasks =
                (tasks * 3 / 2 / odd_rings).min(fitting as usize).max(layer.rings[0].sets.len());
            let mut settings =
                Settings::new(layer, rings.isa, machine::second_cache_bytes(), usual_tasks);
            adjust(&mut settings);
            let live_rings = pairs[pairs.len() - 1].odd_ring + 1;
            let first_in_cache = stages.last().map_or(0, |last| last.in_cache().end);
            let stage =
                Stage::new(rings.isa, layer, &rings.room, settings, live_rings, first_in_cache);
            let of_stage = walks_of(rings, &stage, stages.len(), pairs, most_cycles, longest_walk);
            walks_left.push(of_stage.len().into());
            walks.extend(of_stage);
            stages.push(stage);
        }
        end_with_the_shortest(&mut walks, threads, |walk| (walk.cycles_per_leg(), walk.legs()));
        let mut first_units = vec![1];
        for walk in &walks {
            first_units.push(first_units[first_units.len() - 1] + walk.legs());
        }
        let groups = stages.last().map_or(0, |last| last.in_cache().end);
        let cache = Cache::new(groups, rings.table_bytes(threads));
        Schedule { rings, idle, stages, walks_left, walks, first_units, cache }
    }

    /// The walk of a unit, and the number of its leg. It is `None` for unit 0.
    fn leg(&self, unit: u64) -> Option<(&Walk, usize)> {
        let walk = self.first_units.partition_point(|&first| first <= unit).checked_sub(1)?;
        Some((&self.walks[walk], (unit - self.first_units[walk]) as usize))
    }

    fn work(
        &self,
        walk: &Walk,
        leg: usize,
        log: &UnitLog,
        stop: &Stop,
        scratch: &mut Scratch,
    ) -> Result<Sums> {
        let stage = &self.stages[walk.stage];
        let odd_ring = walk.first.odd_ring;
        let pair = leg / walk.legs_per_pair;
        let tiles = [pair / walk.tiles, pair % walk.tiles];
        let route = Route { stage, odd_ring, block: &walk.block, tiles, cache: &self.cache, stop };
        let steps = stage.layer.walk_of_rows(odd_ring);
        if walk.saves_drafts {
            let position = self.rings.numbering.position(walk.first);
            let first_draft = first_draft(position, stage.settings.rings_in_tile, tiles);
            let sum = drafted_sum(route, &steps, first_draft, log, scratch)?;
            return self.end_leg(walk, &[sum]);
        }
        let own = &steps[equal_part(steps.len(), walk.legs_per_pair, leg % walk.legs_per_pair)];
        let mut sums = vec![0; walk.block.len()];
        let mut leg = Leg::new(route, scratch);
        for (done, &step) in (1..).zip(own) {
            leg.step(step, &mut sums)?;
            log.report(f64::from(done) / own.len() as f64);
        }
        self.end_leg(walk, &sums)
    }

    /// Adds a leg's sums to those of its walk. After the last leg, it returns the sum of each position.
    fn end_leg(&self, walk: &Walk, of_leg: &[u128]) -> Result<Sums> {
        let (ended_legs, sums) = &mut *lock(&walk.ended);
        sums.resize(of_leg.len(), 0);
        for (sum, &more) in sums.iter_mut().zip(of_leg) {
            *sum = add(*sum, more)?;
        }
        *ended_legs += 1;
        if *ended_legs != walk.legs() {
            return Ok(Vec::new());
        }
        // The thread that ends a stage frees its tables, so that the next stage can use their memory.
        if self.walks_left[walk.stage].fetch_sub(1, Relaxed) == 1 {
            self.cache.drop_oldest(self.stages[walk.stage].in_cache(), 0);
        }
        let record = |(&even_ring, &sum): (&usize, &u128)| {
            let position = self.rings.numbering.position(RingPair { even_ring, ..walk.first });
            (position..position + 1, sum)
        };
        Ok(walk.block.iter().zip(&*sums).map(record).collect())
    }
}

/// Returns the positions that have work, ascending, and records for all the others.
fn list(rings: &Rings, todo: &[Interval]) -> (Vec<RingPair>, Sums) {
    let part_width = rings.layout().part_width;
    let mut pairs = Vec::new();
    let mut idle = Sums::new();
    for interval in todo {
        for position in interval.clone() {
            // No record spans two parts, or two of the intervals.
            let may_extend = position > interval.start && !position.is_multiple_of(part_width);
            match (rings.work_at(position), idle.last_mut()) {
                (Some(pair), _) => pairs.push(pair),
                (None, Some((last, _))) if may_extend && last.end == position => last.end += 1,
                (None, _) => idle.push((position..position + 1, 0)),
            }
        }
    }
    (pairs, idle)
}

/// Cuts the positions of a stage into walks. Those with about the same even rows follow each other, so that
/// few tables are needed at a time.
fn walks_of(
    rings: &Rings,
    stage: &Stage,
    number: usize,
    pairs: &[RingPair],
    most_cycles: f64,
    longest_walk: f64,
) -> Vec<Walk> {
    let layer = stage.layer;
    let tasks = |pairs: &[RingPair]| {
        pairs.iter().map(|it| layer.rings[it.even_ring].sets.len()).sum::<usize>()
    };
    let mut walks = Vec::new();
    for family in pairs.chunk_by(|a, b| a.odd_ring == b.odd_ring) {
        let odd_ring = family[0].odd_ring;
        let cycles = |pairs: &[RingPair]| pairs.iter().map(|&it| rings.cycles(it)).sum::<f64>();
        let for_size =
            tasks(family).div_ceil(stage.settings.most_tasks(layer.live_sets(odd_ring)).max(1));
        let for_time = (cycles(family) / longest_walk).ceil() as usize;
        let blocks = for_size.max(for_time).clamp(1, family.len());
        for block in (0..blocks).map(|block| &family[equal_part(family.len(), blocks, block)]) {
            let cycles = cycles(block);
            let tiles = stage.live_tiles(odd_ring);
            let saves_drafts = block.len() == 1 && cycles > MOST_CYCLES;
            let legs_per_pair = (cycles / (tiles * tiles) as f64 / most_cycles).ceil() as usize;
            let most_legs = if saves_drafts { 1 } else { layer.steps(odd_ring).div_ceil(2) };
            walks.push(Walk {
                stage: number,
                first: block[0],
                block: block.iter().map(|it| it.even_ring).collect(),
                tiles,
                legs_per_pair: legs_per_pair.clamp(1, most_legs),
                cycles,
                saves_drafts,
                ended: Mutex::default(),
            });
        }
    }
    walks.sort_by_key(|walk| walk.block[walk.block.len() / 2]);
    walks
}

/// One of so many equal parts of `len` things.
fn equal_part(len: usize, parts: usize, part: usize) -> Range<usize> {
    len * part / parts..len * (part + 1) / parts
}

/// The number of the draft of a walk's first step on a pair of tiles, as `docs/checkpoint-format.md`
/// promises. It has the size of the tiles in it, so a draft on other tiles is never taken for it.
fn first_draft(position: u64, rings_in_tile: usize, [even_tile, odd_tile]: [usize; 2]) -> u64 {
    assert!(
        position < 1 << 20
            && rings_in_tile <= MOST_RINGS_IN_TILE
            && even_tile.max(odd_tile) < 1 << 9
    );
    position << 28 | ((rings_in_tile - 1) << 23 | even_tile << 14 | odd_tile << 5) as u64
}

/// The sum of a walk of one ring on a pair of tiles. It takes only the steps that no earlier run has saved.
fn drafted_sum(
    route: Route,
    steps: &[Step],
    first_draft: u64,
    log: &UnitLog,
    scratch: &mut Scratch,
) -> Result<u128> {
    let (mut total, gaps) = log.drafts_within(first_draft..first_draft + steps.len() as u64)?;
    for gap in gaps {
        let mut leg = Leg::new(route, scratch);
        let mut unsaved = gap.start..gap.start;
        let mut unsaved_sum = [0];
        let mut last_saved = Instant::now();
        while unsaved.end < gap.end {
            let step = (unsaved.end - first_draft) as usize;
            leg.step(steps[step], &mut unsaved_sum)?;
            unsaved.end += 1;
            log.report((step + 1) as f64 / steps.len() as f64);
            if unsaved.end == gap.end || last_saved.elapsed() >= DRAFT_EVERY {
                log.keep_draft(unsaved.clone(), unsaved_sum[0])?;
                total = add(total, std::mem::take(&mut unsaved_sum[0]))?;
                unsaved.start = unsaved.end;
                last_saved = Instant::now();
            }
        }
    }
    Ok(total)
}

impl Units for Schedule<'_> {
    fn len(&self) -> u64 {
        self.first_units[self.walks.len()]
    }

    fn effort(&self, unit: u64) -> f64 {
        self.leg(unit).map_or(0.0, |(walk, _)| walk.cycles_per_leg())
    }

    fn are_brief(&self) -> bool {
        self.walks.iter().map(|walk| walk.cycles).sum::<f64>() < BRIEF_CYCLES
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        Box::new(move |unit, log, stop| match self.leg(unit) {
            None => Ok(self.idle.clone()),
            Some((walk, leg)) => {
                let start = cpu_time::ThreadTime::now();
                let sums = self.work(walk, leg, log, stop, &mut scratch);
                if knob("SHOW", 0.0) > 1.0 {
                    eprintln!(
                        "leg {} {} {:?} {leg}/{} {:.0} {:.6}",
                        self.stages[walk.stage].layer.number,
                        walk.first.odd_ring,
                        walk.block,
                        walk.legs(),
                        walk.cycles_per_leg(),
                        start.elapsed().as_secs_f64()
                    );
                }
                sums
            }
        })
    }
}
