//! `queens audit`.

use std::path::PathBuf;

use crate::{Audit, AuditedRecord, Method, Result};

use super::Answer;
use super::human::{plural, time};
use super::output::{Results, exact, note};
use super::session::{Session, Settings};
use super::values::{self, Chunks};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, ours or ColorSplit's
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How many records to recompute [default: 3, or all those of --chunks]
    #[arg(long, value_name = "K", value_parser = values::sample_size)]
    sample: Option<usize>,
    /// Chooses the sample [default: a random seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Only records of these chunks: `all`, a list such as 0,16-19, or a file that holds one
    #[arg(long, value_name = "LIST", value_parser = values::chunks)]
    chunks: Option<Chunks>,
    /// N, where neither the file nor its name gives it
    #[arg(long, value_name = "N", value_parser = values::count_size)]
    size: Option<usize>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut audit =
        Audit::open_all(&args.files, args.size).map_err(super::input::with_size_flag)?;
    if audit.damaged_lines() > 0 {
        let lines = plural(audit.damaged_lines(), "damaged line");
        note(format_args!(
            "warning: {lines} left out of the audit; resuming the count redoes that work"
        ));
    }
    if let Some(Chunks::Listed(chunks)) = &args.chunks {
        audit = audit.in_chunks(chunks)?;
    }
    let mut chosen = String::new();
    if let Some(count) = args.sample.or(args.chunks.is_none().then_some(3)) {
        // Whoever made the file should not know beforehand which records will be looked at.
        let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        audit = audit.sample(count, seed)?;
        chosen = format!(" (--seed {seed})");
    }
    let (session, records) = (Session::new(&args.settings), plural(audit.records(), "record"));
    let mut counter = session.counter(Method::Auto);
    if !args.settings.report.quiet.quiet {
        let cost = time(counter.audit_cost(&audit)?.as_secs_f64());
        session.say(format_args!(
            "recomputing {records} of {}{chosen}, which will take roughly {cost}",
            audit.problem()
        ));
    }
    let mut results = Results::new(args.settings.report.format);
    let wrong = counter.audit(
        &audit,
        |AuditedRecord { line, positions, chunk, recorded, recounted, file }| {
            let file = args.files[file].to_string_lossy();
            let named = if args.files.len() > 1 { format!("{file}, ") } else { String::new() };
            let place = chunk.map(|chunk| format!("chunk {chunk}, ")).unwrap_or_default();
            let verdict = if recorded == recounted {
                "ok".into()
            } else {
                format!("MISMATCH, recounted as {recounted}")
            };
            let fields = vec![
                ("line", line.into()),
                ("chunk", chunk.into()),
                ("start", positions.start.into()),
                ("end", positions.end.into()),
                ("recorded", exact(recorded)),
                ("recounted", exact(recounted)),
                ("matches", (recorded == recounted).into()),
                ("file", file.into()),
                ("damaged_lines", audit.damaged_lines().into()),
                ("counted", audit.problem().kind().into()),
            ];
            session.clear_bar();
            results.print(
                format_args!(
                    "{named}line {line}: {place}positions {positions:?}, sum {recorded}: {verdict}"
                ),
                &fields,
            );
        },
    )?;
    match wrong {
        0 => session.say(format_args!("no difference in {records}")),
        _ => note(format_args!("error: the recount differs in {wrong} of {records}")),
    }
    Ok(Answer::done_if(wrong == 0))
}
