//! A file that is only ever appended to, and that notices when it is taken away.
//!
//! On Unix, a program can go on writing to a file that someone has deleted, and all of it is lost
//! when the program ends. So a journal checks now and then that its name still leads to it. If not,
//! it writes itself again from a copy in memory. The open file would not do for that: on NFS, a file
//! that another machine has deleted can no longer be read.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::lock::Lock;
use crate::engine::Cancel;
use crate::error::{Error, Result};
use crate::notice::Notice;

pub(super) struct Journal {
    handle: Handle,
    /// The name as the caller gave it, for messages.
    pub(super) name: PathBuf,
    /// The absolute path, which stays right if the program changes its folder.
    path: PathBuf,
    /// All that the file should hold. It may hold more, if there are no locks and another run appends.
    copy: Vec<u8>,
    /// How much of the copy has been written.
    written: u64,
    has_warned_of_sync: bool,
    _lock: Option<Lock>,
}

impl Journal {
    /// Opens or creates the file, and locks it. It waits for a lock for up to `patience`.
    pub(super) fn open(
        name: &Path,
        patience: Duration,
        cancel: &Cancel,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<Self> {
        if name.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Invalid(format!(
                "{} is not a regular file, so it cannot be a checkpoint",
                name.display()
            )));
        }
        let path = std::path::absolute(name).map_err(Error::file("write", name))?;
        // Windows cannot empty a file that is open for appending, but it always has locks.
        let mut options = File::options();
        options.read(true).write(true).append(cfg!(unix)).create(true).truncate(false);
        let handle = options.open(&path).and_then(Handle::from_file);
        let handle = handle.map_err(Error::file("write", name))?;
        let _lock = Lock::take(handle.as_file(), &path, patience, cancel, notices)?;
        Ok(Journal {
            handle,
            name: name.into(),
            path,
            copy: Vec::new(),
            written: 0,
            has_warned_of_sync: false,
            _lock,
        })
    }

    pub(super) fn file(&self) -> &File {
        self.handle.as_file()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.copy
    }

    /// Tells it what the file held when it was opened.
    pub(super) fn go_on_from(&mut self, bytes: Vec<u8>) {
        self.written = bytes.len() as u64;
        self.copy = bytes;
    }

    /// Makes these bytes all that it holds, in a way that outlasts a crash of the machine. A file
    /// that was empty is not emptied: without locks, another run may have started it since.
    pub(super) fn start(&mut self, bytes: &[u8], notices: &mut dyn FnMut(Notice)) -> Result<()> {
        if !self.copy.is_empty() {
            self.go_on_from(Vec::new());
            let emptied = self.file().set_len(0).and_then(|()| self.file().rewind());
            emptied.map_err(Error::file("write", &self.name))?;
        }
        self.append(bytes)?;
        self.judge_sync(self.file().sync_data(), notices)?;
        // Some systems cannot open or sync a folder; there is then no more that can be done.
        let folder = self.path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
        let _ = folder.map(|folder| folder.sync_all());
        Ok(())
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.copy.extend_from_slice(bytes);
        self.check_length()?;
        if let Err(error) = self.file().write_all(bytes) {
            // On NFS, that is how a deleted file first shows.
            self.check_name()?;
            return Err(Error::file("write", &self.name)(error));
        }
        self.written += bytes.len() as u64;
        Ok(())
    }

    /// Flushes the file to the disk, and fails if it is no longer whole and under its name.
    pub(super) fn secure(&mut self, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        self.judge_sync(self.file().sync_data(), notices)?;
        self.check_length()?;
        self.check_name()
    }

    fn check_name(&self) -> Result<()> {
        match self.is_taken_away(Handle::from_path(&self.path)) {
            true => Err(Error::CheckpointLost { path: self.name.clone(), rescued: None }),
            false => Ok(()),
        }
    }

    /// Does what [`Journal::secure`] does, but a file that was taken away is first written again: under
    /// its name, if that is free, or else under a name beside it.
    pub(super) fn close(mut self, notices: &mut dyn FnMut(Notice)) -> Result<()> {
        match self.secure(notices) {
            Err(Error::CheckpointLost { path, .. }) => {
                Err(Error::CheckpointLost { path, rescued: self.rescue() })
            }
            result => result,
        }
    }

    fn rescue(&self) -> Option<PathBuf> {
        let numbered = |path: &Path, number: u32| match number {
            0 => path.to_owned(),
            _ => path.with_added_extension(format!("rescued{number}")),
        };
        let create = |number| Some((File::create_new(numbered(&self.path, number)).ok()?, number));
        let (mut copy, number) = (0..100).find_map(create)?;
        if copy.write_all(&self.copy).is_err() {
            let _ = std::fs::remove_file(numbered(&self.path, number));
            return None;
        }
        let _ = copy.sync_all();
        Some(numbered(&self.name, number))
    }

    /// A full disk means that records are being lost. Any other refusal only risks the latest of
    /// them in a crash; macOS on an SMB share refuses every time.
    fn judge_sync(
        &mut self,
        synced: io::Result<()>,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<()> {
        let Err(error) = synced else { return Ok(()) };
        if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) {
            return Err(Error::file("write", &self.name)(error));
        }
        if !std::mem::replace(&mut self.has_warned_of_sync, true) {
            notices(Notice::NoSync(error.to_string()));
        }
        Ok(())
    }

    /// `named` is what the path leads to now. An error other than "not found" may pass, and says
    /// nothing about the file.
    fn is_taken_away(&self, named: io::Result<Handle>) -> bool {
        named.map_or_else(|error| error.kind() == ErrorKind::NotFound, |it| it != self.handle)
    }

    fn check_length(&self) -> Result<()> {
        match self.file().metadata().map_or(self.written, |metadata| metadata.len()) {
            len if len >= self.written => Ok(()),
            _ => Err(Error::file("keep the checkpoint", &self.name)(io::Error::other(
                "another program cut it short or replaced its content",
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Journal {
        let path = folder.path().join("file");
        Journal::open(&path, Duration::ZERO, &Cancel::new(), &mut drop).unwrap()
    }

    #[test]
    #[cfg(unix)]
    fn two_runs_without_locks_do_not_write_over_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let mut runs = [(); 2].map(|()| Journal { _lock: None, ..open(&folder) });
        for (run, line) in [0, 1, 0, 1].into_iter().zip(["a\n", "bb\n", "c\n", "dd\n"]) {
            runs[run].append(line.as_bytes()).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&runs[0].path).unwrap(), "a\nbb\nc\ndd\n");
    }

    /// A file that is open only for writing stands in for one that another node of NFS has deleted.
    #[test]
    #[cfg(unix)]
    fn a_deleted_file_is_rescued_even_if_it_cannot_be_read() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = open(&folder);
        let path = journal.path.clone();
        let unreadable = File::options().append(true).open(&path).unwrap();
        journal.handle = Handle::from_file(unreadable).unwrap();
        journal.append(b"work\n").unwrap();
        std::fs::remove_file(&path).unwrap();
        let closed = journal.close(&mut drop);
        assert!(matches!(closed, Err(Error::CheckpointLost { rescued: Some(_), .. })));
        assert_eq!(std::fs::read_to_string(path).unwrap(), "work\n");
    }

    #[test]
    fn a_passing_error_is_not_taken_for_a_deleted_file() {
        let folder = tempfile::tempdir().unwrap();
        let is_lost = |kind: ErrorKind| open(&folder).is_taken_away(Err(kind.into()));
        assert!(is_lost(ErrorKind::NotFound));
        assert!(!is_lost(ErrorKind::TimedOut) && !is_lost(ErrorKind::PermissionDenied));
    }

    #[test]
    fn a_refused_sync_is_one_warning_but_a_full_disk_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let mut notices = Vec::new();
        let mut journal = open(&folder);
        let mut sync =
            |kind: ErrorKind| journal.judge_sync(Err(kind.into()), &mut |it| notices.push(it));
        assert!(sync(ErrorKind::Unsupported).is_ok() && sync(ErrorKind::InvalidInput).is_ok());
        assert!(sync(ErrorKind::StorageFull).is_err());
        assert!(matches!(notices[..], [Notice::NoSync(_)]));
    }
}
