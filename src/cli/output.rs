//! Results on standard output, and everything else on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use clap::ValueEnum;
use serde::Serializer;
use serde_json::Value;

use super::BAD_INPUT;
use crate::Cancel;

pub const BLOCK_BYTES: usize = 1 << 16;

/// Set once the reader of standard output has had enough. Output then ends quietly. A command with a
/// verdict to give goes on to it, and any other stops.
pub static CLOSED: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// Ends the program if standard output fails for another reason.
pub fn write(bytes: &[u8]) {
    if CLOSED.is_cancelled() {
        return;
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => CLOSED.cancel(),
        Err(error) => {
            note(format_args!("error: cannot write the output: {error}"));
            std::process::exit(BAD_INPUT.into());
        }
    }
}

pub fn print(text: impl Display) {
    write(text.to_string().as_bytes());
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
    held: Vec<u8>,
    most_held: usize,
}

impl Results {
    pub fn new(format: Format) -> Self {
        Results { format, has_header: false, held: Vec::new(), most_held: 0 }
    }

    /// For results that come too fast to be watched.
    pub fn in_blocks(format: Format) -> Self {
        let mut results = Results::new(format);
        results.most_held = BLOCK_BYTES;
        results
    }

    /// An empty `text` prints nothing in the text format.
    pub fn print(&mut self, text: impl Display, fields: &Fields) {
        self.hold(&text.to_string(), fields).expect("a Vec takes any write");
        if self.held.len() > self.most_held {
            write(&std::mem::take(&mut self.held));
        }
    }

    fn hold(&mut self, text: &str, fields: &Fields) -> io::Result<()> {
        match self.format {
            Format::Text if text.is_empty() => Ok(()),
            Format::Text => writeln!(self.held, "{text}"),
            Format::Json => {
                let members = fields.iter().map(|(name, value)| (name, value));
                serde_json::Serializer::new(&mut self.held).collect_map(members)?;
                writeln!(self.held)
            }
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(&mut self.held);
                if !std::mem::replace(&mut self.has_header, true) {
                    writer.write_record(fields.iter().map(|(name, _)| name))?;
                }
                writer.write_record(fields.iter().map(|(_, value)| cell(value)))?;
                writer.flush()
            }
        }
    }
}

impl Drop for Results {
    fn drop(&mut self) {
        write(&self.held);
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
