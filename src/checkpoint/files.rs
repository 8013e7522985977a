//! Reads several checkpoints of one problem together.

use std::fs::File;
use std::path::Path;

use super::contents::{Contents, Kind};
use super::{Record, RunNote, Shard, colorsplit};
use crate::error::{Error, Remedy, Result};
use crate::methods::Method;
use crate::plan::{Plan, plain_problem};
use crate::problem::Problem;
use crate::simd::Kernel;

pub(crate) struct Files {
    pub(crate) plan: Plan,
    pub(crate) records: Vec<Record>,
    pub(crate) damaged_lines: usize,
    /// The files, by their index, that were counted by another method than most. Their positions
    /// mean something else, so nothing of them is in the other fields.
    pub(crate) set_aside: Vec<(usize, Method)>,
    pub(super) runs: Vec<Option<RunNote>>,
    /// The shard that each of our own files is for, with the index of the file.
    pub(super) shards: Vec<(Shard, usize)>,
}

impl Files {
    /// `size` is N, for files that do not say it. It outranks a file's name, but not its header.
    pub(crate) fn read(paths: &[&Path], size: Option<usize>) -> Result<Files> {
        let mut all = Vec::new();
        for (index, &path) in paths.iter().enumerate() {
            let file = File::open(path).map_err(Error::file("open", path))?;
            let contents = Contents::read(&file, path, index)?;
            if let Some(subject) = subject(&contents, path, size)? {
                all.push((index, subject, contents));
            }
        }
        let subjects: Vec<_> = all.iter().map(|(index, it, _)| (paths[*index], it)).collect();
        let mut files = Files {
            plan: common_plan(&subjects, size)?,
            records: Vec::new(),
            damaged_lines: 0,
            set_aside: Vec::new(),
            runs: Vec::new(),
            shards: Vec::new(),
        };
        for (index, (_, method), contents) in all {
            match method == files.plan.method {
                true => files.add(contents, index, paths[index])?,
                false => files.set_aside.push((index, method)),
            }
        }
        Ok(files)
    }

    fn add(&mut self, mut contents: Contents, index: usize, path: &Path) -> Result<()> {
        contents.check_positions(self.plan.whole().end, path)?;
        match &contents.kind {
            Kind::Own(header) => self.shards.push((header.shard, index)),
            _ => {
                for Record { interval, line, .. } in &mut contents.lines.records {
                    let chunk = self.plan.chunks(&[interval.start as usize]).map_err(|error| {
                        Error::Invalid(format!("{}, line {line}: {error}", path.display()))
                    });
                    *interval = chunk?.remove(0);
                }
            }
        }
        self.records.append(&mut contents.lines.records);
        self.runs.append(&mut contents.runs);
        self.damaged_lines += contents.lines.damaged_lines;
        Ok(())
    }
}

/// What a file counts, and by which method. Returns `None` for a file that was never started.
fn subject(
    contents: &Contents,
    path: &Path,
    size: Option<usize>,
) -> Result<Option<(Problem, Method)>> {
    Ok(match (&contents.kind, size.or_else(|| colorsplit::size_in_name(path))) {
        (Kind::Unstarted, _) => None,
        (Kind::Own(header), _) => Some((header.problem.clone(), header.method)),
        (Kind::ColorSplit, Some(n)) => Some((plain_problem(n)?, Method::Colour)),
        // Its lines would fit a board of any size, so the other files prove nothing about it.
        (Kind::ColorSplit, None) => {
            let cause = format!("neither {} nor its name tells the size", path.display());
            return Err(Error::unclear(cause, &[Remedy::GiveSize]));
        }
    })
}

/// Plans the one problem that all the files must be of, by the method that most of them use. The shares
/// of the work depend on the kernel, so it takes the one that a count would take.
fn common_plan(files: &[(&Path, &(Problem, Method))], size: Option<usize>) -> Result<Plan> {
    let Some(&(first_path, (problem, _))) = files.first() else {
        let unknown = || Error::unclear("no file tells the size", &[Remedy::GiveSize]);
        return Plan::by(&plain_problem(size.ok_or_else(unknown)?)?, Method::Colour, Kernel::Auto);
    };
    let first_path = first_path.display();
    if let Some((path, (other, _))) = files.iter().find(|(_, (other, _))| other != problem) {
        return Err(Error::Invalid(format!(
            "{first_path} is for {problem}, but {} is for {other}; they cannot be merged",
            path.display()
        )));
    }
    if let Some(n) = size.filter(|&n| n != problem.size()) {
        return Err(Error::Invalid(format!("{first_path} is for {problem}, not {n}")));
    }
    let users = |method: &Method| files.iter().filter(|(_, (_, used))| used == method).count();
    let most_used = Method::ALL.into_iter().max_by_key(users).unwrap_or_default();
    Plan::by(problem, most_used, Kernel::Auto)
}
