//! Cuts walks by their steps, where threads would otherwise be idle. Some steps of a walk are a **stretch**,
//! which has a leg on each pair of tiles.
//!
//! A leg must join both colours at its first step. So a stretch begins at a step that changes all of black's
//! cells anyway. The cut then costs only one more join of white, which has the fewer queens.

use std::ops::Range;

use super::ring::Step;
use super::stage::Stage;
use super::walks::Walk;
use crate::engine::end_with_the_shortest;
use crate::methods::split::lines::Lines;
use crate::methods::split::tuning::limits::LEAST_CYCLES;

/// A leg takes no more than this part of a thread's share of the work that is left when it begins. So the
/// first legs are long and waste little, and the last are short, which lets the threads end together.
const OF_SHARE_LEFT: f64 = 0.7;

/// No leg is cut shorter than this part of a thread's share of all the work.
const OF_WHOLE_SHARE: f64 = 0.15;

pub(super) struct Stretch {
    pub(super) walk: usize,
    pub(super) steps: Range<usize>,
    pub(super) legs: u64,
    pub(super) cycles_per_leg: f64,
}

/// Returns the stretches of all the walks, in the order in which they are to be worked.
pub(super) fn cut_into_stretches(stages: &[Stage], walks: &[Walk], threads: usize) -> Vec<Stretch> {
    let whole = |(number, walk): (usize, &Walk)| {
        let legs = walk.tiles.pow(2) as u64;
        let steps = 0..stages[walk.stage].layer.steps(walk.first.odd_ring);
        Stretch { walk: number, steps, legs, cycles_per_leg: walk.cycles / legs as f64 }
    };
    let mut uncut: Vec<Stretch> = walks.iter().enumerate().map(whole).collect();
    if threads == 1 {
        return uncut;
    }
    let efforts = |stretch: &Stretch| (stretch.cycles_per_leg, stretch.legs);
    end_with_the_shortest(&mut uncut, threads, efforts);

    let mut share_left = walks.iter().map(|walk| walk.cycles).sum::<f64>() / threads as f64;
    let shortest = LEAST_CYCLES.max(OF_WHOLE_SHARE * share_left);
    let mut stretches = Vec::new();
    for stretch in uncut {
        let walk = &walks[stretch.walk];
        let longest = shortest.max(OF_SHARE_LEFT * share_left);
        share_left -= walk.cycles / threads as f64;
        // The drafts of a walk are for its legs as they are on one thread.
        if stretch.cycles_per_leg <= longest || walk.saves_drafts {
            stretches.push(stretch);
            continue;
        }
        let layer = stages[walk.stage].layer;
        let steps = layer.walk_of_rows(walk.first.odd_ring);
        let per_cycle = stretch.cycles_per_leg / walk.step_cycles.of_leg(&steps);
        let cycles = |part: Range<usize>| per_cycle * walk.step_cycles.of_leg(&steps[part]);
        for steps in cut(layer.lines, &steps, |part| cycles(part) <= longest) {
            stretches.push(Stretch { cycles_per_leg: cycles(steps.clone()), steps, ..stretch });
        }
    }
    end_with_the_shortest(&mut stretches, threads, efforts);
    stretches
}

/// Cuts a walk into stretches that are each as long as `is_short_enough` allows, or as short as can be.
pub(super) fn cut(
    lines: Lines,
    steps: &[Step],
    mut is_short_enough: impl FnMut(Range<usize>) -> bool,
) -> Vec<Range<usize>> {
    let mut ends: Vec<usize> =
        (1..steps.len()).filter(|&at| steps[at].changes_all_black_cells(lines)).collect();
    ends.push(steps.len());
    let mut stretches = Vec::<Range<usize>>::new();
    let mut start = 0;
    for end in ends {
        match stretches.last_mut() {
            Some(last) if is_short_enough(last.start..end) => last.end = end,
            _ => stretches.push(start..end),
        }
        start = end;
    }
    stretches
}
