//! `queens bench`.

mod chart;
mod compare;
mod measure;
mod outcome;
mod table;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Result;

use super::output::{Format, note, print_line};
use super::session::Settings;
use super::{Answer, refuse};

#[derive(clap::Args)]
pub struct Args {
    /// Take some 12 seconds instead of a minute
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
    /// Show two saved results side by side, instead of measuring
    #[arg(long, num_args = 2, value_names = ["A.json", "B.json"], conflicts_with_all = ["quick", "output", "scaling"])]
    compare: Option<Vec<PathBuf>>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let format = args.settings.report.format;
    if let Some(files) = &args.compare {
        let [a, b] = &files[..] else { return refuse("--compare takes two files") };
        compare::print(&outcome::Outcome::read(a)?, &outcome::Outcome::read(b)?, format);
        return Ok(Answer::Done);
    }
    if args.output.is_some() && args.output == args.chart {
        return refuse("--output and --chart name the same file");
    }
    let output = args.output.as_deref().map(Reserved::new).transpose()?;
    let chart = args.chart.as_deref().map(Reserved::new).transpose()?;
    let outcome = measure::run(&args.settings, args.quick, args.scaling)?;
    let json = serde_json::to_string_pretty(&outcome).expect("an outcome is plain data") + "\n";
    // Saved first, as a closed pipe ends the program; shown even if saving failed.
    let saved = [
        output.map(|file| file.write(&json)),
        chart.map(|file| file.write(&chart::scaling(&outcome)?)),
    ];
    match format {
        Format::Json => {
            print_line(serde_json::to_string(&outcome).expect("an outcome is plain data"))
        }
        _ => table::print(&outcome, format),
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
