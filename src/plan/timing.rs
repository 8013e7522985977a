//! Tells how long some work would take, by timing random samples of it.
//!
//! Each timed sample gives a **guess**: the seconds that one thread would take for the whole, if all
//! of it were like this sample. The mean of the guesses is the estimate, and their spread its error.
//! Samples are timed in CPU time, so that other programs on the machine do not lengthen the estimate.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::{Algorithm, Plan, Term, plain_problem};
use crate::engine::{Engine, Interval, Stop, UnitLog, Units, spread_over};
use crate::error::Result;
use crate::methods::Method;
use crate::methods::tree_search::TreeSearch;
use crate::random::Random;

/// The time that one thread would take.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) seconds: f64,
    /// The square of its standard error.
    pub(crate) variance: f64,
    /// The size of the board that was timed. A smaller one stands in if the samples are too long.
    pub(crate) size: usize,
}

/// Times one random sample, and returns its guess. A sample that ran into a dead end has none.
type Guesser<'a> = Box<dyn FnMut(&mut Random, &Stop) -> Result<Option<f64>> + 'a>;

impl Plan {
    /// Samples the intervals on the engine's threads for about `time`. Their units are cut as they
    /// would be for `threads`.
    pub(crate) fn time(
        &self,
        engine: &mut Engine,
        intervals: &[Interval],
        threads: usize,
        time: Duration,
    ) -> Result<Timing> {
        let has_work = |term: &&Term| !term.is_brief && !term.own(intervals).is_empty();
        let terms: Vec<&Term> = self.terms.iter().filter(has_work).collect();
        let mut all = Timing { seconds: 1e-6, variance: 0.0, size: self.problem.size() };
        for term in &terms {
            let time_of_term = time / terms.len() as u32;
            let guesses = match &term.algorithm {
                Algorithm::Search(search) => {
                    let own = term.effort(&term.own(intervals), 1 << 16);
                    let whole =
                        term.effort(&term.own(std::slice::from_ref(&term.positions)), 1 << 16);
                    let share = if own < whole { own / whole } else { 1.0 };
                    gather(engine, term.memory(1), time_of_term, || diver(&**search, share))?
                }
                Algorithm::Colour(_) | Algorithm::Rings(_) => {
                    match self.stand_in(term, time)? {
                        None => {
                            // The cache of the units is sized for their threads, and the sample fills it.
                            let threads =
                                engine.threads_with_room(threads, |it| term.memory(it))?;
                            let (sample, effort) =
                                UnitSample::of_costliest_wave(term, intervals, threads);
                            gather(engine, term.memory(1), time_of_term, || sample.guesser(effort))?
                        }
                        Some(plan) => {
                            let (_, effort) =
                                UnitSample::of_costliest_wave(term, intervals, threads);
                            all.size = plan.problem.size();
                            let (sample, _) =
                                UnitSample::of_costliest_wave(&plan.terms[0], &[plan.whole()], 1);
                            gather(engine, plan.memory(1), time_of_term, || sample.guesser(effort))?
                        }
                    }
                }
            };
            let len = guesses.len() as f64;
            let mean = guesses.iter().sum::<f64>() / len;
            let squares: f64 = guesses.iter().map(|guess| (guess - mean).powi(2)).sum();
            all.seconds += mean;
            all.variance += squares / (len - 1.0) / len;
        }
        Ok(all)
    }

    /// The smaller, empty board that is timed in place of a term of the colour split, if so much time
    /// does not buy enough of its own units.
    fn stand_in(&self, term: &Term, time: Duration) -> Result<Option<Plan>> {
        if let Algorithm::Rings(_) = term.algorithm {
            let largest = largest_timed_by_rings(time);
            if self.problem.size() <= largest {
                return Ok(None);
            }
            // N = 22 gives up some speed to spare memory, so it would make larger boards seem slow.
            let size = if largest == 22 { 20 } else { largest };
            return Plan::by(&plain_problem(size)?, Method::Rings, self.kernel).map(Some);
        }
        let size = if time.as_secs() < 2 { 21 } else { 23 };
        // Given queens leave a board the positions, and about the work, of a smaller one.
        if term.layout().positions() <= 1 << size {
            return Ok(None);
        }
        Plan::by(&plain_problem(size)?, Method::Colour, self.kernel).map(Some)
    }
}

fn largest_timed_by_rings(time: Duration) -> usize {
    match time.as_secs() {
        ..4 => 20,
        4..30 => 22,
        30..120 => 24,
        120..600 => 26,
        _ => 32,
    }
}

