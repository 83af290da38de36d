//! A condition or a scope that the source has, and the statement leaves out.

use tribunal_text::figures;
use tribunal_text::wording::among;
use tribunal_text::words::{self, Word, content_words, fold, is_function_word};

use crate::hearing::Hearing;
use crate::statement::Statement;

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
const LINKING: &str = "associ coincid correl link";
const CAUSING: &str = "caus led lead trigger";
const LEAVE: &str = "approval consent permission";
const PLURALS: &str = "children men mice people vitro vivo women";

/// Whether a unit, or the sentence that it goes on from, has a condition or a scope of which the
/// statement has no word.
pub(crate) fn drops_a_limit(hearing: &Hearing, ground: usize) -> bool {
    let (evidence, statement) = (hearing.evidence, hearing.statement);
    let text = &evidence.units[ground].text;
    let has = |text: &str, stems| content_words(text).any(|own| among(stems, &own.term));
    let takes_a_link_for_a_cause =
        has(&statement.hypothesis, CAUSING) && has(text, LINKING) && !has(text, CAUSING);
    let earlier = evidence
        .before(ground)
        .filter(|_| text.starts_with("It ") || text.starts_with("They "));
    let has_choice = |text: &str| words::spaced(text).contains(" whichever ");
    takes_a_link_for_a_cause
        || has_choice(text) && !has_choice(&statement.hypothesis)
        || [ground]
            .into_iter()
            .chain(earlier)
            .any(|at| has_a_limit(&evidence.units[at].text, statement))
}

fn has_a_limit(text: &str, statement: &Statement) -> bool {
    let known = statement.terms();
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
        let names_a_kind =
            is_kind(word(at + 1)) || at == 0 && !is_function_word(word(1)) && is_kind(word(2));
        LIMITS.iter().any(opens)
            || at == 0
                && among(OPENERS, word(0))
                && !is_story(&statement.hypothesis)
                && !among("addition fact general short summary total turn", word(1))
            || word(at) == "in" && is_edge && is_lower && names_a_kind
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

/// Whether the statement leaves out what a unit narrows one of its words by, as "rural" does "roads".
/// Of one thing, such as "the old mill", the same holds without it.
pub(crate) fn widens_a_word(hearing: &Hearing, ground: usize) -> bool {
    let (statement, text) = (hearing.statement, &hearing.evidence.units[ground].text);
    let known = statement.terms();
    let (all, has_figure) = (
        Vec::from_iter(content_words(text)),
        !hearing.figures.held.is_empty(),
    );
    // A figure in other words is the tie-out's.
    let figures = figures::read(text).quantities;
    let is_said = |own: &Word| {
        known.contains(&own.term)
            || figures
                .iter()
                .any(|figure| figure.bytes.contains(&own.bytes.start))
    };
    // With words of its own, it may say the same in another way.
    let is_copy = hearing.absent(&statement.hypothesis, &[ground]).count() <= 1;
    (0..all.len())
        .filter(|&at| {
            !is_said(&all[at]) && text[all[at].bytes.clone()].starts_with(char::is_alphabetic)
        })
        .any(|at| {
            let (before, after) = (at.checked_sub(1).map(|at| &all[at]), all.get(at + 1));
            let lead =
                text[before.map_or(0, |own| own.bytes.end)..all[at].bytes.start].to_lowercase();
            let lead = Vec::from_iter(lead.split_whitespace());
            let is_adverb = text[all[at].bytes.clone()].ends_with("ly");
            let is_of_one = lead
                .last()
                .is_some_and(|own| among("a an the his her its their this", own));
            let is_plural = |own: &Word| text[own.bytes.clone()].ends_with('s') || at == 0;
            let describes = after.is_some_and(|own| {
                known.contains(&own.term)
                    && !own.term.starts_with(char::is_numeric)
                    && own.bytes.start == all[at].bytes.end + 1
                    && (is_plural(own) || has_figure)
            }) && before.is_none_or(is_said);
            let is_inside = before.is_some_and(is_said) && all[at..].iter().any(is_said);
            let follows = lead.first().is_some_and(|own| {
                *own == "or" && before.is_some_and(is_said)
                    || is_copy && is_inside && among("about from", own)
            });
            // "A red light means" speaks of any.
            let is_of_any = at == 0 && text.starts_with("A ");
            is_copy && describes && !is_adverb && (!is_of_one || is_of_any) || follows && has_figure
        })
}
