//! Reads several checkpoints of one problem together.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::contents::{Contents, Kind, SavedLines, read_bytes};
use super::format::MAGIC;
use super::{Record, RunNote, Shard, SumTable, colorsplit, sum_table};
use crate::error::{Error, Remedy, Result};
use crate::methods::Method;
use crate::plan::{Plan, plain_problem};
use crate::problem::Problem;
use crate::simd::Kernel;
use crate::text;

/// A table has a few thousand lines.
const MOST_BYTES_OF_TABLE: u64 = 16 << 20;

pub(crate) struct Files {
    pub(crate) plan: Plan,
    pub(crate) records: Vec<Record>,
    pub(crate) damaged_lines: usize,
    /// The files, by their index, that were counted by another method than most. Their positions
    /// mean something else, so nothing of them is in the other fields.
    pub(crate) set_aside: Vec<(usize, Method)>,
    /// Whether some records come from files without checksums.
    pub(super) has_unchecked_lines: bool,
    pub(super) runs: Vec<Option<RunNote>>,
    /// The shard that each of our own files is for, with the index of the file.
    pub(super) shards: Vec<(Shard, usize)>,
}

impl Files {
    /// `size` is N, for files that do not say it. It outranks a file's name, but not its header. Files that are
    /// no checkpoints are read as tables, if `table` says of what.
    pub(crate) fn read(
        paths: &[&Path],
        size: Option<usize>,
        table: Option<SumTable>,
    ) -> Result<Files> {
        let mut all = Vec::new();
        for (index, &path) in paths.iter().enumerate() {
            let contents = read_file(path, index, table)?;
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
            has_unchecked_lines: false,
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
            other => {
                let table =
                    if let Kind::Table(table, _) = other { *table } else { SumTable::Chunks };
                self.number_by_positions(&mut contents.lines.records, table, path)?;
                self.has_unchecked_lines |= !contents.lines.records.is_empty();
            }
        }
        self.records.append(&mut contents.lines.records);
        self.runs.append(&mut contents.runs);
        self.damaged_lines += contents.lines.damaged_lines;
        Ok(())
    }

    /// Turns the numbers of chunks or of parts into their positions.
    fn number_by_positions(
        &self,
        records: &mut [Record],
        table: SumTable,
        path: &Path,
    ) -> Result<()> {
        for Record { interval, line, .. } in records {
            let positions = self.plan.positions_of_part(interval.start, table.name_of_row());
            *interval = positions.map_err(|error| {
                Error::Invalid(format!("{}, line {line}: {error}", path.display()))
            })?;
        }
        Ok(())
    }
}

fn read_file(path: &Path, index: usize, table: Option<SumTable>) -> Result<Contents> {
    let file = File::open(path).map_err(Error::file("open", path))?;
    let mut bytes = read_bytes(&file, path)?;
    let refusal = match Contents::parse(&bytes, path, index) {
        Err(refusal @ Error::Invalid(_)) => refusal,
        parsed => return parsed,
    };
    // Its first bytes may have been enough to refuse it. A pipe gives those only once, so we read on from there.
    let room = MOST_BYTES_OF_TABLE.saturating_sub(bytes.len() as u64);
    file.take(room).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
    if bytes.len() as u64 >= MOST_BYTES_OF_TABLE {
        return Err(refusal);
    }
    let (text, encoding) = text::decode(&bytes);
    if text.contains(MAGIC) || !sum_table::is_like_one(&text) {
        return Err(refusal);
    }
    let Some(table) = table else {
        let cause =
            format!("{} is no checkpoint, but may be a table of partial sums", path.display());
        return Err(Error::unclear(cause, &[Remedy::NameTable]));
    };
    let (records, size) = table.read(&text, path, index)?;
    let lines = SavedLines { records, ..SavedLines::default() };
    Ok(Contents {
        kind: Kind::Table(table, size),
        lines,
        runs: vec![None],
        encoding,
        mend: Vec::new(),
    })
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
        (&Kind::Table(table, Some(n)), _) | (&Kind::Table(table, None), Some(n)) => {
            Some((plain_problem(n)?, table.method()))
        }
        // Its lines would fit a board of any size, so the other files prove nothing about it.
        (Kind::ColorSplit | Kind::Table(..), None) => {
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
