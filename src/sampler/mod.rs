//! Estimates the solutions of boards that are too large to count, and draws random ones. It shares
//! no counting code with the exact methods.
//!
//! Fill the rows one by one, each time picking one of the free squares at random. We call the queens
//! so far a **path**, and one over the probability of all its picks its **weight**. A path that
//! finds no free square dies, and has weight 0. The mean weight of many paths is an unbiased
//! estimate of the number of solutions (Knuth, 1975), but on a large board nearly all of them die.
//! Three things mend that, and none of them can bias the estimate.
//!
//! - A **guide** (`guide.rs`) says which squares to favour.
//! - Paths go side by side in a **swarm** (`swarm.rs`). Now and then it is **resampled**: promising
//!   paths are copied and others dropped, in such a way that each keeps its expected weight. This is
//!   known as sequential Monte Carlo.
//! - The last rows are not sampled but counted (`finish.rs`).
//!
//! Each swarm gives one independent estimate. Their mean is the answer, and their spread gives its
//! error (`spread.rs`). Swarms are also what the threads share out (`series.rs`).
//!
//! On a board with given or blocked squares, the guide can all but rule some solutions out. Every
//! swarm then misses the same ones, and the spread does not show it. So such a board is sampled in two
//! **ways** (`way.rs`), which take turns: by guided swarms, and by swarms without a guide
//! (`unguided.rs`). Each is held against the other (`finding.rs`). On some boards both can be misled
//! (`narrow.rs`), and the estimate then serves only as a lower bound.

mod finding;
mod finish;
mod guide;
mod lines;
mod narrow;
mod outcome;
mod series;
mod spread;
mod swarm;
#[cfg(test)]
mod tests;
mod unguided;
mod way;

use std::time::{Duration, Instant};

pub(crate) use finding::Finding;
use guide::Guide;
use lines::LineNumbering;
pub(crate) use narrow::has_many_narrow_lines;
use outcome::{SwarmOutcome, Swarms};
use unguided::Unguided;
use way::Way;

use crate::board::{Board, Square};
use crate::engine::{Clock, Engine, Progress, Stop};
use crate::error::{Error, Remedy, Result};
use crate::random::Random;

/// The widest board that can be sampled.
pub const MAX_SAMPLED_SIZE: usize = 1000;

/// Stopping as soon as the error looks small favours swarms that agree by chance. With this many,
/// that bias is a small part of the error.
const FEWEST_SWARMS: u64 = 100;

/// Before a way is believed, the other must have reached this precision, or have done this much work.
const PRECISION_OF_CHECK: f64 = 0.01;
const WORK_OF_CHECK: f64 = 1e8;

/// The guided way gets so many times the work of the other, since it is the better on most boards.
const GUIDED_TURNS: f64 = 3.0;

/// Drawing has no time limit, so its swarms have one on their size times their rows.
const MOST_WORK_FOR_DRAWS: usize = 1 << 21;
/// A draw is sure to be kept if its swarm's estimate is this many times the largest before it.
const HEADROOM: f64 = 1.5;

/// When the swarms are enough.
struct Goal {
    precision: f64,
    /// The most that the other way may say was missed, as a share of the estimate.
    most_missed: f64,
    fewest_swarms: u64,
    /// A way that has run so many of its largest swarms will do no better.
    most_swarms: u64,
}

/// Draws need no precise estimate, but only the assurance that no solutions are being missed.
const GOAL_OF_DRAWS: Goal =
    Goal { precision: 0.15, most_missed: 0.05, fewest_swarms: 40, most_swarms: 400 };

/// What to do on a board where draws may be far from uniform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bias {
    Refuse,
    Allow,
}

/// A row without a given queen, and its open columns.
type OpenRow = (usize, Vec<usize>);

pub(crate) fn check_board(board: &Board) -> Result<()> {
    if board.is_torus() {
        return Err(Error::Invalid("the sampler takes flat boards only, not a torus".into()));
    }
    match board.size() {
        ..=MAX_SAMPLED_SIZE => Ok(()),
        n => Err(Error::Limit(format!(
            "a board of size {n} is too large to sample; N may be 0 to {MAX_SAMPLED_SIZE}"
        ))),
    }
}

