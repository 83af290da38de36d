//! Notices a statement that reaches further than its grounds: past their condition, into another
//! section's subject, or to somebody whom their pronoun may not mean.

use tribunal_text::names;
use tribunal_text::wording::among;
use tribunal_text::words::{self, content_words, fold, is_function_word};

use crate::evidence::{Evidence, terms};
use crate::hearing::Hearing;
use crate::idle;

/// What follows each of these limits the rest of its sentence.
const LIMITS: [&str; 18] = [
    "among",
    "apart from",
    "as long as",
    "conditional on",
    "contingent on",
    "depending on",
    "except",
    "excluding",
    "on condition",
    "only after",
    "only for",
    "only in",
    "only when",
    "only with",
    "pending",
    "provided that",
    "so long as",
    "subject to",
];
/// So does what follows these, where they open a rule and not a story.
const OPENERS: &str =
    "after at before during for in on once outside under until when with within without";
const LEAVE: &str = "approval consent permission";
const PLURALS: &str = "children men mice people vitro vivo women";
/// How many sentences back a pronoun's noun is looked for.
const FARTHEST_NOUN: usize = 4;

/// Whether a unit has a condition or a scope of which the statement has no word.
pub(crate) fn drops_a_limit(hearing: &Hearing, ground: usize) -> bool {
    let (statement, text) = (hearing.statement, &hearing.evidence.units[ground].text);
    let mut known = terms(&statement.hypothesis);
    known.extend(statement.heading.into_iter().flat_map(terms));
    let spans = Vec::from_iter(words::spans(text));
    let all = Vec::from_iter(spans.iter().map(|at| fold(&text[at.clone()])));
    let word = |at: usize| all.get(at).map_or("", String::as_str);
    let is_story = |text: &str| {
        let mut all = words::spans(text).map(|at| &text[at]);
        let is_present = |own: &str| among("is are will may must can shall get gets", own);
        !all.any(is_present)
    };
    let is_limit = |at: usize| {
        let opens = |limit: &&str| {
            limit
                .split(' ')
                .enumerate()
                .all(|(n, own)| word(at + n) == own)
        };
        let is_kind =
            |own: &str| own.ends_with('s') && !is_function_word(own) || among(PLURALS, own);
        let is_lower = spans
            .get(at + 1)
            .is_some_and(|own| text[own.clone()].starts_with(char::is_lowercase));
        let is_edge = at == 0 || at + 2 == all.len();
        LIMITS.iter().any(opens)
            || at == 0
                && among(OPENERS, word(0))
                && !is_story(&statement.hypothesis)
                && !among("addition fact general short summary total turn", word(1))
            || word(at) == "in" && is_edge && is_lower && is_kind(word(at + 1))
            || word(at) == "with" && (1..=5).any(|n| among(LEAVE, word(at + n)))
    };
    (0..all.len()).filter(|&at| is_limit(at)).any(|at| {
        let (before, rest) = text.split_at(spans[at].start);
        let limit = rest.split([',', ';']).next().unwrap_or(rest);
        // A limit that is far from the statement's words belongs to another clause.
        let near = content_words(before)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .take(2);
        let governs =
            at == 0 && rest.contains(',') || near.into_iter().any(|own| known.contains(&own.term));
        let mut own = content_words(limit)
            .filter(|own| {
                !content_words(before)
                    .chain(content_words(&rest[limit.len()..]))
                    .any(|other| other.term == own.term)
            })
            .peekable();
        governs && own.peek().is_some() && own.all(|own| !known.contains(&own.term))
    })
}

/// Whether the statement or its heading names a section that a unit is not under, as
/// "Sales fell" under "East" says nothing of "West".
pub(crate) fn is_of_another_section(hearing: &Hearing, place: usize) -> bool {
    let (evidence, statement) = (hearing.evidence, hearing.statement);
    let (ground, said) = (&evidence.units[place], terms(&statement.hypothesis));
    let heading = statement.heading.map(terms).unwrap_or_default();
    let is_named = |all: &[String]| {
        !all.is_empty()
            && all
                .iter()
                .all(|own| said.contains(own) || heading.contains(own))
    };
    if ground.section.terms.is_empty() || is_named(&ground.section.terms) {
        return false;
    }
    hearing.ranked.iter().any(|&at| {
        let (unit, section) = (&evidence.units[at], &evidence.units[at].section);
        let is_general =
            words::spans(section.name).all(|own| idle::names_a_section(&fold(&section.name[own])));
        let is_sibling = section
            .terms
            .iter()
            .any(|own| ground.section.terms.contains(own));
        let has_subject =
            !unit.is_heading && said.first().is_some_and(|own| unit.terms.contains(own));
        is_named(&section.terms)
            && (is_sibling || has_subject)
            && !is_general
            && !section.terms.iter().all(|own| ground.terms.contains(own))
            && !evidence.is_under(place, section.name)
    })
}

/// Whether the first of `grounds` opens with a pronoun that need not mean the statement's subject.
pub(crate) fn guesses_at_a_pronoun(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (evidence, text) = (hearing.evidence, &hearing.statement.hypothesis);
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
