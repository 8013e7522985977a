//! What can go wrong.

use std::path::{Path, PathBuf};
use std::{fmt, io};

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

/// A setting that would get past an [`Error::Invalid`], so that a caller can offer it in its own
/// terms. The error's message ends in the remedy's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// The input does not tell the size of the board.
    GiveSize,
    /// The input seems to number rows and columns from 0.
    NumberFromZero,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Remedy::GiveSize => "give N",
            Remedy::NumberFromZero => "say that numbers start from 0",
        })
    }
}

impl Remedy {
    pub(crate) fn for_cause(self, cause: impl fmt::Display) -> Error {
        Error::Invalid(format!("{cause}; {self}"))
    }
}

impl Error {
    /// The setting that would get past this error, if there is one.
    ///
    /// ```
    /// let error = queens::Board::parse(b"b4 d5", None).unwrap_err();
    /// assert_eq!(error.remedy(), Some(queens::Remedy::GiveSize));
    /// ```
    pub fn remedy(&self) -> Option<Remedy> {
        let Error::Invalid(message) = self else { return None };
        [Remedy::GiveSize, Remedy::NumberFromZero]
            .into_iter()
            .find(|remedy| message.ends_with(&format!("; {remedy}")))
    }

    pub(crate) fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |source| Error::File { action, path: path.to_owned(), source }
    }

    pub(crate) fn overflow() -> Error {
        Error::Limit("the count does not fit in 128 bits".into())
    }
}
