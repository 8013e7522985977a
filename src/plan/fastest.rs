//! Guesses which method is the fastest for a board.
//!
//! The times are in nanoseconds on one Zen 1 core with AVX2, and were fitted to random boards of
//! N = 14 to 30. They may be tuned freely, since they change no count and no shard. But they must not
//! depend on the machine: a count has to choose the same method again to find its saved work.

use std::time::Duration;

use super::{Plan, check_method, check_size};
use crate::board::Board;
use crate::error::Result;
use crate::methods::rows::RowSearch;
use crate::methods::{MAX_COUNT_SIZE, Method, tightest, triangles};
use crate::problem::Problem;
use crate::simd::{Isa, Kernel};

/// Below this size the colour split spends longer on its tables than the row search takes.
const COLOUR_WINS_FROM: usize = 14;

/// From this size on, `rings` is faster than `colour`. A smaller board has too few rings to keep many threads busy.
const RINGS_WIN_FROM: usize = 18;

const PER_ROWS_NODE: f64 = 2.4;

const PER_TIGHTEST_NODE: f64 = 700.0;
/// The tightest-line search keeps its first few thousand nodes as its positions, which costs more.
const PER_TIGHTEST_POSITION: f64 = 10e3;
const MOST_TIGHTEST_POSITIONS: f64 = 2500.0;

/// The colour split guesses its effort in cycles of the scalar kernel. This is the time for each of those.
const PER_COLOUR_EFFORT: f64 = 0.33;
const PER_COLOUR_POSITION: f64 = 6.0;
const COLOUR_START: f64 = 5e6;

/// If the row search takes less than this, no other search is considered.
const QUICK: f64 = 3e6;

/// The colour split looks at every set of rows and of columns, however few squares are open. So on a crowded
/// board a search is taken even if the user asked for the split, provided that the split would take longer
/// than `HOPELESS` and `HOPELESS_RATIO` times as long as that search.
const HOPELESS: f64 = 5e9;
const HOPELESS_RATIO: f64 = 1000.0;

/// `Auto` allows any method. `Rows`, `Colour` and `Triangles` may give way to a search that suits the board far
/// better. Any other method is taken as it is.
pub(super) fn fastest_method(problem: &Problem, asked: Method) -> Result<Method> {
    check_size(problem)?;
    let method = match (problem, asked) {
        (Problem::Solutions(board), Method::Auto | Method::Triangles)
            if board.is_torus() && board.is_empty() =>
        {
            if triangles::suits(board) {
                Method::Triangles
            } else {
                for_board(board, Method::Rows)?
            }
        }
        (Problem::Solutions(board), Method::Auto | Method::Rows | Method::Colour) => {
            for_board(board, asked)?
        }
        (&Problem::Classes(n), Method::Auto) => for_board(&Board::new(n)?, asked)?,
        (_, Method::Auto) => Method::Rows,
        _ => asked,
    };
    let do_rings_win =
        problem.size() >= RINGS_WIN_FROM && check_method(problem, Method::Rings).is_ok();
    if asked == Method::Auto && method == Method::Colour && do_rings_win {
        return Ok(Method::Rings);
    }
    Ok(method)
}

/// Whether the colour split counts a flat board in about so much time.
pub(crate) fn is_quick_by_colour(board: &Board, time: Duration) -> Result<bool> {
    Ok(board.size() <= MAX_COUNT_SIZE && is_colour_within(board, time.as_nanos() as f64)?)
}

fn for_board(board: &Board, asked: Method) -> Result<Method> {
    let n = board.size();
    let wants_colour = asked == Method::Colour;
    let can_split = !board.is_torus() && n <= MAX_COUNT_SIZE;
    if wants_colour && (board.is_empty() || !can_split) {
        return Ok(Method::Colour);
    }
    if n > MAX_COUNT_SIZE {
        return Ok(Method::Tightest);
    }
    let may_split = can_split && asked != Method::Rows;
    if board.is_empty() {
        return Ok(if may_split && n >= COLOUR_WINS_FROM { Method::Colour } else { Method::Rows });
    }
    let (search, its_time) = fastest_search(board)?;
    let to_beat = if wants_colour { HOPELESS.max(HOPELESS_RATIO * its_time) } else { its_time };
    Ok(if may_split && is_colour_within(board, to_beat)? { Method::Colour } else { search })
}

/// Returns the faster of the two searches, and its time.
fn fastest_search(board: &Board) -> Result<(Method, f64)> {
    let nodes = RowSearch::solutions(board, Isa::select(Kernel::Scalar)?).guess_nodes();
    let by_rows = (Method::Rows, PER_ROWS_NODE * nodes);
    if by_rows.1 < QUICK {
        return Ok(by_rows);
    }
    let nodes = tightest::guess_nodes(board)?;
    let time =
        PER_TIGHTEST_NODE * nodes + PER_TIGHTEST_POSITION * nodes.min(MOST_TIGHTEST_POSITIONS);
    Ok(if time < by_rows.1 { (Method::Tightest, time) } else { by_rows })
}

fn is_colour_within(board: &Board, time: f64) -> Result<bool> {
    // Guessing the effort takes milliseconds itself, so it is done only where it can matter.
    if time < 2.0 * COLOUR_START {
        return Ok(false);
    }
    let plan = Plan::by(&Problem::Solutions(board.clone()), Method::Colour, Kernel::Scalar)?;
    let to_start =
        COLOUR_START * plan.terms.len() as f64 + PER_COLOUR_POSITION * plan.whole().end as f64;
    Ok(to_start < time && to_start + PER_COLOUR_EFFORT * plan.effort(&[plan.whole()], 2048) < time)
}
