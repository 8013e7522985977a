//! What earlier runs of a count have saved.

use std::collections::HashMap;
use std::path::Path;

use super::contents::SavedLines;
use super::coverage::Coverage;
use crate::engine::Bookmark;
use crate::error::Result;

#[derive(Default)]
pub(super) struct EarlierWork {
    pub(super) coverage: Coverage,
    pub(super) drafts: Coverage,
    /// The furthest bookmark in each position.
    pub(super) bookmarks: HashMap<u64, Bookmark>,
    /// The number of intact lines that hold work, be it finished or not.
    pub(super) records: usize,
    pub(super) damaged_lines: usize,
}

impl EarlierWork {
    /// `paths` are the files that the lines come from.
    pub(super) fn new(lines: SavedLines, paths: &[&Path]) -> Result<EarlierWork> {
        let SavedLines { records, drafts, mut bookmarks, damaged_lines } = lines;
        let all_records = records.len() + drafts.len() + bookmarks.len();
        // Of the bookmarks in one position, the furthest is sorted last, and replaces the others.
        bookmarks.sort_unstable();
        Ok(EarlierWork {
            coverage: Coverage::new(&records, paths)?,
            drafts: Coverage::new(&drafts, paths)?,
            bookmarks: bookmarks.into_iter().map(|it| (it.position, it)).collect(),
            records: all_records,
            damaged_lines,
        })
    }
}
