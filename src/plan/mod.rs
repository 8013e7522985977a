//! A plan turns a problem into work for the engine.
//!
//! Most problems are one count by one method. A few are worked out from several counts; the number
//! of classes, for one, follows from three. We call each of those counts a **term**. A plan lays
//! the positions of its terms one after the other, so the engine, checkpoints and shards see a
//! single line of positions.
//!
//! | file | its job |
//! |---|---|
//! | `choice.rs` | chooses the method of a count |
//! | `fastest.rs`, `shard_rule.rs` | what it chooses by: a guess at the time of each method, and a fixed rule for shards |
//! | `formula.rs` | says which terms a problem has, and how their sums make its answer |
//! | `term.rs` | one term, and the method that counts it |
//! | `timing.rs` | times a sample of a term's work, for estimates |

mod choice;
mod fastest;
mod formula;
mod shard_rule;
mod term;
#[cfg(test)]
mod tests;
mod timing;

use std::fmt;

pub(crate) use choice::{Purpose, SavedBy, choose_method, second_method};
pub(crate) use fastest::is_quick_by_colour;
pub(crate) use formula::Total;
pub(crate) use term::{Algorithm, Term};
pub(crate) use timing::Timing;

use crate::board::Board;
use crate::engine::{Interval, Wave};
use crate::error::{Error, Result};
use crate::machine::memory::Room;
use crate::methods::{Layout, MAX_COUNT_SIZE, Method, triangles};
use crate::problem::{Problem, Turn};
use crate::sampler::MAX_SAMPLED_SIZE;
use crate::simd::{Isa, Kernel};
use formula::Formula;

/// The slices of a term's drafts are numbered below 2^48, and its number goes above them.
const DRAFT_BITS: u32 = 48;

pub(crate) struct Plan {
    pub(crate) problem: Problem,
    /// The method that will run. It is never `Auto`.
    pub(crate) method: Method,
    /// The kernel that will run. It is never `Auto`, and it is `Scalar` for a method without vectors.
    pub(crate) kernel: Kernel,
    /// There is at least one.
    pub(crate) terms: Vec<Term>,
}

impl Plan {
    /// Plans a count of which no work has been saved.
    pub(crate) fn new(
        problem: &Problem,
        asked: Method,
        purpose: Purpose,
        kernel: Kernel,
    ) -> Result<Plan> {
        Plan::by(problem, choose_method(problem, asked, purpose, SavedBy::default())?, kernel)
    }

    /// Plans with exactly this method.
    pub(crate) fn by(problem: &Problem, method: Method, kernel: Kernel) -> Result<Plan> {
        let mut plan = Plan::without_terms(problem, method, kernel)?;
        let isa = Isa::select(plan.kernel)?;
        for term in Formula::of(problem, method).terms(problem)? {
            // Beside all the solutions, the symmetric ones take next to no time.
            let is_brief =
                matches!((problem, &term), (Problem::Classes(_), Problem::Symmetric(..)));
            let method = if is_brief { Method::Rows } else { method };
            let first = plan.terms.last().map_or(0, |last| last.positions.end);
            plan.terms.push(Term::new(Algorithm::new(&term, method, isa)?, first, is_brief));
        }
        Ok(plan)
    }

    /// The fastest plan whose sum is 0 only if the board has no solution. Unlike a count, it is one
    /// term, so its first sum that is not 0 already shows that there is one.
    pub(crate) fn until_first(board: &Board, kernel: Kernel) -> Result<Plan> {
        let problem = Problem::Solutions(board.clone());
        let method = choose_method(&problem, Method::Auto, Purpose::Answer, SavedBy::default())?;
        let mut plan = Plan::without_terms(&problem, method, kernel)?;
        let algorithm = Algorithm::new(&problem, plan.method, Isa::select(plan.kernel)?)?;
        plan.terms.push(Term::new(algorithm, 0, false));
        Ok(plan)
    }

