//! Several plans, end to end on one line of positions.

use std::time::Duration;

use super::plan::{Drafts, Interval, Plan, Prober, Trial, Units, Worker};
use crate::Result;

/// A plan's drafts lie below 2^48.
const DRAFT_BITS: u32 = 48;

/// What the effort of a brief section counts for.
const BRIEF: f64 = 1e-9;

pub(crate) struct Section {
    pub(crate) plan: Box<dyn Plan>,
    /// Where its positions lie in the chain.
    pub(crate) positions: Interval,
    weight: f64,
}

impl Section {
    /// Its part of some intervals of the chain, in its own positions.
    fn own(&self, intervals: &[Interval]) -> Vec<Interval> {
        let Interval { start, end } = self.positions;
        let own = |position: u64| position.clamp(start, end) - start;
        intervals.iter().map(|it| own(it.start)..own(it.end)).filter(|it| !it.is_empty()).collect()
    }
}

fn shifted(interval: Interval, by: u64) -> Interval {
    interval.start + by..interval.end + by
}

/// Both lists are ascending, and each gap lies inside one interval.
fn without(intervals: &[Interval], gaps: &[Interval]) -> Vec<Interval> {
    let (mut rest, mut gaps) = (Vec::new(), gaps.iter().peekable());
    for &Interval { mut start, end } in intervals {
        while let Some(gap) = gaps.next_if(|gap| gap.start < end) {
            rest.push(start..gap.start);
            start = gap.end;
        }
        rest.push(start..end);
    }
    rest
}

/// It has at least one section by the time that it is used. Its parts are those of the first.
#[derive(Default)]
pub(crate) struct Chain {
    pub(crate) sections: Vec<Section>,
}

impl Chain {
    /// The efforts of these sections must be on one scale.
    pub(crate) fn push(&mut self, plan: Box<dyn Plan>) {
        self.push_weighted(plan, 1.0);
    }

    /// Adds a section that takes next to no time beside the others.
    pub(crate) fn push_brief(&mut self, plan: Box<dyn Plan>) {
        self.push_weighted(plan, BRIEF);
    }

    fn push_weighted(&mut self, plan: Box<dyn Plan>, weight: f64) {
        let positions = shifted(plan.whole(), self.whole().end);
        self.sections.push(Section { plan, positions, weight });
    }

    /// The number of the section that holds a position.
    fn section_at(&self, position: u64) -> usize {
        self.sections.partition_point(|section| section.positions.end <= position)
    }

    /// The share of the effort of `all` that is not `left`. It is 1 only if nothing is.
    pub(crate) fn finished_share(&self, all: &[Interval], left: &[Interval]) -> f64 {
        if left.is_empty() {
            return 1.0;
        }
        // Sampled apart, so that a small share is not lost in the error of a large one.
        let done = without(all, left);
        let [done, left] = [&done, left].map(|intervals| self.sampled_effort(intervals, 1 << 17));
        if done > 0.0 { (done / (done + left)).min(0.9999) } else { 0.0 }
    }

    fn ask(&self, position: u64, question: impl Fn(&Section, u64) -> f64) -> f64 {
        let section = &self.sections[self.section_at(position)];
        question(section, position - section.positions.start)
    }
}

impl Plan for Chain {
    fn parts(&self) -> u64 {
        self.sections[0].plan.parts()
    }

    fn part_width(&self) -> u64 {
        self.sections[0].plan.part_width()
    }

    fn whole(&self) -> Interval {
        0..self.sections.last().map_or(0, |last| last.positions.end)
    }

    fn cost(&self, position: u64) -> f64 {
        self.ask(position, |section, own| section.plan.cost(own))
    }

    fn effort(&self, position: u64) -> f64 {
        self.ask(position, |section, own| section.weight * section.plan.effort(own))
    }

    fn sampled_effort(&self, intervals: &[Interval], samples: u64) -> f64 {
        let effort = |it: &Section| it.weight * it.plan.sampled_effort(&it.own(intervals), samples);
        self.sections.iter().map(effort).sum()
    }

    fn subtrees(&self) -> Option<Vec<bool>> {
        self.sections[0].plan.subtrees().filter(|_| self.sections.len() == 1)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.sections.iter().map(|section| section.plan.memory(threads)).max().unwrap_or(0)
    }

    fn waves(&self, todo: &[Interval]) -> Vec<Vec<Interval>> {
        let of_section = |section: &Section| {
            let start = section.positions.start;
            let waves = section.plan.waves(&section.own(todo)).into_iter();
            waves.map(move |wave| wave.into_iter().map(|it| shifted(it, start)).collect())
        };
        self.sections.iter().flat_map(of_section).collect()
    }

    fn units(&self, wave: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        let number = wave.first().map_or(0, |first| self.section_at(first.start));
        let section = &self.sections[number];
        Box::new(Shifted {
            units: section.plan.units(&section.own(wave), threads),
            start: section.positions.start,
            first_draft: (number as u64) << DRAFT_BITS,
        })
    }

    fn trial(&self, todo: &[Interval], threads: usize, time: Duration) -> Box<dyn Trial + '_> {
        let timed = self.sections.iter().filter(|section| section.weight > BRIEF);
        let todo = timed.map(|it| (it, it.own(todo))).filter(|(_, todo)| !todo.is_empty());
        Box::new(Trials(todo.map(|(it, todo)| it.plan.trial(&todo, threads, time)).collect()))
    }
}

/// A section's units, with their sums and drafts where they lie in the chain.
struct Shifted<'a> {
    units: Box<dyn Units + 'a>,
    start: u64,
    first_draft: u64,
}

impl Units for Shifted<'_> {
    fn len(&self) -> u64 {
        self.units.len()
    }

    fn effort(&self, unit: u64) -> f64 {
        self.units.effort(unit)
    }

    fn worker(&self) -> Worker<'_> {
        let mut worker = self.units.worker();
        Box::new(move |unit, drafts, stop| {
            let sums = worker(unit, &ShiftedDrafts(drafts, self.first_draft), stop)?;
            Ok(sums.into_iter().map(|(own, sum)| (shifted(own, self.start), sum)).collect())
        })
    }
}

struct ShiftedDrafts<'a>(&'a dyn Drafts, u64);

impl Drafts for ShiftedDrafts<'_> {
    fn recall(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        debug_assert!(steps.end <= 1 << DRAFT_BITS);
        let (sum, gaps) = self.0.recall(shifted(steps, self.1))?;
        Ok((sum, gaps.into_iter().map(|gap| gap.start - self.1..gap.end - self.1).collect()))
    }

    fn keep(&self, steps: Interval, sum: u128) -> Result<()> {
        self.0.keep(shifted(steps, self.1), sum)
    }
}

struct Trials<'a>(Vec<Box<dyn Trial + 'a>>);

impl Trial for Trials<'_> {
    fn prober(&self) -> Prober<'_> {
        let mut probers: Vec<Prober> = self.0.iter().map(|trial| trial.prober()).collect();
        Box::new(move |random, stop| probers.iter_mut().map(|probe| probe(random, stop)).sum())
    }

    fn memory(&self, threads: usize) -> u64 {
        self.0.iter().map(|trial| trial.memory(threads)).sum()
    }

    fn stand_in(&self) -> Option<usize> {
        self.0.iter().filter_map(|trial| trial.stand_in()).min()
    }
}
