//! The counts of a job that have ended.
//!
//! A job may have a million small counts, which is too many for a file each. So they share one file,
//! the **ledger**. It has an **entry** for each of them, which is a very short checkpoint: a header, and
//! a record of each sum.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::folder::Folder;
use crate::checkpoint::Record;
use crate::checkpoint::contents::{unusable, whole_lines};
use crate::checkpoint::format::{Header, LineCodec, MAGIC, problem_key, problem_key_in};
use crate::checkpoint::journal::Journal;
use crate::checkpoint::open_file::SYNC_EVERY;
use crate::engine::{Sums, Work};
use crate::error::Result;
use crate::methods::Method;
use crate::notice::Notice;
use crate::problem::Problem;

/// The ledgers that earlier runs have left, of this job or of others.
#[derive(Default)]
pub(super) struct EarlierLedgers {
    paths: Vec<PathBuf>,
    /// By the key of their problem. Most are of other jobs, so an entry is parsed only when it is needed.
    entries: HashMap<String, Vec<Entry>>,
}

pub(super) struct Entry {
    pub(super) text: String,
    /// Which of the ledgers it is in, and the number of its first line there.
    file: usize,
    line: usize,
    /// Whether this job has a count that makes the entry needless.
    is_answered: bool,
}

impl Entry {
    fn header(&self) -> Option<Header> {
        Header::parse(self.text.lines().next()?).ok()
    }

    fn is_of(&self, count: &Header) -> bool {
        self.header().is_some_and(|header| header.has_same_subject(count))
    }

    pub(super) fn records(&self, header: &Header) -> Vec<Record> {
        let codec = LineCodec::of(header);
        let record = |(line, text): (usize, &str)| {
            let (interval, sum) = codec.parse_sum(text)?;
            Some(Record { interval, sum, file: self.file, line })
        };
        (self.line..).zip(self.text.lines()).filter_map(record).collect()
    }

    /// Its method, unless it has only some chunks of its count.
    fn method_if_whole(&self) -> Option<Method> {
        let header = self.header()?;
        let records = self.records(&header);
        let covered: u64 = records.iter().map(|it| it.interval.end - it.interval.start).sum();
        (covered == header.positions).then_some(header.method)
    }
}

impl EarlierLedgers {
    pub(super) fn read(folder: &Folder, notices: &mut dyn FnMut(Notice)) -> EarlierLedgers {
        let mut ledgers = EarlierLedgers::default();
        for path in folder.ledgers() {
            if let Err(cause) = ledgers.add_file(path)
                && folder.is_own(path)
            {
                notices(Notice::UnusedFile(cause.to_string()));
            }
        }
        ledgers
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let text = whole_lines(path)?;
        if let Some(first) = text.lines().next() {
            Header::parse(first).map_err(|cause| unusable(path, cause))?;
        }
        let file = self.paths.len();
        self.paths.push(path.into());
        let mut lines = (1..).zip(text.split_inclusive('\n')).peekable();
        while let Some((line, header)) = lines.next() {
            let mut text = header.to_owned();
            while let Some((_, record)) = lines.next_if(|(_, it)| !it.starts_with(MAGIC)) {
                text += record;
            }
            // Release 0.4.0 wrote an entry for each of many equal boards.
            let of_problem = self.entries.entry(problem_key_in(header)).or_default();
            if !of_problem.iter().any(|entry| entry.file == file && entry.text == text) {
                of_problem.push(Entry { text, file, line, is_answered: false });
            }
        }
        Ok(())
    }

    /// The files that the records of the entries name.
    pub(super) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    fn of_problem(&self, problem: &Problem) -> &[Entry] {
        if self.entries.is_empty() {
            return &[];
        }
        self.entries.get(&problem_key(problem)).map_or(&[], Vec::as_slice)
    }

    /// The methods by which a problem has been counted to its end.
    pub(super) fn methods_of(&self, problem: &Problem) -> impl Iterator<Item = Method> {
        self.of_problem(problem).iter().filter_map(Entry::method_if_whole)
    }

    pub(super) fn entries_of(&self, count: &Header) -> impl Iterator<Item = &Entry> {
        self.of_problem(&count.problem).iter().filter(|entry| entry.is_of(count))
    }

    /// Marks the entries of a count, in the files that `is_answered` accepts.
    pub(super) fn mark_answered(&mut self, count: &Header, is_answered: impl Fn(&Path) -> bool) {
        if self.entries.is_empty() {
            return;
        }
        for entry in self.entries.get_mut(&problem_key(&count.problem)).into_iter().flatten() {
            entry.is_answered |= entry.is_of(count) && is_answered(&self.paths[entry.file]);
        }
    }

    /// The ledgers that have only entries which were marked.
    pub(super) fn answered(&self) -> impl Iterator<Item = &PathBuf> {
        let unanswered = self.entries.values().flatten().filter(|entry| !entry.is_answered);
        let needed: HashSet<usize> = unanswered.map(|entry| entry.file).collect();
        (0..self.paths.len()).filter(move |it| !needed.contains(it)).map(|it| &self.paths[it])
    }

    /// The texts of the entries in the files that `is_wanted` accepts.
    fn texts(&self, is_wanted: impl Fn(&Path) -> bool) -> HashSet<String> {
        let are_wanted: Vec<bool> = self.paths.iter().map(|path| is_wanted(path)).collect();
        let wanted = self.entries.values().flatten().filter(|entry| are_wanted[entry.file]);
        wanted.map(|entry| entry.text.clone()).collect()
    }
}

/// The ledger that this run writes.
pub(super) struct Ledger {
    /// The entries that this job has, from this run and from earlier ones.
    entries: HashSet<String>,
    /// Those that are in no file yet.
    held: String,
    journal: Option<Journal>,
    synced: Instant,
}

impl Ledger {
    pub(super) fn new(earlier: &EarlierLedgers, folder: &Folder) -> Ledger {
        let entries = earlier.texts(|path| folder.is_own(path));
        Ledger { entries, held: String::new(), journal: None, synced: Instant::now() }
    }

    /// Holds the sums of a count that has ended, unless the job has them already.
    pub(super) fn add(&mut self, count: &Header, sums: Sums) {
        let entry = count.line() + &LineCodec::of(count).lines(&Work::Finished(sums));
        if !self.entries.contains(&entry) {
            self.held += &entry;
            self.entries.insert(entry);
        }
    }

    /// Writes what is held. If that begins a file, it returns the path.
    pub(super) fn save(
        &mut self,
        folder: &Folder,
        must_sync: bool,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<Option<PathBuf>> {
        if self.held.is_empty() {
            return Ok(None);
        }
        let lines = std::mem::take(&mut self.held);
        let Some(journal) = &mut self.journal else {
            let journal = self.journal.insert(folder.open_ledger(notices)?);
            journal.start(lines.as_bytes(), notices)?;
            return Ok(Some(journal.name.clone()));
        };
        journal.append(lines.as_bytes())?;
        if must_sync || self.synced.elapsed() >= SYNC_EVERY {
            self.synced = Instant::now();
            journal.secure(notices)?;
        }
        Ok(None)
    }

    /// Closes its file, if it has one, and returns the path.
    pub(super) fn close(&mut self) -> Option<PathBuf> {
        self.journal.take().map(|journal| journal.name.clone())
    }
}
