//! Runs the workloads, or whole counts of one board.

use std::time::{Duration, Instant};

use super::conditions;
use super::figure::{Figure, SCORE_VERSION};
use super::outcome::{FORMAT_VERSION, Outcome, Run, WholeCount, WorkloadOutcome};
use crate::cli::human::time;
use crate::cli::info::Machine;
use crate::cli::session::{Session, Settings, rehearse};
use crate::{Error, Kernel, Method, Progress, Result, Workload, known};

/// Many short repeats find the moments at which nothing else runs. Each thread adds a millisecond,
/// so that starting them all stays a small part of one.
const REPEAT_MILLISECONDS: u64 = 50;

const LEAST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 300;

pub struct Bench<'a> {
    pub settings: &'a Settings,
    pub quick: bool,
    pub scaling: bool,
}

/// One timed run.
#[derive(Clone, Copy)]
struct Repeat {
    rate: f64,
    /// The solutions of one batch, times the batches that run at once.
    in_flight: f64,
    signature: u32,
    kernel: Kernel,
}

impl Bench<'_> {
    /// The scores.
    pub fn workloads(&self) -> Result<Outcome> {
        let all = self.settings.counter().thread_count()?;
        rehearse(self.settings.counter(), |counter| {
            counter.measure(Workload::Colour, Duration::ZERO)
        })?;
        let thread_counts = thread_counts(all, self.scaling);
        let of_cell = Duration::from_secs(if self.scaling { 4 } else { 8 });
        let of_cell = if self.quick { of_cell / 4 } else { of_cell };
        let time = of_cell * (Workload::all().len() * thread_counts.len()) as u32;
        let (session, start, mut done) = (Session::new(self.settings), Instant::now(), 0);
        let mut outcome =
            self.in_rounds(Workload::all(), &thread_counts, time, |workload, threads| {
                session.show(Progress::unbounded(done, "repeats", start.elapsed()));
                done += 1;
                let time = Duration::from_millis(REPEAT_MILLISECONDS + threads as u64);
                let it = self.settings.counter().threads(threads).measure(*workload, time)?;
                let in_flight = it.solutions_per_batch as f64 * threads as f64;
                Ok(Repeat {
                    rate: it.solutions_per_second,
                    in_flight,
                    signature: it.signature,
                    kernel: it.kernel,
                })
            })?;
        [outcome.one_thread_score, outcome.all_thread_score] =
            [0, thread_counts.len() - 1].map(|run| {
                let rates = outcome.workloads.iter().map(|it| it.runs[run].solutions_per_second);
                Some(Figure::score(&rates.collect::<Vec<_>>()))
            });
        Ok(with_noise_warning(outcome))
    }

    /// The time of a whole count, as `queens N` makes it.
    pub fn whole_counts(&self, size: usize) -> Result<Outcome> {
        let Some(published) = known::solutions(size).map(|it| it.value) else {
            return Err(Error::Limit(format!("N = {size} has no published count to check with")));
        };
        let (session, all) = (Session::new(self.settings), self.settings.counter().thread_count()?);
        rehearse(self.settings.counter(), |counter| counter.count(size))?;
        let thread_counts = if self.scaling { thread_counts(all, true) } else { vec![all] };
        let time =
            Duration::from_secs(if self.quick { 2 } else { 10 }) * thread_counts.len() as u32;
        // A board without solutions still needs a rate.
        let solutions = published.max(1) as f64;
        let mut outcome = self.in_rounds(&[format!("count-{size}")], &thread_counts, time, |_, threads| {
            let count = session.counter(Method::Auto).threads(threads).count(size)?;
            if count.value != published {
                return Err(Error::Mismatch(format!(
                    "N = {size} was counted as {} instead of {published}; this machine or build miscounts",
                    count.value
                )));
            }
            let (rate, signature) = (solutions / count.elapsed.as_secs_f64(), crc32fast::hash(&published.to_le_bytes()));
            Ok(Repeat { rate, in_flight: solutions, signature, kernel: count.kernel })
        })?;
        let rate = outcome.headline();
        let [high_seconds, low_seconds] = rate.interval().map(|rate| solutions / rate);
        let (count, seconds) = (published.to_string(), solutions / rate.value());
        outcome.whole = Some(WholeCount { size, count, seconds, low_seconds, high_seconds });
        Ok(with_noise_warning(outcome))
    }

    /// Each round goes through every workload and number of threads, so that a slow spell hits all alike.
    fn in_rounds<W: ToString>(
        &self,
        workloads: &[W],
        thread_counts: &[usize],
        duration: Duration,
        mut repeat: impl FnMut(&W, usize) -> Result<Repeat>,
    ) -> Result<Outcome> {
        let about = time(duration.as_secs_f64());
        self.settings
            .report
            .quiet
            .say(format_args!("measuring for about {about}, and three rounds at least"));
        let warnings = [conditions::debug_build(), conditions::busy_machine()];
        let mut measured = vec![vec![Vec::new(); thread_counts.len()]; workloads.len()];
        let start = Instant::now();
        for _ in
            (0..MOST_ROUNDS).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < duration)
        {
            for (workload, measured) in workloads.iter().zip(&mut measured) {
                for (&threads, repeats) in thread_counts.iter().zip(measured) {
                    repeats.push(repeat(workload, threads)?);
                }
            }
        }
        let signatures: Vec<u8> =
            measured.iter().flat_map(|it| it[0][0].signature.to_le_bytes()).collect();
        let summarise = |(workload, measured): (&W, &Vec<Vec<Repeat>>)| WorkloadOutcome {
            name: workload.to_string(),
            kernel: measured[0][0].kernel.to_string(),
            runs: runs(thread_counts, measured),
        };
        let workloads: Vec<_> = workloads.iter().zip(&measured).map(summarise).collect();
        Ok(Outcome {
            format_version: FORMAT_VERSION,
            workload_version: Workload::VERSION,
            signature: format!("{:08x}", crc32fast::hash(&signatures)),
            machine: Machine::this(),
            kernel: workloads[workloads.len() - 1].kernel.clone(),
            threads: thread_counts[thread_counts.len() - 1],
            quick: self.quick,
            one_thread_score: None,
            all_thread_score: None,
            workloads,
            warnings: warnings.into_iter().flatten().collect(),
            score_version: SCORE_VERSION,
            whole: None,
        })
    }
}

