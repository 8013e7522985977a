//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use queens::Cancel;

use crate::cli::process::Exit;
use crate::cli::process::signals::while_writing;

/// Output that comes fast is written so many bytes at a time.
pub const BUFFER_BYTES: usize = 1 << 16;

/// It is set once the reader of standard output has had enough. Output then ends quietly. A command
/// with a verdict to give goes on to it, and any other stops.
pub static CLOSED: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// Ends the program if standard output fails for another reason than a closed pipe.
pub fn write(bytes: &[u8]) {
    const LONGEST_RESCUED: usize = 1000;
    if CLOSED.is_cancelled() {
        return;
    }
    let mut stdout = io::stdout().lock();
    match while_writing(|| stdout.write_all(bytes).and_then(|()| stdout.flush())) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => CLOSED.cancel(),
        Err(error) => {
            note(format_args!("error: cannot write the output: {error}"));
            // A short result may have taken days.
            if bytes.len() <= LONGEST_RESCUED {
                note(format_args!("it was: {}", String::from_utf8_lossy(bytes).trim_end()));
            }
            std::process::exit(Exit::BadInput as i32);
        }
    }
}

pub fn print(text: impl Display) {
    write(text.to_string().as_bytes());
}

pub fn print_line(text: impl Display) {
    print(format_args!("{text}\n"));
}

/// Writes a line on standard error. If that is closed, it is no reason to stop.
pub fn note(text: impl Display) {
    let line = format!("{text}\n");
    let _ = while_writing(|| io::stderr().write_all(line.as_bytes()));
}

/// Breaks the lines of a text between words, if standard error is a terminal that is too narrow for them.
/// An indented line is a command to be copied, so it stays whole.
pub fn fitted_to_terminal(text: &str) -> String {
    let Some((_, columns)) = console::Term::stderr().size_checked() else {
        return text.into();
    };
    let options = textwrap::Options::new(columns.into())
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let fitted = |line: &str| match line.starts_with(' ') {
        true => line.into(),
        false => textwrap::fill(line, &options),
    };
    text.lines().map(fitted).collect::<Vec<String>>().join("\n")
}
