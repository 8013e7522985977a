//! Approximate counts and random solutions.
//!
//! A board with given or blocked squares is often so small a problem that it can be answered exactly,
//! and it is just there that a sampler is most easily misled. So that is tried first. Every other board
//! goes to `sampler/`.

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
use crate::sampler::{self, Finding};

/// An estimate of a number of solutions. It displays as `2.39e117 ± 0.9%`, or as `92 (exact)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The count itself, if it was quick to make. No swarm has then run, and the error is 0.
    pub exact: Option<u128>,
    /// The decimal logarithm of the estimate, which may have thousands of digits. It is `None` if no
    /// solution was met; unless the count is exact, that does not show that there is none.
    pub log10: Option<f64>,
    /// The standard error as a share of the estimate. It is `None` if the run ended while fewer than
    /// 30 swarms were effective, since their spread cannot be trusted, and if `ways_disagree`.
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
            log10: (count > 0).then(|| (count as f64).log10()),
            relative_error: Some(0.0),
            swarms: 0,
            effective_swarms: 0.0,
            ways_disagree: false,
            elapsed,
        }
    }

    fn of_finding(finding: Finding, elapsed: Duration) -> Approximation {
        Approximation {
            exact: None,
            log10: finding.spread.log10(),
            relative_error: finding.relative_error(),
            swarms: finding.spread.swarms,
            effective_swarms: finding.spread.effective_swarms(),
            ways_disagree: finding.ways_disagree,
            elapsed,
        }
    }

    /// The estimate in scientific notation, with the digits that its error leaves a meaning. An exact
    /// count has all its digits.
    ///
    /// ```
    /// let (board, time) = (queens::Board::new(8)?, std::time::Duration::MAX);
    /// let estimate = queens::Counter::new().approximate(&board, 0.005, time, 1)?.estimate();
    /// assert!((90.0..94.0).contains(&estimate.unwrap().parse::<f64>().unwrap()));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self) -> Option<String> {
        if let Some(count) = self.exact {
            return Some(count.to_string());
        }
        let decimals = self.relative_error.map_or(1.0, |it| (-it.log10() - 0.1).ceil().max(2.0));
        let log10 = self.log10?;
        let unit = 10f64.powf(decimals);
        let digits = (10f64.powf(log10 - log10.floor()) * unit).round() / unit;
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
    /// reaches its precision depends on the seed alone, and not on the number of threads. A board with
    /// given or blocked squares is counted exactly if that takes about a second or less.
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
        if let Some(count) = self.count_if_quick(board)? {
            return Ok(Approximation::of_count(count, start.elapsed()));
        }
        let finding = sampler::estimate(board, &mut self.engine()?, precision, time, seed)?;
        Ok(Approximation::of_finding(finding, start.elapsed()))
    }

    /// The work of the colour split is known beforehand, and that of a search is cut off.
    fn count_if_quick(&mut self, board: &Board) -> Result<Option<u128>> {
        if !board.is_empty() && is_quick_by_colour(board)? {
            let plan = Plan::by(&Problem::Solutions(board.clone()), Method::Colour, self.kernel)?;
            let sums = plan.run(&mut self.engine()?, &plan.sections())?;
            return Ok(Some(plan.total(&sums)?.value));
        }
        Ok(self.list_if_quick(board)?.map(|list| list.len() as u128))
    }

    fn list_if_quick(&self, board: &Board) -> Result<Option<ShortList>> {
        if board.is_empty() {
            return Ok(None);
        }
        ShortList::of(board, &Stop::new(&self.cancel))
    }

    /// Calls `each` with `count` independent solutions of the same boards, each very nearly as
    /// likely as any other. They depend on the seed alone. It returns false if it met no solution,
    /// which does not show that there is none; [`Counter::solve`] decides that. If the sampler
    /// cannot be trusted on the board, that is an [`Error::Limit`].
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
        sampler::check_board(board)?;
        let mut complete = |new_queens: &[Square]| {
            let mut columns = vec![0; board.size()];
            for queen in board.queens().iter().chain(new_queens) {
                columns[queen.row] = queen.column;
            }
            each(columns)
        };
        let Some(list) = self.list_if_quick(board)? else {
            return sampler::draw(board, &mut self.engine()?, count as u64, seed, &mut complete);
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
    }
}
