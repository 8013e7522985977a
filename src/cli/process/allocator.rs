//! Turns a failed allocation into a message and exit code 2, where Rust would abort.
//!
//! The library refuses large work that would not fit. This is for all that it cannot foresee, such
//! as a file that takes more memory than a tight `ulimit` leaves.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Exit;

/// It stays false in a Python program that only imports the module.
static IS_COMMAND: AtomicBool = AtomicBool::new(false);

pub fn exit_when_memory_runs_out() {
    IS_COMMAND.store(true, Relaxed);
}

/// The system's allocator, but for what it does when that fails.
pub struct Allocator;

// SAFETY: every call is passed on to `System` unchanged, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract that `System` asks for, here and below.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(old, layout, size) }, size)
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn checked(memory: *mut u8, size: usize) -> *mut u8 {
    if memory.is_null() && IS_COMMAND.load(Relaxed) {
        exit_for_want_of(size);
    }
    memory
}

#[cold]
fn exit_for_want_of(bytes: usize) -> ! {
    // Standard error has no buffer, so this allocates nothing.
    let mib = bytes.div_ceil(1 << 20);
    let _ =
        writeln!(std::io::stderr(), "error: cannot get {mib} MiB of memory more; raise the limit");
    signal_hook::low_level::exit(Exit::BadInput as i32)
}
