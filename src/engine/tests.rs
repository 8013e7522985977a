use std::collections::HashSet;
use std::sync::Mutex;

use super::progress::Meter;
use super::sums::IntervalSums;
use super::*;
use crate::error::Error;

/// Each position is a unit. Position i has the sum `base + i`, and positions from 50 on take nine
/// times as long as the others.
#[derive(Clone)]
struct MadeUp {
    positions: Vec<u64>,
    base: u128,
    failing: Option<u64>,
}

impl Units for MadeUp {
    fn len(&self) -> u64 {
        self.positions.len() as u64
    }

    fn effort(&self, unit: u64) -> f64 {
        if self.positions[unit as usize] < 50 { 1.0 } else { 9.0 }
    }

    fn are_brief(&self) -> bool {
        self.positions.len() < 10
    }

    fn worker(&self) -> Worker<'_> {
        Box::new(|unit, _, _| match self.positions[unit as usize] {
            position if self.failing == Some(position) => Err(Error::Invalid("made up".into())),
            position => Ok(vec![(position..position + 1, self.base + u128::from(position))]),
        })
    }
}

fn wave(todo: &[Interval], base: u128, failing: Option<u64>) -> Wave<'static> {
    let units = MadeUp { positions: todo.iter().cloned().flatten().collect(), base, failing };
    Wave {
        effort: (0..units.len()).map(|unit| units.effort(unit)).sum(),
        cut_into_units: Box::new(move |_| Box::new(units.clone())),
        memory: Box::new(|_| 0),
        first_position: 0,
        first_slice: 0,
    }
}

fn with_engine<T>(threads: usize, work: impl FnOnce(&mut Engine) -> T) -> T {
    work(&mut Engine::new(threads, &Cancel::new(), &mut drop, &mut drop))
}

fn total(base: u128, failing: Option<u64>, threads: usize) -> Result<Vec<u128>> {
    let todo = [Interval { start: 0, end: 1000 }];
    let waves = [wave(&todo, base, failing)];
    with_engine(threads, |engine| engine.run(&todo, &waves, &(), &mut |_| Ok(())))
}

#[test]
fn units_above_32_bits_and_a_total_above_64_are_exact() {
    for base in [1 << 33, 1 << 63, 1 << 100] {
        for threads in [1, 3, 64] {
            assert_eq!(total(base, None, threads).unwrap(), [1000 * base + 499_500]);
        }
    }
}

#[test]
fn brief_work_for_one_thread_starts_none() {
    for (threads, end, started) in [(1, 9, 0), (1, 10, 1), (2, 9, 2)] {
        let todo = [Interval { start: 0, end }];
        with_engine(threads, |engine| {
            let sums = engine.run(&todo, &[wave(&todo, 0, None)], &(), &mut |_| Ok(())).unwrap();
            assert_eq!(
                (sums[0], engine.pool.as_ref().map_or(0, Pool::started)),
                ((0..end).sum::<u64>().into(), started)
            );
        });
    }
}

#[test]
fn a_total_above_128_bits_is_an_error() {
    for threads in [1, 3] {
        assert!(matches!(total(1 << 119, None, threads), Err(Error::Limit(_))));
    }
}

#[test]
fn a_result_that_is_lost_or_repeated_is_noticed() {
    let mut sums = IntervalSums::new(&[Interval { start: 2, end: 7 }]);
    sums.add(&vec![(2..5, 7)]).unwrap();
    assert!(matches!(sums.all(), Err(Error::Mismatch(_))));
    for stray in [2..5, 1..3, 6..8] {
        assert!(matches!(sums.add(&vec![(stray, 7)]), Err(Error::Mismatch(_))));
    }
    sums.add(&vec![(5..7, 7)]).unwrap();
    assert_eq!(sums.all().unwrap(), [14]);
}

#[test]
fn a_failure_is_reported_and_not_the_stops_that_it_causes() {
    assert!(matches!(total(0, Some(300), 8), Err(Error::Invalid(_))));
}

