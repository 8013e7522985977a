//! A rayon pool whose threads are started one by one, each only if it is wanted and has room.
//!
//! Starting a hundred threads takes milliseconds, which is as long as a small count. So each thread
//! gets its work as soon as it exists, and the next is started while it already runs.

use std::cell::OnceCell;
use std::sync::mpsc::{RecvTimeoutError, channel};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::progress::REPORT_EVERY;
use super::stop::{Cancel, Stop};
use crate::error::{Error, Result};
use crate::machine::memory::{MIB, Room, STACK_BYTES};
use crate::notice::Notice;

/// What each thread is to do, and what decides how many threads do it.
pub(super) struct Job<'a> {
    /// It is called once on each thread, with the thread's number.
    pub(super) work: &'a (dyn Fn(usize, &Stop) -> Result<()> + Sync),
    /// The bytes that so many threads need together.
    pub(super) memory: &'a dyn Fn(usize) -> u64,
    /// Whether one more thread would be of use, when so many have the job already.
    pub(super) wants_thread: &'a dyn Fn(usize) -> bool,
}

/// It is called on the calling thread while a job runs, with the number of threads at work.
type Tick<'a> = &'a mut dyn FnMut(usize, &mut dyn FnMut(Notice)) -> Result<()>;

pub(super) struct Pool {
    size: usize,
    rayon: OnceCell<ThreadPool>,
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
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES as usize);
            builder.spawn(|| next.run()).map_err(cannot_start)?;
            self.started += 1;
        }
        Ok(())
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Limit(format!("cannot start a thread: {cause}"))
}

impl Pool {
    pub(super) fn new(size: usize) -> Pool {
        let rayon = OnceCell::new();
        let threads = Threads::default();
        Pool { size, rayon, threads, room: Room::now(), has_warned: false }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn started(&self) -> usize {
        self.threads.started
    }

    /// Makes the rayon pool if there is none yet, but starts none of its threads.
    fn prepare(&mut self) {
        self.rayon.get_or_init(|| {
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

    pub(super) fn run_on_this_thread(&self, job: Job, cancel: &Cancel) -> Result<()> {
        self.room.require((job.memory)(1))?;
        (job.work)(0, &Stop::new(cancel))
    }

    /// Runs a job to its end. The first failure stops all the threads, and is returned.
    pub(super) fn run(
        &mut self,
        job: Job,
        cancel: &Cancel,
        tick: Tick,
        notices: &mut dyn FnMut(Notice),
    ) -> Result<()> {
        self.room.require((job.memory)(1))?;
        self.prepare();
        self.threads.start(1)?;
        let stop = &Stop::new(cancel);
        let work = job.work;
        let mut errors = Vec::new();
        self.rayon.get().expect("it was prepared").in_place_scope(|scope| {
            // If a callback panics, the scope must not wait for the whole count.
            let _stop_on_exit = StopOnDrop(stop);
            let (sender, receiver) = channel();
            let mut at_work = 0;
            while at_work == 0 || at_work < self.size && (job.wants_thread)(at_work) {
                let has_room =
                    at_work == 0 || self.room.fits((job.memory)(at_work + 1), at_work + 1);
                if !has_room || self.threads.start(at_work + 1).is_err() {
                    if !std::mem::replace(&mut self.has_warned, true) {
                        notices(Notice::FewerThreads(at_work));
                    }
                    break;
                }
                let sender = sender.clone();
                scope.spawn(move |_| {
                    if let Err(error) = work(at_work, stop) {
                        stop.raise();
                        let _ = sender.send(error);
                    }
                });
                at_work += 1;
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(REPORT_EVERY) {
                    Ok(error) => errors.push(error),
                    Err(RecvTimeoutError::Timeout) => {
                        errors.extend(tick(at_work, notices).inspect_err(|_| stop.raise()).err());
                    }
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        // A failure outranks the stops that it caused.
        errors.into_iter().min_by_key(|error| matches!(error, Error::Cancelled)).map_or(Ok(()), Err)
    }
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}
