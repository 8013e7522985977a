//! `queens count` with `--checkpoint`, `--shard` or `--chunks`.

use std::path::{Path, PathBuf};

use crate::{Count, Counter, Error, Method, Result, Shard};

use super::Answer;
use super::counted::{Counted, summarise};
use super::human::{grouped, how, plural, shell_word};
use super::output::{Results, exact, note};
use super::session::Session;
use super::values::{self, Chunks, MethodName, chunk_list};

#[derive(clap::Args)]
pub struct LongRunOptions {
    /// Record finished work in this file; the same call resumes
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only the i-th of k parts; `queens merge` adds their checkpoints up
    #[arg(long, value_name = "i/k", requires = "checkpoint", conflicts_with = "chunks")]
    shard: Option<Shard>,
    /// Print the sums of some of the colour method's 4096 chunks: `all`, or a list such as 0,16-19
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
    n: usize,
    method: Method,
    shard: Option<Shard>,
    chunks: Option<&[usize]>,
    file: &Path,
) -> String {
    let method = if method == Method::Rows { " --method rows" } else { "" };
    let shard = shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default();
    let chunks =
        chunks.map(|chunks| format!(" --chunks {}", chunk_list(chunks))).unwrap_or_default();
    format!("queens {n}{method}{shard}{chunks} --checkpoint {}", shell_word(file))
}

pub fn run(
    options: &LongRunOptions,
    n: usize,
    method: MethodName,
    session: &Session,
) -> Result<Answer> {
    let chunks = options.chunks.as_ref().map(|chunks| chunks.of_size(n));
    let answer = match (&chunks, &options.checkpoint) {
        (None, Some(file)) => {
            count_recorded(n, options.shard, file, session.counter(method), session)
        }
        (chunks, file) => count_chunks(
            n,
            chunks.as_deref().unwrap_or_default(),
            file.as_deref(),
            session.counter(method),
            session,
        ),
    };
    session.clear_bar();
    let resume = |file: &Path| command(n, method.into(), options.shard, chunks.as_deref(), file);
    match (answer, &options.checkpoint) {
        (Err(Error::Cancelled), Some(file)) => {
            note(format_args!("stopped; the finished work is saved. To resume: {}", resume(file)));
            Err(Error::Cancelled)
        }
        (Err(error @ Error::File { .. }), Some(file))
            if file.metadata().is_ok_and(|file| file.len() > 0) =>
        {
            super::refuse(format!(
                "{error}\nWhat the file holds is safe. Mend that, then resume: {}",
                resume(file)
            ))
        }
        (answer, _) => answer,
    }
}

fn count_recorded(
    n: usize,
    shard: Option<Shard>,
    file: &Path,
    mut counter: Counter,
    session: &Session,
) -> Result<Answer> {
    let Some(shard) = shard else {
        let counted = Counted::plain(n, counter.count_with_checkpoint(n, file)?);
        tell_resumed(&counted.count, session);
        Results::new(session.settings.report.format).print(counted.count.value, &counted.fields());
        return Ok(summarise(&[counted], "", session));
    };
    let count = counter.count_shard(n, shard, file)?;
    tell_resumed(&count, session);
    let how = how(&count, count.elapsed.as_secs_f64());
    session.say(format_args!(
        "shard {shard} of N = {n} is finished, and `queens merge` adds the shards up; {how}"
    ));
    Ok(Answer::Done)
}

fn count_chunks(
    n: usize,
    chunks: &[usize],
    file: Option<&Path>,
    mut counter: Counter,
    session: &Session,
) -> Result<Answer> {
    let mut results = Results::new(session.settings.report.format);
    let count = counter.count_chunks(n, chunks, file, |chunk, sum| {
        session.clear_bar();
        results.print(
            format_args!("{chunk} {sum}"),
            &vec![("n", n.into()), ("chunk", chunk.into()), ("sum", exact(sum))],
        );
        if super::output::CLOSED.is_cancelled() && file.is_none() {
            super::signals::cancel().cancel();
        }
    })?;
    tell_resumed(&count, session);
    if chunks.len() == Counter::chunk_count(n) {
        return Ok(summarise(&[Counted::plain(n, count)], "", session));
    }
    let how = how(&count, count.elapsed.as_secs_f64());
    session.say(format_args!(
        "{} of N = {n}, together {}; {how}",
        plural(chunks.len(), "chunk"),
        grouped(count.value)
    ));
    Ok(Answer::Done)
}

fn tell_resumed(count: &Count, session: &Session) {
    if count.resumed_records + count.damaged_lines > 0 {
        session.say(format_args!(
            "resumed from {}{}",
            plural(count.resumed_records, "record"),
            damage(count.damaged_lines)
        ));
    }
}

pub fn damage(lines: usize) -> String {
    if lines == 0 {
        String::new()
    } else {
        format!(", leaving out {}", plural(lines, "torn or damaged line"))
    }
}
