//! Lets a caller stop a count, and lets one failed thread stop the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Error;

/// Stops a count from another thread, a signal handler or the progress callback.
/// Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not set.
    ///
    /// ```
    /// assert!(!queens::Cancel::new().is_cancelled());
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the work return [`Error::Cancelled`] within a fraction of a second.
    ///
    /// ```
    /// let cancel = queens::Cancel::new();
    /// cancel.cancel();
    /// assert!(queens::Counter::new().cancel_on(&cancel).count(20).is_err());
    /// ```
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is set.
    ///
    /// ```
    /// let cancel = queens::Cancel::new();
    /// cancel.clone().cancel();
    /// assert!(cancel.is_cancelled());
    /// ```
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The flags that counting code looks at now and then: the caller's, and one that ends only this run.
#[derive(Default)]
pub(crate) struct Stop {
    caller: Cancel,
    run: AtomicBool,
}

/// The error of code that was asked to stop. It has no size, so inner loops can return it for free.
#[derive(Debug)]
pub(crate) struct Stopped;

pub(crate) type Stoppable<T> = Result<T, Stopped>;

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Error::Cancelled
    }
}

impl Stop {
    pub(crate) fn new(caller: &Cancel) -> Self {
        Stop { caller: caller.clone(), run: AtomicBool::new(false) }
    }

    pub(crate) fn raise(&self) {
        self.run.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Stoppable<()> {
        if self.caller.is_cancelled() || self.run.load(Ordering::Relaxed) {
            return Err(Stopped);
        }
        Ok(())
    }
}
