//! What is put to the judge.

use serde::{Deserialize, Serialize};

use tribunal_text::words;
use tribunal_text::words::lexicon::is_pronoun;

const BARE_WORDS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    /// For a claim that was found in a document.
    pub context: Option<Context>,
    /// What the caller's text answers.
    pub question: Option<String>,
}

/// The claim's own sentence and its neighbours. They say what it means, and are no evidence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub before: String,
    pub own: String,
    pub after: String,
}

impl Claim {
    /// One that stands alone.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            context: None,
            question: None,
        }
    }

    /// Such as "Yes." or "In 1932.", which says next to nothing without its question.
    pub fn is_bare_answer(&self) -> bool {
        let is_first = self.context.as_ref().is_none_or(|c| c.before.is_empty());
        self.question.is_some() && is_first && words::spans(&self.text).count() <= BARE_WORDS
    }

    /// Its words, after the question where it needs that.
    pub fn in_full(&self) -> String {
        match self.question.as_ref().filter(|_| self.is_bare_answer()) {
            Some(question) => format!("{question} {}", self.text),
            None => self.text.clone(),
        }
    }

    /// The text before the claim, when the claim is the document's own words and needs it to say
    /// who "he" or "it" is.
    pub fn antecedent(&self) -> Option<&str> {
        let context = self.context.as_ref().filter(|c| c.own == self.text)?;
        let mut all = words::spans(&self.text).map(|at| words::fold(&self.text[at]));
        all.any(|word| is_pronoun(&word)).then_some(&context.before)
    }
}
