//! Chooses the method of a count. Every count goes through [`choose_method`].

use super::check_method;
use super::fastest::fastest_method;
use super::shard_rule::shard_method;
use crate::error::{Error, Result};
use crate::methods::Method;
use crate::problem::Problem;

/// What a count is made for.
pub(crate) enum Purpose {
    /// Only its answer is wanted.
    Answer,
    /// The sums of some chunks are wanted.
    Chunks,
    /// It goes into a file that stays, and that may be merged with others.
    File,
    /// It is a shard. `beside` yields the methods of the count's other shards that have been begun, as far as
    /// those can be found.
    Shard { beside: Box<dyn Iterator<Item = Method>> },
}

impl Purpose {
    /// The first shard of a count.
    pub(crate) fn first_shard() -> Purpose {
        Purpose::Shard { beside: Box::new(std::iter::empty()) }
    }
}

/// The methods by which earlier runs have saved work of a problem.
#[derive(Default)]
pub(crate) struct SavedBy {
    /// That of the count's own checkpoint, or of a run that has finished the problem.
    pub(crate) own: Option<Method>,
    /// Those of automatic checkpoints in an old format, which does not tell whose they are.
    pub(crate) unknown: Vec<Method>,
}

/// Returns the method to count by, which is never `Auto`. Saved work comes first, then the need to be merged,
/// and then speed.
pub(crate) fn choose_method(
    problem: &Problem,
    asked: Method,
    purpose: Purpose,
    saved_by: SavedBy,
) -> Result<Method> {
    let worth_resuming = saved_by.unknown.into_iter().find(|&it| may_be_fastest(problem, it));
    if let Some(saved) = saved_by.own.or(worth_resuming)
        && may_resume(problem, asked, saved)?
    {
        return Ok(saved);
    }
    match purpose {
        Purpose::Chunks if asked == Method::Auto => Ok(Method::Colour),
        Purpose::Chunks => Ok(asked),
        Purpose::Shard { beside } => Ok(method_of_new_shard(problem, asked, beside)),
        // A plain count takes the method of its shards, so that its file can be merged with theirs.
        Purpose::File if problem.is_plain() => Ok(shard_method(problem, asked)),
        Purpose::File | Purpose::Answer => fastest_method(problem, asked),
    }
}

/// Someone may have tried a slow method on an empty board, and given up on it.
fn may_be_fastest(problem: &Problem, method: Method) -> bool {
    let has_squares = problem.squares().iter().any(|squares| !squares.is_empty());
    let is_torus = matches!(problem, Problem::Solutions(board) if board.is_torus());
    has_squares || is_torus || method == Method::Colour
}

/// Whether asking for a method allows a count to go on with the work that another has saved.
fn may_resume(problem: &Problem, asked: Method, saved: Method) -> Result<bool> {
    if check_method(problem, saved).is_err() {
        return Ok(false);
    }
    let is_search = matches!(saved, Method::Rows | Method::Tightest);
    Ok(match asked {
        _ if asked == saved => true,
        Method::Auto => true,
        // These two give way to a search that suits the board better, and may have done so before.
        Method::Rows => is_search,
        Method::Colour => is_search && fastest_method(problem, asked)? != asked,
        _ => false,
    })
}

/// Releases that lacked `rings` or `triangles` began their shards by another method. A new shard of such a count
/// must take that too.
fn method_of_new_shard(
    problem: &Problem,
    asked: Method,
    beside: impl Iterator<Item = Method>,
) -> Method {
    let by_rule = shard_method(problem, asked);
    let earlier = match (asked, by_rule) {
        (Method::Auto, Method::Rings) => Method::Colour,
        (Method::Auto, Method::Triangles) => Method::Rows,
        _ => return by_rule,
    };
    let beside: Vec<Method> = beside.collect();
    if beside.contains(&earlier) && !beside.contains(&by_rule) { earlier } else { by_rule }
}

/// The method for a double check: the fastest that shares no counting code with `first`.
pub(crate) fn second_method(problem: &Problem, first: Method) -> Result<Method> {
    let family = |method: Method| match method {
        // The tightest-line search starts from the same shortcuts as the row search.
        Method::Tightest => Method::Rows,
        Method::Rings => Method::Colour,
        _ => method,
    };
    for asked in [Method::Rows, Method::Colour, Method::Triangles, Method::Images, Method::Array] {
        let method = fastest_method(problem, asked)?;
        if family(method) != family(first) && check_method(problem, method).is_ok() {
            return Ok(method);
        }
    }
    Err(Error::Invalid("only one method counts it".into()))
}
