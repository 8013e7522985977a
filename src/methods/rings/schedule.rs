//! Offers the legs of some positions to the engine as its units. The leg of a walk that ends last returns the
//! sums of that walk's positions.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cuts::{Legs, cut_into_legs};
use super::drafts::drafted_sum;
use super::forecast::Forecast;
use super::joins::{Site, TableOf};
use super::layer_work::LayerWork;
use super::leg::{Leg, Scratch};
use super::numbering::{Numbering, RingPair};
use super::tuning::Settings;
use super::walks::{Walk, WalkCutter};
use crate::engine::{Interval, Stop, Sums, UnitLog, Units, Worker, lock};
use crate::error::{Result, add};
use crate::machine;
use crate::methods::split::tables::Cache;
use crate::methods::split::tuning::limits::BRIEF_CYCLES;

pub(super) struct Schedule<'a> {
    numbering: &'a Numbering,
    /// The intervals without any work. They are unit 0.
    idle: Sums,
    layers: Vec<LayerWork<'a>>,
    /// For each layer, the number of its walks that have not ended.
    walks_left: Vec<AtomicUsize>,
    walks: Vec<Walk>,
    all_legs: Vec<Legs>,
    /// For each item of `all_legs`, the unit of its first leg; and then the unit after the last.
    first_units: Vec<u64>,
    ended: Vec<Mutex<EndedLegs>>,
    cache: Cache<TableOf>,
}

/// How far one walk has come.
#[derive(Default)]
struct EndedLegs {
    legs: u64,
    /// The number of legs that the walk has.
    all: u64,
    /// For each of its rings of even rows.
    sums: Vec<u128>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        numbering: &'a Numbering,
        forecast: &Forecast,
        todo: &[Interval],
        threads: usize,
    ) -> Self {
        let (pairs, idle) = numbering.list(todo);
        let cutter = WalkCutter::new(numbering, forecast, &pairs, threads);
        let mut layers = Vec::<LayerWork>::new();
        let mut walks = Vec::new();
        // The middle layers come last. They need the largest stores, and a thread never gives those back.
        for pairs in pairs.chunk_by(|a, b| a.layer == b.layer).rev() {
            let layer = &numbering.layers[pairs[0].layer];
            let cache_bytes = machine::second_cache_bytes();
            let settings =
                Settings::new(layer, forecast.isa, cache_bytes, cutter.usual_tasks(pairs));
            let layer_work =
                LayerWork::new(forecast.isa, numbering, pairs, settings, layers.last());
            walks.extend(cutter.walks(&layer_work, layers.len(), pairs));
            layers.push(layer_work);
        }
        let all_legs = cut_into_legs(&layers, &walks, threads);
        Schedule::of_walks(numbering, idle, layers, walks, all_legs, forecast.table_bytes(threads))
    }

    pub(super) fn of_walks(
        numbering: &'a Numbering,
        idle: Sums,
        layers: Vec<LayerWork<'a>>,
        walks: Vec<Walk>,
        all_legs: Vec<Legs>,
        table_bytes: usize,
    ) -> Self {
        let mut walks_left = vec![0; layers.len()];
        for walk in walks.iter() {
            walks_left[walk.layer_work] += 1;
        }
        let walks_left = walks_left.into_iter().map(AtomicUsize::new).collect();
        let ended: Vec<Mutex<EndedLegs>> = walks.iter().map(|_| Mutex::default()).collect();
        let mut first_units = vec![1];
        for (number, legs) in all_legs.iter().enumerate() {
            lock(&ended[legs.walk]).all += legs.len;
            first_units.push(first_units[number] + legs.len);
        }
        let cache = Cache::new(layers.last().map_or(0, |last| last.shelves().end), table_bytes);
        Schedule { numbering, idle, layers, walks_left, walks, all_legs, first_units, ended, cache }
    }

    /// The legs that a unit is one of, and the number of its pair of tiles. Unit 0 has none.
    fn leg(&self, unit: u64) -> Option<(&Legs, usize)> {
        let number = self.first_units.partition_point(|&first| first <= unit).checked_sub(1)?;
        Some((&self.all_legs[number], (unit - self.first_units[number]) as usize))
    }

    /// The sum of one leg for each of its rings of even rows.
    fn work(
        &self,
        legs: &Legs,
        pair: usize,
        log: &UnitLog,
        stop: &Stop,
        scratch: &mut Scratch,
    ) -> Result<Vec<u128>> {
        let walk = &self.walks[legs.walk];
        let layer_work = &self.layers[walk.layer_work];
        let odd_ring = walk.first.odd_ring;
        let tiles = [pair / walk.tiles, pair % walk.tiles];
        let steps = &layer_work.layer.walk_of_rows(odd_ring)[legs.steps.clone()];
        let site = Site {
            layer_work,
            odd_ring,
            even_rings: &walk.even_rings,
            tiles,
            cache: &self.cache,
            stop,
        };
        if walk.saves_drafts {
            let position = self.numbering.position(walk.first);
            return Ok(vec![drafted_sum(position, site, steps, log, scratch)?]);
        }
        let mut sums = vec![0; walk.even_rings.len()];
        let mut leg = Leg::new(site, scratch);
        for (done, &step) in (1..).zip(steps) {
            leg.step(step, &mut sums)?;
            log.report(f64::from(done) / steps.len() as f64);
        }
        Ok(sums)
    }

    /// Adds a leg's sums to those of its walk. After the last leg, it returns the sum of each position.
    fn end_leg(&self, number: usize, of_leg: &[u128]) -> Result<Sums> {
        let walk = &self.walks[number];
        let ended = &mut *lock(&self.ended[number]);
        ended.sums.resize(of_leg.len(), 0);
        for (sum, &more) in ended.sums.iter_mut().zip(of_leg) {
            *sum = add(*sum, more)?;
        }
        ended.legs += 1;
        if ended.legs != ended.all {
            return Ok(Vec::new());
        }
        // The thread that ends a layer frees its tables, so that the next layer can use their memory.
        if self.walks_left[walk.layer_work].fetch_sub(1, Relaxed) == 1 {
            self.cache.drop_oldest(self.layers[walk.layer_work].shelves(), 0);
        }
        let record = |(&even_ring, &sum): (&usize, &u128)| {
            let position = self.numbering.position(RingPair { even_ring, ..walk.first });
            (position..position + 1, sum)
        };
        Ok(walk.even_rings.iter().zip(&ended.sums).map(record).collect())
    }
}

impl Units for Schedule<'_> {
    fn len(&self) -> u64 {
        self.first_units[self.all_legs.len()]
    }

    fn effort(&self, unit: u64) -> f64 {
        self.leg(unit).map_or(0.0, |(legs, _)| legs.cycles_per_leg)
    }

    fn are_brief(&self) -> bool {
        self.walks.iter().map(|walk| walk.cycles).sum::<f64>() < BRIEF_CYCLES
    }

    fn worker(&self) -> Worker<'_> {
        let mut scratch = Scratch::default();
        Box::new(move |unit, log, stop| {
            let Some((legs, pair)) = self.leg(unit) else { return Ok(self.idle.clone()) };
            let sums = self.work(legs, pair, log, stop, &mut scratch)?;
            // The largest tables are built from lists of half a gigabyte, which later layers do not need.
            let layer_work = &self.layers[self.walks[legs.walk].layer_work];
            if !layer_work.settings.sizes.keeps_tables {
                scratch = Scratch::default();
            }
            self.end_leg(legs.walk, &sums)
        })
    }
}
