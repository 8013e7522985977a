//! What the operating system lets this process use: CPUs here, memory in [`memory`], and threads in
//! [`threads`].

pub(crate) mod memory;
pub(crate) mod threads;

use std::sync::LazyLock;

use sysinfo::{CpuRefreshKind, System};

/// The most threads that a count may use.
pub const MAX_THREADS: usize = 4096;

/// The number of CPUs that affinity masks and the quotas of all enclosing control groups leave.
pub(crate) fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// The size of a core's second cache. Where the CPU does not tell, it is taken to be a usual one.
pub(crate) fn second_cache_bytes() -> usize {
    static BYTES: LazyLock<usize> = LazyLock::new(|| second_cache_by_cpuid().unwrap_or(1 << 20));
    *BYTES
}

#[cfg(target_arch = "x86_64")]
fn second_cache_by_cpuid() -> Option<usize> {
    let cache = raw_cpuid::CpuId::new().get_cache_parameters()?.find(|cache| cache.level() == 2)?;
    Some(cache.associativity() * cache.sets() * cache.coherency_line_size())
}

#[cfg(not(target_arch = "x86_64"))]
fn second_cache_by_cpuid() -> Option<usize> {
    None
}

/// The value of `RAYON_NUM_THREADS`, if it has one. The error is a value that is not valid.
pub(crate) fn threads_in_environment() -> Option<Result<usize, String>> {
    let value = std::env::var_os("RAYON_NUM_THREADS")?.to_string_lossy().into_owned();
    if matches!(value.trim(), "" | "0") {
        return None;
    }
    match value.trim().parse() {
        Ok(threads @ 1..=MAX_THREADS) => Some(Ok(threads)),
        _ => Some(Err(value)),
    }
}

/// The name that this CPU gives itself, or "unknown".
///
/// ```
/// assert!(!queens::cpu_name().is_empty());
/// ```
pub fn cpu_name() -> String {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let name = system.cpus().first().map(|cpu| cpu.brand().trim());
    name.filter(|name| !name.is_empty()).unwrap_or("unknown").into()
}
