//! The lines of a checkpoint. The plain count has format 1; format 2 also states its problem.

use crc32fast::Hasher;

use super::Shard;
use crate::engine::Interval;
use crate::job::{Job, Way};
use crate::{Board, Problem, Square, Turn};

const NEWEST_VERSION: u32 = 2;

/// How every header begins, in every version.
pub(super) const MAGIC: &str = "queens-checkpoint version=";

/// How a draft begins. Releases that know no drafts take it for a comment.
pub(super) const DRAFT: &str = "#draft ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) job: Job,
    pub(super) positions: u64,
    pub(super) shard: Shard,
}

/// The fields that format 2 adds, each after a space.
fn statement(problem: &Problem) -> String {
    if problem.is_plain() {
        return String::new();
    }
    let lists = ["queens", "blocked"].into_iter().zip(problem.squares());
    let lists = lists.filter(|(_, squares)| !squares.is_empty());
    let lists = lists.map(|(name, squares)| format!(" {name}={}", Square::list(squares)));
    format!(" counted={}{}", problem.kind(), lists.collect::<String>())
}

fn parse_problem<'a>(field: impl Fn(&str) -> Option<&'a str>) -> Option<Problem> {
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
    pub(super) fn line(&self) -> String {
        let Header { job: Job { problem, way }, positions, shard } = self;
        let (version, n) = (if problem.is_plain() { 1 } else { 2 }, problem.size());
        let fields = format!(
            "{MAGIC}{version} n={n} method={way} positions={positions} shard={shard}{}",
            statement(problem)
        );
        format!("{fields} {:08x}\n", crc32fast::hash(fields.as_bytes()))
    }

    /// Reads a line that begins with [`MAGIC`]. The error is the cause.
    pub(super) fn parse(line: &str) -> Result<Header, String> {
        let field = |name: &str| {
            line.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
        };
        if let Some(version) = field("version").and_then(|version| version.parse::<u32>().ok())
            && !(1..=NEWEST_VERSION).contains(&version)
        {
            return Err(format!(
                "its format version is {version}, and this release reads 1 to {NEWEST_VERSION}; use a newer queens"
            ));
        }
        let parsed = || {
            let way =
                Way::RECORDED.into_iter().find(|way| field("method") == Some(&way.to_string()))?;
            let header = Header {
                job: Job::by(parse_problem(field)?, way).ok()?,
                positions: field("positions")?.parse().ok()?,
                shard: field("shard")?.parse().ok()?,
            };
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

/// Writes and reads the sums of one job. Their checksums also cover the job, so that a line is valid
/// in no other job's file.
pub(super) struct SumLines(Hasher);

impl SumLines {
    pub(super) fn of(Job { problem, way }: &Job) -> SumLines {
        let mut checksum = Hasher::new();
        checksum.update(format!("{} {way}{} ", problem.size(), statement(problem)).as_bytes());
        SumLines(checksum)
    }

    /// `mark` is [`DRAFT`], or nothing for a record.
    pub(super) fn line(&self, mark: &str, interval: &Interval, sum: u128) -> String {
        let fields = format!("{mark}{} {} {sum}", interval.start, interval.end);
        let mut checksum = self.0.clone();
        checksum.update(fields.as_bytes());
        format!("{fields} {:08x}\n", checksum.finalize())
    }

    /// Nothing for a line that is torn or damaged.
    pub(super) fn parse(&self, mark: &str, line: &str) -> Option<(Interval, u128)> {
        let mut fields = line.strip_prefix(mark)?.split_whitespace();
        let interval: Interval = fields.next()?.parse().ok()?..fields.next()?.parse().ok()?;
        let sum = fields.next()?.parse().ok()?;
        let is_intact =
            self.line(mark, &interval, sum).split_whitespace().eq(line.split_whitespace());
        (is_intact && !interval.is_empty()).then_some((interval, sum))
    }
}
