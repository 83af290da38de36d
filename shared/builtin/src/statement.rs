//! Turns a claim into the sentences that the model is asked about.

use std::ops::Range;

use tribunal_core::claim::checks::{names_a_text, only_declines, without_marks};
use tribunal_core::claim::{Claim, Context};
use tribunal_text::sentences;
use tribunal_text::wording::{among, single_spaced};
use tribunal_text::words::lexicon::is_connective;
use tribunal_text::words::{self, content_words, denies, fold, is_function_word};

use crate::evidence::terms;
use crate::{answers, idle};

const VERBS: &str = "is was are were has had have will can does did became began won took made \
    wrote built led left held went came said says gave got grew fell rose ran sold spent lost also";
const LONGEST_SUBJECT: usize = 6;

pub(crate) struct Statement<'a> {
    /// As the claim has it.
    pub words: &'a str,
    pub bytes: Range<usize>,
    /// Without its marks.
    pub plain: String,
    /// As a sentence that stands alone.
    pub hypothesis: String,
    /// Whether the claim is the opposite of the hypothesis, as the answer "No." is.
    pub is_denied: bool,
    /// The text before it, when that may say what it is about.
    pub earlier: String,
    /// The nearest above it.
    pub heading: Option<&'a str>,
    pub question: Option<&'a str>,
}

impl<'a> Statement<'a> {
    /// Of an answer, it leaves out a sentence that only points to the sources or declines.
    pub fn all_of(claim: &'a Claim) -> Vec<Self> {
        let context = claim.context.as_ref();
        let before = context.map(Context::earlier).unwrap_or_default();
        let statement = |bytes: Range<usize>| {
            let (words, own) = (&claim.text[bytes.clone()], &claim.text[..bytes.start]);
            let earlier = if own.is_empty() { &before } else { own };
            let unmarked = without_marks(words, context.map_or(&[], |own| &own.marks));
            let unmarked = unmarked.trim();
            let unmarked = ["- ", "* ", "• ", "– "]
                .iter()
                .find_map(|own| unmarked.strip_prefix(own))
                .unwrap_or(unmarked);
            let unmarked = match unmarked.split_once(", ") {
                Some((first, rest)) if is_connective(&fold(first.trim())) => rest,
                _ => unmarked,
            };
            let plain = match claim.question {
                Some(_) if only_declines(words) => return None,
                Some(_) => without_pointer(unmarked.trim()),
                None => unmarked.trim().to_owned(),
            };
            let question = claim.question.as_deref().filter(|_| earlier.is_empty());
            let answer = question
                .and_then(|question| answers::stated(question, words, claim.is_bare_answer()));
            let (hypothesis, is_denied) = answer.unwrap_or_else(|| {
                let completed = context.and_then(|own| with_lead_in(&plain, own));
                (
                    completed.unwrap_or_else(|| with_subject(&capitalised(&plain), earlier)),
                    false,
                )
            });
            let hypothesis = capitalised(&hypothesis);
            let says_something = content_words(&hypothesis).next().is_some() || plain == words;
            says_something.then(|| Self {
                words,
                bytes,
                plain,
                hypothesis,
                is_denied,
                earlier: earlier.to_owned(),
                heading: context.and_then(|own| own.under.last()).map(String::as_str),
                question: claim.question.as_deref(),
            })
        };
        sentences::split(&claim.text)
            .into_iter()
            .filter_map(statement)
            .collect()
    }

    /// Those of its own words, and of its heading's.
    pub fn terms(&self) -> Vec<String> {
        [&self.hypothesis, self.heading.unwrap_or("")]
            .into_iter()
            .flat_map(terms)
            .collect()
    }

    /// Whatever their case, stops and quotation marks. Signs such as "−" and "%" count.
    pub fn is_word_for_word(&self, source: &str) -> bool {
        let is_idle = |c: char| "'’\"“”".contains(c);
        let letters = |text: &str| {
            let bare = text.trim_end_matches(|c| c == '.' || is_idle(c));
            single_spaced(&bare.replace(is_idle, "")).to_lowercase()
        };
        !self.is_denied && letters(&self.hypothesis) == letters(source)
    }
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// An answer's "according to passage 2," and "(passage 2)" say where to look, and no source has them.
fn without_pointer(sentence: &str) -> String {
    let points = |part: &str| {
        let all = Vec::from_iter(words::spans(part).map(|at| fold(&part[at])));
        all.iter().any(|own| names_a_text(own))
            && (0..all.len()).all(|at| idle::is_of_the_text(&all, at))
    };
    let mut rest = match sentence.split_once(", ") {
        Some((lead, rest)) if points(lead) => rest.to_owned(),
        _ => sentence.to_owned(),
    };
    if let Some((start, end)) = rest.rfind('(').zip(rest.rfind(')'))
        && rest.get(start..end).is_some_and(points)
    {
        rest.replace_range(rest[..start].trim_end().len()..=end, "");
    }
    rest
}

/// An item that is no sentence completes its list's lead-in, as "a new bridge" does "They rejected:".
fn with_lead_in(item: &str, context: &Context) -> Option<String> {
    let lead = context.lead_in.as_deref()?;
    let is_idle = idle::states_nothing(&Claim {
        context: Some(Context::default()),
        ..Claim::new(lead)
    });
    let lead = without_marks(lead, &[]);
    let is_sentence =
        item.starts_with(char::is_uppercase) && (item.ends_with('.') || subject(item).is_some());
    let governs = denies(&lead) || !is_sentence;
    (governs && !is_idle).then(|| match is_sentence {
        true => format!("{} {item}", lead.trim()),
        false => format!(
            "{} {}.",
            lead.trim().trim_end_matches(':'),
            item.trim_end_matches([',', ';', '.'])
        ),
    })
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
            .map(|at| without_marks(&earlier[at], &[]).trim().to_owned());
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
