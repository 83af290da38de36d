//! The score, the bands, the caps and the veto.

use super::bench::{Bench, Vote};
use crate::result::caveat::Doubt;
use crate::review::Seat;
use crate::review::{Recommendation, Severity, Standing};

pub const VETOED_SCORE_AT_MOST: f64 = 3.0;
pub(super) const WEAK_BELOW: f64 = 4.0;
pub(super) const UNSURE_BELOW: f64 = 0.3;
const DISAGREEMENT_FROM: f64 = 3.0;

pub(super) struct Ruling {
    pub score: Option<f64>,
    pub confidence: Option<f64>,
    pub recommendation: Option<Recommendation>,
    pub caps: Vec<Cap>,
}

/// A reason why the recommendation can be no better than `at_best`.
pub(super) struct Cap {
    pub at_best: Recommendation,
    pub reason: String,
}

pub(super) fn rule(bench: &Bench) -> Ruling {
    let caps = caps(bench);
    if !bench.is_complete() {
        return Ruling {
            score: None,
            confidence: None,
            recommendation: bench.is_vetoed().then_some(Recommendation::Reject),
            caps,
        };
    }
    let votes = || bench.votes.iter();
    let weighted = votes().map(|vote| weight(vote.seat) * vote.score).sum();
    let mut score = rounded(weighted, 1);
    if bench.is_vetoed() {
        score = score.min(VETOED_SCORE_AT_MOST);
    }
    let confidence = votes().map(|vote| vote.confidence).sum::<f64>() / 3.0;
    let limits = caps.iter().map(|cap| cap.at_best);
    Ruling {
        score: Some(score),
        confidence: Some(rounded(confidence, 2)),
        recommendation: Some(limits.fold(band(score), Ord::min)),
        caps,
    }
}

pub(super) fn disagreements(bench: &Bench) -> Vec<String> {
    let mut found = Vec::new();
    for (position, later) in bench.votes.iter().enumerate() {
        for earlier in &bench.votes[..position] {
            let gap = rounded((earlier.score - later.score).abs(), 6);
            if gap >= DISAGREEMENT_FROM {
                let [first, second] = [earlier, later].map(|vote| {
                    let (seat, score) = (vote.seat, rounded(vote.score, 2));
                    format!("{seat} scored {} {score}", seat.subject())
                });
                found.push(format!("The seats disagree: {first}, while {second}."));
            }
        }
    }
    found
}

/// Rounds a half up. The first step removes binary noise, so that 7.45 never reads as 7.4499….
pub(super) fn rounded(value: f64, decimals: i32) -> f64 {
    let clean = (value * 1e9).round();
    (clean / 10_f64.powi(9 - decimals)).round() / 10_f64.powi(decimals)
}

fn weight(seat: Seat) -> f64 {
    match seat {
        Seat::X | Seat::Cs => 0.3,
        Seat::Z => 0.4,
    }
}

fn band(score: f64) -> Recommendation {
    match score {
        7.5.. => Recommendation::Proceed,
        5.5.. => Recommendation::ProceedWithCaution,
        4.0.. => Recommendation::Revise,
        _ => Recommendation::Reject,
    }
}

fn caps(bench: &Bench) -> Vec<Cap> {
    let mut caps = Vec::new();
    let mut cap = |at_best, reason| caps.push(Cap { at_best, reason });
    if let Some(reason) = &bench.z.veto_reason {
        cap(Recommendation::Reject, format!("Z vetoed: {reason}"));
    }
    // Z's low score is a veto.
    let is_weak = |vote: &&Vote| vote.seat != Seat::Z && vote.score < WEAK_BELOW;
    for vote in bench.votes.iter().filter(is_weak) {
        let (subject, score) = (vote.seat.subject(), rounded(vote.score, 2));
        let reason = format!("The {subject} score, {score}, is below {WEAK_BELOW}.");
        cap(Recommendation::Revise, reason);
    }
    for finding in &bench.findings {
        if finding.severity == Severity::Critical
            && (finding.seat != Seat::X || finding.kind.is_problem())
        {
            let reason = format!("Finding {} is critical.", finding.id);
            cap(Recommendation::Revise, reason);
        }
    }
    if bench
        .facts
        .iter()
        .any(|own| own.that_are(Standing::Contradicted).next().is_some())
    {
        cap(
            Recommendation::ProceedWithCaution,
            Doubt::FactContradicted.to_string(),
        );
    }
    if bench.z.z_protocol_compliance == Some(false) {
        let reason = "Z found that the concept does not meet the ethics protocol.".to_owned();
        cap(Recommendation::ProceedWithCaution, reason);
    }
    for vote in bench.votes.iter().filter(|v| v.confidence < UNSURE_BELOW) {
        let reason = format!("{} has little confidence in its own analysis.", vote.seat);
        cap(Recommendation::ProceedWithCaution, reason);
    }
    caps
}
