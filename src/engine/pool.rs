//! Deals numbered items to the threads of a rayon pool, through a parallel iterator.
//!
//! Starting a hundred threads takes milliseconds, which is as long as a small count. So the work
//! begins on the first thread, and the others are started one by one while it already runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::progress::REPORT_EVERY;
use super::stop::{Cancel, Stop};
use crate::error::{Error, Result};
use crate::machine::memory::{MIB, Room};
use crate::machine::threads::{share_heaps_if_tight, with_known_stack};
use crate::notice::Notice;

/// Threads past this number are started only while the job has not ended.
const THREADS_ALWAYS_STARTED: usize = 8;

/// Works the item with a given number. Each thread has its own.
pub(super) type ItemWorker<'a> = Box<dyn FnMut(u64, &Stop) -> Result<()> + 'a>;

pub(super) struct Job<'a> {
    /// The items are numbered from 0, and are begun in that order.
    pub(super) items: u64,
    pub(super) new_worker: &'a (dyn Fn() -> ItemWorker<'a> + Sync),
    /// The bytes that so many threads need together.
    pub(super) memory: &'a dyn Fn(usize) -> u64,
}

impl Job<'_> {
    pub(super) fn run_on_this_thread(self, cancel: &Cancel) -> Result<()> {
        let stop = Stop::new(cancel);
        let mut worker = (self.new_worker)();
        (0..self.items).try_for_each(|item| worker(item, &stop))
    }
}

/// It is called on the calling thread while a job runs, with the number of threads at work.
type Tick<'a> = &'a mut dyn FnMut(usize, &mut dyn FnMut(Notice)) -> Result<()>;

pub(super) struct Pool {
    size: usize,
    rayon: Option<ThreadPool>,
    threads: Threads,
    /// Measured once, before the first job. Later, the allocator still holds what earlier jobs
    /// have freed, and that would look like memory in use.
    room: Room,
    has_warned: bool,
}

/// The threads of a rayon pool, which we start ourselves.
#[derive(Default)]
struct Threads {
    unstarted: Vec<ThreadBuilder>,
    started: usize,
}

impl Threads {
    /// Starts threads until so many run.
    fn start(&mut self, wanted: usize) -> Result<()> {
        while self.started < wanted {
            let next = self.unstarted.pop().ok_or_else(|| cannot_start("none is left"))?;
            with_known_stack().spawn(|| next.run()).map_err(cannot_start)?;
            self.started += 1;
        }
        Ok(())
    }

