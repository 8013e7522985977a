//! Saves the steps of a walk that takes too long to be lost, and skips those that an earlier run has saved.

use std::time::{Duration, Instant};

use super::joins::Site;
use super::leg::{Leg, Scratch};
use super::ring::Step;
use super::tuning::MOST_RINGS_IN_TILE;
use crate::engine::UnitLog;
use crate::error::{Result, add};

/// A leg saves a draft at its end, and after any step that ends so long after its last draft.
const DRAFT_EVERY: Duration = Duration::from_secs(20);

/// The number of the draft of a walk's first step on a pair of tiles, as `docs/checkpoint-format.md`
/// promises. It has the size of the tiles in it, so a draft on other tiles is never taken for it.
fn first_draft(position: u64, site: Site) -> u64 {
    let rings_in_tile = site.layer_work.settings.sizes.rings_in_tile;
    let [even_tile, odd_tile] = site.tiles;
    assert!(position < 1 << 20 && rings_in_tile <= MOST_RINGS_IN_TILE);
    assert!(even_tile < 1 << 9 && odd_tile < 1 << 9);
    position << 28 | ((rings_in_tile - 1) << 23 | even_tile << 14 | odd_tile << 5) as u64
}

/// The sum of a whole walk on a pair of tiles. The walk has only this one position.
pub(super) fn drafted_sum(
    position: u64,
    site: Site,
    steps: &[Step],
    log: &UnitLog,
    scratch: &mut Scratch,
) -> Result<u128> {
    let first = first_draft(position, site);
    let (mut total, gaps) = log.drafts_within(first..first + steps.len() as u64)?;
    for gap in gaps {
        let mut leg = Leg::new(site, scratch);
        let mut unsaved = gap.start..gap.start;
        let mut unsaved_sum = [0];
        let mut last_saved = Instant::now();
        while unsaved.end < gap.end {
            let step = (unsaved.end - first) as usize;
            leg.step(steps[step], &mut unsaved_sum)?;
            unsaved.end += 1;
            log.report((step + 1) as f64 / steps.len() as f64);
            if unsaved.end == gap.end || last_saved.elapsed() >= DRAFT_EVERY {
                let [sum] = std::mem::take(&mut unsaved_sum);
                log.keep_draft(unsaved.clone(), sum)?;
                total = add(total, sum)?;
                unsaved.start = unsaved.end;
                last_saved = Instant::now();
            }
        }
    }
    Ok(total)
}
