//! Turns the repeats of a measurement into one number to quote, with an interval below it.

use serde::{Deserialize, Serialize};

/// It rises when a score is worked out differently. Version 1 took the median, and 2 takes the best.
pub const SCORE_VERSION: u32 = 2;

/// Repeats that happen to agree closely say little about the next run.
const LEAST_MARGIN: f64 = 0.02;

/// A rate. Other programs can only slow a repeat down, so the best repeat varies least from run to
/// run, and that is the one to quote.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figure {
    pub median: f64,
    /// The range of the repeats, as a share of the median.
    pub spread: f64,
    /// Results of score version 1 do not have this, and are quoted by their median.
    #[serde(flatten)]
    pub peak: Option<Peak>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Peak {
    pub best: f64,
    pub low: f64,
    /// What another result must exceed to be ahead. No repeat was as fast, so it is never drawn.
    pub high: f64,
}

impl Peak {
    fn with_margin(best: f64, margin: f64) -> Peak {
        Peak { best, low: best * (1.0 - margin), high: best * (1.0 + margin) }
    }
}

impl Figure {
    /// The repeats are in the order in which they ran, and there are three or more. To show how
    /// steady the machine was, the run is cut in three and the best repeat of each part is taken.
    /// The margin is the gap between the best part and the worst.
    pub fn of(repeats: &[f64]) -> Figure {
        let mut sorted = repeats.to_vec();
        let len = repeats.len();
        sorted.sort_unstable_by(f64::total_cmp);
        let median = sorted[len / 2].midpoint(sorted[(len - 1) / 2]);
        let best = sorted[len - 1];
        let thirds = (0..3).map(|third| &repeats[len * third / 3..len * (third + 1) / 3]);
        let worst =
            thirds.map(|third| third.iter().copied().fold(0.0, f64::max)).fold(best, f64::min);
        let peak = Peak::with_margin(best, LEAST_MARGIN.max(1.0 - worst / best));
        Figure { median, spread: (best - sorted[0]) / median, peak: Some(peak) }
    }

    /// The same repeats, but quoted by a rate that they held.
    pub fn held_at(self, rate: f64) -> Figure {
        Figure { peak: Some(Peak::with_margin(rate, self.margin())), ..self }
    }

    /// The geometric mean of the rates, in thousands, with the means of their spreads and margins.
    pub fn score(rates: &[Figure]) -> Figure {
        let mean =
            |value: fn(&Figure) -> f64| rates.iter().map(value).sum::<f64>() / rates.len() as f64;
        let best = mean(|rate| rate.value().ln()).exp() / 1000.0;
        Figure {
            median: mean(|rate| rate.median.ln()).exp() / 1000.0,
            spread: mean(|rate| rate.spread),
            peak: Some(Peak::with_margin(best, mean(Figure::margin))),
        }
    }

    /// The number to quote.
    pub fn value(&self) -> f64 {
        self.peak.map_or(self.median, |peak| peak.best)
    }

    /// How far its interval reaches below its value, as a share of that value.
    pub fn margin(&self) -> f64 {
        self.peak.map_or(self.spread / 2.0, |peak| 1.0 - peak.low / peak.best)
    }

    /// Only a median has repeats above it.
    pub fn interval(&self) -> [f64; 2] {
        let above = if self.peak.is_some() { 0.0 } else { self.margin() };
        [1.0 - self.margin(), 1.0 + above].map(|factor| factor * self.value())
    }

    /// Whether it is ahead by more than both margins. The other's margin counts too, since an unsteady
    /// machine may never have shown its best.
    pub fn beats(&self, other: &Figure) -> bool {
        self.interval()[0] > other.to_beat()
    }

    /// The rate that the whole interval of another must exceed.
    pub fn to_beat(self) -> f64 {
        self.value() * (1.0 + self.margin())
    }

    pub fn is_sound(&self) -> bool {
        self.median > 0.0 && self.value() > 0.0 && self.margin() >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_geometric_mean_of_the_best_rates_in_thousands() {
        let slow = Figure::of(&[1000.0, 10.0, 20.0, 950.0, 30.0, 990.0]);
        let score = Figure::score(&[slow, Figure::of(&[4000.0; 3])]);
        assert!((slow.margin() - 0.05).abs() < 1e-9 && slow.median == 490.0);
        assert!((score.value() - 2.0).abs() < 1e-9 && (score.margin() - 0.035).abs() < 1e-9);
    }

    #[test]
    fn only_a_whole_interval_beats_another() {
        let [low, near, high] = [100.0, 103.0, 106.0].map(|rate| Figure::of(&[rate; 3]));
        assert!(high.beats(&low) && !near.beats(&low) && !high.beats(&near) && !low.beats(&high));
    }
}
