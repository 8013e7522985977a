use std::collections::HashSet;
use std::sync::Mutex;

use fastrand::Rng;

use super::Batches;
use crate::engine::{Interval, Recorder, Stop, Sums, UnitLog, Units, Work};
use crate::error::{Error, Result};
use crate::methods::colour::plain;
use crate::methods::colour::tasks::Tasks;
use crate::methods::colour::tuning::Forecast;
use crate::methods::split::by_chance;
use crate::methods::split::lines::Colour;
use crate::methods::split::open::Open;
use crate::methods::split::tables::Cache;
use crate::oracle::Puzzle;
use crate::simd::Isa;

/// The records of some intervals, ascending. With `random`, every tunable choice is made by
/// chance instead, and no table is kept.
fn records(open: Open, isa: Isa, todo: &[Interval], mut random: Option<&mut Rng>) -> Sums {
    let tasks = Tasks::new(open);
    let mut batches = Batches::new(&tasks, &Forecast::new(&tasks, isa), todo, 1);
    if let Some(random) = &mut random {
        let mut groups = 0;
        for layer_work in &mut batches.layers {
            layer_work.tasks_per_table = random.usize(1..5);
            layer_work.first_group = groups;
            groups = layer_work.groups().end;
            layer_work.settings.tile =
                layer_work.live.map(|live| random.usize(live / 3..=live).max(1));
            for (colour, tactic) in Colour::BOTH.into_iter().zip(&mut layer_work.settings.tactics) {
                by_chance::vary(tactic, &open, layer_work.layer.number, colour, random);
            }
        }
        batches.cache = Cache::new(groups, 0);
    }
    let mut worker = batches.worker();
    let mut records: Sums = (0..batches.len())
        .flat_map(|unit| worker(unit, &UnitLog::new(&()), &Stop::default()).unwrap())
        .collect();
    records.sort_by_key(|(interval, _)| interval.start);
    records
}

/// On every kernel, as tuned and by chance.
fn assert_as_defined(n: u32, todo: &[Interval], random: &mut Rng) -> u128 {
    let mut expected = records(Open::empty(n), Isa::all()[0], todo, None);
    let covered = expected.iter().flat_map(|(interval, _)| interval.clone());
    assert!(covered.eq(todo.iter().cloned().flatten()), "{n}");
    for (interval, sum) in &mut expected {
        *sum = interval.clone().map(|position| plain::position_sum(n, position as u32)).sum();
    }
    for isa in Isa::all() {
        assert!(records(Open::empty(n), isa, todo, None) == expected, "{n} {isa:?}");
        for _ in 0..3 {
            assert!(records(Open::empty(n), isa, todo, Some(random)) == expected, "{n} {isa:?}");
        }
    }
    expected.iter().map(|(_, sum)| sum).sum()
}

#[test]
fn every_kernel_gives_the_defined_sums_of_small_boards() {
    let mut random = Rng::with_seed(1);
    let totals: Vec<u128> = (0..=12)
        .map(|n| assert_as_defined(n, &[Interval { start: 0, end: 1 << n }], &mut random))
        .collect();
    assert_eq!(totals, [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200]);
}

#[test]
fn every_kernel_counts_boards_with_given_and_blocked_squares() {
    let mut random = Rng::with_seed(2);
    let mut symmetries = Vec::new();
    for seed in 0..300 {
        let puzzle = Puzzle::symmetric(seed, 10);
        let open = Open::of(&puzzle.board());
        let expected = puzzle.count();
        let todo = [Interval { start: 0, end: Tasks::new(open).positions() }];
        for (isa, is_random) in Isa::all().into_iter().flat_map(|isa| [(isa, false), (isa, true)]) {
            let records = records(open, isa, &todo, is_random.then_some(&mut random));
            assert_eq!(records.iter().map(|(_, sum)| sum).sum::<u128>(), expected, "{puzzle:?}");
        }
        let kind = (open.lines.is_odd(), open.lines.symmetry);
        if expected > 0 && !symmetries.contains(&kind) {
            symmetries.push(kind);
        }
    }
    assert!(symmetries.len() >= 10, "{symmetries:?}");
}

