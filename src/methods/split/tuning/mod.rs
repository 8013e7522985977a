//! The fitted numbers of the join. They choose how it is done, and guess its time. A poor one makes a
//! count slower or an estimate worse, and never wrong.
//!
//! | file | what it answers | how it was fitted |
//! |---|---|---|
//! | `expected.rs` | how many placements there are, and how many pairs fit | to samples of N = 16 to 28 |
//! | `tactic.rs` | which key, tails and tally a colour gets | by timing the alternatives, layer by layer |
//! | `cycles.rs` | how long a join takes | by least squares, to the times of the layers of N = 15 to 26 |
//! | `limits.rs` | how large a join and a unit of work may be | by timing the alternatives |

pub(crate) mod cycles;
mod expected;
pub(crate) mod limits;
mod tactic;

pub(crate) use expected::Expected;
pub(crate) use tactic::{JoinSize, Tactic};
