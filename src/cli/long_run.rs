//! `queens count` with `--checkpoint`, `--shard` or `--chunks`.

use std::path::{Path, PathBuf};

use crate::{Counter, Error, Method, Problem, Result, Shard};

use super::Answer;
use super::counted::{Counted, summarise};
use super::human::{grouped, how, plural, shell_word};
use super::output::{Results, exact, note};
use super::session::Session;
use super::values::{self, Chunks, ranges};
use super::{problems, refuse};

#[derive(clap::Args)]
pub struct LongRunOptions {
    /// Record finished work in this file; the same call resumes
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only the i-th of k parts; `queens merge` adds their checkpoints up
    #[arg(long, value_name = "i/k", requires = "checkpoint", conflicts_with = "chunks")]
    shard: Option<Shard>,
    /// Print the sums of some of the colour method's 4096 chunks: `all`, a list such as 0,16-19,
    /// or a file that holds one
    #[arg(long, value_name = "LIST", value_parser = values::chunks)]
    chunks: Option<Chunks>,
}

impl LongRunOptions {
    pub fn is_asked(&self) -> bool {
        self.checkpoint.is_some() || self.chunks.is_some()
    }
}

/// The call that does, or resumes, some recorded work.
pub fn command(
    problem: &Problem,
    method: Method,
    shard: Option<Shard>,
    chunks: Option<&[usize]>,
    file: &Path,
) -> String {
    let is_default = method == Method::Auto || method == Method::Colour && problem.is_plain();
    let method = if is_default { String::new() } else { format!(" --method {method}") };
    let shard = shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default();
    let chunks = chunks.map(|chunks| format!(" --chunks {}", ranges(chunks))).unwrap_or_default();
    format!(
        "queens {}{method}{shard}{chunks} --checkpoint {}",
        problems::arguments(problem),
        shell_word(file)
    )
}

pub fn run(
    options: &LongRunOptions,
    problem: &Problem,
    method: Method,
    session: &Session,
) -> Result<Answer> {
    let chunks = options.chunks.as_ref().map(|chunks| chunks.of_size(problem.size()));
    let counter = session.counter(method);
    let answer = match (&chunks, &options.checkpoint) {
        (None, Some(file)) => count_recorded(problem, options.shard, file, counter, session),
        (Some(chunks), file) if problem.is_plain() => {
            count_chunks(problem, chunks, file.as_deref(), counter, session)
        }
        _ => refuse("--chunks applies only to the plain count of one empty board; use --shard"),
    };
    session.clear_bar();
    let resume = |file: &Path| command(problem, method, options.shard, chunks.as_deref(), file);
    match (answer, &options.checkpoint) {
        (Err(Error::Cancelled), Some(file)) => {
            note(format_args!("stopped; the finished work is saved. To resume: {}", resume(file)));
            Err(Error::Cancelled)
        }
        (Err(error @ Error::File { .. }), Some(file))
            if file.metadata().is_ok_and(|file| file.len() > 0) =>
        {
            refuse(format!(
                "{error}\nThe work that is on file is safe. Mend that, then resume: {}",
                resume(file)
            ))
        }
        (answer, _) => answer,
    }
}

fn count_recorded(
    problem: &Problem,
    shard: Option<Shard>,
    file: &Path,
    mut counter: Counter,
    session: &Session,
) -> Result<Answer> {
    let count = counter.count_recorded(problem, shard, file)?;
    let Some(shard) = shard else {
        let counted = Counted::new(problem.clone(), count);
        Results::new(session.settings.report.format).print(count.value, &counted.fields());
        return Ok(summarise(&[counted], "", session));
    };
    let how = how(&count, count.elapsed.as_secs_f64());
    session.say(format_args!(
        "shard {shard} of {problem} is finished, and `queens merge` adds the shards up; {how}"
    ));
    Ok(Answer::Done)
}

fn count_chunks(
    problem: &Problem,
    chunks: &[usize],
    file: Option<&Path>,
    mut counter: Counter,
    session: &Session,
) -> Result<Answer> {
    let (n, mut results) = (problem.size(), Results::new(session.settings.report.format));
    let count = counter.count_chunks(n, chunks, file, |chunk, sum| {
        session.clear_bar();
        results.print(
            format_args!("{chunk} {sum}"),
            &vec![
                ("n", n.into()),
                ("chunk", chunk.into()),
                ("sum", exact(sum)),
                ("counted", problem.kind().into()),
            ],
        );
        if super::output::CLOSED.is_cancelled() && file.is_none() {
            super::signals::cancel().cancel();
        }
    })?;
    if chunks.len() == Counter::chunk_count(n) {
        return Ok(summarise(&[Counted::new(problem.clone(), count)], "", session));
    }
    let how = how(&count, count.elapsed.as_secs_f64());
    session.say(format_args!(
        "{} of N = {n}, together {}; {how}",
        plural(chunks.len(), "chunk"),
        grouped(count.value)
    ));
    Ok(Answer::Done)
}
