//! Times the workloads, or whole counts of one board, again and again.

use std::cell::Cell;
use std::time::{Duration, Instant};

use queens::{Board, Error, Kernel, Measurement, Notice, Problem, Result, Workload, known};

use super::conditions;
use super::figure::Figure;
use super::outcome::{Outcome, Rate, WholeCount, WorkloadOutcome};
use crate::cli::output::human::time;
use crate::cli::process::signals;
use crate::cli::session::{BRIEF_SAMPLE, Session};

/// Many short repeats find the moments at which nothing else runs. Each thread adds a millisecond,
/// so that starting them all stays a small part of one repeat.
const REPEAT_MILLISECONDS: u64 = 50;

/// The threads of a whole count are idle at times, which would look like a busy machine. So their share
/// of the CPUs is taken from a workload, which is run this often between the counts.
const PROBE_EVERY: Duration = Duration::from_millis(500);

const LEAST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 300;

/// From this size on, the least number of rounds may take longer than the time that is planned.
const SMALLEST_ESTIMATED: usize = 18;

pub struct Bench<'a> {
    pub session: &'a Session,
    pub quick: bool,
    pub scaling: bool,
}

/// One timed run.
#[derive(Clone, Copy)]
struct Repeat {
    solutions_per_second: f64,
    /// The solutions of all the counts that run at the same time.
    solutions_at_once: f64,
    signature: u32,
    kernel: Kernel,
    /// The share of the time in which its threads had a CPU, if that was measured.
    cpu_share: Option<f64>,
}

