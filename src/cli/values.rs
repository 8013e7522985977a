//! The values that options take.

use std::ops::RangeInclusive;

use crate::{Board, Kernel, MAX_COUNT_SIZE, MAX_THREADS, Method};
use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MethodName {
    /// The fastest that applies
    Auto,
    /// The bitmask search, split at the first two rows and halved by the mirror
    Rows,
    /// Black and white squares counted apart: far faster, for the empty board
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
            "N must be a whole number from 0 to {MAX_COUNT_SIZE}, or a range such as 4..12; `queens help` lists the commands"
        )
    };
    match ends(text) {
        // A board with given queens may be wider.
        None => Ok(Sizes::One(board_size(text).map_err(allowed)?)),
        Some((first, last)) => {
            ascending(count_size(first).map_err(allowed)?, count_size(last).map_err(allowed)?)
                .map(Sizes::Range)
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

pub fn chunks(text: &str) -> Result<Chunks, String> {
    if text == "all" {
        return Ok(Chunks::All);
    }
    let chunk = |text: &str| {
        number_in(text, 0..=4095).map_err(|_| {
            "chunks are `all`, or a list such as 0,4,16-19 of numbers from 0 to 4095".to_owned()
        })
    };
    let mut chunks = std::collections::BTreeSet::new();
    for item in text.split(',') {
        let (first, last) = ends(item).unwrap_or((item, item));
        chunks.extend(ascending(chunk(first)?, chunk(last)?)?);
    }
    Ok(Chunks::Listed(chunks.into_iter().collect()))
}

/// Ascending chunks, as `--chunks` takes them.
pub fn chunk_list(chunks: &[usize]) -> String {
    let runs = chunks.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
