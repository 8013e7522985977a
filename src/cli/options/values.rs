//! Parses the values that options take.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use queens::{Board, MAX_COUNT_SIZE, MAX_SAMPLED_SIZE, MAX_THREADS, Shard, Turn};

use crate::cli::output::files::read_text;
use crate::cli::output::human::printable;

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
    number_in(text, 1..=Shard::MOST)
}

/// `all` is the largest number.
pub fn sample_size(text: &str) -> Result<usize, String> {
    if text == "all" {
        return Ok(usize::MAX);
    }
    number_in(text, 1..=u32::MAX as usize).map_err(|cause| cause + ", or `all`")
}

/// A time of a tenth of a second up to a year: a number of seconds, or one with units, such as `1h 30m`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let with_units = || Some(humantime::parse_duration(text).ok()?.as_secs_f64());
    let seconds = text.trim().parse().ok().or_else(with_units);
    let time =
        seconds.filter(|seconds| (0.1..=3.2e7).contains(seconds)).map(Duration::from_secs_f64);
    time.ok_or(
        "it must be a number of seconds from 0.1 to a year, or a time such as 10m or 2h".into(),
    )
}

/// A percentage, with or without its sign, as a share of 1.
pub fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse::<f64>().ok();
    let share = number.map(|it| it / 100.0).filter(|&share| share > 0.0 && share <= 1.0);
    share.ok_or("it must be a percentage above 0 and up to 100".into())
}

/// A queen's sign and a free square's.
pub fn signs(text: &str) -> Result<[char; 2], String> {
    let is_sign = |c: char| !c.is_whitespace() && !"()[]{}<>,;|\"'\\".contains(c);
    match text.chars().collect::<Vec<_>>()[..] {
        [queen, free] if queen != free && is_sign(queen) && (is_sign(free) || free == ' ') => {
            Ok([queen, free])
        }
        _ => Err("it must be two different signs, such as XO: a queen's and a free square's. \
                  Brackets, quotes and separators cannot be signs"
            .into()),
    }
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
            "N must be a whole number from 0 to {MAX_COUNT_SIZE} ({} with --symmetry, {MAX_SAMPLED_SIZE} for `approximate`), or a range such as 4..12; `queens help` lists the commands",
            Turn::MAX_SIZE
        )
    };
    match ends(text) {
        // A board with given queens may be wider.
        None => Ok(Sizes::One(board_size(text).map_err(allowed)?)),
        Some((first, last)) => {
            let end = |text: &str| number_in(text, 0..=MAX_SAMPLED_SIZE).map_err(allowed);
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
            Chunks::All => (0..1 << n.min(12)).collect(),
            Chunks::Listed(chunks) => chunks.clone(),
        }
    }
}

/// A list, or else the name of a file that holds one.
pub fn chunks(text: &str) -> Result<Chunks, String> {
    const MOST_BYTES: usize = 1 << 20;
    let listed = chunk_list(text);
    let path = Path::new(text);
    if listed.is_ok() || !(path.exists() || path == "-") {
        return listed;
    }
    chunk_list(&read_text(path, MOST_BYTES).map_err(|error| error.to_string())?)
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
        let mut line = words.join(",");
        for dash in ["..=", "..", "-"] {
            line = line.replace(&format!(",{dash}"), dash);
            line = line.replace(&format!("{dash},"), dash);
        }
        line
    });
    let mut chunks = std::collections::BTreeSet::new();
    for item in lines.collect::<Vec<_>>().join(",").split(',').filter(|item| !item.is_empty()) {
        let chunk = |end: &str| {
            number_in(end, 0..=4095)
                .map_err(|_| format!("`{:.24}` is no chunk; {ALLOWED}", printable(item)))
        };
        let (first, last) = ends(item).unwrap_or((item, item));
        chunks.extend(ascending(chunk(first)?, chunk(last)?)?);
    }
    if chunks.is_empty() {
        return Err(format!("the list is empty; {ALLOWED}"));
    }
    Ok(Chunks::Listed(chunks.into_iter().collect()))
}
