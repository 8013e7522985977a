//! Turns a problem and a method into a plan. Whatever else counts, records or times sees only that.

mod choice;
mod terms;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use terms::Total;

use crate::colour::ColourPlan;
use crate::engine::{Chain, Plan};
use crate::rows::RowsPlan;
use crate::search::WidePlan;
use crate::simd::Isa;
use crate::symmetry::TurnPlan;
use crate::teaching::{ArrayPlan, PermutationsPlan};
use crate::{Board, Error, Kernel, MAX_COUNT_SIZE, Method, Problem, Result, Turn};
use terms::Terms;

/// A method, once nothing is left to choose. It gives positions their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Colour,
    Rows,
    /// The rows method on a wide or crowded board: the tightest row or column comes first.
    Tightest,
    Array,
    Permutations,
}

impl Way {
    pub(crate) const RECORDED: [Way; 3] = [Way::Colour, Way::Rows, Way::Tightest];

    pub(crate) fn method(self) -> Method {
        match self {
            Way::Colour => Method::Colour,
            Way::Rows | Way::Tightest => Method::Rows,
            Way::Array => Method::Array,
            Way::Permutations => Method::Permutations,
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Way::Tightest => f.pad("tightest"),
            _ => self.method().fmt(f),
        }
    }
}

/// A problem, and a way that can count it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub(crate) problem: Problem,
    pub(crate) way: Way,
}

impl Job {
    /// The choice depends on no machine, so that shards on different ones agree.
    pub(crate) fn new(problem: &Problem, method: Method) -> Result<Job> {
        check_size(problem)?;
        let way = match (method, problem) {
            (Method::Array, _) => Way::Array,
            (Method::Permutations, _) => Way::Permutations,
            (_, Problem::Solutions(board)) => choice::of(board, method)?,
            (_, &Problem::Classes(n)) => choice::of(&Board::new(n)?, method)?,
            (Method::Colour, _) => Way::Colour,
            (Method::Auto | Method::Rows, _) => Way::Rows,
        };
        Job::by(problem.clone(), way)
    }

    /// The same for a long run. Small plain counts take the colour method too, as in format 1.
    pub(crate) fn long(problem: &Problem, method: Method) -> Result<Job> {
        match method {
            Method::Auto if problem.is_plain() => Job::new(problem, Method::Colour),
            Method::Auto | Method::Colour | Method::Rows => Job::new(problem, method),
            Method::Array | Method::Permutations => Err(Error::Invalid(format!(
                "long runs take the colour or the rows method, not {method}"
            ))),
        }
    }

    /// The long run of an empty, flat board.
    pub(crate) fn plain(n: usize, method: Method) -> Result<Job> {
        Job::long(&Problem::Solutions(countable(n)?), method)
    }

    pub(crate) fn by(problem: Problem, way: Way) -> Result<Job> {
        check_size(&problem)?;
        let is_wide = problem.size() > MAX_COUNT_SIZE;
        let refusal = match (&problem, way) {
            (Problem::Nodes(_), Way::Rows | Way::Array) | (Problem::Symmetric(..), Way::Rows) => {
                None
            }
            (Problem::Nodes(_), _) => Some("nodes take the rows method or the array method"),
            (Problem::Symmetric(..), _) => Some("symmetric solutions take only the rows method"),
            (Problem::Solutions(board), Way::Colour) if board.is_torus() => {
                Some("a torus takes the rows method, since its diagonals change colour")
            }
            (_, Way::Colour | Way::Rows) if is_wide => {
                Some("a board that is more than 32 wide takes the rows method")
            }
            _ => None,
        };
        match refusal {
            Some(reason) => Err(Error::Invalid(format!("{reason}, not {way}"))),
            None => Ok(Job { problem, way }),
        }
    }

