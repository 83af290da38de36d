//! Being asked to end.

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};

/// [`told_to_stop`], for many runs to wait on.
pub type Stop = Shared<BoxFuture<'static, ()>>;

pub fn stop() -> Stop {
    told_to_stop().boxed().shared()
}

/// Ctrl-C, the closing of the terminal, or the signal with which a service manager stops a process.
pub async fn told_to_stop() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let hangup = (!is_hangup_ignored()).then(SignalKind::hangup);
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()];
        let signals = kinds.into_iter().chain(hangup).map(signal);
        if let Ok(mut signals) = signals.collect::<Result<Vec<_>, _>>() {
            let each = signals.iter_mut().map(|own| own.recv().boxed());
            futures::future::select_all(each).await;
            return;
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// As under `nohup`, whose runs must outlive their terminal. Listening for the signal would undo that.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & 1 != 0,
        // Where the system does not say, this is what `nohup` leaves to go by.
        None => !std::io::stderr().is_terminal(),
    }
}
