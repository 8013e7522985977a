//! Starts threads in a way that is safe under `ulimit -v`.
//!
//! The allocator of glibc gives each thread a heap of its own, and reserves 64 MiB of address space for
//! it. That would use up a limit which the work itself fits well. So under such a limit we tell glibc to
//! make no more heaps, and the threads share those that there are.

use std::thread::Builder;

use super::memory::{Room, STACK_BYTES};
use crate::error::Result;

/// A builder for a thread that is safe to start beside a count, even under a tight `ulimit -v`.
///
/// Under such a limit, all later threads of the process share glibc's heaps. It is an error if there is
/// no room for the thread.
///
/// ```
/// let thread = queens::thread_builder()?.spawn(|| queens::count(8)).unwrap();
/// assert_eq!(thread.join().unwrap()?, 92);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn thread_builder() -> Result<Builder> {
    Room::now().require(0)?;
    Ok(with_known_stack())
}

/// A builder for a thread that needs no more address space than [`Room`] allows for.
pub(crate) fn with_known_stack() -> Builder {
    share_heaps_if_limited();
    Builder::new().stack_size(STACK_BYTES as usize)
}

/// This has no effect in a process that has made more than eight heaps, since glibc has then fixed its
/// limit. New threads there first take over the heaps of those that have ended.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_heaps_if_limited() {
    use rustix::process::{Resource, getrlimit};
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: this sets one number inside the allocator, under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn share_heaps_if_limited() {}
