//! `queens audit`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use queens::{Audit, Audited, AuditedRecord, Result, SumTable};
use serde::Serialize;

use crate::cli::options::values::{self, Chunks};
use crate::cli::options::{Hardware, Report, Seed, with_options};
use crate::cli::output::human::{grouped, plural, time, verdict};
use crate::cli::output::results::{Format, Results, Text};
use crate::cli::output::streams::print_line;
use crate::cli::process::Exit;
use crate::cli::session::{Session, rough_seconds};

/// How long an audit takes if the user does not say how many records it is to recount.
const USUAL_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, ours or ColorSplit's
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How many records to count again, or `all` [default: as many as take about five seconds, or
    /// all those of --chunks]
    #[arg(long, value_name = "K", value_parser = values::sample_size)]
    sample: Option<usize>,
    #[command(flatten)]
    seed: Seed,
    /// Only records of these chunks: `all`, a list such as 0,16-19, or a file that holds one
    #[arg(long, value_name = "LIST", value_parser = values::chunks)]
    chunks: Option<Chunks>,
    /// The files are tables of partial sums, as `merge --chunks` or `merge --parts` prints them
    #[arg(long, value_enum, value_name = "ROWS")]
    table: Option<SumTable>,
    /// N, where neither the file nor its name gives it
    #[arg(long, value_name = "N", value_parser = values::count_size)]
    size: Option<usize>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize)]
struct Fields<'a> {
    line: usize,
    chunk: Option<usize>,
    start: u64,
    end: u64,
    recorded: Text<u128>,
    recounted: Text<u128>,
    matches: bool,
    file: &'a str,
    damaged_lines: usize,
    counted: &'static str,
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(args.hardware, args.report.quiet);
    let audit = match args.table {
        Some(table) => Audit::open_tables(&args.files, table, args.size),
        None => Audit::open_all(&args.files, args.size),
    };
    let mut audit = audit.map_err(with_options)?;
    let all_records = plural(audit.records(), "record");
    if audit.damaged_lines > 0 {
        let lines = plural(audit.damaged_lines, "damaged line");
        session.warn(format_args!(
            "warning: {lines} left out of the audit; resuming the count redoes that work"
        ));
    }
    if let Some(Chunks::Listed(chunks)) = &args.chunks {
        audit = audit.in_chunks(chunks)?;
    }
    // Whoever made the file should not know beforehand which records will be looked at.
    let seed = args.seed.given_or_drawn();
    let audit = audit.sample(args.sample.unwrap_or(usize::MAX), seed)?;
    let time_limit = (args.sample.is_none() && args.chunks.is_none()).then_some(USUAL_TIME);
    if !session.quiet.quiet {
        session.say(announcement(&audit, time_limit, &session));
    }
    let mut results = Results::new(args.report.format);
    let audited = session.counter().audit(&audit, time_limit, |record| {
        session.clear_progress();
        args.print(&record, &audit, &mut results);
    });
    let Audited { records, wrong, fraction, .. } = session.tell_if_stopped(audited)?;
    let covered = format!(
        "{} of {all_records}, which hold {} of the work of the whole count (--sample {records} --seed {seed})",
        grouped(records as u128),
        share(fraction)
    );
    let text = match wrong {
        0 => format!("passed: no difference in {covered}"),
        _ => format!("failed: {wrong} recounted differently, in {covered}"),
    };
    match args.report.format {
        Format::Text => print_line(verdict(wrong == 0, text, std::io::stdout().is_terminal())),
        _ if wrong == 0 => session.say(text),
        _ => session.warn(text),
    }
    Ok(Exit::done_if(wrong == 0))
}

fn announcement(audit: &Audit, time_limit: Option<Duration>, session: &Session) -> String {
    let problem = &audit.problem;
    if let Some(limit) = time_limit {
        return format!(
            "recounting random records of {problem}, which will take up to about {} s",
            limit.as_secs()
        );
    }
    let whole = rough_seconds(&mut session.counter().method(audit.method), problem);
    let seconds = whole.and_then(|whole| Ok(audit.fraction()? * whole));
    // Scattered records share no work, so they take longer than their share of the whole.
    let cost = seconds.map(|seconds| format!(", which will take {} or more", time(seconds)));
    format!(
        "recounting {} of {problem}{}",
        plural(audit.records(), "record"),
        cost.unwrap_or_default()
    )
}

/// A share as a percentage with two digits that are not zero, however small it is.
fn share(fraction: f64) -> String {
    let percent = 100.0 * fraction;
    let decimals = if percent > 0.0 && percent < 100.0 {
        (1.0 - percent.log10().floor()).clamp(2.0, 12.0)
    } else {
        0.0
    };
    format!("{percent:.*}%", decimals as usize)
}

impl Args {
    fn print(&self, record: &AuditedRecord, audit: &Audit, results: &mut Results) {
        let AuditedRecord { line, ref positions, chunk, recorded, recounted, file, .. } = *record;
        let file = &self.files[file].to_string_lossy();
        let matches = recorded == recounted;
        let named = if self.files.len() > 1 { format!("{file}, ") } else { String::new() };
        let place = chunk.map(|chunk| format!("chunk {chunk}, ")).unwrap_or_default();
        let fields = Fields {
            line,
            chunk,
            start: positions.start,
            end: positions.end,
            recorded: Text(recorded),
            recounted: Text(recounted),
            matches,
            file,
            damaged_lines: audit.damaged_lines,
            counted: audit.problem.kind(),
        };
        // Only a difference is worth a line of text.
        let text = match matches {
            true => String::new(),
            false => format!(
                "{named}line {line}: {place}positions {positions:?}, sum {recorded}: MISMATCH, recounted as {recounted}"
            ),
        };
        results.print(text, &fields);
    }
}
