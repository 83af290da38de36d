//! Tells what a source says is so from what it only asks, supposes, reports or goes on to deny.

use std::ops::Range;

use tribunal_text::wording::among;
use tribunal_text::words::{self, content_words, denies, fold};

use crate::evidence::Evidence;
use crate::premises::Terms;

const SUPPOSING: &str = "if unless whether suppose supposing imagine assume assuming pretend \
    hypothetically wish wished wishes";
/// A statement with one of these does not say that it is so either.
const CONDITIONAL: &str = "can could may might would when whenever";
/// Each governs what follows it, or else the sentence that it is tagged on to.
const REPORTING: &str = "say says said saying told tells claim claims claimed claiming allege alleges \
    alleged alleging argue argues argued insist insists insisted assert asserts asserted contend \
    contends contended maintains believe believes believed think thinks thought suspect suspects \
    suspected fear fears feared suggest suggests suggested speculate speculated wrote writes \
    tweeted posted denies denied deny accused accuses according";
/// Each governs its whole sentence.
const HEARSAY: &str = "rumour rumours rumoured rumor rumors rumored myth myths hoax hoaxes legend \
    misconception misconceptions allegation allegations falsely wrongly mistakenly misinformation \
    unfounded unverified unconfirmed unproven conspiracy satirical";
/// With "that", each is a report too.
const NOTIONS: &str = "idea notion belief theory story stories report reports reported suggestion \
    assertion stated states true false untrue evidence proof";
const FALSITY: &str = "false untrue wrong incorrect inaccurate fake myth hoax nonsense baseless \
    unfounded debunked disproved disproven refuted retracted withdrawn fabricated fabrication \
    invented misleading mistaken denied denies lie fiction";
/// After "not" or "no", each denies what was said.
const TRUTH: &str = "true so case correct accurate happen happened evidence such basis truth real";
/// What a sentence calls the one before it.
const ANAPHORS: &str =
    "that this it these those claim claims story rumour rumor report post statement";
/// Several things that were said, which a sentence further off may introduce or deny.
const TALES: &str = "allegations claims posts rumors rumours stories tales theories";
const SPREADING: &str = "circulate circulated circulating spread spreading viral";
/// In a heading or a lead-in, each says that what follows was not adopted.
const WITHHOLDING: &str = "abandoned declined defeated dropped hypothetical proposals proposed rejected scenarios withdrawn";
const FARTHEST: usize = 5;
/// How much of the statement must stand where it is not asserted.
const MOST_UNASSERTED: f64 = 0.4;

/// From the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    Reported,
    Supposed,
    Asked,
    /// With the unit that denies it.
    Denied(usize),
}

/// How `grounds` put the statement, and which of them does, when they do not assert it.
pub(crate) fn unasserted(
    hypothesis: &str,
    terms: &Terms,
    evidence: &Evidence,
    grounds: &[usize],
) -> Option<(Stance, usize)> {
    let own = Vec::from_iter(scopes(hypothesis).into_iter().map(|own| own.0));
    let is_conditional = words::spans(hypothesis).any(|at| {
        among(CONDITIONAL, &hypothesis[at.clone()]) || among(WITHHOLDING, &hypothesis[at])
    });
    let reports = own.contains(&Stance::Reported) || attributes(hypothesis);
    let (mut asserted, mut found) = (Vec::new(), None);
    for &at in grounds {
        let text = &evidence.units[at].text;
        let lead_in = evidence.units[at]
            .lead_in
            .map_or("", |own| &evidence.units[own].text);
        let mut all = scopes(text);
        all.extend(framing(evidence, at).map(|stance| (stance, 0..text.len())));
        // A statement that reports or supposes it too says no more than its source.
        all.retain(|(stance, _)| match stance {
            Stance::Denied(_) if denies(hypothesis) && !denies(text) => false,
            Stance::Denied(_) => !own.contains(&Stance::Reported),
            Stance::Reported => !reports,
            Stance::Supposed if is_conditional && !denies(lead_in) => false,
            _ => !own.contains(stance),
        });
        for word in content_words(text).filter(|own| terms.has(&own.term)) {
            let over = all.iter().filter(|own| own.1.contains(&word.bytes.start));
            match over.map(|own| (own.0, at)).max() {
                Some(stance) => found = found.max(Some(stance)),
                None => asserted.push(word.term),
            }
        }
    }
    let lost = terms.held_by(grounds) - terms.share(|key| asserted.iter().any(|own| own == key));
    found.filter(|_| lost >= MOST_UNASSERTED)
}

/// Whether it puts words in somebody's mouth in any way.
fn attributes(text: &str) -> bool {
    const TELLING: &str = "report announc describ mention explain note express call warn \
        estim expect confirm reveal admit recal emphas advis urg discuss indic forecast predict anticip";
    text.contains(['"', '“']) || content_words(text).any(|own| among(TELLING, &own.term))
}

