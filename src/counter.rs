//! The settings of the library. Its verbs are methods of [`Counter`], and each has a file of its
//! own beside this one.

use std::fmt;

use crate::engine::{Cancel, Engine, Progress};
use crate::error::{Error, Result};
use crate::machine::{self, MAX_THREADS};
use crate::methods::Method;
use crate::notice::Notice;
use crate::simd::Kernel;

/// Counts with the given settings. No result depends on them.
///
/// ```
/// use queens::{Cancel, Counter, Error};
///
/// let cancel = Cancel::new();
/// let mut counter = Counter::new().cancel_on(&cancel).on_progress(|progress| {
///     assert!(progress.done < progress.total);
///     cancel.cancel();
/// });
/// assert!(matches!(counter.count(23), Err(Error::Cancelled)));
/// ```
#[must_use]
pub struct Counter<'a> {
    threads: Option<usize>,
    pub(crate) method: Method,
    pub(crate) kernel: Kernel,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Box<dyn FnMut(Progress) + 'a>,
    pub(crate) notices: Box<dyn FnMut(Notice) + 'a>,
}

impl Default for Counter<'_> {
    fn default() -> Self {
        Counter {
            threads: None,
            method: Method::Auto,
            kernel: Kernel::Auto,
            cancel: Cancel::new(),
            progress: Box::new(drop),
            notices: Box::new(drop),
        }
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Counter");
        fields.field("threads", &self.threads).field("method", &self.method);
        fields.field("kernel", &self.kernel).field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

impl<'a> Counter<'a> {
    /// The fastest method and kernel, on the default number of threads.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most threads to use, from 1 to [`MAX_THREADS`]. The default is `RAYON_NUM_THREADS`
    /// if that is valid, or else the number of CPUs that this process may use.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().threads(3).count(12)?.threads, 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Counter { threads: Some(threads), ..self }
    }

    /// Chooses the method.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().method(queens::Method::Colour).count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn method(self, method: Method) -> Self {
        Counter { method, ..self }
    }

    /// Chooses the kernel. A count fails if this CPU lacks it.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().kernel(queens::Kernel::Scalar).count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn kernel(self, kernel: Kernel) -> Self {
        Counter { kernel, ..self }
    }

    /// Makes counts stop with [`Error::Cancelled`] once the flag is set.
    ///
    /// ```
    /// let cancel = queens::Cancel::new();
    /// let mut counter = queens::Counter::new().cancel_on(&cancel);
    /// std::thread::spawn(move || cancel.cancel());
    /// assert!(matches!(counter.count(23), Err(queens::Error::Cancelled)));
    /// ```
    pub fn cancel_on(self, cancel: &Cancel) -> Self {
        Counter { cancel: cancel.clone(), ..self }
    }

    /// Calls back on the calling thread about ten times a second, and when a count ends.
    ///
    /// ```
    /// let mut fraction = 0.0;
    /// queens::Counter::new().on_progress(|progress| fraction = progress.fraction).count(8)?;
    /// assert_eq!(fraction, 1.0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn on_progress(self, callback: impl FnMut(Progress) + 'a) -> Self {
        Counter { progress: Box::new(callback), ..self }
    }

    /// Calls back on the calling thread with what a user should hear of, but that stops nothing.
    ///
    /// ```
    /// let mut notices = Vec::new();
    /// queens::Counter::new().threads(1).on_notice(|notice| notices.push(notice)).count(8)?;
    /// assert_eq!(notices, []);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn on_notice(self, callback: impl FnMut(Notice) + 'a) -> Self {
        Counter { notices: Box::new(callback), ..self }
    }

    /// The most threads that a count will use, or why the setting is not valid.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().threads(3).thread_count()?, 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn thread_count(&mut self) -> Result<usize> {
        match (self.threads, machine::threads_in_environment()) {
            (Some(threads @ 1..=MAX_THREADS), _) | (None, Some(Ok(threads))) => Ok(threads),
            (Some(threads), _) => Err(Error::Invalid(format!(
                "the number of threads may be 1 to {MAX_THREADS}, not {threads}"
            ))),
            (None, Some(Err(value))) => {
                (self.notices)(Notice::IgnoredThreads(value));
                Ok(machine::cpus())
            }
            (None, None) => Ok(machine::cpus()),
        }
    }

    /// Refuses a setting that is not valid. Unlike [`Counter::thread_count`], this does not ask the system.
    pub(crate) fn check_threads(&mut self) -> Result<()> {
        if self.threads.is_some() { self.thread_count().map(drop) } else { Ok(()) }
    }

    /// Makes the engine for one call.
    pub(crate) fn engine(&mut self) -> Result<Engine<'_>> {
        let threads = self.thread_count()?;
        Ok(Engine::new(threads, &self.cancel, &mut *self.progress, &mut *self.notices))
    }
}
