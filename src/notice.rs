//! What a count has to tell that is no error.

use std::fmt;

/// Something that the user of a count should hear of. See [`Counter::on_notice`](crate::Counter::on_notice).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The checkpoint holds work already.
    #[non_exhaustive]
    Resumed {
        /// Its intact records.
        records: usize,
        /// Its lines that are torn or damaged, and left out.
        damaged_lines: usize,
        /// The share of the run's expected cost that is done, from 0 to 1.
        fraction: f64,
    },
    /// Another process holds the checkpoint, and is given a few seconds to end.
    WaitingForLock,
    /// The checkpoint's file system has no locks.
    NoLock,
    /// `RAYON_NUM_THREADS` has this value, which is no number of threads.
    IgnoredThreads(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Resumed { fraction, .. } => {
                write!(f, "resumed with {:.0}% done", (100.0 * fraction).floor())
            }
            Notice::WaitingForLock => {
                f.write_str("another process holds the checkpoint; waiting a few seconds for it")
            }
            Notice::NoLock => f.write_str(
                "the checkpoint has no lock, since its file system gives none; \
                 make sure that no other run uses the file",
            ),
            Notice::IgnoredThreads(value) => write!(
                f,
                "RAYON_NUM_THREADS = {} is ignored; it may be 1 to {}",
                crate::text::excerpt(value),
                crate::MAX_THREADS
            ),
        }
    }
}
