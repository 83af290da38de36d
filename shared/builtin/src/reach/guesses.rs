//! A link between two sentences that the source leaves open.

use tribunal_text::wording::among;
use tribunal_text::words::{self, content_words, fold, spaced};
use tribunal_text::{figures, names};

use crate::evidence::{Evidence, terms};
use crate::hearing::Hearing;

/// How many sentences back a pronoun's noun is looked for.
const FARTHEST_NOUN: usize = 4;

/// Whether the first of `grounds` has a pronoun that need not mean what the statement names.
pub(crate) fn guesses_at_a_pronoun(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (evidence, text) = (hearing.evidence, &hearing.statement.hypothesis);
    // She called it "a sham", and the statement says what.
    let source = spaced(&evidence.units[grounds[0]].text);
    let has_object = [" called it ", " calls it ", " described it "]
        .iter()
        .any(|own| source.contains(own));
    if has_object && !spaced(text).contains(" it ") {
        return true;
    }
    let pronoun = |at: usize| {
        evidence.units[at]
            .text
            .split(' ')
            .next()
            .filter(|own| among("He She It They", own))
    };
    let Some(own) = pronoun(grounds[0]) else {
        return false;
    };
    let subject = Vec::from_iter(
        content_words(text).take_while(|own| !evidence.holds(&grounds[..1], &own.term)),
    );
    let mut earlier = evidence
        .beside(grounds[0], Evidence::before)
        .take(FARTHEST_NOUN);
    let noun = earlier.find(|&at| pronoun(at).is_none());
    let names = Vec::from_iter(
        subject
            .iter()
            .filter(|own| text[own.bytes.clone()].starts_with(char::is_uppercase)),
    );
    let Some(noun) = noun.filter(|_| !names.is_empty()) else {
        return false;
    };
    let sentence = &evidence.units[noun].text;
    // Each run of capitals is one name.
    let words = Vec::from_iter(sentence.split(' '));
    let runs = words.split(|own| !own.starts_with(char::is_uppercase));
    let people = runs.filter(|own| own.len() > 1).count();
    let is_named = names.iter().any(|own| evidence.holds(&[noun], &own.term));
    let has_other_name = names::of(sentence).any(|own| !own.is_first);
    match is_named {
        true => among("He She", own) && people > 1,
        false => has_other_name,
    }
}

/// Whether the statement leaves its subject to the text around it, and the first of `grounds` is
/// about somebody whom that text does not name.
pub(crate) fn guesses_at_a_subject(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (statement, source) = (hearing.statement, &hearing.evidence.units[grounds[0]].text);
    let text = &statement.hypothesis;
    let first = text.split(' ').next().unwrap_or_default();
    let said = terms(text);
    let end = match among("He She It They His Her Its Their", first) {
        true => {
            (content_words(source).find(|own| said.contains(&own.term))).map(|own| own.bytes.start)
        }
        // A bullet may begin at its verb.
        false if !text.ends_with('.') => source.find(&format!(" {} ", first.to_lowercase())),
        false => None,
    };
    let named = |text: &str| {
        let all = content_words(text)
            .filter(|own| text[own.bytes.clone()].starts_with(char::is_uppercase));
        Vec::from_iter(all.map(|own| own.term))
    };
    let around = [
        Some(&*statement.earlier),
        statement.heading,
        statement.question,
    ];
    let around = Vec::from_iter(around.into_iter().flatten()).join(" ");
    let subject = named(&source[..end.unwrap_or(0)]);
    let meant = [terms(&around), said].concat();
    !subject.is_empty()
        && !subject.iter().any(|own| meant.contains(own))
        && !named(&around).is_empty()
}

/// Whether "Yes" or "No" answers a comparison that no ground makes. The model agrees with either.
pub(crate) fn guesses_at_a_comparison(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (statement, compares) = (hearing.statement, |own: &str| {
        spaced(own).contains(" than ")
    });
    compares(&statement.hypothesis)
        && statement.question.is_some_and(compares)
        && !compares(statement.words)
        && !hearing.evidence.texts(grounds).into_iter().any(compares)
}

/// Whether the statement puts two events in an order that its several `grounds` do not give.
pub(crate) fn guesses_at_an_order(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (text, sources) = (
        &hearing.statement.hypothesis,
        hearing.evidence.texts(grounds),
    );
    let after = |text: &str, order: &str| {
        let links = words::spans(text).filter(|at| among(order, &fold(&text[at.clone()])));
        Vec::from_iter(links.map(|at| Vec::from_iter(terms(&text[at.end..]).into_iter().take(3))))
    };
    let given = Vec::from_iter(
        sources
            .iter()
            .flat_map(|own| after(own, "after before following once since then until when"))
            .flatten(),
    );
    let is_dated = sources
        .iter()
        .all(|own| !figures::read(own).placings.is_empty());
    grounds.len() > 1
        && !is_dated
        && after(text, "after before")
            .iter()
            .any(|event| !event.iter().any(|own| given.contains(own)))
}
