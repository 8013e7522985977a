//! Prints results as text, as JSON or as CSV. A result is a struct that derives `Serialize`; its
//! fields are the keys of the JSON and the columns of the CSV, so new ones go at the end.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::streams::{BUFFER_BYTES, write};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// A value that is written as a string. Counts are, since they pass 2^53, which is more than many
/// readers of JSON hold exactly.
#[derive(Clone, Copy)]
pub struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string())
    }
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

    /// For results that come too fast to be watched, and so are written many at a time.
    pub fn buffered_while<T>(&mut self, work: impl FnOnce(&mut Results) -> T) -> T {
        self.most_held = BUFFER_BYTES;
        let outcome = work(self);
        self.most_held = 0;
        write(&std::mem::take(&mut self.held));
        outcome
    }

    /// The same for all of them.
    pub fn buffered(format: Format) -> Self {
        let mut results = Results::new(format);
        results.most_held = BUFFER_BYTES;
        results
    }

    /// An empty `text` prints nothing in the text format.
    pub fn print(&mut self, text: impl Display, result: &impl Serialize) {
        let fields = || serde_json::to_value(result).expect("a result is plain data");
        self.hold(&text.to_string(), &fields).expect("a Vec takes any write");
        if self.held.len() > self.most_held {
            write(&std::mem::take(&mut self.held));
        }
    }

    fn hold(&mut self, text: &str, fields: &dyn Fn() -> Value) -> io::Result<()> {
        match self.format {
            Format::Text if text.is_empty() => Ok(()),
            Format::Text => writeln!(self.held, "{text}"),
            Format::Json => writeln!(self.held, "{}", fields()),
            Format::Csv => {
                let Value::Object(fields) = fields() else { unreachable!("a result is a struct") };
                let mut writer = csv::Writer::from_writer(&mut self.held);
                if !std::mem::replace(&mut self.has_header, true) {
                    writer.write_record(fields.keys())?;
                }
                writer.write_record(fields.values().map(cell))?;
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
