//! What can go wrong.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::form::Form;

/// The result of anything in this library that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. The message names the cause and, where there is one, the remedy.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An argument, or the content of a file, is not valid.
    Invalid(String),
    /// The input cannot be understood without a further setting.
    #[non_exhaustive]
    Unclear {
        /// What is in doubt.
        cause: String,
        /// The settings, any of which may settle it.
        remedies: Vec<Remedy>,
    },
    /// The request is past a limit of the library or of this machine.
    Limit(String),
    /// Two results that must be equal are not.
    Mismatch(String),
    /// A file could not be read or written.
    #[non_exhaustive]
    File {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the operating system answered.
        source: io::Error,
    },
    /// Another program deleted or replaced a checkpoint while a count was writing to it.
    #[non_exhaustive]
    CheckpointLost {
        /// The checkpoint.
        path: PathBuf,
        /// The file that now holds its work, if a copy could be made.
        rescued: Option<PathBuf>,
    },
    /// The work was stopped through a [`Cancel`](crate::Cancel).
    Cancelled,
}

/// A setting that may get past an [`Error::Unclear`]. It is data, so that a caller can offer it in
/// its own terms, such as the name of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Give the size of the board.
    GiveSize,
    /// Say that rows and columns are numbered from 0.
    NumberFromZero,
    /// Say that they are numbered from 1.
    NumberFromOne,
    /// Say that the boards are written in this form, and have this size.
    GiveForm {
        /// The form.
        form: Form,
        /// The size, unless it has been given.
        size: Option<usize>,
    },
    /// Say that these signs are a queen and a free square.
    GiveSigns([char; 2]),
    /// Say that the board is a torus.
    Torus,
    /// Say that the file is a table of chunks, or one of parts.
    NameTable,
    /// Allow random solutions that are not uniform.
    AllowBias,
    /// Mend the line, or make it a comment.
    Comment,
    /// No setting reads the text, so cut its boards out with another program.
    CutOut,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remedy::GiveSize => f.pad("give N"),
            Remedy::NumberFromZero => f.pad("say that numbers start from 0"),
            Remedy::NumberFromOne => f.pad("say that numbers start from 1"),
            Remedy::GiveForm { form, size: Some(size) } => {
                write!(f, "give the size {size} and the form {form}")
            }
            Remedy::GiveForm { form, size: None } => write!(f, "give the form {form}"),
            Remedy::GiveSigns([queen, free]) => write!(f, "give the signs {queen} and {free}"),
            Remedy::Torus => f.pad("say that the board is a torus"),
            Remedy::NameTable => f.pad("say whether it has chunks or parts"),
            Remedy::AllowBias => f.pad("allow bias, if that does no harm"),
            Remedy::Comment => f.pad("mend the line, or begin it with `# ` if it is no board"),
            Remedy::CutOut => f.pad(
                "cut the boards out with `grep -o`, since no option reads this text \
                 (docs/board-files.md has an example)",
            ),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(cause) | Error::Limit(cause) | Error::Mismatch(cause) => f.pad(cause),
            Error::Unclear { cause, remedies } => {
                let remedies: Vec<String> = remedies.iter().map(Remedy::to_string).collect();
                write!(f, "{cause}; {}", remedies.join(", or "))
            }
            Error::File { action, path, source } => {
                write!(f, "cannot {action} {}: {source}", path.display())
            }
            Error::CheckpointLost { path, rescued } => {
                write!(f, "{} was deleted or replaced during the run; ", path.display())?;
                match rescued {
                    Some(copy) => write!(f, "its work is saved in {}", copy.display()),
                    None => f.write_str("its work could not be saved"),
                }
            }
            Error::Cancelled => f.pad("stopped before the end"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::File { source, .. } => Some(source),
            _ => None,
        }
    }
}

impl Error {
    pub(crate) fn unclear(cause: impl Into<String>, remedies: &[Remedy]) -> Error {
        match remedies {
            [] => Error::Invalid(cause.into()),
            _ => Error::Unclear { cause: cause.into(), remedies: remedies.to_vec() },
        }
    }

    /// Makes a function for `map_err` that says which action failed on which file.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |source| Error::File { action, path: path.to_owned(), source }
    }

    pub(crate) fn overflow() -> Error {
        Error::Limit("the count does not fit in 128 bits".into())
    }
}

/// Adds two counts. A sum that would wrap is an error.
pub(crate) fn add(a: u128, b: u128) -> Result<u128> {
    a.checked_add(b).ok_or_else(Error::overflow)
}

/// Adds any number of counts in the same way.
pub(crate) fn add_all(counts: &[u128]) -> Result<u128> {
    counts.iter().copied().try_fold(0, add)
}