    fn without_terms(problem: &Problem, method: Method, kernel: Kernel) -> Result<Plan> {
        check_method(problem, method)?;
        // A plan itself takes up to a few megabytes, which the margin of any work covers.
        Room::now().require(0)?;
        let best = Isa::select(kernel)?.kernel();
        let has_vectors = (method.is_split() || matches!(method, Method::Rows | Method::Triangles))
            && !matches!(problem, Problem::Symmetric(..));
        let kernel = if has_vectors { best } else { Kernel::Scalar };
        Ok(Plan { problem: problem.clone(), method, kernel, terms: Vec::new() })
    }

    /// Every position of the plan.
    pub(crate) fn whole(&self) -> Interval {
        0..self.terms[self.terms.len() - 1].positions.end
    }

    /// The positions of each term.
    pub(crate) fn positions_of_terms(&self) -> Vec<Interval> {
        self.terms.iter().map(|term| term.positions.clone()).collect()
    }

    /// The answer to the problem, from the sum of each term.
    pub(crate) fn total(&self, sums: &[u128]) -> Result<Total> {
        Formula::of(&self.problem, self.method).total(sums)
    }

    /// The work of some ascending intervals, as the engine takes it.
    pub(crate) fn waves(&self, intervals: &[Interval]) -> Vec<Wave<'_>> {
        let mut all = Vec::new();
        for (number, term) in (0..).zip(&self.terms) {
            all.extend(term.waves(intervals).into_iter().map(|todo| (number, term, todo)));
        }
        // A lone wave has all the effort, so a small count is spared the sampling.
        let has_several = all.iter().filter(|(_, term, _)| !term.is_brief).count() > 1;
        let samples = if has_several { 1024 } else { 0 };
        let waves = all.into_iter().map(|(number, term, todo): (u64, &Term, Vec<Interval>)| Wave {
            effort: if term.is_brief { 0.0 } else { 1.0 + term.effort(&todo, samples) },
            cut_into_units: Box::new(move |threads| term.units(&todo, threads)),
            memory: Box::new(|threads| self.memory(threads)),
            first_position: term.positions.start,
            first_slice: number << DRAFT_BITS,
        });
        waves.collect()
    }

    /// The bytes that a run on so many threads may need at its peak.
    pub(crate) fn memory(&self, threads: usize) -> u64 {
        self.terms.iter().map(|term| term.memory(threads)).max().unwrap_or(0)
    }

    /// A guess at the time of some ascending intervals, relative to others of this plan.
    pub(crate) fn effort(&self, intervals: &[Interval], samples: u64) -> f64 {
        let of_term = |term: &Term| {
            let weight = if term.is_brief { 1e-9 } else { 1.0 };
            weight * term.effort(&term.own(intervals), samples)
        };
        self.terms.iter().map(of_term).sum()
    }

    /// The share of the effort of `all` that is not in `gaps`. It is 1 only if there is no gap. Both
    /// lists are ascending, and each gap lies within one interval.
    pub(crate) fn finished_share(&self, all: &[Interval], gaps: &[Interval]) -> f64 {
        if gaps.is_empty() {
            return 1.0;
        }
        let mut done = Vec::new();
        let mut later_gaps = gaps.iter().peekable();
        for &Interval { mut start, end } in all {
            while let Some(gap) = later_gaps.next_if(|gap| gap.start < end) {
                done.push(start..gap.start);
                start = gap.end;
            }
            done.push(start..end);
        }
        // The two are sampled apart, so that a small share is not lost in the error of a large one.
        let done = self.effort(&done, 1 << 17);
        let left = self.effort(gaps, 1 << 17);
        if done > 0.0 { (done / (done + left)).min(0.9999) } else { 0.0 }
    }

    /// The number of positions in a chunk. Only the plain count by the colour method has chunks:
    /// they are the parts of its layout, which ColorSplit numbers in the same way.
    pub(crate) fn chunk_width(&self) -> Option<u64> {
        let has_chunks = self.problem.is_plain() && self.method == Method::Colour;
        has_chunks.then(|| self.terms[0].layout().part_width)
    }

    /// The positions of each of some chunks, ascending and without repeats.
    pub(crate) fn chunks(&self, chunks: &[usize]) -> Result<Vec<Interval>> {
        if self.chunk_width().is_none() {
            return Err(Error::Invalid(format!(
                "only the plain count by the colour method has chunks, not {self}"
            )));
        }
        let mut chunks: Vec<u64> = chunks.iter().map(|&chunk| chunk as u64).collect();
        chunks.sort_unstable();
        chunks.dedup();
        // An error is to name the highest chunk that was asked for.
        if let Some(&highest) = chunks.last() {
            self.positions_of_part(highest, "chunk")?;
        }
        chunks.into_iter().map(|chunk| self.positions_of_part(chunk, "chunk")).collect()
    }

    /// The positions of one part of a plain count. `name` is what users call the parts of its method.
    pub(crate) fn positions_of_part(&self, part: u64, name: &str) -> Result<Interval> {
        let Layout { parts, part_width, .. } = self.terms[0].layout();
        if part >= parts {
            let problem = &self.problem;
            let last = parts - 1;
            return Err(Error::Invalid(format!(
                "there is no {name} {part}; those of {problem} are 0 to {last}"
            )));
        }
        Ok(part * part_width..(part + 1) * part_width)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by the {} method", self.problem, self.method)
    }
}

