//! Runs the engine on what earlier work lacks, and adds the two together.

use super::earlier_work::EarlierWork;
use crate::engine::{Bookmark, Engine, Interval, Recorder, Work};
use crate::error::{Result, add, add_all};
use crate::notice::Notice;
use crate::plan::Plan;

/// It is told the sums of the leading intervals that are complete; see [`Engine::run`].
pub(super) type OnFinished<'a> = &'a mut dyn FnMut(&[u128]) -> Result<()>;

/// Counts what the earlier work lacks of some intervals, and returns their whole sums.
pub(super) fn resume(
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

/// Answers the engine's questions from the earlier work, and passes new work on.
struct Resuming<'a> {
    earlier: &'a EarlierWork,
    writer: &'a dyn Recorder,
}

impl Recorder for Resuming<'_> {
    fn record(&self, work: Work) -> Result<()> {
        self.writer.record(work)
    }

    fn tick(&self, threads: usize, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        self.writer.tick(threads, notices)
    }

    fn drafts_within(&self, slices: Interval) -> Result<(u128, Vec<Interval>)> {
        self.earlier.drafts.within(slices)
    }

    fn bookmark(&self, position: u64) -> Option<Bookmark> {
        self.earlier.bookmarks.get(&position).cloned()
    }
}
