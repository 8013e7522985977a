//! A benchmark result, and its file: format version 1.

use std::path::Path;

use crate::Result;
use serde::{Deserialize, Serialize};

use super::figure::Figure;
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
    /// Whole counts have no scores.
    pub one_thread_score: Option<Figure>,
    pub all_thread_score: Option<Figure>,
    pub workloads: Vec<WorkloadOutcome>,
    pub warnings: Vec<String>,
    #[serde(default = "first_score_version")]
    pub score_version: u32,
    #[serde(flatten)]
    pub whole: Option<WholeCount>,
}

fn first_score_version() -> u32 {
    1
}

/// What `--size` adds.
#[derive(Serialize, Deserialize)]
pub struct WholeCount {
    pub size: usize,
    pub count: String,
    /// The best time on all threads, and its interval.
    pub seconds: f64,
    pub low_seconds: f64,
    pub high_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct WorkloadOutcome {
    pub name: String,
    pub kernel: String,
    /// By rising number of threads, up to all.
    pub runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub threads: usize,
    pub solutions_per_second: Figure,
    /// The time of one batch, or one whole count, at the rate that is quoted.
    pub batch_seconds: f64,
    /// Nothing unless one thread was timed too.
    pub speed_up: Option<f64>,
    pub efficiency: Option<f64>,
    /// The rate of each repeat.
    pub repeats: Vec<f64>,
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
            Ok(_) => refuse("a score or a run is missing, or a rate is not positive".into()),
            Err(error) => refuse(error.to_string()),
        }
    }

    fn is_sound(&self) -> bool {
        self.workloads.iter().all(|workload| !workload.runs.is_empty())
            && (self.all_thread_score.is_some()
                || self.whole.is_some() && !self.workloads.is_empty())
            && self.figures().iter().all(|(_, figure)| figure.is_sound())
    }

    /// The figure by which results are ranked.
    pub fn headline(&self) -> Figure {
        self.all_thread_score.unwrap_or_else(|| self.workloads[0].on_all_threads())
    }

    /// The scores, and each workload's rates on one thread and on all, with their names.
    pub fn figures(&self) -> Vec<(String, Figure)> {
        let mut figures = vec![
            ("one-thread score".into(), self.one_thread_score),
            ("all-thread score".into(), self.all_thread_score),
        ];
        for workload in &self.workloads {
            let alone = Some(&workload.runs[0]).filter(|run| run.threads == 1);
            figures.push((
                format!("{}, one thread", workload.name),
                alone.map(|it| it.solutions_per_second),
            ));
            figures
                .push((format!("{}, all threads", workload.name), Some(workload.on_all_threads())));
        }
        figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
    }
}

impl WorkloadOutcome {
    fn on_all_threads(&self) -> Figure {
        self.runs[self.runs.len() - 1].solutions_per_second
    }
}