/// Samples until the error is at most `precision`, or the time is up. If it is stopped, it returns
/// what it has. The board must have passed [`check_board`].
pub(crate) fn estimate(
    board: &Board,
    engine: &mut Engine,
    precision: f64,
    time: Duration,
    seed: u64,
) -> Result<Finding> {
    let meter = Meter::new(Some(time));
    let kinds = kinds_of_swarm(board, engine)?;
    let mut sampler = Sampler::new(&kinds, usize::MAX, engine, meter, seed);
    let fewest_swarms = FEWEST_SWARMS;
    let goal = Goal { precision, most_missed: precision, fewest_swarms, most_swarms: u64::MAX };
    let outcome = sampler.pursue(&goal);
    let finding = sampler.finding(&goal);
    let swarms = finding.spread.swarms;
    match outcome {
        Err(Error::Cancelled) if meter.time_is_up() || swarms > 0 => {}
        other => other?,
    }
    (engine.progress)(Progress { fraction: 1.0, ..meter.read("swarms", swarms, swarms) });
    Ok(finding)
}

/// Calls `each` with the new queens of so many solutions. It returns false if it met none to begin with.
///
/// A solution that is drawn from a swarm by weight is too likely if the swarm's estimate is low.
/// So a draw is kept with a probability in proportion to that estimate, which makes all
/// solutions exactly equally likely. What bias is left comes from the rare swarms whose estimate
/// is so high that the probability would have to be over 1.
pub(crate) fn draw(
    board: &Board,
    engine: &mut Engine,
    count: u64,
    seed: u64,
    bias: Bias,
    each: &mut dyn FnMut(&[Square]) -> Result<()>,
) -> Result<bool> {
    let refuse = |cause: &str| {
        let cause = format!("{cause}, so random solutions could miss most of those that it has");
        Err(Error::unclear(cause, &[Remedy::AllowBias]))
    };
    if bias == Bias::Refuse && has_many_narrow_lines(board) {
        return refuse("many lines of this board are mostly blocked or attacked");
    }
    let meter = Meter::new(None);
    let kinds = kinds_of_swarm(board, engine)?;
    let open_rows = board.size().saturating_sub(board.queens().len()).max(1);
    let mut sampler = Sampler::new(&kinds, MOST_WORK_FOR_DRAWS / open_rows, engine, meter, seed);
    let finding = sampler.prepare_draws()?;
    if !finding.spread.has_met_one() {
        return Ok(false);
    }
    if bias == Bias::Refuse && !board.is_empty() && finding.relative_error().is_none() {
        return refuse("the sampler's swarms disagree on this board");
    }
    let log_ceiling = finding.spread.log_largest + HEADROOM.ln();
    let mut kept = 0;
    while kept < count {
        let outcome = sampler.next(finding.way, &|| meter.read("solutions", kept, count))?;
        if sampler.random.fraction() < (outcome.log_estimate - log_ceiling).exp() {
            each(&outcome.drawn)?;
            kept += 1;
        }
    }
    (engine.progress)(Progress { fraction: 1.0, ..meter.read("solutions", kept, kept) });
    Ok(true)
}

/// The guided kind comes first. The guide is right about an empty board, which needs no other.
fn kinds_of_swarm(board: &Board, engine: &Engine) -> Result<Vec<Box<dyn Swarms>>> {
    let stop = Stop::new(&engine.cancel);
    stop.check()?;
    let lines = LineNumbering::new(board.size());
    let rows = open_rows(board);
    let mut kinds: Vec<Box<dyn Swarms>> = vec![Box::new(Guide::new(lines, rows.clone(), &stop)?)];
    if !board.is_empty() {
        kinds.push(Box::new(Unguided::new(lines, &rows)));
    }
    Ok(kinds)
}

/// The rows without a given queen, each with the columns in which it may get one.
fn open_rows(board: &Board) -> Vec<OpenRow> {
    let lines = LineNumbering::new(board.size());
    let mut taken = vec![false; lines.len()];
    let mut has_queen = vec![false; board.size()];
    for &Square { row, column } in board.queens() {
        let through = lines.through(row, column);
        if has_queen[row] || through.iter().any(|&line| taken[line]) {
            // A row without an open square stands for a board on which every path dies.
            return vec![(row, Vec::new())];
        }
        has_queen[row] = true;
        for &line in through.iter() {
            taken[line] = true;
        }
    }
    let open_in = |row: usize| {
        let is_open = |&column: &usize| {
            lines.through(row, column).iter().all(|&line| !taken[line])
                && !board.is_blocked(Square { row, column })
        };
        (row, (0..board.size()).filter(is_open).collect())
    };
    (0..board.size()).filter(|&row| !has_queen[row]).map(open_in).collect()
}

/// Some columns of a row, as bits.
fn bits_of(lines: LineNumbering, columns: &[usize]) -> Vec<u64> {
    let mut bits = vec![0; lines.row_words];
    for column in columns {
        bits[column / 64] |= 1 << (column % 64);
    }
    bits
}

struct Sampler<'a, 'b> {
    ways: Vec<Way<'a>>,
    engine: &'a mut Engine<'b>,
    random: Random,
    meter: Meter,
    clock: Clock,
}

