//! Reads the records of a checkpoint file, ours or ColorSplit's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::format::{BOOKMARK, DRAFT, Header, LineCodec, MAGIC};
use super::run_note::{END_OF_RUN, RUN, RunNote};
use super::{Record, SumTable, colorsplit};
use crate::engine::Bookmark;
use crate::error::{Error, Result};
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
    /// The same holds for a table of partial sums, though it may tell N. Only the user can say that a file is one.
    Table(SumTable, Option<usize>),
}

/// The lines that hold work.
#[derive(Default)]
pub(super) struct SavedLines {
    pub(super) records: Vec<Record>,
    pub(super) drafts: Vec<Record>,
    pub(super) bookmarks: Vec<Bookmark>,
    pub(super) damaged_lines: usize,
}

impl SavedLines {
    pub(super) fn append(&mut self, other: SavedLines) {
        self.records.extend(other.records);
        self.drafts.extend(other.drafts);
        self.bookmarks.extend(other.bookmarks);
        self.damaged_lines += other.damaged_lines;
    }

    /// Adds a line of one of our own files. Returns `None` if it is torn or damaged.
    fn add(&mut self, text: &str, codec: &LineCodec, positions: u64, place: Place) -> Option<()> {
        if text.starts_with(BOOKMARK) {
            self.bookmarks.push(codec.parse_bookmark(text)?);
            return Some(());
        }
        let (interval, sum) = codec.parse_sum(text)?;
        let record = Record { interval, sum, file: place.file, line: place.line };
        if text.starts_with(DRAFT) {
            self.drafts.push(record);
        } else if record.interval.end <= positions {
            self.records.push(record);
        } else {
            return None;
        }
        Some(())
    }
}

struct Place {
    file: usize,
    line: usize,
}

pub(super) struct Contents {
    pub(super) kind: Kind,
    pub(super) lines: SavedLines,
    /// The notes of the runs that wrote it. `None` stands for runs of releases that left no note.
    pub(super) runs: Vec<Option<RunNote>>,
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
    let is_comment = |line: &str| {
        let is_known = [DRAFT, BOOKMARK, RUN].iter().any(|mark| line.starts_with(mark));
        line.starts_with('#') && !is_known && line != END_OF_RUN
    };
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

pub(super) fn unusable(path: &Path, cause: String) -> Error {
    Error::Invalid(format!("{} is not a checkpoint that can be used: {cause}", path.display()))
}

/// Reads no more of a file than its header. Returns `None` if it was never started, or is not ours.
pub(super) fn header_of_file(path: &Path) -> Result<Option<Header>> {
    if !path.is_file() {
        return Ok(None);
    }
    let file = File::open(path).map_err(Error::file("open", path))?;
    let mut bytes = Vec::new();
    loop {
        // A board with many blocked squares has a long header.
        let more = SNIFFED_BYTES + bytes.len() as u64;
        let read = (&file).take(more).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
        let (text, _) = text::decode(&bytes);
        let is_in_header = text.starts_with(MAGIC) && !text.contains('\n');
        if read == 0 || !is_in_header {
            return match kind(&text).map_err(|cause| unusable(path, cause))? {
                Kind::Own(header) => Ok(Some(header)),
                _ => Ok(None),
            };
        }
    }
}

/// The text of a file, without the half line that a killed run may have left.
pub(super) fn whole_lines(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(Error::file("read", path))?;
    let mut text = text::decode(&bytes).0.into_owned();
    text.truncate(text.rfind('\n').map_or(0, |last| last + 1));
    Ok(text)
}

/// Reads all of a file, unless its first bytes are enough to refuse it.
pub(super) fn read_bytes(file: &File, path: &Path) -> Result<Vec<u8>> {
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
        Contents::parse(&read_bytes(file, path)?, path, index)
    }

    pub(super) fn parse(bytes: &[u8], path: &Path, index: usize) -> Result<Contents> {
        let (text, encoding) = text::decode(bytes);
        let kind = kind(&text).map_err(|cause| unusable(path, cause))?;
        let (lines, runs) = match &kind {
            Kind::Unstarted | Kind::Table(..) => (SavedLines::default(), Vec::new()),
            Kind::Own(header) => {
                own_lines(&text, header, index).map_err(|cause| unusable(path, cause))?
            }
            Kind::ColorSplit => (colorsplit_lines(&text, index), vec![None]),
        };
        let mut mend = Vec::new();
        if encoding != UTF_8 && bytes.len() % 2 == 1 {
            // The file was cut in the middle of a character.
            mend.push(0);
        }
        if !mend.is_empty() || !text.ends_with('\n') {
            mend.extend(encode(encoding, "\n"));
        }
        Ok(Contents { kind, lines, runs, encoding, mend })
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

/// Returns the work in one of our own files, and the runs that did it. The error is the cause.
fn own_lines(
    text: &str,
    header: &Header,
    file: usize,
) -> std::result::Result<(SavedLines, Vec<Option<RunNote>>), String> {
    let codec = LineCodec::of(header);
    let mut saved = SavedLines::default();
    let mut runs = Vec::new();
    // A run writes its note before its first record.
    let mut is_noted = false;
    for (line, text) in lines(text) {
        if text.starts_with(MAGIC) {
            // Files that were joined hold several headers.
            match Header::parse(text) {
                Ok(other) if other.has_same_subject(header) => is_noted = false,
                Ok(other) => {
                    let first = header.subject();
                    let other = other.subject();
                    return Err(format!("it is for {first}, but from line {line} for {other}"));
                }
                Err(_) => saved.damaged_lines += 1,
            }
        } else if text.starts_with(RUN) {
            if let Some(note) = RunNote::parse(&codec, text) {
                runs.push(Some(note));
            }
            is_noted = true;
        } else if text == END_OF_RUN {
            is_noted = false;
        } else if saved.add(text, &codec, header.positions, Place { file, line }).is_none() {
            saved.damaged_lines += 1;
        } else if !is_noted {
            runs.push(None);
            is_noted = true;
        }
    }
    Ok((saved, runs))
}

fn colorsplit_lines(text: &str, file: usize) -> SavedLines {
    let mut saved = SavedLines::default();
    for (line, text) in lines(text) {
        match colorsplit::parse_line(text) {
            Some((chunk, sum)) => {
                let interval = chunk..chunk.saturating_add(1);
                saved.records.push(Record { interval, sum, file, line });
            }
            None => saved.damaged_lines += 1,
        }
    }
    saved
}
