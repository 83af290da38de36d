//! The clock that the benchmarks share.

use std::time::Duration;

/// This thread's time on a processor, which other load hardly changes. Only Linux offers it so.
pub fn cpu_time() -> Option<Duration> {
    // The kernel brings the figure up to date when it schedules.
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    let nanoseconds = statistics.split(' ').next()?.parse().ok()?;
    (nanoseconds > 0).then(|| Duration::from_nanos(nanoseconds))
}
