use std::ops::Range;
use std::sync::Mutex;

use fastrand::Rng;

use super::Rings;
use super::cuts::{Legs, cut};
use super::forecast::Forecast;
use super::layer_work::LayerWork;
use super::numbering::Numbering;
use super::plain;
use super::schedule::Schedule;
use super::tuning::Settings;
use super::walks::{Walk, WalkCutter};
use crate::engine::{Interval, Recorder, Stop, Sums, UnitLog, Units, Work};
use crate::error::{Error, Result};
use crate::methods::split::by_chance;
use crate::methods::split::lines::{Colour, Lines};
use crate::methods::split::open::Open;
use crate::methods::split::tuning::limits::MOST_CYCLES;
use crate::simd::Isa;

/// Makes tiles, walks, tables and joins small, and chooses every tactic by chance.
fn vary(settings: &mut Settings, n: u32, layer: u32, random: &mut Rng) {
    settings.sizes.rings_in_tile = random.usize(1..4);
    settings.sizes.most_sets = random.usize(n as usize / 3 + 1..60);
    settings.sizes.most_strips = [random.usize(1..600), random.usize(1..600)];
    settings.sizes.keeps_tables = random.u32(..4) > 0;
    settings.tasks_per_table = [random.usize(1..5), random.usize(1..5)];
    for colour in Colour::BOTH {
        for tactic in &mut settings.tactics[colour as usize] {
            by_chance::vary(tactic, &Open::empty(n), layer, colour, random);
        }
    }
}

/// A schedule for one thread that keeps no table. `change` alters the settings of each layer, and
/// `cuts_of` cuts each walk.
fn schedule<'a>(
    numbering: &'a Numbering,
    isa: Isa,
    todo: &[Interval],
    mut change: impl FnMut(&mut Settings, u32),
    mut cuts_of: impl FnMut(&LayerWork, &mut Walk) -> Vec<Range<usize>>,
) -> Schedule<'a> {
    let forecast = Forecast::new(numbering, isa);
    let (pairs, idle) = numbering.list(todo);
    let cutter = WalkCutter::new(numbering, &forecast, &pairs, 1);
    let mut layers = Vec::new();
    let mut walks = Vec::new();
    let mut all_legs = Vec::new();
    for pairs in pairs.chunk_by(|a, b| a.layer == b.layer) {
        let layer = &numbering.layers[pairs[0].layer];
        let mut settings = Settings::new(layer, isa, 1 << 20, 1);
        change(&mut settings, layer.number);
        let layer_work = LayerWork::new(isa, numbering, pairs, settings, layers.last());
        for mut walk in cutter.walks(&layer_work, layers.len(), pairs) {
            let len = walk.tiles.pow(2) as u64;
            for steps in cuts_of(&layer_work, &mut walk) {
                all_legs.push(Legs { walk: walks.len(), steps, len, cycles_per_leg: 1.0 });
            }
            walks.push(walk);
        }
        layers.push(layer_work);
    }
    Schedule::of_walks(numbering, idle, layers, walks, all_legs, 0)
}

/// The records of all the units, ascending.
fn records(units: &dyn Units, recorder: &dyn Recorder) -> Result<Sums> {
    let mut worker = units.worker();
    let mut records = Sums::new();
    for unit in 0..units.len() {
        records.extend(worker(unit, &UnitLog::new(recorder), &Stop::default())?);
    }
    records.sort_by_key(|(interval, _)| interval.start);
    Ok(records)
}

fn records_by_chance(n: u32, isa: Isa, todo: &[Interval], random: &mut Rng) -> Sums {
    let numbering = Numbering::new(Lines::new(n));
    let mut for_cuts = random.fork();
    let cuts_of = |layer_work: &LayerWork, walk: &mut Walk| {
        let steps = layer_work.layer.walk_of_rows(walk.first.odd_ring);
        cut(layer_work.layer.lines, &steps, |_| for_cuts.bool())
    };
    let change = |settings: &mut Settings, layer| vary(settings, n, layer, random);
    records(&schedule(&numbering, isa, todo, change, cuts_of), &()).unwrap()
}

