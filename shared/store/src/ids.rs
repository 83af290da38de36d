//! The names of runs and owners.

use std::fmt;

use aws_lc_rs::{digest::SHA256, rand};
use serde::{Deserialize, Serialize};
use tribunal_core::refusal::Refusal;

use crate::error::StoreError;

const ID_BYTES: usize = 16;
const OWNER_NAME_CHARS: usize = 64;

/// For an anonymous caller this is the only credential, so `Debug` shows the [`RunKey`] instead.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunId(String);

impl RunId {
    pub fn generate() -> Result<Self, StoreError> {
        random_hex(ID_BYTES).map(Self)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        is_id(text).then(|| Self(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> RunKey {
        RunKey(digest(self.0.as_bytes())[..2 * ID_BYTES].to_owned())
    }
}

impl fmt::Debug for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key().fmt(f)
    }
}

/// The digest of a [`RunId`], which storage, execution names and logs use in its place.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RunKey(String);

impl RunKey {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RunKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let key = is_id(&text).then_some(Self(text));
        key.ok_or("a run's key is 32 hexadecimal digits")
    }
}

impl fmt::Display for RunKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Someone who proved who they are. Named and OAuth owners can never collide.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner(String);

impl Owner {
    /// The person at the terminal. An access key made for the owner `local` is the same person.
    pub fn local() -> Self {
        Self("name:local".to_owned())
    }

    /// The owner of an access key.
    pub fn named(name: &str) -> Result<Self, Refusal> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._@+-".contains(c);
        if !(1..=OWNER_NAME_CHARS).contains(&name.len()) || !name.chars().all(is_allowed) {
            return Err(Refusal::invalid(format!(
                "An owner's name is 1 to {OWNER_NAME_CHARS} letters, digits or any of . _ @ + -. Choose another."
            )));
        }
        Ok(Self(format!("name:{name}")))
    }

    /// The subject of a validated token. Only a digest is kept, since a subject can be an address.
    pub fn from_token(issuer: &str, subject: &str) -> Self {
        let both = format!("{}:{issuer}{subject}", issuer.len());
        Self(format!("oauth:{}", digest(both.as_bytes())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(aws_lc_rs::digest::digest(&SHA256, bytes))
}

/// The [`digest`] of its JSON, which is never held whole.
pub fn digest_of(value: &impl serde::Serialize) -> String {
    struct Hashing(aws_lc_rs::digest::Context);
    impl std::io::Write for Hashing {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut hashing = Hashing(aws_lc_rs::digest::Context::new(&SHA256));
    // Writing here cannot fail, and what has no JSON is known by as much of it as has.
    let _ = serde_json::to_writer(std::io::BufWriter::new(&mut hashing), value);
    hex::encode(hashing.0.finish())
}

pub fn random_hex(bytes: usize) -> Result<String, StoreError> {
    let mut random = vec![0; bytes];
    rand::fill(&mut random).map_err(|_| StoreError::Unavailable("no random bytes".to_owned()))?;
    Ok(hex::encode(random))
}

fn is_id(text: &str) -> bool {
    text.len() == 2 * ID_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
