//! The counts of a job that have ended.
//!
//! A job may have a million small counts, which is too many for a file each. So they share one file,
//! the **ledger**. It has a very short checkpoint for each of them: a header, and a record of each sum.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::folder::Folder;
use crate::checkpoint::Record;
use crate::checkpoint::format::{Header, LineCodec, MAGIC};
use crate::checkpoint::journal::Journal;
use crate::checkpoint::open_file::SYNC_EVERY;
use crate::engine::{Sums, Work};
use crate::error::{Error, Result};
use crate::methods::Method;
use crate::notice::Notice;
use crate::problem::Problem;
use crate::text;

pub(super) struct Ledger {
    /// The ledgers of earlier runs, and the counts in them in the order in which they ended.
    paths: Vec<PathBuf>,
    earlier: HashMap<Problem, Vec<Entry>>,
    /// The lines of this run that are in no file yet.
    held: String,
    journal: Option<Journal>,
    synced: Instant,
}

struct Entry {
    header: Header,
    /// Which of the earlier ledgers it is in.
    file: usize,
    records: Vec<Record>,
    is_used: bool,
}

impl Ledger {
    pub(super) fn read(folder: &Folder, notices: &mut dyn FnMut(Notice)) -> Ledger {
        let mut paths = Vec::new();
        let mut earlier = HashMap::<Problem, Vec<Entry>>::new();
        for path in folder.ledgers() {
            match read_entries(path, paths.len()) {
                Ok(entries) => {
                    for entry in entries {
                        earlier.entry(entry.header.problem.clone()).or_default().push(entry);
                    }
                    paths.push(path.to_owned());
                }
                Err(cause) => notices(Notice::UnusedFile(cause.to_string())),
            }
        }
        Ledger { paths, earlier, held: String::new(), journal: None, synced: Instant::now() }
    }

    /// The files that the records of earlier runs name.
    pub(super) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(super) fn method_of(&self, problem: &Problem) -> Option<Method> {
        Some(self.earlier.get(problem)?.first()?.header.method)
    }

    /// The records of a count that an earlier run has finished.
    pub(super) fn records_of(&mut self, count: &Header) -> Vec<Record> {
        let mut records = Vec::new();
        for entry in self.earlier.get_mut(&count.problem).into_iter().flatten() {
            if entry.header.has_same_subject(count) {
                entry.is_used = true;
                records.extend_from_slice(&entry.records);
            }
        }
        records
    }

    /// Holds the sums of a count that has ended, unless an earlier ledger has them all.
    pub(super) fn add(&mut self, count: &Header, sums: Sums) {
        let mut entries = self.earlier.get(&count.problem).into_iter().flatten();
        if entries.any(|it| it.header.has_same_subject(count) && it.records.len() == sums.len()) {
            return;
        }
        self.held += &count.line();
        self.held += &LineCodec::of(count).lines(&Work::Finished(sums));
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

    /// Returns the ledgers that hold nothing but what this run has used or written.
    pub(super) fn close(&mut self) -> Vec<PathBuf> {
        let mut is_spent = vec![true; self.paths.len()];
        for entry in self.earlier.values().flatten() {
            is_spent[entry.file] &= entry.is_used;
        }
        let mut spent = Vec::new();
        for (path, is_spent) in self.paths.iter().zip(is_spent) {
            if is_spent {
                spent.push(path.clone());
            }
        }
        if let Some(journal) = self.journal.take() {
            spent.push(journal.name.clone());
        }
        spent
    }
}

/// `file` is what the records will give as their file.
fn read_entries(path: &Path, file: usize) -> Result<Vec<Entry>> {
    let bytes = std::fs::read(path).map_err(Error::file("read", path))?;
    let (text, _) = text::decode(&bytes);
    // A run that was killed may have left half a line.
    let (whole_lines, _) = text.rsplit_once('\n').unwrap_or_default();
    let refuse = |cause: &str| {
        Error::Invalid(format!("{} is not a checkpoint that can be used: {cause}", path.display()))
    };
    let mut entries = Vec::new();
    let mut lines = (1..).zip(whole_lines.lines()).peekable();
    while let Some((_, first)) = lines.next() {
        let header = Header::parse(first).map_err(|cause| refuse(&cause))?;
        let codec = LineCodec::of(&header);
        let mut records = Vec::new();
        while let Some((line, text)) = lines.next_if(|(_, text)| !text.starts_with(MAGIC)) {
            if let Some((interval, sum)) = codec.parse_sum(text) {
                records.push(Record { interval, sum, file, line });
            }
        }
        entries.push(Entry { header, file, records, is_used: false });
    }
    Ok(entries)
}
