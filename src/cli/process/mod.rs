//! The command as a process: how it ends.

pub mod allocator;
pub mod signals;

use queens::{Error, Result};

/// How a command ended. Each value is its exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    No = 1,
    BadInput = 2,
    Incomplete = 3,
}

impl Exit {
    pub fn done_if(is_yes: bool) -> Exit {
        if is_yes { Exit::Done } else { Exit::No }
    }
}

/// Makes the error for bad usage or input.
pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(reason.into()))
}
