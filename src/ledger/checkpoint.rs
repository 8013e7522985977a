//! A checkpoint file that a count resumes from and appends to.

use std::fs::{File, TryLockError};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};

use super::contents::{Contents, Kind, encode};
use super::format::{self, DRAFT, Header};
use super::{Coverage, Problem, Shard};
use crate::engine::{Drafts, Interval, Observer, Sums};
use crate::{Error, Method, Result};

/// A killed process loses nothing that it wrote; this bounds what a crash of the machine loses.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub(crate) struct Checkpoint {
    pub(crate) problem: Problem,
    /// What the file held when it was opened.
    pub(crate) coverage: Coverage,
    pub(crate) records: usize,
    pub(crate) damaged_lines: usize,
    drafts: Coverage,
    file: File,
    path: PathBuf,
    encoding: &'static Encoding,
    writing: Mutex<()>,
    synced: Mutex<Instant>,
}

impl Checkpoint {
    /// Opens or creates the file, and locks it. A file that is refused is left as it was.
    pub(crate) fn open(path: &Path, n: usize, method: Method, shard: Shard) -> Result<Self> {
        let asked = Problem::new(n, method)?;
        let refuse = |cause: String| Err(Error::Invalid(format!("{} {cause}", path.display())));
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return refuse("is not a regular file, so it cannot be a checkpoint".into());
        }
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(Error::file("write", path))?;
        // Some network file systems have no locks. The checksums keep a shared file sound there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return refuse(
                "is in use by another process; wait for it, or name another file".into(),
            );
        }
        let contents = Contents::read(&file, path, 0)?;
        let problem = match contents.kind {
            Kind::Unstarted => asked,
            Kind::ColorSplit => return refuse(
                "is ColorSplit's checkpoint, which only merge and audit read; name another file"
                    .into(),
            ),
            Kind::Own(Header { problem, .. })
                if problem.n != n || method != Method::Auto && problem.method != method =>
            {
                return refuse(format!(
                    "is a checkpoint for {problem}, not for {asked}; name another file"
                ));
            }
            Kind::Own(header) if header.shard != shard => {
                return refuse(format!(
                    "is a checkpoint for shard {}, not {shard}; give that shard, or name another file",
                    header.shard
                ));
            }
            Kind::Own(header) => header.problem,
        };
        let positions = problem.layout()?.whole().end;
        contents.check_positions(positions, path)?;
        let coverage = Coverage::new(&contents.records, &[path])?;
        let drafts = Coverage::new(&contents.drafts, &[path])?;

        let (mut encoding, mut opening) = (contents.encoding, contents.mend);
        if matches!(contents.kind, Kind::Unstarted) {
            file.set_len(0).and_then(|()| file.rewind()).map_err(Error::file("write", path))?;
            (encoding, opening) = (UTF_8, Header { problem, positions, shard }.line().into());
        }
        file.write_all(&opening).map_err(Error::file("write", path))?;
        Ok(Checkpoint {
            problem,
            coverage,
            drafts,
            records: contents.records.len(),
            damaged_lines: contents.damaged_lines,
            file,
            path: path.to_owned(),
            encoding,
            writing: Mutex::new(()),
            synced: Mutex::new(Instant::now()),
        })
    }

    pub(crate) fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::file("write", &self.path))
    }

    fn append(&self, lines: &str) -> Result<()> {
        let bytes = encode(self.encoding, lines);
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        (&self.file).write_all(&bytes).map_err(Error::file("write", &self.path))
    }
}

impl Drafts for Checkpoint {
    fn recall(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        self.drafts.within(steps)
    }

    fn keep(&self, steps: Interval, sum: u128) -> Result<()> {
        self.append(&format::sum_line(self.problem, DRAFT, &steps, sum))
    }
}

impl Observer for Checkpoint {
    fn finished(&self, sums: &Sums) -> Result<()> {
        let line =
            |(interval, sum): &(Interval, u128)| format::sum_line(self.problem, "", interval, *sum);
        self.append(&sums.iter().map(line).collect::<String>())
    }

    fn drafts(&self) -> &dyn Drafts {
        self
    }

    fn tick(&self) -> Result<()> {
        let mut synced = self.synced.lock().unwrap_or_else(PoisonError::into_inner);
        if synced.elapsed() >= SYNC_EVERY {
            self.sync()?;
            *synced = Instant::now();
        }
        Ok(())
    }
}
