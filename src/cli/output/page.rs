//! Paragraphs and tables, as plain text of 80 columns or as Markdown.

use lazy_regex::regex_replace_all;

use super::human::printable;
use super::table::{Column, WIDTH, table};

pub struct Page {
    is_markdown: bool,
    paragraphs: Vec<String>,
}

impl Page {
    pub fn new(is_markdown: bool) -> Page {
        Page { is_markdown, paragraphs: Vec::new() }
    }

    pub fn is_markdown(&self) -> bool {
        self.is_markdown
    }

    /// Adds a paragraph whose lines stay apart.
    pub fn lines(&mut self, lines: impl IntoIterator<Item: AsRef<str>>) {
        let shown = |line: &str| match self.is_markdown {
            true => escaped(line),
            false => textwrap::fill(
                &printable(line),
                textwrap::Options::new(WIDTH.into()).subsequent_indent("  "),
            ),
        };
        let lines: Vec<String> = lines.into_iter().map(|line| shown(line.as_ref())).collect();
        // In Markdown, two spaces at the end of a line keep it from running on.
        let line_end = if self.is_markdown { "  \n" } else { "\n" };
        if !lines.is_empty() {
            self.paragraphs.push(lines.join(line_end));
        }
    }

    pub fn table<const N: usize>(
        &mut self,
        columns: [(&str, Column); N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let heading = columns.map(|(name, _)| name.to_owned());
        if !self.is_markdown {
            let all = std::iter::once(heading).chain(rows);
            return self.paragraphs.push(table(&columns.map(|(_, column)| column), all));
        }
        let row = |cells: [String; N]| format!("| {} |", cells.map(|it| escaped(&it)).join(" | "));
        let rule =
            columns.map(|(_, column)| if matches!(column, Column::Left) { ":---" } else { "---:" });
        let mut lines = vec![row(heading), format!("|{}|", rule.join("|"))];
        lines.extend(rows.into_iter().map(row));
        self.paragraphs.push(lines.join("\n"));
    }
}

impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.paragraphs.join("\n\n"))
    }
}

/// Keeps a text from being read as Markdown or as HTML. Some signs mean something only at its start.
fn escaped(text: &str) -> String {
    let text = printable(text);
    let text = regex_replace_all!(r"[\\`*_\[\]<>|&~#$!@]", text.trim(), |sign| format!("\\{sign}"));
    regex_replace_all!(r"^(\d*)([-+=.)])( |$)", &text, |_, digits, sign, end| format!(
        "{digits}\\{sign}{end}"
    ))
    .into()
}
