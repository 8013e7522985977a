//! Tables as plain text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width, presets};

use super::human::printable;

/// No table is wider. Its columns of text are wrapped to fit.
pub const WIDTH: u16 = 80;

#[derive(Clone, Copy)]
pub enum Column {
    Left,
    Right,
    /// To the right in at least this width, for a table that is printed row by row.
    RightIn(u16),
}

/// The lines of a table. A saved result may hold any text, so control characters are blanked.
pub fn table<R: IntoIterator<Item: AsRef<str>>>(
    columns: &[Column],
    rows: impl IntoIterator<Item = R>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    // The padding of the last column is cut off.
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH + 2);
    for row in rows {
        table.add_row(row.into_iter().map(|cell| printable(cell.as_ref())));
    }
    for (column, &kind) in table.column_iter_mut().zip(columns) {
        column.set_padding((0, 2));
        if !matches!(kind, Column::Left) {
            column.set_cell_alignment(CellAlignment::Right);
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
        if let Column::RightIn(width) = kind {
            column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(width + 2)));
        }
    }
    table.trim_fmt()
}
