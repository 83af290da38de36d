//! Knows the few sentences that surely state nothing. Any other is weighed.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::{names_a_text, without_marks};
use tribunal_text::wording::among;
use tribunal_text::words::lexicon::is_pronoun;
use tribunal_text::words::{self, content_words, denies, fold, is_function_word};

/// What papers and reports call their parts.
const SECTIONS: &str = "abstract acknowledgements aims analysis background conclusion conclusions \
    contents data discussion executive findings further future introduction key main materials \
    methods next notes overview points reading recommendations references related results work";
const INTERJECTIONS: &str = "certainly hello hi okay sure thanks";
const FINITE: &str = "is are was were has have had did does do will";

pub(crate) fn states_nothing(claim: &Claim) -> bool {
    let Some(context) = &claim.context else {
        return false;
    };
    let plain = without_marks(&claim.text, &context.marks);
    let plain = plain.trim_end();
    let all = Vec::from_iter(words::spans(plain).map(|at| fold(&plain[at])));
    let content = Vec::from_iter(all.iter().filter(|own| !is_function_word(own)));
    if plain.ends_with(':') && is_lead_in(&all, claim.question.as_deref().unwrap_or("")) {
        return true;
    }
    // "It failed" and "Why was he jailed?" have one word each, and assert it.
    let asserts = |own: &String| among(FINITE, own) || is_pronoun(own) || own.ends_with("ed");
    if claim.is_bare_answer() || denies(plain) || all.iter().any(asserts) {
        return false;
    }
    match context.is_heading {
        true if !plain.ends_with('!') => {
            content.len() == 1
                || !content.is_empty() && content.iter().all(|own| names_a_section(own))
        }
        _ if plain.ends_with('!') => matches!(&all[..], [own] if among(INTERJECTIONS, own)),
        _ => content.len() <= 1 && plain.ends_with(['?', '？']),
    }
}

pub(crate) fn names_a_section(word: &str) -> bool {
    among(SECTIONS, word) || names_a_text(word)
}

/// It points to what follows, and has only words for a text, or those of the `question`.
fn is_lead_in(all: &[String], question: &str) -> bool {
    let asked = Vec::from_iter(content_words(question).map(|own| own.term));
    let points = |word: &str| word == "here" || word.starts_with("follow");
    let word = |at: Option<usize>| at.and_then(|at| all.get(at)).map_or("", String::as_str);
    let is_idle = |(at, own): (usize, &String)| match words::term(own) {
        _ if among(FINITE, own) => word(at.checked_sub(1)) == "here" || word(Some(at + 1)) == "as",
        _ if denies(own) => false,
        Some(term) => points(own) || asked.contains(&term) || is_of_the_text(all, at),
        None => true,
    };
    all.iter().any(|own| points(own)) && all.iter().enumerate().all(is_idle)
}

/// Whether the word at `at` names a text, describes or counts one, or only links such words.
pub(crate) fn is_of_the_text(all: &[String], at: usize) -> bool {
    let (own, next) = (&all[at], all.get(at + 1));
    // "The forged document" would assert something.
    let describes = own.parse::<u16>().is_ok() || among("brief given provided short", own);
    let is_numbered = own.parse::<u8>().is_ok() && all[..at].iter().any(|own| names_a_text(own));
    names_a_text(own)
        || describes && next.is_some_and(|next| names_a_text(next))
        || is_numbered
        || is_function_word(own)
        || among("according based within", own)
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
            "Why visit?",
            "Here is a brief summary:",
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
            "It failed",
            "Why did it close?",
            "Here is how the mayor stole it:",
            "Fraud!",
            "Here is the forged document:",
            "There were no results.",
        ] {
            assert!(!is_idle(text, false), "{text}");
            assert!(!is_idle(text, true), "{text}");
        }
        assert!(!is_idle("Paris", false));
    }
}
