//! The numbers that size this method's tiles, tables and batches (`settings.rs`), and its guess at the
//! time and memory of a whole count (`forecast.rs`). They were found by timing the alternatives. A poor
//! one makes a count slower or an estimate worse, and never wrong.

mod forecast;
mod settings;

pub(super) use forecast::Forecast;
pub(super) use settings::{BatchSize, Circumstances, Settings, even_rows_at_once, most_cycles};
