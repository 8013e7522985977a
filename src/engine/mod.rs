//! The one engine: runs a plan's units on a rayon pool, reports progress, stops when asked, and
//! adds up. It knows no method's insides, and it is the only module that knows rayon.

mod chain;
mod cuts;
mod each_thread;
mod plan;
mod progress;
mod run;
mod stop;
#[cfg(test)]
mod tests;
mod tree_size;
mod trial;

pub(crate) use chain::{Chain, Section};
pub(crate) use cuts::{Search, Searcher};
pub(crate) use plan::{
    Drafts, Interval, Plan, Prober, Sums, Trial, Units, Worker, add, cut, strata, width,
};
pub(crate) use progress::Clock;
pub use progress::Progress;
pub(crate) use run::{Engine, Observer};
pub use stop::Cancel;
pub(crate) use stop::{Stop, Stoppable};
pub(crate) use tree_size::tree_size;
pub(crate) use trial::UnitSample;
