//! What a count has to tell that is no error.

use std::fmt;
use std::path::PathBuf;

use crate::machine::MAX_THREADS;
use crate::text::excerpt;

/// Something that the user of a count should hear of.
/// [`Counter::on_notice`](crate::Counter::on_notice) receives these.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The checkpoint holds work already.
    #[non_exhaustive]
    Resumed {
        /// Its intact lines that hold work.
        records: usize,
        /// Its lines that are torn or damaged, and left out.
        damaged_lines: usize,
        /// The share of the expected work that is done, from 0 to 1.
        fraction: f64,
    },
    /// An automatic checkpoint is being kept in this file.
    Saving(PathBuf),
    /// Another process holds the checkpoint, and is given a few seconds to end.
    WaitingForLock,
    /// The automatic checkpoint cannot be kept, for this reason. The count goes on without it.
    NotSaving(String),
    /// A file among the automatic checkpoints cannot be used, for this reason. It is left as it is.
    UnusedFile(String),
    /// The checkpoint cannot be locked.
    NoLock,
    /// The file system refused, for this reason, to flush the checkpoint to its disk.
    NoSync(String),
    /// Only so many threads could be started, for want of memory or because the system refused more.
    FewerThreads(usize),
    /// `RAYON_NUM_THREADS` has this value, which is no number of threads.
    IgnoredThreads(String),
}

impl Notice {
    /// Whether something is amiss, so that even a quiet program should show it.
    ///
    /// ```
    /// assert!(queens::Notice::NoLock.is_warning() && !queens::Notice::WaitingForLock.is_warning());
    /// ```
    pub fn is_warning(&self) -> bool {
        !matches!(self, Notice::Resumed { .. } | Notice::Saving(_) | Notice::WaitingForLock)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Resumed { fraction, .. } => {
                write!(f, "resumed with {:.0}% done", (100.0 * fraction).floor())
            }
            Notice::Saving(file) => write!(f, "saving the finished work in {}", file.display()),
            Notice::WaitingForLock => {
                f.write_str("another process holds the checkpoint; waiting a few seconds for it")
            }
            Notice::NotSaving(cause) => {
                write!(
                    f,
                    "this count goes on without a checkpoint, so a stop loses its new work: {cause}"
                )
            }
            Notice::UnusedFile(cause) => write!(f, "saved work is left as it is, unused: {cause}"),
            Notice::NoLock => f.write_str(
                "the checkpoint has no lock, since its file system gives none; \
                 make sure that no other run uses the file",
            ),
            Notice::NoSync(cause) => write!(
                f,
                "the checkpoint cannot be flushed to its disk ({cause}), \
                 so a crash of the machine may lose its latest records"
            ),
            Notice::FewerThreads(threads) => write!(
                f,
                "the limits on memory or on threads leave room for only {threads} thread(s)"
            ),
            Notice::IgnoredThreads(value) => write!(
                f,
                "RAYON_NUM_THREADS = {} is ignored; it may be 1 to {MAX_THREADS}",
                excerpt(value)
            ),
        }
    }
}
