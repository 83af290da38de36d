//! Turns a claim into the sentences that the model is asked about.

use std::ops::Range;

use tribunal_core::claim::checks::only_declines;
use tribunal_core::claim::{Claim, Context};
use tribunal_text::sentences;
use tribunal_text::wording::among;
use tribunal_text::words::{content_words, is_function_word};

use crate::answers;
use crate::pointers::bare;

const VERBS: &str = "is was are were has had have will can does did became began won took made \
    wrote built led left held went came said says gave got grew fell rose ran sold spent lost also";
const LONGEST_SUBJECT: usize = 6;

pub(crate) struct Statement<'a> {
    /// As the claim has it.
    pub words: &'a str,
    /// Without what only points to a source, and with a name for its opening pronoun.
    pub hypothesis: String,
    /// Whether the claim is the opposite of the hypothesis, as the answer "No." is.
    pub is_denied: bool,
    /// The text before it, when that may say what it is about.
    pub earlier: String,
}

impl<'a> Statement<'a> {
    /// Leaves out a sentence that only points to the sources, or says what they lack.
    pub fn all_of(claim: &'a Claim) -> Vec<Self> {
        let before = claim
            .context
            .as_ref()
            .map(Context::earlier)
            .unwrap_or_default();
        let statement = |at: Range<usize>| {
            let (words, own) = (&claim.text[at.clone()], &claim.text[..at.start]);
            let earlier = if own.is_empty() { &before } else { own };
            let question = claim.question.as_deref().filter(|_| earlier.is_empty());
            let answer = question
                .and_then(|question| answers::stated(question, words, claim.is_bare_answer()));
            let (hypothesis, is_denied) =
                answer.unwrap_or_else(|| (with_subject(&bare(words), earlier), false));
            let says_something =
                content_words(&hypothesis).next().is_some() || bare(words) == words;
            (says_something && !only_declines(words)).then_some(Self {
                words,
                hypothesis,
                is_denied,
                earlier: earlier.to_owned(),
            })
        };
        sentences::split(&claim.text)
            .into_iter()
            .filter_map(statement)
            .collect()
    }
}

/// Otherwise "He was born in 1950" would be borne out by anyone who was.
fn with_subject(sentence: &str, earlier: &str) -> String {
    let resolved = || {
        let (pronoun, rest) = sentence.split_once(' ')?;
        let is_dummy = pronoun == "It" && [" that ", " to "].iter().any(|word| rest.contains(word));
        if is_dummy || !["He", "She", "It", "They"].contains(&pronoun) {
            return None;
        }
        let mut before = sentences::split(earlier)
            .into_iter()
            .rev()
            .map(|at| bare(&earlier[at]));
        let last = before.find(|sentence| !sentence.starts_with(&format!("{pronoun} ")))?;
        let subject = subject(&last)?;
        let is_name = subject
            .iter()
            .all(|word| word.starts_with(char::is_uppercase))
            && subject[0] != "The";
        let is_plural = subject.last()?.ends_with('s') || subject.contains(&"and");
        let agrees = match pronoun {
            "It" => !is_plural,
            "They" => is_plural,
            _ => is_name,
        };
        agrees.then(|| format!("{} {rest}", subject.join(" ")))
    };
    resolved().unwrap_or_else(|| sentence.to_owned())
}

/// The words before the verb, where they are a plain name or noun phrase.
fn subject(sentence: &str) -> Option<Vec<&str>> {
    let is_dated = ["In ", "On ", "By ", "After "]
        .iter()
        .any(|word| sentence.starts_with(word));
    let main = if is_dated {
        sentence.split_once(", ")?.1
    } else {
        sentence
    };
    let is_verb = |word: &str| {
        let word = word.trim_end_matches('.');
        word.starts_with(char::is_lowercase) && (word.ends_with("ed") || among(VERBS, word))
    };
    let words: Vec<&str> = main.split(' ').take(LONGEST_SUBJECT + 1).collect();
    let verb = words.iter().position(|word| is_verb(word));
    let apposition = words
        .iter()
        .position(|word| word.ends_with(','))
        .map(|at| at + 1);
    let end = verb
        .into_iter()
        .chain(apposition)
        .min()
        .filter(|&end| end > 0)?;
    let subject: Vec<&str> = words[..end]
        .iter()
        .map(|word| word.trim_end_matches(','))
        .collect();
    let is_noun = |word: &&str| {
        !is_function_word(word) || ["the", "of", "and"].contains(&&*word.to_lowercase())
    };
    (subject.iter().all(is_noun) && !is_function_word(subject[end - 1])).then_some(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_pronoun_gets_the_subject_that_agrees_with_it() {
        for (earlier, sentence, resolved) in [
            (
                "Ada Lind was an engineer.",
                "She died in 1950.",
                "Ada Lind died in 1950.",
            ),
            (
                "The bridge opened. It is red.",
                "It closed.",
                "The bridge closed.",
            ),
            (
                "In 1932, the cables snapped.",
                "They were old.",
                "the cables were old.",
            ),
            ("The bridge opened.", "He died.", "He died."),
            (
                "The bridge opened.",
                "It is said that herons nest.",
                "It is said that herons nest.",
            ),
        ] {
            assert_eq!(with_subject(sentence, earlier), resolved);
        }
    }
}
