//! SIGINT and SIGTERM. The program always dies of them, so that a shell's loop ends too; but a count
//! saves its work first, unless a second one comes.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Cancel;

static DIE_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Where a handler cannot be installed, the signal keeps its default, which also stops the program.
pub fn install() {
    for signal in [SIGINT, SIGTERM] {
        for condition in [DIE_AT_ONCE.clone(), STOP.clone()] {
            let _ = match can_die() {
                true => flag::register_conditional_default(signal, condition),
                false => flag::register_conditional_shutdown(signal, 128 + signal, condition),
            };
        }
        let _ = flag::register_usize(signal, RECEIVED.clone(), signal as usize);
        let _ = flag::register(signal, STOP.clone());
    }
    // With a handler, a write past the limit on file sizes fails with an error that can be shown.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// From now on a first signal sets this flag, so that the count can save its work and clear its bar.
pub fn cancel() -> Cancel {
    DIE_AT_ONCE.store(false, Ordering::SeqCst);
    Cancel::from(STOP.clone())
}

/// Returns only if no signal has come.
pub fn die_if_signalled() {
    let signal @ 1.. = RECEIVED.load(Ordering::SeqCst) as i32 else { return };
    if can_die() {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal);
}

/// The first process of a container cannot die of a signal that it sends itself, and on Windows that
/// would give exit code 3.
fn can_die() -> bool {
    cfg!(unix) && std::process::id() != 1
}
