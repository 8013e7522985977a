//! `queens bench`.
//!
//! | file | its job |
//! |---|---|
//! | `measure.rs` | times the workloads, or whole counts of one board |
//! | `burn_in.rs` | holds all threads under load, and records the rate |
//! | `figure.rs` | turns repeated timings into one number with an interval |
//! | `conditions.rs` | notices what would make a result unfit to quote |
//! | `outcome.rs`, `report.rs` | a result as a file, and as a table or a chart |
//! | `league.rs`, `compare.rs` | rank saved results, and show the ranking |

mod burn_in;
mod compare;
mod conditions;
mod figure;
mod league;
mod measure;
mod outcome;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use queens::Result;

use crate::cli::options::{Hardware, Quiet, values};
use crate::cli::output::files::Output;
use crate::cli::output::page::Page;
use crate::cli::output::results::Format;
use crate::cli::output::streams::{fitted_to_terminal, print_line};
use crate::cli::process::Exit;
use crate::cli::session::Session;
use league::Entry;
use outcome::Outcome;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mode").args(["scaling", "duration", "compare"]))]
pub struct Args {
    /// Time whole counts of this board, and check them, instead of scoring the workloads
    #[arg(long, value_name = "N", value_parser = values::count_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Take some 12 seconds instead of 50; with --size, 2 instead of 10
    #[arg(long)]
    quick: bool,
    /// Sweep over thread counts, and give speed-up and efficiency
    #[arg(long)]
    scaling: bool,
    /// Burn in: hold all threads under load for this long, such as 600 or 10m, and show how the rate holds up
    #[arg(long, value_name = "TIME", value_parser = values::seconds, conflicts_with_all = ["size", "quick"])]
    duration: Option<Duration>,
    /// A name for the result, in its file and in tables and charts
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    label: Option<String>,
    /// Also save the result, as JSON
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the scores, the sweep, the burn-in or the ranking
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    chart: Option<PathBuf>,
    /// Rank saved results, instead of measuring; two are also shown figure by figure
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with_all = ["size", "quick", "label", "output"])]
    compare: Option<Vec<PathBuf>>,
    #[command(flatten)]
    hardware: Hardware,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: BenchFormat,
    #[command(flatten)]
    quiet: Quiet,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum BenchFormat {
    Text,
    Json,
    Csv,
    /// The tables of the text, for a review or a README
    #[value(alias = "md")]
    Markdown,
}

pub fn run(args: &Args) -> Result<Exit> {
    let result_file = args.output.as_deref().map(|path| Output {
        path,
        kind: "a benchmark result",
        is_of_kind: Outcome::is_one,
    });
    let chart_file = args.chart.as_deref().map(|path| Output {
        path,
        kind: "an SVG picture",
        is_of_kind: is_svg,
    });
    Output::check_all(&result_file.iter().chain(&chart_file).collect::<Vec<_>>())?;
    let mut page = Page::new(args.format == BenchFormat::Markdown);
    if let Some(files) = &args.compare {
        let entries = Entry::read_all(files)?;
        match args.format {
            BenchFormat::Json => compare::print_data(&entries, Format::Json),
            BenchFormat::Csv => compare::print_data(&entries, Format::Csv),
            BenchFormat::Text | BenchFormat::Markdown => compare::print_page(&entries, page),
        }
        let chart = compare::chart(&entries);
        return chart_file.map_or(Ok(()), |file| file.write(&chart)).map(|()| Exit::Done);
    }
    let session = Session::new(args.hardware, args.quiet);
    let bench = measure::Bench { session: &session, quick: args.quick, scaling: args.scaling };
    let measured = match (args.duration, args.size) {
        (Some(duration), _) => burn_in::run(duration, &session),
        (None, Some(size)) => bench.whole_counts(size),
        (None, None) => bench.workloads(),
    };
    session.clear_progress();
    let outcome = Outcome { label: args.label.clone(), ..measured? };
    let json = serde_json::to_value(&outcome).expect("an outcome is plain data");
    // The result is shown even if saving it fails.
    let saved = result_file.map_or(Ok(()), |file| file.write(&format!("{json:#}\n")));
    match args.format {
        BenchFormat::Json => print_line(&json),
        BenchFormat::Csv => report::print_csv(&outcome),
        BenchFormat::Text | BenchFormat::Markdown => {
            report::write(&outcome, &mut page);
            print_line(page);
        }
    }
    for warning in &outcome.warnings {
        session.warn(fitted_to_terminal(&format!("warning: {warning}")));
    }
    let chart = match args.scaling || args.duration.is_some() {
        true => report::chart(&outcome),
        false => compare::chart(&[Entry::unsaved(outcome)]),
    };
    let drawn = chart_file.map_or(Ok(()), |file| file.write(&chart));
    saved.and(drawn).map(|()| Exit::Done)
}

fn svg_path(name: &str) -> std::result::Result<PathBuf, String> {
    let path = PathBuf::from(name);
    match path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg")) {
        true => Ok(path),
        false => Err("a chart is SVG, so its name must end in .svg; a tool such as rsvg-convert makes a PNG of it".into()),
    }
}

fn is_svg(text: &str) -> bool {
    let is_preamble = |tag: &&str| tag.starts_with(['?', '!']);
    let first_element = text.split('<').skip(1).find(|tag| !is_preamble(tag));
    text.trim_start().starts_with('<') && first_element.is_some_and(|tag| tag.starts_with("svg"))
}