fn with_noise_warning(mut outcome: Outcome) -> Outcome {
    let figures = outcome.one_thread_score.into_iter().chain([outcome.headline()]);
    outcome
        .warnings
        .extend(conditions::wide_interval(figures.map(|it| it.margin()).fold(0.0, f64::max)));
    outcome
}

/// One thread and all of them; for a sweep also 2, 3, 4, 6, 8, 12 and so on.
fn thread_counts(all: usize, scaling: bool) -> Vec<usize> {
    let is_step = |threads: usize| {
        threads == 1 || scaling && [1, 3].contains(&(threads >> threads.trailing_zeros()))
    };
    (1..=all).filter(|&threads| threads == all || is_step(threads)).collect()
}

fn runs(thread_counts: &[usize], measured: &[Vec<Repeat>]) -> Vec<Run> {
    let rates = |repeats: &[Repeat]| repeats.iter().map(|repeat| repeat.rate).collect::<Vec<_>>();
    let alone = (thread_counts[0] == 1).then(|| Figure::of(&rates(&measured[0])).value());
    let run = |(&threads, measured): (&usize, &Vec<Repeat>)| {
        let rate = Figure::of(&rates(measured));
        let speed_up = alone.map(|alone| rate.value() / alone);
        Run {
            threads,
            solutions_per_second: rate,
            batch_seconds: measured[0].in_flight / rate.value(),
            speed_up,
            efficiency: speed_up.map(|speed_up| speed_up / threads as f64),
            repeats: rates(measured),
        }
    };
    thread_counts.iter().zip(measured).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_ends_at_all_threads() {
        assert_eq!(thread_counts(20, true), [1, 2, 3, 4, 6, 8, 12, 16, 20]);
        assert_eq!(thread_counts(20, false), [1, 20]);
        assert_eq!(thread_counts(1, false), [1]);
    }
}
