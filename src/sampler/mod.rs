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

mod finish;
mod guide;
mod lines;
mod series;
mod spread;
mod swarm;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::board::{Board, Square};
use crate::engine::{Clock, Engine, Progress, Stop};
use crate::error::{Error, Result};
use guide::Guide;
use lines::LineNumbering;
use series::Series;
use spread::Spread;

/// The widest board that can be sampled.
pub const MAX_SAMPLED_SIZE: usize = 1000;

const MOST_BYTES_OF_SWARM: usize = 192 << 20;

/// So many swarms try each size. They are not part of the answer: to keep them only if they agree
/// would leave out the rare large estimates, and bias the mean.
const TRIAL_SWARMS: u64 = 24;
/// A size passes its trial if this share of the swarms is effective; see [`Spread`].
const SHARE_TO_PASS: f64 = 0.6;
/// If the share later falls below this, the trial was lucky, and the swarms are enlarged after all.
const SHARE_TO_GO_ON: f64 = 0.1;
const ENLARGEMENT: usize = 4;

/// Stopping as soon as the error looks small favours swarms that agree by chance. With this many,
/// that bias is a small part of the error.
const FEWEST_SWARMS: u64 = 100;

/// Drawing has no time limit, so its swarms have one on their size times their rows.
const MOST_WORK_FOR_DRAWS: usize = 1 << 21;
/// A draw is sure to be kept if its swarm's estimate is this many times the trial's largest.
const HEADROOM: f64 = 1.5;

pub(crate) struct Sampler<'a, 'b> {
    board: &'a Board,
    guide: &'a Guide,
    engine: &'a mut Engine<'b>,
    rng: Rng,
    start: Instant,
    clock: Clock,
    deadline: Option<Instant>,
    /// The size of the swarms, and the most that it may grow to.
    size: usize,
    most_size: usize,
    /// Of all series so far, the one that was the most work, and that work.
    best: (Spread, f64),
}

