//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this library that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. The message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, or the content of a file, is not valid.
    #[error("{0}")]
    Invalid(String),
    /// The request is past a limit of the library or of this machine.
    #[error("{0}")]
    Limit(String),
    /// Two results that must be equal are not.
    #[error("{0}")]
    Mismatch(String),
    /// A file could not be read or written.
    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    File {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the operating system answered.
        source: io::Error,
    },
    /// The work was stopped through a [`Cancel`](crate::Cancel).
    #[error("stopped before the end")]
    Cancelled,
}

impl Error {
    pub(crate) fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |source| Error::File { action, path: path.to_owned(), source }
    }

    pub(crate) fn overflow() -> Error {
        Error::Limit("the count does not fit in 128 bits".into())
    }
}