/// On every kernel: as tuned for one thread and for many, and by chance. Returns the total.
fn assert_as_defined(n: u32, todo: &[Interval], random: &mut Rng) -> u128 {
    let tuned = |isa, threads| records(&*Rings::new(n as usize, isa).units(todo, threads), &());
    let mut expected = tuned(Isa::all()[0], 1).unwrap();
    let covered = expected.iter().flat_map(|(interval, _)| interval.clone());
    assert!(covered.eq(todo.iter().cloned().flatten()), "{n}");
    let width = Numbering::new(Lines::new(n)).layout().part_width;
    for (interval, sum) in &mut expected {
        let plain = |at: u64| plain::position_sum(n, (at / width) as usize, (at % width) as usize);
        *sum = interval.clone().map(plain).sum();
    }
    for isa in Isa::all() {
        assert_eq!(tuned(isa, 1).unwrap(), expected, "{n} {isa:?}");
        assert_eq!(tuned(isa, 64).unwrap(), expected, "{n} {isa:?}");
        assert_eq!(records_by_chance(n, isa, todo, random), expected, "{n} {isa:?}");
    }
    expected.iter().map(|(_, sum)| sum).sum()
}

fn whole(n: u32) -> [Interval; 1] {
    [Interval { start: 0, end: Numbering::new(Lines::new(n)).layout().positions() }]
}

#[test]
fn every_kernel_gives_the_defined_sums_of_small_boards() {
    let mut random = Rng::with_seed(1);
    let totals = [0, 2, 4, 6, 8, 10, 12, 14].map(|n| assert_as_defined(n, &whole(n), &mut random));
    assert_eq!(totals, [1, 0, 2, 4, 92, 724, 14_200, 365_596]);
}

/// Some positions of one part. The last ring of even rows is the smallest, and ties with the odd rows.
fn positions_of(n: u32, part: u64, numbers: Interval) -> [Interval; 1] {
    let first = part * Numbering::new(Lines::new(n)).layout().part_width;
    [Interval { start: first + numbers.start, end: first + numbers.end }]
}

/// Named apart, since it is too slow for Bochs and Valgrind. No cell of these boards has a second digit;
/// `products.rs` tests those on made-up cells.
#[test]
fn large_positions_agree_with_a_plain_count() {
    let mut random = Rng::with_seed(2);
    for (n, part, numbers) in [(16, 3, 2..4), (16, 11, 3..5), (18, 9, 8..9), (18, 16, 5..7)] {
        assert!(
            assert_as_defined(n, &positions_of(n, part, numbers), &mut random) > 0,
            "{n} {part}"
        );
    }
}

#[test]
#[ignore = "the plain count takes a minute"]
fn large_cells_agree_with_a_plain_count() {
    let mut random = Rng::with_seed(3);
    for (n, part, numbers) in [(20, 12, 12..13), (20, 36, 7..8)] {
        assert!(
            assert_as_defined(n, &positions_of(n, part, numbers), &mut random) > 0,
            "{n} {part}"
        );
    }
}

#[test]
fn the_rings_of_large_boards_are_numbered_as_defined() {
    for n in (0..=28).step_by(2) {
        let numbering = Numbering::new(Lines::new(n));
        let rings = numbering.layers.iter().flat_map(|layer| &layer.rings);
        let beads = |&set: &u32| (0..16).map(|bead| (set >> (2 * bead) & 1) << bead).sum::<u32>();
        let found = rings.map(|ring| ring.sets.iter().map(beads).collect());
        assert!(plain::rings(n).into_iter().map(|(_, ring)| ring).eq(found), "{n}");
    }
}

