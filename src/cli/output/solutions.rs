//! Prints solutions in the forms that `--board` reads back, and as a sheet of pictures.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use queens::{Board, Error, Result, Sheet, Square, thread_builder};

use super::streams::{BUFFER_BYTES, write};
use crate::cli::process::refuse;

pub const SHEET_BOARDS: usize = 100;

/// A grid this wide is 200 MB, near the most that can be read back.
const WIDEST_GRID: usize = 10_000;

/// Only boards up to this size have so many solutions listed that the speed of writing matters.
const LONGEST_SHORT_LIST: usize = 32;

pub fn require_room_on_sheet(boards: usize) -> Result<()> {
    match boards {
        ..=SHEET_BOARDS => Ok(()),
        _ => refuse(format!(
            "a sheet holds {SHEET_BOARDS} boards, and there are {boards}; choose another format"
        )),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum BoardFormat {
    /// The column of each row's queen: 2 4 1 3
    #[value(alias = "text")]
    Columns,
    /// Rows of . and Q, with * for a blocked square
    Grid,
    /// An array of columns on each line
    Json,
    /// Forsyth-Edwards notation: 1Q2/3Q/Q3/2Q1
    Fen,
    /// One sheet of up to 100 boards
    Svg,
}

/// Output that is buffered, but never held back for long by a slow search.
struct Buffer(Mutex<Vec<u8>>);

impl Buffer {
    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn flush(bytes: &mut Vec<u8>) {
        write(bytes);
        bytes.clear();
    }

    fn flush_while_alive(buffer: &Weak<Buffer>) {
        while let Some(buffer) = buffer.upgrade() {
            Buffer::flush(&mut buffer.lock());
            drop(buffer);
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

/// How solutions are written as text. It has no state, so that any thread can use it.
#[derive(Clone, Copy)]
pub struct Writer {
    format: BoardFormat,
    /// The number of the first column.
    first: usize,
    separator: u8,
    /// For each column of a short list: its number and a separator, padded, and the length of those two.
    fields: [([u8; 4], u32); LONGEST_SHORT_LIST],
}

impl Writer {
    fn new(format: BoardFormat, first: usize) -> Writer {
        let separator = if format == BoardFormat::Json { b',' } else { b' ' };
        let field = |column: usize| {
            let mut text = Vec::new();
            number(&mut text, column + first);
            text.push(separator);
            (std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)), text.len() as u32)
        };
        Writer { format, first, separator, fields: std::array::from_fn(field) }
    }

    /// A grid begins with an empty line, which parts it from the one before. A picture is not text.
    pub fn write(&self, out: &mut Vec<u8>, board: &Board, columns: &[usize]) {
        match self.format {
            BoardFormat::Columns => self.list(out, b"", columns, b"\n"),
            BoardFormat::Json => self.list(out, b"[", columns, b"]\n"),
            BoardFormat::Fen => fen(out, columns),
            BoardFormat::Grid => grid(out, board, columns),
            BoardFormat::Svg => {}
        }
    }

    #[inline(always)]
    fn list(&self, out: &mut Vec<u8>, open: &[u8], columns: &[usize], close: &[u8]) {
        out.extend_from_slice(open);
        if columns.len() <= LONGEST_SHORT_LIST {
            // Whether a number has two digits cannot be foreseen, so a whole field is written in either case.
            let start = out.len();
            out.extend_from_slice(&[0; 4 * LONGEST_SHORT_LIST]);
            let line = &mut out[start..][..4 * LONGEST_SHORT_LIST];
            let mut len = 0;
            for &column in columns {
                let (field, width) = self.fields[column % LONGEST_SHORT_LIST];
                line[len..len + 4].copy_from_slice(&field);
                len += width as usize;
            }
            out.truncate(start + len);
        } else {
            for column in columns {
                number(out, column + self.first);
                out.push(self.separator);
            }
        }
        if !columns.is_empty() {
            out.pop();
        }
        out.extend_from_slice(close);
    }
}

pub struct Printer {
    pub writer: Writer,
    buffer: Arc<Buffer>,
    printed: usize,
    sheet: Sheet,
}

impl Printer {
    /// Refuses a format that is too large for one of the boards. `first` is the first column's number.
    pub fn new(format: BoardFormat, first: usize, boards: &[Board]) -> Result<Self> {
        let widest = match format {
            BoardFormat::Grid => WIDEST_GRID,
            BoardFormat::Svg => Sheet::MAX_SIZE,
            _ => usize::MAX,
        };
        if let Some(board) = boards.iter().find(|board| board.size() > widest) {
            return Err(Error::Limit(format!(
                "this format draws boards up to {widest} wide, not {}; use columns, json or fen",
                board.size()
            )));
        }
        let buffer = Arc::new(Buffer(Mutex::default()));
        let shared = Arc::downgrade(&buffer);
        // Without that thread the output is the same, only later.
        if let Ok(builder) = thread_builder() {
            let _ = builder.spawn(move || Buffer::flush_while_alive(&shared));
        }
        Ok(Printer {
            writer: Writer::new(format, first),
            buffer,
            printed: 0,
            sheet: Sheet::new(first),
        })
    }

    pub fn is_full(&self) -> bool {
        self.writer.format == BoardFormat::Svg && self.printed == SHEET_BOARDS
    }

    pub fn print(&mut self, board: &Board, columns: &[usize]) -> Result<()> {
        if self.writer.format == BoardFormat::Svg {
            self.sheet.add_solution(board, columns)?;
        }
        let mut text = Vec::new();
        self.writer.write(&mut text, board, columns);
        self.print_written(&text, 1);
        Ok(())
    }

    /// Prints so many solutions that the [`Writer`] has written.
    pub fn print_written(&mut self, text: &[u8], solutions: usize) {
        let is_first_grid = self.writer.format == BoardFormat::Grid && self.printed == 0;
        let text = if is_first_grid && solutions > 0 { &text[1..] } else { text };
        self.printed += solutions;
        let out = &mut *self.buffer.lock();
        if out.len() + text.len() < BUFFER_BYTES {
            out.extend_from_slice(text);
        } else {
            Buffer::flush(out);
            write(text);
        }
    }

    /// Keeps the place of a board without a solution, among several.
    pub fn print_none(&mut self) {
        self.buffer.lock().extend(match self.writer.format {
            BoardFormat::Svg => &b""[..],
            BoardFormat::Json => b"null\n",
            BoardFormat::Grid if self.printed > 0 => b"\nnone\n",
            _ => b"none\n",
        });
        self.printed += 1;
    }

    /// Prints an empty line between the lists of two boards.
    pub fn part_lists(&mut self) {
        if self.writer.format != BoardFormat::Svg {
            self.buffer.lock().push(b'\n');
        }
    }

    pub fn finish(self) {
        if self.writer.format == BoardFormat::Svg {
            self.buffer.lock().extend(self.sheet.to_string().bytes());
        }
    }
}

impl Drop for Printer {
    fn drop(&mut self) {
        Buffer::flush(&mut self.buffer.lock());
    }
}

fn number(out: &mut Vec<u8>, value: usize) {
    if value >= 10 {
        number(out, value / 10);
    }
    out.push(b'0' + (value % 10) as u8);
}

fn fen(out: &mut Vec<u8>, columns: &[usize]) {
    let run = |out: &mut Vec<u8>, len: usize| (len > 0).then(|| number(out, len));
    for (row, &column) in columns.iter().enumerate() {
        if row > 0 {
            out.push(b'/');
        }
        run(out, column);
        out.push(b'Q');
        run(out, columns.len() - 1 - column);
    }
    out.push(b'\n');
}

fn grid(out: &mut Vec<u8>, board: &Board, columns: &[usize]) {
    out.push(b'\n');
    let mut blocked = board.blocked().iter().peekable();
    for (row, &queen) in columns.iter().enumerate() {
        for column in 0..columns.len() {
            let sign = match blocked.next_if_eq(&&Square { row, column }) {
                Some(_) => b'*',
                None if column == queen => b'Q',
                None => b'.',
            };
            out.extend([sign, if column + 1 == columns.len() { b'\n' } else { b' ' }]);
        }
    }
}
