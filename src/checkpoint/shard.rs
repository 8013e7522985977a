//! The name of a shard.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::methods::Method;
use crate::plan::{Purpose, SavedBy, choose_method};
use crate::problem::Problem;
use crate::text::excerpt;

/// One of several shares of a count that cost about the same. It is written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    index: usize,
    of: usize,
}

impl Shard {
    /// The most shards that a count may have.
    pub const MOST: usize = 65_536;
    pub(crate) const WHOLE: Shard = Shard { index: 1, of: 1 };

    /// Shard `index`, from 1, of at most 65,536.
    ///
    /// ```
    /// assert_eq!(queens::Shard::new(2, 8)?.to_string(), "2/8");
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new(index: usize, of: usize) -> Result<Shard> {
        if index == 0 || index > of || of > Shard::MOST {
            return Err(Error::Invalid(format!(
                "there is no shard {index}/{of}; i/k needs 1 ≤ i ≤ k ≤ {}",
                Shard::MOST
            )));
        }
        Ok(Shard { index, of })
    }

    /// Which shard this is, from 1.
    ///
    /// ```
    /// assert_eq!(queens::Shard::new(2, 8)?.index(), 2);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    ///
    /// ```
    /// assert_eq!(queens::Shard::new(2, 8)?.of(), 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn of(self) -> usize {
        self.of
    }

    /// The method that a new shard of a problem takes, unless it is told another. It is the same
    /// on every machine.
    ///
    /// ```
    /// let problem = queens::Problem::Solutions(queens::Board::new(24)?);
    /// assert_eq!(queens::Shard::usual_method(&problem), queens::Method::Rings);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn usual_method(problem: &Problem) -> Method {
        choose_method(problem, Method::Auto, Purpose::first_shard(), SavedBy::default())
            .expect("the rule for shards has a method for every problem")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
        let (index, of) = numbers.ok_or_else(|| {
            Error::Invalid(format!("{} is not a shard; write i/k, such as 2/8", excerpt(text)))
        })?;
        Shard::new(index, of)
    }
}
