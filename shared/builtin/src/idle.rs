//! Knows the few sentences that surely state nothing. Any other is weighed.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::without_marks;
use tribunal_text::words::content_words;

/// A sentence made only of these, and of words such as "the", speaks to the reader or of the text.
const IDLE_WORDS: &str = "absolutely abstract acknowledgements aims analysis answer appendix article \
    assist background based best bibliography brief certainly conclusion conclusions contents course \
    data dear details discussion else enjoy executive feel findings follow following follows free \
    given glad good happy hello help helpful hi history hope i'd information instructions introduction \
    key know let luck main methods need news notes ok okay overview passages please points provided \
    question questions recommendations references regards results sources steps structured summary \
    sure text thank thanks things";

pub(crate) fn states_nothing(claim: &Claim) -> bool {
    let Some(context) = claim
        .context
        .as_ref()
        .filter(|_| !claim.is_bare_answer() || claim.text.ends_with(':'))
    else {
        return false;
    };
    let plain = without_own_length(&without_marks(&claim.text, &context.marks));
    let idle = Vec::from_iter(content_words(IDLE_WORDS).map(|own| own.term));
    let words = Vec::from_iter(content_words(&plain).map(|own| own.term));
    // A heading of one word names its subject, and says nothing of it.
    context.is_heading && words.len() == 1 && !is_assertion(&plain)
        // A longer question can assert, as "Why was the mayor jailed?" does.
        || plain.trim_end().ends_with(['?', '？'])
            && words.iter().filter(|own| !idle.contains(own)).count() <= 1
        || (!words.is_empty() || plain.ends_with(':'))
            && words.iter().all(|own| idle.contains(own))
            && !is_assertion(&plain)
}

/// "Here is a summary in 80 words:" counts only itself.
fn without_own_length(text: &str) -> String {
    let lead = [" words:", " words or less:"]
        .iter()
        .find_map(|end| text.strip_suffix(end));
    let lead = lead.map(|lead| {
        lead.trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end()
    });
    lead.map_or(text.to_owned(), |lead| {
        format!("{}:", lead.trim_end_matches(" within"))
    })
}

/// "The results were good" is made of idle words too.
fn is_assertion(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_verb =
        |word: &str| ["is", "are", "was", "were", "has", "had", "not", "no"].contains(&word);
    !lower
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word == "here")
        && !lower.contains("follow")
        && !lower.contains(" if ")
        && lower.split(' ').any(is_verb)
}

#[cfg(test)]
mod tests {
    use tribunal_core::claim::Context;

    use super::*;

    #[test]
    fn only_bare_questions_courtesies_and_bare_headings_state_nothing() {
        let is_idle = |text: &str, is_heading| {
            let context = Some(Context {
                is_heading,
                ..Context::default()
            });
            states_nothing(&Claim {
                context,
                ..Claim::new(text)
            })
        };
        for text in [
            "Why did it close?",
            "Here is a brief summary:",
            "I hope this helps!",
            "Sure!",
            "Here's the summary within 70 words:",
            "Here is why:",
        ] {
            assert!(is_idle(text, false), "{text}");
        }
        assert!(is_idle("Results and discussion", true) && is_idle("Mills", true));
        for text in [
            "Of course, the mayor was jailed for fraud.",
            "Certainly the bridge is unsafe.",
            "The results were good.",
            "Mayor jailed",
            "The mayor confessed in 70 words:",
            "Did you know that the mayor was jailed?",
            "The mayor was jailed for fraud, so who signs the cheques?",
            "It is not.",
            "There were no results.",
        ] {
            assert!(!is_idle(text, false) && !is_idle(text, true), "{text}");
        }
        assert!(!is_idle("Paris", false));
    }
}
