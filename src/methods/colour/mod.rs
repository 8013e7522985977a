//! The colour split. Queens on black and on white squares share no diagonal, so each colour is
//! counted alone for every set of rows R and of columns C, and the counts are multiplied:
//!
//! ```text
//! Q(N) = Σ over R and C of  Black(R, C) · White(~R, ~C)
//! ```
//!
//! `docs/algorithms.md` works a small board through by hand. In outline:
//!
//! ```text
//! for each batch of tasks with the same odd rows               batches/gather, tasks/
//!   for each pair of tiles                                     batches/sum
//!     for each colour
//!       members  = each task's placements on even rows         tables/
//!       partners = the placements on the odd rows
//!       for each key, and each group of lanes                  join/pass
//!         survivors = the partners that avoid the key          join/narrow
//!         deal them into slots, and make the entries           join/entries
//!         for each member of the key
//!           fits = the AND of its entries
//!           add the fits to its row of cells                   join/lanes, join/singly
//!     add weight · black cell · white cell to each task's sum  join/dot, join/weights
//! ```
//!
//! Imports point one way: `plan` → `batches` → `join` → `tables`, `tasks` → `open` → `lines`.
//!
//! | term | meaning |
//! |---|---|
//! | open | a square that is neither blocked nor attacked by a given queen |
//! | orbit | the row sets that the board's mirrors turn into each other; they have equal sums |
//! | task | one orbit, worked through one row set R of it: black's rows |
//! | chunk | the tasks whose least row sets agree in their last twelve rows |
//! | cell | `Black(R, C)` or `White(~R, ~C)`, for one task and one C |
//! | rank | an order on orbits. Of a cell and its transpose, the one whose C outranks its R counts |
//! | weight | how many cells one stands for; a cell is *special* if that may be less than usual |
//! | layer | the tasks with the same number of even rows |
//! | axis | a layer's even column sets, or its odd ones, by falling rank |
//! | live | the sets at the front of an axis, whose cells count for a task |
//! | tile | a stretch of an axis, as much as is joined at once |
//! | batch | tasks with the same odd rows, and so the same live sets, that are joined together |
//! | strip | a tile of one axis, with all the tiles of the other |
//! | stage | the batches of one layer in one wave of the engine |
//! | quadrant | a colour's squares on its even rows, or on its odd ones; the two share only diagonals |
//! | placement | a queen in each row of a quadrant, on one column set, with no diagonal used twice |
//! | member, partner | a placement on even rows; one on odd rows |
//! | fit | a member and a partner with no diagonal in common. A cell is a number of fits |
//! | join | finding a colour's cells from its members and partners |
//! | word | a placement's diagonals, a bit for each; a *code* says which bit |
//! | key | those of the most central diagonals that a member uses |
//! | tail | one of the four or six lots into which the other diagonals are dealt |
//! | table | one task's members on one tile, by key; a *run* is those of one key |
//! | survivor | a partner that uses no diagonal of a key |
//! | slot | a bit of a vector, which stands for one survivor; a *hand* says which |
//! | lane | a column set of the partners: its place in a row of cells, and its slots |
//! | plane | the slots whose survivors use one diagonal |
//! | entry | the slots whose survivors use no diagonal of one subset of a tail |
//! | pass | the members of a key against up to four vectors of slots |
//! | tally | a way to get fits out of vectors and into cells |

mod batches;
mod join;
mod lines;
mod open;
#[cfg(test)]
mod plain;
mod plan;
mod tables;
mod tasks;

pub(crate) use plan::{ColourSplit, TaskSize};
