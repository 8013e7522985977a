//! A file that is only ever appended to, and that notices when it is no longer the one under its name.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::{Cancel, Error, Notice, Result};

/// A job that was requeued may start while the killed one is still saving its work.
const LOCK_WAIT: Duration = Duration::from_secs(8);

const TAKEN_AWAY: &str = "it was deleted or replaced during the run";

pub(super) struct Journal {
    handle: Handle,
    path: PathBuf,
    /// It may be longer, where there are no locks and another run appends too.
    least_len: u64,
}

impl Journal {
    /// Opens or creates the file, and locks it.
    pub(super) fn open(
        path: &Path,
        cancel: &Cancel,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Self> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Invalid(format!(
                "{} is not a regular file, so it cannot be a checkpoint",
                path.display()
            )));
        }
        // Windows cannot empty a file that is open for appending, but always has locks.
        let mut options = File::options();
        options.read(true).write(true).append(cfg!(unix)).create(true).truncate(false);
        let handle = options.open(path).and_then(Handle::from_file);
        let handle = handle.map_err(Error::file("write", path))?;
        if !lock(|| handle.as_file().try_lock(), cancel, notify)? {
            return Err(Error::Invalid(format!(
                "{} is in use by another process; wait for it, or name another file",
                path.display()
            )));
        }
        Ok(Journal { handle, path: path.to_owned(), least_len: 0 })
    }

    pub(super) fn file(&self) -> &File {
        self.handle.as_file()
    }

    /// Makes these bytes all that it holds, in a way that outlasts a crash of the machine. A file
    /// that was empty is not emptied: without locks, another run may have started it since.
    pub(super) fn start(&mut self, bytes: &[u8], is_empty: bool) -> Result<()> {
        if !is_empty {
            let emptied = self.file().set_len(0).and_then(|()| self.file().rewind());
            emptied.map_err(Error::file("write", &self.path))?;
        }
        self.append(bytes)?;
        self.sync()?;
        // Some systems cannot open or sync a folder; there is then no more that can be done.
        let folder = self.path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
        let _ = folder.map(|folder| folder.sync_all());
        Ok(())
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let len = self.check_len()?;
        self.file().write_all(bytes).map_err(Error::file("write", &self.path))?;
        self.least_len = len + bytes.len() as u64;
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        self.file().sync_data().map_err(Error::file("write", &self.path))
    }

    fn check_len(&self) -> Result<u64> {
        let len = self.file().metadata().map_err(Error::file("write", &self.path))?.len();
        if len < self.least_len {
            return Err(self.lost("another program cut it short or replaced its content".into()));
        }
        Ok(len)
    }

    fn has_its_name(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|it| it == self.handle)
    }

    /// Fails unless all that was appended is on the disk, under the name.
    pub(super) fn secure(&self) -> Result<()> {
        self.sync()?;
        self.check_len()?;
        if self.has_its_name() { Ok(()) } else { Err(self.lost(TAKEN_AWAY.into())) }
    }

    /// The same, but if it has lost its name, what it holds is copied: to that name if it is free, or
    /// else to one beside it.
    pub(super) fn close(self) -> Result<()> {
        if self.has_its_name() {
            return self.secure();
        }
        let beside =
            (1..100).map(|number| self.path.with_added_extension(format!("rescued{number}")));
        let mut names = std::iter::once(self.path.clone()).chain(beside);
        let copy = names.find_map(|name| Some((File::create_new(&name).ok()?, name)));
        let saved = copy.filter(|(copy, _)| self.copy_to(copy).is_ok());
        let fate = saved.map_or("its work could not be saved".into(), |(_, name)| {
            format!("its work is saved in {}", name.display())
        });
        Err(self.lost(format!("{TAKEN_AWAY}; {fate}")))
    }

    fn copy_to(&self, mut copy: &File) -> io::Result<()> {
        self.file().rewind()?;
        io::copy(&mut self.file(), &mut copy)?;
        copy.sync_all()
    }

    fn lost(&self, cause: String) -> Error {
        Error::file("keep the checkpoint", &self.path)(io::Error::other(cause))
    }
}

/// False if another process keeps the lock. Where there are no locks, appending and the checksums
/// keep a shared file sound.
fn lock(
    try_lock: impl Fn() -> std::result::Result<(), TryLockError>,
    cancel: &Cancel,
    notify: &mut dyn FnMut(Notice),
) -> Result<bool> {
    let (start, mut waiting) = (Instant::now(), Some(Notice::WaitingForLock));
    loop {
        match try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(_)) => {
                notify(Notice::NoLock);
                return Ok(true);
            }
            Err(TryLockError::WouldBlock) if cancel.is_cancelled() => return Err(Error::Cancelled),
            Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_WAIT => return Ok(false),
            Err(TryLockError::WouldBlock) => {
                waiting.take().into_iter().for_each(&mut *notify);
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
        let (mut notices, unsupported) =
            (Vec::new(), || Err(TryLockError::Error(io::ErrorKind::Unsupported.into())));
        assert!(lock(unsupported, &Cancel::new(), &mut |notice| notices.push(notice)).unwrap());
        assert_eq!(notices, [Notice::NoLock]);
    }

    #[test]
    #[cfg(unix)]
    fn two_runs_without_locks_do_not_write_over_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shared");
        let mut runs = [(); 2].map(|()| {
            let journal = Journal::open(&path, &Cancel::new(), &mut drop).unwrap();
            journal.file().unlock().unwrap();
            journal
        });
        for (run, line) in [0, 1, 0, 1].into_iter().zip(["a\n", "bb\n", "c\n", "dd\n"]) {
            runs[run].append(line.as_bytes()).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), "a\nbb\nc\ndd\n");
    }
}
