//! SIGINT and SIGTERM. The program always dies of them, so that a shell's loop ends too. But a count
//! first saves its work and clears its bar, unless the user insists with a second signal.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// A signal that follows the first within this time is the same request. `timeout`, for one, sends
/// its signal to the program and then to the program's group.
const ECHO_MILLISECONDS: u64 = 500;

static STOP: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// When the first signal came, in milliseconds from the start.
static FIRST_RECEIVED_AT: AtomicU64 = AtomicU64::new(u64::MAX);

/// A signal that the parent process set to be ignored stays so; shells do that for background jobs.
/// Where a handler cannot be installed, the signal keeps its default, which also ends the program.
pub fn install() {
    let start = Instant::now();
    for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        let stop = STOP.clone();
        let handler = move || {
            let now = start.elapsed().as_millis() as u64;
            let first = FIRST_RECEIVED_AT.fetch_min(now, SeqCst);
            if !HAS_WORK_TO_SAVE.load(SeqCst) || now.saturating_sub(first) > ECHO_MILLISECONDS {
                die_of(signal);
            }
            RECEIVED.store(signal, SeqCst);
            stop.cancel();
        };
        // SAFETY: the handler only reads the clock, uses atomics and ends the process, all of which
        // are allowed in a signal handler.
        let _ = unsafe { low_level::register(signal, handler) };
    }
    // With a handler, a write past the limit on file sizes fails with an error that can be shown.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<AtomicBool>::default(),
    );
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_signal: i32) -> bool {
    false
}

/// From now on a first signal only sets the flag that is returned.
pub fn cancel() -> Cancel {
    HAS_WORK_TO_SAVE.store(true, SeqCst);
    STOP.clone()
}

/// Returns only if no signal has come.
pub fn die_if_signalled() {
    if let signal @ 1.. = RECEIVED.load(SeqCst) {
        die_of(signal);
    }
}

fn die_of(signal: i32) -> ! {
    // The first process of a container cannot die of a signal that it sends itself, and on Windows
    // that would give exit code 3.
    if cfg!(unix) && std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    low_level::exit(128 + signal)
}