/// The stretches of a sentence that it does not assert.
fn scopes(text: &str) -> Vec<(Stance, Range<usize>)> {
    let (whole, spans) = (0..text.len(), Vec::from_iter(words::spans(text)));
    let word = |at: usize| {
        spans
            .get(at)
            .map_or(String::new(), |own| fold(&text[own.clone()]))
    };
    let mut all = Vec::new();
    if text
        .trim_end_matches(['"', '”', '’', ')', ' '])
        .ends_with('?')
    {
        all.push((Stance::Asked, whole.clone()));
    }
    for (at, bytes) in spans.iter().enumerate() {
        let (own, clause) = (word(at), clause_around(text, bytes.start));
        let is_name = at > 0
            && text[bytes.clone()].starts_with(char::is_uppercase)
            && !text[..bytes.start].ends_with(": ");
        let is_inverted = at == 0 && among("had were should", &own);
        if is_name || own == "if" && among("even as", &word(at.wrapping_sub(1))) {
            continue;
        } else if own == "whether" {
            all.push((Stance::Supposed, bytes.start..clause.end));
        } else if among(SUPPOSING, &own) || is_inverted {
            all.push((Stance::Supposed, clause));
        } else if among(HEARSAY, &own) {
            all.push((Stance::Reported, whole.clone()));
        } else if among(REPORTING, &own) || among(NOTIONS, &own) && word(at + 1) == "that" {
            let lead = text[..bytes.start]
                .rsplit([',', '”', '"'])
                .next()
                .unwrap_or("");
            let rest = text[bytes.end..].split(',').next().unwrap_or("");
            let opens_clause = word(at + 1) == "that"
                || lead
                    .split_whitespace()
                    .next()
                    .is_some_and(|own| among("and but while", own));
            let is_tag = lead.len() < bytes.start
                && !opens_clause
                && lead.split_whitespace().count() <= 8
                && (lead.trim().is_empty()
                    || content_words(rest).count() <= 2
                    || among("in on at to during", &word(at + 1)));
            let start = if is_tag || own == "according" {
                0
            } else {
                bytes.start
            };
            all.push((Stance::Reported, start..text.len()));
        }
    }
    all
}

/// Between the marks that join one assertion to the next.
fn clause_around(text: &str, at: usize) -> Range<usize> {
    let joints = [
        "; ", ", and ", ", but ", ", while ", ", so ", ", which ", " — ", " -- ",
    ];
    let all = joints
        .iter()
        .flat_map(|own| text.match_indices(own).map(|own| own.0));
    let start = all.clone().filter(|own| *own < at).max().unwrap_or(0);
    start..all.filter(|own| *own > at).min().unwrap_or(text.len())
}

/// What the sentences around it, its list's lead-in or its heading make of a whole sentence.
fn framing(evidence: &Evidence, at: usize) -> Option<Stance> {
    let text = |own: usize| &*evidence.units[own].text;
    let has = |text: &str, list| words::spans(text).any(|own| among(list, &fold(&text[own])));
    let introduces = |own: usize| has(text(own), TALES) && has(text(own), SPREADING);
    let mut later = evidence
        .beside(at, Evidence::after)
        .take_while(|&own| !introduces(own) || has(text(own), FALSITY))
        .take(FARTHEST)
        .enumerate();
    let is_denial = |&(distance, own): &(usize, usize)| {
        distance < 2 && denies_the_last(text(own))
            || has(text(own), TALES) && has(text(own), FALSITY)
    };
    if let Some((_, denial)) = later.find(is_denial) {
        return Some(Stance::Denied(denial));
    }
    let lead_in = evidence.units[at].lead_in.map_or("", text);
    let labels = [lead_in, evidence.units[at].section.name];
    let mut earlier = evidence.beside(at, Evidence::before).take(FARTHEST);
    if labels
        .iter()
        .any(|own| has(own, HEARSAY) || has(own, "claim claims false untrue"))
        || earlier.any(introduces)
    {
        return Some(Stance::Reported);
    }
    // An item that is no sentence was read together with its lead-in.
    let is_apart = !text(at).starts_with(lead_in.trim_end_matches(':'));
    let is_withheld = labels.iter().any(|own| has(own, WITHHOLDING))
        || denies(lead_in)
        || has(lead_in, SUPPOSING);
    (is_withheld && (is_apart || lead_in.is_empty())).then_some(Stance::Supposed)
}

/// As "That is false" and "The council denied this" do.
fn denies_the_last(text: &str) -> bool {
    const OPENING: usize = 9;
    let clause = text
        .split([';', ':'])
        .find(|own| own.split_whitespace().count() > 2)
        .unwrap_or(text);
    let all = Vec::from_iter(
        words::spans(clause)
            .take(OPENING)
            .map(|at| fold(&clause[at])),
    );
    let is_denial = |at: usize| {
        among(FALSITY, &all[at])
            || among(TRUTH, &all[at]) && all[at.saturating_sub(2)..at].iter().any(|own| denies(own))
    };
    // "Denied that he left" denies something else.
    let points_back = |at: usize| {
        among(ANAPHORS, &all[at]) && (at < 3 || all[at] != "that" || at + 1 == all.len())
    };
    let is_bare = content_words(text).count() <= 1;
    // "It has not."
    is_bare
        && denies(text)
        && words::spans(text)
            .last()
            .is_some_and(|at| denies(&text[at]))
        || (0..all.len()).any(is_denial)
            && (content_words(text).count() <= 2
                || (0..all.len()).any(points_back)
                || all.iter().any(|own| own == "such"))
}
