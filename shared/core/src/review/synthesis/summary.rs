//! The review in words. Every sentence is a seat's own finding or a fact about the figures.

use super::bench::{Bench, Vote};
use super::rules::{Ruling, rounded};
use crate::result::caveat::Doubt;
use crate::review::Seat;
use crate::review::{FindingKind, FounderSummary, Recommendation, SeatFinding, Severity};

const STRONG_FROM: f64 = 7.5;
/// The summaries name the gravest few. `findings` holds them all.
const HIGHLIGHTS: usize = 5;

fn failures(bench: &Bench) -> Option<String> {
    let of_facts = (!bench.is_complete()).then_some(Doubt::FactsNotChecked);
    bench.failures().or(of_facts).map(|doubt| doubt.to_string())
}

pub(super) fn strengths(bench: &Bench) -> Vec<String> {
    let z_objects = bench.is_vetoed() || bench.z.z_protocol_compliance == Some(false);
    let is_strong =
        |vote: &&Vote| vote.score >= STRONG_FROM && !(vote.seat == Seat::Z && z_objects);
    let describe = |vote: &Vote| {
        let (seat, score) = (vote.seat, rounded(vote.score, 2));
        let is_own_problem = |f: &&SeatFinding| f.seat == seat && f.kind.is_problem();
        let caveat = match bench.findings.iter().filter(is_own_problem).count() {
            0 => String::new(),
            1 => ", and still listed a problem".to_owned(),
            count => format!(", and still listed {count} problems"),
        };
        format!("{seat} scored {} {score} of 10{caveat}.", seat.subject())
    };
    bench.votes.iter().filter(is_strong).map(describe).collect()
}

pub(super) fn concerns(bench: &Bench, ruling: &Ruling) -> Vec<String> {
    let caps = ruling.caps.iter().map(|cap| cap.reason.clone());
    let grave = bench.texts(|f| f.kind.is_problem() && f.severity >= Severity::Medium);
    let concerns = failures(bench).into_iter().chain(caps);
    concerns.chain(grave.take(HIGHLIGHTS)).collect()
}

pub(super) fn for_founder(bench: &Bench, ruling: &Ruling) -> FounderSummary {
    let top = |wanted: fn(FindingKind) -> bool| {
        let texts = bench.texts(move |finding| wanted(finding.kind));
        texts.take(HIGHLIGHTS)
    };
    let rerun = (!bench.is_complete())
        .then(|| "Mend the failure named in `stages`, then run the review again.".to_owned());
    FounderSummary {
        verdict: verdict(bench, ruling),
        what_works: top(|kind| kind == FindingKind::Opportunity).collect(),
        things_to_address: top(FindingKind::is_problem).collect(),
        next_steps: rerun
            .into_iter()
            .chain(top(FindingKind::is_action))
            .collect(),
    }
}

fn verdict(bench: &Bench, ruling: &Ruling) -> String {
    let advice = match ruling.recommendation {
        None => "There is no recommendation.",
        Some(Recommendation::Reject) => "Do not go ahead with this as described.",
        Some(Recommendation::Revise) => "Revise this before going ahead.",
        Some(Recommendation::ProceedWithCaution) => "Go ahead with caution.",
        Some(Recommendation::Proceed) => "The seats support going ahead.",
    };
    let decisive = ruling
        .caps
        .iter()
        .find(|cap| Some(cap.at_best) == ruling.recommendation);
    let parts = [
        failures(bench),
        Some(advice.to_owned()),
        ruling.score.map(|s| format!("It scored {s:.1} of 10.")),
        decisive.map(|cap| cap.reason.clone()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
