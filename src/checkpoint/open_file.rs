//! One checkpoint file while a count appends to it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};

use super::contents::{Contents, Kind, encode, read_bytes};
use super::earlier_work::EarlierWork;
use super::format::{Header, LineCodec, MAGIC};
use super::journal::Journal;
use super::run_note::{RunNote, RunStart};
use crate::engine::{Recorder, Work, lock};
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::text;

/// A killed process loses nothing that it wrote. This bounds what a crash of the machine loses.
pub(super) const SYNC_EVERY: Duration = Duration::from_secs(5);

pub(super) struct OpenFile {
    journal: Journal,
    codec: LineCodec,
    encoding: &'static Encoding,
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
        let bytes = read_bytes(journal.file(), path)?;
        let contents = Contents::parse(&bytes, path, 0)?;
        if let Some(cause) = why_unfit(&contents.kind, header) {
            return Err(Error::Invalid(format!("{} {cause}", path.display())));
        }
        contents.check_positions(header.positions, path)?;
        let earlier = EarlierWork::new(contents.lines, &[path])?;
        journal.go_on_from(bytes);
        let mut file = OpenFile {
            journal,
            codec: LineCodec::of(header),
            encoding: UTF_8,
            synced: Instant::now(),
            run,
            note: None,
        };
        if let Kind::Own(_) = contents.kind {
            file.encoding = contents.encoding;
            file.journal.append(&contents.mend)?;
        } else {
            file.journal.start(header.line().as_bytes(), notices)?;
        }
        Ok((file, earlier))
    }

    /// Appends the text of other checkpoints of the same count, with the notes of their runs, and returns all
    /// the work that the file then holds. Returns `None` if the text adds nothing, or disagrees with the file.
    pub(super) fn take_over(
        &mut self,
        saved: &str,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<Option<EarlierWork>> {
        if saved.is_empty() {
            return Ok(None);
        }
        let (own_text, _) = text::decode(self.journal.bytes());
        let own_lines: HashSet<&str> = own_text.lines().collect();
        if saved.lines().all(|line| line.starts_with(MAGIC) || own_lines.contains(line)) {
            return Ok(None);
        }
        let joined = Contents::parse(format!("{own_text}{saved}").as_bytes(), self.name(), 0)?;
        let Ok(earlier) = EarlierWork::new(joined.lines, &[self.name()]) else {
            let cause = format!("it disagrees with {}", self.name().display());
            notices(Notice::UnusedFile(cause));
            return Ok(None);
        };
        self.append(saved)?;
        self.journal.secure(notices)?;
        Ok(Some(earlier))
    }

    pub(super) fn name(&self) -> &Path {
        &self.journal.name
    }

    pub(super) fn record(&mut self, work: &Work) -> Result<()> {
        let mut lines = self.codec.lines(work);
        if lines.is_empty() {
            return Ok(());
        }
        if self.note.is_none() {
            let note = self.note.insert(self.run.note());
            lines.insert_str(0, &note.line(&self.codec));
        }
        self.append(&lines)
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
        note.threads = threads;
        note.cpu_seconds = self.run.cpu_seconds();
        let line = note.line(&self.codec);
        self.append(&line)
    }

    fn append(&mut self, lines: &str) -> Result<()> {
        self.journal.append(&encode(self.encoding, lines))
    }
}

impl Recorder for Mutex<OpenFile> {
    fn record(&self, work: Work) -> Result<()> {
        lock(self).record(&work)
    }

    fn tick(&self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        lock(self).tick(threads, notices)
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
        _ => None,
    }
}
