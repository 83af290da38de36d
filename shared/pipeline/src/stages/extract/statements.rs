//! Tells a sentence that states something from one that does not, where no model can be asked.
//!
//! When in doubt it is a statement: one that is left out is never checked.

use tribunal_core::claim::checks::{only_declines, without_markers};
use tribunal_text::sentences;
use tribunal_text::words::content_words;

/// What a writer says to the reader, and not about the subject.
const COURTESIES: [&str; 16] = [
    "sure",
    "certainly",
    "of course",
    "i hope",
    "hope this",
    "hope that",
    "let me know",
    "please let me know",
    "feel free",
    "thank you",
    "thanks",
    "i'd be happy",
    "i'm happy",
    "good luck",
    "enjoy",
    "dear",
];
const LONGEST_COURTESY: usize = 16;
/// A lead-in that begins so only announces what follows, even with a figure in it.
const ANNOUNCEMENTS: [&str; 6] = [
    "here",
    "below",
    "the following",
    "sure",
    "based on",
    "summary",
];
const SHORTEST_LEAD_IN_WITH_A_CLAIM: usize = 5;

/// Whether a text declines to answer, and states nothing besides.
pub(crate) fn is_refusal(text: &str) -> bool {
    let all = sentences::split(text).into_iter().map(|at| &text[at]);
    all.clone().any(only_declines) && all.filter(|own| states_something(own)).all(only_declines)
}

pub(super) fn states_something(sentence: &str) -> bool {
    let plain = without_markers(sentence).to_lowercase().replace('’', "'");
    let plain = plain.trim_matches(|c: char| c.is_whitespace() || "*_()-•".contains(c));
    let begins = |opening: &&str| {
        let rest = plain.strip_prefix(opening);
        rest.is_some_and(|rest| {
            !rest.starts_with(char::is_alphanumeric) && !rest.starts_with(" to ")
        })
    };
    let (words, has_figure) = (
        plain.split_whitespace().count(),
        plain.contains(char::is_numeric),
    );
    match plain.chars().next_back() {
        Some('?' | '？') => false,
        Some(':') => {
            has_figure
                && !plain.contains("follow")
                && words >= SHORTEST_LEAD_IN_WITH_A_CLAIM
                && !ANNOUNCEMENTS.iter().any(begins)
        }
        _ if words <= LONGEST_COURTESY && !has_figure && COURTESIES.iter().any(begins) => false,
        _ => content_words(plain)
            .any(|word| word.term.contains(char::is_alphabetic) || word.term.len() > 2),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn questions_lead_ins_and_courtesies_state_nothing() {
        for sentence in [
            "Why did it close?",
            "There were three causes:",
            "**Step 2:**",
            "Here is a summary of the report in 100 words:",
            "I hope this helps!",
            "Sure!",
            "3.",
            "[12]",
        ] {
            assert!(!states_something(sentence), "{sentence}");
        }
        for sentence in [
            "It closed.",
            "Paris",
            "1889",
            "Sales rose by 40% in three regions:",
            "Thanks to the grant, the school reopened.",
            "Surely it fell.",
            "She asked, \"Why?\"",
        ] {
            assert!(states_something(sentence), "{sentence}");
        }
    }
}