impl<'a, 'b> Sampler<'a, 'b> {
    fn new(
        kinds: &'a [Box<dyn Swarms>],
        most_size: usize,
        engine: &'a mut Engine<'b>,
        meter: Meter,
        seed: u64,
    ) -> Self {
        let mut random = Random::new(seed);
        let ways = kinds.iter().map(|it| Way::new(&**it, most_size, random.fork(), meter.deadline));
        Sampler { ways: ways.collect(), engine, random, meter, clock: Clock::new() }
    }

    fn finding(&self, goal: &Goal) -> Finding {
        let spreads: Vec<_> = self.ways.iter().map(|it| it.spread(goal.fewest_swarms)).collect();
        Finding::of(&spreads)
    }

    /// Runs swarms until the goal is reached, or is seen to be out of reach.
    fn pursue(&mut self, goal: &Goal) -> Result<()> {
        loop {
            let finding = self.finding(goal);
            let Some(way) = self.whose_turn(goal, &finding) else { return Ok(()) };
            let swarms = finding.spread.swarms;
            let growth = finding.relative_error().map_or(0.0, |it| (it / goal.precision).powi(2));
            // Where the guess is no more than what is done, it is not known how many are needed.
            let needed = if growth > 1.0 { (growth * swarms as f64) as u64 } else { 0 };
            self.add_swarm(way, swarms, needed)?;
        }
    }

    /// The way that is to run the next swarm, unless the work has ended.
    fn whose_turn(&self, goal: &Goal, finding: &Finding) -> Option<usize> {
        let is_within = |way: &Way, precision: f64| {
            let error = way.spread(goal.fewest_swarms).relative_error();
            way.has_run(goal.fewest_swarms) && error.is_some_and(|it| it <= precision)
        };
        let is_settled = is_within(&self.ways[finding.way], goal.precision)
            && finding.missed <= goal.most_missed
            || finding.ways_disagree && self.ways.iter().any(|it| is_within(it, goal.precision));
        let wants_turn = |&index: &usize| {
            let way = &self.ways[index];
            let is_heard = index == finding.way
                || way.work >= WORK_OF_CHECK
                || is_within(way, PRECISION_OF_CHECK);
            let is_finished = way.has_given_up() || way.has_run_largest(goal.most_swarms);
            let may_rest = is_settled && is_heard;
            !is_finished && !may_rest
        };
        let turns_had = |index: usize| match index {
            0 => self.ways[index].work / GUIDED_TURNS,
            _ => self.ways[index].work,
        };
        (0..self.ways.len())
            .filter(wants_turn)
            .min_by(|&a, &b| turns_had(a).total_cmp(&turns_had(b)))
    }

    /// Finds the way to draw by, and the size of its swarms.
    fn prepare_draws(&mut self) -> Result<Finding> {
        if self.ways.len() == 1 {
            while self.ways[0].is_on_trial {
                self.add_swarm(0, 0, 0)?;
            }
        } else {
            self.pursue(&GOAL_OF_DRAWS)?;
        }
        Ok(self.finding(&GOAL_OF_DRAWS))
    }

    /// `done` and `needed` are swarms, for the progress.
    fn add_swarm(&mut self, way: usize, done: u64, needed: u64) -> Result<()> {
        let meter = self.meter;
        let outcome = self.next(way, &|| meter.read("swarms", done, needed))?;
        self.ways[way].add(&outcome);
        Ok(())
    }

    fn next(&mut self, way: usize, progress: &dyn Fn() -> Progress) -> Result<SwarmOutcome> {
        if self.clock.due().is_some() {
            (self.engine.progress)(progress());
        }
        self.ways[way].next(self.engine, progress)
    }
}

/// Makes the reports of progress. The work ends when either its steps or its time are used up.
#[derive(Clone, Copy)]
struct Meter {
    start: Instant,
    deadline: Option<Instant>,
}

impl Meter {
    fn new(time: Option<Duration>) -> Meter {
        let start = Instant::now();
        Meter { start, deadline: time.and_then(|time| start.checked_add(time)) }
    }

    fn time_is_up(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `total` is 0 if it is not known.
    fn read(self, steps: &'static str, done: u64, total: u64) -> Progress {
        let elapsed = self.start.elapsed();
        let of_time = self.deadline.map_or(0.0, |end| elapsed.div_duration_f64(end - self.start));
        let of_steps = if total == 0 { 0.0 } else { done as f64 / total as f64 };
        let fraction = of_steps.max(of_time).min(0.999);
        Progress { done, total, steps: Some(steps), fraction, elapsed, resumed: 0.0 }
    }
}