impl Bench<'_> {
    /// Measures the scores.
    pub fn workloads(&self) -> Result<Outcome> {
        let thread_counts = thread_counts(self.all_threads()?, self.scaling);
        let of_each =
            Duration::from_secs(if self.scaling { 4 } else { 8 }) / if self.quick { 4 } else { 1 };
        let planned = of_each * (Workload::ALL.len() * thread_counts.len()) as u32;
        let names = Workload::ALL.map(|it| it.to_string());
        let start = Instant::now();
        self.announce(planned.as_secs_f64());
        let mut outcome =
            self.in_rounds(&names, &thread_counts, planned, &mut |workload, threads| {
                let elapsed = start.elapsed().as_secs_f64();
                let all = planned.as_secs_f64();
                self.session.show_text(
                    (elapsed / all).min(1.0),
                    format!("{} of about {}", time(elapsed), time(all)),
                );
                let it = self.measure(Workload::ALL[workload], threads)?;
                Ok(Repeat {
                    solutions_per_second: it.solutions_per_second,
                    solutions_at_once: it.solutions_per_count as f64 * threads as f64,
                    signature: it.signature,
                    kernel: it.kernel,
                    cpu_share: Some(it.cpu_share),
                })
            })?;
        [outcome.one_thread_score, outcome.all_thread_score] =
            [0, thread_counts.len() - 1].map(|run| {
                let rates = outcome.workloads.iter().map(|it| it.runs[run].solutions_per_second);
                Some(Figure::score(&rates.collect::<Vec<_>>()))
            });
        Ok(with_noise_warning(outcome))
    }

    /// Measures the time of a whole count, as `queens N` makes it.
    pub fn whole_counts(&self, size: usize) -> Result<Outcome> {
        let Some(published) = known::solutions(size).map(|it| it.value) else {
            return Err(Error::Limit(format!("N = {size} has no published count to check with")));
        };
        let all = self.all_threads()?;
        self.session.rehearse(|mut counter| counter.count(size))?;
        let thread_counts = if self.scaling { thread_counts(all, true) } else { vec![all] };
        let planned =
            Duration::from_secs(if self.quick { 2 } else { 10 }) * thread_counts.len() as u32;
        self.announce(planned.as_secs_f64().max(self.least_seconds(size, &thread_counts)?));
        // A board without solutions still needs a rate.
        let solutions = published.max(1) as f64;
        let mut probed: Option<Instant> = None;
        let mut repeat = |_, threads| {
            let count = self.count_on_all(size, threads)?;
            if count.value != published {
                return Err(Error::Mismatch(format!(
                    "N = {size} was counted as {} instead of {published}; this machine or build miscounts",
                    count.value
                )));
            }
            let mut cpu_share = None;
            if threads == all && probed.is_none_or(|it| it.elapsed() >= PROBE_EVERY) {
                cpu_share = Some(self.measure(Workload::RowsVector, threads)?.cpu_share);
                probed = Some(Instant::now());
            }
            Ok(Repeat {
                solutions_per_second: solutions / count.elapsed.as_secs_f64(),
                solutions_at_once: solutions,
                signature: crc32fast::hash(&published.to_le_bytes()),
                kernel: count.kernel,
                cpu_share,
            })
        };
        let name = format!("count-{size}");
        let mut outcome = self.in_rounds(&[name], &thread_counts, planned, &mut repeat)?;
        let rate = outcome.headline();
        let high_seconds = solutions / rate.interval()[0];
        let low_seconds = solutions / rate.to_beat();
        let count = published.to_string();
        let seconds = solutions / rate.value();
        outcome.workload_version = Workload::version_of_count(size);
        outcome.whole = Some(WholeCount { size, count, seconds, low_seconds, high_seconds });
        Ok(with_noise_warning(outcome))
    }

    fn measure(&self, workload: Workload, threads: usize) -> Result<Measurement> {
        let time = Duration::from_millis(REPEAT_MILLISECONDS + threads as u64);
        self.session.counter().threads(threads).on_progress(drop).measure(workload, time)
    }

    /// The number of threads, once it is known that they can all run at full speed.
    fn all_threads(&self) -> Result<usize> {
        self.session.rehearse(|mut counter| counter.measure(Workload::Colour, Duration::ZERO))?;
        self.session.counter().thread_count()
    }

    /// A count may go on with fewer threads than it was given, but a benchmark must not.
    fn count_on_all(&self, size: usize, threads: usize) -> Result<queens::Count> {
        let shortage = Cell::new(None);
        let mut counter = self.session.counter().threads(threads).on_notice(|notice| {
            if let Notice::FewerThreads(_) = notice {
                shortage.set(Some(notice));
                signals::cancel().cancel();
            }
        });
        let count = counter.count(size);
        shortage
            .take()
            .map_or(count, |it| Err(Error::Limit(format!("{it}, so there is no fair result"))))
    }

    fn least_seconds(&self, size: usize, thread_counts: &[usize]) -> Result<f64> {
        if size < SMALLEST_ESTIMATED || self.session.quiet.quiet {
            return Ok(0.0);
        }
        let problem = Problem::Solutions(Board::new(size)?);
        let one = self.session.counter().estimate(&problem, None, BRIEF_SAMPLE)?;
        let round =
            thread_counts.iter().map(|&it| one.core_seconds / it.min(one.timed_threads) as f64);
        Ok(LEAST_ROUNDS as f64 * round.sum::<f64>())
    }

    fn announce(&self, seconds: f64) {
        self.session
            .say(format_args!("measuring for about {}, in three rounds or more", time(seconds)));
    }

    /// Each round goes through every workload and number of threads, so that a slow spell hits all
    /// alike. `repeat` gets the index of the workload, and the number of threads.
    fn in_rounds(
        &self,
        workloads: &[String],
        thread_counts: &[usize],
        planned: Duration,
        repeat: &mut dyn FnMut(usize, usize) -> Result<Repeat>,
    ) -> Result<Outcome> {
        let warnings = conditions::before_the_run();
        let mut measured = vec![vec![Vec::new(); thread_counts.len()]; workloads.len()];
        let start = Instant::now();
        for _ in
            (0..MOST_ROUNDS).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < planned)
        {
            for (workload, measured) in measured.iter_mut().enumerate() {
                for (&threads, repeats) in thread_counts.iter().zip(measured) {
                    repeats.push(repeat(workload, threads)?);
                }
            }
        }
        let signatures: Vec<u8> =
            measured.iter().flat_map(|it| it[0][0].signature.to_le_bytes()).collect();
        let summarise = |(name, measured): (&String, &Vec<Vec<Repeat>>)| {
            WorkloadOutcome::new(
                name.clone(),
                measured[0][0].kernel,
                rates(thread_counts, measured),
            )
        };
        let workloads = workloads.iter().zip(&measured).map(summarise).collect();
        let on_all_threads = measured.iter().flat_map(|it| &it[thread_counts.len() - 1]);
        let cpu_shares: Vec<f64> = on_all_threads.filter_map(|it| it.cpu_share).collect();
        let cpu_share = cpu_shares.iter().sum::<f64>() / cpu_shares.len() as f64;
        let outcome = Outcome::new(workloads, crc32fast::hash(&signatures), warnings, cpu_share);
        Ok(Outcome { quick: self.quick, ..outcome })
    }
}

fn with_noise_warning(mut outcome: Outcome) -> Outcome {
    let mut widest = outcome.headline().margin();
    if let Some(figure) = outcome.one_thread_score {
        widest = widest.max(figure.margin());
    }
    if let Some(warning) = conditions::wide_interval(widest) {
        outcome.warnings.push(warning);
    }
    outcome
}

/// One thread and all of them; for a sweep also 2, 3, 4, 6, 8, 12 and so on.
fn thread_counts(all: usize, scaling: bool) -> Vec<usize> {
    let is_step = |threads: usize| {
        threads == 1 || scaling && [1, 3].contains(&(threads >> threads.trailing_zeros()))
    };
    (1..=all).filter(|&threads| threads == all || is_step(threads)).collect()
}

fn rates(thread_counts: &[usize], measured: &[Vec<Repeat>]) -> Vec<Rate> {
    let rates =
        |repeats: &[Repeat]| repeats.iter().map(|it| it.solutions_per_second).collect::<Vec<_>>();
    let alone = (thread_counts[0] == 1).then(|| Figure::of(&rates(&measured[0])).value());
    let run = |(&threads, measured): (&usize, &Vec<Repeat>)| {
        let rate = Figure::of(&rates(measured));
        let speed_up = alone.map(|alone| rate.value() / alone);
        Rate {
            threads,
            solutions_per_second: rate,
            batch_seconds: measured[0].solutions_at_once / rate.value(),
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
