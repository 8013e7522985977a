//! The JSON forms: rows as strings, matrices, and PyCSP3's instances.

use serde_json::{Map, Value};

use super::line::{self, Kind};
use super::{Draft, Numbered, Reader, error_at, past};
use crate::text::excerpt;
use crate::{Result, Square};

/// JSON takes some thirty times its length in memory. Flat lists of columns do not come here.
const MOST_BYTES: usize = 32 << 20;

/// Where the JSON begins, if the text is JSON under its title and not just lists of columns.
pub(super) fn start(text: &str) -> Option<usize> {
    let opens = |line: &str| line.trim_start().starts_with(['[', '{']);
    let above = text
        .split_inclusive('\n')
        .take_while(|line| !opens(line) && matches!(line::kind(line), Kind::Blank | Kind::Words));
    let start = above.map(str::len).sum();
    let rest = text[start..].trim_start();
    let is_flat_list = |line: &str| {
        matches!(line::kind(line), Kind::Numbers | Kind::Blank)
            && line.matches('[').count() == line.matches(']').count().min(1)
            && !line.contains('"')
    };
    (opens(rest) && !is_flat_list(rest.lines().next()?)).then_some(start)
}

pub(super) fn read(reader: &mut Reader, text: &str, start: usize) -> Result<()> {
    if text.len() > MOST_BYTES {
        return Err(past(MOST_BYTES >> 20, "MiB of nested JSON"));
    }
    let newlines = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
    let (above, text) = (newlines(&text[..start]), &text[start..]);
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut offset, mut line) = (0, above + 1);
    while let Some(value) = values.next() {
        let value = value.map_err(|error| {
            let message = error.to_string();
            error_at(
                above + error.line(),
                format!("not valid JSON: {}", message.split(" at line").next().unwrap_or_default()),
            )
        })?;
        let source = &text[offset..values.byte_offset()];
        let mut place = Place { rest: source, line };
        place.find(['[', '{']);
        board(reader, &value, &mut place)?;
        (offset, line) = (values.byte_offset(), line + newlines(source));
    }
    Ok(())
}

/// Follows the source of a value, to give the lines of its parts.
#[derive(Clone)]
struct Place<'a> {
    rest: &'a str,
    line: usize,
}

impl Place<'_> {
    /// Moves past the next of these signs, and gives its line.
    fn find<const LEN: usize>(&mut self, signs: [char; LEN]) -> usize {
        let (passed, rest) = self.rest.split_at(self.rest.find(signs).map_or(0, |at| at + 1));
        self.line += passed.matches('\n').count();
        self.rest = rest;
        self.line
    }
}

/// `place` is just inside the value's opening bracket.
fn board(reader: &mut Reader, value: &Value, place: &mut Place) -> Result<()> {
    let line = place.line;
    let unknown = || {
        error_at(
            line,
            r#"this JSON is no board; write rows as [".Q..", …], columns as [2,4,1,3], or {"n": 8, "blocks": […]}"#,
        )
    };
    let items = match value {
        Value::Object(fields) => return instance(reader, fields, place),
        Value::Array(items) => items,
        _ => return Err(unknown()),
    };
    if let Some(columns) = items.iter().map(index).collect::<Option<Vec<_>>>() {
        return reader.add_list(line, &columns);
    }
    if let Some(rows) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
        let numbered = rows.into_iter().map(|row| ([place.find(['"']), place.find(['"'])][0], row));
        return reader.add_rows(&numbered.collect::<Vec<_>>(), None);
    }
    if let Some(rows) = items
        .iter()
        .map(row_of_cells)
        .collect::<Option<Vec<_>>>()
        .filter(|rows| rows[0].chars().count() > 1)
    {
        let numbered: Vec<Numbered> =
            rows.iter().map(|row| (place.find(['[']), &row[..])).collect();
        return reader.add_rows(&numbered, None);
    }
    for item in items {
        if !item.is_array() && !item.is_object() {
            return Err(unknown());
        }
        place.find(['[', '{']);
        board(reader, item, place)?;
    }
    Ok(())
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// A row whose cells are single signs, or 0 and 1.
fn row_of_cells(row: &Value) -> Option<String> {
    let cell = |cell: &Value| match cell {
        Value::String(sign) if sign.chars().count() == 1 => sign.chars().next(),
        _ => ['0', '1'].get(index(cell)?).copied(),
    };
    row.as_array()?.iter().map(cell).collect()
}

fn instance(reader: &mut Reader, fields: &Map<String, Value>, place: &mut Place) -> Result<()> {
    let line = place.line;
    // Squares under a name that is not known would be dropped without a word.
    if let Some((name, _)) = fields
        .iter()
        .find(|(name, value)| *name != "blocks" && (value.is_array() || value.is_object()))
    {
        return Err(error_at(
            line,
            format!(r#"unknown field {}; a board has "n" and "blocks""#, excerpt(name)),
        ));
    }
    let n = fields
        .get("n")
        .and_then(index)
        .ok_or_else(|| error_at(line, r#""n" must be the size, a whole number"#))?;
    let blocks = match fields.get("blocks") {
        None => &[][..],
        Some(Value::Array(blocks)) => blocks,
        Some(_) => return Err(error_at(line, r#""blocks" must be a list of [row, column]"#)),
    };
    if fields.contains_key("blocks") {
        place.find(['[']);
    }
    let square = |block: &Value| {
        let line = place.find(['[']);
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
    reader.add(line, n, Draft { queens: Vec::new(), blocked })
}
