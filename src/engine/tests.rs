use std::sync::Mutex;

use super::progress::Meter;
use super::run::{Share, reduce};
use super::*;
use crate::{Error, Result};

/// Position i has the sum `base + i`. Units may be as small as one position.
struct MadeUp {
    base: u128,
    failing: Option<u64>,
}

impl Search for MadeUp {
    fn shape(&self) -> (u64, u64) {
        (100, 10)
    }

    fn unit_width(&self, positions_per_thread: u64) -> u64 {
        if positions_per_thread < 500 { 1 } else { 5 }
    }

    fn searcher(&self) -> Searcher<'_> {
        Box::new(|unit, _| match self.failing {
            Some(position) if unit.contains(&position) => Err(Error::Invalid("made up".into())),
            _ => Ok(unit.map(|position| self.base + u128::from(position)).sum()),
        })
    }
}

fn total(plan: &MadeUp, threads: usize) -> Result<u128> {
    Engine { threads, cancel: &Cancel::new(), progress: None }.total(plan)
}

#[test]
fn units_above_32_bits_and_a_total_above_64_are_exact() {
    for base in [1 << 33, 1 << 63, 1 << 100] {
        for threads in [1, 3, 64] {
            assert_eq!(
                total(&MadeUp { base, failing: None }, threads).unwrap(),
                1000 * base + 499_500
            );
        }
    }
}

#[test]
fn a_total_above_128_bits_is_an_error() {
    for threads in [1, 3] {
        assert!(matches!(
            total(&MadeUp { base: 1 << 119, failing: None }, threads),
            Err(Error::Limit(_))
        ));
    }
}

#[test]
fn a_result_lost_in_the_reduction_is_noticed() {
    let share = |positions| Ok(Share { sum: 7, positions });
    assert_eq!(reduce(vec![share(3), share(2)], 5).unwrap(), 14);
    assert!(matches!(reduce(vec![share(3)], 5), Err(Error::Mismatch(_))));
}

#[test]
fn a_failure_is_reported_and_not_the_stops_that_it_causes() {
    assert!(matches!(total(&MadeUp { base: 0, failing: Some(300) }, 8), Err(Error::Invalid(_))));
}

#[test]
fn every_position_asked_for_is_counted_once() {
    struct Seen(Mutex<Vec<u64>>);
    impl Observer for Seen {
        fn finished(&self, sums: &Sums) -> Result<()> {
            self.0.lock().unwrap().extend(sums.iter().flat_map(|(interval, _)| interval.clone()));
            Ok(())
        }
    }
    let todo = [3..4, 7..32, 32..33, 40..40, 118..997];
    for threads in [1, 5] {
        let seen = Seen(Mutex::default());
        Engine { threads, cancel: &Cancel::new(), progress: None }
            .run(&MadeUp { base: 0, failing: None }, &todo, &seen)
            .unwrap();
        let mut seen = seen.0.into_inner().unwrap();
        seen.sort_unstable();
        assert_eq!(seen, todo.clone().into_iter().flatten().collect::<Vec<_>>());
    }
}

#[test]
fn progress_is_weighted_by_cost() {
    struct CostlyEnd;
    impl Search for CostlyEnd {
        fn shape(&self) -> (u64, u64) {
            (100, 1)
        }

        fn position_cost(&self, position: u64) -> f64 {
            if position < 50 { 1.0 } else { 9.0 }
        }

        fn searcher(&self) -> Searcher<'_> {
            Box::new(|_, _| Ok(0))
        }
    }
    let waves = [0..25, 25..100].map(|wave| vec![wave]);
    let mut meter = Meter::new(&CostlyEnd, &waves);
    let finish = |meter: &Meter, positions: Interval| {
        positions.for_each(|at| meter.tally.finish(&vec![(at..at + 1, 0)]));
    };
    finish(&meter, 0..25);
    meter.end_wave();
    finish(&meter, 25..50);
    let progress = meter.read(Some(&*CostlyEnd.units(&waves[1], 1)));
    assert_eq!((progress.done, progress.total), (50, 100));
    assert!((progress.fraction - 0.1).abs() < 1e-9);
}