    /// The instructions that it runs with, of those asked for.
    pub(crate) fn isa(&self, kernel: Kernel) -> Result<Isa> {
        let asked = Isa::select(kernel)?;
        match (&self.problem, self.way) {
            (Problem::Symmetric(..), _) | (_, Way::Tightest | Way::Array | Way::Permutations) => {
                Isa::select(Kernel::Scalar)
            }
            _ => Ok(asked),
        }
    }

    /// A section for each term of the count.
    pub(crate) fn plan(&self, isa: Isa) -> Result<Chain> {
        let mut chain = Chain::default();
        match self.problem {
            Problem::Solutions(ref board) => {
                for board in Terms::of(self).boards(board)? {
                    chain.push(self.solutions(&board, isa)?);
                }
            }
            Problem::Classes(n) => {
                chain.push(self.solutions(&Board::new(n)?, isa)?);
                for turn in [Turn::Half, Turn::Quarter] {
                    chain.push_brief(Box::new(TurnPlan::new(n, turn)));
                }
            }
            Problem::Nodes(n) if self.way == Way::Array => {
                chain.push(Box::new(ArrayPlan::new(&Board::new(n)?)?.of_nodes()));
            }
            Problem::Nodes(n) => chain.push(Box::new(RowsPlan::nodes(&Board::new(n)?, isa))),
            Problem::Symmetric(n, turn) => chain.push(Box::new(TurnPlan::new(n, turn))),
        }
        Ok(chain)
    }

    fn solutions(&self, board: &Board, isa: Isa) -> Result<Box<dyn Plan>> {
        Ok(match self.way {
            Way::Colour => Box::new(ColourPlan::new(board, isa)),
            Way::Rows => Box::new(RowsPlan::solutions(board, isa)),
            Way::Tightest => Box::new(WidePlan::new(board)?),
            Way::Array => Box::new(ArrayPlan::new(board)?),
            Way::Permutations => Box::new(PermutationsPlan::new(board)?),
        })
    }

    /// A plan to ask about positions and costs, which depend on no kernel.
    pub(crate) fn layout(&self) -> Result<Chain> {
        self.plan(Isa::select(Kernel::Scalar)?)
    }

    /// The count, from the sum of each section of the plan.
    pub(crate) fn conclude(&self, sums: &[u128]) -> Result<Total> {
        Terms::of(self).conclude(sums)
    }

    /// Whether its plan's parts are the chunks that ColorSplit knows.
    pub(crate) fn has_chunks(&self) -> bool {
        self.problem.is_plain() && self.way == Way::Colour
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by the {} method", self.problem, self.way)
    }
}

/// The fastest plan whose total is 0 only if the board has no solution.
pub(crate) fn plan_until_first(board: &Board, kernel: Kernel) -> Result<Box<dyn Plan>> {
    match choice::of(board, Method::Auto)? {
        Way::Colour => Ok(Box::new(ColourPlan::new(board, Isa::select(kernel)?))),
        Way::Rows => Ok(Box::new(RowsPlan::solutions(board, Isa::select(kernel)?))),
        _ => Ok(Box::new(WidePlan::new(board)?.until_first())),
    }
}

fn check_size(problem: &Problem) -> Result<()> {
    match *problem {
        Problem::Solutions(ref board) if !board.is_empty() => Ok(()),
        Problem::Symmetric(..=Turn::MAX_SIZE, _) => Ok(()),
        Problem::Symmetric(n, _) => Err(Error::Limit(format!(
            "a board of size {n} is too large for a symmetric count; N may be 0 to {}",
            Turn::MAX_SIZE
        ))),
        _ => countable(problem.size()).map(drop),
    }
}

/// The empty board of size `n`, if it may be counted.
pub(crate) fn countable(n: usize) -> Result<Board> {
    if n > MAX_COUNT_SIZE {
        return Err(Error::Limit(format!(
            "an empty board of size {n} is too large to count; N may be 0 to {MAX_COUNT_SIZE}"
        )));
    }
    Board::new(n)
}
