//! SIGINT and SIGTERM. The program always dies of them, so that a shell's loop ends too. But a count
//! first saves its work and clears its bar, unless the user insists with a second signal.
//!
//! A write to a pipe that nobody reads never returns, and no signal interrupts it. So after a signal an
//! alarm looks every second whether the program is stuck in one, and ends it if so. The threads that
//! count save their work themselves, so it is on file by then.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// A signal that follows the first within this time is the same request. `timeout`, for one, sends
/// its signal to the program and then to the program's group.
const ECHO_MILLISECONDS: u64 = 500;

/// A write that has taken this long is stuck.
#[cfg(unix)]
const STUCK_MILLISECONDS: u64 = 1500;

const NEVER: u64 = u64::MAX;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static STOP: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// When the first signal came, in milliseconds from the start.
static FIRST_RECEIVED_AT: AtomicU64 = AtomicU64::new(NEVER);
/// When the write that is under way began, in the same way.
static WRITING_SINCE: AtomicU64 = AtomicU64::new(NEVER);

fn now() -> u64 {
    START.elapsed().as_millis() as u64
}

/// A signal that the parent process set to be ignored stays so; shells do that for background jobs.
/// Where a handler cannot be installed, the signal keeps its default, which also ends the program.
pub fn install() {
    // A handler must not be the first to need it.
    LazyLock::force(&START);
    for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        let stop = STOP.clone();
        let handler = move || {
            let now = now();
            let first = FIRST_RECEIVED_AT.fetch_min(now, SeqCst);
            if !HAS_WORK_TO_SAVE.load(SeqCst) || now.saturating_sub(first) > ECHO_MILLISECONDS {
                die_of(signal);
            }
            RECEIVED.store(signal, SeqCst);
            stop.cancel();
            #[cfg(unix)]
            watch_for_stuck_write();
        };
        // SAFETY: the handler only reads the clock, uses atomics, sets an alarm and ends the
        // process, all of which are allowed in a signal handler.
        let _ = unsafe { low_level::register(signal, handler) };
    }
    // SAFETY: the same.
    #[cfg(unix)]
    let _ = unsafe { low_level::register(signal_hook::consts::SIGALRM, watch_for_stuck_write) };
    // With a handler, a write past the limit on file sizes fails with an error that can be shown.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<AtomicBool>::default(),
    );
}

#[cfg(unix)]
fn watch_for_stuck_write() {
    match RECEIVED.load(SeqCst) {
        // The alarm is someone else's, and keeps its usual effect.
        0 => die_of(signal_hook::consts::SIGALRM),
        signal if now().saturating_sub(WRITING_SINCE.load(SeqCst)) > STUCK_MILLISECONDS => {
            die_of(signal)
        }
        // SAFETY: `alarm` takes no pointer, and may be called in a signal handler.
        _ => unsafe { libc::alarm(1) },
    };
}

/// Makes a write that may never return, in such a way that a signal still ends the program.
pub fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    WRITING_SINCE.store(now(), SeqCst);
    let result = write();
    WRITING_SINCE.store(NEVER, SeqCst);
    result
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
