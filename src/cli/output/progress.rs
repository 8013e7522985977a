//! Shows progress on standard error: a bar in a terminal, and now and then a line elsewhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::Progress;

use super::human::{grouped, time};
use super::streams::note;

const LINE_EVERY: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 1000;

/// An estimate that was made beforehand weighs as much as this share of the real work. The first units
/// of a large count are not like the rest, so by themselves they would give a far worse time.
const WEIGHT_OF_ESTIMATE: f64 = 0.03;

pub struct ProgressLine {
    /// The time that the count under way was estimated to take in all.
    pub expected_seconds: Option<f64>,
    is_terminal: bool,
    /// It is made at the first report of unfinished work, so a quick count never touches the terminal.
    bar: Option<ProgressBar>,
    last_line: Instant,
}

impl ProgressLine {
    pub fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        ProgressLine {
            expected_seconds: None,
            is_terminal: std::io::stderr().is_terminal() && !is_dumb,
            bar: None,
            last_line: Instant::now(),
        }
    }

    pub fn show(&mut self, progress: Progress) {
        if progress.fraction >= 1.0 {
            self.expected_seconds = None;
            return self.clear();
        }
        self.show_text(progress.overall(), describe(progress, self.expected_seconds));
    }

    pub fn show_text(&mut self, fraction: f64, text: String) {
        if self.is_terminal {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
            bar.set_message(text.clone());
            if !bar.is_hidden() {
                return;
            }
        }
        if self.last_line.elapsed() >= LINE_EVERY {
            self.last_line = Instant::now();
            note(format_args!("progress: {text}"));
        }
    }

    /// Makes way for other output. The next report draws the bar again.
    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.clear();
    }
}

/// It has no colour, so `NO_COLOR` holds by itself.
fn new_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("[{bar:20}] {wide_msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> "))
}

fn describe(progress: Progress, expected_seconds: Option<f64>) -> String {
    let elapsed = progress.elapsed.as_secs_f64();
    let done = grouped(progress.done.into());
    if let (Some(steps), 0) = (progress.steps, progress.total) {
        return format!("{done} {steps}, {} elapsed", time(elapsed));
    }
    let left = match expected_seconds {
        Some(expected) => Some(seconds_left(progress, expected)),
        None => progress.remaining().map(|left| left.as_secs_f64()),
    };
    let share = percent_done(progress.overall(), left.unwrap_or(0.0));
    let total = grouped(progress.total.into());
    let steps = progress.steps.map(|steps| format!(" {done}/{total} {steps}")).unwrap_or_default();
    format!("{share}{steps}, {} elapsed, ETA {}", time(elapsed), left.map_or("?".into(), time))
}

fn seconds_left(progress: Progress, expected_seconds: f64) -> f64 {
    let expected_of_run = expected_seconds * (1.0 - progress.resumed);
    let seconds = progress.elapsed.as_secs_f64() + WEIGHT_OF_ESTIMATE * expected_of_run;
    seconds / (progress.fraction + WEIGHT_OF_ESTIMATE) * (1.0 - progress.fraction)
}

/// It has so many decimals that it moves about every ten seconds.
fn percent_done(share: f64, seconds_left: f64) -> String {
    let decimals = (seconds_left / 1000.0).log10().ceil().clamp(0.0, 6.0);
    let unit = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (100.0 * share * unit).floor() / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first thousandth of a count of 400 days has taken an hour.
    #[test]
    fn the_time_left_begins_at_the_estimate_and_the_share_keeps_moving() {
        let mut report = None;
        queens::Counter::new().on_progress(|it| report = Some(it)).count(14).unwrap();
        let mut progress = report.unwrap();
        progress.fraction = 0.001;
        progress.elapsed = Duration::from_secs(3600);
        let text = describe(progress, Some(400.0 * 86_400.0));
        assert_eq!(text, "0.10000%, 60.0 min elapsed, ETA 388 days");
    }
}
