//! The checkpoint that a long count begins by itself.
//!
//! Most counts are over in a moment, and should touch no disk. So finished work is first held in
//! memory. Once the call has run long enough, a file is begun with all of it, and is then kept like
//! any other checkpoint. The file's name follows from what is counted, so the same count finds it
//! again. Nobody asked for this file, so trouble with it is a warning and never ends the count.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::format::Header;
use super::journal::Journal;
use super::open_file::{EarlierWork, OpenFile};
use super::run_note::RunStart;
use crate::engine::{Cancel, Interval, Recorder, SumKind, Sums, lock};
use crate::error::{Error, Result};
use crate::notice::Notice;

/// A count that was just killed holds its lock for a moment, while the system frees its memory.
const LOCK_WAIT: Duration = Duration::from_secs(2);

/// The automatic checkpoints of one call. A double check, for one, makes several counts, and the
/// first must not be lost while the second runs.
pub(crate) struct Autosave {
    folder: PathBuf,
    /// From this moment on, work goes to files.
    due: Instant,
    /// The last is the count that is running.
    counts: Vec<SavedCount>,
    has_announced: bool,
    has_warned: bool,
}

struct SavedCount {
    path: PathBuf,
    header: Header,
    run: RunStart,
    state: Saving,
}

enum Saving {
    /// There is no file yet. This is the finished work, and its drafts.
    Held(Vec<(Sums, SumKind)>),
    Open(Box<OpenFile>),
    /// The count has ended, and its file is complete.
    Closed,
    /// The file could not be opened, perhaps because an equal count has it.
    NotOpened(Error),
    /// The file was opened, but could not be kept.
    Failed(Error),
}

impl Autosave {
    pub(super) fn new(folder: &Path, after: Duration) -> Autosave {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
        let (due, counts) = (Instant::now() + after.min(Duration::from_secs(1 << 30)), Vec::new());
        Autosave { folder, due, counts, has_announced: false, has_warned: false }
    }

    /// Begins the next count, and returns what an earlier run of it left.
    pub(super) fn begin(
        &mut self,
        header: Header,
        intervals: &[Interval],
        run: RunStart,
        notices: &mut dyn FnMut(Notice),
    ) -> EarlierWork {
        let checksum = crc32fast::hash(format!("{}{intervals:?}", header.line()).as_bytes());
        let Header { problem, method, .. } = &header;
        let name = format!("q{}-{}-{method}-{checksum:08x}.ckpt", problem.size(), problem.kind());
        let state = Saving::Held(Vec::new());
        let mut count = SavedCount { path: self.folder.join(name), header, run, state };
        let earlier =
            if count.path.exists() { count.open(notices) } else { EarlierWork::default() };
        self.counts.push(count);
        self.tell(notices);
        earlier
    }

    /// Saves what is due, and closes the files. It is called when a count ends or is stopped.
    pub(super) fn end(&mut self, threads: usize, notices: &mut dyn FnMut(Notice)) {
        self.tick(threads, notices);
        if let Some(count) = self.counts.last_mut() {
            count.close(threads, notices);
        }
        self.tell(notices);
    }

    /// Deletes the files, once the call has its answer.
    pub(super) fn delete(self) {
        let is_ours =
            |count: &&SavedCount| matches!(count.state, Saving::Closed | Saving::Failed(_));
        for count in self.counts.iter().filter(is_ours) {
            // A file that cannot be deleted does no harm, and the answer must not be lost over it.
            let _ = std::fs::remove_file(&count.path);
        }
    }

    fn tick(&mut self, threads: usize, notices: &mut dyn FnMut(Notice)) {
        let (is_due, all) = (Instant::now() >= self.due, self.counts.len());
        for (number, count) in (1..).zip(&mut self.counts) {
            if is_due && matches!(count.state, Saving::Held(_)) {
                count.open(notices);
            }
            match number == all {
                true => count.with_file(|file| file.tick(threads, notices)),
                false => count.close(threads, notices),
            }
        }
        self.tell(notices);
    }

    /// Tells the user once that work is being saved, and once that it is not.
    fn tell(&mut self, notices: &mut dyn FnMut(Notice)) {
        for count in &self.counts {
            match &count.state {
                Saving::Open(_) if !std::mem::replace(&mut self.has_announced, true) => {
                    notices(Notice::Saving(count.path.clone()));
                }
                Saving::NotOpened(cause) | Saving::Failed(cause)
                    if !std::mem::replace(&mut self.has_warned, true) =>
                {
                    notices(Notice::NotSaving(cause.to_string()));
                }
                _ => {}
            }
        }
    }
}

impl SavedCount {
    /// Opens or begins the file, writes the work that was held, and returns what was there before.
    fn open(&mut self, notices: &mut dyn FnMut(Notice)) -> EarlierWork {
        let (state, earlier) = match self.open_file(notices) {
            Ok((file, earlier)) => (Saving::Open(file.into()), earlier),
            Err(cause) => (Saving::NotOpened(cause), EarlierWork::default()),
        };
        if let Saving::Held(held) = std::mem::replace(&mut self.state, state) {
            self.with_file(|file| {
                held.iter().try_for_each(|(sums, kind)| file.record(sums, *kind))
            });
        }
        earlier
    }

    fn open_file(&self, notices: &mut dyn FnMut(Notice)) -> Result<(OpenFile, EarlierWork)> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        let lock = |notices: &mut dyn FnMut(Notice)| {
            Journal::open(&self.path, LOCK_WAIT, &Cancel::new(), notices)
        };
        match OpenFile::new(lock(notices)?, &self.header, self.run, notices) {
            // A file that is damaged beyond use would otherwise bar every later run.
            Err(Error::Invalid(_) | Error::Mismatch(_))
                if std::fs::remove_file(&self.path).is_ok() =>
            {
                OpenFile::new(lock(notices)?, &self.header, self.run, notices)
            }
            opened => opened,
        }
    }

    fn with_file(&mut self, action: impl FnOnce(&mut OpenFile) -> Result<()>) {
        if let Saving::Open(file) = &mut self.state
            && let Err(cause) = action(file)
        {
            self.state = Saving::Failed(cause);
        }
    }

    fn close(&mut self, threads: usize, notices: &mut dyn FnMut(Notice)) {
        self.state = match std::mem::replace(&mut self.state, Saving::Closed) {
            Saving::Open(file) => match file.close(threads, notices) {
                // A file that was deleted has been written again.
                Ok(()) | Err(Error::CheckpointLost { rescued: Some(_), .. }) => Saving::Closed,
                Err(cause) => Saving::Failed(cause),
            },
            other => other,
        };
    }
}

impl Recorder for Mutex<Autosave> {
    fn record(&self, sums: Sums, kind: SumKind) -> Result<()> {
        let mut autosave = lock(self);
        let count = autosave.counts.last_mut().expect("a count has begun");
        match &mut count.state {
            Saving::Held(held) => held.push((sums, kind)),
            _ => count.with_file(|file| file.record(&sums, kind)),
        }
        Ok(())
    }

    fn tick(&self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        lock(self).tick(threads, notices);
        Ok(())
    }

    fn drafts_within(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        match lock(self).counts.last().map(|count| &count.state) {
            Some(Saving::Open(file)) => file.drafts_within(steps),
            _ => Ok((0, vec![steps])),
        }
    }
}
