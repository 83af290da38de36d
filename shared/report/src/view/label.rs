//! How a report names a standing: a verdict, a severity, a kind of problem.

use serde::{Serialize, Serializer};

/// A word with a mark, so that colour never carries meaning alone.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Label {
    pub tone: Tone,
    pub mark: &'static str,
    pub word: String,
}

/// Ordered by how much a reader needs to see it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tone {
    Good,
    Neutral,
    Missing,
    Mixed,
    Bad,
}

impl Label {
    pub fn new(tone: Tone, word: impl Into<String>) -> Self {
        let (mark, word) = (tone.mark(), word.into());
        Self { tone, mark, word }
    }

    /// Neither good nor bad, and no open question either.
    pub fn plain(word: &str) -> Self {
        Self {
            mark: "•",
            ..Self::new(Tone::Neutral, word)
        }
    }

    pub fn marked(self, mark: &'static str) -> Self {
        Self { mark, ..self }
    }

    /// Good news under a grave caveat must not look like plain good news.
    pub fn weakened_if(self, is_weakened: bool) -> Self {
        match self.tone {
            Tone::Good if is_weakened => Self::new(Tone::Mixed, self.word + ", with a caveat"),
            _ => self,
        }
    }
}

impl Tone {
    /// Its class in the style sheet.
    pub fn name(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Neutral => "neutral",
            Self::Missing => "missing",
            Self::Mixed => "mixed",
            Self::Bad => "bad",
        }
    }

    fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Neutral => "?",
            Self::Missing => "–",
            Self::Mixed => "!",
            Self::Bad => "✗",
        }
    }
}

impl Serialize for Tone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
