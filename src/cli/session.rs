//! Makes the library's `Counter` behave as the command should: it shows a progress bar, passes
//! notices on to the user, and stops cleanly on Ctrl-C.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::IsTerminal;
use std::time::Duration;

use queens::{Cancel, Counter, Error, Notice, Problem, Progress, Result};

use super::options::{Hardware, Quiet};
use super::output::human::{damage, plural, verdict};
use super::output::progress::ProgressLine;
use super::output::streams::note;
use super::process::signals;

/// A sample this short gives a rough estimate, and keeps nobody waiting.
pub const BRIEF_SAMPLE: Duration = Duration::from_millis(300);

/// Roughly how long the counter would take for a problem, on the CPUs of this machine.
pub fn rough_seconds(counter: &mut Counter, problem: &Problem) -> Result<f64> {
    let estimate = counter.estimate(problem, None, BRIEF_SAMPLE)?;
    Ok(estimate.core_seconds / estimate.timed_threads as f64)
}

pub struct Session {
    hardware: Hardware,
    pub quiet: Quiet,
    progress: RefCell<ProgressLine>,
    /// A range of sizes makes many counts, which would each give the same warnings.
    warned: RefCell<Vec<Notice>>,
    /// Whether the checkpoint is one that the user did not name.
    is_automatic: Cell<bool>,
    /// Whether some work is in such a checkpoint.
    is_saved: Cell<bool>,
    /// Whether the user has heard of a count that was finished already. A job may have thousands.
    has_told_of_finished: Cell<bool>,
}

impl Session {
    pub fn new(hardware: Hardware, quiet: Quiet) -> Session {
        Session {
            hardware,
            quiet,
            progress: RefCell::new(ProgressLine::new()),
            warned: RefCell::default(),
            is_automatic: false.into(),
            is_saved: false.into(),
            has_told_of_finished: false.into(),
        }
    }

    /// A counter for work that has nothing to save, so a signal ends the program at once.
    pub fn plain_counter(&self) -> Counter<'_> {
        let counter = Counter::new().kernel(self.hardware.kernel).on_notice(|it| self.tell(it));
        let counter = counter.on_progress(|progress| self.show(progress));
        match self.hardware.threads.threads {
            Some(threads) => counter.threads(threads),
            None => counter,
        }
    }

    /// A counter that a signal stops cleanly.
    pub fn counter(&self) -> Counter<'_> {
        self.plain_counter().cancel_on(&signals::cancel())
    }

    /// Starts some work with its stop flag set, so that any refusal comes before other work is done.
    pub fn rehearse<T>(&self, work: impl FnOnce(Counter) -> Result<T>) -> Result<()> {
        let cancel = Cancel::new();
        cancel.cancel();
        match work(self.plain_counter().cancel_on(&cancel)) {
            Ok(_) | Err(Error::Cancelled) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Says that the checkpoints to come are ones that the user did not name.
    pub fn expect_unasked_checkpoints(&self) {
        self.is_automatic.set(true);
    }

    /// Says how long the next count was estimated to take in all.
    pub fn expect_seconds(&self, seconds: f64) {
        self.progress.borrow_mut().expected_seconds = Some(seconds);
    }

    /// Passes a result on. If the count was stopped, it first says what became of the work.
    pub fn tell_if_stopped<T>(&self, result: Result<T>) -> Result<T> {
        match (&result, self.is_saved.get()) {
            (Err(Error::Cancelled), true) => {
                self.warn("stopped; the finished work is saved, and the same command resumes")
            }
            (Err(Error::Cancelled), false) => self.say("stopped"),
            _ => self.clear_progress(),
        }
        result
    }

    pub fn show(&self, progress: Progress) {
        if !self.quiet.quiet {
            self.progress.borrow_mut().show(progress);
        }
    }

    /// Shows progress in the caller's own words.
    pub fn show_text(&self, fraction: f64, text: String) {
        if !self.quiet.quiet {
            self.progress.borrow_mut().show_text(fraction, text);
        }
    }

    pub fn clear_progress(&self) {
        self.progress.borrow_mut().clear();
    }

    /// Writes a line on standard error, unless the user asked for quiet.
    pub fn say(&self, text: impl Display) {
        self.clear_progress();
        self.quiet.say(text);
    }

    /// The same for a line that says yes or no. A terminal shows it in green or in red.
    pub fn say_verdict(&self, is_yes: bool, text: impl Display) {
        self.say(verdict(is_yes, text, std::io::stderr().is_terminal()));
    }

    /// Writes a line on standard error in any case.
    pub fn warn(&self, text: impl Display) {
        self.clear_progress();
        note(text);
    }

    pub fn tell(&self, notice: Notice) {
        match notice {
            Notice::Saving(_) | Notice::Resumed { .. } => self.is_saved.set(true),
            Notice::NotSaving(_) => self.is_saved.set(false),
            _ => {}
        }
        if let Notice::Resumed { records, damaged_lines, fraction, .. } = notice {
            let is_finished = fraction >= 1.0 && self.is_automatic.get();
            if is_finished && self.has_told_of_finished.replace(true) {
                return;
            }
            let records = plural(records, "record");
            let done = (100.0 * fraction).floor();
            let text = match is_finished {
                true => {
                    "resumed from an earlier run; its finished counts are not made again".into()
                }
                false => {
                    format!("resumed from {records}{}; {done:.0}% is done", damage(damaged_lines))
                }
            };
            // A user who named no file must learn why the count does not start from nothing.
            if self.is_automatic.get() { self.warn(text) } else { self.say(text) }
        } else if !notice.is_warning() {
            self.say(notice);
        } else if !self.warned.borrow().contains(&notice) {
            self.warn(format_args!("warning: {notice}"));
            self.warned.borrow_mut().push(notice);
        }
    }
}
