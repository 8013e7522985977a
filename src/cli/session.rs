//! What the commands that count have in common: threads, kernel, progress and summary.

use std::cell::RefCell;
use std::fmt;
use std::sync::Once;

use crate::{Cancel, Counter, Error, Method, Notice, Progress, Result};

use super::human::{damage, plural};
use super::output::{CLOSED, Format, note};
use super::progress::Display;
use super::signals;
use super::values::{self, KernelName};

#[derive(clap::Args)]
pub struct Settings {
    /// Threads [default: RAYON_NUM_THREADS, or the CPUs that this process may use]
    #[arg(short = 'j', long, value_name = "K", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The instruction set; `queens info` lists those of this CPU
    #[arg(long, value_enum, default_value = "auto")]
    kernel: KernelName,
    #[command(flatten)]
    pub report: Report,
}

#[derive(clap::Args)]
pub struct Report {
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub quiet: Quiet,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Quiet {
    /// Print no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl Quiet {
    /// Writes a line on standard error, unless asked not to.
    pub fn say(self, text: impl fmt::Display) {
        if !self.quiet && !CLOSED.is_cancelled() {
            note(text);
        }
    }

    /// Warnings are given even so.
    pub fn tell(self, notice: Notice) {
        static THREADS: Once = Once::new();
        match notice {
            Notice::Resumed { records, damaged_lines, fraction } => self.say(format_args!(
                "resumed from {}{}; {:.0}% is done",
                plural(records, "record"),
                damage(damaged_lines),
                (100.0 * fraction).floor()
            )),
            Notice::WaitingForLock => self.say(notice),
            Notice::NoLock => note(format_args!("warning: {notice}")),
            Notice::IgnoredThreads(_) => {
                THREADS.call_once(|| note(format_args!("warning: {notice}")))
            }
        }
    }
}

impl Settings {
    /// A counter that a signal stops, and that shows no progress.
    pub fn counter<'a>(&self) -> Counter<'a> {
        let (counter, quiet) = (Counter::new().kernel(self.kernel.into()), self.report.quiet);
        let counter = counter.cancel_on(&signals::cancel()).on_notice(move |it| quiet.tell(it));
        match self.threads {
            Some(threads) => counter.threads(threads),
            None => counter,
        }
    }
}

pub struct Session<'a> {
    pub settings: &'a Settings,
    display: RefCell<Display>,
}

impl<'a> Session<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Session { settings, display: RefCell::new(Display::new()) }
    }

    pub fn counter(&self, method: impl Into<Method>) -> Counter<'_> {
        self.settings.counter().method(method.into()).on_progress(|progress| self.show(progress))
    }

    pub fn show(&self, progress: Progress) {
        if !self.settings.report.quiet.quiet {
            self.display.borrow_mut().show(progress);
        }
    }

    pub fn clear_bar(&self) {
        self.display.borrow_mut().clear();
    }

    pub fn say(&self, text: impl fmt::Display) {
        self.clear_bar();
        self.settings.report.quiet.say(text);
    }
}

/// Starts a count with its stop flag set, so that a refusal comes before any other work.
pub fn rehearse<T>(counter: Counter, count: impl FnOnce(&mut Counter) -> Result<T>) -> Result<()> {
    let cancel = Cancel::new();
    cancel.cancel();
    match count(&mut counter.cancel_on(&cancel)) {
        Ok(_) | Err(Error::Cancelled) => Ok(()),
        Err(error) => Err(error),
    }
}
