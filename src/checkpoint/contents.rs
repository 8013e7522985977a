//! Reads the records of a checkpoint file, ours or ColorSplit's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::format::{DRAFT, Header, LineCodec, MAGIC, method_in};
use super::run_note::{RUN, RunNote};
use super::{Record, colorsplit};
use crate::error::{Error, Result};
use crate::methods::Method;
use crate::text;

/// So many bytes tell a checkpoint from a file of any other kind, however large that is.
const SNIFFED_BYTES: u64 = 4096;
const MOST_BYTES: u64 = 4 << 30;

/// A crash can leave NUL bytes in place of all that was not yet synced, which is less than this.
const MOST_UNSYNCED_BYTES: u64 = 64 << 20;

pub(super) enum Kind {
    /// The file is empty, cut inside its header, or all NUL bytes.
    Unstarted,
    Own(Header),
    /// Its intervals count chunks, and not positions, since the file does not tell N.
    ColorSplit,
}

pub(super) struct Contents {
    pub(super) kind: Kind,
    pub(super) records: Vec<Record>,
    pub(super) drafts: Vec<Record>,
    /// The notes of the runs that wrote it. `None` stands for runs of releases that left no note.
    pub(super) runs: Vec<Option<RunNote>>,
    pub(super) damaged_lines: usize,
    pub(super) is_empty: bool,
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
    let is_comment =
        |line: &str| line.starts_with('#') && !line.starts_with(DRAFT) && !line.starts_with(RUN);
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, it)| !it.is_empty() && !is_comment(it))
}

fn kind(text: &str) -> std::result::Result<Kind, String> {
    let first = lines(text).next().map(|(_, line)| line);
    match first.filter(|line| line.starts_with(MAGIC)).map(Header::parse) {
        Some(Ok(header)) => Ok(Kind::Own(header)),
        _ if Header::is_torn(text.trim_end_matches('\0')) => Ok(Kind::Unstarted),
        Some(Err(cause)) => Err(cause),
        None if lines(text).any(|(_, line)| colorsplit::parse_line(line).is_some()) => {
            Ok(Kind::ColorSplit)
        }
        None => Err(format!("it does not begin with `{MAGIC}`, and has no line of ColorSplit's")),
    }
}

/// The method that a file's header names, if it is a checkpoint.
pub(super) fn method_of_file(path: &Path) -> Option<Method> {
    let (file, mut bytes) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(SNIFFED_BYTES).read_to_end(&mut bytes).ok()?;
    method_in(lines(&text::decode(&bytes).0).next()?.1)
}

/// Reads all of a file, unless its first bytes are enough to refuse it.
fn read_bytes(file: &File, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(SNIFFED_BYTES).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
    let (beginning, _) = text::decode(&bytes);
    let has_header = lines(&beginning).next().is_some_and(|(_, line)| line.starts_with(MAGIC));
    let most = match kind(&beginning) {
        _ if has_header => MOST_BYTES,
        Ok(Kind::Unstarted) => MOST_UNSYNCED_BYTES,
        Ok(_) => MOST_BYTES,
        Err(_) => return Ok(bytes),
    };
    let len = file.metadata().map_err(Error::file("read", path))?.len();
    if len <= most {
        file.take(most).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
    }
    match len.max(bytes.len() as u64) {
        len if len <= most => Ok(bytes),
        _ if most == MOST_UNSYNCED_BYTES => Err(Error::Invalid(format!(
            "{} is not a checkpoint: it begins with NUL bytes",
            path.display()
        ))),
        _ => Err(Error::Limit(format!(
            "{} is larger than {} GiB; count in shards",
            path.display(),
            MOST_BYTES >> 30
        ))),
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
        let bytes = read_bytes(file, path)?;
        let (text, encoding) = text::decode(&bytes);
        let kind = kind(&text).map_err(refuse)?;
        let own = match &kind {
            Kind::Own(header) => Some((header, LineCodec::of(header))),
            _ => None,
        };
        let (mut records, mut drafts, mut runs, mut damaged_lines) = (vec![], vec![], vec![], 0);
        // A run writes its note before its first record.
        let mut is_noted = false;
        for (line, text) in lines(&text) {
            let record = match &own {
                // Files that were joined hold several headers.
                Some((header, _)) if text.starts_with(MAGIC) => match Header::parse(text) {
                    Ok(other) if other.has_same_subject(header) => {
                        is_noted = false;
                        continue;
                    }
                    Ok(other) => {
                        let (first, other) = (header.subject(), other.subject());
                        return Err(refuse(format!(
                            "it is for {first}, but from line {line} for {other}"
                        )));
                    }
                    Err(_) => None,
                },
                Some((_, format)) if text.starts_with(RUN) => {
                    runs.extend(RunNote::parse(format, text).map(Some));
                    is_noted = true;
                    continue;
                }
                Some((header, format)) => format.parse_sum(text).filter(|(interval, _)| {
                    text.starts_with(DRAFT) || interval.end <= header.positions
                }),
                None if matches!(kind, Kind::Unstarted) => continue,
                None => colorsplit::parse_line(text)
                    .map(|(chunk, sum)| (chunk..chunk.saturating_add(1), sum)),
            };
            let Some((interval, sum)) = record else {
                damaged_lines += 1;
                continue;
            };
            if !std::mem::replace(&mut is_noted, true) {
                runs.push(None);
            }
            let list = if text.starts_with(DRAFT) { &mut drafts } else { &mut records };
            list.push(Record { interval, sum, file: index, line });
        }
        let half_character = vec![0; usize::from(encoding != UTF_8) * (bytes.len() % 2)];
        let is_ended = half_character.is_empty() && text.ends_with('\n');
        let mend =
            if is_ended { Vec::new() } else { [half_character, encode(encoding, "\n")].concat() };
        Ok(Contents {
            kind,
            records,
            drafts,
            runs,
            damaged_lines,
            is_empty: bytes.is_empty(),
            encoding,
            mend,
        })
    }

    pub(super) fn check_positions(&self, positions: u64, path: &Path) -> Result<()> {
        match &self.kind {
            Kind::Own(header) if header.positions != positions => Err(Error::Invalid(format!(
                "{} has {} positions, but {} has {positions}",
                path.display(),
                header.positions,
                header.subject()
            ))),
            _ => Ok(()),
        }
    }
}