fn check_board(board: &Board) -> Result<()> {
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

/// Calls `work` with a sampler for the board. Nothing is sampled after `time`.
pub(crate) fn sample<T>(
    board: &Board,
    engine: &mut Engine,
    seed: u64,
    time: Option<Duration>,
    work: impl FnOnce(Sampler) -> Result<T>,
) -> Result<T> {
    check_board(board)?;
    let (start, stop) = (Instant::now(), Stop::new(&engine.cancel));
    stop.check()?;
    let guide = Guide::new(LineNumbering::new(board.size()), open_rows(board), &stop)?;
    // This size passes its trial on empty boards.
    let size = 32 + (guide.steps.len() as f64).powf(1.5) as usize / 3;
    let of_use = (16.0 * guide.most_paths()) as usize;
    let most_size = of_use.min(MOST_BYTES_OF_SWARM / guide.bytes_per_path()).max(size);
    work(Sampler {
        board,
        guide: &guide,
        engine,
        rng: Rng::with_seed(seed),
        start,
        clock: Clock::new(),
        deadline: time.and_then(|time| start.checked_add(time)),
        size,
        most_size,
        best: (Spread::EMPTY, 0.0),
    })
}

/// The rows without a given queen, each with the columns in which it may get one.
fn open_rows(board: &Board) -> Vec<guide::OpenRow> {
    let lines = LineNumbering::new(board.size());
    let (mut taken, mut has_queen) = (vec![false; lines.len()], vec![false; board.size()]);
    for &Square { row, column } in board.queens() {
        let through = lines.through(row, column);
        if has_queen[row] || through.iter().any(|&line| taken[line]) {
            // A row without an open square stands for a board on which every path dies.
            return vec![(row, Vec::new())];
        }
        has_queen[row] = true;
        through.iter().for_each(|&line| taken[line] = true);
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

impl<'a> Sampler<'a, '_> {
    /// Samples until the error is at most `precision`. If it is stopped, it returns what it has.
    pub(crate) fn estimate(mut self, precision: f64) -> Result<Spread> {
        let spread = match self.until_precise(precision) {
            Err(Error::Cancelled) if self.deadline_has_passed() || self.best.0.swarms > 0 => {
                self.best.0
            }
            other => other?,
        };
        let at_end =
            Progress { fraction: 1.0, ..self.meter("swarms")(spread.swarms, spread.swarms) };
        (self.engine.progress)(at_end);
        Ok(spread)
    }

    fn deadline_has_passed(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn until_precise(&mut self, precision: f64) -> Result<Spread> {
        let is_precise = |spread: &Spread| {
            spread.swarms >= FEWEST_SWARMS
                && spread.relative_error().is_some_and(|it| it <= precision)
        };
        loop {
            let trial = self.find_size()?;
            if trial.log10().is_none() && self.best.0.log10().is_none() {
                return Ok(trial);
            }
            let may_grow = self.size < self.most_size;
            let spread = self.run_series(|spread| {
                let is_uneven =
                    spread.swarms >= FEWEST_SWARMS && spread.effective_share() < SHARE_TO_GO_ON;
                if is_precise(spread) || is_uneven && may_grow {
                    return None;
                }
                let growth = spread.relative_error().map_or(0.0, |it| (it / precision).powi(2));
                Some((growth * spread.swarms as f64) as u64)
            })?;
            if is_precise(&spread) {
                return Ok(spread);
            }
            self.enlarge();
        }
    }

    /// Enlarges the swarms until they pass a trial or can grow no more, and returns the last trial.
    fn find_size(&mut self) -> Result<Spread> {
        loop {
            let trial = self.run_series(|trial| (trial.swarms < TRIAL_SWARMS).then_some(0))?;
            if trial.effective_share() >= SHARE_TO_PASS || self.size == self.most_size {
                return Ok(trial);
            }
            self.enlarge();
        }
    }

    fn enlarge(&mut self) {
        self.size = (ENLARGEMENT * self.size).min(self.most_size);
    }

    /// Runs swarms for as long as `needed` returns a guess at how many there will be in the end, or 0
    /// for no guess.
    fn run_series(&mut self, needed: impl Fn(&Spread) -> Option<u64>) -> Result<Spread> {
        let (mut series, mut spread, meter) = (self.series(), Spread::EMPTY, self.meter("swarms"));
        while let Some(needed) = needed(&spread) {
            spread.add(self.next(&mut series, &|| meter(spread.swarms, needed))?.log_estimate);
            let work = spread.swarms as f64 * self.size as f64;
            let has_met_one = |spread: &Spread| spread.log10().is_some();
            if (has_met_one(&spread), work) >= (has_met_one(&self.best.0), self.best.1) {
                self.best = (spread, work);
            }
        }
        Ok(spread)
    }

    /// Calls `each` with so many solutions. It returns false if it met none to begin with.
    ///
    /// A solution that is drawn from a swarm by weight is too likely if the swarm's estimate is low.
    /// So a draw is kept with a probability in proportion to that estimate, which makes all
    /// solutions exactly equally likely. What bias is left comes from the rare swarms whose estimate
    /// is so high that the probability would have to be over 1.
    pub(crate) fn draw(
        mut self,
        count: usize,
        each: &mut dyn FnMut(Vec<usize>) -> Result<()>,
    ) -> Result<bool> {
        let by_work = MOST_WORK_FOR_DRAWS / self.guide.steps.len().max(1);
        self.most_size = self.most_size.min(by_work.max(ENLARGEMENT * self.size));
        let trial = self.find_size()?;
        if self.best.0.log10().is_none() {
            return Ok(false);
        }
        let log_ceiling = trial.log10().map_or(self.best.0, |_| trial).log_largest + HEADROOM.ln();
        let (mut series, meter, mut kept) = (self.series(), self.meter("solutions"), 0);
        while kept < count as u64 {
            let outcome = self.next(&mut series, &|| meter(kept, count as u64))?;
            if self.rng.f64() < (outcome.log_estimate - log_ceiling).exp() {
                each(self.solution(&outcome.drawn))?;
                kept += 1;
            }
        }
        (self.engine.progress)(Progress { fraction: 1.0, ..meter(kept, kept) });
        Ok(true)
    }

    /// The column of each row's queen, from that of each step's.
    fn solution(&self, drawn: &[usize]) -> Vec<usize> {
        let mut columns = vec![0; self.board.size()];
        self.board.queens().iter().for_each(|queen| columns[queen.row] = queen.column);
        self.guide.steps.iter().zip(drawn).for_each(|(step, &column)| columns[step.row] = column);
        columns
    }

    fn series(&mut self) -> Series<'a> {
        Series::new(self.guide, self.size, self.rng.fork(), self.deadline)
    }

    fn next(
        &mut self,
        series: &mut Series,
        progress: &dyn Fn() -> Progress,
    ) -> Result<swarm::SwarmOutcome> {
        if self.clock.due().is_some() {
            (self.engine.progress)(progress());
        }
        series.next(self.engine, progress)
    }

    /// Makes reports from the steps that are done and those that are needed, which are 0 if that is
    /// not known. The work ends when either the steps or the time are used up.
    fn meter(&self, steps: &'static str) -> impl Fn(u64, u64) -> Progress + use<> {
        let (start, deadline) = (self.start, self.deadline);
        move |done, total| {
            let elapsed = start.elapsed();
            let of_time = deadline.map_or(0.0, |end| elapsed.div_duration_f64(end - start));
            let of_steps = if total == 0 { 0.0 } else { done as f64 / total as f64 };
            let fraction = of_steps.max(of_time).min(0.999);
            Progress { done, total, steps, fraction, elapsed, resumed: 0.0 }
        }
    }
}
