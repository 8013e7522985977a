//! Files that the command reads whole, or writes whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use queens::{Error, Result};

use crate::cli::process::refuse;

/// How messages name a file that is read.
pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Reads a file, or standard input for `-`, of at most `most` bytes.
pub fn read_bytes(path: &Path, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = most as u64 + 1;
    let read = match path.metadata() {
        _ if path == "-" => io::stdin().take(limit).read_to_end(&mut bytes),
        Ok(metadata) if metadata.len() >= limit => Ok(usize::MAX),
        _ => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    match read {
        Ok(len) if len <= most => Ok(bytes),
        Ok(_) => Err(Error::Limit(format!(
            "{} is larger than {} MiB, the most that is read",
            input_name(path),
            most >> 20
        ))),
        Err(error) => refuse(format!("cannot read {}: {error}", input_name(path))),
    }
}

/// The same as text: UTF-8, unless a byte-order mark says otherwise.
pub fn read_text(path: &Path, most: usize) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, most)?).0.into_owned())
}

/// A file that is to be written when the work has ended. It may replace only a file of its own kind.
pub struct Output<'a> {
    pub path: &'a Path,
    /// What it is, such as "an SVG picture".
    pub kind: &'static str,
    pub is_of_kind: fn(&str) -> bool,
}

impl Output<'_> {
    /// Makes sure, before the work starts, that each can be written and is a file of its own. It
    /// leaves them as they were.
    pub fn check_all(outputs: &[&Output]) -> Result<()> {
        // Two names can be compared only once their files exist.
        let created: Vec<_> =
            outputs.iter().filter(|it| File::create_new(it.path).is_ok()).collect();
        let checked = match outputs {
            [a, b]
                if a.path.is_file() && same_file::is_same_file(a.path, b.path).unwrap_or(false) =>
            {
                refuse(format!("{} and {} are the same file", a.path.display(), b.path.display()))
            }
            _ => outputs.iter().try_for_each(|output| output.check()),
        };
        for it in created.iter() {
            it.explain(std::fs::remove_file(it.path))?;
        }
        checked
    }

    fn check(&self) -> Result<()> {
        self.explain(File::options().append(true).open(self.path).map(drop))?;
        self.check_kind()
    }

    fn check_kind(&self) -> Result<()> {
        const MOST_BYTES: usize = 64 << 20;
        let has_content = self.path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        let path = Path::new(".").join(self.path);
        if has_content && !read_text(&path, MOST_BYTES).is_ok_and(|text| (self.is_of_kind)(&text)) {
            let path = self.path.display();
            let kind = self.kind;
            return refuse(format!(
                "{path} is not {kind}, so it is not replaced; name another file"
            ));
        }
        Ok(())
    }

    pub fn write(&self, text: &str) -> Result<()> {
        // Another file may have taken the name while the work ran.
        self.check_kind()?;
        self.explain(std::fs::write(self.path, text))
    }

    fn explain(&self, written: io::Result<()>) -> Result<()> {
        written.or_else(|error| refuse(format!("cannot write {}: {error}", self.path.display())))
    }
}
