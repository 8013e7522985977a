//! A checkpoint file that a count resumes from and appends to.

use std::path::Path;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};

use super::contents::{Contents, Kind, encode};
use super::format::{DRAFT, Header, SumLines};
use super::journal::Journal;
use super::{Coverage, Shard};
use crate::engine::{Drafts, Interval, Observer, Plan, Sums};
use crate::job::Job;
use crate::{Cancel, Error, Method, Notice, Result};

/// A killed process loses nothing that it wrote; this bounds what a crash of the machine loses.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub(crate) struct Checkpoint {
    pub(crate) job: Job,
    /// What the file held when it was opened.
    pub(crate) coverage: Coverage,
    pub(crate) records: usize,
    pub(crate) damaged_lines: usize,
    drafts: Coverage,
    journal: RwLock<Journal>,
    lines: SumLines,
    encoding: &'static Encoding,
    synced: Mutex<Instant>,
}

impl Checkpoint {
    /// Opens or creates the file. One that has been started keeps its way, if that is of the `method`
    /// asked for. One that is refused is left as it was.
    pub(crate) fn open(
        path: &Path,
        (asked, method): (Job, Method),
        shard: Shard,
        cancel: &Cancel,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Self> {
        let mut journal = Journal::open(path, cancel, notify)?;
        let contents = Contents::read(journal.file(), path, 0)?;
        let job = resumed_job(&contents.kind, asked, method, shard)
            .map_err(|cause| Error::Invalid(format!("{} {cause}", path.display())))?;
        let positions = job.layout()?.whole().end;
        contents.check_positions(positions, path)?;
        let coverage = Coverage::new(&contents.records, &[path])?;
        let drafts = Coverage::new(&contents.drafts, &[path])?;
        let encoding = match contents.kind {
            Kind::Unstarted => {
                let header = Header { job: job.clone(), positions, shard };
                journal.start(header.line().as_bytes(), contents.is_empty).map(|()| UTF_8)?
            }
            _ => journal.append(&contents.mend).map(|()| contents.encoding)?,
        };
        Ok(Checkpoint {
            lines: SumLines::of(&job),
            job,
            coverage,
            drafts,
            records: contents.records.len(),
            damaged_lines: contents.damaged_lines,
            journal: RwLock::new(journal),
            encoding,
            synced: Mutex::new(Instant::now()),
        })
    }

    /// Fails unless all that was recorded is safe under the file's name.
    pub(crate) fn close(self) -> Result<()> {
        self.journal.into_inner().unwrap_or_else(PoisonError::into_inner).close()
    }

    fn append(&self, lines: &str) -> Result<()> {
        let bytes = encode(self.encoding, lines);
        self.journal.write().unwrap_or_else(PoisonError::into_inner).append(&bytes)
    }
}

/// The error says what the file is instead.
fn resumed_job(
    kind: &Kind,
    asked: Job,
    method: Method,
    shard: Shard,
) -> std::result::Result<Job, String> {
    let header = match kind {
        Kind::Unstarted => return Ok(asked),
        Kind::ColorSplit => {
            return Err(
                "is ColorSplit's checkpoint, which only merge and audit read; name another file"
                    .into(),
            );
        }
        Kind::Own(header) => header,
    };
    let Header { job, .. } = header;
    let is_of_method = [Method::Auto, job.way.method()].contains(&method) || job.way == asked.way;
    if job.problem != asked.problem || !is_of_method {
        return Err(format!("is a checkpoint for {job}, not for {asked}; name another file"));
    }
    if header.shard != shard {
        return Err(format!(
            "is a checkpoint for shard {}, not {shard}; give that shard, or name another file",
            header.shard
        ));
    }
    Ok(job.clone())
}

impl Drafts for Checkpoint {
    fn recall(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        self.drafts.within(steps)
    }

    fn keep(&self, steps: Interval, sum: u128) -> Result<()> {
        self.append(&self.lines.line(DRAFT, &steps, sum))
    }
}

impl Observer for Checkpoint {
    fn finished(&self, sums: &Sums) -> Result<()> {
        let lines = sums.iter().map(|(interval, sum)| self.lines.line("", interval, *sum));
        self.append(&lines.collect::<String>())
    }

    fn drafts(&self) -> &dyn Drafts {
        self
    }

    fn tick(&self) -> Result<()> {
        let mut synced = self.synced.lock().unwrap_or_else(PoisonError::into_inner);
        if synced.elapsed() < SYNC_EVERY {
            return Ok(());
        }
        *synced = Instant::now();
        self.journal.read().unwrap_or_else(PoisonError::into_inner).secure()
    }
}
