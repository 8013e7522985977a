//! Says where the counts of one call keep their work, and opens and closes that place around each count.

use std::iter::zip;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Shard;
use super::autosave::Autosave;
use super::contents::header_of_file;
use super::format::Header;
use super::journal::Journal;
use super::open_file::OpenFile;
use super::resume::{OnFinished, resume};
use super::run_note::RunStart;
use crate::engine::{Engine, Interval};
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::plan::{Plan, Purpose, SavedBy};
use crate::problem::Problem;

/// A job that was requeued may start while the killed one is still saving its work.
const LOCK_WAIT: Duration = Duration::from_secs(8);

/// Where a count keeps its finished work. A path and an [`Autosave`] each convert into one.
#[derive(Clone, Debug)]
pub enum Checkpoint {
    /// Nowhere.
    Off,
    /// In this file, which stays. A call that makes several counts keeps the second in `FILE.2`,
    /// and so on.
    File(PathBuf),
    /// In this file too, but the file first takes over what the job finds saved of the count.
    FileTakingOver(PathBuf, Autosave),
    /// With the other counts of a job, in files that go when the job is finished.
    Automatic(Autosave),
}

impl From<&Autosave> for Checkpoint {
    fn from(autosave: &Autosave) -> Checkpoint {
        Checkpoint::Automatic(autosave.clone())
    }
}

impl<P: AsRef<Path>> From<P> for Checkpoint {
    fn from(file: P) -> Checkpoint {
        Checkpoint::File(file.as_ref().into())
    }
}

/// The checkpoints of one call, which makes one count or several in turn.
pub(crate) enum Storage {
    Off,
    Files { first: PathBuf, used: usize, takes_over: Option<Autosave> },
    Automatic(Autosave),
}

impl Storage {
    pub(crate) fn new(checkpoint: Checkpoint) -> Storage {
        match checkpoint {
            Checkpoint::Off => Storage::Off,
            Checkpoint::File(first) => Storage::Files { first, used: 0, takes_over: None },
            Checkpoint::FileTakingOver(first, autosave) => {
                Storage::Files { first, used: 0, takes_over: Some(autosave) }
            }
            Checkpoint::Automatic(autosave) => Storage::Automatic(autosave),
        }
    }

    /// What the next count is made for.
    pub(crate) fn purpose(&self, problem: &Problem, shard: Option<Shard>) -> Result<Purpose> {
        match (self.next_file(), shard) {
            (None, None) => Ok(Purpose::Answer),
            (Some(_), None) => Ok(Purpose::File),
            (None, Some(_)) => {
                Err(Error::Invalid("a shard needs a checkpoint file that stays".into()))
            }
            (Some(file), Some(shard)) => {
                let problem = problem.clone();
                let is_of_count = move |header: &Header| {
                    header.problem == problem && header.shard.of() == shard.of()
                };
                let methods = headers_beside(file).filter(is_of_count).map(|header| header.method);
                Ok(Purpose::Shard { beside: Box::new(methods) })
            }
        }
    }

    /// The methods of the work that the next count could resume from.
    pub(crate) fn saved_by(&self, problem: &Problem, shard: Option<Shard>) -> SavedBy {
        let header = self.next_file().and_then(|file| header_of_file(&file).ok().flatten());
        match (header, self) {
            (Some(header), _) => SavedBy { own: Some(header.method), unknown: Vec::new() },
            (None, Storage::Automatic(autosave)) => autosave.saved_by(problem),
            (None, Storage::Files { takes_over: Some(autosave), .. }) if shard.is_none() => {
                autosave.saved_by(problem)
            }
            _ => SavedBy::default(),
        }
    }

    fn next_file(&self) -> Option<PathBuf> {
        match self {
            Storage::Files { first, used: 0, .. } => Some(first.clone()),
            Storage::Files { first, used, .. } => {
                Some(first.with_added_extension((used + 1).to_string()))
            }
            _ => None,
        }
    }

    /// Counts the ascending intervals of a plan with the next checkpoint, and returns the sum of each.
    pub(crate) fn run(
        &mut self,
        engine: &mut Engine,
        plan: &Plan,
        shard: Shard,
        intervals: &[Interval],
        on_finished: OnFinished,
    ) -> Result<Vec<u128>> {
        let header = Header::of(plan, shard);
        let run = RunStart::now(plan.kernel, engine.threads());
        match (self.next_file(), self) {
            (Some(path), Storage::Files { used, takes_over, .. }) => {
                *used += 1;
                let mut count = |saved: &str, untold: Vec<Notice>| {
                    untold.into_iter().for_each(&mut *engine.notices);
                    let journal = Journal::open(&path, LOCK_WAIT, &engine.cancel, engine.notices)?;
                    let (mut file, own) = OpenFile::new(journal, &header, run, engine.notices)?;
                    let earlier = file.take_over(saved, engine.notices)?.unwrap_or(own);
                    let file = Mutex::new(file);
                    let sums = resume(engine, plan, intervals, &earlier, &file, on_finished);
                    let file = file.into_inner().unwrap_or_else(PoisonError::into_inner);
                    file.close(engine.threads_used(), engine.notices).and(sums)
                };
                match takes_over {
                    Some(autosave) => autosave.hand_over(&header, intervals, count),
                    None => count("", Vec::new()),
                }
            }
            (_, Storage::Automatic(autosave)) => {
                let earlier = autosave.begin(header, run, engine.notices);
                let sums = resume(engine, plan, intervals, &earlier, autosave, on_finished);
                let with_intervals =
                    |sums: &Vec<u128>| zip(intervals.to_vec(), sums.clone()).collect();
                let finished = sums.as_ref().ok().map(with_intervals);
                autosave.end(finished, engine.threads_used(), engine.notices);
                sums
            }
            _ => engine.run(intervals, &plan.waves(intervals), &(), on_finished),
        }
    }

    /// The same for all of a plan. It returns the sums that [`Plan::total`] takes.
    pub(crate) fn run_whole(&mut self, engine: &mut Engine, plan: &Plan) -> Result<Vec<u128>> {
        self.run(engine, plan, Shard::WHOLE, &plan.positions_of_terms(), &mut |_| Ok(()))
    }
}

/// The headers of the checkpoints that have the same folder and the same extension as a file.
fn headers_beside(file: PathBuf) -> impl Iterator<Item = Header> {
    let folder = Path::new(".").join(&file).with_file_name("");
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(move |path| path.extension() == file.extension() && path.is_file())
        .filter_map(|path| header_of_file(&path).ok().flatten())
}
