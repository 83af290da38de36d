//! The `--results` file: one line for each row as it ends, from which `batch` and `eval` resume.
//!
//! What a row has paid for before it ends goes to a second file beside it, so that even a process
//! that is killed loses only the calls that were under way.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tribunal_core::result::{RunResult, Status};
use tribunal_pipeline::Reusable;

use crate::error::CliError;
use crate::rows::Row;

const OPENING: &[u8] = br#"{"row":""#;

/// Of a row's content and of all that bears on its result. Its id and its place are no part of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RowKey(u128);

/// Does nothing when no file was named.
pub struct Results(Option<Files>);

struct Files {
    ended: File,
    begun: File,
    begun_path: PathBuf,
    /// Where each row's last line begins in `ended`. Only rows of earlier batches are in these two.
    offsets: HashMap<RowKey, u64>,
    paid: HashMap<RowKey, Reusable>,
}

pub enum Known {
    Done(Box<RunResult>),
    CutShort(Box<RunResult>),
    /// Empty for a row that is new.
    Begun(Reusable),
}

#[derive(Deserialize)]
struct Entry {
    row: String,
    status: Option<Status>,
    #[serde(default)]
    paid: Reusable,
}

impl RowKey {
    pub fn of(setup: &str, row: &Row) -> Self {
        let digest = tribunal_store::digest((row.digest() + setup).as_bytes());
        Self(u128::from_str_radix(&digest[..32], 16).unwrap_or_default())
    }
}

impl Results {
    pub fn open(path: Option<&Path>, input: &Path) -> Result<Self, CliError> {
        let open = |path: &Path| {
            let refuse = |cause: String| {
                CliError::invalid(format!(
                    "--results {}: {cause}. Choose another file.",
                    path.display()
                ))
            };
            match fs::canonicalize(path)
                .is_ok_and(|own| fs::canonicalize(input).is_ok_and(|input| input == own))
            {
                true => Err(refuse("it is the input".to_owned())),
                false => Files::open(path).map_err(|error| refuse(error.to_string())),
            }
        };
        path.map(open).transpose().map(Self)
    }

    pub fn of(&self, key: RowKey) -> Result<Known, CliError> {
        let Some(files) = &self.0 else {
            return Ok(Known::Begun(Reusable::new()));
        };
        let paid = files.paid.get(&key).cloned().unwrap_or_default();
        let earlier = files
            .offsets
            .get(&key)
            .map(|offset| files.result_at(*offset))
            .transpose();
        Ok(match earlier.map_err(failed)?.flatten() {
            Some(result) if result.status == Status::Complete => Known::Done(result),
            Some(mut result) => {
                result.reusable.extend(paid);
                Known::CutShort(result)
            }
            None => Known::Begun(paid),
        })
    }

    pub fn add(&self, key: RowKey, id: &Value, result: &RunResult) -> Result<(), CliError> {
        #[derive(Serialize)]
        struct Ended<'a> {
            id: &'a Value,
            #[serde(flatten)]
            result: &'a RunResult,
        }
        self.0.as_ref().map_or(Ok(()), |files| {
            append(&files.ended, key, Ended { id, result }).map_err(failed)
        })
    }

    pub fn keep(&self, key: RowKey, reusable: Reusable) {
        if let Some(files) = self.0.as_ref().filter(|_| !reusable.is_empty()) {
            // A full disk is reported when the row ends.
            let _ = append(&files.begun, key, HashMap::from([("paid", reusable)]));
        }
    }

    /// The second file is of no more use once every row has ended.
    pub fn close(&self, is_whole: bool) {
        if let Some(files) = self.0.as_ref().filter(|_| is_whole) {
            let _ = fs::remove_file(&files.begun_path);
        }
    }
}

impl Files {
    fn open(path: &Path) -> io::Result<Self> {
        let (mut offsets, mut paid, mut is_done) = (
            HashMap::new(),
            HashMap::<RowKey, Reusable>::new(),
            HashMap::new(),
        );
        let ended = scan(path, |key, offset, entry| {
            offsets.insert(key, offset);
            is_done.insert(key, entry.status == Some(Status::Complete));
        })?;
        let begun_path = path.with_added_extension("begun");
        let begun = scan(&begun_path, |key, _, entry| {
            if is_done.get(&key) != Some(&true) {
                paid.entry(key).or_default().extend(entry.paid);
            }
        })?;
        Ok(Self {
            ended,
            begun,
            begun_path,
            offsets,
            paid,
        })
    }

    fn result_at(&self, offset: u64) -> io::Result<Option<Box<RunResult>>> {
        let (mut reader, mut line) = (BufReader::new(&self.ended), String::new());
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_line(&mut line)?;
        Ok(serde_json::from_str(&line).ok())
    }
}

/// Opens a file to add to, after handing `take` each whole line that it has.
fn scan(path: &Path, mut take: impl FnMut(RowKey, u64, Entry)) -> io::Result<File> {
    let mut file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    let (mut reader, mut line, mut offset) = (BufReader::new(&file), Vec::new(), 0);
    let mut is_closed = true;
    while reader.read_until(b'\n', &mut line)? > 0 {
        let own = line.trim_ascii_end();
        if !own.starts_with(OPENING) && !OPENING.starts_with(own) {
            return Err(io::Error::other(
                "it holds something other than a batch's results, such as an earlier version's scores",
            ));
        }
        // A line that an interruption cut short is skipped, and its row is checked again.
        if let Ok(entry) = serde_json::from_slice::<Entry>(own)
            && let Ok(key) = u128::from_str_radix(&entry.row, 16)
        {
            take(RowKey(key), offset, entry);
        }
        (offset, is_closed) = (offset + line.len() as u64, line.ends_with(b"\n"));
        line.clear();
    }
    if !is_closed {
        file.write_all(b"\n")?;
    }
    Ok(file)
}

fn append(mut file: &File, key: RowKey, rest: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        row: String,
        #[serde(flatten)]
        rest: T,
    }
    let row = format!("{:032x}", key.0);
    file.write_all((serde_json::to_string(&Line { row, rest })? + "\n").as_bytes())
}

fn failed(error: io::Error) -> CliError {
    CliError::failed(format!("--results could not be used: {error}."))
}
