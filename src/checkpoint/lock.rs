//! Keeps two runs from writing to one checkpoint.
//!
//! The lock is taken on a hidden, empty file beside the checkpoint. On Windows and on SMB shares, a
//! lock on the checkpoint itself would also bar readers, and `merge` could not show a running count.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::engine::Cancel;
use crate::error::{Error, Result};
use crate::notice::Notice;

/// A lock that is held. Its file is deleted when this is dropped.
pub(super) struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Locks the checkpoint, and waits for up to `patience` if another process has it. Returns
    /// `None` where there are no locks; appending and the checksums then keep a shared file sound.
    pub(super) fn take(
        checkpoint: &File,
        path: &Path,
        patience: Duration,
        cancel: &Cancel,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<Option<Lock>> {
        wait_for(|| Lock::try_take(checkpoint, path), path, patience, cancel, notices)
    }

    fn try_take(checkpoint: &File, path: &Path) -> std::result::Result<Lock, TryLockError> {
        // A program that has locked the checkpoint itself is using it too.
        checkpoint.try_lock_shared()?;
        let open = || {
            checkpoint.unlock()?;
            let path = lock_path(&path.canonicalize()?);
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            io::Result::Ok((Handle::from_file(file)?, path))
        };
        let (file, path) = open().map_err(TryLockError::Error)?;
        file.as_file().try_lock()?;
        // The last holder may have deleted the file between our opening it and locking it.
        if !Handle::from_path(&path).is_ok_and(|named| named == file) {
            return Err(TryLockError::WouldBlock);
        }
        Ok(Lock { path, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays behind does no harm: it is the lock on it that counts.
        let _ = std::fs::remove_file(&self.path);
    }
}

fn lock_path(checkpoint: &Path) -> PathBuf {
    let name = checkpoint.file_name().unwrap_or_default();
    checkpoint.with_file_name(OsString::from_iter([".".as_ref(), name, ".lock".as_ref()]))
}

fn wait_for<T>(
    try_lock: impl Fn() -> std::result::Result<T, TryLockError>,
    path: &Path,
    patience: Duration,
    cancel: &Cancel,
    notices: &mut dyn FnMut(Notice),
) -> Result<Option<T>> {
    let start = Instant::now();
    let mut waiting = Some(Notice::WaitingForLock);
    loop {
        match try_lock() {
            Ok(lock) => return Ok(Some(lock)),
            Err(TryLockError::Error(_)) => {
                notices(Notice::NoLock);
                return Ok(None);
            }
            Err(TryLockError::WouldBlock) if cancel.is_cancelled() => return Err(Error::Cancelled),
            Err(TryLockError::WouldBlock) if start.elapsed() >= patience => {
                return Err(Error::Invalid(format!(
                    "{} is in use by another process; wait for it, or name another file",
                    path.display()
                )));
            }
            Err(TryLockError::WouldBlock) => {
                if let Some(notice) = waiting.take() {
                    notices(notice);
                }
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_locks_there_is_a_warning() {
        let unsupported = || Err::<(), _>(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let mut notices = Vec::new();
        let cancel = Cancel::new();
        let mut tell = |notice| notices.push(notice);
        assert!(wait_for(unsupported, "file".as_ref(), Duration::ZERO, &cancel, &mut tell).is_ok());
        assert_eq!(notices, [Notice::NoLock]);
    }

    /// Where locks bar readers, that is so only for the file that is locked.
    #[test]
    fn a_second_run_is_kept_out_but_the_checkpoint_itself_is_not_locked() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        let take = || Lock::try_take(&File::create(&path).unwrap(), &path);
        let checkpoint = File::create(&path).unwrap();
        let held = Lock::try_take(&checkpoint, &path).unwrap();
        assert!(matches!(take(), Err(TryLockError::WouldBlock)));
        assert!(File::open(&path).unwrap().try_lock().is_ok());
        drop(held);
        assert!(take().is_ok() && folder.path().read_dir().unwrap().count() == 1);
    }
}
