//! The limits that a child puts on itself. Windows has none, and there only its parent's clock holds.

#[cfg(unix)]
pub(super) use self::unix::{memory, time};

#[cfg(not(unix))]
pub(super) fn memory(_: u64) {}

#[cfg(not(unix))]
pub(super) fn time(_: u64) -> std::io::Result<()> {
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::LazyLock;

    use rlimit::Resource;

    /// macOS has no limit on memory.
    pub fn memory(bytes: u64) {
        for (resource, most) in [(Resource::CORE, 0), (Resource::AS, bytes)] {
            // A limit can only be lowered.
            let most = most.min(allowed(resource));
            let _ = resource.set(most, most);
        }
    }

    /// Processor time from the start. A later call can give more, up to what the process began with.
    pub fn time(seconds: u64) -> io::Result<()> {
        static MOST: LazyLock<u64> = LazyLock::new(|| allowed(Resource::CPU));
        Resource::CPU.set(seconds.min(*MOST), *MOST)
    }

    fn allowed(resource: Resource) -> u64 {
        resource.get().map_or(u64::MAX, |(soft, _)| soft)
    }
}
