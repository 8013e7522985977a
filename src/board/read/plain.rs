//! The forms that go line by line: grids, 0/1 matrices, columns and FEN.

use super::line::{self, Kind};
use super::{Draft, Numbered, Reader, error_at};
use crate::Result;

pub(super) fn read(reader: &mut Reader, text: &str) -> Result<()> {
    let lines = (1..).zip(text.lines()).map(|line: Numbered| (line, line::kind(line.1)));
    let (lines, kinds): (Vec<Numbered>, Vec<Kind>) =
        lines.filter(|(_, kind)| !matches!(kind, Kind::Blank | Kind::Words)).unzip();
    let is_single = |&(_, text): &Numbered| line::tokens(text).count() == 1;
    let all_single = kinds.iter().all(|&kind| kind == Kind::Numbers) && lines.iter().all(is_single);
    if all_single && !lines.is_empty() && !(0..2).any(|at| begins_matrix(&lines[at..], None)) {
        let list = lines
            .iter()
            .map(|&(at, text)| Ok(line::numbers(text).map_err(|cause| error_at(at, cause))?[0]));
        return reader.add_list(lines[0].0, &list.collect::<Result<Vec<_>>>()?);
    }

    let (mut at, mut size) = (0, None);
    while let Some(&(number, text)) = lines.get(at) {
        let failed = |cause| error_at(number, cause);
        let taken = match kinds[at] {
            Kind::Fen => read_fen(reader, lines[at], size.take())?,
            Kind::Numbers if !begins_matrix(&lines[at..], size) => {
                match (&line::numbers(text).map_err(failed)?[..], size.take()) {
                    ([0], None) if at + 1 == lines.len() => {}
                    (&[n], None) => size = Some(n),
                    (columns, Some(n)) if columns.len() != n => {
                        return Err(failed(format!(
                            "{} column(s) follow the size {n}",
                            columns.len()
                        )));
                    }
                    (columns, Some(_)) => reader.add_columns(number, columns)?,
                    (list, None) => reader.add_list(number, list)?,
                }
                1
            }
            kind => {
                let width = line::read_row(text, 0, &mut Draft::default()).map_err(failed)?;
                let rows =
                    kinds[at..].iter().take(width).take_while(|&&other| other == kind).count();
                reader.add_rows(&lines[at..at + rows], size.take())?;
                rows
            }
        };
        at += taken;
    }
    match (size, lines.last()) {
        (Some(n), Some(&(number, _))) => {
            Err(error_at(number, format!("no board follows the size {n}")))
        }
        _ => Ok(()),
    }
}

/// A lone line of noughts and ones is a list of columns; two in a row are a matrix. `10` alone
/// might also be a size, so a row without separators needs a neighbour of its own width.
fn begins_matrix(lines: &[Numbered], size: Option<usize>) -> bool {
    let [(_, first), (_, second), ..] = lines else { return false };
    match (line::matrix_width(first), line::matrix_width(second)) {
        (Some(width @ 2..), Some(next @ 2..)) => {
            width == next
                || size.is_some()
                || line::tokens(first).nth(1).is_some()
                || first.trim().starts_with('0')
        }
        _ => false,
    }
}

fn read_fen(reader: &mut Reader, (number, text): Numbered, size: Option<usize>) -> Result<usize> {
    let (n, mut draft) = (size.unwrap_or_else(|| line::fen_rows(text).count()), Draft::default());
    for (row, text) in line::fen_rows(text).enumerate() {
        let width =
            line::read_fen_row(text, row, &mut draft).map_err(|cause| error_at(number, cause))?;
        if width != n {
            return Err(error_at(
                number,
                format!(
                    "row {} of the FEN has {width} squares, but the board has {n} rows",
                    row + 1
                ),
            ));
        }
    }
    if line::fen_rows(text).count() != n {
        return Err(error_at(number, format!("the FEN does not have {n} rows, as its size says")));
    }
    reader.add(number, n, draft)?;
    Ok(1)
}