    /// Starts more threads for a job that is under way. Returns false if the system refused one.
    fn start_for_job(&mut self, wanted: usize, has_ended: &AtomicBool) -> bool {
        while self.started < wanted {
            if self.started >= THREADS_ALWAYS_STARTED && has_ended.load(Relaxed) {
                break;
            }
            if self.start(self.started + 1).is_err() {
                return false;
            }
        }
        true
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Limit(format!("cannot start a thread: {cause}"))
}

impl Pool {
    pub(super) fn new(size: usize) -> Pool {
        let threads = Threads::default();
        Pool { size, rayon: None, threads, room: Room::now(), has_warned: false }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn started(&self) -> usize {
        self.threads.started
    }

    /// Makes the rayon pool if there is none yet, but starts none of its threads.
    fn prepare(&mut self) {
        self.rayon.get_or_insert_with(|| {
            let builder = ThreadPoolBuilder::new().num_threads(self.size).spawn_handler(|thread| {
                self.threads.unstarted.push(thread);
                Ok(())
            });
            builder.build().expect("only the spawn handler could fail")
        });
    }

    pub(super) fn start_all(&mut self, memory: u64) -> Result<()> {
        if !self.room.fits(memory, self.size) {
            return Err(Error::Limit(format!(
                "{} thread(s) and {} MiB of memory do not fit the limits of this process, so they \
                 would not run at full speed; raise the limits, or use fewer threads",
                self.size,
                memory.div_ceil(MIB)
            )));
        }
        self.prepare();
        self.threads.start(self.size)
    }

    /// Refuses a job that needs more bytes on one thread than there is room for.
    pub(super) fn require_room(&self, bytes: u64) -> Result<()> {
        self.room.require(bytes)
    }

    /// The most threads, up to `wanted`, that there is room for. It is at least one.
    pub(super) fn threads_with_room(&self, wanted: usize, memory: &dyn Fn(usize) -> u64) -> usize {
        (2..=wanted).rfind(|&threads| self.room.fits(memory(threads), threads)).unwrap_or(1)
    }

    /// Warns once if fewer threads run than were wanted.
    pub(super) fn warn_of_fewer(&mut self, threads: usize, notices: &mut dyn FnMut(Notice)) {
        if !self.has_warned {
            self.has_warned = true;
            notices(Notice::FewerThreads(threads));
        }
    }

    /// Runs a job to its end. The first failure stops all the threads, and is returned.
    pub(super) fn run(
        &mut self,
        Job { items, new_worker, memory }: Job,
        cancel: &Cancel,
        tick: Tick,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<()> {
        let wanted = items.clamp(1, self.size as u64) as usize;
        let with_room = self.threads_with_room(wanted, memory);
        // Every thread of a pool takes items, so a pool with too many of them is given up.
        if with_room < wanted && with_room < self.threads.started {
            self.rayon = None;
            self.threads = Threads::default();
        }
        self.prepare();
        // The first thread starts even without room for a heap. The others do not.
        share_heaps_if_tight(&self.room, memory(1));
        self.threads.start(1)?;

        let stop = &Stop::new(cancel);
        let has_ended = &AtomicBool::new(false);
        let rayon = self.rayon.take().expect("it was prepared");
        let errors = rayon.in_place_scope(|scope| {
            // If a callback panics, the scope must not wait for the whole count.
            let _stop_on_exit = StopOnDrop(stop);
            let (sender, receiver) = channel();
            scope.spawn(move |_| {
                deal(items, new_worker, stop, &sender);
                has_ended.store(true, Relaxed);
            });
            let were_started = self.threads.start_for_job(with_room, has_ended);
            let at_work = self.threads.started.min(wanted);
            if with_room < wanted || !were_started {
                self.warn_of_fewer(at_work, notices);
            }
            watch(&receiver, stop, &mut || tick(at_work, notices))
        });
        self.rayon = Some(rayon);
        // A failure outranks the stops that it caused.
        match errors.into_iter().min_by_key(|error| matches!(error, Error::Cancelled)) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

/// Works all the items on the threads of the current pool, and sends what fails to `errors`.
///
/// `par_bridge` hands the items out in order, where `into_par_iter` would halve their range. The order
/// matters: neighbouring units share their tables, and the shortest units come last.
fn deal<'a>(
    items: u64,
    new_worker: &(dyn Fn() -> ItemWorker<'a> + Sync),
    stop: &Stop,
    errors: &Sender<Error>,
) {
    // A thread that gets no item makes no worker, and so needs no memory.
    let work = |worker: &mut Option<ItemWorker<'a>>, item: u64| {
        let worker = worker.get_or_insert_with(new_worker);
        worker(item, stop).map_err(|error| {
            stop.raise();
            let _ = errors.send(error);
        })
    };
    let _ = (0..items).par_bridge().try_for_each_init(|| None, work);
}

/// Calls `tick` now and then until the job has ended. Returns all that failed meanwhile.
fn watch(job: &Receiver<Error>, stop: &Stop, tick: &mut dyn FnMut() -> Result<()>) -> Vec<Error> {
    let mut errors = Vec::new();
    loop {
        match job.recv_timeout(REPORT_EVERY) {
            Ok(error) => errors.push(error),
            Err(RecvTimeoutError::Timeout) => {
                if let Err(error) = tick() {
                    stop.raise();
                    errors.push(error);
                }
            }
            Err(RecvTimeoutError::Disconnected) => return errors,
        }
    }
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}
