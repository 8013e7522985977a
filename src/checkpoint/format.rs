//! The header of a checkpoint, and its records.
//!
//! A file gets the lowest format version that can hold it, so that earlier releases read as many
//! files as they can. Version 1 holds the plain count, version 2 adds every other problem, and
//! version 3 adds the methods `images`, `array` and `permutations`.

use crc32fast::Hasher;

use super::Shard;
use crate::board::{Board, Square};
use crate::engine::{Interval, SumKind};
use crate::methods::Method;
use crate::plan::{Plan, check_method};
use crate::problem::{Problem, Turn};

const NEWEST_VERSION: u32 = 3;

/// How every header begins, in every version.
pub(super) const MAGIC: &str = "queens-checkpoint version=";

/// How a draft begins. Any other line that begins with `#` and is not known is a comment.
pub(super) const DRAFT: &str = "#draft ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) problem: Problem,
    pub(super) method: Method,
    pub(super) positions: u64,
    pub(super) shard: Shard,
}

/// The value of the first `name=value` in a line.
pub(super) fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

pub(super) fn method_in(header: &str) -> Option<Method> {
    Method::ALL.into_iter().find(|method| field(header, "method") == Some(&method.to_string()))
}

/// The fields that state any problem but the plain count, each after a space.
fn statement(problem: &Problem) -> String {
    if problem.is_plain() {
        return String::new();
    }
    let lists = ["queens", "blocked"].into_iter().zip(problem.squares());
    let lists = lists.filter(|(_, squares)| !squares.is_empty());
    let lists = lists.map(|(name, squares)| format!(" {name}={}", Square::list(squares)));
    format!(" counted={}{}", problem.kind(), lists.collect::<String>())
}

fn parse_problem(line: &str) -> Option<Problem> {
    let field = |name: &str| field(line, name);
    let n = field("n")?.parse().ok()?;
    let squares = |name: &str| {
        let names = field(name).into_iter().flat_map(|list| list.split(','));
        names.map(|name| Square::parse(name, n).ok()).collect::<Option<Vec<_>>>()
    };
    let board = Board::new(n).ok()?.with_queens(squares("queens")?).ok()?;
    let board = board.with_blocked(squares("blocked")?).ok()?;
    let all = [
        Problem::Solutions(board.clone().with_torus(true)),
        Problem::Solutions(board),
        Problem::Classes(n),
        Problem::Nodes(n),
        Problem::Symmetric(n, Turn::Half),
        Problem::Symmetric(n, Turn::Quarter),
    ];
    all.into_iter().find(|problem| problem.kind() == field("counted").unwrap_or("solutions"))
}

impl Header {
    pub(super) fn of(plan: &Plan, shard: Shard) -> Header {
        let (problem, positions) = (plan.problem.clone(), plan.whole().end);
        Header { problem, method: plan.method, positions, shard }
    }

    /// What is counted and how, for messages.
    pub(super) fn subject(&self) -> String {
        format!("{} by the {} method", self.problem, self.method)
    }

    /// Whether the positions of the two files mean the same.
    pub(super) fn has_same_subject(&self, other: &Header) -> bool {
        self.problem == other.problem && self.method == other.method
    }

    pub(super) fn line(&self) -> String {
        let Header { problem, method, positions, shard } = self;
        let version = match method {
            Method::Colour | Method::Rows if problem.is_plain() => 1,
            Method::Colour | Method::Rows | Method::Tightest if !problem.is_plain() => 2,
            _ => 3,
        };
        let fields = format!(
            "{MAGIC}{version} n={} method={method} positions={positions} shard={shard}{}",
            problem.size(),
            statement(problem)
        );
        format!("{fields} {:08x}\n", crc32fast::hash(fields.as_bytes()))
    }

    /// Reads a line that begins with [`MAGIC`]. The error is the cause.
    pub(super) fn parse(line: &str) -> Result<Header, String> {
        if let Some(version) = field(line, "version").and_then(|it| it.parse::<u32>().ok())
            && !(1..=NEWEST_VERSION).contains(&version)
        {
            return Err(format!(
                "its format version is {version}, and this release reads 1 to {NEWEST_VERSION}; \
                 use a newer queens"
            ));
        }
        let parsed = || {
            let header = Header {
                problem: parse_problem(line)?,
                method: method_in(line)?,
                positions: field(line, "positions")?.parse().ok()?,
                shard: field(line, "shard")?.parse().ok()?,
            };
            check_method(&header.problem, header.method).ok()?;
            header.line().split_whitespace().eq(line.split_whitespace()).then_some(header)
        };
        parsed().ok_or_else(|| "its header is damaged".into())
    }

    /// Whether a text is a header's beginning, and no more.
    pub(super) fn is_torn(text: &str) -> bool {
        let mut named = text.split(' ').skip(1).collect::<Vec<_>>();
        named.pop();
        let has_begun = text.starts_with(MAGIC) && !text.contains('\n');
        MAGIC.starts_with(text) || has_begun && named.iter().all(|field| field.contains('='))
    }
}

/// Writes and reads the lines below a header. Each ends in a checksum that also covers the problem
/// and the method, so a line is valid in no file of another count.
pub(super) struct LineCodec(Hasher);

impl LineCodec {
    pub(super) fn of(Header { problem, method, .. }: &Header) -> LineCodec {
        let mut checksum = Hasher::new();
        checksum.update(format!("{} {method}{} ", problem.size(), statement(problem)).as_bytes());
        LineCodec(checksum)
    }

    /// Ends some fields with their checksum.
    pub(super) fn seal(&self, fields: &str) -> String {
        let mut checksum = self.0.clone();
        checksum.update(fields.as_bytes());
        format!("{fields} {:08x}\n", checksum.finalize())
    }

    pub(super) fn sum_line(&self, kind: SumKind, interval: &Interval, sum: u128) -> String {
        let mark = if kind == SumKind::Draft { DRAFT } else { "" };
        self.seal(&format!("{mark}{} {} {sum}", interval.start, interval.end))
    }

    /// Reads a record or a draft. Returns `None` for a line that is torn or damaged.
    pub(super) fn parse_sum(&self, line: &str) -> Option<(Interval, u128)> {
        let kind = if line.starts_with(DRAFT) { SumKind::Draft } else { SumKind::Final };
        let mut fields = line.trim_start_matches(DRAFT).split_whitespace();
        let interval: Interval = fields.next()?.parse().ok()?..fields.next()?.parse().ok()?;
        let sum = fields.next()?.parse().ok()?;
        let is_intact =
            self.sum_line(kind, &interval, sum).split_whitespace().eq(line.split_whitespace());
        (is_intact && !interval.is_empty()).then_some((interval, sum))
    }
}
