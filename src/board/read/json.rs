//! JSON objects that state a size: PyCSP3's instances. Other JSON is decoration like any other.

use serde_json::{Map, Value};

use super::found::{Draft, Found, error_at, past};
use crate::text::excerpt;
use crate::{Result, Square};

/// JSON takes some thirty times its length in memory.
const MOST_BYTES: usize = 32 << 20;

/// One object, or a list of them.
pub(super) struct Instances<'a> {
    value: Value,
    source: &'a str,
    line: u32,
}

/// Those that the text begins with, on this line.
pub(super) fn instances(text: &str, line: u32) -> Result<Option<Instances<'_>>> {
    let start = text.trim_start_matches([' ', '\t']);
    let inside = start
        .strip_prefix('[')
        .map_or(start, str::trim_start)
        .strip_prefix('{')
        .map(str::trim_start);
    let Some(inside) = inside.filter(|inside| inside.starts_with('"')) else { return Ok(None) };
    let fields = &inside[..inside.find(['{', '}']).unwrap_or(inside.len())];
    if !fields.contains("\"n\"") && !fields.contains("\"blocks\"") {
        return Ok(None);
    }
    let mut values =
        serde_json::Deserializer::from_slice(&text.as_bytes()[..text.len().min(MOST_BYTES)])
            .into_iter();
    match values.next().transpose() {
        Ok(value) => {
            Ok(value.map(|value| Instances { value, source: &text[..values.byte_offset()], line }))
        }
        Err(error) if error.is_eof() && text.len() > MOST_BYTES => {
            Err(past(MOST_BYTES >> 20, "MiB in one JSON object"))
        }
        Err(error) => {
            let message = error.to_string();
            let cause = message.split(" at line").next().unwrap_or_default();
            Err(error_at(
                line + error.line().saturating_sub(1) as u32,
                format!("not valid JSON: {cause}"),
            ))
        }
    }
}

impl Instances<'_> {
    /// Gives the length of their text.
    pub(super) fn add(self, found: &mut Found) -> Result<usize> {
        let mut place = Place { rest: self.source, line: self.line };
        for value in self.value.as_array().map_or(std::slice::from_ref(&self.value), Vec::as_slice)
        {
            let line = place.find('{');
            let fields = value
                .as_object()
                .ok_or_else(|| error_at(line, "this list mixes objects with other values"))?;
            add_instance(found, fields, &mut place)?;
        }
        Ok(self.source.len())
    }
}

/// Follows the source of a value, to give the lines of its parts.
struct Place<'a> {
    rest: &'a str,
    line: u32,
}

impl Place<'_> {
    /// Moves past the next such sign, and gives its line.
    fn find(&mut self, sign: char) -> u32 {
        let (passed, rest) = self.rest.split_at(self.rest.find(sign).map_or(0, |at| at + 1));
        self.line += passed.matches('\n').count() as u32;
        self.rest = rest;
        self.line
    }
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// Whether a field could hold squares, which would be dropped without a word.
fn could_be_squares(name: &str, value: &Value, n: usize) -> bool {
    let is_square = |word: &str| Square::parse(word, n).is_ok();
    let is_drawn = |word: &str| {
        word.len() > 2
            && word.contains('Q')
            && word.chars().all(|c| c.is_ascii_digit() || "Q._-*#/".contains(c))
    };
    let is_named_so = ["queen", "block", "board", "solution", "init", "placement", "fen", "grid"]
        .iter()
        .any(|stem| name.to_lowercase().contains(stem));
    match value {
        Value::Array(_) | Value::Object(_) => true,
        Value::String(text) => {
            let words = || {
                text.split(|c: char| c.is_whitespace() || ",;()[]".contains(c))
                    .filter(|word| !word.is_empty())
            };
            is_named_so && !text.is_empty()
                || words().all(is_square) && !text.is_empty()
                || words().any(is_drawn)
                || words().filter(|word| word.parse::<u32>().is_ok() || is_square(word)).count()
                    >= n.min(3)
        }
        Value::Number(number) => is_named_so && number.to_string().len() == n && n > 3,
        _ => false,
    }
}

fn add_instance(found: &mut Found, fields: &Map<String, Value>, place: &mut Place) -> Result<()> {
    let line = place.line;
    let n = fields
        .get("n")
        .and_then(index)
        .ok_or_else(|| error_at(line, r#""n" must be the size, a whole number"#))?;
    let is_unknown = |&(name, value): &(&String, &Value)| {
        name != "blocks" && name != "n" && could_be_squares(name, value, n)
    };
    if let Some((name, _)) = fields.iter().find(is_unknown) {
        return Err(error_at(
            line,
            format!(r#"unknown field {}; a board has "n" and "blocks""#, excerpt(name)),
        ));
    }
    let blocks = match fields.get("blocks") {
        None => &[][..],
        Some(Value::Array(blocks)) => {
            place.find('[');
            blocks
        }
        Some(_) => return Err(error_at(line, r#""blocks" must be a list of [row, column]"#)),
    };
    let square = |block: &Value| {
        let line = place.find('[');
        match block.as_array().map(|pair| pair.iter().map(index).collect::<Vec<_>>()).as_deref() {
            Some(&[Some(row), Some(column)]) if row < n && column < n => Ok(Square { row, column }),
            _ => Err(error_at(
                line,
                format!(
                    "{} is off the board of size {n}; blocks are [row, column], from 0",
                    excerpt(&block.to_string())
                ),
            )),
        }
    };
    let blocked = blocks.iter().map(square).collect::<Result<_>>()?;
    found.add(line, "PyCSP3", n, Draft { queens: Vec::new(), blocked })
}
