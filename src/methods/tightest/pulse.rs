//! Lets a search that runs on the caller's thread report its progress, and be stopped.

use crate::error::Result;

/// Even the widest board takes under a tenth of a second for so many steps.
const STEPS_PER_CALL: u64 = 256;

/// Counts a search's steps, and now and then calls back with their number. An error stops it.
pub(super) struct Pulse<'a> {
    pub(super) steps: u64,
    pub(super) on_steps: &'a mut dyn FnMut(u64) -> Result<()>,
}

impl Pulse<'_> {
    #[inline]
    pub(super) fn step(&mut self) -> Result<()> {
        self.steps = self.steps.saturating_add(1);
        if self.steps.is_multiple_of(STEPS_PER_CALL) { (self.on_steps)(self.steps) } else { Ok(()) }
    }
}
