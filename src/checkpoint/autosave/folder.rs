//! The folder of automatic checkpoints: what its files are called, and which of them a job may read,
//! write and delete.
//!
//! A name has the checksum of the job that wrote the file, which we call its **tag**. Any job reads any
//! file; the tag only tells which files belong together, and so are deleted together. What a file holds is
//! always taken from its header.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{DirBuilder, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::checkpoint::contents::{Contents, SavedLines, header_of_file};
use crate::checkpoint::format::Header;
use crate::checkpoint::journal::Journal;
use crate::checkpoint::open_file::OpenFile;
use crate::checkpoint::run_note::RunStart;
use crate::engine::Cancel;
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::problem::Problem;

const EXTENSION: &str = ".ckpt";
const LEDGER_START: &str = "finished-";

/// The name of a file of an earlier format does not tell its job.
pub(super) const FIRST_VERSION_WITH_TAGS: u32 = 4;

/// A job tries so many names for a file, if the others are in use or hold something else.
const MOST_NAMES: u32 = 10_000;

pub(super) struct Folder {
    path: PathBuf,
    tag: String,
    /// The files that were there when the job began.
    files: Vec<ListedFile>,
    /// The files that could not be used. They are neither written nor deleted.
    set_aside: Vec<PathBuf>,
}

struct ListedFile {
    name: String,
    path: PathBuf,
    /// It is read when it is first needed, and is `None` in a file that was never started.
    header: OnceCell<Result<Option<Header>>>,
}

impl ListedFile {
    fn header(&self) -> &Result<Option<Header>> {
        self.header.get_or_init(|| header_of_file(&self.path))
    }

    fn intact_header(&self) -> Option<&Header> {
        self.header().as_ref().ok()?.as_ref()
    }
}

fn list(folder: &Path) -> Vec<ListedFile> {
    let mut files = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        // The hidden files are locks.
        if name.contains(EXTENSION) && !name.starts_with('.') {
            files.push(ListedFile { name, path: entry.path(), header: OnceCell::new() });
        }
    }
    files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    files
}

/// The files whose names say that they may be checkpoints of a problem.
fn named_for<'a>(files: &'a [ListedFile], problem: &Problem) -> Vec<&'a ListedFile> {
    let start = name_start(problem);
    files.iter().filter(|file| file.name.starts_with(&start)).collect()
}

/// The last checksum in the name of a file.
fn tag_of(path: &Path) -> Option<&str> {
    let is_checksum = |word: &&str| word.len() == 8 && word.chars().all(|c| c.is_ascii_hexdigit());
    path.file_name()?.to_str()?.rsplit(['-', '.']).find(is_checksum)
}

fn name_start(problem: &Problem) -> String {
    format!("q{}-{}-", problem.size(), problem.kind())
}

/// The same with the method, and with a checksum of all that the header says.
fn long_name_start(header: &Header) -> String {
    let checksum = crc32fast::hash(header.line().as_bytes());
    format!("{}{}-{checksum:08x}-", name_start(&header.problem), header.method)
}

impl Folder {
    pub(super) fn new(path: &Path, job: &str) -> Folder {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let tag = format!("{:08x}", crc32fast::hash(job.as_bytes()));
        Folder { files: list(&path), path, tag, set_aside: Vec::new() }
    }

    pub(super) fn set_aside(&mut self, paths: &[PathBuf]) {
        self.set_aside.extend_from_slice(paths);
    }

    pub(super) fn is_own(&self, path: &Path) -> bool {
        tag_of(path) == Some(&self.tag)
    }

    /// The checkpoints of a problem that have an intact header, by any method.
    pub(super) fn checkpoints_of(
        &self,
        problem: &Problem,
    ) -> impl Iterator<Item = (&Path, &Header)> {
        let named = named_for(&self.files, problem).into_iter();
        let intact = named.filter_map(|file| Some((&*file.path, file.intact_header()?)));
        intact.filter(move |(_, header)| header.problem == *problem)
    }

