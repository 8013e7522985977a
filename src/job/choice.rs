//! Chooses the fastest way for a board, from a guess at the time of each.
//!
//! Times are in nanoseconds on one Zen 1 core with AVX2, fitted to random boards of N = 14 to 30.
//! They only ever decide the speed.

use super::Way;
use super::terms::Terms;
use crate::colour::ColourPlan;
use crate::engine::Plan;
use crate::rows::RowsPlan;
use crate::simd::Isa;
use crate::{Board, Kernel, MAX_COUNT_SIZE, Method, Result, rows, search};

/// Below this size the colour split spends longer on its tables than the row search takes.
const COLOUR_WINS_FROM: usize = 14;

const PER_ROWS_NODE: f64 = 2.4;
/// On a large, crowded board most units are empty, and still cost this.
const PER_ROWS_UNIT: f64 = 80.0;

const PER_TIGHTEST_NODE: f64 = 700.0;
/// The first few thousand nodes are kept as the plan's parts.
const PER_TIGHTEST_PART: f64 = 10e3;
const MOST_TIGHTEST_PARTS: f64 = 2500.0;

/// A cycle of the colour split's own model, with the scalar kernel's vectors: the same everywhere.
const PER_COLOUR_CYCLE: f64 = 0.33;
const PER_POSITION: f64 = 6.0;
const COLOUR_START: f64 = 5e6;

/// A row search as short as this is not worth a guess at another search.
const QUICK: f64 = 3e6;

/// The colour split looks at every row set and column set, however few squares are open. If that
/// would take this long, and so many times as long as a search, it gives way even when asked for.
const HOPELESS: f64 = 5e9;
const HOPELESS_RATIO: f64 = 1000.0;

/// `method` is auto, rows or colour.
pub(super) fn of(board: &Board, method: Method) -> Result<Way> {
    let (n, wants_colour) = (board.size(), method == Method::Colour);
    let can_split = !board.is_torus() && n <= MAX_COUNT_SIZE;
    if wants_colour && (board.is_empty() || !can_split) {
        return Ok(Way::Colour);
    }
    if n > MAX_COUNT_SIZE {
        return Ok(Way::Tightest);
    }
    let may_split = can_split && method != Method::Rows;
    if board.is_empty() {
        return Ok(if may_split && n >= COLOUR_WINS_FROM { Way::Colour } else { Way::Rows });
    }
    let (search, of_search) = fastest_search(board)?;
    let most = if wants_colour { HOPELESS.max(HOPELESS_RATIO * of_search) } else { of_search };
    Ok(if may_split && is_colour_within(board, most)? { Way::Colour } else { search })
}

fn fastest_search(board: &Board) -> Result<(Way, f64)> {
    let plan = RowsPlan::solutions(board, Isa::select(Kernel::Scalar)?);
    let units = plan.units(&[plan.whole()], 1).len() as f64;
    let of_rows = PER_ROWS_NODE * rows::guess_nodes(board) + PER_ROWS_UNIT * units;
    if of_rows < QUICK {
        return Ok((Way::Rows, of_rows));
    }
    let nodes = search::guess_nodes(board)?;
    let of_tightest =
        PER_TIGHTEST_NODE * nodes + PER_TIGHTEST_PART * nodes.min(MOST_TIGHTEST_PARTS);
    Ok(if of_tightest < of_rows { (Way::Tightest, of_tightest) } else { (Way::Rows, of_rows) })
}

fn is_colour_within(board: &Board, most: f64) -> Result<bool> {
    let (isa, mut left) = (Isa::select(Kernel::Scalar)?, most);
    for term in Terms::of_colour(board).boards(board)? {
        left -= COLOUR_START;
        // The model takes milliseconds itself, so it is asked only while it can matter.
        if left < COLOUR_START {
            return Ok(false);
        }
        let plan = ColourPlan::new(&term, isa);
        left -= PER_POSITION * plan.whole().end as f64;
        if left > 0.0 {
            left -= PER_COLOUR_CYCLE * plan.sampled_effort(&[plan.whole()], 2048);
        }
    }
    Ok(left > 0.0)
}
