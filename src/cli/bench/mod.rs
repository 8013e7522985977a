//! `queens bench`.

mod chart;
mod compare;
mod conditions;
mod figure;
mod measure;
mod outcome;
mod report;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Result;

use super::output::{Format, note, print_line};
use super::session::Settings;
use super::{Answer, refuse, values};

#[derive(clap::Args)]
pub struct Args {
    /// Time whole counts of this board, and check them, instead of scoring the workloads
    #[arg(long, value_name = "N", value_parser = values::count_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Take some 12 seconds instead of 50; with --size, 2 instead of 10
    #[arg(long)]
    quick: bool,
    /// Also save the result, as JSON
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Sweep over thread counts, and give speed-up and efficiency
    #[arg(long)]
    scaling: bool,
    /// Draw the sweep
    #[arg(long, value_name = "FILE.svg", requires = "scaling")]
    chart: Option<PathBuf>,
    /// Rank saved results, instead of measuring; two are also shown figure by figure
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with_all = ["size", "quick", "output", "scaling"])]
    compare: Option<Vec<PathBuf>>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let format = args.settings.report.format;
    if let Some(files) = &args.compare {
        return compare::run(files, format).map(|()| Answer::Done);
    }
    if args.output.is_some() && args.output == args.chart {
        return refuse("--output and --chart name the same file");
    }
    let output = args.output.as_deref().map(Reserved::new).transpose()?;
    let chart = args.chart.as_deref().map(Reserved::new).transpose()?;
    let bench =
        measure::Bench { settings: &args.settings, quick: args.quick, scaling: args.scaling };
    let outcome = args.size.map_or_else(|| bench.workloads(), |size| bench.whole_counts(size))?;
    let json = serde_json::to_string_pretty(&outcome).expect("an outcome is plain data") + "\n";
    // It is shown even if saving fails.
    let saved = [
        output.map(|file| file.write(&json)),
        chart.map(|file| file.write(&chart::scaling(&outcome)?)),
    ];
    match format {
        Format::Json => {
            print_line(serde_json::to_string(&outcome).expect("an outcome is plain data"))
        }
        Format::Csv => report::print_csv(&outcome),
        Format::Text => report::print_text(&outcome),
    }
    outcome.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    saved.into_iter().flatten().collect::<Result<()>>()?;
    Ok(Answer::Done)
}

/// A file that is known to be writable before the work starts, and unchanged until it has ended.
struct Reserved<'a> {
    path: &'a Path,
}

impl<'a> Reserved<'a> {
    fn new(path: &'a Path) -> Result<Self> {
        let reserved = Reserved { path };
        let tried = match File::create_new(path) {
            Ok(_) => std::fs::remove_file(path),
            Err(_) if path.exists() => File::options().append(true).open(path).map(drop),
            Err(error) => Err(error),
        };
        reserved.explain(tried)?;
        Ok(reserved)
    }

    fn write(self, text: &str) -> Result<()> {
        self.explain(File::create(self.path).and_then(|mut file| file.write_all(text.as_bytes())))
    }

    fn explain(&self, written: std::io::Result<()>) -> Result<()> {
        written.or_else(|error| refuse(format!("cannot write {}: {error}", self.path.display())))
    }
}
