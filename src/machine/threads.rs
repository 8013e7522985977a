//! Starts threads in a way that is safe under a tight `ulimit -v`.
//!
//! The allocator of glibc gives each thread a heap of its own, for which it reserves a large block of
//! address space. Where that barely fits, the attempt mostly fails, and the thread tries again at each
//! allocation. Every attempt holds the block for a moment, and an allocation on another thread can then
//! fail, which aborts the process. So where there is no room for a heap, we tell glibc to make no more.

use std::thread::Builder;

use super::memory::{Room, STACK_BYTES};
use crate::error::Result;

/// A builder for a thread that is safe to start beside a count, even under a tight `ulimit -v`.
///
/// If glibc has no room to give the thread a heap of its own, all later threads of the process share
/// the heaps that there are. It is an error if there is no room for the thread at all.
///
/// ```
/// let thread = queens::thread_builder()?.spawn(|| queens::count(8)).unwrap();
/// assert_eq!(thread.join().unwrap()?, 92);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn thread_builder() -> Result<Builder> {
    let room = Room::now();
    room.require(0)?;
    share_heaps_if_tight(&room, 0);
    Ok(with_known_stack())
}

/// A builder whose stack has the size that [`Room`] allows for.
pub(crate) fn with_known_stack() -> Builder {
    Builder::new().stack_size(STACK_BYTES as usize)
}

/// Call this before you start a thread that will allocate `needed` bytes.
pub(crate) fn share_heaps_if_tight(room: &Room, needed: u64) {
    if !room.fits_a_heap(needed) {
        make_no_more_heaps();
    }
}

/// This has no effect in a process that has made more than eight heaps, since glibc has then fixed its
/// limit. New threads there first take over the heaps of those that have ended.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn make_no_more_heaps() {
    // SAFETY: this sets one number inside the allocator, under the allocator's own lock.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn make_no_more_heaps() {}
