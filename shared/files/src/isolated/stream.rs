//! Takes a child's answer as it comes, so that a large one is never held twice.

use std::io::{self, BufReader, Cursor, Read};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::mpsc::{Receiver, channel};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tribunal_documents::ReadError;

use super::CRASHED;

const CHUNK_BYTES: usize = 1 << 16;

/// Gives up when nothing has come for so many seconds.
pub(super) async fn receive<T: DeserializeOwned + Send + 'static>(
    mut output: impl AsyncRead + Unpin,
    seconds: u64,
) -> Result<T, ReadError> {
    let (sender, receiver) = channel(4);
    let chunks = BufReader::new(Chunks(receiver, Cursor::default()));
    let answer = spawn_blocking(move || serde_json::from_reader(chunks).ok());
    loop {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let read = timeout(Duration::from_secs(seconds), output.read_buf(&mut chunk)).await;
        let length = read.map_err(|_| ReadError::TooSlow { seconds })?;
        if length.unwrap_or(0) == 0 || sender.send(chunk).await.is_err() {
            break;
        }
    }
    drop(sender);
    answer.await.ok().flatten().unwrap_or(Err(CRASHED))
}

/// Those still to come, and the one that is being read.
struct Chunks(Receiver<Vec<u8>>, Cursor<Vec<u8>>);

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.position() == self.1.get_ref().len() as u64 {
            self.1 = Cursor::new(self.0.blocking_recv().unwrap_or_default());
        }
        Read::read(&mut self.1, buffer)
    }
}
