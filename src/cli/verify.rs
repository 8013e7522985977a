//! `queens verify`.

use crate::{Board, Problem, Result};

use super::Answer;
use super::counted::{Counted, summarise};
use super::human::time;
use super::output::{Format, Results, print_line};
use super::session::{Session, Settings};
use super::table::{Column, table};
use super::values::{self, MethodName};

#[derive(clap::Args)]
pub struct Args {
    /// The largest size
    #[arg(value_name = "N", default_value = "18", value_parser = values::count_size, allow_negative_numbers = true)]
    largest: usize,
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let session = Session::new(&args.settings);
    super::session::rehearse(args.settings.counter().method(args.method.into()), |counter| {
        counter.count(args.largest)
    })?;
    let width = crate::known::solutions(args.largest)
        .map_or(24, |published| published.value.to_string().len())
        .max(9);
    let [n, count, took] = [2, width as u16, 10].map(Column::RightIn);
    let row = |cells: [&str; 5]| table(&[n, count, count, took, Column::Left], [cells]);
    if args.settings.report.format == Format::Text {
        print_line(row(["N", "counted", "published", "time", "verdict"]));
    }
    let (mut results, mut all) = (Results::new(args.settings.report.format), Vec::new());
    for n in 0..=args.largest {
        let count = session.counter(args.method).count(n)?;
        let counted = Counted::new(Problem::Solutions(Board::new(n)?), count);
        let published = counted
            .outcome
            .problem
            .published()
            .map_or("-".into(), |published| published.value.to_string());
        let verdict = counted
            .outcome
            .matches()
            .map_or("unknown", |matches| if matches { "ok" } else { "MISMATCH" });
        let took = time(counted.count.elapsed.as_secs_f64());
        results.print(
            row([&n.to_string(), &counted.count.value.to_string(), &published, &took, verdict]),
            &counted.fields(),
        );
        all.push(counted);
    }
    Ok(summarise(&all, "", &session))
}
