//! What the ways to sample say together.
//!
//! A way that all but rules some solutions out gives too low an estimate, and its own spread does not
//! show that. But no unbiased way is often much too high. So the way with the smallest error gives the
//! estimate, and another that lies above it tells how much it may have missed.

use super::spread::Spread;

/// Two ways disagree if they lie so many standard errors apart.
const MOST_ERRORS_APART: f64 = 4.0;

/// A lower bound lies so many standard errors below the estimate.
const ERRORS_BELOW: f64 = 4.0;

/// An unbiased estimate is so many times too high at most once in so many runs, by Markov's inequality. That
/// gives a lower bound even from swarms that are too few to have an error.
const MARKOV_FACTOR: f64 = 100.0;

#[derive(Clone, Copy)]
pub(crate) struct Finding {
    /// Which way gives the estimate, and its swarms.
    pub(super) way: usize,
    pub(crate) spread: Spread,
    /// By what share another way lies above it, beyond one standard error of their difference.
    pub(super) missed: f64,
    pub(crate) ways_disagree: bool,
}

impl Finding {
    /// There is a spread for each way.
    pub(super) fn of(spreads: &[Spread]) -> Finding {
        let is_better = |a: &Spread, b: &Spread| match (a.relative_error(), b.relative_error()) {
            (Some(a), Some(b)) => a < b,
            (None, None) => a.effective_swarms() > b.effective_swarms(),
            (a, _) => a.is_some(),
        };
        let mut way = 0;
        for (other, spread) in spreads.iter().enumerate() {
            if is_better(spread, &spreads[way]) {
                way = other;
            }
        }
        let spread = spreads[way];
        let mut finding = Finding { way, spread, missed: 0.0, ways_disagree: false };
        let Some((log10, error)) = spread.log10().zip(spread.relative_error()) else {
            return finding;
        };
        for (other_way, other) in spreads.iter().enumerate() {
            let Some(other_log10) = other.log10() else { continue };
            let ratio = 10f64.powf(other_log10 - log10);
            let noise = error.hypot(ratio * other.rough_error());
            let errors_above = (ratio - 1.0) / noise;
            finding.missed = finding.missed.max(ratio - 1.0 - noise);
            if errors_above > MOST_ERRORS_APART {
                return Finding { way: other_way, spread: *other, ways_disagree: true, ..finding };
            }
            // Swarms that are too few to have an error are usually too low, and that tells nothing.
            finding.ways_disagree |=
                errors_above < -MOST_ERRORS_APART && other.relative_error().is_some();
        }
        finding
    }

    /// The decimal logarithm of a number that the count is all but sure to reach, if a solution was met.
    pub(crate) fn log10_of_lower_bound(&self) -> Option<f64> {
        // An error is stated only from 30 effective swarms, and is then below a fifth.
        let share = match self.spread.relative_error() {
            Some(error) => 1.0 - ERRORS_BELOW * error,
            None => 1.0 / MARKOV_FACTOR,
        };
        Some((self.spread.log10()? + share.log10()).max(0.0))
    }

    /// The standard error as a share of the estimate, if it can be trusted.
    pub(crate) fn relative_error(&self) -> Option<f64> {
        let error = self.spread.relative_error().filter(|_| !self.ways_disagree)?;
        Some(error.max(self.missed))
    }
}