#[test]
fn every_position_asked_for_is_counted_once_and_added_to_its_interval() {
    struct Seen(Mutex<Vec<u64>>);
    impl Recorder for Seen {
        fn record(&self, work: Work) -> Result<()> {
            let Work::Finished(sums) = work else { unreachable!("these units are short") };
            lock(&self.0).extend(sums.iter().flat_map(|(interval, _)| interval.clone()));
            Ok(())
        }
    }
    let todo = [3..4, 7..32, 32..33, 40..40, 118..997];
    for threads in [1, 5] {
        let seen = Seen(Mutex::default());
        let waves = [wave(&todo, 0, None)];
        let sums = with_engine(threads, |it| it.run(&todo, &waves, &seen, &mut |_| Ok(())));
        assert_eq!(sums.unwrap(), todo.clone().map(|interval| interval.sum::<u64>().into()));
        let mut seen = seen.0.into_inner().unwrap();
        seen.sort_unstable();
        assert_eq!(seen, todo.clone().into_iter().flatten().collect::<Vec<_>>());
    }
}

#[test]
fn progress_is_weighted_by_cost() {
    let waves = [0..25, 25..100].map(|positions| wave(&[positions], 0, None));
    let mut meter = Meter::new(&waves, 0.0);
    meter.end_wave(&*(waves[0].cut_into_units)(1));
    let progress = meter.read(&*(waves[1].cut_into_units)(1), 25, 0.0);
    assert_eq!((progress.done, progress.total), (50, 100));
    assert!((progress.fraction - 0.1).abs() < 1e-9);
}

#[test]
fn a_benchmark_gets_a_thread_for_each_call_and_one_pool_serves_them_all() {
    with_engine(20, |engine| {
        let mut threads = || {
            let ids = engine.on_all_threads(0, |_| Ok(std::thread::current().id()), || None);
            HashSet::<_>::from_iter(ids.unwrap())
        };
        let first = threads();
        assert!(first.len() == 20 && first == threads());
    });
}

#[test]
fn no_more_threads_are_started_than_there_are_units() {
    let todo = [Interval { start: 0, end: 3 }];
    with_engine(64, |engine| {
        engine.run(&todo, &[wave(&todo, 0, None)], &(), &mut |_| Ok(())).unwrap();
        assert_eq!(engine.threads_used(), 3);
    });
}

#[test]
fn a_panic_stops_the_other_threads_and_reaches_the_caller() {
    let was_stopped = AtomicU64::new(0);
    let all_have_begun = Barrier::new(3);
    let work = |call: usize, stop: &Stop| {
        all_have_begun.wait();
        assert!(call != 1, "made up");
        let start = std::time::Instant::now();
        while stop.check().is_ok() && start.elapsed().as_secs() < 30 {
            std::thread::yield_now();
        }
        was_stopped.fetch_add(stop.check().is_err().into(), Relaxed);
        Ok(())
    };
    let run = || with_engine(3, |engine| engine.on_threads(0, work, || None));
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"made up"));
    assert_eq!(was_stopped.into_inner(), 2);
}

#[test]
fn units_are_cut_for_the_threads_that_there_is_room_for() {
    let todo = [Interval { start: 0, end: 100 }];
    let cut_for = &AtomicU64::new(0);
    let Wave { cut_into_units, .. } = wave(&todo, 0, None);
    let waves = [Wave {
        cut_into_units: Box::new(move |threads| {
            cut_for.store(threads as u64, Relaxed);
            cut_into_units(threads)
        }),
        memory: Box::new(|threads| if threads <= 3 { 0 } else { u64::MAX }),
        ..wave(&todo, 0, None)
    }];
    with_engine(16, |engine| {
        assert_eq!(engine.run(&todo, &waves, &(), &mut |_| Ok(())).unwrap(), [4950]);
        assert_eq!((cut_for.load(Relaxed), engine.threads_used()), (3, 3));
    });
}

#[test]
fn no_job_of_the_callers_own_pool_runs_inside_a_count() {
    use rayon::prelude::*;
    thread_local!(static IS_COUNTING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    let callers = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    callers.install(|| {
        (0..500).into_par_iter().with_max_len(1).for_each(|_| {
            assert!(!IS_COUNTING.replace(true), "a count began inside another");
            assert_eq!(total(0, None, 2).unwrap(), [499_500]);
            IS_COUNTING.set(false);
        });
    });
}
