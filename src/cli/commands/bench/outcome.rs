//! A benchmark result, and its file. Fields are only ever added, so the format is still version 1.

use std::path::Path;

use queens::{Kernel, Result, Workload};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conditions::{self, BUSY, LEAST_CPU_SHARE};
use super::figure::{Figure, SCORE_VERSION};
use crate::cli::commands::info::{Machine, machine_cpus};
use crate::cli::output::files::read_text;
use crate::cli::process::refuse;

const FORMAT_VERSION: u64 = 1;
const MOST_BYTES: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub format_version: u64,
    /// The version of what was timed: the workloads, or with `--size` the count.
    pub workload_version: u32,
    pub signature: String,
    #[serde(flatten)]
    pub machine: Machine,
    pub kernel: String,
    pub threads: usize,
    pub quick: bool,
    /// Whole counts and burn-ins have no scores.
    pub one_thread_score: Option<Figure>,
    pub all_thread_score: Option<Figure>,
    pub workloads: Vec<WorkloadOutcome>,
    pub warnings: Vec<String>,
    #[serde(default = "first_score_version")]
    pub score_version: u32,
    #[serde(flatten)]
    pub whole: Option<WholeCount>,
    #[serde(default)]
    pub label: Option<String>,
    #[serde(flatten)]
    pub burn_in: Option<BurnIn>,
    /// The share of the time in which its threads had a CPU. Earlier releases did not measure it.
    #[serde(default)]
    pub cpu_share: Option<f64>,
    /// The CPUs of the whole machine, whichever of them the process may use. Earlier releases did not store it.
    #[serde(default)]
    pub machine_cpus: Option<usize>,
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

/// What `--duration` adds. All the rates are solutions a second, on all threads together.
#[derive(Serialize, Deserialize)]
pub struct BurnIn {
    /// The seconds that it really ran.
    pub duration: f64,
    /// The mean rates of its first and of its last tenth.
    pub first_tenth: f64,
    pub last_tenth: f64,
    /// The rate in each of some equal periods of the time, and the second at which each ended.
    pub rates: Vec<f64>,
    pub rate_seconds: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct WorkloadOutcome {
    pub name: String,
    pub kernel: String,
    /// Its rate on each number of threads that was timed, ascending.
    pub runs: Vec<Rate>,
}

#[derive(Serialize, Deserialize)]
pub struct Rate {
    pub threads: usize,
    pub solutions_per_second: Figure,
    /// The time of one count, at the rate that is quoted.
    pub batch_seconds: f64,
    /// It is `None` unless one thread was timed too.
    pub speed_up: Option<f64>,
    pub efficiency: Option<f64>,
    /// The rate of each repeat.
    pub repeats: Vec<f64>,
}

impl Outcome {
    /// A result of this machine without scores. There is at least one workload.
    pub fn new(
        workloads: Vec<WorkloadOutcome>,
        signature: u32,
        mut warnings: Vec<String>,
        cpu_share: f64,
    ) -> Outcome {
        if let Some(warning) = conditions::short_of_cpus(cpu_share) {
            warnings.push(warning);
        }
        let last = &workloads[workloads.len() - 1];
        Outcome {
            format_version: FORMAT_VERSION,
            workload_version: Workload::VERSION,
            signature: format!("{signature:08x}"),
            machine: Machine::this(),
            kernel: last.kernel.clone(),
            threads: last.runs[last.runs.len() - 1].threads,
            quick: false,
            one_thread_score: None,
            all_thread_score: None,
            workloads,
            warnings,
            score_version: SCORE_VERSION,
            whole: None,
            label: None,
            burn_in: None,
            cpu_share: Some(cpu_share),
            machine_cpus: Some(machine_cpus()),
        }
    }

    /// Whether a text is a result, of any format version.
    pub fn is_one(text: &str) -> bool {
        let has_versions =
            |json: Value| json["format_version"].is_u64() && json["workload_version"].is_u64();
        serde_json::from_str(text).is_ok_and(has_versions)
    }

    /// The one mark to quote. Results compare only if they have the same.
    pub fn benchmark_version(&self) -> String {
        format!("{}.{}", self.version_of_work(), self.score_version)
    }

    /// Earlier versions of the workloads that are as fast as today's count as today's.
    pub fn version_of_work(&self) -> u32 {
        let equal_versions = Workload::EARLIEST_EQUAL_VERSION..=Workload::VERSION;
        match self.whole.is_none() && equal_versions.contains(&self.workload_version) {
            true => Workload::VERSION,
            false => self.workload_version,
        }
    }

    /// The threads that it takes to fill the machine. For an earlier result, that is known only in part.
    pub fn all_cpus(&self) -> usize {
        let Machine { logical_cores, physical_cores, .. } = self.machine;
        self.machine_cpus.unwrap_or(0).max(logical_cores).max(physical_cores)
    }

    /// Whether it did not have its CPUs to itself, so that its figures say too little about them.
    pub fn is_busy(&self) -> bool {
        self.cpu_share.is_some_and(|share| share < LEAST_CPU_SHARE)
            || self.threads > self.machine.logical_cores
            || self.warnings.iter().any(|warning| warning.starts_with(BUSY))
    }

    pub fn is_on_fewer_threads(&self) -> bool {
        self.threads < self.all_cpus()
    }

    pub fn read(path: &Path) -> Result<Outcome> {
        let refuse = |cause: String| {
            refuse(format!(
                "{} is not a result of `queens bench --output`: {cause}",
                path.display()
            ))
        };
        let json: Value = match serde_json::from_str(&read_text(path, MOST_BYTES)?) {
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
                || (self.whole.is_some() || self.burn_in.is_some()) && !self.workloads.is_empty())
            && self.figures(true).iter().all(|(_, figure)| figure.is_sound())
    }

    /// Its main figure, on all its threads.
    pub fn headline(&self) -> Figure {
        self.all_thread_score.unwrap_or_else(|| self.workloads[0].on_all_threads())
    }

    /// The score and each workload's rate, with their names: on one thread, and if asked also on all.
    pub fn figures(&self, on_all_threads: bool) -> Vec<(String, Figure)> {
        let mut figures = Vec::new();
        let mut add = |name: String, figure: Option<Figure>| {
            if let Some(figure) = figure {
                figures.push((name, figure));
            }
        };
        add("one-thread score".into(), self.one_thread_score);
        add("all-thread score".into(), self.all_thread_score.filter(|_| on_all_threads));
        for workload in &self.workloads {
            let name = &workload.name;
            let alone = workload.runs.first().filter(|run| run.threads == 1);
            add(format!("{name}, one thread"), alone.map(|run| run.solutions_per_second));
            add(format!("{name}, all threads"), on_all_threads.then(|| workload.on_all_threads()));
        }
        figures
    }
}

impl WorkloadOutcome {
    pub fn new(name: String, kernel: Kernel, runs: Vec<Rate>) -> Self {
        WorkloadOutcome { name, kernel: kernel.to_string(), runs }
    }

    fn on_all_threads(&self) -> Figure {
        self.runs[self.runs.len() - 1].solutions_per_second
    }
}
