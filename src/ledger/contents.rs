//! Reads the records of checkpoint files, ours and ColorSplit's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::format::{self, DRAFT, Header, LONGEST_HEADER, MAGIC};
use super::{Problem, Record, colorsplit};
use crate::{Error, Method, Remedy, Result, text};

/// Enough to tell a checkpoint from a file of any other kind and size.
const SNIFFED_BYTES: u64 = 4096;
const MOST_BYTES: u64 = 4 << 30;

pub(super) enum Kind {
    /// Empty, or cut inside its header.
    Unstarted,
    Own(Header),
    /// Each interval is one chunk's number, until N is known.
    ColorSplit,
}

pub(super) struct Contents {
    pub(super) kind: Kind,
    pub(super) records: Vec<Record>,
    pub(super) drafts: Vec<Record>,
    pub(super) damaged_lines: usize,
    pub(super) encoding: &'static Encoding,
    /// What must be written before a new record can begin on a line of its own.
    pub(super) mend: Vec<u8>,
}

/// An editor may have saved a file in UTF-16, which `encoding_rs` reads but does not write.
pub(super) fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

/// The lines that hold something, with their numbers from 1.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && (!line.starts_with('#') || line.starts_with(DRAFT)))
}

fn kind(text: &str) -> std::result::Result<Kind, String> {
    let first = lines(text).next().map(|(_, line)| line);
    let is_all = text.len() <= LONGEST_HEADER && !text.contains('\n');
    match first.filter(|line| line.starts_with(MAGIC)).map(Header::parse) {
        Some(Ok(header)) => Ok(Kind::Own(header)),
        Some(Err(_)) if is_all => Ok(Kind::Unstarted),
        Some(Err(cause)) => Err(cause),
        None if MAGIC.starts_with(text) => Ok(Kind::Unstarted),
        None if lines(text).any(|(_, line)| colorsplit::parse_line(line).is_some()) => {
            Ok(Kind::ColorSplit)
        }
        None => Err(format!("it does not begin with `{MAGIC}`, and has no line of ColorSplit's")),
    }
}

impl Contents {
    /// `index` is what the records will give as their file.
    pub(super) fn read(file: &File, path: &Path, index: usize) -> Result<Contents> {
        let refuse = |cause: String| {
            Error::Invalid(format!(
                "{} is not a checkpoint that can be used: {cause}",
                path.display()
            ))
        };
        let mut bytes = Vec::new();
        file.take(SNIFFED_BYTES).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
        let kind = kind(&text::decode(&bytes).0).map_err(refuse)?;
        if file.metadata().map_err(Error::file("read", path))?.len() > MOST_BYTES {
            return Err(Error::Limit(format!(
                "{} is larger than {} GiB; count in shards",
                path.display(),
                MOST_BYTES >> 30
            )));
        }
        file.take(MOST_BYTES).read_to_end(&mut bytes).map_err(Error::file("read", path))?;

        let (text, encoding) = text::decode(&bytes);
        let (mut records, mut drafts, mut damaged_lines) = (Vec::new(), Vec::new(), 0);
        for (line, text) in lines(&text) {
            let record = match &kind {
                Kind::Unstarted => continue,
                // Files that were joined hold several headers.
                Kind::Own(header) if text.starts_with(MAGIC) => match Header::parse(text) {
                    Ok(other) if other.problem == header.problem => continue,
                    Ok(other) => {
                        return Err(refuse(format!(
                            "it is for {}, but from line {line} for {}",
                            header.problem, other.problem
                        )));
                    }
                    Err(_) => None,
                },
                Kind::Own(header) if text.starts_with(DRAFT) => {
                    format::parse_sum(header.problem, DRAFT, text)
                }
                Kind::Own(header) => format::parse_sum(header.problem, "", text)
                    .filter(|(interval, _)| interval.end <= header.positions),
                Kind::ColorSplit => colorsplit::parse_line(text)
                    .map(|(chunk, sum)| (chunk..chunk.saturating_add(1), sum)),
            };
            let list = if text.starts_with(DRAFT) { &mut drafts } else { &mut records };
            match record {
                Some((interval, sum)) => list.push(Record { interval, sum, file: index, line }),
                None => damaged_lines += 1,
            }
        }
        let half_character = vec![0; usize::from(encoding != UTF_8) * (bytes.len() % 2)];
        let is_ended = half_character.is_empty() && text.ends_with('\n');
        let mend =
            if is_ended { Vec::new() } else { [half_character, encode(encoding, "\n")].concat() };
        Ok(Contents { kind, records, drafts, damaged_lines, encoding, mend })
    }
}