/// Drafts are numbered by the steps of a walk, and by the number of rings in a tile.
#[test]
fn the_order_of_a_walk_never_changes() {
    let fingerprint = |n: u32| {
        let mut hasher = crc32fast::Hasher::new();
        for layer in &Numbering::new(Lines::new(n)).layers {
            for step in (0..layer.rings.len()).flat_map(|ring| layer.walk_of_rows(ring)) {
                hasher.update(&step.set.to_le_bytes());
            }
        }
        hasher.finalize()
    };
    assert_eq!([12, 26, 32].map(fingerprint), [1_555_382_275, 2_900_420_753, 429_544_347]);
}

#[test]
fn every_board_is_counted_in_bounded_memory() {
    for isa in Isa::all() {
        for n in (0..=32).step_by(2) {
            let most = if n <= 22 { 256 << 20 } else { 1 << 30 };
            assert!(Rings::new(n, isa).memory(1) < most, "{n} {isa:?}");
        }
    }
}

/// A walk that saves no drafts is lost whole in a kill.
#[test]
fn every_long_walk_saves_drafts() {
    let isa = Isa::all()[0];
    for n in [24, 26, 28, 32] {
        let numbering = Numbering::new(Lines::new(n));
        let check = |_: &LayerWork, walk: &mut Walk| {
            assert!(walk.saves_drafts || walk.cycles < 3.0 * MOST_CYCLES, "{n} {}", walk.cycles);
            Vec::new()
        };
        assert_eq!(schedule(&numbering, isa, &whole(n), |_, _| {}, check).len(), 1);
    }
}

/// Keeps drafts, and stops the run when it has so many.
struct KeptDrafts {
    drafts: Mutex<Sums>,
    most: usize,
}

impl Recorder for KeptDrafts {
    fn drafts_within(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        let drafts = self.drafts.lock().unwrap();
        let own = || drafts.iter().filter(|(draft, _)| steps.contains(&draft.start));
        let first_left = own().map(|(draft, _)| draft.end).max().unwrap_or(steps.start);
        let mut gaps = vec![Interval { start: first_left, end: steps.end }];
        gaps.retain(|gap| !gap.is_empty());
        Ok((own().map(|(_, sum)| sum).sum(), gaps))
    }

    fn record(&self, work: Work) -> Result<()> {
        let Work::Draft(steps, sum) = work else { unreachable!("only the engine records more") };
        let mut drafts = self.drafts.lock().unwrap();
        drafts.push((steps, sum));
        if drafts.len() == self.most { Err(Error::Cancelled) } else { Ok(()) }
    }
}

#[test]
fn a_walk_resumes_from_its_drafts_and_ignores_those_of_other_tiles() {
    let numbering = Numbering::new(Lines::new(16));
    let todo = positions_of(16, 3, 1..2);
    // The first steps of the walk stand for what a killed run has saved of it.
    let work = |rings_in_tile: usize, steps: Option<usize>, recorder: &KeptDrafts| {
        let change = |settings: &mut Settings, _| settings.sizes.rings_in_tile = rings_in_tile;
        let cuts_of = |layer_work: &LayerWork, walk: &mut Walk| {
            walk.saves_drafts = true;
            let end = steps.unwrap_or(layer_work.layer.steps(walk.first.odd_ring));
            vec![Range { start: 0, end }]
        };
        records(&schedule(&numbering, Isa::all()[0], &todo, change, cuts_of), recorder)
    };
    let recorder = KeptDrafts { drafts: Mutex::default(), most: 3 };
    assert!(matches!(work(2, Some(3), &recorder), Err(Error::Cancelled)));
    let expected = [(todo[0].clone(), plain::position_sum(16, 3, 1))];
    let saved_steps = || {
        crate::engine::width(&Vec::from_iter(
            recorder.drafts.lock().unwrap().iter().map(|it| it.0.clone()),
        ))
    };
    let steps = numbering.layers[0].steps(3) as u64;
    assert_eq!(work(4, None, &recorder).unwrap(), expected);
    assert_eq!(saved_steps(), 3 * 3 + steps);
    assert_eq!(work(2, None, &recorder).unwrap(), expected);
    assert_eq!(saved_steps(), steps + 4 * steps, "no step is worked twice");
}
