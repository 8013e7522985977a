//! Works a stream of items on all the threads, and hands the results to the caller in the order of the items.
//!
//! A thread that takes an item first puts a place for its result into a queue. The caller waits for one place
//! after the other. The queue is short, so the threads cannot run far ahead, and memory stays bounded.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};

use super::progress::REPORT_EVERY;
use super::{Cancel, Engine, Stop, lock};
use crate::error::{Error, Result};
use crate::machine::threads::thread_builder;
use crate::notice::Notice;

/// Items differ in their time, so the queue has so many places for each thread.
const PLACES_PER_THREAD: usize = 4;

pub(crate) struct Stream<Next, NewWorker> {
    pub(crate) threads: usize,
    /// The most memory that an item and its result need.
    pub(crate) item_bytes: u64,
    /// It gives the next item, and is called by one thread at a time.
    pub(crate) next: Next,
    /// It makes the function by which one thread works its items.
    pub(crate) new_worker: NewWorker,
}

impl<Next, NewWorker> Stream<Next, NewWorker> {
    /// Calls `take` on this thread with each result, until it returns false or the items end. While a result
    /// is late, it is called with `None` about ten times a second.
    pub(crate) fn run<Item, Worker, Output: Send>(
        self,
        notices: &mut dyn FnMut(Notice),
        mut take: impl FnMut(Option<Output>) -> Result<bool>,
    ) -> Result<()>
    where
        Next: FnMut(&Stop) -> Result<Option<Item>> + Send,
        NewWorker: Fn() -> Worker + Send + Sync,
        Worker: FnMut(Item) -> Output,
    {
        let Stream { threads, item_bytes, next, new_worker } = self;
        let (queue, places) = sync_channel(PLACES_PER_THREAD * threads);
        let source = Mutex::new((next, queue));
        let work = move |_, stop: &Stop| {
            let mut worker = new_worker();
            loop {
                let (place, result) = sync_channel(1);
                let item = {
                    let (next, queue) = &mut *lock(&source);
                    stop.check()?;
                    let Some(item) = next(stop)? else { return Ok(()) };
                    queue.send(result).map_err(|_| Error::Cancelled)?;
                    item
                };
                // The caller may have had enough.
                let _ = place.send(worker(item));
            }
        };
        let has_ended = &Cancel::new();
        let run_threads = move || {
            let mut told = Vec::new();
            let (mut ignore, mut tell) = (drop, |notice| told.push(notice));
            let mut engine = Engine::new(threads, has_ended, &mut ignore, &mut tell);
            let ended =
                engine.on_threads(item_bytes * (PLACES_PER_THREAD as u64 + 1), work, || None);
            (ended, told)
        };
        std::thread::scope(|scope| {
            let runner = thread_builder()?
                .spawn_scoped(scope, run_threads)
                .map_err(super::pool::cannot_start)?;
            let has_taken_all = {
                let _end_on_exit = CancelOnDrop(has_ended);
                take_all(places, &mut take)
            };
            let (ended, told) = runner.join().unwrap_or_else(|panic| resume_unwind(panic));
            told.into_iter().for_each(notices);
            if has_taken_all? { ended.map(drop) } else { Ok(()) }
        })
    }
}

/// Returns false if `take` has had enough before the end.
fn take_all<Output>(
    places: Receiver<Receiver<Output>>,
    take: &mut dyn FnMut(Option<Output>) -> Result<bool>,
) -> Result<bool> {
    let mut place = None::<Receiver<Output>>;
    loop {
        let waited = match &place {
            None => places.recv_timeout(REPORT_EVERY).map(|next| place = Some(next)).map(|()| None),
            Some(current) => current.recv_timeout(REPORT_EVERY).map(Some),
        };
        let goes_on = match waited {
            Ok(None) => true,
            Ok(result) => {
                place = None;
                take(result)?
            }
            Err(RecvTimeoutError::Timeout) => take(None)?,
            Err(RecvTimeoutError::Disconnected) => return Ok(true),
        };
        if !goes_on {
            return Ok(false);
        }
    }
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
