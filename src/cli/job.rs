//! Where and when a command saves its counts, if the user names no checkpoint.

use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use queens::{Autosave, Checkpoint, Error, Notice, Result};

use super::options::values;
use super::output::streams::CLOSED;
use super::process::refuse;
use super::session::Session;

/// A command that has run for this long begins to save itself, unless the variable says otherwise.
const USUAL_DELAY: Duration = Duration::from_secs(20);
const DELAY_VARIABLE: &str = "QUEENS_SAVE_AFTER";

#[derive(clap::Args)]
pub struct AutosaveOption {
    /// Keep no checkpoint, even if the count runs for more than 20 seconds
    #[arg(long)]
    pub no_checkpoint: bool,
}

impl AutosaveOption {
    /// Runs all the counts of a command as one job, which resumes as a whole. `name` tells the job
    /// from others. Its files go only when `work` has printed every result.
    pub fn run_job<T>(
        &self,
        name: &str,
        session: &Session,
        work: impl FnOnce(&Checkpoint) -> Result<T>,
    ) -> Result<T> {
        let autosave = match state_folder() {
            _ if self.no_checkpoint => None,
            Some(state) => Some(Autosave::new(&state.join("queens"), delay()?, name)),
            None => {
                let cause = "there is no home folder, and HOME is not set";
                session.tell(Notice::NotSaving(cause.into()));
                None
            }
        };
        session.expect_unasked_checkpoints();
        let result = work(&autosave.as_ref().map_or(Checkpoint::Off, Checkpoint::from));
        if let Some(autosave) = autosave {
            finish_if_ended(autosave, &result);
        }
        session.tell_if_stopped(result)
    }
}

/// Runs a job in a file that the user has named, which takes over what earlier runs saved by themselves.
pub fn run_job_in_file<T>(
    name: &str,
    file: &Path,
    work: impl FnOnce(&Checkpoint) -> Result<T>,
) -> Result<T> {
    let Some(state) = state_folder() else { return work(&file.into()) };
    let autosave = Autosave::new(&state.join("queens"), Duration::MAX, name);
    let result = work(&Checkpoint::FileTakingOver(file.into(), autosave.clone()));
    finish_if_ended(autosave, &result);
    result
}

fn finish_if_ended<T>(autosave: Autosave, result: &Result<T>) {
    // Counts that disagree must be made afresh, and not be resumed to the same end.
    if matches!(result, Ok(_) | Err(Error::Mismatch(_))) && !CLOSED.is_cancelled() {
        autosave.finish();
    }
}

pub fn delay() -> Result<Duration> {
    match std::env::var(DELAY_VARIABLE).as_deref() {
        Ok("0" | "0s") => Ok(Duration::ZERO),
        Ok("") | Err(_) => Ok(USUAL_DELAY),
        Ok(text) => values::seconds(text)
            .or_else(|cause| refuse(format!("{DELAY_VARIABLE} is not valid: {cause}, or 0"))),
    }
}

fn state_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    // Windows has no folder for state. The one for caches is its local application data.
    Some(folders.state_dir().unwrap_or_else(|| folders.cache_dir()))
}
