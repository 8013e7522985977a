//! The members of all the tables of one join, key by key.

use std::sync::Arc;

use super::cells::Strips;
use crate::methods::split::tables::code::Code;
use crate::methods::split::tables::member::Reach;
use crate::methods::split::tables::{LiveMembers, Table};

pub(crate) struct Members<'a> {
    pub(super) code: &'a Code,
    tables: Vec<Arc<Table>>,
    pub(super) strips: Strips,
    /// The keys that have a live member, ascending.
    pub(super) keys: Vec<(usize, Reach)>,
}

impl<'a> Members<'a> {
    /// The tables must have been made with this code, for so many tasks each. Their first `sets`
    /// column sets are live.
    pub(crate) fn new(code: &'a Code, tables: Vec<Arc<Table>>, tasks: usize, sets: usize) -> Self {
        let strips = Strips { tables: tables.len(), sets, tasks };
        let live = u16::try_from(strips.of_table()).expect("a table has no more strips");
        let mut reaches = vec![Reach::default(); 1 << code.key_bits];
        for table in &tables {
            let theirs = table.reaches().as_flattened();
            for (reach, &their) in reaches.as_flattened_mut().iter_mut().zip(theirs) {
                *reach = their.max(*reach);
            }
        }
        let is_used =
            |key: usize| tables.iter().any(|it| it.live_members(key, live).next().is_some());
        let keys = reaches.into_iter().enumerate().filter(|&(key, _)| is_used(key)).collect();
        Members { code, tables, strips, keys }
    }

    /// The live members of a key in one table. Tables lie far apart in memory, so a later one is
    /// asked for ahead of its turn.
    #[inline(always)]
    pub(super) fn of(&self, table: usize, key: usize) -> LiveMembers<'_> {
        if let Some(later) = self.tables.get(table + 2) {
            later.prefetch(key);
        }
        self.tables[table].live_members(key, self.strips.of_table() as u16)
    }
}
