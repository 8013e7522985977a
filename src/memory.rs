//! The memory that this process may still use.

use crate::{Error, Result};

/// A need below this is not worth the time that it takes to ask.
const ALWAYS_FITS: u64 = 16 << 20;

/// Address space that a thread takes for its stack and its allocator's arena.
const RESERVED_PER_THREAD: u64 = 66 << 20;

/// Refuses work that would be killed for its memory halfway.
pub(crate) fn require(needed: u64, threads: usize) -> Result<()> {
    if needed <= ALWAYS_FITS {
        return Ok(());
    }
    match available(threads) {
        Some(available) if available < needed => Err(Error::Limit(format!(
            "this count needs up to {} MiB of memory on {threads} thread(s), and {} MiB are available; \
             use fewer threads, or the rows method",
            needed.div_ceil(1 << 20),
            available >> 20
        ))),
        _ => Ok(()),
    }
}

/// The least of the machine's free memory and the limits on this process.
pub(crate) fn available(threads: usize) -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // These files exist on Linux only; elsewhere they give no limit.
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let limits = read("/proc/self/limits");
    let address_space = soft_limit(&limits, "Max address space")
        .map(|bytes| bytes.saturating_sub(threads as u64 * RESERVED_PER_THREAD));
    let data = soft_limit(&limits, "Max data size");
    let groups = cgroup_limit_files(&read("/proc/self/cgroup"));
    let group = groups.iter().filter_map(|file| read(file).trim().parse().ok()).min();
    [free, address_space, data, group].into_iter().flatten().min()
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
