//! What a thread tells of a unit while it is still working it.
//!
//! On a large board a single position can take hours, which is too long to be lost in a crash. Its
//! method then saves part of it as it goes, in one of two forms. A method that can cut a position
//! into numbered **slices** saves the sums of those, which we call **drafts**. A search tree has too many
//! nodes to number, so a search saves a **bookmark**: the place that it has reached. Neither is part
//! of any total. They only let that position resume.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::interval::{Interval, Sums, shifted};
use crate::error::Result;
use crate::notice::Notice;

/// Work that is worth saving.
#[derive(Clone)]
pub(crate) enum Work {
    /// The sums of some whole positions.
    Finished(Sums),
    /// The sum of some slices of one position.
    Draft(Interval, u128),
    Bookmark(Bookmark),
}

/// How far the search below one position has come.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bookmark {
    pub(crate) position: u64,
    /// The sum of all that the search visits before the node that `path` leads to.
    pub(crate) sum: u128,
    /// The choices that lead from the position to the first node that has not been visited.
    pub(crate) path: Vec<u32>,
}

/// Hears of work as it is done, so that a checkpoint can save it. An error stops the run.
pub(crate) trait Recorder: Sync {
    /// It is called on the thread that did the work.
    fn record(&self, work: Work) -> Result<()>;

    /// It is called on the caller's thread about ten times a second.
    fn tick(&self, _threads: usize, _notices: &mut dyn FnMut(Notice)) -> Result<()> {
        Ok(())
    }

    /// Returns the sum of the drafts that an earlier run left within `slices`, and their gaps.
    fn drafts_within(&self, slices: Interval) -> Result<(u128, Vec<Interval>)> {
        Ok((0, vec![slices]))
    }

    /// The furthest bookmark that an earlier run left in a position.
    fn bookmark(&self, _position: u64) -> Option<Bookmark> {
        None
    }
}

/// Records nothing.
impl Recorder for () {
    fn record(&self, _: Work) -> Result<()> {
        Ok(())
    }
}

/// The finished shares of the units that are being worked, added up.
#[derive(Default)]
pub(super) struct UnderWay(AtomicU64);

impl UnderWay {
    /// A share of 1 is kept as this number. On every thread at once, it still fits 64 bits.
    const WHOLE: f64 = (1u64 << 48) as f64;

    pub(super) fn units(&self) -> f64 {
        self.0.load(Relaxed) as f64 / Self::WHOLE
    }
}

/// One thread's way to the recorder and to the progress bar. It takes a method's own numbers for
/// positions and slices, and passes on those of the whole count.
pub(crate) struct UnitLog<'a> {
    pub(super) recorder: &'a dyn Recorder,
    pub(super) under_way: Option<&'a UnderWay>,
    pub(super) first_position: u64,
    pub(super) first_slice: u64,
    /// What this thread has added to `under_way`.
    pub(super) reported: Cell<u64>,
}

impl<'a> UnitLog<'a> {
    /// A log for work that is done outside a run of the engine.
    pub(crate) fn new(recorder: &'a dyn Recorder) -> Self {
        let reported = Cell::new(0);
        UnitLog { recorder, under_way: None, first_position: 0, first_slice: 0, reported }
    }

    /// Tells what share of this run's work on the unit is done.
    pub(crate) fn report(&self, share: f64) {
        let Some(UnderWay(all)) = self.under_way else { return };
        let new = (share.clamp(0.0, 1.0) * UnderWay::WHOLE) as u64;
        let old = self.reported.replace(new);
        if new > old {
            all.fetch_add(new - old, Relaxed);
        } else if new < old {
            all.fetch_sub(old - new, Relaxed);
        }
    }

    /// Returns the sum of those of `slices` that an earlier run kept, and the slices that it left.
    pub(crate) fn drafts_within(&self, slices: Interval) -> Result<(u128, Vec<Interval>)> {
        let (sum, gaps) = self.recorder.drafts_within(shifted(&slices, self.first_slice))?;
        let own = |gap: Interval| gap.start - self.first_slice..gap.end - self.first_slice;
        Ok((sum, gaps.into_iter().map(own).collect()))
    }

    pub(crate) fn keep_draft(&self, slices: Interval, sum: u128) -> Result<()> {
        self.recorder.record(Work::Draft(shifted(&slices, self.first_slice), sum))
    }

    pub(crate) fn bookmark(&self, position: u64) -> Option<Bookmark> {
        let bookmark = self.recorder.bookmark(position + self.first_position)?;
        Some(Bookmark { position, ..bookmark })
    }

    pub(crate) fn keep_bookmark(&self, bookmark: Bookmark) -> Result<()> {
        let position = bookmark.position + self.first_position;
        self.recorder.record(Work::Bookmark(Bookmark { position, ..bookmark }))
    }
}
