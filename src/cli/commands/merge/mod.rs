//! `queens merge`: the total with its evidence, or else how far the count is and what it lacks.

mod evidence;
mod work_left;

use std::path::PathBuf;

use queens::{Merged, Method, Result, SumTable};
use serde::Serialize;

use super::count::print_chunk;
use crate::cli::counted::{Answer, AnswerFields, arguments};
use crate::cli::options::values::{self, Chunks};
use crate::cli::options::{Hardware, Report, with_options};
use crate::cli::output::human::{damage, plural};
use crate::cli::output::results::{Results, Text};
use crate::cli::process::{Exit, refuse};
use crate::cli::session::Session;
use evidence::Evidence;
use work_left::WorkLeft;

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, ours or ColorSplit's
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The files are tables of partial sums, as `merge --chunks` or `merge --parts` prints them
    #[arg(long, value_enum, value_name = "ROWS")]
    table: Option<SumTable>,
    /// N, where neither a file nor its name gives it
    #[arg(long, value_name = "N", value_parser = values::count_size)]
    size: Option<usize>,
    /// Print the sums of these chunks in place of the total: `all`, or a list such as 0,16-19
    #[arg(long, value_name = "LIST", value_parser = values::chunks)]
    chunks: Option<Chunks>,
    /// Print a table of partial sums in place of the total, for a count by rings
    #[arg(long, conflicts_with = "chunks")]
    parts: bool,
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize)]
struct Fields<'a> {
    n: usize,
    count: Option<Text<u128>>,
    method: Text<Method>,
    records: usize,
    #[serde(flatten)]
    answer: AnswerFields,
    fraction: f64,
    damaged_lines: usize,
    #[serde(flatten)]
    work_left: &'a WorkLeft,
    #[serde(flatten)]
    evidence: &'a Evidence,
    problem: String,
}

#[derive(Serialize)]
struct PartFields {
    n: usize,
    part: usize,
    sum: Text<u128>,
    method: Text<Method>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(Hardware::default(), args.report.quiet);
    let merged = match args.table {
        Some(table) => queens::merge_tables(&args.files, table, args.size),
        None => queens::merge(&args.files, args.size),
    };
    let merged = merged.map_err(with_options)?;
    for (file, method) in &merged.set_aside {
        session.warn(format_args!(
            "warning: {} is left out: it is by the {method} method, and cannot be merged with files by the {} method",
            file.display(),
            merged.method
        ));
    }
    let mut results = Results::new(args.report.format);
    if let Some(chunks) = &args.chunks {
        print_chunks(&merged, chunks, &mut results)?;
    }
    if args.parts {
        print_parts(&merged, &mut results)?;
    }
    let answer =
        Answer { problem: merged.problem.clone(), value: merged.total, classes: merged.classes };
    let work_left = WorkLeft::of(&merged);
    let evidence = Evidence::of(&merged, &answer, &session)?;
    if args.chunks.is_none() && !args.parts {
        let fields = Fields {
            n: merged.problem.size(),
            count: merged.total.map(Text),
            method: Text(merged.method),
            records: merged.records,
            answer: answer.fields(),
            fraction: merged.fraction,
            damaged_lines: merged.damaged_lines,
            work_left: &work_left,
            evidence: &evidence,
            problem: arguments(&merged.problem),
        };
        results.print(merged.total.map(|total| total.to_string()).unwrap_or_default(), &fields);
    }
    let files = plural(args.files.len() - merged.set_aside.len(), "file");
    let source =
        format!("{} in {files}{}", plural(merged.records, "record"), damage(merged.damaged_lines));
    if merged.total.is_none() {
        session.warn(work_left.describe(&merged, &source));
        return Ok(Exit::Incomplete);
    }
    let summary = format!("{}; {source}\n{}", answer.describe(), evidence.describe());
    match evidence.has_failed() {
        true => session.warn(format_args!("error: {summary}")),
        false => session.say(summary),
    }
    Ok(Exit::done_if(!evidence.has_failed()))
}

/// Prints the parts that are complete.
fn print_parts(merged: &Merged, results: &mut Results) -> Result<()> {
    if merged.part_sums.is_empty() {
        return refuse(
            "--parts is for the plain count by the rings method; that by the colour method has --chunks",
        );
    }
    for (part, &sum) in merged.part_sums.iter().enumerate() {
        let Some(sum) = sum else { continue };
        let fields = PartFields {
            n: merged.problem.size(),
            part,
            sum: Text(sum),
            method: Text(merged.method),
        };
        results.print(format_args!("{part} {sum}"), &fields);
    }
    Ok(())
}

/// Prints those of the chunks that are complete.
fn print_chunks(merged: &Merged, chunks: &Chunks, results: &mut Results) -> Result<()> {
    let n = merged.problem.size();
    let sums = &merged.chunk_sums;
    if !merged.part_sums.is_empty() {
        return refuse(
            "these files are by the rings method, which has no chunks. For chunks, count with \
             --method colour; --parts prints the partial sums of these files",
        );
    }
    if sums.is_empty() {
        return refuse("only the plain count by the colour method has chunks");
    }
    let chunks = chunks.of_size(n);
    if let Some(&chunk) = chunks.last()
        && chunk >= sums.len()
    {
        return refuse(format!(
            "there is no chunk {chunk}; those of N = {n} are 0 to {}",
            sums.len() - 1
        ));
    }
    for chunk in chunks {
        if let Some(sum) = sums[chunk] {
            print_chunk(results, n, chunk, sum);
        }
    }
    Ok(())
}
