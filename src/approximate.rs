//! Approximate counts and random solutions.
//!
//! A small or crowded board can often be answered exactly, and it is just there that a sampler is most
//! easily misled. So that is tried first. Every other board goes to `sampler/`.

use std::fmt;
use std::time::{Duration, Instant};

use crate::board::{Board, Square};
use crate::counter::Counter;
use crate::engine::Stop;
use crate::error::{Error, Result};
use crate::methods::Method;
use crate::methods::tightest::ShortList;
use crate::plan::{Plan, is_quick_by_colour};
use crate::problem::Problem;
use crate::random::Random;
use crate::sampler::{self, Bias, Finding};

/// An exact count is tried for about so long at most.
const LONGEST_EXACT_COUNT: Duration = Duration::from_secs(1);

/// Up to this size, listing the solutions of an empty board takes less time than to start the sampler.
const LARGEST_LISTED_EMPTY_BOARD: usize = 10;

/// An estimate of a number of solutions. It displays as `2.39e117 ± 0.9%`, as `92 (exact)`, or as
/// `at least 4.1e6`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The count itself, if it was quick to make. No swarm has then run, and the error is 0.
    pub exact: Option<u128>,
    /// Whether the estimate is only a lower bound, which the count may pass by any factor. That is so if
    /// many lines of the board are mostly blocked or attacked, since such a board can mislead any sampler.
    pub at_least: bool,
    /// The decimal logarithm of the estimate, which may have thousands of digits. It is `None` if no
    /// solution was met; unless the count is exact, that does not show that there is none.
    pub log10: Option<f64>,
    /// The standard error as a share of the estimate. It is `None` if the run ended while fewer than
    /// 30 swarms were effective, since their spread cannot be trusted, if `ways_disagree`, and if the
    /// estimate is a lower bound.
    pub relative_error: Option<f64>,
    /// The number of swarms, each an independent estimate, of which this is the mean.
    pub swarms: u64,
    /// How many of them carry the weight: all if they agree, and 1 if one outweighs the rest.
    pub effective_swarms: f64,
    /// Whether guided and unguided swarms gave estimates that cannot both be right. The estimate is
    /// then the higher of the two.
    pub ways_disagree: bool,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Approximation {
    fn of_count(count: u128, elapsed: Duration) -> Approximation {
        Approximation {
            exact: Some(count),
            at_least: false,
            log10: (count > 0).then(|| (count as f64).log10()),
            relative_error: Some(0.0),
            swarms: 0,
            effective_swarms: 0.0,
            ways_disagree: false,
            elapsed,
        }
    }

    fn of_finding(finding: Finding, at_least: bool, elapsed: Duration) -> Approximation {
        Approximation {
            exact: None,
            at_least,
            log10: if at_least { finding.log10_of_lower_bound() } else { finding.spread.log10() },
            relative_error: finding.relative_error().filter(|_| !at_least),
            swarms: finding.spread.swarms,
            effective_swarms: finding.spread.effective_swarms(),
            ways_disagree: finding.ways_disagree,
            elapsed,
        }
    }

    /// The estimate in scientific notation, with the digits that its error leaves a meaning. An exact
    /// count has all its digits, and a lower bound is rounded down.
    ///
    /// ```
    /// let (board, time) = (queens::Board::new(30)?, std::time::Duration::MAX);
    /// let estimate = queens::Counter::new().approximate(&board, 0.05, time, 1)?.estimate();
    /// assert!(estimate.unwrap().ends_with("e20"));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self) -> Option<String> {
        if let Some(count) = self.exact {
            return Some(count.to_string());
        }
        let decimals = self.relative_error.map_or(1.0, |it| (-it.log10() - 0.1).ceil().max(2.0));
        let log10 = self.log10?;
        let unit = 10f64.powf(decimals);
        let round = if self.at_least { f64::floor } else { f64::round };
        let digits = round(10f64.powf(log10 - log10.floor()) * unit) / unit;
        // Rounding can carry 9.996 over to 10.
        let carry = if digits < 10.0 { 0.0 } else { 1.0 };
        let digits = digits / 10f64.powf(carry);
        let exponent = (log10.floor() + carry) as i64;
        Some(format!("{digits:.*}e{exponent}", decimals as usize))
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.estimate(), self.relative_error.map(|share| 100.0 * share)) {
            (None, _) => f.write_str("unknown"),
            (Some(count), _) if self.exact.is_some() => write!(f, "{count} (exact)"),
            (Some(bound), _) if self.at_least => write!(f, "at least {bound}"),
            (Some(estimate), None) => write!(f, "{estimate} ± ?"),
            (Some(estimate), Some(percent)) => {
                let decimals = (0.69 - percent.log10()).ceil().max(1.0);
                write!(f, "{estimate} ± {percent:.*}%", decimals as usize)
            }
        }
    }
}

