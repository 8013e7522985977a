//! How a search on the caller's thread shows life.

use crate::Result;

/// Few enough that the widest board takes under a tenth of a second for them.
const STEPS_PER_BEAT: u64 = 256;

/// Counts a search's steps, and now and then calls back with their number. An error stops it.
pub(super) struct Pulse<'a> {
    pub(super) steps: u64,
    pub(super) beat: &'a mut dyn FnMut(u64) -> Result<()>,
}

impl Pulse<'_> {
    #[inline]
    pub(super) fn step(&mut self) -> Result<()> {
        self.steps = self.steps.saturating_add(1);
        if self.steps.is_multiple_of(STEPS_PER_BEAT) { (self.beat)(self.steps) } else { Ok(()) }
    }
}
