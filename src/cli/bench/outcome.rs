//! A benchmark result, and its file: format version 1.

use std::path::Path;

use crate::Result;
use serde::{Deserialize, Serialize};

use crate::cli::info::Machine;
use crate::cli::input::read_file;
use crate::cli::refuse;

pub const FORMAT_VERSION: u64 = 1;
const MOST_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub format_version: u64,
    pub workload_version: u32,
    pub signature: String,
    #[serde(flatten)]
    pub machine: Machine,
    pub kernel: String,
    pub threads: usize,
    pub quick: bool,
    pub one_thread_score: Figure,
    pub all_thread_score: Figure,
    pub workloads: Vec<WorkloadOutcome>,
    pub warnings: Vec<String>,
}

/// A measured number, with the range of its repeats as a share of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figure {
    pub median: f64,
    pub spread: f64,
}

#[derive(Serialize, Deserialize)]
pub struct WorkloadOutcome {
    pub name: String,
    pub kernel: String,
    /// By rising number of threads, from one to all.
    pub runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub threads: usize,
    pub solutions_per_second: Figure,
    /// The median time of one batch on one of the threads.
    pub batch_seconds: f64,
    pub speed_up: f64,
    pub efficiency: f64,
    /// The rate of each repeat.
    pub repeats: Vec<f64>,
}

impl Figure {
    /// There is at least one sample.
    pub fn of(samples: &[f64]) -> Figure {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let median = (sorted[sorted.len() / 2] + sorted[(sorted.len() - 1) / 2]) / 2.0;
        Figure { median, spread: (sorted[sorted.len() - 1] - sorted[0]) / median }
    }

    /// The geometric mean of the rates, in thousands, with the mean of their spreads.
    pub fn score(rates: &[Figure]) -> Figure {
        let mean =
            |value: fn(&Figure) -> f64| rates.iter().map(value).sum::<f64>() / rates.len() as f64;
        Figure {
            median: mean(|rate| rate.median.ln()).exp() / 1000.0,
            spread: mean(|rate| rate.spread),
        }
    }
}

impl Outcome {
    pub fn read(path: &Path) -> Result<Outcome> {
        let refuse = |cause: String| {
            refuse(format!(
                "{} is not a result of `queens bench --output`: {cause}",
                path.display()
            ))
        };
        let json: serde_json::Value =
            match serde_json::from_str(&crate::text::decode(&read_file(path, MOST_BYTES)?).0) {
                Ok(json) => json,
                Err(error) => return refuse(error.to_string()),
            };
        match json["format_version"].as_u64() {
            Some(FORMAT_VERSION) => {}
            Some(version) => {
                return refuse(format!(
                    "its format version is {version}, and this release reads {FORMAT_VERSION}; use a newer queens"
                ));
            }
            None => return refuse("it has no format_version".into()),
        }
        match serde_json::from_value::<Outcome>(json) {
            Ok(outcome) if outcome.is_sound() => Ok(outcome),
            Ok(_) => refuse("a workload has no runs, or a rate is not positive".into()),
            Err(error) => refuse(error.to_string()),
        }
    }

    fn is_sound(&self) -> bool {
        let rates = self
            .workloads
            .iter()
            .flat_map(|workload| &workload.runs)
            .map(|run| run.solutions_per_second);
        let mut figures = rates.chain([self.one_thread_score, self.all_thread_score]);
        self.workloads.iter().all(|workload| !workload.runs.is_empty())
            && figures.all(|figure| figure.median > 0.0 && figure.spread >= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_geometric_mean_of_the_medians_in_thousands() {
        let (slow, fast) = (Figure::of(&[1100.0, 900.0, 1000.0]), Figure::of(&[4000.0, 4000.0]));
        let score = Figure::score(&[slow, fast]);
        assert!((score.median - 2.0).abs() < 1e-9 && (score.spread - 0.1).abs() < 1e-9);
    }
}
