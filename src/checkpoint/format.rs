//! The header of a checkpoint, and its records.
//!
//! Every version of the format is read, but only the newest is written. An earlier release then
//! refuses the file, and cannot add work that the file's notes would credit to this one.

use crc32fast::Hasher;

use super::Shard;
use crate::board::{Board, Square};
use crate::engine::{Bookmark, Interval, Work};
use crate::methods::Method;
use crate::plan::{Plan, check_method};
use crate::problem::{Problem, Turn};

pub(super) const NEWEST_VERSION: u32 = 5;

/// How every header begins, in every version.
pub(super) const MAGIC: &str = "queens-checkpoint version=";

/// How a draft and a bookmark begin. A line that begins with `#` and is not known is a comment.
pub(super) const DRAFT: &str = "#draft ";
pub(super) const BOOKMARK: &str = "#bookmark ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) version: u32,
    pub(super) problem: Problem,
    pub(super) method: Method,
    pub(super) positions: u64,
    pub(super) shard: Shard,
}

/// The value of the first `name=value` in a line.
pub(super) fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

fn method_in(header: &str) -> Option<Method> {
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

/// A text that only this problem has.
pub(super) fn problem_key(problem: &Problem) -> String {
    format!("n={}{}", problem.size(), statement(problem))
}

/// The same for the problem of a header. This is far quicker than to parse the line.
pub(super) fn problem_key_in(header: &str) -> String {
    let is_of_problem = |field: &&str| {
        ["n=", "counted=", "queens=", "blocked="].iter().any(|name| field.starts_with(name))
    };
    header.split_whitespace().filter(is_of_problem).collect::<Vec<_>>().join(" ")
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
        Header {
            version: NEWEST_VERSION,
            problem: plan.problem.clone(),
            method: plan.method,
            positions: plan.whole().end,
            shard,
        }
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
        let Header { version, problem, method, positions, shard } = self;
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
                version: field(line, "version")?.parse().ok()?,
                problem: parse_problem(line)?,
                method: method_in(line)?,
                positions: field(line, "positions")?.parse().ok()?,
                shard: field(line, "shard")?.parse().ok()?,
            };
            check_method(&header.problem, header.method).ok()?;
            has_same_words(&header.line(), line).then_some(header)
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

    pub(super) fn lines(&self, work: &Work) -> String {
        match work {
            Work::Finished(sums) => {
                sums.iter().map(|(interval, sum)| self.sum_line("", interval, *sum)).collect()
            }
            Work::Draft(slices, sum) => self.sum_line(DRAFT, slices, *sum),
            Work::Bookmark(bookmark) => self.bookmark_line(bookmark),
        }
    }

    fn sum_line(&self, mark: &str, interval: &Interval, sum: u128) -> String {
        self.seal(&format!("{mark}{} {} {sum}", interval.start, interval.end))
    }

    fn bookmark_line(&self, Bookmark { position, sum, path }: &Bookmark) -> String {
        let choices: Vec<String> = path.iter().map(u32::to_string).collect();
        self.seal(&format!("{BOOKMARK}{position} {} {sum}", choices.join(",")))
    }

    /// Reads a record or a draft. Returns `None` for a line that is torn or damaged.
    pub(super) fn parse_sum(&self, line: &str) -> Option<(Interval, u128)> {
        let mark = if line.starts_with(DRAFT) { DRAFT } else { "" };
        let mut fields = line[mark.len()..].split_whitespace();
        let interval: Interval = fields.next()?.parse().ok()?..fields.next()?.parse().ok()?;
        let sum = fields.next()?.parse().ok()?;
        let is_intact = has_same_words(&self.sum_line(mark, &interval, sum), line);
        (is_intact && !interval.is_empty()).then_some((interval, sum))
    }

    /// The same for a bookmark.
    pub(super) fn parse_bookmark(&self, line: &str) -> Option<Bookmark> {
        let mut fields = line.strip_prefix(BOOKMARK)?.split_whitespace();
        let position = fields.next()?.parse().ok()?;
        let path = fields.next()?.split(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let sum = fields.next()?.parse().ok()?;
        let bookmark = Bookmark { position, sum, path };
        has_same_words(&self.bookmark_line(&bookmark), line).then_some(bookmark)
    }
}

/// A line is intact if writing what was read gives it again, but for spaces that an editor changed.
pub(super) fn has_same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}
