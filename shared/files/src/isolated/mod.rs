//! Reads or marks each file in a child process, under caps on time and memory and with no environment.
//!
//! The child is this same program. It is sent one line of JSON and the file, and answers in JSON.
//! Until then it sends a space now and then, to show that it is getting on.

mod caps;
mod stream;

use std::cell::Cell;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tribunal_documents::{Errand, Marked, Marking, ReadError, Reader, Reading, TextOnly, is_text};
use tribunal_text::document::Document;

const ARGUMENT: &str = "--read-one-file";
const MEGABYTES: usize = 768;
/// Without progress. A file that hangs or inflates is small, so only a large one is given longer.
const LEAST_SECONDS: u64 = 8;
const SECONDS_A_MEGABYTE: u64 = 2;
/// With progress, so that endless slow pages cannot keep every other file waiting.
const MOST_SECONDS: u64 = 300;
const BETWEEN_SIGNS: Duration = Duration::from_millis(250);
/// Text up to this size costs less to read than a process does to start.
const SMALL_TEXT: usize = 256 * 1024;
const MOST_AT_ONCE: usize = 4;

pub struct Isolated {
    program: PathBuf,
    places: Semaphore,
}

impl Isolated {
    /// For a program whose `main` begins with [`serve_as_child`].
    pub fn new() -> Self {
        // On Linux this still names the running program after an upgrade has replaced its file.
        let running = PathBuf::from("/proc/self/exe");
        let program = Some(running).filter(|path| path.exists());
        Self::running(program.or(std::env::current_exe().ok()).unwrap_or_default())
    }

    pub fn running(program: PathBuf) -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        Self {
            program,
            places: Semaphore::new(cores.min(MOST_AT_ONCE)),
        }
    }

    async fn in_child<T: DeserializeOwned + Send + 'static>(
        &self,
        bytes: Vec<u8>,
        errand: Errand,
    ) -> Result<T, ReadError> {
        let _place = self.places.acquire().await;
        let request = serde_json::json!(errand).to_string();
        let seconds = seconds_for(bytes.len() + request.len());
        let mut command = Command::new(&self.program);
        command.arg(ARGUMENT).env_clear().kill_on_drop(true);
        // Windows cannot load some of its own libraries without it.
        command.envs(std::env::var_os("SystemRoot").map(|own| ("SystemRoot", own)));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command
            .spawn()
            .map_err(|error| ReadError::Unavailable(error.to_string()))?;
        let input = child.stdin.take();
        let send = async move {
            let mut input = input?;
            input
                .write_all(format!("{request}\n").as_bytes())
                .await
                .ok()?;
            input.write_all(&bytes).await.ok()
        };
        let output = child.stdout.take().ok_or(CRASHED)?;
        let exchange = async {
            let mut answer = std::pin::pin!(stream::receive(output, seconds));
            // A child that stalls may never take all of its input.
            tokio::select! {
                answer = &mut answer => answer,
                _ = send => answer.await,
            }
        };
        let seconds = seconds.max(MOST_SECONDS);
        let answer = timeout(Duration::from_secs(seconds), exchange).await;
        // Its memory must be free before the next child starts.
        let _ = child.kill().await;
        answer.unwrap_or(Err(ReadError::TooSlow { seconds }))
    }
}

const CRASHED: ReadError = ReadError::Crashed {
    megabytes: MEGABYTES,
};

impl Default for Isolated {
    fn default() -> Self {
        Self::new()
    }
}

#[async_trait]
impl Reader for Isolated {
    async fn read(&self, bytes: Vec<u8>, reading: &Reading) -> Result<Document, ReadError> {
        if bytes.len() + reading.chapters.bytes() <= SMALL_TEXT && is_text(&bytes) {
            return TextOnly.read(bytes, reading).await;
        }
        self.in_child(bytes, Errand::Reading(reading.clone())).await
    }

    async fn mark(&self, bytes: Vec<u8>, marking: &Marking) -> Result<Marked, ReadError> {
        self.in_child(bytes, Errand::Marking(marking.clone())).await
    }
}

/// When this process was started to read a file, does so and gives its exit code. Call it before
/// any thread is started.
pub fn serve_as_child() -> Option<ExitCode> {
    std::env::args_os()
        .nth(1)
        .filter(|first| first == ARGUMENT)?;
    // A panic's message can quote the file.
    panic::set_hook(Box::new(|_| {}));
    caps::memory((MEGABYTES << 20) as u64);
    Some(answer().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn answer() -> io::Result<()> {
    let (mut input, mut request, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut request)?;
    input.read_to_end(&mut bytes)?;
    bytes.shrink_to_fit();
    // The request holds any chapters.
    let (seconds, began) = (seconds_for(bytes.len() + request.len()), Instant::now());
    // This ends a child whose parent was killed first.
    let allow = || caps::time(began.elapsed().as_secs() + seconds + 2);
    let (_, last) = (allow(), Cell::new(began));
    let progress = || {
        if last.get().elapsed() >= BETWEEN_SIGNS {
            last.set(Instant::now());
            let mut output = io::stdout();
            let _ = output
                .write_all(b" ")
                .and_then(|()| output.flush())
                .and_then(|()| allow());
        }
    };
    match serde_json::from_str(&request)? {
        Errand::Reading(own) => send(
            bytes,
            |bytes| crate::read_reporting(bytes, &own, &progress),
            &progress,
        ),
        Errand::Marking(own) => send(
            bytes,
            |bytes| crate::mark_reporting(bytes, &own, &progress),
            &progress,
        ),
    }
}

fn send<T: Serialize>(
    bytes: Vec<u8>,
    work: impl FnOnce(&[u8]) -> Result<T, ReadError>,
    progress: &dyn Fn(),
) -> io::Result<()> {
    let read = panic::catch_unwind(AssertUnwindSafe(|| work(&bytes)));
    drop(bytes);
    progress();
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut output, &read.unwrap_or(Err(CRASHED)))?;
    output.flush()
}

fn seconds_for(bytes: usize) -> u64 {
    LEAST_SECONDS.max(SECONDS_A_MEGABYTE * (bytes >> 20) as u64)
}
