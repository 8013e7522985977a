//! Several checkpoint files of one job, read together.

use std::fs::File;
use std::path::Path;

use super::contents::{Contents, Kind};
use super::{Record, colorsplit};
use crate::engine::{Chain, Plan};
use crate::job::Job;
use crate::{Error, Method, Remedy, Result};

pub(crate) struct Files {
    pub(crate) job: Job,
    pub(crate) records: Vec<Record>,
    pub(crate) damaged_lines: usize,
    pub(super) kinds: Vec<Kind>,
}

impl Files {
    /// `size` is N, for files that do not say it. It outranks a file's name, but not its header.
    pub(crate) fn read(paths: &[&Path], size: Option<usize>) -> Result<Files> {
        let read = |(index, &path): (usize, &&Path)| {
            Contents::read(&File::open(path).map_err(Error::file("open", path))?, path, index)
        };
        let all: Vec<Contents> = paths.iter().enumerate().map(read).collect::<Result<_>>()?;
        let job = common_job(&all, paths, size)?;
        let layout = job.layout()?;
        let mut files = Files { job, records: Vec::new(), damaged_lines: 0, kinds: Vec::new() };
        for (mut contents, path) in all.into_iter().zip(paths) {
            if matches!(contents.kind, Kind::ColorSplit) {
                chunks_to_positions(&mut contents.records, &files.job, &layout, path)?;
            }
            contents.check_positions(layout.whole().end, path)?;
            files.records.append(&mut contents.records);
            files.damaged_lines += contents.damaged_lines;
            files.kinds.push(contents.kind);
        }
        Ok(files)
    }
}

fn common_job(all: &[Contents], paths: &[&Path], size: Option<usize>) -> Result<Job> {
    let (mut known, by_chunks) = (None, |n: usize| Job::plain(n, Method::Colour));
    for (contents, &path) in all.iter().zip(paths) {
        let job = match (&contents.kind, size.or_else(|| colorsplit::size_in_name(path))) {
            (Kind::Own(header), _) => header.job.clone(),
            (Kind::ColorSplit, Some(n)) => by_chunks(n)?,
            _ => continue,
        };
        let (first, first_path) = known.get_or_insert_with(|| (job.clone(), path));
        let (first_path, path) = (first_path.display(), path.display());
        if *first != job {
            return Err(Error::Invalid(format!(
                "{first_path} is for {first}, but {path} is for {job}; they cannot be merged"
            )));
        }
        if let Some(n) = size.filter(|&n| n != job.problem.size()) {
            return Err(Error::Invalid(format!("{path} is for {}, not {n}", job.problem)));
        }
    }
    match (known, size) {
        (Some((job, _)), _) => Ok(job),
        (None, Some(n)) => by_chunks(n),
        (None, None) => {
            Err(Remedy::GiveSize.for_cause("neither a file nor its name tells the size"))
        }
    }
}

fn chunks_to_positions(
    records: &mut [Record],
    job: &Job,
    layout: &Chain,
    path: &Path,
) -> Result<()> {
    let path = path.display();
    if !job.has_chunks() {
        return Err(Error::Invalid(format!(
            "{path} is ColorSplit's, and cannot be merged with {job}"
        )));
    }
    for Record { interval, line, .. } in records {
        if interval.start >= layout.parts() {
            return Err(Error::Invalid(format!(
                "{path}, line {line}: {} has no chunk {}",
                job.problem, interval.start
            )));
        }
        *interval = interval.start * layout.part_width()..interval.end * layout.part_width();
    }
    Ok(())
}
