//! Waits for a run, within the cap on concurrent waits, and reports its progress.

use std::pin::pin;
use std::time::Duration;

use chrono::Utc;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};
use tribunal_core::limits::DEFAULT_WAIT_SECONDS;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{RunResult, Status};
use tribunal_pipeline::Progress;
use tribunal_store::{RunId, digest};

use crate::admission::network;
use crate::call::Call;

const POOL: &str = "waits";
/// Well inside the time after which clients and proxies give up on silence.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// The time kept back from a deadline for sending the answer.
const MARGIN: Duration = Duration::from_secs(3);

/// The run's result, which is `running` when the wait ends first or no call may wait just now.
pub(crate) async fn wait(call: &Call, id: &RunId, wanted: Duration) -> Result<RunResult, Refusal> {
    call.caller.intake.end();
    let left = call.caller.deadline.map(|deadline| {
        let left = deadline.saturating_duration_since(Instant::now());
        left.saturating_sub(MARGIN)
    });
    let mut time = left.map_or(wanted, |left| left.min(wanted));
    let most = call.app.config.max_waits;
    let mut pools = vec![(POOL.to_owned(), most)];
    // On Lambda, which alone sets a deadline, a wait is billed to its end even if its caller has
    // gone. So a stranger waits briefly, and in at most half of the places.
    if let (Some(_), None, Some(source)) = (left, &call.caller.owner, call.caller.source) {
        time = time.min(Duration::from_secs(DEFAULT_WAIT_SECONDS));
        let own = format!("{POOL}:{}", &digest(network(source).as_bytes())[..32]);
        pools.insert(0, (own, most.div_ceil(2)));
    }
    if time.is_zero() {
        return look(call, id).await;
    }
    if call.caller.is_local() {
        return follow(call, id, time).await;
    }
    let (leases, until, mut held) = (
        &call.app.stores.leases,
        Utc::now() + time + MARGIN,
        Vec::new(),
    );
    for (pool, places) in &pools {
        let acquired = leases.acquire(pool, *places, until).await;
        match acquired.inspect_err(|error| tracing::error!(%error, "no lease for a wait")) {
            Ok(Some(lease)) => held.push(lease),
            _ => break,
        }
    }
    let result = if held.len() == pools.len() {
        follow(call, id, time).await
    } else {
        look_while_busy(call, id).await
    };
    // Lambda freezes an instance once it has answered, so this cannot be left to a task.
    for lease in &held {
        if let Err(error) = leases.release(lease).await {
            tracing::warn!(%error, "a lease is left to expire");
        }
    }
    result
}

async fn look_while_busy(call: &Call, id: &RunId) -> Result<RunResult, Refusal> {
    tracing::warn!(run = %id.key(), "answered without waiting");
    let mut result = look(call, id).await?;
    if result.status == Status::Running {
        result.add_caveat(Doubt::ServerBusy.caveat(None));
    }
    Ok(result)
}

/// The run as it stands.
pub(crate) async fn look(call: &Call, id: &RunId) -> Result<RunResult, Refusal> {
    let (runs, owner) = (&call.app.runs, call.caller.owner.as_ref());
    runs.wait(id, owner, Duration::ZERO, &|_| {}).await
}

async fn follow(call: &Call, id: &RunId, time: Duration) -> Result<RunResult, Refusal> {
    let (sender, mut ended) = mpsc::unbounded_channel();
    let listener = |progress: Progress<'_>| drop(sender.send(progress.to_string()));
    let owner = call.caller.owner.as_ref();
    let mut waiting = pin!(call.app.runs.watch(id, owner, time, &listener));

    let started = Instant::now();
    let mut step = 0;
    let mut report = async |message| {
        if let Some(progress) = &call.progress {
            step += 1;
            progress.report(step, message).await;
        }
    };
    // A client whose connection breaks can still collect the run with this id.
    report(format!("Waiting for run {}", id.as_str())).await;
    let result = loop {
        tokio::select! {
            result = &mut waiting => break result,
            Some(message) = ended.recv() => report(message).await,
            () = sleep(HEARTBEAT) => {
                report(format!("Still running after {} s", started.elapsed().as_secs())).await;
            }
            () = call.abandoned.cancelled() => return look(call, id).await,
        }
    };
    while let Ok(message) = ended.try_recv() {
        report(message).await;
    }
    result
}