impl Counter<'_> {
    /// Estimates the solutions of a flat board of up to
    /// [`MAX_SAMPLED_SIZE`](crate::MAX_SAMPLED_SIZE), until the relative error is at most `precision`
    /// or the time is up. If it is cancelled, it returns what it has, if anything. A run that
    /// reaches its precision depends on the seed alone, and not on the number of threads. A board
    /// is counted exactly if that takes no more than about a second, and half of the time.
    ///
    /// ```
    /// let (board, time) = (queens::Board::new(40)?, std::time::Duration::MAX);
    /// let about = queens::Counter::new().approximate(&board, 0.05, time, 1)?;
    /// assert!((about.log10.unwrap() - 31.92).abs() < 0.1 && about.relative_error <= Some(0.05));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn approximate(
        &mut self,
        board: &Board,
        precision: f64,
        time: Duration,
        seed: u64,
    ) -> Result<Approximation> {
        if !(precision > 0.0 && precision <= 1.0) {
            let cause = format!("the precision must be above 0 and at most 1, not {precision}");
            return Err(Error::Invalid(cause));
        }
        sampler::check_board(board)?;
        let start = Instant::now();
        if let Some(count) = self.count_if_quick(board, time / 2)? {
            return Ok(Approximation::of_count(count, start.elapsed()));
        }
        let time_left = time.saturating_sub(start.elapsed());
        let finding = sampler::estimate(board, &mut self.engine()?, precision, time_left, seed)?;
        let at_least = sampler::has_many_narrow_lines(board);
        Ok(Approximation::of_finding(finding, at_least, start.elapsed()))
    }

    /// The work of the colour split is known beforehand, and that of a search is cut off. Either is given
    /// up once it has taken `most_time`.
    fn count_if_quick(&mut self, board: &Board, most_time: Duration) -> Result<Option<u128>> {
        let start = Instant::now();
        let is_late = || start.elapsed() > most_time;
        if !is_quick_by_colour(board, most_time.min(LONGEST_EXACT_COUNT))? {
            return Ok(self.list_if_quick(board, &is_late)?.map(|list| list.len() as u128));
        }
        let plan = Plan::by(&Problem::Solutions(board.clone()), Method::Colour, self.kernel)?;
        let all = plan.positions_of_terms();
        let mut stop_if_late = |finished: &[u128]| match finished.len() < all.len() && is_late() {
            true => Err(Error::Cancelled),
            false => Ok(()),
        };
        match self.engine()?.run(&all, &plan.waves(&all), &(), &mut stop_if_late) {
            Err(Error::Cancelled) if is_late() => Ok(None),
            sums => Ok(Some(plan.total(&sums?)?.value)),
        }
    }

    fn list_if_quick(
        &self,
        board: &Board,
        is_late: &dyn Fn() -> bool,
    ) -> Result<Option<ShortList>> {
        if board.is_empty() && board.size() > LARGEST_LISTED_EMPTY_BOARD {
            return Ok(None);
        }
        ShortList::of(board, &Stop::new(&self.cancel), is_late)
    }

    /// Calls `each` with `count` independent solutions of the same boards, each very nearly as
    /// likely as any other. They depend on the seed alone. It returns false if it met no solution,
    /// which does not show that there is none; [`Counter::solve`] decides that. If the sampler
    /// cannot be trusted on the board, that is an [`Error::Unclear`].
    ///
    /// ```
    /// let (board, mut drawn) = (queens::Board::new(4)?, Vec::new());
    /// assert!(queens::Counter::new().random_solutions(&board, 20, 1, |it| Ok(drawn.push(it)))?);
    /// assert!(drawn.contains(&vec![1, 3, 0, 2]) && drawn.contains(&vec![2, 0, 3, 1]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn random_solutions(
        &mut self,
        board: &Board,
        count: usize,
        seed: u64,
        mut each: impl FnMut(Vec<usize>) -> Result<()>,
    ) -> Result<bool> {
        self.draw(board, count, seed, Bias::Refuse, &mut each)
    }

    /// The same, but it also draws where the sampler cannot be trusted. Most of the solutions of such a
    /// board may never come.
    ///
    /// ```
    /// let board = queens::Board::new(4)?;
    /// assert!(queens::Counter::new().random_solutions_allowing_bias(&board, 1, 1, |_| Ok(()))?);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn random_solutions_allowing_bias(
        &mut self,
        board: &Board,
        count: usize,
        seed: u64,
        mut each: impl FnMut(Vec<usize>) -> Result<()>,
    ) -> Result<bool> {
        self.draw(board, count, seed, Bias::Allow, &mut each)
    }

    fn draw(
        &mut self,
        board: &Board,
        count: usize,
        seed: u64,
        bias: Bias,
        each: &mut dyn FnMut(Vec<usize>) -> Result<()>,
    ) -> Result<bool> {
        sampler::check_board(board)?;
        let mut complete = |new_queens: &[Square]| {
            let mut columns = vec![0; board.size()];
            for queen in board.queens().iter().chain(new_queens) {
                columns[queen.row] = queen.column;
            }
            each(columns)
        };
        let Some(list) = self.list_if_quick(board, &|| false)? else {
            let engine = &mut self.engine()?;
            return sampler::draw(board, engine, count as u64, seed, bias, &mut complete);
        };
        if list.len() == 0 {
            return Ok(false);
        }
        let mut random = Random::new(seed);
        for _ in 0..count {
            if self.cancel.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let solution = random.index(list.len());
            complete(&list.queens(solution).collect::<Vec<_>>())?;
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_follow_the_error() {
        let shown = |value: f64, relative_error| {
            let log10 = Some(value.log10());
            let one = Approximation::of_count(1, Duration::ZERO);
            Approximation { exact: None, log10, relative_error, ..one }.to_string()
        };
        assert_eq!(shown(2.3921e117, Some(0.009)), "2.39e117 ± 0.9%");
        assert_eq!(shown(2.3921e117, Some(0.0029)), "2.392e117 ± 0.29%");
        assert_eq!(shown(9.9996e5, Some(0.05)), "1.00e6 ± 5.0%");
        assert_eq!(shown(0.999999999, Some(1e-5)), "1.00000e0 ± 0.0010%");
        assert_eq!(shown(0.52, None), "5.2e-1 ± ?");
        let bound = Approximation {
            exact: None,
            at_least: true,
            relative_error: None,
            ..Approximation::of_count(4_199_000, Duration::ZERO)
        };
        assert_eq!(bound.to_string(), "at least 4.1e6");
    }
}
