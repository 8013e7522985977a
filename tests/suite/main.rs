//! The tests of the library and of the command from outside. They are one program, so that they are
//! linked once.

mod autosave;
#[cfg(feature = "cli")]
mod bench;
mod board_disguises;
mod board_files;
mod board_properties;
#[cfg(feature = "cli")]
mod board_samples;
mod boards;
mod checkpoints;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cli_boards;
#[cfg(feature = "cli")]
mod cli_long_runs;
mod common;
mod counting;
#[cfg(feature = "cli")]
mod evidence;
#[cfg(feature = "cli")]
mod grading;
#[cfg(all(unix, feature = "cli"))]
mod process;
mod reference;
#[cfg(feature = "cli")]
mod rings;
mod sampling;
#[cfg(all(target_os = "linux", feature = "cli"))]
mod slurm_script;
mod working_folder;
