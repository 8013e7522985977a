//! Keeps finished work in files, so that a count can be resumed, or shared among machines.
//!
//! A checkpoint is a text file that is only ever appended to. Its first line, the **header**, says
//! what is counted and by which method. Each other line is a **record**: an interval of positions
//! and its sum. To resume is to count the positions that no record covers. A **shard** is a fixed
//! share of the positions, counted into a file of its own, and to **merge** is to add such files up.
//! `docs/checkpoint-format.md` has the format.
//!
//! | file | its job |
//! |---|---|
//! | `storage.rs` | opens and closes a checkpoint around each count, and tells what is saved |
//! | `resume.rs` | runs the engine on what a checkpoint lacks |
//! | `autosave/` | the checkpoints that a long job keeps by itself |
//! | `earlier_work.rs` | what a count resumes from |
//! | `open_file.rs`, `journal.rs`, `lock.rs` | write one file safely |
//! | `format.rs`, `run_note.rs` | the lines of a file |
//! | `colorsplit.rs`, `sum_table.rs` | the lines of two other kinds of file, which are only read |
//! | `contents.rs`, `files.rs` | read one file, and several |
//! | `coverage.rs` | what overlapping records say together |
//! | `merge.rs` | the total of some files, or what they lack |
//! | `shard.rs` | the name of a shard |
//! | `deal.rs` | which positions a shard gets; it may never change |

mod autosave;
mod colorsplit;
mod contents;
mod coverage;
mod deal;
mod earlier_work;
mod files;
mod format;
mod journal;
mod lock;
mod merge;
mod open_file;
mod resume;
mod run_note;
mod shard;
mod storage;
mod sum_table;

pub use autosave::Autosave;
pub(crate) use coverage::Record;
pub(crate) use deal::Deal;
pub(crate) use files::Files;
pub use merge::{Merged, Missing, merge, merge_tables};
pub use run_note::RunNote;
pub use shard::Shard;
pub use storage::Checkpoint;
pub(crate) use storage::Storage;
pub use sum_table::SumTable;