/// Each random task comes with those that follow it and have its odd rows, so that they share a batch.
fn compare_on_random_tasks(sizes_and_draws: &[(u32, usize)]) {
    let mut random = Rng::with_seed(3);
    for &(n, draws) in sizes_and_draws {
        let tasks = Tasks::new(Open::empty(n));
        let mut positions = Vec::new();
        for _ in 0..draws {
            let (first, rows) = std::iter::repeat_with(|| random.u32(..1 << n))
                .find_map(|at| Some((at, tasks.at(at)?)))
                .unwrap();
            let is_kin =
                |&at: &u32| tasks.at(at).is_some_and(|other| (other ^ rows) & tasks.lines.odd == 0);
            positions.extend((first..1 << n).filter(is_kin).take(2).map(u64::from));
        }
        positions.sort_unstable();
        positions.dedup();
        let todo: Vec<Interval> = positions.into_iter().map(|at| at..at + 1).collect();
        assert!(assert_as_defined(n, &todo, &mut random) > 0, "{n}");
    }
}

#[test]
fn every_kernel_agrees_with_a_plain_count_on_random_tasks() {
    compare_on_random_tasks(&[(13, 20), (14, 20), (15, 12), (16, 12), (17, 6), (18, 4)]);
}

/// Named apart, since it is too slow for Bochs and Valgrind.
#[test]
fn large_tasks_agree_with_a_plain_count() {
    compare_on_random_tasks(&[(19, 3), (20, 1)]);
}

#[test]
#[ignore = "the plain count takes ten seconds"]
fn larger_tasks_agree_with_a_plain_count() {
    compare_on_random_tasks(&[(20, 2), (21, 1), (22, 1)]);
}

/// Cells are sized for twelve queens, and there must be a code for each colour.
#[test]
fn every_layer_of_every_board_can_be_joined_in_bounded_memory() {
    for n in 0..=32 {
        let tasks = Tasks::new(Open::empty(n));
        for layer in tasks.possible_layers() {
            assert!(
                Colour::BOTH.iter().all(|&colour| tasks.open.queens(layer, colour)[0] <= 12),
                "{n}"
            );
        }
        for isa in Isa::all() {
            assert!(Forecast::new(&tasks, isa).bytes(&tasks, 1, 1 << n.min(24)) < 1 << 30, "{n}");
        }
    }
}

#[test]
fn every_task_lies_in_a_possible_layer() {
    for n in 0..=18 {
        let tasks = Tasks::new(Open::empty(n));
        let possible: Vec<u32> = tasks.possible_layers().collect();
        assert!(
            (0..1 << n)
                .filter_map(|at| tasks.at(at))
                .all(|rows| possible.contains(&tasks.layer(rows).number)),
            "{n}"
        );
    }
}

/// The longest batch bounds what a kill loses, and how long the last thread runs alone.
#[test]
fn no_batch_is_long() {
    let efforts = |n: u32, todo: Interval| {
        let tasks = Tasks::new(Open::empty(n));
        let batches =
            Batches::new(&tasks, &Forecast::new(&tasks, *Isa::all().last().unwrap()), &[todo], 1);
        let saved_whole = (1..).zip(&batches.units).filter(|(_, (_, unit))| !unit.saves_drafts);
        saved_whole.map(|(number, _)| batches.effort(number)).collect::<Vec<_>>()
    };
    let of_20 = efforts(20, 0..1 << 20);
    assert!(of_20.iter().all(|&effort| effort < 0.005 * of_20.iter().sum::<f64>()));
    for n in [26, 28, 30, 32] {
        let first = 700 << (n - 12);
        assert!(efforts(n, first..first + (1 << 20)).iter().all(|&cycles| cycles < 4e11), "{n}");
    }
}

