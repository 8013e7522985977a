//! Every fitted number of the colour split is in this folder. They choose sizes and tallies, and
//! guess time and memory. A poor one makes a count slower or an estimate worse, and never wrong.
//!
//! | file | what it answers | how it was fitted |
//! |---|---|---|
//! | `expected.rs` | how many placements there are, and how many pairs fit | to samples of N = 16 to 28 |
//! | `tactic.rs` | which key, tails and tally a colour gets | by timing the alternatives, layer by layer |
//! | `cycles.rs` | how long a join takes | by least squares, to the times of the layers of N = 15 to 26 |
//! | `settings.rs` | how large tiles, tables and batches are | by timing the alternatives |
//! | `forecast.rs` | the time and memory of a count whose batches are not yet known | |

mod cycles;
mod expected;
mod forecast;
mod settings;
mod tactic;

pub(super) use forecast::Forecast;
pub(super) use settings::{
    BRIEF_CYCLES, BatchSize, MOST_CYCLES, Settings, even_rows_at_once, most_cycles,
};