/// Collects two or more guesses on each thread, until `time` has passed or the whole work could
/// have been done. A dead end counts as a guess of 0 in the mean, but is no reason to stop: on a crowded
/// board nearly all samples are dead ends, and the few others carry all the time.
fn gather<'a>(
    engine: &mut Engine,
    memory: u64,
    time: Duration,
    new_guesser: impl Fn() -> Guesser<'a> + Sync,
) -> Result<Vec<f64>> {
    let start = Instant::now();
    let guess_on_thread = |thread: usize, stop: &Stop| {
        let mut guesser = new_guesser();
        let mut random = Random::new(thread as u64);
        let mut guesses = Vec::new();
        let mut sum = 0.0;
        let mut timed = 0;
        loop {
            let guess = guesser(&mut random, stop)?;
            guesses.push(guess.unwrap_or(0.0));
            sum += guess.unwrap_or(0.0);
            timed += usize::from(guess.is_some());
            let elapsed = start.elapsed();
            let is_time_up = timed >= 2 && elapsed >= time;
            let could_be_done = timed >= 32 && elapsed.as_secs_f64() > sum / guesses.len() as f64;
            if is_time_up || could_be_done {
                return Ok(guesses);
            }
        }
    };
    Ok(engine.on_threads(memory, guess_on_thread, || None)?.concat())
}

/// Guesses the time of a share of a search tree from random subtrees.
fn diver(search: &dyn TreeSearch, share: f64) -> Guesser<'_> {
    let mut chosen = None;
    Box::new(move |random, stop| {
        let depth = match chosen {
            Some(depth) => depth,
            None => *chosen.insert(choose_depth(search, random, stop)?),
        };
        let start = ThreadTime::now();
        let subtrees = search.dive(depth, random, stop)?;
        Ok((subtrees > 0.0).then(|| share * subtrees * start.elapsed().as_secs_f64()))
    })
}

/// Finds the greatest depth at which subtrees are large enough to be searched at the usual speed.
fn choose_depth(search: &dyn TreeSearch, random: &mut Random, stop: &Stop) -> Result<usize> {
    const DIVES: u32 = 16;
    const LONG_ENOUGH: Duration = Duration::from_millis(2);
    for depth in (1..=search.depth()).rev() {
        let mut in_subtrees = Duration::ZERO;
        for _ in 0..DIVES {
            let start = Instant::now();
            if search.dive(depth, random, stop)? > 0.0 {
                in_subtrees += start.elapsed();
            }
            if in_subtrees > DIVES * LONG_ENOUGH {
                return Ok(depth);
            }
        }
    }
    Ok(0)
}

/// Draws units in proportion to their effort, so each draw tells the seconds for one unit of effort
/// with equal weight.
struct UnitSample<'a> {
    units: Box<dyn Units + 'a>,
    /// Some of the units, each with the effort of all the units up to it.
    effort_up_to: Vec<(u64, f64)>,
}

impl<'a> UnitSample<'a> {
    /// Units are known only wave by wave, so the costliest wave stands for all. Also returns the
    /// effort of all the waves together.
    fn of_costliest_wave(term: &'a Term, intervals: &[Interval], threads: usize) -> (Self, f64) {
        let waves = term.waves(intervals);
        let samples = (1 << 18) / waves.len() as u64;
        let efforts: Vec<f64> = waves.iter().map(|it| term.effort(it, samples).max(1.0)).collect();
        let costliest = waves.iter().zip(&efforts).max_by(|a, b| a.1.total_cmp(b.1));
        let (wave, its_effort) = costliest.expect("the term has work");
        let units = term.units(wave, threads);
        let mut effort = 0.0;
        let effort_up_to = spread_over(0..units.len(), 1 << 16).map(|(unit, weight)| {
            effort += weight * units.effort(unit);
            (unit, effort)
        });
        let effort_up_to = effort_up_to.collect();
        (UnitSample { units, effort_up_to }, effort * efforts.iter().sum::<f64>() / its_effort)
    }

    /// Guesses the time of so much effort. A unit is timed after the one before it, as in a real
    /// run, so that it finds the same tables ready.
    fn guesser(&self, effort: f64) -> Guesser<'_> {
        let mut worker = self.units.worker();
        let log = UnitLog::new(&());
        Box::new(move |random, stop| {
            let point = random.fraction() * self.effort_up_to[self.effort_up_to.len() - 1].1;
            let (unit, _) = self.effort_up_to[self.effort_up_to.partition_point(|it| it.1 < point)];
            worker(unit.saturating_sub(1), &log, stop)?;
            let start = ThreadTime::now();
            worker(unit, &log, stop)?;
            Ok(Some(start.elapsed().as_secs_f64() * effort / self.units.effort(unit).max(1.0)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Cancel;

    #[test]
    fn dead_ends_do_not_pass_for_work_that_takes_no_time() {
        let one_in_a_hundred =
            || -> Guesser { Box::new(|random, _| Ok((random.below(100) == 0).then_some(5000.0))) };
        let mut ignore = (drop, drop);
        let mut engine = Engine::new(1, &Cancel::new(), &mut ignore.0, &mut ignore.1);
        let guesses = gather(&mut engine, 0, Duration::ZERO, one_in_a_hundred).unwrap();
        assert_eq!(guesses.iter().sum::<f64>(), 10_000.0);
    }
}
