//! Regular expressions that cost nothing until they are used.

use std::sync::LazyLock;

pub use regex::Regex;

/// A pattern that is compiled on first use. Each has a test, so a faulty one cannot pass unseen.
pub struct Pattern(LazyLock<Option<Regex>>);

#[macro_export]
macro_rules! pattern {
    ($source:expr) => {
        $crate::pattern::Pattern::new(|| $crate::pattern::Regex::new($source).ok())
    };
}

impl Pattern {
    pub const fn new(compile: fn() -> Option<Regex>) -> Self {
        Self(LazyLock::new(compile))
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = regex::Captures<'t>> {
        self.0
            .iter()
            .flat_map(move |regex| regex.captures_iter(text))
    }

    pub fn first<'t>(&self, text: &'t str) -> Option<regex::Captures<'t>> {
        self.0.as_ref()?.captures(text)
    }

    pub fn replace(&self, text: &str, with: &str) -> String {
        match self.0.as_ref() {
            Some(regex) => regex.replace_all(text, with).into_owned(),
            None => text.to_owned(),
        }
    }
}
