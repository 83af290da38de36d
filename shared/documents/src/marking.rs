//! What is asked of whoever writes findings into a draft's own file.

use serde::{Deserialize, Serialize};
use tribunal_core::result::{Remark, RunResult};

use crate::hint::Hint;
use crate::reading::Reading;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    /// As the file was read for its check, so that the remarks' places count the same text.
    pub reading: Reading,
    /// Of the file that was checked. No other is marked.
    pub sha256: Option<String>,
    pub remarks: Vec<Remark>,
    /// RFC 3339, in UTC.
    pub at: String,
}

impl Marking {
    /// For the file that `result` is about.
    pub fn of(result: &RunResult, hint: Hint, remarks: Vec<Remark>, at: String) -> Self {
        Self {
            reading: Reading::for_result(result, hint),
            sha256: result.body.sha256().map(str::to_owned),
            remarks,
            at,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marked {
    #[serde(with = "base64_bytes")]
    pub bytes: Vec<u8>,
    /// The corrections that became tracked changes.
    pub made: usize,
    /// The ids of the findings whose edit has no sure place in the file.
    pub left: Vec<String>,
}

/// What a file is handed to another process for.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Reading(Reading),
    Marking(Marking),
}

mod base64_bytes {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        let text = String::deserialize(from)?;
        BASE64_STANDARD.decode(text).map_err(de::Error::custom)
    }
}
