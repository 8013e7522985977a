//! The checkpoints that a long job keeps by itself.
//!
//! A **job** is all the counts that the user asked for at once, such as those of a range of sizes.
//! Most jobs are over in a moment, and should touch no disk, so work is first held in memory. Once the
//! job has run long enough, the count under way gets a checkpoint, and the counts that have ended go
//! into one more file (`ledger.rs`). Nobody asked for these files, so trouble with them is a warning
//! and never ends the job.
//!
//! Saved work belongs to a problem, and not to a job. A count resumes from every file that holds work
//! of it, and writes to the first of its own names that no other process is using (`folder.rs`). So equal
//! jobs can run side by side, and a folder that cannot be written still gives what it has. A file is
//! **answered** once a job has finished the counts in it, and only such files are ever deleted.

mod folder;
mod ledger;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::contents::{SavedLines, whole_lines};
use super::earlier_work::EarlierWork;
use super::format::Header;
use super::open_file::OpenFile;
use super::run_note::RunStart;
use crate::engine::{Interval, Recorder, Sums, Work, lock, width};
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::plan::SavedBy;
use crate::problem::Problem;
use folder::Folder;
use ledger::{EarlierLedgers, Ledger};

/// Even in a long job, a count that ends sooner than this gets no checkpoint of its own.
const SHORTEST_SAVED_COUNT: Duration = Duration::from_secs(2);

/// Saves the counts of one job in a folder, in files that it names itself, and only if the job runs
/// long. Any later job that has those counts resumes them. If the files cannot be kept, there is a [`Notice`], and
/// the job goes on.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// use queens::{Autosave, Counter, Problem};
///
/// let autosave = Autosave::new(folder.path(), std::time::Duration::ZERO, "classes of 8 and 9");
/// for (n, classes) in [(8, 12), (9, 46)] {
///     let count = Counter::new().count_recorded(&Problem::Classes(n), None, &autosave)?;
///     assert_eq!(count.value, classes);
/// }
/// autosave.finish();
/// assert_eq!(folder.path().read_dir().unwrap().count(), 0);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone)]
pub struct Autosave(Arc<Mutex<Job>>);

impl fmt::Debug for Autosave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Autosave").finish_non_exhaustive()
    }
}

struct Job {
    folder: Folder,
    earlier_ledgers: EarlierLedgers,
    ledger: Ledger,
    start: Instant,
    /// When the job has run for so long, its work goes to files.
    delay: Duration,
    running: Option<RunningCount>,
    /// Its own checkpoints of counts that have ended. They are deleted once the ledger is on the disk.
    spent: Vec<PathBuf>,
    /// The checkpoints of earlier runs that it has answered. They are deleted when it is finished.
    answered: HashSet<PathBuf>,
    has_announced: bool,
    /// Once a write has failed, no other is tried.
    has_failed: bool,
    /// Only the caller's thread may pass notices on, so they wait here.
    untold: Vec<Notice>,
}

struct RunningCount {
    header: Header,
    run: RunStart,
    start: Instant,
    /// The work that is in no file yet.
    held: Vec<Work>,
    file: Option<OpenFile>,
    /// The checkpoints that earlier runs left of it.
    earlier_files: Vec<PathBuf>,
}

impl Autosave {
    /// Work is saved in `folder`, which is created if need be, once the job has run for `delay`.
    /// `job` is any text that tells this job from others. A job resumes from the work of any other,
    /// and deletes that work only if it has finished all the counts in it.
    pub fn new(folder: &Path, delay: Duration, job: &str) -> Autosave {
        let mut untold = Vec::new();
        let folder = Folder::new(folder, job);
        let earlier_ledgers = EarlierLedgers::read(&folder, &mut |notice| untold.push(notice));
        Autosave(Arc::new(Mutex::new(Job {
            ledger: Ledger::new(&earlier_ledgers, &folder),
            folder,
            earlier_ledgers,
            start: Instant::now(),
            delay,
            running: None,
            spent: Vec::new(),
            answered: HashSet::new(),
            has_announced: false,
            has_failed: false,
            untold,
        })))
    }

    /// Deletes the job's files. Call it when the answers of all its counts are safe.
    pub fn finish(self) {
        let job = &mut *lock(&self.0);
        job.answered.extend(job.spent.drain(..));
        job.answered.extend(job.ledger.close());
        job.answered.extend(job.earlier_ledgers.answered().cloned());
        job.folder.delete(&job.answered);
    }

