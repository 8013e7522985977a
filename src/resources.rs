//! The memory and the CPUs that this process may use.

use crate::{Error, MAX_THREADS, Result};

/// A need below this is not worth the time that it takes to ask.
const ALWAYS_FITS: u64 = 16 << 20;

/// Address space that a thread takes for its stack and its allocator's arena.
const RESERVED_PER_THREAD: u64 = 66 << 20;

/// The CPUs that affinity masks and the quotas of all enclosing control groups leave.
pub(crate) fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The value of `RAYON_NUM_THREADS`, if it has one. The error is a value that is not valid.
pub(crate) fn threads_in_environment() -> Option<std::result::Result<usize, String>> {
    let value = std::env::var_os("RAYON_NUM_THREADS")?.to_string_lossy().into_owned();
    match value.trim() {
        "" | "0" => None,
        text => Some(text.parse().ok().filter(|it| (1..=MAX_THREADS).contains(it)).ok_or(value)),
    }
}

/// Refuses work that would be killed for its memory halfway.
pub(crate) fn require(needed: u64, threads: usize) -> Result<()> {
    if needed <= ALWAYS_FITS {
        return Ok(());
    }
    Room::now().require(needed, threads, threads)
}

/// The same for work that can do with fewer threads. A limit on the address space may leave room
/// for the work, but not for what each thread reserves and never uses.
pub(crate) fn threads_that_fit(wanted: usize, needed: impl Fn(usize) -> u64) -> Result<usize> {
    if needed(wanted) <= ALWAYS_FITS && wanted <= 2 {
        return Ok(wanted);
    }
    let room = Room::now();
    let fits = |&threads: &usize| needed(threads) <= room.beside(threads);
    let threads = (1..=wanted).rev().find(fits).unwrap_or(1);
    if needed(wanted) > ALWAYS_FITS {
        room.require(needed(wanted), wanted, 1)?;
    }
    Ok(threads)
}

struct Room {
    /// The least of the machine's free memory and the limits on this process's data.
    memory: u64,
    address_space: u64,
}

impl Room {
    fn now() -> Room {
        let mut system = sysinfo::System::new();
        system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
        let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
        // These files exist on Linux only; elsewhere they give no limit.
        let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
        let limits = read("/proc/self/limits");
        let data = soft_limit(&limits, "Max data size");
        let groups = cgroup_limit_files(&read("/proc/self/cgroup"));
        let group = groups.iter().filter_map(|file| read(file).trim().parse().ok()).min();
        Room {
            memory: [free, data, group].into_iter().flatten().min().unwrap_or(u64::MAX),
            address_space: soft_limit(&limits, "Max address space").unwrap_or(u64::MAX),
        }
    }

    /// The bytes that are left once so many threads have started.
    fn beside(&self, started: usize) -> u64 {
        self.memory.min(self.address_space.saturating_sub(started as u64 * RESERVED_PER_THREAD))
    }

    fn require(&self, needed: u64, threads: usize, started: usize) -> Result<()> {
        if needed <= self.beside(started) {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "this count needs up to {} MiB of memory on {threads} thread(s), and {} MiB are available; \
             use fewer threads, or the rows method",
            needed.div_ceil(1 << 20),
            self.beside(started) >> 20
        )))
    }
}

fn soft_limit(limits: &str, name: &str) -> Option<u64> {
    limits.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// The limit files of this process's control groups and of all above them: a batch system sets
/// the limit on the job, and runs the process a few levels further down.
fn cgroup_limit_files(membership: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in membership.lines() {
        let (root, name, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let own = format!("{}/", group.trim_end_matches('/'));
        files
            .extend(own.match_indices('/').map(|(end, _)| format!("{root}{}/{name}", &own[..end])));
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_soft_limits() {
        let limits =
            "Max data size   unlimited  unlimited  bytes\nMax address space   4096  8192  bytes\n";
        assert_eq!(soft_limit(limits, "Max address space"), Some(4096));
        assert_eq!(soft_limit(limits, "Max data size"), None);
    }

    #[test]
    fn looks_at_every_enclosing_control_group() {
        assert_eq!(
            cgroup_limit_files("0::/job/step\n3:cpu:/x\n4:memory:/\n"),
            [
                "/sys/fs/cgroup/memory.max",
                "/sys/fs/cgroup/job/memory.max",
                "/sys/fs/cgroup/job/step/memory.max",
                "/sys/fs/cgroup/memory/memory.limit_in_bytes"
            ]
        );
    }
}
