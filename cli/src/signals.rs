//! Being asked to end.

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};

/// [`told_to_stop`], for many runs to wait on.
pub type Stop = Shared<BoxFuture<'static, ()>>;

pub fn stop() -> Stop {
    told_to_stop().boxed().shared()
}

/// Ctrl-C, or the signal with which a service manager stops a process.
pub async fn told_to_stop() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            return tokio::select! {
                _ = terminate.recv() => {}
                _ = tokio::signal::ctrl_c() => {}
            };
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}
