//! The mean of the swarms' estimates, and how far it can be trusted.

/// With fewer effective swarms than this, their spread says too little about the error.
const FEWEST_EFFECTIVE: f64 = 30.0;

/// The guide's sums have seven digits, and a large board multiplies a thousand of them. So no error
/// is given as less than this, even if all swarms agree.
const LEAST_ERROR: f64 = 1e-5;

#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub(crate) swarms: u64,
    /// The logarithm of the largest estimate. The two sums are in units of that estimate.
    pub(super) log_largest: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Spread {
    pub(super) const EMPTY: Spread =
        Spread { swarms: 0, log_largest: f64::MIN, sum: 0.0, sum_of_squares: 0.0 };

    pub(super) fn add(&mut self, log_estimate: f64) {
        let log_largest = self.log_largest.max(log_estimate);
        let [old_unit, new] = [self.log_largest, log_estimate].map(|log| (log - log_largest).exp());
        *self = Spread {
            swarms: self.swarms.saturating_add(1),
            log_largest,
            sum: self.sum * old_unit + new,
            sum_of_squares: self.sum_of_squares * old_unit.powi(2) + new.powi(2),
        };
    }

    pub(super) fn has_met_one(&self) -> bool {
        self.sum > 0.0
    }

    /// The decimal logarithm of the mean, if any swarm has met a solution.
    pub(crate) fn log10(&self) -> Option<f64> {
        let log_mean = self.log_largest + (self.sum / self.swarms as f64).ln();
        (self.sum > 0.0).then_some(log_mean / std::f64::consts::LN_10)
    }

    /// How many swarms carry the weight: all of them if they agree, and 1 if one outweighs the rest.
    pub(crate) fn effective_swarms(&self) -> f64 {
        if self.sum > 0.0 { self.sum.powi(2) / self.sum_of_squares } else { 0.0 }
    }

    pub(super) fn effective_share(&self) -> f64 {
        self.effective_swarms() / self.swarms.max(1) as f64
    }

    /// The standard error of the mean as a share of the mean, if the swarms are enough to tell.
    pub(crate) fn relative_error(&self) -> Option<f64> {
        (self.effective_swarms() >= FEWEST_EFFECTIVE).then(|| self.rough_error())
    }

    /// The same from any number of swarms, of which one must have met a solution. It is 1 if one
    /// swarm has all the weight.
    pub(super) fn rough_error(&self) -> f64 {
        if self.swarms < 2 {
            return 1.0;
        }
        let variance = (1.0 / self.effective_share() - 1.0) / (self.swarms as f64 - 1.0);
        variance.max(LEAST_ERROR.powi(2)).sqrt()
    }
}
