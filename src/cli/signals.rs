//! SIGINT and SIGTERM: they end the program at once, until a count asks to be told instead.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Where a handler cannot be installed, the signal keeps its default, which also stops the program.
pub fn install() {
    for (signal, code) in [(SIGINT, 130u8), (SIGTERM, 143)] {
        let _ = flag::register_conditional_shutdown(signal, code.into(), EXIT_AT_ONCE.clone());
        let _ = flag::register_usize(signal, EXIT_CODE.clone(), code.into());
        let _ = flag::register(signal, STOP.clone());
    }
    // With a handler, a write past the limit on file sizes fails with an error that can be shown.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// From now on a signal sets this flag, so that the count can save its work and clear its bar.
pub fn cancel() -> Cancel {
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
    Cancel::from(STOP.clone())
}

pub fn exit_code() -> u8 {
    EXIT_CODE.load(Ordering::SeqCst) as u8
}