    /// Adds what the checkpoints of a count hold to `lines`, and their paths to `paths`.
    pub(super) fn read_work(
        &mut self,
        wanted: &Header,
        lines: &mut SavedLines,
        paths: &mut Vec<PathBuf>,
        notices: &mut dyn FnMut(Notice),
    ) {
        let own_start = long_name_start(wanted);
        for file in named_for(&self.files, &wanted.problem) {
            if self.set_aside.contains(&file.path) {
                continue;
            }
            let read = match file.header() {
                Ok(Some(header)) if header.has_same_subject(wanted) => {
                    read_checkpoint(&file.path, wanted, paths.len()).map_err(|it| it.to_string())
                }
                // Two problems can have the same checksum by chance.
                Ok(Some(header))
                    if header.problem != wanted.problem && file.name.starts_with(&own_start) =>
                {
                    Err(format!("{} is for {}", file.path.display(), header.subject()))
                }
                Ok(_) => continue,
                Err(cause) => Err(cause.to_string()),
            };
            match read {
                Ok(its_lines) => {
                    lines.append(its_lines);
                    paths.push(file.path.clone());
                }
                // An equal job has ended since the folder was listed.
                Err(_) if !file.path.exists() => {}
                Err(cause) => {
                    notices(Notice::UnusedFile(cause));
                    self.set_aside.push(file.path.clone());
                }
            }
        }
    }

    /// The checkpoints of a count that this job may delete. The folder is listed afresh.
    pub(super) fn own_checkpoints(&self, count: &Header) -> Vec<PathBuf> {
        let files = list(&self.path);
        let is_spent = |file: &&ListedFile| {
            let is_of_count = |it: &Header| it.has_same_subject(count) && self.is_own(&file.path);
            file.intact_header().is_some_and(is_of_count) && !self.set_aside.contains(&file.path)
        };
        let spent = named_for(&files, &count.problem).into_iter().filter(is_spent);
        spent.map(|file| file.path.clone()).collect()
    }

    /// Deletes the files that this job has `answered`. A stopped job needs all its files to resume, so those of
    /// another job go only if all of them are answered.
    pub(super) fn delete(&self, answered: &HashSet<PathBuf>) {
        let unanswered = self.files.iter().filter(|file| !answered.contains(&file.path));
        let unfinished_jobs: HashSet<_> = unanswered.map(|file| tag_of(&file.path)).collect();
        for path in answered {
            if self.is_own(path) || !unfinished_jobs.contains(&tag_of(path)) {
                delete_unless_in_use(path);
            }
        }
    }

    /// The ledgers that earlier runs have left.
    pub(super) fn ledgers(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.name.starts_with(LEDGER_START)).map(|it| &*it.path)
    }

    /// Creates a new ledger.
    pub(super) fn open_ledger(&self, notices: &mut dyn FnMut(Notice)) -> Result<Journal> {
        self.open_first(&format!("{LEDGER_START}{}", self.tag), |path| match path.exists() {
            true => Err(Error::Invalid(format!("{} exists", path.display()))),
            false => Journal::open(path, Duration::ZERO, &Cancel::new(), notices),
        })
    }

    pub(super) fn open_checkpoint(
        &self,
        header: &Header,
        run: RunStart,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<OpenFile> {
        let stem = format!("{}{}", long_name_start(header), self.tag);
        self.open_first(&stem, |path| {
            let journal = Journal::open(path, Duration::ZERO, &Cancel::new(), notices)?;
            OpenFile::new(journal, header, run, notices).map(|(file, _)| file)
        })
    }

    /// Opens the first of `STEM.ckpt`, `STEM-2.ckpt` and so on that `open` does not refuse.
    fn open_first<T>(&self, stem: &str, mut open: impl FnMut(&Path) -> Result<T>) -> Result<T> {
        let mut builder = DirBuilder::new();
        // The XDG specification asks for this mode.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path).map_err(Error::file("create", &self.path))?;
        for number in 1..=MOST_NAMES {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let path = self.path.join(format!("{stem}{suffix}{EXTENSION}"));
            if self.set_aside.contains(&path) {
                continue;
            }
            let is_new = !path.exists();
            match open(&path) {
                Ok(opened) => return Ok(opened),
                Err(error @ Error::File { .. }) if is_new => return Err(error),
                Err(_) => {}
            }
        }
        Err(Error::Limit(format!("{} has too many files of this count", self.path.display())))
    }
}

fn read_checkpoint(path: &Path, wanted: &Header, index: usize) -> Result<SavedLines> {
    let file = File::open(path).map_err(Error::file("open", path))?;
    let contents = Contents::read(&file, path, index)?;
    contents.check_positions(wanted.positions, path)?;
    Ok(contents.lines)
}

/// A file that cannot be deleted does no harm, and an answer must not be lost over it.
pub(super) fn delete_unless_in_use(path: &Path) {
    if path.exists()
        && let Ok(_locked) = Journal::open(path, Duration::ZERO, &Cancel::new(), &mut drop)
    {
        let _ = std::fs::remove_file(path);
    }
}
