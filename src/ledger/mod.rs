//! Finished work on file: checkpoints, shards and merging. `docs/long-runs.md` has the format.

mod checkpoint;
mod colorsplit;
mod contents;
mod coverage;
mod format;
mod merge;
mod shard;

use std::fmt;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use contents::read_files;
pub(crate) use coverage::Coverage;
pub use merge::{Merged, Missing, merge};
pub use shard::Shard;

use crate::engine::{Interval, Plan};
use crate::method::countable;
use crate::simd::Isa;
use crate::{Error, Kernel, Method, Result};

/// The count of an empty board by one method, which gives positions their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub(crate) n: usize,
    pub(crate) method: Method,
}

impl Problem {
    /// `Auto` means the colour method here, whatever the size.
    pub(crate) fn new(n: usize, method: Method) -> Result<Self> {
        countable(n)?;
        match method {
            Method::Auto | Method::Colour => Ok(Problem { n, method: Method::Colour }),
            Method::Rows => Ok(Problem { n, method }),
            _ => Err(Error::Invalid(format!(
                "long runs take the colour or the rows method, not {method}"
            ))),
        }
    }

    pub(crate) fn plan(self, isa: Isa) -> Result<Box<dyn Plan>> {
        self.method.plan(&countable(self.n)?, isa)
    }

    /// A plan to ask about positions and costs, which depend on no kernel.
    pub(crate) fn layout(self) -> Result<Box<dyn Plan>> {
        self.plan(Isa::select(Kernel::Scalar)?)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N = {} by the {} method", self.n, self.method)
    }
}

/// An interval and its sum, as a file holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) interval: Interval,
    pub(crate) sum: u128,
    /// Where it stands: an index into the files that were read, and a line from 1.
    pub(crate) file: usize,
    pub(crate) line: usize,
}
