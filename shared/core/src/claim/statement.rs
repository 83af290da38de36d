//! What is put to the judge.

use serde::{Deserialize, Serialize};

use tribunal_text::words;
use tribunal_text::words::lexicon::is_pronoun;

const BARE_WORDS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    /// For a draft's sentence.
    pub context: Option<Context>,
    /// What the caller's text answers.
    pub question: Option<String>,
}

/// What stands around a draft's sentence. It says what the sentence means, and is no evidence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    /// Its headings, outermost first, and its table's caption.
    pub under: Vec<String>,
    /// Lines further off that may govern it, such as its list's lead-in.
    pub frame: Vec<String>,
    /// For an item of a list, the line that ends in a colon before it. It is in `frame` or `before` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead_in: Option<String>,
    pub before: Vec<String>,
    pub after: Option<String>,
    pub is_heading: bool,
    /// It describes a concept, so it may only say what is meant to be done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_concept: bool,
    /// Its numbering and its citation marks, whose figures state nothing.
    pub marks: Vec<String>,
}

impl Context {
    /// The sentences just before, after what they stand under if that is not among them.
    pub fn earlier(&self) -> String {
        let under = self.under.last().filter(|own| !self.before.contains(own));
        Vec::from_iter(under.into_iter().chain(&self.before).map(String::as_str)).join(" ")
    }
}

pub(crate) fn has_pronoun(text: &str) -> bool {
    words::spans(text).any(|at| is_pronoun(&words::fold(&text[at])))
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

    pub(crate) fn is_of_concept(&self) -> bool {
        self.context.as_ref().is_some_and(|own| own.is_of_concept)
    }

    /// Its words, after the question where it needs that.
    pub fn in_full(&self) -> String {
        match self.question.as_ref().filter(|_| self.is_bare_answer()) {
            Some(question) => format!("{question} {}", self.text),
            None => self.text.clone(),
        }
    }

    /// The text before a draft's sentence, when it takes that to say who "he" or "it" is.
    pub fn antecedent(&self) -> Option<String> {
        let context = self.context.as_ref().filter(|_| has_pronoun(&self.text))?;
        Some(context.earlier()).filter(|earlier| !earlier.is_empty())
    }
}
