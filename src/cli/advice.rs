//! Says once, and early, that a long count has no checkpoint.

use std::cell::Cell;
use std::time::Duration;

use crate::{Progress, Result};

use super::human::time;
use super::session::Session;
use super::values::MethodName;

pub struct Advice<'a> {
    pub session: &'a Session<'a>,
    pub n: usize,
    pub method: MethodName,
    pub is_due: Cell<bool>,
}

impl Advice<'_> {
    /// On a large board the first seconds say little about the rest, so the whole is sampled.
    pub fn before_start(&self) -> Result<()> {
        if self.is_due.get() && self.n >= if self.method == MethodName::Rows { 21 } else { 23 } {
            let mut counter = self.session.settings.counter().method(self.method.into());
            self.give(counter.estimate(self.n, Duration::from_millis(300))?.seconds);
        }
        Ok(())
    }

    pub fn on_progress(&self, progress: Progress) {
        if let Some(left) =
            progress.remaining().filter(|_| progress.elapsed > Duration::from_secs(3))
        {
            self.give(left.as_secs_f64());
        }
    }

    fn give(&self, seconds: f64) {
        if self.is_due.replace(false) && seconds > 60.0 {
            self.session.say(format_args!(
                "This count will take roughly {}, and a stop loses it. To make it resumable, add: --checkpoint q{}.ckpt",
                time(seconds),
                self.n
            ));
        }
    }
}
