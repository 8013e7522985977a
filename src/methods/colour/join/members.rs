//! The members of a batch on one tile, key by key.

use std::sync::Arc;

use crate::methods::colour::tables::Table;
use crate::methods::colour::tables::code::{Code, MOST_SETS, Member, Reach};
use crate::simd::prefetch;

pub(crate) struct Members<'a> {
    pub(super) code: &'a Code,
    /// One for each task.
    pub(super) tables: Vec<Arc<Table>>,
    /// The column sets that count: the first so many.
    pub(super) live: usize,
    /// The keys that have a live member, ascending.
    pub(super) keys: Vec<(usize, Reach)>,
}

impl<'a> Members<'a> {
    /// The tables must have been made with this code.
    pub(crate) fn new(code: &'a Code, tables: Vec<Arc<Table>>, live: usize) -> Self {
        assert!(live <= MOST_SETS);
        let mut reaches = vec![Reach::default(); 1 << code.key_bits];
        for table in &tables {
            let theirs = table.reaches().as_flattened();
            for (reach, &their) in reaches.as_flattened_mut().iter_mut().zip(theirs) {
                *reach = their.max(*reach);
            }
        }
        let is_used =
            |&(key, _): &(usize, Reach)| tables.iter().any(|table| table.run(key)[0].set() < live);
        let keys = reaches.into_iter().enumerate().filter(is_used).collect();
        Members { code, tables, live, keys }
    }

    /// The run of a key in a task's table. Tables lie far apart, so each is asked for ahead of its turn.
    #[inline(always)]
    pub(super) fn run(&self, task: usize, key: usize) -> Run<'_> {
        if let Some(later) = self.tables.get(task + 2) {
            let run = later.run(key).as_ptr();
            (0..8).for_each(|line| prefetch(run.wrapping_byte_add(64 * line)));
        }
        Run::new(&self.tables[task], key, self.live)
    }
}

/// The live members of one key in one table.
pub(super) struct Run<'a> {
    next: Member,
    /// Where the member after that lies.
    following: *const Member,
    /// Live members come before this one.
    limit: Member,
    table: &'a [Member],
}

impl<'a> Run<'a> {
    #[inline(always)]
    fn new(table: &'a Table, key: usize, live: usize) -> Self {
        let table = table.run(key);
        Run { next: table[0], following: table[1..].as_ptr(), limit: Member::first_of(live), table }
    }
}

impl Iterator for Run<'_> {
    type Item = Member;

    #[inline(always)]
    fn next(&mut self) -> Option<Member> {
        if self.next >= self.limit {
            return None;
        }
        debug_assert!(self.table.as_ptr_range().contains(&self.following));
        // SAFETY: a run ends in a member that is not live, so one follows. It is read a turn early,
        // or it would wait for the address of the last member's store (see `narrow::GROUP`).
        let following = unsafe { self.following.read_volatile() };
        self.following = self.following.wrapping_add(1);
        Some(std::mem::replace(&mut self.next, following))
    }
}
