//! `queens verify`.

use queens::{Board, Checkpoint, Method, Problem, Result, known};

use crate::cli::counted::{Counted, summarise};
use crate::cli::job::AutosaveOption;
use crate::cli::options::{Hardware, Report, values};
use crate::cli::output::human::time;
use crate::cli::output::results::{Format, Results};
use crate::cli::output::streams::print_line;
use crate::cli::output::table::{Column, table};
use crate::cli::process::Exit;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The largest size
    #[arg(value_name = "N", default_value = "18", value_parser = values::count_size, allow_negative_numbers = true)]
    largest: usize,
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    #[command(flatten)]
    autosave: AutosaveOption,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(args.hardware, args.report.quiet);
    session.rehearse(|counter| counter.method(args.method).count(args.largest))?;
    let job = format!("verify {} --method {}", args.largest, args.method);
    args.autosave.run_job(&job, &session, |checkpoint| verify(args, checkpoint, &session))
}

fn verify(args: &Args, checkpoint: &Checkpoint, session: &Session) -> Result<Exit> {
    let digits = known::solutions(args.largest).map_or(24, |it| it.value.to_string().len());
    let [n, count, took] = [2, digits.max(9) as u16, 10].map(Column::RightIn);
    let row = |cells: [&str; 5]| table(&[n, count, count, took, Column::Left], [cells]);
    if args.report.format == Format::Text {
        print_line(row(["N", "counted", "published", "time", "verdict"]));
    }
    let mut results = Results::new(args.report.format);
    let mut all = Vec::new();
    for n in 0..=args.largest {
        let problem = Problem::Solutions(Board::new(n)?);
        let mut counter = session.counter().method(args.method);
        let count = counter.count_recorded(&problem, None, checkpoint.clone())?;
        let counted = Counted::new(problem, count);
        let published = known::solutions(n).map_or("-".into(), |it| it.value.to_string());
        let verdict =
            counted.answer.matches().map_or("unknown", |it| if it { "ok" } else { "MISMATCH" });
        let value = counted.count.value.to_string();
        let took = time(counted.count.elapsed.as_secs_f64());
        results.print(row([&n.to_string(), &value, &published, &took, verdict]), &counted.fields());
        all.push(counted);
    }
    Ok(summarise(&all, "", session))
}
