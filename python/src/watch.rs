//! Runs the library without the GIL, while Python still gets its signals and its callbacks.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;
use queens::{Cancel, Counter, Notice, Progress, thread_builder};

use crate::raise;

const SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// Work that is still preparing its tables after this is left to end by itself.
const STOP_WITHIN: Duration = Duration::from_millis(500);

enum News<T> {
    Progress(Progress),
    Notice(Notice),
    End(queens::Result<T>),
}

/// For long work. It gets a thread and a pool of its own, so nothing is lost in a fork.
pub fn on_a_thread<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    progress: Option<Bound<PyAny>>,
    work: impl FnOnce(Counter) -> queens::Result<T> + Send + 'static,
) -> PyResult<T> {
    let cancel = Cancel::new();
    let (sender, mut news) = channel();
    let flag = cancel.clone();
    thread_builder().map_err(raise)?.spawn(move || {
        let counter = Counter::new()
            .cancel_on(&flag)
            .on_progress(|progress| drop(sender.send(News::Progress(progress))))
            .on_notice(|notice| drop(sender.send(News::Notice(notice))));
        let counter = match threads {
            Some(threads) => counter.threads(threads),
            None => counter,
        };
        let _ = sender.send(News::End(work(counter)));
    })?;
    let ended = relay(py, &mut news, progress.as_ref());
    if ended.is_err() {
        cancel.cancel();
        let deadline = Instant::now() + STOP_WITHIN;
        py.detach(move || {
            while news.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        });
    }
    ended
}

fn relay<T: Send>(
    py: Python,
    news: &mut Receiver<News<T>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<T> {
    loop {
        py.check_signals()?;
        // A receiver may be sent to another thread, but not shared.
        let news = &mut *news;
        match (py.detach(move || news.recv_timeout(SIGNALS_EVERY)), progress) {
            (Ok(News::End(result)), _) => return result.map_err(raise),
            (Ok(News::Progress(it)), Some(callback)) => {
                let remaining = it.remaining().map(|left| left.as_secs_f64());
                callback.call1((it.overall(), it.elapsed.as_secs_f64(), remaining))?;
            }
            (Ok(News::Notice(it)), _) if it.is_warning() => {
                let warning = (it.to_string(), py.get_type::<PyRuntimeWarning>(), 2);
                py.import("warnings")?.call_method1("warn", warning)?;
            }
            (Ok(_) | Err(RecvTimeoutError::Timeout), _) => {}
            (Err(RecvTimeoutError::Disconnected), _) => {
                return Err(PyRuntimeError::new_err("the work ended without a result"));
            }
        }
    }
}

/// For work that is mostly too short to start a thread for.
pub fn in_place<T: Send>(
    py: Python,
    work: impl FnOnce(Counter) -> queens::Result<T> + Send,
) -> PyResult<T> {
    let cancel = Cancel::new();
    let mut raised = None;
    let result = py.detach(|| {
        work(Counter::new().cancel_on(&cancel).on_progress(|_| {
            // While the interpreter shuts down there is nothing to attach to, and no one to answer.
            match Python::try_attach(|py| py.check_signals()) {
                Some(Ok(())) => return,
                Some(Err(error)) => raised = Some(error),
                None => {}
            }
            cancel.cancel();
        }))
    });
    raised.map_or_else(|| result.map_err(raise), Err)
}