/// Refuses a problem that is too large, or that the method cannot count.
pub(crate) fn check_method(problem: &Problem, method: Method) -> Result<()> {
    check_size(problem)?;
    let reason = match (problem, method) {
        (Problem::Nodes(_), Method::Rows | Method::Array) => return Ok(()),
        (Problem::Nodes(_), _) => "nodes take the rows method or the array method",
        (Problem::Symmetric(..), Method::Rows | Method::Images) => return Ok(()),
        (Problem::Symmetric(..), _) => {
            "symmetric solutions take the rows method or the images method"
        }
        (_, Method::Images) => "solutions that no turn keeps take another method",
        (Problem::Solutions(board), Method::Triangles) if triangles::suits(board) => return Ok(()),
        (_, Method::Triangles) => "any board but an empty torus takes another method",
        (Problem::Solutions(board), Method::Colour) if board.is_torus() => {
            "a torus takes the triangles method or the rows method, since its diagonals change colour"
        }
        (_, Method::Rings) if problem.size() % 2 == 1 => {
            "a board of odd size takes another method, such as colour"
        }
        (_, Method::Rings) if !Formula::needs_empty_board(problem) => {
            "a torus, or a board with given queens or more than two blocked squares, takes another method"
        }
        (_, Method::Colour | Method::Rings | Method::Rows) if problem.size() > MAX_COUNT_SIZE => {
            "a board that is more than 32 wide takes the tightest method"
        }
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("{reason}, not {method}")))
}

/// Refuses a problem that is too large for any method.
pub(crate) fn check_size(problem: &Problem) -> Result<()> {
    match *problem {
        Problem::Solutions(ref board) if !board.is_empty() => Ok(()),
        // Pólya's rule needs no search, so it answers for a torus of any size.
        Problem::Solutions(ref board) if board.is_hopeless() => Ok(()),
        Problem::Symmetric(..=Turn::MAX_SIZE, _) => Ok(()),
        Problem::Symmetric(n, _) => Err(Error::Limit(format!(
            "a board of size {n} is too large for a symmetric count; N may be 0 to {}",
            Turn::MAX_SIZE
        ))),
        _ if problem.size() <= MAX_COUNT_SIZE => Ok(()),
        _ => Err(too_large(problem.size(), problem.is_plain())),
    }
}

/// The classic problem of size `n`, if it can be counted.
pub(crate) fn plain_problem(n: usize) -> Result<Problem> {
    if n > MAX_COUNT_SIZE {
        return Err(too_large(n, true));
    }
    Ok(Problem::Solutions(Board::new(n)?))
}

/// Only the classic problem can be sampled, and only up to a limit of its own.
fn too_large(n: usize, is_plain: bool) -> Error {
    let advice = match is_plain && n <= MAX_SAMPLED_SIZE {
        true => ", and `approximate` estimates the solutions of this one",
        false => "",
    };
    Error::Limit(format!(
        "an empty board of size {n} is too large to count exactly; N may be 0 to \
         {MAX_COUNT_SIZE}{advice}"
    ))
}