/// Drafts that are kept in order, until so many have been.
struct KeptDrafts(Mutex<Sums>, usize);

impl Recorder for KeptDrafts {
    fn drafts_within(&self, slices: Interval) -> Result<(u128, Vec<Interval>)> {
        let kept = self.0.lock().unwrap();
        let rest = kept.last().map_or(slices.start, |(last, _)| last.end)..slices.end;
        Ok((kept.iter().map(|(_, sum)| sum).sum(), vec![rest]))
    }

    fn record(&self, work: Work) -> Result<()> {
        let Work::Draft(slices, sum) = work else { unreachable!("only the engine records more") };
        let mut kept = self.0.lock().unwrap();
        kept.push((slices, sum));
        if kept.len() == self.1 { Err(Error::Cancelled) } else { Ok(()) }
    }
}

#[test]
fn a_task_resumes_from_its_drafts_with_other_tiles() {
    for n in [15, 16] {
        let tasks = Tasks::new(Open::empty(n));
        let at = (2000..).find(|&at| plain::position_sum(n, at) > 1000).unwrap();
        let drafts = KeptDrafts(Mutex::default(), 2);
        let work = |tile: usize| {
            let todo = u64::from(at)..u64::from(at) + 1;
            let mut batches =
                Batches::new(&tasks, &Forecast::new(&tasks, Isa::all()[0]), &[todo], 1);
            batches.layers[0].settings.tile = [tile; 2];
            batches.units[0].1.saves_drafts = true;
            batches.worker()(1, &UnitLog::new(&drafts), &Stop::default())
        };
        assert!(matches!(work(3), Err(Error::Cancelled)));
        assert_eq!(work(7).unwrap()[0].1, plain::position_sum(n, at));
        let kept = drafts.0.into_inner().unwrap();
        assert!(kept.len() > 2 && kept.windows(2).all(|pair| pair[0].0.end == pair[1].0.start));
    }
}

#[test]
fn listing_the_tasks_finds_those_of_every_position() {
    let boards = (0..40).map(|seed| Open::of(&Puzzle::symmetric(seed, 14).board()));
    for open in boards.chain((0..=15).map(Open::empty)) {
        let tasks = Tasks::new(open);
        let interval = tasks.positions() / 7..tasks.positions() - tasks.positions() / 5;
        let one_by_one = interval.clone().filter_map(|at| Some((at, tasks.at(at as u32)?)));
        assert!(tasks.within(interval).eq(one_by_one));
    }
}

#[test]
fn many_threads_begin_with_more_tables_than_one_does() {
    let tasks = Tasks::new(Open::empty(20));
    let whole = [Interval { start: 0, end: 1 << 20 }];
    let groups_of_first_units = |threads: usize| {
        let batches = Batches::new(&tasks, &Forecast::new(&tasks, Isa::all()[0]), &whole, threads);
        let stop = Stop::default();
        let first = batches.units[..64].iter().map(|unit| batches.batch(unit, &stop));
        let names = first.flat_map(|batch| batch.table_names(Colour::Black, &(0..1)));
        names.collect::<HashSet<_>>().len()
    };
    assert!(2 * groups_of_first_units(128) > 3 * groups_of_first_units(1));
}

#[test]
fn many_threads_get_many_units_and_end_with_the_shortest() {
    let tasks = Tasks::new(Open::empty(18));
    let whole = [Interval { start: 0, end: 1 << 18 }];
    let batches = Batches::new(&tasks, &Forecast::new(&tasks, Isa::all()[0]), &whole, 64);
    let efforts = Vec::from_iter((0..batches.len()).map(|unit| batches.effort(unit)));
    let share = efforts.iter().sum::<f64>() / 64.0;
    assert!(efforts.iter().all(|&effort| effort < share / 2.0));
    assert!(efforts.iter().rev().take(32).all(|&effort| effort < share / 8.0));
}
