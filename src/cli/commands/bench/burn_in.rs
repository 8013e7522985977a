//! The burn-in: every thread repeats one checked count without a pause, and the rate is recorded. A
//! score is a peak of 50 ms, so only this shows a CPU that slows down as it gets hot.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use queens::{Error, Result, Workload};

use super::conditions;
use super::figure::Figure;
use super::outcome::{BurnIn, Outcome, Rate, WorkloadOutcome};
use crate::cli::output::human::{grouped, time};
use crate::cli::process::refuse;
use crate::cli::session::Session;

/// The vector units draw the most power.
const WORKLOAD: Workload = Workload::Colour;

/// The series has at most so many points. Each covers half a second or more if the run has ten such
/// periods, since a shorter one holds too few counts for a steady rate.
const MOST_POINTS: f64 = 600.0;
const POINTS_PER_SECOND: f64 = 2.0;

/// Pairs of a second and the number of solutions counted by then, about ten to the second.
#[derive(Default)]
struct Readings(Vec<(f64, f64)>);

impl Readings {
    /// The first reading is the start, so that the counts that were then under way cancel out.
    fn span(&self) -> [f64; 2] {
        [self.0.first(), self.0.last()].map(|reading| reading.map_or(0.0, |it| it.0))
    }

    /// The mean rate between two moments of the span.
    fn rate(&self, from: f64, to: f64) -> f64 {
        let counted_by = |moment: f64| {
            let next =
                self.0.partition_point(|reading| reading.0 < moment).clamp(1, self.0.len() - 1);
            let [(earlier, then), (later, now)] = [self.0[next - 1], self.0[next]];
            then + (now - then) * (moment - earlier) / (later - earlier)
        };
        (counted_by(to) - counted_by(from)) / (to - from)
    }

    /// Cuts the span into equal periods, and returns the end and the rate of each.
    fn series(&self, periods: usize) -> (Vec<f64>, Vec<f64>) {
        let [start, end] = self.span();
        let moment = |period: usize| start + (end - start) * period as f64 / periods as f64;
        (0..periods).map(|it| (moment(it + 1), self.rate(moment(it), moment(it + 1)))).unzip()
    }
}

pub fn run(duration: Duration, session: &Session) -> Result<Outcome> {
    if duration < Duration::from_secs(1) {
        return refuse("a burn-in takes at least one second");
    }
    let threads = session.counter().thread_count()?;
    let first = session.counter().measure(WORKLOAD, Duration::ZERO)?;
    let mut warnings = conditions::before_the_run();
    let mut readings = Readings::default();
    let all = duration.as_secs_f64();
    session.say(format_args!(
        "burning in for {}; Ctrl-C ends it early, and keeps the result",
        time(all)
    ));
    let start = Instant::now();
    let cpu_start = ProcessTime::now();
    let mut counter = session.counter().on_progress(|progress| {
        let now = progress.elapsed.as_secs_f64();
        if now <= all {
            readings.0.push((now, progress.done as f64 * first.solutions_per_count as f64));
        }
        let [began, latest] = readings.span();
        if latest > began {
            let rate = grouped(readings.rate(began.max(latest - 1.0), latest) as u128);
            session.show_text(
                latest / all,
                format!("{rate} solutions/s, {} of {}", time(latest), time(all)),
            );
        }
    });
    let measured = counter.measure(WORKLOAD, duration);
    drop(counter);
    let cpus = cpu_start.elapsed().div_duration_f64(start.elapsed());
    let cpu_share = (cpus / threads as f64).min(1.0);
    match measured {
        Err(Error::Mismatch(cause)) => {
            return Err(Error::Mismatch(format!(
                "after {}: {cause}",
                time(start.elapsed().as_secs_f64())
            )));
        }
        Err(Error::Cancelled) if readings.0.len() > 2 => {
            warnings.push(format!(
                "the burn-in was stopped after {} of {}",
                time(readings.span()[1]),
                time(all)
            ));
        }
        measured => drop(measured?),
    }
    if readings.0.len() < 2 || readings.0[0].1 == readings.0[readings.0.len() - 1].1 {
        return refuse(
            "this machine finished too few counts in that time; give a longer --duration",
        );
    }
    let (_, tenths) = readings.series(10);
    let duration = readings.span()[1];
    let (rate_seconds, rates) =
        readings.series((duration * POINTS_PER_SECOND).clamp(10.0, MOST_POINTS) as usize);
    let rate = Rate {
        threads,
        solutions_per_second: Figure::of(&rates).held_at(tenths[9]),
        batch_seconds: first.solutions_per_count as f64 * threads as f64 / tenths[9].max(1.0),
        speed_up: None,
        efficiency: None,
        repeats: Vec::new(),
    };
    let workloads = vec![WorkloadOutcome::new(WORKLOAD.to_string(), first.kernel, vec![rate])];
    let burn_in =
        BurnIn { duration, first_tenth: tenths[0], last_tenth: tenths[9], rates, rate_seconds };
    Ok(Outcome {
        burn_in: Some(burn_in),
        ..Outcome::new(workloads, first.signature, warnings, cpu_share)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_that_halves_shows_in_the_series() {
        let counted = |second: f64| 100.0 * second - 50.0 * (second - 11.0).max(0.0);
        let readings = Readings((1..=21).map(f64::from).map(|it| (it, counted(it))).collect());
        assert_eq!(
            readings.series(4),
            (vec![6.0, 11.0, 16.0, 21.0], vec![100.0, 100.0, 50.0, 50.0])
        );
        assert_eq!(readings.rate(10.5, 11.5), 75.0);
    }
}