/// The records of some files, which are all of one problem.
pub(crate) struct Files {
    pub(crate) problem: Problem,
    pub(crate) records: Vec<Record>,
    pub(crate) damaged_lines: usize,
    pub(super) kinds: Vec<Kind>,
}

/// `size` is N, for files that do not say it. It outranks a file's name, but not its header.
pub(crate) fn read_files(paths: &[&Path], size: Option<usize>) -> Result<Files> {
    let (mut all, mut known) = (Vec::new(), None::<(Problem, &Path)>);
    for (index, &path) in paths.iter().enumerate() {
        let file = File::open(path).map_err(Error::file("open", path))?;
        let contents = Contents::read(&file, path, index)?;
        let problem = match contents.kind {
            Kind::Own(header) => Some(header.problem),
            Kind::ColorSplit => size
                .or_else(|| colorsplit::size_in_name(path))
                .map(|n| Problem::new(n, Method::Colour))
                .transpose()?,
            Kind::Unstarted => None,
        };
        if let Some(problem) = problem {
            let (first, first_path) = *known.get_or_insert((problem, path));
            if first != problem {
                return Err(Error::Invalid(format!(
                    "{} is for {first}, but {} is for {problem}; they cannot be merged",
                    first_path.display(),
                    path.display()
                )));
            }
            if let Some(n) = size.filter(|&n| n != problem.n) {
                return Err(Error::Invalid(format!(
                    "{} is for N = {}, not {n}",
                    path.display(),
                    problem.n
                )));
            }
        }
        all.push(contents);
    }
    let problem = match (known, size) {
        (Some((problem, _)), _) => problem,
        (None, Some(n)) => Problem::new(n, Method::Colour)?,
        (None, None) => {
            return Err(Remedy::GiveSize.for_cause("neither a file nor its name tells the size"));
        }
    };

    let layout = problem.layout()?;
    let mut files = Files { problem, records: Vec::new(), damaged_lines: 0, kinds: Vec::new() };
    for (mut contents, path) in all.into_iter().zip(paths) {
        if matches!(contents.kind, Kind::ColorSplit) {
            if problem.method != Method::Colour {
                return Err(Error::Invalid(format!(
                    "{} is ColorSplit's, and cannot be merged with {problem}",
                    path.display()
                )));
            }
            for Record { interval, line, .. } in &mut contents.records {
                if interval.start >= layout.parts() {
                    return Err(Error::Invalid(format!(
                        "{}, line {line}: N = {} has no chunk {}",
                        path.display(),
                        problem.n,
                        interval.start
                    )));
                }
                *interval =
                    interval.start * layout.part_width()..interval.end * layout.part_width();
            }
        }
        contents.check_positions(layout.whole().end, path)?;
        files.records.append(&mut contents.records);
        files.damaged_lines += contents.damaged_lines;
        files.kinds.push(contents.kind);
    }
    Ok(files)
}

impl Contents {
    pub(super) fn check_positions(&self, positions: u64, path: &Path) -> Result<()> {
        match self.kind {
            Kind::Own(header) if header.positions != positions => Err(Error::Invalid(format!(
                "{} has {} positions, but {} has {positions}",
                path.display(),
                header.positions,
                header.problem
            ))),
            _ => Ok(()),
        }
    }
}
