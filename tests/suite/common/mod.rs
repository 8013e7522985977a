//! What the tests of the library and of the command share.

pub mod hard_boards;
pub mod oracle;

pub fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn plain(n: usize) -> queens::Problem {
    queens::Problem::Solutions(queens::Board::new(n).unwrap())
}

pub fn read_boards(bytes: &[u8], size: Option<usize>) -> queens::Result<Vec<queens::Board>> {
    queens::Reader::new().size(size).read(bytes).map(|reading| reading.boards)
}

/// A text with every kind of line end, with stray spaces and blank lines, and in UTF-16.
pub fn as_people_save_it(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    let texts = [
        text.to_owned(),
        windows,
        text.replace('\n', "\r"),
        text.replace('\n', "  \n"),
        text.trim_end_matches('\n').to_owned(),
        format!("\n \n{text}\n\n"),
    ];
    texts.into_iter().map(String::into_bytes).chain(utf16).collect()
}

#[cfg(feature = "cli")]
pub mod command;
#[cfg(all(unix, feature = "cli"))]
pub mod process;
