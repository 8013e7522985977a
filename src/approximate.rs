//! Approximate counts and random solutions. `sampler/` says how they are made.

use std::fmt;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::sampler::sample;

/// An unbiased estimate of a number of solutions. It displays as `2.39e117 ± 0.9%`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The decimal logarithm of the estimate, which may have thousands of digits. It is `None` if no
    /// solution was met; that does not show that there is none.
    pub log10: Option<f64>,
    /// The standard error as a share of the estimate. It is `None` if the run ended while fewer than
    /// 30 swarms were effective, since their spread cannot be trusted.
    pub relative_error: Option<f64>,
    /// The number of swarms, each an independent estimate, of which this is the mean.
    pub swarms: u64,
    /// How many of them carry the weight: all if they agree, and 1 if one outweighs the rest.
    pub effective_swarms: f64,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Approximation {
    /// The estimate in scientific notation, with the digits that its error leaves a meaning.
    ///
    /// ```
    /// let (board, time) = (queens::Board::new(8)?, std::time::Duration::MAX);
    /// let estimate = queens::Counter::new().approximate(&board, 0.005, time, 1)?.estimate();
    /// assert!((90.0..94.0).contains(&estimate.unwrap().parse::<f64>().unwrap()));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self) -> Option<String> {
        let decimals = self.relative_error.map_or(1.0, |it| (-it.log10() - 0.1).ceil().max(2.0));
        let (log10, unit) = (self.log10?, 10f64.powf(decimals));
        let digits = (10f64.powf(log10 - log10.floor()) * unit).round() / unit;
        // Rounding can carry 9.996 over to 10.
        let carry = if digits < 10.0 { 0.0 } else { 1.0 };
        let (digits, exponent) = (digits / 10f64.powf(carry), (log10.floor() + carry) as i64);
        Some(format!("{digits:.*}e{exponent}", decimals as usize))
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.estimate(), self.relative_error.map(|share| 100.0 * share)) {
            (None, _) => f.write_str("unknown"),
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
    /// reaches its precision depends on the seed alone, and not on the number of threads.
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
        let start = Instant::now();
        let spread =
            sample(board, &mut self.engine()?, seed, Some(time), |it| it.estimate(precision))?;
        Ok(Approximation {
            log10: spread.log10(),
            relative_error: spread.relative_error(),
            swarms: spread.swarms,
            effective_swarms: spread.effective_swarms(),
            elapsed: start.elapsed(),
        })
    }

    /// Calls `each` with `count` independent solutions of the same boards, each very nearly as
    /// likely as any other. They depend on the seed alone. It returns false if it met no solution,
    /// which does not show that there is none; [`Counter::solve`] decides that.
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
        sample(board, &mut self.engine()?, seed, None, |it| it.draw(count, &mut each))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_follow_the_error() {
        let shown = |value: f64, relative_error| {
            let (log10, elapsed) = (Some(value.log10()), Duration::ZERO);
            Approximation { log10, relative_error, swarms: 1, effective_swarms: 1.0, elapsed }
                .to_string()
        };
        assert_eq!(shown(2.3921e117, Some(0.009)), "2.39e117 ± 0.9%");
        assert_eq!(shown(2.3921e117, Some(0.0029)), "2.392e117 ± 0.29%");
        assert_eq!(shown(9.9996e5, Some(0.05)), "1.00e6 ± 5.0%");
        assert_eq!(shown(0.999999999, Some(1e-5)), "1.00000e0 ± 0.0010%");
        assert_eq!(shown(0.52, None), "5.2e-1 ± ?");
    }
}
