//! The values that options take.

use std::ops::RangeInclusive;
use std::path::Path;

use super::input::read_file;
use crate::text::{decode, excerpt};
use crate::{Board, Kernel, MAX_COUNT_SIZE, MAX_THREADS, Method, Turn};
use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MethodName {
    /// The fastest that applies
    Auto,
    /// The bitmask search, split at the first two rows and halved by the mirror
    Rows,
    /// Black and white squares counted apart: far faster, for flat boards up to N = 32
    #[value(alias = "color")]
    Colour,
    /// The classic backtracker, for learners
    Array,
    /// All N! permutations, for learners
    Permutations,
}

impl From<MethodName> for Method {
    fn from(name: MethodName) -> Method {
        match name {
            MethodName::Auto => Method::Auto,
            MethodName::Rows => Method::Rows,
            MethodName::Colour => Method::Colour,
            MethodName::Array => Method::Array,
            MethodName::Permutations => Method::Permutations,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum KernelName {
    Auto,
    Scalar,
    Avx2,
    Avx512,
    Neon,
}

impl From<KernelName> for Kernel {
    fn from(name: KernelName) -> Kernel {
        match name {
            KernelName::Auto => Kernel::Auto,
            KernelName::Scalar => Kernel::Scalar,
            KernelName::Avx2 => Kernel::Avx2,
            KernelName::Avx512 => Kernel::Avx512,
            KernelName::Neon => Kernel::Neon,
        }
    }
}

fn number_in(text: &str, allowed: RangeInclusive<usize>) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| {
        format!("it must be a whole number from {} to {}", allowed.start(), allowed.end())
    })
}

pub fn threads(text: &str) -> Result<usize, String> {
    number_in(text, 1..=MAX_THREADS)
}

pub fn count_size(text: &str) -> Result<usize, String> {
    number_in(text, 0..=MAX_COUNT_SIZE)
}

pub fn board_size(text: &str) -> Result<usize, String> {
    number_in(text, 0..=Board::MAX_SIZE)
}

pub fn shards(text: &str) -> Result<usize, String> {
    number_in(text, 1..=crate::Shard::MOST)
}

pub fn sample_size(text: &str) -> Result<usize, String> {
    number_in(text, 1..=u32::MAX as usize)
}

/// The ends of `4..6` or `4-6`.
fn ends(text: &str) -> Option<(&str, &str)> {
    ["..=", "..", "-"].into_iter().find_map(|dash| text.split_once(dash))
}

fn ascending(first: usize, last: usize) -> Result<RangeInclusive<usize>, String> {
    if first > last {
        return Err(format!("the range is reversed; write {last}..{first}"));
    }
    Ok(first..=last)
}

#[derive(Clone)]
pub enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

pub fn sizes(text: &str) -> Result<Sizes, String> {
    let allowed = |_| {
        format!(
            "N must be a whole number from 0 to {MAX_COUNT_SIZE} ({} with --symmetry), or a range such as 4..12; `queens help` lists the commands",
            Turn::MAX_SIZE
        )
    };
    match ends(text) {
        // A board with given queens may be wider.
        None => Ok(Sizes::One(board_size(text).map_err(allowed)?)),
        Some((first, last)) => {
            let end = |text: &str| number_in(text, 0..=Turn::MAX_SIZE).map_err(allowed);
            ascending(end(first)?, end(last)?).map(Sizes::Range)
        }
    }
}

#[derive(Clone)]
pub enum Chunks {
    All,
    Listed(Vec<usize>),
}

impl Chunks {
    pub fn of_size(&self, n: usize) -> Vec<usize> {
        match self {
            Chunks::All => (0..crate::Counter::chunk_count(n)).collect(),
            Chunks::Listed(chunks) => chunks.clone(),
        }
    }
}

/// A list, or else the name of a file that holds one.
pub fn chunks(text: &str) -> Result<Chunks, String> {
    const MOST_BYTES: usize = 1 << 20;
    let (listed, path) = (chunk_list(text), Path::new(text));
    if listed.is_ok() || !(path.exists() || path == "-") {
        return listed;
    }
    let bytes = read_file(path, MOST_BYTES).map_err(|error| error.to_string())?;
    chunk_list(&decode(&bytes).0)
}

/// Commas, spaces and line ends part the items, and `#` begins a comment.
fn chunk_list(text: &str) -> Result<Chunks, String> {
    const ALLOWED: &str = "chunks are `all`, a list such as 0,4,16-19 of numbers from 0 to 4095, or a file that holds one";
    if text.trim() == "all" {
        return Ok(Chunks::All);
    }
    // A space beside a dash does not end a range.
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(|line| {
        let words: Vec<&str> = line.split('#').next().unwrap_or(line).split_whitespace().collect();
        ["..=", "..", "-"].into_iter().fold(words.join(","), |line, dash| {
            line.replace(&format!(",{dash}"), dash).replace(&format!("{dash},"), dash)
        })
    });
    let mut chunks = std::collections::BTreeSet::new();
    for item in lines.collect::<Vec<_>>().join(",").split(',').filter(|item| !item.is_empty()) {
        let chunk = |end: &str| {
            number_in(end, 0..=4095)
                .map_err(|_| format!("{} is no chunk; {ALLOWED}", excerpt(item)))
        };
        let (first, last) = ends(item).unwrap_or((item, item));
        chunks.extend(ascending(chunk(first)?, chunk(last)?)?);
    }
    if chunks.is_empty() {
        return Err(format!("the list is empty; {ALLOWED}"));
    }
    Ok(Chunks::Listed(chunks.into_iter().collect()))
}

/// Ascending numbers, as `--chunks` and `sbatch --array` take them.
pub fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
