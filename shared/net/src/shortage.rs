//! Tells this machine's own lack of sockets from a fault of the service that was being called.

use std::error::Error;
use std::time::Duration;
use std::{io, iter};

use rustix::io::Errno;

/// No open file is left for the process or the system, or no buffer or memory for a socket.
const SHORTAGES: &[Errno] = &[
    Errno::MFILE,
    Errno::NOBUFS,
    #[cfg(not(windows))]
    Errno::NFILE,
    #[cfg(not(windows))]
    Errno::NOMEM,
];

/// How long to wait before trying again. It varies, so that those who wait do not return together.
pub fn shortage_pause() -> Duration {
    Duration::from_millis(fastrand::u64(50..500))
}

/// Whether a failure to connect was this machine's.
pub(crate) fn is_shortage(error: &(dyn Error + 'static)) -> bool {
    let mut causes = iter::successors(Some(error), |&error| error.source());
    let system = causes.find_map(|cause| cause.downcast_ref::<io::Error>()?.raw_os_error());
    match system {
        Some(code) => is_short(code),
        // A resolver that cannot open its own files reports only an unknown name.
        None => std::fs::File::open(std::env::temp_dir())
            .is_err_and(|error| error.raw_os_error().is_some_and(is_short)),
    }
}

fn is_short(code: i32) -> bool {
    SHORTAGES.iter().any(|short| short.raw_os_error() == code)
}
