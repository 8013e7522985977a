//! Reads the tables of partial sums that `merge` prints, as text, as CSV or as JSON.
//!
//! They have no checksums, so a line that cannot be read is an error, and is not left out as damaged.

use std::path::Path;

use lazy_regex::{regex, regex_is_match};

use super::Record;
use crate::error::{Error, Result};
use crate::methods::Method;
use crate::text::excerpt;

/// What the lines of a table of partial sums are. Its text does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum SumTable {
    /// The chunks of the colour method, as `--chunks` prints them.
    Chunks,
    /// The parts of the rings method, as `--parts` prints them.
    Parts,
}

impl SumTable {
    pub(super) fn method(self) -> Method {
        match self {
            SumTable::Chunks => Method::Colour,
            SumTable::Parts => Method::Rings,
        }
    }

    pub(super) fn name_of_row(self) -> &'static str {
        match self {
            SumTable::Chunks => "chunk",
            SumTable::Parts => "part",
        }
    }

    /// Returns a record for each row, whose interval counts rows and not positions, and N if the rows have it.
    pub(super) fn read(
        self,
        text: &str,
        path: &Path,
        file: usize,
    ) -> Result<(Vec<Record>, Option<usize>)> {
        let mut records = Vec::new();
        let mut size = None;
        for (line, text) in (1..).zip(text.lines()) {
            let refuse =
                |cause: String| Error::Invalid(format!("{}, line {line}: {cause}", path.display()));
            let row = self.name_of_row();
            let other_row = if self == SumTable::Chunks { "part" } else { "chunk" };
            let words = || regex!(r"[\w.+-]+").find_iter(text).map(|it| it.as_str());
            if text.trim_start().starts_with('#') {
                continue;
            }
            if words().any(|word| word == other_row) {
                return Err(refuse(format!("this is a table of {other_row}s, not of {row}s")));
            }
            let numbers: Option<Vec<u128>> =
                words().filter(|it| !is_name(it)).map(|it| it.parse().ok()).collect();
            let (n, number, sum) = match numbers.as_deref() {
                // A blank line, or the heading of CSV.
                Some([]) => continue,
                Some(&[number, sum]) => (None, number, sum),
                Some(&[n, number, sum]) if words().any(is_name) => {
                    (usize::try_from(n).ok(), number, sum)
                }
                _ => {
                    return Err(refuse(format!(
                        "{} is not the number of a {row} and its whole sum",
                        excerpt(text)
                    )));
                }
            };
            if n.is_some() && *size.get_or_insert(n) != n {
                return Err(refuse("this is of another N than the lines above".into()));
            }
            let number = u64::try_from(number).unwrap_or(u64::MAX);
            records.push(Record { interval: number..number.saturating_add(1), sum, file, line });
        }
        Ok((records, size.flatten()))
    }
}

/// The words that CSV and JSON have beside the numbers.
fn is_name(word: &str) -> bool {
    ["n", "chunk", "part", "sum", "counted", "solutions", "method", "rings"].contains(&word)
}

/// Whether a text has a line that such a table could have.
pub(super) fn is_like_one(text: &str) -> bool {
    regex_is_match!(r#"(?m)^[ "]*\d+[\s,;"]+\d+[ "]*$|\b(chunk|part)\W+(\d+\W+)?sum\b"#, text)
}
