//! Which source this process was built from.
//!
//! A binary hands that down at start. Compiled in here, it would rebuild every crate at each commit.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::OnceLock;

use crate::result::caveat::Doubt;

const UNKNOWN: &str = "unknown";
const DIRTY: &str = "-dirty";
const SHORT: usize = 12;

static LABEL: OnceLock<&'static str> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Build<'a> {
    /// The commit, or `unknown`.
    pub sha: &'a str,
    /// Whether the source differed from that commit. `None` when the commit is unknown.
    pub dirty: Option<bool>,
}

/// `label` is `COMMIT`, `COMMIT-dirty` or `unknown`. The first call stands.
pub fn identify(label: &'static str) {
    LABEL.get_or_init(|| label);
}

pub fn current() -> Build<'static> {
    Build::labelled(LABEL.get().unwrap_or(&UNKNOWN))
}

/// A doubt when one run's parts name different builds, as they do in a half-updated stack.
pub fn mixture<'a>(builds: impl IntoIterator<Item = Option<&'a str>>) -> Option<Doubt> {
    let named = builds.into_iter().map(|b| b.unwrap_or(UNKNOWN).to_owned());
    let distinct = Vec::from_iter(BTreeSet::from_iter(named));
    (distinct.len() > 1).then_some(Doubt::MixedBuilds(distinct))
}

impl<'a> Build<'a> {
    pub fn labelled(label: &'a str) -> Self {
        let (sha, dirty) = match label.strip_suffix(DIRTY) {
            Some(sha) => (sha, Some(true)),
            None => (label, (label != UNKNOWN).then_some(false)),
        };
        Self { sha, dirty }
    }

    /// The form that a stage's record holds. `None` when the commit is unknown.
    pub fn short(self) -> Option<String> {
        let sha = self.sha.get(..SHORT).unwrap_or(self.sha);
        self.dirty.map(|_| Build { sha, ..self }.to_string())
    }

    /// Whether both are known and the same. Either commit may be abbreviated.
    pub fn is(self, other: Build) -> bool {
        let is_same = self.sha.starts_with(other.sha) || other.sha.starts_with(self.sha);
        let are_named = !self.sha.is_empty() && !other.sha.is_empty();
        is_same && are_named && self.dirty.is_some() && self.dirty == other.dirty
    }
}

impl fmt::Display for Build<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.dirty == Some(true) { DIRTY } else { "" };
        write!(f, "{}{mark}", self.sha)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_form_keeps_the_dirt() {
        let short = |label| Build::labelled(label).short();
        assert_eq!(short("0123456789abcdef").unwrap(), "0123456789ab");
        assert_eq!(short("0123456789abc-dirty").unwrap(), "0123456789ab-dirty");
        assert_eq!(short("unknown"), None);
    }

    #[test]
    fn a_dirty_or_unknown_build_is_not_the_commit() {
        let is = |a, b| Build::labelled(a).is(Build::labelled(b));
        assert!(is("0123456789", "0123456") && is("0123456-dirty", "01234567-dirty"));
        assert!(!is("0123456", "0123457") && !is("0123456-dirty", "0123456"));
        assert!(!is("unknown", "unknown") && !is("", "0123456"));
    }

    #[test]
    fn only_different_builds_give_a_warning() {
        assert_eq!(mixture([Some("a"), Some("a")]), None);
        assert_eq!(mixture([None, None]), None);
        let warning = mixture([Some("b"), None, Some("a"), Some("b")])
            .unwrap()
            .to_string();
        assert!(warning.contains("(a, b, unknown)"), "{warning}");
    }
}
