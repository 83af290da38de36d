//! The parts of a request that save money or time, and that a server may refuse.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub(crate) struct Options {
    /// Nothing is to be cached but what is marked.
    pub declines_caching: bool,
    pub marks_instructions: bool,
    pub sharing: Option<Sharing>,
    pub asks_low_effort: bool,
}

/// Each is given up alone, so that a refused mark does not leave whole prompts to be cached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Refused {
    pub cache_option: bool,
    pub sharing: bool,
    pub effort: bool,
}

/// What a request says of the opening that it shares with others.
#[derive(Debug, Clone)]
pub(crate) struct Sharing {
    /// Of the first turn. It ends between two characters.
    pub bytes: usize,
    pub mark: Option<Mark>,
    /// A field, and the value in it that leads equal openings to the same cache.
    pub key: Option<(&'static str, String)>,
    pub asks_brief_retention: bool,
}

/// None names a lifetime, since the default is the shortest everywhere.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// Anthropic's, which OpenRouter translates for OpenAI's models too.
    CacheControl,
    Breakpoint,
    CachePoint,
}

impl Refused {
    pub fn and(self, other: Self) -> Self {
        Self {
            cache_option: self.cache_option || other.cache_option,
            sharing: self.sharing || other.sharing,
            effort: self.effort || other.effort,
        }
    }
}
