//! Knows a sentence that declines to answer.

use tribunal_text::words::{self, denies};

/// Such as "I don't know" or "The passages do not say", which no sentence of a source could bear out.
pub fn only_declines(sentence: &str) -> bool {
    let lower = words::spaced(sentence);
    let has = |any: &str| {
        any.split('|')
            .any(|some| lower.contains(&format!(" {some} ")))
    };
    let names_sources = has("passage|passages|the context|this context")
        && !has("passage of|context of|its passage|context for")
        || has("given|provided")
            && has("context|text|article|information|document|documents|source|sources");
    let is_about_saying = has(
        "provide|provided|mention|mentioned|specify|specified|contain|say|state|answer|answered|information|determine",
    );
    let is_unable = denies(sentence) || has("unable");
    let speaks_of_itself = [" i ", " i'm ", " sorry ", " unfortunately i ", " unable "]
        .iter()
        .any(|first| lower.starts_with(first));
    // What follows a turn may be the answer after all.
    let turns = has("but|however|although") && !has("sorry but|apologize but|apologise but");
    let cannot_say =
        speaks_of_itself && has("know|answer|sure|enough information|determine|help with");
    is_unable && !turns && (names_sources && is_about_saying || cannot_say)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_answer_is_told_from_a_denial_of_fact() {
        for sentence in [
            "I don't know.",
            "I’m sorry, but I cannot answer that.",
            "Unable to answer based on given passages.",
            "The provided documents do not mention its height.",
        ] {
            assert!(only_declines(sentence), "{sentence}");
        }
        for sentence in [
            "The bridge does not carry cars.",
            "The minister did not answer.",
            "The council did not provide any context for the closure.",
            "The passage of the act did not provide any money.",
            "The passage says that it opened in 1932.",
            "The context does not say when, but it opened in 1932.",
        ] {
            assert!(!only_declines(sentence), "{sentence}");
        }
    }
}
