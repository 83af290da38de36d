//! The documents of a call: texts as they are, and files, addresses and paths once they are read.

use std::path::PathBuf;
use std::sync::LazyLock;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use futures::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;
use tribunal_core::files::{File, Files, Skipped, sha256};
use tribunal_core::limits::{self, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_core::task::CallerDocument;
use tribunal_documents::{Hint, Reading, is_packed};
use tribunal_sources::{Fetcher, read_address};

use crate::call::Call;
use crate::disk::{Disk, Roots};
use crate::tools::schema::UNLISTED;
use crate::{admission, uploads};

const FILES_AT_ONCE: usize = 4;
/// For a server, which many callers share.
const MOST_FETCHED_BYTES: usize = 16 << 20;
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Given {
    title: Option<String>,
    /// Fetched if alone.
    url: Option<String>,
    text: Option<String>,
    name: Option<String>,
    /// Base64.
    data: Option<String>,
    /// Stdio only.
    path: Option<String>,
    #[schemars(description = UNLISTED)]
    upload: Option<String>,
    // Of the file that `data` was packed from.
    #[schemars(description = UNLISTED)]
    sha256: Option<String>,
    // Why the command could not read it.
    #[schemars(description = UNLISTED)]
    unread: Option<String>,
}

/// What is still to be read.
#[derive(Default)]
pub(super) struct Supply {
    draft: Option<(Wanted, AsWhat)>,
    evidence: Vec<Wanted>,
    skipped: Vec<Skipped>,
    /// Of the texts, which share the limit.
    text_bytes: usize,
}

type AsWhat = fn(Hint) -> Reading;

struct Wanted {
    name: Option<String>,
    url: Option<String>,
    source: Content,
}

enum Content {
    /// With the digest of the file that they were packed from, if they were.
    Bytes(Vec<u8>, Hint, Option<String>),
    Upload(String, Hint),
    Address(String),
    Path(String),
}

impl Supply {
    /// Gives the texts back, for the task.
    pub fn of(documents: Vec<Given>) -> Result<(Self, Vec<CallerDocument>), Refusal> {
        let (mut supply, mut texts) = (Self::default(), Vec::new());
        for (index, given) in documents.into_iter().enumerate() {
            match given {
                Given {
                    unread: Some(mut cause),
                    title,
                    name,
                    ..
                } => {
                    cause.truncate(cause.floor_char_boundary(limits::CLAIM_CHARS));
                    let name = title
                        .or(name)
                        .unwrap_or_else(|| format!("documents[{index}]"));
                    supply.skipped.push(Skipped { name, cause });
                }
                Given {
                    text: Some(text),
                    data: None,
                    path: None,
                    unread: None,
                    upload: None,
                    title,
                    name,
                    url,
                    ..
                } => {
                    supply.text_bytes += text.len();
                    texts.push(CallerDocument {
                        title: title.or(name),
                        url,
                        text,
                    });
                }
                given => supply
                    .evidence
                    .push(given.wanted(&format!("documents[{index}]"))?),
            }
        }
        if supply.evidence.len() > limits::FILES_A_CALL {
            return Err(Refusal::too_large(format!(
                "documents has {} files and addresses, and the limit is {}. Give fewer, or give their text.",
                supply.evidence.len(),
                limits::FILES_A_CALL
            )));
        }
        Ok((supply, texts))
    }

    pub fn has_evidence(&self) -> bool {
        !self.evidence.is_empty() || !self.skipped.is_empty()
    }

    pub fn with_draft(self, draft: Option<Given>, reading: AsWhat) -> Result<Self, Refusal> {
        let draft = draft.map(|given| given.wanted("document")).transpose()?;
        let draft = draft.map(|draft| (draft, reading));
        Ok(Self { draft, ..self })
    }

    /// A file that cannot be read refuses the call. One in a folder only gives a caveat.
    pub async fn read(mut self, call: &Call, uses_operator_models: bool) -> Result<Files, Refusal> {
        let (mut files, skipped) = (Files::default(), std::mem::take(&mut self.skipped));
        if self.draft.is_some() || !self.evidence.is_empty() {
            let wanted = self
                .evidence
                .iter()
                .chain(self.draft.iter().map(|own| &own.0));
            let uploaded = Vec::from_iter(wanted.filter_map(Wanted::upload));
            // Boxed, so that a call does not hold the room for reading while it waits for its run.
            let read = Box::pin(async {
                admission::admit_files(call, uses_operator_models).await?;
                self.read_admitted(call).await
            });
            let read = read.await;
            // Whatever came of it, so that no upload outlives the start of its run.
            uploads::erase(call, &uploaded).await;
            files = read?;
        }
        files.skipped.extend(skipped);
        Ok(files)
    }

    async fn read_admitted(self, call: &Call) -> Result<Files, Refusal> {
        let limit = if call.caller.is_local() || call.app.config.is_private {
            limits::LOCAL_EVIDENCE_BYTES
        } else {
            limits::EVIDENCE_BYTES
        };
        let (on_disk, others): (Vec<_>, Vec<_>) = self
            .evidence
            .into_iter()
            .partition(|own| own.path().is_some());
        let mut files = from_disk(call, self.draft.as_ref(), &on_disk).await?;
        files.is_unordered |= !on_disk.is_empty() && !others.is_empty();
        if let Some((draft, reading)) = self.draft.filter(|_| files.draft.is_none()) {
            files.draft = Some(draft.read(call, reading).await?);
        }
        let mut used = self.text_bytes + files.evidence_bytes();
        let room = limit.saturating_sub(used);
        let reads: Vec<_> = others
            .into_iter()
            .map(|own| own.read(call, move |hint| Reading::evidence(hint, room)))
            .collect();
        let mut reads = stream::iter(reads).buffered(FILES_AT_ONCE);
        while used <= limit
            && let Some(file) = reads.try_next().await?
        {
            used += file.bytes();
            files.evidence.push(file);
        }
        if used > limit {
            return Err(Refusal::too_large(format!(
                "documents holds more than the limit of {} bytes of text. Give fewer, or split them over several calls.",
                grouped(limit)
            )));
        }
        Ok(files)
    }
}

impl Given {
    fn wanted(self, field: &str) -> Result<Wanted, Refusal> {
        let hint = Hint::from_file_name(
            self.name
                .as_deref()
                .or(self.title.as_deref())
                .unwrap_or_default(),
        );
        if self.unread.is_some() {
            return Err(Refusal::invalid(format!(
                "{field} is unread, so there is nothing to check."
            )));
        }
        let source = match (self.text, self.data, self.path, &self.url) {
            (None, None, None, _) if let Some(id) = self.upload => Content::Upload(id, hint),
            (Some(text), None, None, _) => Content::Bytes(text.into_bytes(), hint, None),
            (None, Some(data), None, _) => {
                let is_digest = |own: &String| {
                    own.len() == 64 && own.bytes().all(|byte| byte.is_ascii_hexdigit())
                };
                Content::Bytes(decoded(&data, field)?, hint, self.sha256.filter(is_digest))
            }
            (None, None, Some(path), _) => Content::Path(path),
            (None, None, None, Some(url)) => Content::Address(url.clone()),
            (None, None, None, None) => {
                return Err(Refusal::invalid(format!(
                    "{field}.text is missing or blank. Give the text, or name and data, or a url to fetch."
                )));
            }
            _ => {
                return Err(Refusal::invalid(format!(
                    "{field} has more than one of text, data and path. Give one."
                )));
            }
        };
        let name = self.title.or(self.name);
        if name
            .iter()
            .chain(&self.url)
            .any(|label| label.len() > limits::CLAIM_CHARS)
        {
            return Err(Refusal::too_large(format!(
                "{field} has a name or a url of more than {} bytes. Shorten it.",
                grouped(limits::CLAIM_CHARS)
            )));
        }
        Ok(Wanted {
            name,
            url: self.url,
            source,
        })
    }
}

impl Wanted {
    fn upload(&self) -> Option<String> {
        match &self.source {
            Content::Upload(id, _) => Some(id.clone()),
            _ => None,
        }
    }

    fn path(&self) -> Option<&str> {
        match &self.source {
            Content::Path(path) => Some(path),
            _ => None,
        }
    }

    async fn read(
        self,
        call: &Call,
        reading: impl FnOnce(Hint) -> Reading,
    ) -> Result<File, Refusal> {
        static FETCHER: LazyLock<Fetcher> = LazyLock::new(Fetcher::new);
        let reader = &*call.app.reader;
        match self.source {
            Content::Upload(id, hint) => {
                let read = uploads::holding(call, &id)?.read(&id, &reading(hint)).await;
                let (document, digest) = read
                    .map_err(|error| error.refusal(self.name.as_deref().unwrap_or("An upload")))?;
                Ok(File::new(self.name, self.url, document).with_digest(digest))
            }
            Content::Bytes(bytes, hint, packed) => {
                let sha256 = if is_packed(&bytes) {
                    packed
                } else {
                    Some(sha256(&bytes))
                };
                let read = reader.read(bytes, &reading(hint)).await;
                let document = read.map_err(|error| {
                    error.refusal(self.name.as_deref().unwrap_or("A file without a name"))
                })?;
                Ok(File {
                    sha256,
                    ..File::new(self.name, self.url, document)
                })
            }
            Content::Address(address) => {
                let most = if call.caller.is_local() {
                    limits::FILE_BYTES
                } else {
                    MOST_FETCHED_BYTES
                };
                let file = read_address(&FETCHER, reader, (&address, most), reading).await?;
                Ok(File {
                    name: self.name.or(file.name),
                    ..file
                })
            }
            Content::Path(_) => Err(no_disk()),
        }
    }
}

async fn from_disk(
    call: &Call,
    draft: Option<&(Wanted, AsWhat)>,
    evidence: &[Wanted],
) -> Result<Files, Refusal> {
    let (reading, draft) = (draft.map(|own| own.1), draft.and_then(|own| own.0.path()));
    if draft.is_none() && evidence.is_empty() {
        return Ok(Files::default());
    }
    let disk: &dyn Disk = call.app.disk.as_deref().ok_or_else(no_disk)?;
    let roots = Roots::of(&call.roots).await?;
    let draft = draft.map(|path| roots.resolve(path)).transpose()?;
    let paths = evidence
        .iter()
        .filter_map(Wanted::path)
        .map(|path| roots.resolve(path));
    let paths = paths.collect::<Result<Vec<PathBuf>, _>>()?;
    let read = match draft.as_deref().zip(reading) {
        Some((path, reading)) => Some(disk.draft(path, reading, &roots.0).await?),
        None => None,
    };
    let except = draft.as_deref().zip(read.as_ref());
    let mut files = disk.evidence(&paths, except, &roots.0).await?;
    files.draft = read;
    Ok(files)
}

fn no_disk() -> Refusal {
    Refusal::invalid(
        "path is read only over stdio, and never by a server. Give the file as name and data.",
    )
}

/// Takes wrapped lines, the alphabet for URLs, and a `data:` address.
fn decoded(data: &str, field: &str) -> Result<Vec<u8>, Refusal> {
    let bare = data.split_once(";base64,").map_or(data, |(_, bare)| bare);
    let plain = bare
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        });
    BASE64.decode(plain.collect::<Vec<u8>>()).map_err(|_| {
        Refusal::invalid(format!(
            "{field}.data is not base64. Encode the file's bytes, or give its words as text."
        ))
    })
}
