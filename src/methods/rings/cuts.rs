//! Cuts walks into legs. A walk has a leg on each pair of tiles. Where threads would otherwise be idle, it is
//! cut by its steps too.
//!
//! A leg must join both colours at its first step. So a cut is made at a step that changes all of black's
//! cells anyway. It then costs only one more join of white, which has the fewer queens.

use std::ops::Range;

use super::layer_work::LayerWork;
use super::ring::Step;
use super::walks::Walk;
use crate::engine::end_with_the_shortest;
use crate::methods::split::lines::Lines;
use crate::methods::split::tuning::limits::LEAST_CYCLES;

/// A leg takes no more than this fraction of a thread's share of the work that is left when it begins. So the
/// first legs are long and waste little, and the last are short, which lets the threads end together.
const OF_SHARE_LEFT: f64 = 0.7;

/// No leg is cut shorter than this fraction of a thread's share of all the work.
const OF_WHOLE_SHARE: f64 = 0.15;

/// The legs that take the same steps of a walk. There is one for each pair of tiles.
pub(super) struct Legs {
    pub(super) walk: usize,
    pub(super) steps: Range<usize>,
    pub(super) len: u64,
    pub(super) cycles_per_leg: f64,
}

/// Returns the legs of all the walks, in the order in which they are to be worked.
pub(super) fn cut_into_legs(layers: &[LayerWork], walks: &[Walk], threads: usize) -> Vec<Legs> {
    let whole = |(number, walk): (usize, &Walk)| {
        let len = walk.tiles.pow(2) as u64;
        let steps = 0..layers[walk.layer_work].layer.steps(walk.first.odd_ring);
        Legs { walk: number, steps, len, cycles_per_leg: walk.cycles / len as f64 }
    };
    let mut uncut: Vec<Legs> = walks.iter().enumerate().map(whole).collect();
    if threads == 1 {
        return uncut;
    }
    let efforts = |legs: &Legs| (legs.cycles_per_leg, legs.len);
    end_with_the_shortest(&mut uncut, threads, efforts);

    let mut share_left = walks.iter().map(|walk| walk.cycles).sum::<f64>() / threads as f64;
    let shortest = LEAST_CYCLES.max(OF_WHOLE_SHARE * share_left);
    let mut all_legs = Vec::new();
    for legs in uncut {
        let walk = &walks[legs.walk];
        let longest = shortest.max(OF_SHARE_LEFT * share_left);
        share_left -= walk.cycles / threads as f64;
        // The drafts of a walk are for its legs as they are on one thread.
        if legs.cycles_per_leg <= longest || walk.saves_drafts {
            all_legs.push(legs);
            continue;
        }
        let layer = layers[walk.layer_work].layer;
        let steps = layer.walk_of_rows(walk.first.odd_ring);
        let per_cycle = legs.cycles_per_leg / walk.step_cycles.of_leg(&steps);
        let cycles = |range: Range<usize>| per_cycle * walk.step_cycles.of_leg(&steps[range]);
        for steps in cut(layer.lines, &steps, |range| cycles(range) <= longest) {
            all_legs.push(Legs { cycles_per_leg: cycles(steps.clone()), steps, ..legs });
        }
    }
    end_with_the_shortest(&mut all_legs, threads, efforts);
    all_legs
}

/// Cuts the steps of a walk into ranges that are each as long as `is_short_enough` allows, or as short as can be.
pub(super) fn cut(
    lines: Lines,
    steps: &[Step],
    mut is_short_enough: impl FnMut(Range<usize>) -> bool,
) -> Vec<Range<usize>> {
    let mut ends: Vec<usize> =
        (1..steps.len()).filter(|&at| steps[at].changes_all_black_cells(lines)).collect();
    ends.push(steps.len());
    let mut ranges = Vec::<Range<usize>>::new();
    let mut start = 0;
    for end in ends {
        match ranges.last_mut() {
            Some(last) if is_short_enough(last.start..end) => last.end = end,
            _ => ranges.push(start..end),
        }
        start = end;
    }
    ranges
}
