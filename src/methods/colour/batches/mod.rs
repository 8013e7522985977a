//! Step 4: gathers tasks into batches, and sums each batch tile by tile.

mod forecast;
mod gather;
mod layout;
mod model;
mod odds;
mod stage;
mod sum;
#[cfg(test)]
mod tests;

pub(super) use forecast::Forecast;
pub(super) use gather::Batches;
