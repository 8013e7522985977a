//! How much more memory this process can get, so that a count that would not fit is refused at its
//! start, and is not killed halfway.
//!
//! Four things limit it: the machine's free memory, the control groups that a batch system or a
//! container puts around the process, `ulimit -d`, and `ulimit -v`. From each limit we subtract what
//! is already in use.
//!
//! We read the control groups ourselves. `sysinfo` can read those of a process, but only in versions that need a
//! later Rust than ours, and it takes the file cache for memory in use.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use sysinfo::{MemoryRefreshKind, System};

use crate::error::{Error, Result};

pub(crate) const MIB: u64 = 1 << 20;

/// The size of a worker thread's stack.
pub(super) const STACK_BYTES: u64 = 2 * MIB;

/// Reading the free memory takes a good part of a millisecond, which a smaller need is not worth.
const TOO_SMALL_TO_ASK: u64 = 16 * MIB;

/// What a count takes besides the memory that its method forecasts. This covers its plan, and what the
/// allocator wastes.
const MARGIN: u64 = 8 * MIB;

/// The bytes that each limit still left when this was made.
pub(crate) struct Room {
    by_ulimits: u64,
    /// What the machine and the control groups leave. It is read only once it can matter.
    free: OnceCell<u64>,
}

impl Room {
    pub(crate) fn now() -> Room {
        Room { by_ulimits: left_by_ulimits(), free: OnceCell::new() }
    }

    /// Whether so many threads fit, which allocate `needed` bytes together.
    pub(crate) fn fits(&self, needed: u64, threads: usize) -> bool {
        needed < self.available(needed, threads)
    }

    /// Refuses work that does not fit on one thread.
    pub(crate) fn require(&self, needed: u64) -> Result<()> {
        if self.fits(needed, 1) {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "this needs up to {} MiB of memory, and {} MiB are available",
            needed.div_ceil(MIB).max(1),
            self.available(needed, 1) / MIB
        )))
    }

    fn available(&self, needed: u64, threads: usize) -> u64 {
        // One more thread may wait for those that work.
        let stacks = (threads as u64 + 1) * STACK_BYTES;
        let free = match needed {
            ..=TOO_SMALL_TO_ASK => u64::MAX,
            _ => *self.free.get_or_init(free_memory),
        };
        self.by_ulimits.saturating_sub(stacks + MARGIN).min(free)
    }
}

/// The lesser of what `ulimit -v` and `ulimit -d` leave.
#[cfg(target_os = "linux")]
fn left_by_ulimits() -> u64 {
    use rustix::process::{Resource, getrlimit};
    let left = |resource: Resource, usage: &str| {
        let Some(limit) = getrlimit(resource).current else { return u64::MAX };
        let kibibytes = number_after(usage, &read("/proc/self/status")).unwrap_or(0);
        limit.saturating_sub(1024 * kibibytes)
    };
    left(Resource::As, "VmSize:").min(left(Resource::Data, "VmData:"))
}

#[cfg(not(target_os = "linux"))]
fn left_by_ulimits() -> u64 {
    u64::MAX
}

fn free_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A system that `sysinfo` does not know reports 0.
    let of_machine = match system.available_memory() {
        0 => u64::MAX,
        bytes => bytes,
    };
    let of_groups = left_by_control_groups(&read("/proc/self/cgroup"), "/sys/fs/cgroup".as_ref());
    of_machine.min(of_groups.unwrap_or(u64::MAX))
}

/// The least that any control group of this process leaves. `membership` has a line such as
/// `0::/job/step` for each hierarchy. All the groups above count too, because a batch system sets
/// its limit on the job, and runs the process a few levels further down.
fn left_by_control_groups(membership: &str, mount: &Path) -> Option<u64> {
    let of_hierarchy = |line: &str| {
        let (root, files, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (mount.to_owned(), &VERSION_2, group),
            [_, "memory", group] => (mount.join("memory"), &VERSION_1, group),
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| files.left_in(root.join(group))).min()
    };
    membership.lines().filter_map(of_hierarchy).min()
}

/// Where one version of Linux's control groups keeps its figures.
struct GroupFiles {
    /// The least of these counts. A group that passes `memory.high` is not killed, but it is slowed
    /// down so much that a count would never end.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count caches. The usage includes them, but the kernel drops them
    /// when it needs the room.
    cached: &'static [&'static str],
}

const VERSION_1: GroupFiles = GroupFiles {
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cached: &["total_active_file ", "total_inactive_file "],
};

const VERSION_2: GroupFiles = GroupFiles {
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cached: &["active_file ", "inactive_file ", "slab_reclaimable "],
};

impl GroupFiles {
    /// Returns `None` for a group without a limit.
    fn left_in(&self, group: PathBuf) -> Option<u64> {
        let limits = self.limits.iter().filter_map(|it| number_after("", &read(group.join(it))));
        let limit = limits.min()?;
        let usage = number_after("", &read(group.join(self.usage))).unwrap_or(0);
        let statistics = read(group.join("memory.stat"));
        let cached: u64 = self.cached.iter().filter_map(|it| number_after(it, &statistics)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cached)))
    }
}

/// These files exist only on Linux. Elsewhere they read as empty, which sets no limit.
fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

fn number_after(name: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_is_in_use() {
        let status = "VmPeak:\t 9000 kB\nVmSize:\t 4096 kB\nLimit: unlimited\n";
        assert_eq!(number_after("VmSize:", status), Some(4096));
        assert_eq!(number_after("Limit:", status), None);
    }

    #[test]
    fn every_enclosing_control_group_leaves_its_limit_less_its_use() {
        let mount = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        let left = || left_by_control_groups("0::/job/step\n3:cpu:/x\n4:memory:/\n", mount.path());
        write("job/step/memory.max", "max\n");
        assert_eq!(left(), None);
        write("memory.max", "2000\n");
        assert_eq!(left(), Some(2000));
        write("job/memory.max", "1000\n");
        write("job/memory.current", "900\n");
        write("job/memory.stat", "anon 600\ninactive_file 200\nactive_file 100\n");
        assert_eq!(left(), Some(400));
        write("job/memory.stat", "inactive_file 300\nslab_reclaimable 50\nslab_unreclaimable 9\n");
        assert_eq!(left(), Some(450));
        write("job/memory.high", "900\n");
        assert_eq!(left(), Some(350));
        write("job/step/memory.max", "300\n");
        assert_eq!(left(), Some(300));
        write("memory/memory.limit_in_bytes", "500\n");
        write("memory/memory.usage_in_bytes", "450\n");
        write("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 20\n");
        assert_eq!(left(), Some(70));
    }
}