    pub(super) fn saved_by(&self, problem: &Problem) -> SavedBy {
        let job = lock(&self.0);
        let finished_by = job.earlier_ledgers.methods_of(problem).next();
        let mut saved_by = SavedBy { own: finished_by, unknown: Vec::new() };
        for (path, header) in job.folder.checkpoints_of(problem) {
            if job.folder.is_own(path) {
                saved_by.own.get_or_insert(header.method);
            } else if header.version < folder::FIRST_VERSION_WITH_TAGS {
                saved_by.unknown.push(header.method);
            }
        }
        saved_by
    }

    /// Has `count` make a count that keeps a file of its own. It is given the lines of the saved work, so
    /// that the file can take them over.
    pub(super) fn hand_over(
        &self,
        header: &Header,
        intervals: &[Interval],
        count: impl FnOnce(&str, Vec<Notice>) -> Result<Vec<u128>>,
    ) -> Result<Vec<u128>> {
        let mut job = lock(&self.0);
        let (_, files) = job.find_earlier_work(header);
        let entries = job.earlier_ledgers.entries_of(header).map(|entry| entry.text.clone());
        let saved: String = entries.chain(files.iter().flat_map(|it| whole_lines(it))).collect();
        let untold = std::mem::take(&mut job.untold);
        drop(job);
        let sums = count(&saved, untold)?;
        lock(&self.0).mark_answered(header, intervals, files);
        Ok(sums)
    }

    /// Begins the next count, and returns what earlier runs have saved of it.
    pub(super) fn begin(
        &self,
        header: Header,
        run: RunStart,
        notices: &mut dyn FnMut(Notice),
    ) -> EarlierWork {
        let mut job = lock(&self.0);
        let earlier = job.begin(header, run);
        drop(job);
        self.tell(notices);
        earlier
    }

    /// Ends the count. `sums` is `None` if it was stopped.
    pub(super) fn end(&self, sums: Option<Sums>, threads: usize, notices: &mut dyn FnMut(Notice)) {
        lock(&self.0).attempt(|job| job.end(sums, threads));
        self.tell(notices);
    }

    fn tell(&self, notices: &mut dyn FnMut(Notice)) {
        // The callback may be slow, so the threads must not have to wait for it.
        let untold = std::mem::take(&mut lock(&self.0).untold);
        for notice in untold {
            notices(notice);
        }
    }
}

impl Recorder for Autosave {
    /// This saves by itself, since the caller's thread may be stuck, as on a full pipe.
    fn record(&self, work: Work) -> Result<()> {
        let mut job = lock(&self.0);
        if !job.has_failed {
            job.running.as_mut().expect("a count has begun").held.push(work);
            job.attempt(Job::save_what_is_due);
        }
        Ok(())
    }

    fn tick(&self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        lock(&self.0).attempt(|job| job.tick(threads));
        self.tell(notices);
        Ok(())
    }
}

impl Job {
    fn attempt(&mut self, action: impl FnOnce(&mut Job) -> Result<()>) {
        if let Err(cause) = action(self)
            && !std::mem::replace(&mut self.has_failed, true)
        {
            self.untold.push(Notice::NotSaving(cause.to_string()));
        }
    }

    /// Returns what earlier runs have saved of a count, and the checkpoints that hold some of it.
    fn find_earlier_work(&mut self, header: &Header) -> (EarlierWork, Vec<PathBuf>) {
        let mut paths = self.earlier_ledgers.paths().to_vec();
        let ledgers = paths.len();
        let entries = self.earlier_ledgers.entries_of(header);
        let records = entries.flat_map(|entry| entry.records(header)).collect();
        let mut lines = SavedLines { records, ..SavedLines::default() };
        self.folder.read_work(header, &mut lines, &mut paths, &mut |it| self.untold.push(it));
        let all_paths: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
        match EarlierWork::new(lines, &all_paths) {
            Ok(earlier) => {
                if earlier.records == 0 {
                    self.tell_of_other_methods(header);
                }
                (earlier, paths.split_off(ledgers))
            }
            Err(cause) => {
                self.untold.push(Notice::UnusedFile(cause.to_string()));
                self.folder.set_aside(&paths[ledgers..]);
                (EarlierWork::default(), Vec::new())
            }
        }
    }

