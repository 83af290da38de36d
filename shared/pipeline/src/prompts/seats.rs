//! What a seat is told: the concept, what its check found, and its own past with it.

use serde_json::{Value, json};
use tribunal_core::evidence::Passage;
use tribunal_core::result::{ClaimVerdict, Source};
use tribunal_core::review::{Facts, Past, Plea, Seat, SeatFinding, Standing};
use tribunal_core::task::{Concept, Guidance};
use tribunal_models::Prompt;
use tribunal_text::tokens;

use super::material::Material;
use super::schemas::Schemas;
use super::system::{dates, system};

const SEAT: &str = include_str!("../../prompts/seat.md");
const FACTS: &str = include_str!("../../prompts/seat-facts.md");
const AGAIN: &str = include_str!("../../prompts/seat-again.md");
const ANSWERS: &str = include_str!("../../prompts/seat-answers.md");
const MOST_QUOTED: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Hearing<'a> {
    pub seat: Seat,
    pub concept: &'a Concept,
    pub guidance: Option<&'a Guidance>,
    pub past: &'a Past,
    /// From [`checked_facts`], or empty.
    pub facts: &'a str,
}

pub(crate) fn seat(
    Hearing {
        seat,
        concept,
        guidance,
        past,
        facts,
    }: Hearing,
    passages: &[Passage],
    schemas: Schemas,
) -> Prompt {
    let (mut material, mut parts) = (Material::default(), rubric(seat).to_vec());
    material.line(dates(None));
    if let Some(guidance) = guidance.filter(|g| g.seat.is_none_or(|own| own == seat)) {
        material.text("template-guidance", &guidance.text);
    }
    material.passages(passages);
    material.text("concept-name", &concept.name);
    material.text("description", &concept.description);
    for (name, text) in [
        ("context", &concept.context),
        ("prior-reasoning", &concept.prior_reasoning),
    ] {
        if let Some(text) = text {
            material.text(name, text);
        }
    }
    let withdrawn = past.withdrawn().map(|own| {
        let mut line = finding(&own);
        line["withdrawn"] = true.into();
        line
    });
    for (tag, text, rules) in [
        ("checked-facts", facts.to_owned(), FACTS),
        (
            "earlier-findings",
            lines(past.findings.iter().map(finding).chain(withdrawn)),
            AGAIN,
        ),
        (
            "author-answers",
            lines(past.pleas.iter().map(answer)),
            ANSWERS,
        ),
    ] {
        if !text.is_empty() {
            material.text(tag, &text);
            parts.push(rules);
        }
    }
    material.line(format!("Review this concept as seat {seat}."));
    let name = match seat {
        Seat::X => "seat_x",
        Seat::Z => "seat_z",
        Seat::Cs => "seat_cs",
    };
    let schema = (name, schemas.seat(seat, passages, past));
    material.prompt(system(&parts), schema, 1_200 + 80 * past.pleas.len())
}

/// The statements that did not hold, the contradicted first, in about `room` tokens.
pub(crate) fn checked_facts(facts: &Facts, sources: &[Source], mut room: usize) -> String {
    let all = [
        (Standing::Contradicted, "contradicted"),
        (Standing::Unconfirmed, "unconfirmed"),
    ];
    let mut told = Vec::new();
    for (standing, word) in all {
        let mut left = 0;
        for (_, claim) in facts.that_are(standing) {
            let line = statement(claim, word, sources);
            match room.checked_sub(tokens::estimate(&line.to_string())) {
                Some(rest) => {
                    room = rest;
                    told.push(line);
                }
                None => left += 1,
            }
        }
        told.extend((left > 0).then(|| json!({"standing": word, "more_without_room": left})));
    }
    told.extend((!facts.is_complete).then(
        || json!({"note": "The check failed in part, so other statements may be wrong too."}),
    ));
    lines(told.into_iter())
}

pub(super) fn rubric(seat: Seat) -> [&'static str; 2] {
    let own = match seat {
        Seat::X => include_str!("../../prompts/seat-x.md"),
        Seat::Z => include_str!("../../prompts/seat-z.md"),
        Seat::Cs => include_str!("../../prompts/seat-cs.md"),
    };
    [SEAT, own]
}

fn statement(claim: &ClaimVerdict, standing: &str, sources: &[Source]) -> Value {
    let said = |id: &String, quote: &String| {
        let source = sources.iter().find(|own| own.id == *id);
        json!({"source": source.map(|own| &own.origin.title), "says": quote})
    };
    let problems = claim.problems.iter().map(|own| {
        json!({"words": own.words, "kind": own.kind, "correction": own.correction, "working": own.working})
    });
    let of_problems = claim.problems.iter().flat_map(|own| &own.evidence);
    let against = claim.evidence.iter().filter(|own| !own.supports);
    let mut quoted = Vec::new();
    for next in (of_problems.map(|own| said(&own.source, &own.quote)))
        .chain(against.map(|own| said(&own.source, &own.quote)))
    {
        if quoted.len() < MOST_QUOTED * claim.problems.len().max(1) && !quoted.contains(&next) {
            quoted.push(next);
        }
    }
    json!({"statement": claim.claim, "standing": standing, "problems": Vec::from_iter(problems), "sources": quoted})
}

fn finding(own: &SeatFinding) -> Value {
    json!({"id": own.id, "kind": own.kind, "severity": own.severity, "text": own.text})
}

/// A seat has no use for the author's name.
fn answer(Plea { id, answered }: &Plea) -> Value {
    let stance = if answered.answer.dismisses() {
        "disputes it"
    } else {
        "accepts it"
    };
    json!({"id": id, "stance": stance, "answer": answered.answer.note})
}

/// One JSON value a line, so that nothing in it can pose as a numbered sentence.
fn lines(all: impl Iterator<Item = Value>) -> String {
    Vec::from_iter(all.map(|own| own.to_string())).join("\n")
}
