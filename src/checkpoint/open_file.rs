//! One checkpoint file while a count resumes from it and appends to it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};

use super::contents::{Contents, Kind, encode};
use super::coverage::Coverage;
use super::format::{Header, LineCodec};
use super::journal::Journal;
use super::run_note::{RunNote, RunStart};
use crate::engine::{Interval, Recorder, SumKind, Sums, lock};
use crate::error::{Error, Result};
use crate::notice::Notice;

/// A killed process loses nothing that it wrote. This bounds what a crash of the machine loses.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// What a checkpoint held when it was opened.
#[derive(Default)]
pub(super) struct EarlierWork {
    pub(super) coverage: Coverage,
    pub(super) records: usize,
    pub(super) damaged_lines: usize,
}

pub(super) struct OpenFile {
    journal: Journal,
    format: LineCodec,
    encoding: &'static Encoding,
    drafts: Coverage,
    synced: Instant,
    run: RunStart,
    /// The latest note of this run. There is none until the run has added something.
    note: Option<RunNote>,
}

impl OpenFile {
    /// Reads the file, or starts it with the header. A file that is refused is left as it was.
    pub(super) fn new(
        mut journal: Journal,
        header: &Header,
        run: RunStart,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<(OpenFile, EarlierWork)> {
        let path = &journal.name.clone();
        let contents = Contents::read(journal.file(), path, 0)?;
        if let Some(cause) = why_unfit(&contents.kind, header) {
            return Err(Error::Invalid(format!("{} {cause}", path.display())));
        }
        contents.check_positions(header.positions, path)?;
        let earlier = EarlierWork {
            coverage: Coverage::new(&contents.records, &[path])?,
            records: contents.records.len(),
            damaged_lines: contents.damaged_lines,
        };
        let drafts = Coverage::new(&contents.drafts, &[path])?;
        let encoding = if let Kind::Unstarted = contents.kind {
            journal.start(header.line().as_bytes(), contents.is_empty, notices)?;
            UTF_8
        } else {
            journal.append(&contents.mend)?;
            contents.encoding
        };
        let (format, synced) = (LineCodec::of(header), Instant::now());
        Ok((OpenFile { journal, format, encoding, drafts, synced, run, note: None }, earlier))
    }

    pub(super) fn record(&mut self, sums: &Sums, kind: SumKind) -> Result<()> {
        if sums.is_empty() {
            return Ok(());
        }
        let mut lines = match self.note {
            Some(_) => String::new(),
            None => self.note.insert(self.run.note()).line(&self.format),
        };
        lines.extend(sums.iter().map(|(interval, sum)| self.format.sum_line(kind, interval, *sum)));
        self.journal.append(&encode(self.encoding, &lines))
    }

    pub(super) fn drafts_within(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        self.drafts.within(steps)
    }

    pub(super) fn tick(&mut self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        // Notes grow rarer as the run goes on, so that they stay a small part of the file.
        let is_stale = |it: &RunNote| {
            self.run.cpu_seconds() > (it.cpu_seconds + 1.0).max(it.cpu_seconds * 1.01)
        };
        if self.note.as_ref().is_some_and(is_stale) {
            self.renew_note(threads)?;
        }
        if self.synced.elapsed() < SYNC_EVERY {
            return Ok(());
        }
        self.synced = Instant::now();
        self.journal.secure(notices)
    }

    /// Fails unless all that was recorded is safe under the file's name.
    pub(super) fn close(mut self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        let noted = self.renew_note(threads);
        self.journal.close(notices).and(noted)
    }

    fn renew_note(&mut self, threads: usize) -> Result<()> {
        let Some(note) = &mut self.note else { return Ok(()) };
        (note.threads, note.cpu_seconds) = (threads, self.run.cpu_seconds());
        self.journal.append(&encode(self.encoding, &note.line(&self.format)))
    }
}

impl Recorder for Mutex<OpenFile> {
    fn record(&self, sums: Sums, kind: SumKind) -> Result<()> {
        lock(self).record(&sums, kind)
    }

    fn tick(&self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        lock(self).tick(threads, notices)
    }

    fn drafts_within(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        lock(self).drafts_within(steps)
    }
}

/// Says what a file is, if it cannot be the checkpoint that is wanted.
fn why_unfit(kind: &Kind, wanted: &Header) -> Option<String> {
    match kind {
        Kind::ColorSplit => Some(
            "is ColorSplit's checkpoint, which only merge and audit read; name another file".into(),
        ),
        Kind::Own(header) if !header.has_same_subject(wanted) => Some(format!(
            "is a checkpoint for {}, not for {}; name another file",
            header.subject(),
            wanted.subject()
        )),
        Kind::Own(header) if header.shard != wanted.shard => Some(format!(
            "is a checkpoint for shard {}, not {}; give that shard, or name another file",
            header.shard, wanted.shard
        )),
        Kind::Own(_) | Kind::Unstarted => None,
    }
}
