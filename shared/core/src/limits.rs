//! The limits that the code enforces. Pages and tool descriptions are rendered from these.

use std::time::Duration;

pub const CLAIM_CHARS: usize = 2_000;
pub const QUESTION_CHARS: usize = 4_000;
pub const CONCEPT_NAME_CHARS: usize = 200;
/// For each of a concept's description, context and prior reasoning.
pub const CONCEPT_TEXT_CHARS: usize = 30_000;
pub const DOCUMENT_CHARS: usize = 2_000_000;
/// For a text of which only the references are checked.
pub const BIBLIOGRAPHY_CHARS: usize = 10_000_000;
/// Those past this many are counted, and not listed.
pub const MAX_REFERENCES: usize = 2_000;
/// How many of the sources that one sentence cites are read for it.
pub const CITATIONS_A_CLAIM: usize = 4;
/// How many of a draft's sentences one run takes up.
pub const MAX_CLAIMS: usize = 10_000;
pub const DOCUMENT_SENTENCES: usize = 2 * MAX_CLAIMS;
pub const EVIDENCE_DOCUMENTS: usize = 5_000;
/// Titles and URLs count towards this too.
pub const EVIDENCE_BYTES: usize = 2 * 1024 * 1024;
/// For files that are read on the caller's own machine.
pub const LOCAL_EVIDENCE_BYTES: usize = 100 * 1024 * 1024;
/// Above the limit on text, because a file is often mostly not text.
pub const FILE_BYTES: usize = 128 * 1024 * 1024;
/// For a file that is sent to a shared server ahead of its request.
pub const UPLOAD_BYTES: usize = 25 * 1024 * 1024;
/// How long an upload has to arrive, and to be used.
pub const UPLOAD_SECONDS: u64 = 10 * 60;
/// The files and addresses that one call to a server may have read.
pub const FILES_A_CALL: usize = 100;
/// Tavily takes 150 at most.
pub const EXCLUDED_DOMAINS: usize = 100;
pub const REQUEST_BYTES: usize = 4 * 1024 * 1024;
/// For a request that was sent in gzip, once it is inflated.
pub const INFLATED_REQUEST_BYTES: usize = 32 * 1024 * 1024;
/// The size of a result, or of one page of it, below `detail: full`.
pub const RESULT_BYTES: usize = 60_000;
/// A reply holds a page twice, and a Lambda function that does not stream can send 4 MB.
pub const FULL_PAGE_BYTES: usize = 1024 * 1024;
pub const TEMPLATE_BYTES: usize = 256 * 1024;

pub const DEFAULT_WAIT_SECONDS: u64 = 45;
pub const MAX_WAIT_SECONDS: u64 = 280;

/// A run that is still open after this long is ended as incomplete.
pub const RUN_TIME: Duration = Duration::from_secs(60 * 60);
/// How long a result can be collected after its run ended.
pub const RESULT_LIFETIME: Duration = Duration::from_secs(15 * 60);
pub const HISTORY_DAYS: u64 = 90;
pub const HISTORY_RUNS: usize = 1_000;

/// A limit as people write it, such as `30,000`.
pub fn grouped(number: usize) -> String {
    tribunal_text::figures::grouped(number.into())
}
