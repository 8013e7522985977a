//! Results on standard output, and everything else on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::Value;

use super::BAD_INPUT;

/// Ends the program if standard output failed: quietly, if its reader has only had enough.
pub fn check_written(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            note(format_args!("error: cannot write the output: {error}"));
            std::process::exit(BAD_INPUT.into());
        }
    }
}

pub fn print(text: impl Display) {
    let mut stdout = io::stdout().lock();
    check_written(stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()));
}

pub fn print_line(text: impl Display) {
    print(format_args!("{text}\n"));
}

/// A standard error that is closed is no reason to stop.
pub fn note(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// Named values, in the order in which they are printed.
pub type Fields = Vec<(&'static str, Value)>;

/// Counts pass 2^53, which is more than many JSON readers hold exactly.
pub fn exact(count: u128) -> Value {
    count.to_string().into()
}

/// Prints results one by one: a line of text, a JSON object, or a CSV row under one header.
pub struct Results {
    format: Format,
    has_header: bool,
}

impl Results {
    pub fn new(format: Format) -> Self {
        Results { format, has_header: false }
    }

    /// An empty `text` prints nothing in the text format.
    pub fn print(&mut self, text: impl Display, fields: &Fields) {
        match self.format {
            Format::Text => Some(text.to_string())
                .filter(|text| !text.is_empty())
                .into_iter()
                .for_each(print_line),
            Format::Json => {
                let members: Vec<String> =
                    fields.iter().map(|(name, value)| format!("\"{name}\":{value}")).collect();
                print_line(format_args!("{{{}}}", members.join(",")));
            }
            Format::Csv => {
                if !std::mem::replace(&mut self.has_header, true) {
                    print_csv(fields.iter().map(|(name, _)| name.to_string()));
                }
                print_csv(fields.iter().map(|(_, value)| cell(value)));
            }
        }
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run such a text as a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

fn print_csv(cells: impl Iterator<Item = String>) {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells).expect("a Vec takes any write");
    print(String::from_utf8_lossy(&writer.into_inner().expect("a Vec takes any write")));
}
