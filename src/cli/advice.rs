//! Says once, and early, that a long count has no checkpoint.

use std::cell::Cell;
use std::time::Duration;

use super::human::time;
use super::problems::file_stem;
use super::session::Session;
use crate::{Method, Problem, Progress, Result};

pub struct Advice<'a> {
    session: &'a Session<'a>,
    file_stem: String,
    is_due: Cell<bool>,
}

impl<'a> Advice<'a> {
    /// On a large, empty board the first seconds say little about the rest, so the whole is sampled.
    pub fn new(session: &'a Session, problem: &Problem, method: Method) -> Result<Self> {
        let is_due = matches!(method, Method::Auto | Method::Rows | Method::Colour)
            && !session.settings.report.quiet.quiet;
        let advice = Advice { session, file_stem: file_stem(problem), is_due: Cell::new(is_due) };
        let is_large = problem.size() >= if method == Method::Rows { 21 } else { 23 };
        if is_due && is_large && (problem.is_plain() || matches!(problem, Problem::Classes(_))) {
            let mut counter = session.settings.counter().method(method);
            let estimate = counter.estimate_problem(problem, 1, Duration::from_millis(300))?;
            advice.give(estimate.seconds_here());
        }
        Ok(advice)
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
                "This count will take roughly {}, and a stop loses it. To make it resumable, add: --checkpoint {}.ckpt",
                time(seconds),
                self.file_stem
            ));
        }
    }
}
