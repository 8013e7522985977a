//! Shows progress on standard error: a bar in a terminal, and now and then a line elsewhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::Progress;

use super::human::{grouped, time};
use super::streams::note;

const LINE_EVERY: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 1000;

pub struct ProgressLine {
    is_terminal: bool,
    /// It is made at the first report of unfinished work, so a quick count never touches the terminal.
    bar: Option<ProgressBar>,
    last_line: Instant,
}

impl ProgressLine {
    pub fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        ProgressLine {
            is_terminal: std::io::stderr().is_terminal() && !is_dumb,
            bar: None,
            last_line: Instant::now(),
        }
    }

    pub fn show(&mut self, progress: Progress) {
        if progress.fraction >= 1.0 {
            return self.clear();
        }
        self.show_text(progress.overall(), describe(progress));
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

fn describe(progress: Progress) -> String {
    let (done, elapsed) = (grouped(progress.done.into()), time(progress.elapsed.as_secs_f64()));
    if progress.total == 0 {
        return format!("{done} {}, {elapsed} elapsed", progress.steps);
    }
    let eta = progress.remaining().map_or("?".into(), |left| time(left.as_secs_f64()));
    format!(
        "{:.0}% {done}/{} {}, {elapsed} elapsed, ETA {eta}",
        (100.0 * progress.overall()).floor(),
        grouped(progress.total.into()),
        progress.steps,
    )
}