    /// Another job may have begun the problem by a slower method, whose positions are of no use here.
    fn tell_of_other_methods(&mut self, count: &Header) {
        for (path, Header { method, .. }) in self.folder.checkpoints_of(&count.problem) {
            if *method != count.method && !self.folder.is_own(path) {
                let cause = format!("{} is by the {method} method", path.display());
                self.untold.push(Notice::UnusedFile(cause));
            }
        }
    }

    /// Notes that these intervals of a count are finished. Some chunks or a shard answer no other job.
    fn mark_answered(&mut self, count: &Header, intervals: &[Interval], files: Vec<PathBuf>) {
        let is_whole = width(intervals) == count.positions;
        let is_answered = |path: &Path| is_whole || self.folder.is_own(path);
        self.earlier_ledgers.mark_answered(count, is_answered);
        self.answered.extend(files.into_iter().filter(|path| is_answered(path)));
    }

    fn begin(&mut self, header: Header, run: RunStart) -> EarlierWork {
        let (earlier, earlier_files) = self.find_earlier_work(&header);
        if earlier.records > 0 {
            self.delay = Duration::ZERO;
        }
        self.running = Some(RunningCount {
            header,
            run,
            start: Instant::now(),
            held: Vec::new(),
            file: None,
            earlier_files,
        });
        earlier
    }

    fn may_save(&self) -> bool {
        !self.has_failed && self.start.elapsed() >= self.delay
    }

    fn save_what_is_due(&mut self) -> Result<()> {
        if !self.may_save() {
            return Ok(());
        }
        self.save_ledger()?;
        let is_long = |count: &RunningCount| {
            !count.earlier_files.is_empty() || count.start.elapsed() >= SHORTEST_SAVED_COUNT
        };
        if self.running.as_ref().is_some_and(is_long) { self.save_running_count() } else { Ok(()) }
    }

    fn save_ledger(&mut self) -> Result<()> {
        let must_sync = !self.spent.is_empty();
        let saved_in = self.ledger.save(&self.folder, must_sync, &mut |it| self.untold.push(it))?;
        for path in self.spent.drain(..) {
            folder::delete_unless_in_use(&path);
        }
        if let Some(path) = saved_in {
            self.announce(path);
        }
        Ok(())
    }

    fn save_running_count(&mut self) -> Result<()> {
        let Some(count) = &mut self.running else { return Ok(()) };
        let file = match &mut count.file {
            Some(file) => file,
            None => {
                let notices = &mut |it| self.untold.push(it);
                count.file.insert(self.folder.open_checkpoint(&count.header, count.run, notices)?)
            }
        };
        for work in count.held.drain(..) {
            file.record(&work)?;
        }
        if !self.has_announced {
            let path = file.name().to_owned();
            self.announce(path);
        }
        Ok(())
    }

    fn announce(&mut self, path: PathBuf) {
        if !std::mem::replace(&mut self.has_announced, true) {
            self.untold.push(Notice::Saving(path));
        }
    }

    fn tick(&mut self, threads: usize) -> Result<()> {
        self.save_what_is_due()?;
        let Some(count) = &mut self.running else { return Ok(()) };
        let notices = &mut |it| self.untold.push(it);
        match count.file.as_mut().map(|file| file.tick(threads, notices)) {
            // Closing the file writes it again, and the next record then opens it.
            Some(Err(Error::CheckpointLost { .. })) => close(count.file.take(), threads, notices),
            Some(result) => result,
            None => Ok(()),
        }
    }

    fn end(&mut self, sums: Option<Sums>, threads: usize) -> Result<()> {
        if sums.is_none() && self.may_save() {
            self.attempt(Job::save_running_count);
        }
        let count = self.running.take().expect("a count has begun");
        let has_files = !count.earlier_files.is_empty() || count.file.is_some();
        let closed = close(count.file, threads, &mut |it| self.untold.push(it));
        if let Some(sums) = sums {
            let intervals: Vec<Interval> = sums.iter().map(|(it, _)| it.clone()).collect();
            self.mark_answered(&count.header, &intervals, count.earlier_files);
            self.ledger.add(&count.header, sums);
            if has_files {
                self.spent.extend(self.folder.own_checkpoints(&count.header));
            }
        }
        closed.and_then(|()| self.save_what_is_due())
    }
}

fn close(file: Option<OpenFile>, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
    match file.map(|file| file.close(threads, notices)) {
        None | Some(Err(Error::CheckpointLost { rescued: Some(_), .. })) => Ok(()),
        Some(closed) => closed,
    }
}
