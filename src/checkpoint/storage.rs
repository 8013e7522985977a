//! Wraps a checkpoint around a run of the engine: it leaves out the work that the checkpoint holds,
//! records the rest as it finishes, and adds the two together.

use std::iter::zip;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::autosave::Autosave;
use super::contents::header_of_file;
use super::earlier_work::{EarlierWork, Resuming};
use super::format::Header;
use super::journal::Journal;
use super::open_file::OpenFile;
use super::run_note::RunStart;
use super::{Shard, shard_method};
use crate::engine::{Engine, Interval, Recorder};
use crate::error::{Error, Result, add, add_all};
use crate::methods::Method;
use crate::notice::Notice;
use crate::plan::{Plan, check_method, fastest_method};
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

/// It is told the sums of the leading intervals that are complete; see [`Engine::run`].
type OnFinished<'a> = &'a mut dyn FnMut(&[u128]) -> Result<()>;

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

    /// The method of the next count. A file that has been started keeps its own, if `asked` allows.
    pub(crate) fn method(
        &self,
        problem: &Problem,
        asked: Method,
        shard: Option<Shard>,
    ) -> Result<Method> {
        let file = self.next_file();
        if shard.is_some() && file.is_none() {
            return Err(Error::Invalid("a shard needs a checkpoint file that stays".into()));
        }
        let header = file.as_ref().and_then(|file| header_of_file(file).ok().flatten());
        let kept = match (header, self) {
            (Some(header), _) => Some(header.method),
            (None, Storage::Automatic(autosave)) => autosave.method_of(problem),
            (None, Storage::Files { takes_over: Some(autosave), .. }) if shard.is_none() => {
                autosave.method_of(problem)
            }
            _ => None,
        };
        if let Some(kept) = kept.filter(|&it| check_method(problem, it).is_ok()) {
            let is_search = matches!(kept, Method::Rows | Method::Tightest);
            let may_give_way = asked == Method::Rows
                || asked == Method::Colour && fastest_method(problem, asked)? != asked;
            if asked == Method::Auto || asked == kept || is_search && may_give_way {
                return Ok(kept);
            }
        }
        match (file, shard) {
            (Some(file), Some(shard)) => Ok(method_of_new_shard(problem, asked, shard, &file)),
            // A plain count takes the shards' method too, so that its file can be merged with theirs.
            (Some(_), None) if problem.is_plain() => Ok(shard_method(problem, asked)),
            _ => fastest_method(problem, asked),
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
        self.run(engine, plan, Shard::WHOLE, &plan.sections(), &mut |_| Ok(()))
    }
}

/// Shards can be merged only if they have one method. So where the shards beside this one's file were begun
/// by the method of an earlier release, it takes that too.
fn method_of_new_shard(problem: &Problem, asked: Method, shard: Shard, file: &Path) -> Method {
    let by_rule = shard_method(problem, asked);
    let earlier = match (asked, by_rule) {
        (Method::Auto, Method::Rings) => Method::Colour,
        (Method::Auto, Method::Triangles) => Method::Rows,
        _ => return by_rule,
    };
    let of_count = |header: &Header| header.problem == *problem && header.shard.of() == shard.of();
    let beside: Vec<Method> = headers_beside(file).filter(of_count).map(|it| it.method).collect();
    if beside.contains(&earlier) && !beside.contains(&by_rule) { earlier } else { by_rule }
}

/// The headers of the checkpoints that have the same folder and the same extension as a file.
fn headers_beside(file: &Path) -> impl Iterator<Item = Header> {
    let folder = Path::new(".").join(file).with_file_name("");
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(move |path| path.extension() == file.extension() && path.is_file())
        .filter_map(|path| header_of_file(&path).ok().flatten())
}

/// Counts what the earlier work lacks of some intervals, and returns their whole sums.
fn resume(
    engine: &mut Engine,
    plan: &Plan,
    intervals: &[Interval],
    earlier: &EarlierWork,
    writer: &dyn Recorder,
    on_finished: OnFinished,
) -> Result<Vec<u128>> {
    let &EarlierWork { ref coverage, records, damaged_lines, .. } = earlier;
    // For each interval: the sum that is known, and which of all the gaps are its own.
    let mut known = Vec::new();
    let mut gaps = Vec::new();
    for interval in intervals {
        let (sum, its_gaps) = coverage.within(interval.clone())?;
        known.push((sum, gaps.len()..gaps.len() + its_gaps.len()));
        gaps.extend(its_gaps);
    }
    engine.resumed = 0.0;
    if records + damaged_lines > 0 {
        engine.resumed = plan.finished_share(intervals, &gaps);
        (engine.notices)(Notice::Resumed { records, damaged_lines, fraction: engine.resumed });
    }
    let with_known = |gap_sums: &[u128]| -> Result<Vec<u128>> {
        let complete = known.iter().map_while(|(sum, own)| Some((sum, gap_sums.get(own.clone())?)));
        complete.map(|(&sum, of_gaps)| add(sum, add_all(of_gaps)?)).collect()
    };
    let mut pass_on = |gap_sums: &[u128]| on_finished(&with_known(gap_sums)?);
    let recorder = Resuming { earlier, writer };
    with_known(&engine.run(&gaps, &plan.waves(&gaps), &recorder, &mut pass_on)?)
}
