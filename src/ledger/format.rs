//! The lines of a checkpoint, format version 1.

use super::{Problem, Shard};
use crate::Method;
use crate::engine::Interval;

const VERSION: &str = "1";

/// How every header begins, in every version.
pub(super) const MAGIC: &str = "queens-checkpoint version=";

/// No header of this version is longer.
pub(super) const LONGEST_HEADER: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) problem: Problem,
    pub(super) positions: u64,
    pub(super) shard: Shard,
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

impl Header {
    pub(super) fn line(&self) -> String {
        let Header { problem: Problem { n, method }, positions, shard } = self;
        let fields =
            format!("{MAGIC}{VERSION} n={n} method={method} positions={positions} shard={shard}");
        format!("{fields} {}\n", checksum(&fields))
    }

    /// Reads a line that begins with [`MAGIC`]. The error is the cause.
    pub(super) fn parse(line: &str) -> Result<Header, String> {
        let fields: Vec<&str> = line[MAGIC.len()..].split_whitespace().collect();
        if let Some(version) = fields
            .first()
            .and_then(|field| field.parse::<u32>().ok())
            .filter(|version| version.to_string() != VERSION)
        {
            return Err(format!(
                "its format version is {version}, and this release reads {VERSION}; use a newer queens"
            ));
        }
        let parsed = || {
            let value = |index: usize| Some(fields.get(index)?.split_once('=')?.1);
            let method = [Method::Colour, Method::Rows]
                .into_iter()
                .find(|method| value(2) == Some(&method.to_string()))?;
            let problem = Problem::new(value(1)?.parse().ok()?, method).ok()?;
            let header = Header {
                problem,
                positions: value(3)?.parse().ok()?,
                shard: value(4)?.parse().ok()?,
            };
            header.line().split_whitespace().eq(line.split_whitespace()).then_some(header)
        };
        parsed().ok_or_else(|| "its header is damaged".into())
    }
}

/// How a draft begins. Releases that know no drafts take it for a comment.
pub(super) const DRAFT: &str = "#draft ";

/// `mark` is [`DRAFT`], or nothing for a record. The checksum also covers the problem, so the line
/// is valid in no other problem's file.
pub(super) fn sum_line(
    Problem { n, method }: Problem,
    mark: &str,
    interval: &Interval,
    sum: u128,
) -> String {
    let fields = format!("{mark}{} {} {sum}", interval.start, interval.end);
    format!("{fields} {}\n", checksum(&format!("{n} {method} {fields}")))
}

/// Nothing for a line that is torn or damaged.
pub(super) fn parse_sum(problem: Problem, mark: &str, line: &str) -> Option<(Interval, u128)> {
    let mut fields = line.strip_prefix(mark)?.split_whitespace();
    let interval: Interval = fields.next()?.parse().ok()?..fields.next()?.parse().ok()?;
    let sum = fields.next()?.parse().ok()?;
    let is_intact =
        sum_line(problem, mark, &interval, sum).split_whitespace().eq(line.split_whitespace());
    (is_intact && !interval.is_empty()).then_some((interval, sum))
}
